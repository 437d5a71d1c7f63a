// Allocates and frees runs of ids, against a plain table of which are in use.
#include "physics/id_pool.h"
#include "tests/support/testing.h"

enum { OWNERS = 50, LONGEST_RUN = 12, MAX_IDS = 2 * OWNERS * LONGEST_RUN, TICKS = 20000 };

static void runs_never_overlap_and_are_used_again(void **state) {
    (void)state;
    IdPool pool = {0};
    struct {
        uint32_t first, count;
    } runs[OWNERS] = {0};
    uint32_t free_from[MAX_IDS] = {0}; // the first tick in which each id may be taken
    uint64_t seed = 1;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        for (int edit = 0; edit < 3; edit++) {
            uint32_t owner = random_next(&seed) % OWNERS;
            for (uint32_t id = runs[owner].first; id < runs[owner].first + runs[owner].count; id++) {
                id_pool_return(&pool, id);
                free_from[id] = tick + 1;
            }
            uint32_t count = random_next(&seed) % 2 ? 1 : 1 + random_next(&seed) % LONGEST_RUN;
            assert_ok(id_pool_reserve(&pool, count));
            uint32_t first = id_pool_take_run(&pool, count);
            assert_in_range(first, 1, MAX_IDS - count);
            for (uint32_t id = first; id < first + count; id++) {
                assert_in_range(free_from[id], 0, tick);
                free_from[id] = UINT32_MAX;
            }
            runs[owner].first = first;
            runs[owner].count = count;
        }
        id_pool_end_tick(&pool);
    }
    free(pool.returned.items);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_never_overlap_and_are_used_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
