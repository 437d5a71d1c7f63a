// Characters look the same with OpenCL-OpenGL interop, without it, and after it has failed.
#include "base/memory.h"
#include "compute/gl_interop.h"
#include "tests/base/warnings.h"
#include "tests/render/fake_sharing.h"
#include "tests/render/render_fixture.h"
#include "world/capture.h"

enum { PICTURE_BYTES = 3 * WIDTH * HEIGHT, FRAME_COUNT = 3 };

typedef struct Frames {
    uint8_t *frames[FRAME_COUNT];
} Frames;

static void add_puncher(keel_world *world, const char *model, float x) {
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.model = model;
    def.position = (keel_vec3){x, -0.9f, 0};
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.action = "punch";
    input.move.x = 0.3f;
    assert_ok(keel_character_set_input(world, keel_character_add(world, &def), &input));
}

// Each frame lies between two poses far apart. The second has a new model, and outgrows the shared buffer.
static Frames draw_frames(Flaw flaw, Flaw last_flaw) {
    fake_sharing = (FakeSharing){.flaw = flaw};
    RenderFixture fixture = {.canvas = canvas_open_offscreen(WIDTH, HEIGHT)};
    assert_ok(fixture.canvas);
    gl_interop_share_context(canvas_share(fixture.canvas, NULL));
    fixture.renderer = renderer_create(fixture.canvas);
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.gravity.y = -0.1f;
    keel_world *world = keel_world_create(&def);
    gl_interop_share_context(NULL);
    Capture *captures[] = {capture_create(), capture_create()};
    assert_ok(fixture.renderer && world && captures[0] && captures[1]);
    fixture_reset(&(void *){&fixture})->camera.distance = 4;
    add_puncher(world, "hero", -1.8f);
    assert_ok(keel_world_step(world) && capture_begin(captures[1], world));
    Frames drawn;
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        for (int i = 0; frame == 1 && i < 3; i++) {
            add_puncher(world, i % 2 ? "hero" : "guard", (float)i - 0.7f);
        }
        for (int tick = 0; tick < 7; tick++) {
            assert_ok(keel_world_step(world));
        }
        assert_ok(capture_begin(captures[frame % 2], world));
        fake_sharing.flaw = frame == FRAME_COUNT - 1 ? last_flaw : flaw;
        fixture_draw(
            &fixture,
            (InterpolatedSnapshot){capture_finish(captures[1 - frame % 2]), capture_finish(captures[frame % 2]), 0.4f},
            NULL);
        drawn.frames[frame] = fixture.pixels;
        fixture.pixels = NULL;
    }
    capture_destroy(captures[0]);
    capture_destroy(captures[1]);
    keel_world_destroy(world);
    renderer_destroy(fixture.renderer);
    canvas_close(fixture.canvas);
    return drawn;
}

static int count_differences(const uint8_t *first, const uint8_t *second) {
    int count = 0;
    for (int i = 0; i < PICTURE_BYTES; i++) {
        count += abs(first[i] - second[i]) > 2;
    }
    return count;
}

static Frames copied;

static void free_frames(const Frames *drawn) {
    for (int i = 0; i < FRAME_COUNT; i++) {
        free(drawn->frames[i]);
    }
}

// Rounding may move a sample or two across an edge.
static void assert_looks_copied(Frames drawn) {
    for (int i = 0; i < FRAME_COUNT; i++) {
        assert_in_range(count_differences(drawn.frames[i], copied.frames[i]), 0, 12);
    }
    free_frames(&drawn);
}

static void without_the_extension_poses_are_copied(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    copied = draw_frames(FLAW_NO_EXTENSION, FLAW_NO_EXTENSION);
    assert_int_equal(fake_sharing.wraps + (uint32_t)warnings->count, 0);
    assert_true(count_differences(copied.frames[0], copied.frames[1]) > 2000);
    assert_true(count_differences(copied.frames[1], copied.frames[2]) > 2000);
}

static void with_it_every_frame_is_shared(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    assert_looks_copied(draw_frames(FLAW_NONE, FLAW_NONE));
    assert_string_equal(warnings->text, "");
    assert_true(fake_sharing.is_egl && fake_sharing.wraps == 2 && fake_sharing.releases == FRAME_COUNT);
}

static void the_picture_comes_from_the_shared_buffer(void **state) {
    (void)state;
    Frames drawn = draw_frames(FLAW_NONE, FLAW_LOST_WRITES);
    assert_true(count_differences(drawn.frames[2], copied.frames[2]) > 2000);
    free_frames(&drawn);
}

static void a_refused_context_or_the_switch_copies_in_silence(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    assert_looks_copied(draw_frames(FLAW_CONTEXT, FLAW_CONTEXT));
    setenv("KEEL_SHARING", "0", 1);
    assert_looks_copied(draw_frames(FLAW_NONE, FLAW_NONE));
    unsetenv("KEEL_SHARING");
    assert_int_equal(fake_sharing.wraps + (uint32_t)warnings->count, 0);
}

static void a_failure_warns_once_and_loses_no_frame(void **state) {
    (void)state;
    static const struct {
        Flaw first, last;
        const char *cause;
    } cases[] = {{FLAW_WRAP, FLAW_WRAP, "clCreateFromGLBuffer"},
                 {FLAW_ACQUIRE, FLAW_ACQUIRE, "clEnqueueAcquireGLObjects"},
                 {FLAW_NONE, FLAW_RELEASE, "clEnqueueReleaseGLObjects"},
                 {FLAW_LOST_WRITES, FLAW_LOST_WRITES, "does not see"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Warnings *warnings = warnings_collect();
        assert_looks_copied(draw_frames(cases[i].first, cases[i].last));
        assert_int_equal(warnings->count, 1);
        assert_contains(warnings->text, cases[i].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_the_extension_poses_are_copied),
        cmocka_unit_test(with_it_every_frame_is_shared),
        cmocka_unit_test(the_picture_comes_from_the_shared_buffer),
        cmocka_unit_test(a_refused_context_or_the_switch_copies_in_silence),
        cmocka_unit_test(a_failure_warns_once_and_loses_no_frame),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_frames(&copied);
    return failures;
}
