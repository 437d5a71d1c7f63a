// The feet of models that other people made, measured on their skin as they go over a floor.
#include "asset/character/character_file.h"
#include "asset/model/pose.h"
#include "tests/asset/sample_poses.h"
#include "tests/character/poses.h"

#define TOUCHING 0.005F // metres above the floor

typedef struct Tracks {
    float deepest, slid; // metres
    uint32_t planted_ticks;
} Tracks;

static vec3s skinned(const Model *model, const Joints *joints, const ModelVertex *vertex) {
    vec3s point;
    model_skin_vertex(model, (const Affine *)joints->matrices, vertex, point.raw);
    return point;
}

// A foot that rolls has one point at rest, so it has slid only as far as the stillest of those that touch.
static void track_foot(const Model *model, int32_t foot, const Joints *before, const Joints *now, Tracks *tracks) {
    float least = INFINITY;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (const ModelVertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
            if (model_is_within(model, (int32_t)model_vertex_owner(model, vertex), foot)) {
                vec3s from = skinned(model, before, vertex), to = skinned(model, now, vertex);
                tracks->deepest = fmaxf(tracks->deepest, -to.y);
                least = fmaxf(from.y, to.y) < TOUCHING ? fminf(least, hypotf(to.x - from.x, to.z - from.z)) : least;
            }
        }
    }
    tracks->slid += isfinite(least) ? least : 0;
    tracks->planted_ticks += isfinite(least);
}

static void check_gait(const Course *course, const CharacterFile *character, keel_gait gait, float most_slip) {
    static Joints joints[2];
    keel_figure figure = keel_character_figure(course->world, course->hero);
    course_press(course, (keel_input){.move.x = 1, .gait = gait});
    course_run(course, 1);
    read_joints(course->world, figure, &joints[1]);
    Tracks tracks = {0};
    for (int tick = 0; tick < 240; tick++) {
        course_run(course, 0);
        read_joints(course->world, figure, &joints[tick % 2]);
        for (uint32_t leg = 0; leg < character->rig.leg_count; leg++) {
            track_foot(character->model, character->rig.legs[leg].end, &joints[1 - tick % 2], &joints[tick % 2],
                       &tracks);
        }
    }
    assert_between(tracks.planted_ticks, 20, 200 * character->rig.leg_count);
    assert_between(tracks.deepest, 0, 0.03);
    assert_between(tracks.slid * course->rate / (float)tracks.planted_ticks, 0, most_slip);
}

static void soles_neither_sink_nor_slide(void **state) {
    // The mean slip, in m/s. It is high where a clip kicks a toe along the floor for a few frames.
    static const struct {
        const char *name;
        float walking, jogging;
    } samples[] = {{"kaykit_knight/Knight.glb", 1, 0.05F},
                   {"quaternius_robot/robot.glb", 0.15F, 1.5F},
                   {"quaternius_man/Male_Casual.fbx", 0.05F, 0.05F},
                   {"fox/Fox.glb", 0.05F, 1.2F}};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/models/%s", getenv("KEEL_SAMPLES"), samples[i].name);
        CharacterFile character;
        assert_ok(character_file_load(path, &character));
        Course course = stage_actor(state, 120, path, false);
        check_gait(&course, &character, KEEL_WALK, samples[i].walking);
        check_gait(&course, &character, KEEL_JOG, samples[i].jogging);
        keel_world_destroy(course.world);
        character_file_free(&character);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(soles_neither_sink_nor_slide)};
    return samples_available() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
