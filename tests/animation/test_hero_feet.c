// The hero's planted feet, measured on the vertices of its soles.
#include "animation/ik.h"
#include "animation/layers/layers.h"
#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "tests/animation/stage.h"

#include <string.h>

#define DT (1.0f / 120)
#define TOUCHING 0.004f // metres above the ground

typedef struct Hero {
    Model *model;
    Rig rig;
    Harness harness;
    Layers layers;
    ARRAY(const ModelVertex *) soles;
} Hero;

static Hero open_hero(Device *device, const Terrain *terrain) {
    Hero hero = {.model = model_load(KEEL_SOURCE_DIR "/assets/characters/hero.glb"), .harness = harness_open(device)};
    assert_ok(hero.model && rig_detect(hero.model, &hero.rig));
    assert_int_equal(hero.rig.leg_count, 2);
    hero.rig.foot_ik = true;
    harness_add(&hero.harness, animator_add_rig(hero.harness.animator, hero.model, &hero.rig));
    assert_ok(animator_use_ik(hero.harness.animator, 0));
    hero.harness.terrain = terrain;
    for (const ModelMesh *mesh = hero.model->meshes; mesh < hero.model->meshes + hero.model->mesh_count; mesh++) {
        for (const ModelVertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
            assert_ok(vertex->position[1] > 0.002f || vertex->position[0] < 0 || ARRAY_PUSH(hero.soles, vertex));
        }
    }
    return hero;
}

static void close_hero(Hero *hero) {
    free(hero->soles.items);
    harness_close(&hero->harness);
    rig_free(&hero->rig);
    model_free(hero->model);
}

// Moves the hero along the ground for one tick, as the mover would.
static void walk(Hero *hero, float speed) {
    const LayerSetup setup = {&hero->rig, .scale = 1, .walk_speed = 1.5f, .jog_speed = 4.5f, .run_speed = 8};
    const LayerInput input = {.dt = DT, .ground_speed = speed, .grounded = true, .wants_to_move = true};
    layers_step(&hero->layers, &setup, &input, hero->harness.controls.items);
    float *position = hero->harness.placements.items->position;
    position[2] += speed * DT / hypotf(1, hero->harness.terrain->slope_z);
    position[1] = terrain_height(hero->harness.terrain, 0, position[2]);
    harness_tick(&hero->harness, DT);
}

// The furthest that any vertex of the left sole gets from where it touched down, while it touches.
static float measure_slip(Hero *hero, float speed) {
    vec3s *landings = NEW(vec3s, hero->soles.count);
    bool *touches = NEW(bool, hero->soles.count);
    float slip = 0;
    int planted_ticks = 0;
    for (int tick = -60; tick < 300; tick++) {
        walk(hero, speed);
        bool is_planted = false;
        for (uint32_t i = 0; tick >= 0 && i < hero->soles.count; i++) {
            vec3s point;
            model_skin_vertex(hero->model, hero->harness.bones.items, hero->soles.items[i], point.raw);
            float height = point.y - terrain_height(hero->harness.terrain, point.x, point.z);
            assert_between(height, -0.025, 1);
            landings[i] = touches[i] && height < TOUCHING ? landings[i] : point;
            touches[i] = height < TOUCHING;
            is_planted |= touches[i];
            slip = fmaxf(slip, glms_vec3_distance(point, landings[i]));
        }
        planted_ticks += is_planted;
    }
    assert_between(planted_ticks, 90, 240);
    free(landings);
    free(touches);
    return slip;
}

static void a_planted_foot_holds_and_a_wall_ends_the_walk(void **state) {
    static const float paces[] = {0.5f, 1, 1.5f};
    const Terrain floor = {0};
    Hero hero = open_hero(*state, &floor);
    for (size_t i = 0; i < COUNT_OF(paces); i++) {
        assert_between(measure_slip(&hero, paces[i] * hero.rig.roles[ROLE_WALK].speed), 0, 0.02);
    }
    for (int tick = 0; tick < 15; tick++) {
        walk(&hero, 0);
    }
    assert_null(layers_name(&hero.layers, &hero.rig, KEEL_LAYER_LOCOMOTION));
    close_hero(&hero);
}

static void feet_hold_on_slopes(void **state) {
    for (int way = -1; way <= 1; way += 2) {
        const Terrain hill = {.slope_x = 0.15f, .slope_z = 0.35f * (float)way};
        Hero hero = open_hero(*state, &hill);
        assert_between(measure_slip(&hero, 1.5f), 0, 0.02);
        close_hero(&hero);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_planted_foot_holds_and_a_wall_ends_the_walk),
                                       cmocka_unit_test(feet_hold_on_slopes)};
    return cmocka_run_group_tests(tests, open_device, close_device);
}
