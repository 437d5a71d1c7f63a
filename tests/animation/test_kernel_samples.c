// The sample models, posed by the kernels, against poses that other programs computed.
#include "tests/animation/stage.h"
#include "tests/asset/sample_poses.h"

static void pose_on_device(void *device, const Model *model, int32_t clip, float time, Affine *worlds) {
    assert_ok(animator_pose_clip(device, model, clip, time, worlds));
}

typedef struct Tally {
    Device *device;
    uint32_t mismatches;
} Tally;

static void count_mismatches(const char *name, void *user) {
    Tally *tally = user;
    Model *model = sample_load(name);
    tally->mismatches += sample_mismatches(name, model, pose_on_device, tally->device);
    model_free(model);
}

static void every_sample_matches_its_poses(void **state) {
    Tally tally = {.device = *state};
    assert_true(samples_for_each(count_mismatches, &tally) > 0);
    assert_int_equal(tally.mismatches, 0);
}

int main(void) {
    if (!samples_available()) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_sample_matches_its_poses)};
    return cmocka_run_group_tests(tests, open_device, close_device);
}
