// The release's input map file still reads. The public API takes one only with a window, so this uses the module.
#include "input/input_map.h"
#include "tests/support/testing.h"

static void fail_on_warning(keel_log_level level, const char *message, void *user) {
    (void)user;
    if (level == KEEL_LOG_WARNING) {
        fail_msg("%s", message);
    }
}

static void assert_bound(const Binding *binding, uint32_t index, const char *name) {
    assert_true(index < binding->source_count);
    assert_string_equal(source_name(binding->sources[index]), name);
}

static void a_format_1_input_map_reads_whole(void **state) {
    (void)state;
    static InputMap map;
    keel_set_log(fail_on_warning, NULL);
    assert_ok(input_map_load(&map, KEEL_SOURCE_DIR "/tests/release/data/controls.json"));
    assert_bound(&map.bindings[CONTROL_JUMP], 0, "J");
    assert_bound(&map.bindings[CONTROL_JUMP], 1, "Pad A");
    assert_bound(&map.bindings[CONTROL_JUMP], 2, "Mouse Right");
    assert_int_equal(map.bindings[CONTROL_DRAG].source_count, 0);
    assert_true(map.bindings[CONTROL_CROUCH].is_toggle);
    assert_string_equal(map.bindings[map.count - 1].name, "cheer");
    assert_bound(&map.bindings[map.count - 1], 0, "V");
    assert_true(map.mouse.sensitivity == 2 && map.mouse.invert_y && !map.mouse.invert_x && map.dead_zone == 0.25F);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_format_1_input_map_reads_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
