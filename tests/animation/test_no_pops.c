// Real characters under restless input, followed joint by joint at 1000 ticks a second.
#include "asset/import/load.h"
#include "tests/animation/facts.h"
#include "tests/animation/stage.h"
#include "tests/asset/sample_poses.h"

#include <string.h>

enum { TICKS = 4000 };

// From a change every few ticks to one that lets clips play out.
static const uint32_t patiences[] = {3, 10, 30, 60, 100, 150, 250, 400};

typedef struct Player {
    Layers layers;
    LayerFacts facts;
    uint64_t seed;
} Player;

static void check_for_pops(Device *device, const Model *model, const char *name) {
    Rig rig;
    assert_ok(rig_guess(model, &rig));
    const LayerSetup setup = {&rig, 1.8f / rig.height, .walk_speed = 1.5f, .jog_speed = 4.5f, .run_speed = 8};
    Stage stage = stage_open(device);
    uint32_t skeleton = animator_add_rig(stage.animator, model, &rig);
    Player players[2 * COUNT_OF(patiences)];
    for (uint32_t i = 0; i < COUNT_OF(players); i++) {
        players[i] = (Player){.facts = {.dt = 0.001f, .grounded = true, .wants_to_move = true}, .seed = i + 1};
        stage_add(&stage, skeleton);
        stage.placements.items[i].scale = setup.scale;
        memcpy(stage.placements.items[i].rotation, rig.rotation, sizeof rig.rotation);
    }
    PopWatch *watches = NEW(PopWatch, stage.joints.count);
    float travelled = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        for (uint32_t i = 0; i < COUNT_OF(players); i++) {
            improvise_facts(&players[i].facts, patiences[i % COUNT_OF(patiences)], &players[i].seed);
            LayerFacts facts = players[i].facts;
            // A stair can throw the achieved speed off for one tick.
            facts.ground_speed = tick % 97 == 0 ? random_between(&players[i].seed, 0, 10) : facts.ground_speed;
            layers_step(&players[i].layers, &setup, &facts, &stage.controls.items[i]);
            // Running adds to every step; standing leaves a small pop nothing to hide behind.
            stage.placements.items[i].position[2] += i < COUNT_OF(patiences) ? setup.run_speed * facts.dt : 0;
        }
        stage_tick(&stage, 0.001f);
        for (uint32_t joint = 0; joint < stage.joints.count; joint++) {
            const ModelNode *node = &model->nodes[joint % model->node_count];
            PopWatch *watch = &watches[joint];
            float height = watch->position.y;
            if (node->is_joint && pop_watch_sees(watch, joint_position(&stage.joints.items[joint]))) {
                fail_msg("%s: %s of player %u pops at tick %d, with steps of %g and %g m", name, node->name,
                         joint / model->node_count, tick, watch->steps[0], watch->steps[1]);
            }
            travelled += tick > 0 ? fabsf(watch->position.y - height) : 0;
        }
    }
    // A frozen pose would pass too.
    assert_true(travelled > 10);
    free(watches);
    stage_close(&stage);
    rig_free(&rig);
}

static void the_hero_never_pops(void **state) {
    Model *model = model_load(KEEL_SOURCE_DIR "/assets/characters/hero.glb");
    assert_ok(model);
    check_for_pops(*state, model, "the hero");
    model_free(model);
}

static void the_sample_characters_never_pop(void **state) {
    static const char *const names[] = {"models/kaykit_knight/Knight.glb", "models/quaternius_robot/robot.glb",
                                        "models/quaternius_man/Male_Casual.fbx", "models/fox/Fox.glb",
                                        "models/kenney_character/character.glb"};
    if (!samples_available()) {
        skip();
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Model *model = sample_load(names[i]);
        check_for_pops(*state, model, names[i]);
        model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_hero_never_pops),
                                       cmocka_unit_test(the_sample_characters_never_pop)};
    return cmocka_run_group_tests(tests, open_device, close_device);
}
