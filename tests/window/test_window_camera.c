// A window looks through the rules' camera, or through the program's own. Run it under xvfb-run.
#include "keel/keel.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static bool place_camera(keel_session *session, void *user) {
    (void)user;
    return keel_world_look_at(keel_session_world(session), (keel_vec3){1, 2, 3}, (keel_vec3){0});
}

static float eye_height(const keel_window *window) {
    keel_camera camera = KEEL_CAMERA_DEFAULTS;
    assert_ok(keel_window_get_camera(window, &camera) && camera.placed);
    return camera.position.y;
}

static void the_programs_camera_replaces_the_worlds_until_it_is_taken_away(void **state) {
    (void)state;
    keel_window_def def = KEEL_WINDOW_DEFAULTS;
    def.width = 160, def.height = 100;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.on_start = place_camera;
    keel_camera own = KEEL_CAMERA_DEFAULTS;
    own.placed = 1, own.position = (keel_vec3){0, 7, 1};
    const float expected[][2] = {{2, 7}, {7, 2}, {2, 2}}; // before and after each frame's call
    keel_window *window = keel_window_open(&def, &level);
    int shown = 0;
    for (keel_frame frame = KEEL_FRAME; shown < 3 && keel_window_poll(window, &frame); keel_window_draw(window)) {
        if (!frame.loading) {
            assert_near(eye_height(window), expected[shown][0], 1e-4);
            keel_window_set_camera(window, shown == 0 ? &own : NULL);
            assert_near(eye_height(window), expected[shown][1], 1e-4);
            shown++;
        }
    }
    assert_ok(keel_window_close(window));
    assert_int_equal(shown, 3);
}

int main(void) {
    unsetenv("WAYLAND_DISPLAY");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_programs_camera_replaces_the_worlds_until_it_is_taken_away)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
