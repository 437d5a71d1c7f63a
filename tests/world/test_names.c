// The index of names against a plain list, under random additions and removals.
#include "tests/support/testing.h"
#include "world/names.h"

#include <stdio.h>

enum { STEPS = 4000, NAME_COUNT = 300 };

static void name_of(uint32_t number, char text[16]) {
    snprintf(text, 16, "n%u", number);
}

static void names_match_a_plain_list(void **state) {
    (void)state;
    static uint32_t numbers[STEPS + 1]; // by id; 0 while it has no name
    Names names = {0};
    uint64_t seed = 7;
    char text[16], *copy;
    for (uint32_t id = 1; id <= STEPS; id++) {
        // A third share one name.
        numbers[id] = id % 3 ? 1 + random_next(&seed) % NAME_COUNT : 1;
        name_of(numbers[id], text);
        assert_ok(names_prepare(&names, text, &copy));
        names_add(&names, copy, id);
        for (int removals = id / 500 % 2 ? 6 : 0; removals > 0; removals--) {
            uint32_t removed = 1 + random_next(&seed) % id;
            names_remove(&names, removed);
            numbers[removed] = 0;
        }

        uint32_t wanted = id % 2 ? 1 + random_next(&seed) % NAME_COUNT : 1, first = 1;
        while (first <= id && numbers[first] != wanted) {
            first++;
        }
        name_of(wanted, text);
        assert_int_equal(names_find(&names, text, "body"), first <= id ? first : 0);
        uint32_t asked = 1 + random_next(&seed) % id;
        name_of(numbers[asked], text);
        assert_string_equal(names_of(&names, asked) ? names_of(&names, asked) : "n0", text);
    }
    uint32_t count, listed = 0;
    const Named *list = names_list(&names, &count);
    for (uint32_t id = 1; id <= STEPS; id++) {
        assert_true(!numbers[id] || list[listed++].id == id);
    }
    assert_int_equal(count, listed);
    names_free(&names);
}

static void removed_names_leave_no_lasting_memory(void **state) {
    (void)state;
    Names names = {0};
    for (uint32_t id = 1; id <= STEPS; id++) {
        char *copy;
        assert_ok(names_prepare(&names, "bullet", &copy));
        names_add(&names, copy, id);
        names_remove(&names, id - 10);
    }
    assert_int_equal(names_find(&names, "bullet", "body"), STEPS - 9);
    assert_in_range(names.list.capacity, 10, 64);
    names_free(&names);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_match_a_plain_list),
                                       cmocka_unit_test(removed_names_leave_no_lasting_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
