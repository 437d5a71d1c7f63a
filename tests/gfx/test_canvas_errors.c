// A canvas that cannot be opened says why.
#include "gfx/canvas.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static void no_display_says_what_to_do(void **state) {
    (void)state;
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    setenv("XDG_RUNTIME_DIR", scratch_path("nothing"), 1);
    assert_null(canvas_open_window("Keel", 0, 0));
    assert_contains(keel_last_error(), "there is no display");
    assert_contains(keel_last_error(), "--screenshot");
}

static void an_impossible_size_is_refused(void **state) {
    (void)state;
    assert_null(canvas_open_offscreen(1000000, 1));
    assert_contains(keel_last_error(), "1000000x1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_display_says_what_to_do),
        cmocka_unit_test(an_impossible_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
