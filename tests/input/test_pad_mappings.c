// Which mappings reach GLFW. The linker sends its calls here, so no display or gamepad is needed.
#include "base/memory.h"
#include "input/gamepad.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <string.h>

static char heard[1024];

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the name.
int __wrap_glfwUpdateGamepadMappings(const char *text);
int __wrap_glfwUpdateGamepadMappings(const char *text) {
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "[%s]", text);
    return GLFW_TRUE;
}
// NOLINTEND(bugprone-reserved-identifier)

static void hear_warning(keel_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%s", message);
}

static const char *load(const char *file, const char *lines) {
    heard[0] = '\0';
    setenv("SDL_GAMECONTROLLERCONFIG_FILE", file, 1);
    setenv("SDL_GAMECONTROLLERCONFIG", lines, 1);
    gamepad_load_mappings();
    return heard;
}

static void the_variable_overrides_the_file(void **state) {
    (void)state;
    assert_string_equal(load("", ""), "");
    assert_string_equal(load(scratch_file("pads.txt", "one\ntwo\n"), "three"), "[one\ntwo\n][three]");
}

static void a_missing_file_is_a_warning(void **state) {
    (void)state;
    keel_set_log(hear_warning, NULL);
    assert_contains(load(scratch_path("absent.txt"), "three"), "absent.txt");
    assert_contains(heard, "SDL_GAMECONTROLLERCONFIG_FILE");
    assert_contains(heard, "[three]");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_variable_overrides_the_file),
                                       cmocka_unit_test(a_missing_file_is_a_warning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
