// A window's limit on ticks, when its frames are much slower than its ticks. Run it under xvfb-run.
#include "keel/keel.h"
#include "platform/platform.h"
#include "tests/support/testing.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LIMIT = 5 };

static bool count_tick(keel_session *session, void *user) {
    (void)session;
    ++*(atomic_int *)user;
    return true;
}

static void a_restart_after_the_last_tick_runs_no_other(void **state) {
    (void)state;
    atomic_int ticks = 0;
    keel_window_def def = KEEL_WINDOW_DEFAULTS;
    def.width = 320, def.height = 200, def.ticks = LIMIT;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.on_tick = count_tick, level.user = &ticks, level.rewind = 1;
    keel_window *window = keel_window_open(&def, &level);
    for (keel_frame frame = KEEL_FRAME; keel_window_poll(window, &frame); keel_window_draw(window)) {
        if (!frame.loading) {
            while (ticks < LIMIT) {
                platform_sleep(0.001);
            }
            keel_window_restart(window);
        }
    }
    assert_ok(keel_window_close(window));
    assert_int_equal(ticks, LIMIT);
}

int main(void) {
    unsetenv("WAYLAND_DISPLAY");
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_restart_after_the_last_tick_runs_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
