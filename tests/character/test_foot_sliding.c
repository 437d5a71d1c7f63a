// Foot sinking and sliding on third-party models, measured on the skinned vertices.
#include "asset/character/character_file.h"
#include "asset/model/pose.h"
#include "tests/asset/sample_poses.h"
#include "tests/character/bones.h"

#define TOUCHING 0.005F // metres above the floor

typedef struct FootErrors {
    float deepest, slid; // metres
    uint32_t planted_ticks;
} FootErrors;

static vec3s skinned(const Model *model, const Bones *bones, const ModelVertex *vertex) {
    vec3s point;
    model_skin_vertex(model, (const Affine *)bones->matrices, vertex, point.raw);
    return point;
}

// A rolling foot has one point at rest, so its slide is the least movement among the vertices that touch the floor.
static void track_foot(const Model *model, int32_t foot, const Bones *before, const Bones *now, FootErrors *errors) {
    float least = INFINITY;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (const ModelVertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
            if (model_in_subtree(model, (int32_t)model_dominant_node(model, vertex), foot)) {
                vec3s from = skinned(model, before, vertex), to = skinned(model, now, vertex);
                errors->deepest = fmaxf(errors->deepest, -to.y);
                least = fmaxf(from.y, to.y) < TOUCHING ? fminf(least, hypotf(to.x - from.x, to.z - from.z)) : least;
            }
        }
    }
    errors->slid += isfinite(least) ? least : 0;
    errors->planted_ticks += isfinite(least);
}

static void check_gait(const Fixture *fixture, const CharacterFile *character, keel_gait gait, float min_planted,
                       float max_slip) {
    static Bones bones[2];
    keel_figure figure = keel_character_figure(fixture->world, fixture->hero);
    set_input(fixture, (keel_input){.move.x = 1, .gait = gait});
    run_for(fixture, 1);
    read_bones(fixture->world, figure, &bones[1]);
    FootErrors errors = {0};
    const int ticks = 2 * (int)fixture->rate;
    for (int tick = 0; tick < ticks; tick++) {
        run_for(fixture, 0);
        read_bones(fixture->world, figure, &bones[tick % 2]);
        for (uint32_t leg = 0; leg < character->rig.leg_count; leg++) {
            track_foot(character->model, character->rig.legs[leg].end, &bones[1 - tick % 2], &bones[tick % 2], &errors);
        }
    }
    assert_between((float)errors.planted_ticks / (float)ticks / (float)character->rig.leg_count, min_planted, 0.8);
    assert_between(errors.deepest, 0, 0.015);
    assert_between(errors.slid * fixture->rate / (float)errors.planted_ticks, 0, max_slip);
}

static void soles_neither_sink_nor_slide(void **state) {
    static const struct {
        const char *name;
        float planted[3]; // the least share of the time that a foot is down, since one that hovered would never slip
        float slip[3];    // the most, as a mean in m/s
    } samples[] = {{"models/kaykit_knight/Knight.glb", {0.3F, 0.05F, 0.05F}, {0.15F, 0.05F, 0.15F}},
                   {"models/quaternius_robot/robot.glb", {0.2F, 0.04F, 0.02F}, {0.15F, 0.15F, 0.15F}},
                   {"models/quaternius_man/Male_Casual.fbx", {0.4F, 0.08F, 0.08F}, {0.05F, 0.05F, 0.15F}},
                   {"models/fox/Fox.glb", {0.2F, 0.1F, 0.1F}, {0.05F, 0.15F, 0.15F}},
                   {"characters/triceratops/Triceratops.fbx", {0.04F, 0.1F, 0.1F}, {0.15F, 0.15F, 0.15F}},
                   {"models/ozz_biped/arnaud.fbx", {0.4F, 0.15F, 0.1F}, {0.15F, 0.15F, 0.15F}}}; // on the hero's clips
    static const keel_gait gaits[] = {KEEL_WALK, KEEL_JOG, KEEL_RUN};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s", getenv("KEEL_SAMPLES"), samples[i].name);
        CharacterFile character;
        assert_ok(character_file_load(path, &character));
        // 3D runs at one tick rate, and 2D at another.
        Fixture fixture = animated_fixture_open(state, dimensions_of(state) == 3 ? 120 : 60, path, false);
        for (size_t gait = 0; gait < COUNT_OF(gaits); gait++) {
            check_gait(&fixture, &character, gaits[gait], samples[i].planted[gait], samples[i].slip[gait]);
        }
        keel_world_destroy(fixture.world);
        character_file_free(&character);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(soles_neither_sink_nor_slide)};
    return samples_available() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
