#include "keel/keel.h"
#include "platform/platform.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static void the_error_says_what_to_install(void **state) {
    (void)state;
    assert_ok(platform_make_folder(scratch_path("vendors")));
    setenv("OCL_ICD_VENDORS", scratch_path("vendors"), 1);
    unsetenv("OCL_ICD_FILENAMES");
    assert_null(keel_world_create(&KEEL_WORLD_DEFAULTS));
    assert_contains(keel_last_error(), "no OpenCL device");
    assert_contains(keel_last_error(), "install pocl-opencl-icd");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_error_says_what_to_install)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
