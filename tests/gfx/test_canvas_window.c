// Real key presses in a real window. It moves the pointer, so run it under xvfb-run.
#include "base/memory.h"
#include "platform/platform.h"
#include "render/renderer.h"
#include "tests/support/testing.h"

static void xdotool(const char *arguments) {
    char *command = text_format("xdotool %s", arguments);
    assert_int_equal(system(command), 0);
    free(command);
}

static int open_window(void **state) {
    *state = canvas_open_window("KeelTest", 400, 300);
    assert_ok(*state);
    xdotool("search --sync --name KeelTest mousemove --window %1 100 100 windowfocus --sync %1");
    canvas_poll(*state);
    return 0;
}

static int close_window(void **state) {
    canvas_close(*state);
    return 0;
}

// xdotool has finished before the poll, so every tap falls between two polls.
static Controls after(Canvas *canvas, const char *arguments) {
    xdotool(arguments);
    platform_sleep(0.05);
    return canvas_poll(canvas);
}

static void a_tap_between_polls_is_reported_once(void **state) {
    Controls controls = after(*state, "key space key r key Tab key l click 1 key F10");
    assert_true(controls.jump);
    assert_true(controls.restart);
    assert_true(controls.debug);
    assert_true(controls.look);
    assert_string_equal(controls.action, "punch");
    assert_true(controls.quit);
    controls = canvas_poll(*state);
    assert_false(controls.jump || controls.restart || controls.debug || controls.look || controls.action);
}

static void held_keys_last_until_they_are_let_go(void **state) {
    after(*state, "keydown w keydown Left keydown q keydown Shift_L");
    Controls controls = canvas_poll(*state);
    assert_true(controls.forward == 1 && controls.right == -1 && controls.turn == -1 && controls.gait == KEEL_RUN);
    controls = after(*state, "keyup Shift_L keyup w keyup Left keyup q");
    assert_true(controls.forward == 0 && controls.right == 0 && controls.turn == 0 && controls.gait == KEEL_JOG);
}

static void only_the_right_button_drags(void **state) {
    float scale = canvas_size(*state).scale;
    Controls controls = after(*state, "mousemove_relative 7 7 mousedown 3 mousemove_relative 30 10 mouseup 3 click 4");
    assert_near(controls.drag[0] * scale, 30, 0.5);
    assert_near(controls.drag[1] * scale, 10, 0.5);
    assert_near(controls.zoom, 1, 0);
}

static void the_raw_poll_has_every_key_and_the_cursor(void **state) {
    after(*state, "search --name KeelTest mousemove --window %1 50 60 key bracketleft keydown p");
    const RawInput *input = canvas_input(*state);
    assert_true(input->pressed[GLFW_KEY_LEFT_BRACKET] && !input->held[GLFW_KEY_LEFT_BRACKET]);
    assert_true(input->pressed[GLFW_KEY_P] && input->held[GLFW_KEY_P]);
    assert_near(input->cursor[0] * canvas_size(*state).scale, 50, 0.5);
    assert_near(input->cursor[1] * canvas_size(*state).scale, 60, 0.5);
    after(*state, "keyup p");
    assert_false(raw_is_down(input, GLFW_KEY_P) || raw_is_down(input, GLFW_KEY_LEFT_BRACKET));
}

static void mouse_look_turns_further_than_the_screen_is_wide(void **state) {
    assert_true(after(*state, "key m").holds_mouse);
    after(*state, "sleep 0");
    float turned = 0;
    for (int i = 0; i < 20; i++) {
        turned += after(*state, "mousemove_relative 100 0").drag[0];
    }
    assert_near(turned * canvas_size(*state).scale, 2000, 1);
    assert_false(after(*state, "key m").holds_mouse);
    assert_near(after(*state, "mousemove_relative 5 0").drag[0], 0, 0);
}

static void losing_the_focus_lets_go_of_everything(void **state) {
    Controls controls = after(*state, "keydown w keydown c key m");
    assert_true(controls.forward == 1 && controls.crouch && controls.holds_mouse);
    GLFWwindow *other = glfwCreateWindow(50, 50, "Elsewhere", NULL, NULL);
    glfwShowWindow(other);
    controls = after(*state, "search --sync --name Elsewhere windowfocus --sync %1");
    assert_false(controls.forward != 0 || controls.crouch || controls.holds_mouse);
    after(*state, "keyup w keyup c search --name KeelTest windowfocus --sync %1");
    glfwDestroyWindow(other);
}

static void a_resized_window_is_drawn_to_its_corners(void **state) {
    Renderer *renderer = renderer_create(*state);
    assert_ok(renderer);
    Snapshot empty = {0};
    InterpolatedSnapshot interpolated = interpolated_at(&empty);
    Camera camera = camera_start(&empty);
    after(*state, "search --name KeelTest windowsize --sync %1 500 350");
    assert_int_equal(canvas_size(*state).width, 500);
    assert_int_equal(canvas_size(*state).height, 350);
    canvas_present(*state);
    assert_ok(renderer_draw(renderer, &interpolated, &camera, NULL));
    uint8_t *pixels = canvas_read(*state);
    assert_in_range(pixels[3 * 500 - 1], 200, 255); // the sky's blue
    assert_in_range(pixels[3 * 500 * 350 - 1], 200, 255);
    free(pixels);
    renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tap_between_polls_is_reported_once),
        cmocka_unit_test(held_keys_last_until_they_are_let_go),
        cmocka_unit_test(only_the_right_button_drags),
        cmocka_unit_test(the_raw_poll_has_every_key_and_the_cursor),
        cmocka_unit_test(mouse_look_turns_further_than_the_screen_is_wide),
        cmocka_unit_test(losing_the_focus_lets_go_of_everything),
        cmocka_unit_test(a_resized_window_is_drawn_to_its_corners),
    };
    return cmocka_run_group_tests(tests, open_window, close_window);
}
