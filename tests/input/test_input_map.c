// Input maps, with simulated keyboards and gamepads.
#include "base/memory.h"
#include "input/gamepad.h"
#include "input/hints.h"
#include "platform/platform.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static char warnings[4096];

static void keep_warning(keel_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    snprintf(warnings + strlen(warnings), sizeof warnings - strlen(warnings), "%s\n", message);
}

typedef struct Devices {
    InputMap map;
    InputMapState map_state;
    RawInput input;
    GLFWgamepadstate pads[2];
    int pad_count;
} Devices;

static Devices devices_with(const char *text) {
    static const GLFWgamepadstate at_rest = {.axes = {0, 0, 0, 0, -1, -1}};
    Devices devices = {.pads = {at_rest, at_rest}, .pad_count = 1};
    warnings[0] = '\0';
    assert_ok(input_map_load(&devices.map, scratch_file("controls.json", text)));
    return devices;
}

static Controls poll_devices(Devices *devices) {
    gamepad_merge(&devices->input, devices->pads, devices->pad_count);
    Controls controls = input_map_apply(&devices->map, &devices->input, &devices->map_state);
    RawInput next = {0};
    memcpy(next.held, devices->input.held, sizeof next.held);
    devices->input = next;
    return controls;
}

static Controls tap(Devices *devices, int button) {
    devices->input.pressed[button] = true;
    return poll_devices(devices);
}

static Controls hold(Devices *devices, int button) {
    devices->input.held[button] = true;
    return tap(devices, button);
}

static void a_stick_keeps_its_direction_and_scales_past_a_round_dead_zone(void **state) {
    (void)state;
    Devices devices = devices_with("{\"gamepad\": {\"dead_zone\": 0.25}}");
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        float angle = random_between(&seed, -4, 4), travel = random_between(&seed, 0, 1.3f);
        devices.pads[0].axes[GLFW_GAMEPAD_AXIS_LEFT_X] = travel * cosf(angle);
        devices.pads[0].axes[GLFW_GAMEPAD_AXIS_LEFT_Y] = -travel * sinf(angle);
        Controls controls = poll_devices(&devices);
        double speed = fmin(fmax((travel - 0.25) / 0.7, 0), 1);
        assert_near(controls.right, speed * cosf(angle), 1e-5);
        assert_near(controls.forward, speed * sinf(angle), 1e-5);
    }
}

static void each_device_has_its_own_sensitivity_and_inversion(void **state) {
    (void)state;
    Devices devices = devices_with("{\"gamepad\": {\"sensitivity\": 2, \"invert_y\": true, \"dead_zone\": 0},"
                                   " \"mouse\": {\"sensitivity\": 0.5, \"invert_x\": true}}");
    devices.pads[0].axes[GLFW_GAMEPAD_AXIS_RIGHT_Y] = 0.475f; // half way, for a quarter of the speed
    assert_near(poll_devices(&devices).tilt, -2 * 1.5 * 0.25, 1e-5);
    devices.pads[0].axes[GLFW_GAMEPAD_AXIS_RIGHT_Y] = 0;
    assert_near(tap(&devices, GLFW_KEY_PAGE_DOWN).tilt, 1, 0);
    devices.input.drag[GLFW_MOUSE_BUTTON_RIGHT][0] = devices.input.drag[GLFW_MOUSE_BUTTON_RIGHT][1] = 10;
    Controls controls = poll_devices(&devices);
    assert_true(controls.drag[0] == -5 && controls.drag[1] == 5);
}

static void a_trembling_trigger_is_one_press(void **state) {
    (void)state;
    Devices devices = devices_with("{\"controls\": {\"jump\": \"right trigger\", \"run\": null}}");
    int presses = 0;
    for (int i = 0; i < 20; i++) {
        devices.pads[0].axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = i % 2 ? -0.05f : 0.15f;
        Controls controls = poll_devices(&devices);
        assert_true(controls.jump && controls.gait == KEEL_JOG);
        presses += controls.jump_pressed;
    }
    assert_int_equal(presses, 1);
}

static void pads_can_be_connected_and_removed(void **state) {
    (void)state;
    Devices devices = devices_with("{}");
    devices.pads[1].buttons[GLFW_GAMEPAD_BUTTON_B] = GLFW_PRESS;
    devices.pads[1].axes[GLFW_GAMEPAD_AXIS_LEFT_X] = 1;
    devices.pads[0].axes[GLFW_GAMEPAD_AXIS_LEFT_Y] = 0.1f; // drift
    assert_false(poll_devices(&devices).uses_pad);
    devices.pad_count = 2;
    Controls controls = poll_devices(&devices);
    assert_true(controls.crouch && controls.right == 1 && controls.forward == 0 && controls.uses_pad);
    assert_false(tap(&devices, GLFW_KEY_W).uses_pad);
    devices.pad_count = 0;
    controls = poll_devices(&devices);
    assert_false(controls.crouch || controls.right != 0 || controls.look || controls.uses_pad);
}

static void the_latest_action_wins_and_every_tap_is_new(void **state) {
    (void)state;
    Devices devices = devices_with("{\"actions\": {\"bow deeply\": \"b\"}}");
    assert_string_equal(hold(&devices, GLFW_KEY_B).action, "bow deeply");
    assert_string_equal(tap(&devices, GLFW_KEY_X).action, "interact");
    assert_true(tap(&devices, GLFW_KEY_X).action_pressed);
    Controls controls = poll_devices(&devices);
    assert_string_equal(controls.action, "bow deeply");
    assert_false(controls.action_pressed);
    devices = devices_with("{\"actions\": {\"nod\": \"n\"}}");
    controls = hold(&devices, GLFW_KEY_N);
    assert_true(controls.action && !controls.aim);
}

static void a_toggle_lasts_until_its_next_press_or_a_loss_of_focus(void **state) {
    (void)state;
    Devices devices = devices_with("{\"toggles\": [\"crouch\", \"aim\"]}");
    assert_true(tap(&devices, GLFW_KEY_C).crouch && poll_devices(&devices).crouch);
    assert_true(tap(&devices, GLFW_KEY_N).aim && poll_devices(&devices).aim);
    assert_true(tap(&devices, GLFW_KEY_V).strafe && !poll_devices(&devices).strafe);
    assert_false(tap(&devices, GLFW_KEY_C).crouch);
    assert_true(tap(&devices, GLFW_KEY_C).crouch);
    devices.input.has_lost_focus = true;
    assert_false(poll_devices(&devices).crouch);
}

static void every_name_finds_its_own_source(void **state) {
    (void)state;
    Source found = 0;
    for (Source source = 0; source < SOURCE_COUNT; source++) {
        const char *name = source_name(source);
        assert_true(name || source < FIRST_MOUSE_BUTTON);
        assert_true(!name || (source_find(name, &found) && found == source));
    }
    assert_true(source_find("page_up", &found) && found == GLFW_KEY_PAGE_UP);
    assert_true(source_find("-", &found) && found == GLFW_KEY_MINUS);
    assert_true(source_find("esc", &found) && found == GLFW_KEY_ESCAPE);
    assert_false(source_find("", &found));
}

static void a_key_bound_twice_warns_but_a_swap_does_not(void **state) {
    (void)state;
    Devices devices = devices_with("{\"controls\": {\"jump\": \"F\"}, \"actions\": {\"punch\": \"Space\"}}");
    assert_string_equal(warnings, "");
    assert_true(tap(&devices, GLFW_KEY_F).jump);
    assert_false(tap(&devices, GLFW_KEY_SPACE).jump);
    devices_with("{\"controls\": {\n\"jump\": \"Left Shift\",\n\"cruoch\": \"V\"}}");
    assert_contains(warnings, "controls.json:2: controls.jump: \"Left Shift\" is bound to both \"jump\" and \"run\"");
    assert_contains(warnings, "the nearest known one is \"crouch\"");
}

static void a_bad_file_is_refused_by_place_and_changes_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\"controls\": {\"jump\": [\"J\", \"Spcae\"]}}",
         "jump[1]: no key or button is named \"Spcae\"; the nearest is \"Space\""},
        {"{\"controls\": {\"jump\": 1}}", "controls.jump: must be a key's name"},
        {"{\"gamepad\": {\"dead_zone\": 1}}", "gamepad.dead_zone: must be from 0 to 0.9"},
        {"{\"mouse\": {\"sensitivity\": -1}}", "mouse.sensitivity: must be from"},
        {"{\"actions\": {\"\": \"B\"}}", "an action's name"},
        {"{\"toggles\": [\"quit\"]}", "toggles[0]: must be"},
        {"{\"format\": 2}", "format"},
        {"[]", "bad.json:1"}};
    Devices devices = devices_with("{}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(input_map_read(&devices.map, scratch_file("bad.json", cases[i][0])));
        assert_contains(keel_last_error(), cases[i][1]);
        assert_true(tap(&devices, GLFW_KEY_SPACE).jump);
    }
}

static void the_users_file_is_read_unless_another_is_named(void **state) {
    (void)state;
    Devices devices = devices_with("{}");
    setenv("XDG_CONFIG_HOME", scratch_path("config"), 1);
    assert_ok(input_map_load(&devices.map, NULL) && platform_make_folder(scratch_path("config/keel")));
    scratch_file("config/keel/controls.json", "\xef\xbb\xbf// mine\r\n{\"controls\": {\"jump\": \"J\",}}");
    assert_ok(input_map_load(&devices.map, NULL));
    assert_true(tap(&devices, GLFW_KEY_J).jump && tap(&devices, GLFW_KEY_C).crouch);
    devices = devices_with("{}");
    assert_false(tap(&devices, GLFW_KEY_J).jump);
}

static const char *help_line(const Devices *devices, HintScene scene) {
    static char line[2048];
    Hint hints[MAX_INPUT_BINDINGS];
    uint32_t count = hints_make(&devices->map, scene, hints);
    line[0] = '\0';
    for (uint32_t i = 0; i < count; i++) {
        snprintf(line + strlen(line), sizeof line - strlen(line), "%.63s %.63s, ", hints[i].keys, hints[i].meaning);
    }
    return line;
}

static void the_help_line_follows_the_map_and_the_device(void **state) {
    (void)state;
    Devices devices = devices_with(
        "{\"controls\": {\"run\": [\"Alt\", \"Left Bumper\"], \"walk\": []}, \"actions\": {\"bow\": \"B\"}}");
    assert_contains(help_line(&devices, (HintScene){.has_player = true}), "WASD move, Space jump, Alt run, C crouch");
    assert_contains(help_line(&devices, (HintScene){.has_player = true}), "B bow");
    assert_contains(help_line(&devices, (HintScene){.has_player = true, .is_flat = true}), "A/D move");
    assert_contains(help_line(&devices, (HintScene){.has_player = true, .is_swimming = true, .uses_pad = true}),
                    "Left stick move, A rise, LB run, B dive");
    assert_string_equal(help_line(&devices, (HintScene){.is_flat = true}),
                        "WASD pan, Wheel zoom, Tab debug, R restart, F3 stats, H hide this, Esc menu, ");
    assert_string_equal(help_line(&devices, (HintScene){.has_placed_camera = true}),
                        "Tab debug, R restart, F3 stats, H hide this, Esc menu, ");
}

int main(void) {
    keel_set_log(keep_warning, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stick_keeps_its_direction_and_scales_past_a_round_dead_zone),
        cmocka_unit_test(each_device_has_its_own_sensitivity_and_inversion),
        cmocka_unit_test(a_trembling_trigger_is_one_press),
        cmocka_unit_test(pads_can_be_connected_and_removed),
        cmocka_unit_test(the_latest_action_wins_and_every_tap_is_new),
        cmocka_unit_test(a_toggle_lasts_until_its_next_press_or_a_loss_of_focus),
        cmocka_unit_test(every_name_finds_its_own_source),
        cmocka_unit_test(a_key_bound_twice_warns_but_a_swap_does_not),
        cmocka_unit_test(a_bad_file_is_refused_by_place_and_changes_nothing),
        cmocka_unit_test(the_users_file_is_read_unless_another_is_named),
        cmocka_unit_test(the_help_line_follows_the_map_and_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
