#include "tests/support/testing.h"

#include "base/memory.h"
#include "base/suggest.h"

#include <string.h>

static const char *const names[] = {"name",     "type",     "shape",  "position",    "rotation",
                                    "velocity", "friction", "height", "step_height", "angular_velocity"};

static const char *nearest(const char *given) {
    return suggest_nearest(given, names, COUNT_OF(names));
}

static void finds_the_usual_slips(void **state) {
    (void)state;
    static const char *const slips[][2] = {
        {"postion", "position"}, {"tpye", "type"},         {"POSITION", "position"},
        {"pos", "position"},     {"vel", "velocity"},      {"stepHeight", "step_height"},
        {"shapes", "shape"},     {"fritcion", "friction"}, {"angular-velocity", "angular_velocity"},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        assert_string_equal(nearest(slips[i][0]), slips[i][1]);
    }
}

static void any_one_wrong_letter_leads_back(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_ptr_equal(nearest(names[i]), names[i]);
        for (size_t k = 0; names[i][k]; k++) {
            char *slip = text_copy(names[i]);
            slip[k] = 'z';
            assert_ptr_equal(nearest(slip), names[i]);
            free(slip);
        }
    }
}

static void copes_with_empty_and_long_names(void **state) {
    (void)state;
    char long_name[5000] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    assert_non_null(nearest(long_name));
    assert_non_null(nearest(""));
    assert_null(suggest_nearest("name", names, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_usual_slips),
        cmocka_unit_test(any_one_wrong_letter_leads_back),
        cmocka_unit_test(copes_with_empty_and_long_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
