// The public window, with its simulation thread, on a driver that fakes OpenGL interop. Run it under xvfb-run.
#include "keel/keel.h"
#include "tests/base/warnings.h"
#include "tests/render/fake_sharing.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static void frames_are_shared_through_a_restart_and_a_new_level(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    keel_window_def def = KEEL_WINDOW_DEFAULTS;
    def.width = 320, def.height = 200;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.character = "hero";
    keel_window *window = keel_window_open(&def, &level);
    uint32_t frames = 0, frames_of_second = 0;
    for (keel_frame frame = KEEL_FRAME; keel_window_poll(window, &frame); keel_window_draw(window)) {
        frames += frame.player != NULL;
        frames_of_second += frame.user != NULL;
        if (frames == 5) {
            keel_window_restart(window);
        } else if (frames == 10) {
            level.user = &level;
            keel_window_play(window, &level);
        } else if (frames_of_second == 5) {
            keel_window_quit(window);
        }
    }
    assert_ok(keel_window_close(window));
    assert_string_equal(warnings->text, "");
    assert_false(fake_sharing.is_egl);
    assert_true(frames > 15);
    assert_int_equal(fake_sharing.releases, frames);
}

int main(void) {
    unsetenv("WAYLAND_DISPLAY");
    const struct CMUnitTest tests[] = {cmocka_unit_test(frames_are_shared_through_a_restart_and_a_new_level)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
