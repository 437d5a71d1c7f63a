// Real and conformance models against poses that were computed without Assimp.
#include "asset/model/pose.h"
#include "base/memory.h"
#include "tests/asset/sample_poses.h"
#include "tests/support/testing.h"

static void pose_exactly(void *user, const Model *model, int32_t clip, float time, Affine *worlds) {
    (void)user;
    Transform *locals = NEW(Transform, model->node_count);
    model_sample(model, clip, time, locals);
    model_compose(model, locals, worlds);
    free(locals);
}

static void count_mismatches(const char *name, void *total) {
    Model *model = sample_load(name);
    *(uint32_t *)total += sample_mismatches(name, model, pose_exactly, NULL);
    model_free(model);
}

static void every_sample_matches_its_poses(void **state) {
    (void)state;
    uint32_t mismatches = 0;
    assert_true(samples_for_each(count_mismatches, &mismatches) > 0);
    assert_int_equal(mismatches, 0);
}

static void textures_are_found_where_each_format_keeps_them(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t image_count;
    } cases[] = {{"models/kaykit_knight/Knight.glb", 1},
                 {"models/kenney_character/character.glb", 1},
                 {"models/cesium_man/cesium_man.gltf", 1},
                 {"models/thinmatrix_cowboy/model.dae", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Model *model = sample_load(cases[i].name);
        assert_int_equal(model->image_count, cases[i].image_count);
        model_free(model);
    }
}

int main(void) {
    if (!samples_available()) {
        return EXIT_SKIPPED;
    }
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_sample_matches_its_poses),
                                       cmocka_unit_test(textures_are_found_where_each_format_keeps_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
