// Finding a shipped file from a program of one's own.
#include "keel/base.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static void a_path_that_does_not_fit_is_refused(void **state) {
    (void)state;
    setenv("KEEL_ASSETS", "/game/data", 1);
    char path[sizeof "/game/data/a.json"];
    assert_ok(keel_asset_path("a.json", path, sizeof path));
    assert_string_equal(path, "/game/data/a.json");
    assert_false(keel_asset_path("ab.json", path, sizeof path));
    assert_contains(keel_last_error(), "/game/data/ab.json does not fit in 18 bytes");
    assert_false(keel_asset_path(NULL, path, sizeof path));
}

static void a_file_that_is_not_shipped_is_named(void **state) {
    (void)state;
    unsetenv("KEEL_ASSETS");
    char path[4096];
    assert_false(keel_asset_path("no/such.json", path, sizeof path));
    assert_contains(keel_last_error(), "no/such.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_path_that_does_not_fit_is_refused),
                                       cmocka_unit_test(a_file_that_is_not_shipped_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
