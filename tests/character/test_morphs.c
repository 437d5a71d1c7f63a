// Morph weights on figures and characters. In face.gltf each has a bone with the same keys, which it must follow.
#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "tests/support/testing.h"
#include "world/capture.h"
#include "world/interpolation.h"
#include "world/world.h"

#include <string.h>

#define FACE KEEL_SOURCE_DIR "/tests/animation/face.json"

static keel_figure add_figure(keel_world *world, const char *model) {
    keel_figure_def def = KEEL_FIGURE_DEFAULTS;
    def.model = model;
    keel_figure figure = keel_figure_add(world, &def);
    assert_ok(figure.id);
    return figure;
}

static void step(keel_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        assert_ok(keel_world_step(world));
    }
}

static float weight_of(keel_world *world, keel_figure figure, const char *name) {
    float weight = NAN;
    assert_ok(keel_figure_get_morph(world, figure, name, &weight));
    return weight;
}

static float x_of(keel_world *world, keel_figure figure, const char *bone) {
    uint32_t node = 0;
    keel_matrix matrix = {0};
    assert_ok(keel_figure_joint_find(world, figure, bone, &node) &&
              keel_figure_joints(world, figure, node, 1, &matrix));
    return matrix.rows[0][3];
}

static void play(keel_world *world, keel_figure figure, keel_layer layer, const char *name) {
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = name, clip.whole_body = 1;
    assert_ok(keel_figure_play(world, figure, layer, &clip));
}

static void change_at_random(keel_world *world, keel_figure figure, uint64_t *seed) {
    static const char *const names[] = {"ramp", "pulse", "steps"};
    keel_layer layer = random_next(seed) % 4;
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = names[random_next(seed) % 3];
    clip.blend_time = random_next(seed) % 8 ? random_between(seed, 0.2F, 0.3F) : 0;
    clip.speed = random_between(seed, -1, 1.5F);
    clip.weight = random_next(seed) % 2 ? 1 : random_between(seed, 0, 1);
    clip.loops = random_next(seed) % 2, clip.additive = random_next(seed) % 4 == 0;
    clip.whole_body = random_next(seed) % 4 == 0;
    assert_ok(random_next(seed) % 3 ? keel_figure_play(world, figure, layer, &clip)
                                    : keel_figure_stop(world, figure, layer, clip.blend_time));
}

static void weights_are_blended_masked_and_faded_as_bones_are(void **state) {
    (void)state;
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    add_figure(world, FACE);
    keel_figure figure = add_figure(world, FACE);
    uint64_t seed = 15;
    int masked = 0;
    for (int tick = 0; tick < 600; tick++) {
        if (random_next(&seed) % 6 == 0) {
            change_at_random(world, figure, &seed);
        }
        step(world, 1);
        float face = x_of(world, figure, "face"), belly = x_of(world, figure, "belly");
        assert_near(weight_of(world, figure, "smile"), face, 1e-4);
        assert_near(weight_of(world, figure, "frown"), face, 1e-4);
        assert_near(weight_of(world, figure, "bulge"), belly, 1e-4);
        masked += fabsf(face - belly) > 0.05F;
    }
    assert_between(masked, 150, 600);
    assert_int_equal(world_reads_per_tick(world), 1);
    keel_world_destroy(world);
}

static void a_set_weight_eases_in_overrides_the_clips_and_eases_out(void **state) {
    (void)state;
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    keel_figure figure = add_figure(world, FACE);
    assert_int_equal(keel_figure_morph_count(world, figure), 4);
    assert_string_equal(keel_figure_morph_name(world, figure, 1), "bulge");
    assert_near(weight_of(world, figure, "bulge"), 0.25, 0);
    play(world, figure, KEEL_LAYER_IDLE, "ramp");
    step(world, 90);
    assert_ok(keel_figure_set_morph(world, figure, "bulge", 1, 0.5F));
    for (int tick = 1; tick <= 40; tick++) {
        step(world, 1);
        assert_near(weight_of(world, figure, "bulge"), 0.5 + 0.5 * glm_smoothstep(0, 30, (float)tick), 1e-4);
    }
    assert_near(weight_of(world, figure, "smile"), 0.5, 1e-6);
    assert_ok(keel_figure_release_morph(world, figure, "bulge", 0.5F));
    step(world, 15);
    assert_near(weight_of(world, figure, "bulge"), 0.75, 1e-4);
    assert_ok(keel_figure_set_morph(world, figure, "bulge", -1, 1));
    step(world, 1);
    assert_near(weight_of(world, figure, "bulge"), 0.75, 2e-3);

    assert_false(keel_figure_set_morph(world, figure, "smil", 1, 0));
    assert_contains(keel_last_error(), "there is no morph \"smil\"; the nearest is \"smile\"");
    assert_false(keel_figure_set_morph(world, figure, "smile", NAN, 0));
    assert_contains(keel_last_error(), "weight");
    assert_null(keel_figure_morph_name(world, figure, 4));

    // The next figure takes the same rows, and none of the holds.
    assert_ok(keel_figure_remove(world, figure));
    figure = add_figure(world, FACE);
    step(world, 1);
    assert_near(weight_of(world, figure, "bulge"), 0.25, 0);
    keel_world_destroy(world);
}

static void a_save_in_mid_fade_goes_on_bit_for_bit(void **state) {
    (void)state;
    keel_world *worlds[] = {keel_world_create(&KEEL_WORLD_DEFAULTS), keel_world_create(&KEEL_WORLD_DEFAULTS)};
    keel_figure doomed = add_figure(worlds[0], FACE), figure = add_figure(worlds[0], FACE);
    play(worlds[0], figure, KEEL_LAYER_IDLE, "ramp");
    step(worlds[0], 5);
    play(worlds[0], figure, KEEL_LAYER_ACTION, "pulse");
    assert_ok(keel_figure_set_morph(worlds[0], figure, "bulge", 2, 0.4F) && keel_figure_remove(worlds[0], doomed));
    step(worlds[0], 3);
    size_t size = 0;
    void *save = keel_world_save(worlds[0], &size);
    assert_ok(save && keel_world_restore(worlds[1], save, size));
    uint64_t hashes[2] = {0};
    for (int tick = 0; tick < 30; tick++) {
        assert_ok(keel_world_hash(worlds[0], &hashes[0]) && keel_world_hash(worlds[1], &hashes[1]));
        assert_int_equal(hashes[0], hashes[1]);
        assert_near(weight_of(worlds[1], figure, "smile"), weight_of(worlds[0], figure, "smile"), 0);
        step(worlds[0], 1), step(worlds[1], 1);
    }
    assert_near(weight_of(worlds[1], figure, "bulge"), 2, 0);
    assert_ok(keel_figure_set_morph(worlds[1], figure, "smile", 1, 0) && keel_world_hash(worlds[0], &hashes[0]) &&
              keel_world_hash(worlds[1], &hashes[1]));
    assert_int_not_equal(hashes[0], hashes[1]);
    free(save);
    keel_world_destroy(worlds[0]);
    keel_world_destroy(worlds[1]);
}

// Plays each clip, and compares every weight in the snapshot with the model's own tracks. Returns the largest.
static float check_clips(const char *path) {
    Model *model = model_load(path);
    assert_ok(model && model->morph_count);
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    keel_figure figure = add_figure(world, path);
    Capture *capture = capture_create();
    float *expected = NEW(float, model->morph_count), largest = 0;
    for (uint32_t index = 0; index < model->clip_count; index++) {
        for (int part = 0; part < 7; part++) {
            char *name = text_format("%u", index);
            keel_clip clip = KEEL_CLIP_DEFAULTS;
            clip.name = name, clip.whole_body = 1, clip.speed = clip.blend_time = 0;
            clip.time = model->clips[index].duration * (float)part / 6.1F;
            assert_ok(keel_figure_play(world, figure, KEEL_LAYER_IDLE, &clip) && keel_world_step(world) &&
                      capture_begin(capture, world));
            InterpolatedSnapshot shown = interpolated_at(capture_finish(capture));
            model_sample_morphs(model, (int32_t)index, clip.time, expected);
            for (uint32_t morph = 0; morph < model->morph_count; morph++) {
                assert_near(interpolated_morph_weight(&shown, 0, morph), expected[morph], 1e-4);
                largest = fmaxf(largest, expected[morph]);
            }
            free(name);
        }
    }
    free(expected);
    capture_destroy(capture);
    keel_world_destroy(world);
    model_free(model);
    return largest;
}

static void snapshots_have_the_weights_of_the_tracks(void **state) {
    (void)state;
    assert_between(check_clips(KEEL_SOURCE_DIR "/tests/animation/face.gltf"), 0.9, 1);
}

static void a_scene_sets_a_characters_weights(void **state) {
    (void)state;
    const char *scene = scratch_file("scene.json", "{\"characters\": [{\"name\": \"a\", \"character\": \"" FACE
                                                   "\", \"morphs\": {\"smile\": 0.8, \"lost\": 1}}]}");
    keel_world *world = keel_world_load(scene, NULL);
    assert_ok(world);
    Capture *capture = capture_create();
    assert_ok(keel_world_step(world) && capture_begin(capture, world));
    InterpolatedSnapshot shown = interpolated_at(capture_finish(capture));
    // The face and the eye both have one of that name.
    assert_near(interpolated_morph_weight(&shown, 0, 0), 0.8F, 0);
    assert_near(interpolated_morph_weight(&shown, 0, 3), 0.8F, 0);
    capture_destroy(capture);
    keel_world_destroy(world);
}

static void the_expressive_robot_keeps_its_face_through_its_clips(void **state) {
    (void)state;
    if (!getenv("KEEL_SAMPLES")) {
        skip();
    }
    char *path = text_format("%s/characters/robot_expressive/RobotExpressive.glb", getenv("KEEL_SAMPLES"));
    check_clips(path);
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.model = path;
    keel_figure robot = keel_character_figure(world, keel_character_add(world, &def));
    assert_ok(keel_figure_set_morph(world, robot, "Surprised", 1, 0.5F));
    step(world, 15);
    assert_near(weight_of(world, robot, "Surprised"), 0.5, 1e-3);
    assert_near(weight_of(world, robot, "Angry"), 0, 1e-3);
    keel_world_destroy(world);
    free(path);
}

// Arguments are more models to check.
int main(int count, char **arguments) {
    for (int i = 1; i < count; i++) {
        print_message("%s: weights up to %g\n", arguments[i], check_clips(arguments[i]));
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_are_blended_masked_and_faded_as_bones_are),
        cmocka_unit_test(a_set_weight_eases_in_overrides_the_clips_and_eases_out),
        cmocka_unit_test(a_save_in_mid_fade_goes_on_bit_for_bit),
        cmocka_unit_test(snapshots_have_the_weights_of_the_tracks),
        cmocka_unit_test(a_scene_sets_a_characters_weights),
        cmocka_unit_test(the_expressive_robot_keeps_its_face_through_its_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
