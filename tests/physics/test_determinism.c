// Determinism: the same result for any number of threads and any work-group size. Each argument is a size to try
// besides the default.
#include "compute/device_internal.h"
#include "tests/physics/fixture.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PILE_BODIES = 2000 };

typedef struct Result {
    uint64_t pile_hash, churn_hash;
    float lowest;
} Result;

// The device reports at least this many cores, however many threads it has.
static uint32_t claimed_cores;

static keel_world *open_world(uint32_t group_size) {
    keel_world_def def = fixture_def(3);
    keel_world *world = world_create(&def, &(DeviceOptions){.group_size = group_size});
    assert_ok(world);
    world->device->info.compute_units = MAX(world->device->info.compute_units, claimed_cores);
    return world;
}

// The pile is large enough to be solved by several workers. The small scene is not, and has edits, uncoloured
// constraints and sleep.
static Result simulate(uint32_t group_size) {
    keel_world *world = open_world(group_size);
    keel_body *bodies = fixture_pile(world, PILE_BODIES, true);
    Result result = {.lowest = 1};
    for (int sample = 0; sample < 15; sample++) {
        fixture_step(world, 8);
        for (uint32_t i = 0; i < PILE_BODIES; i++) {
            float height = fixture_state(world, bodies[i]).position.y;
            result.lowest = MIN(result.lowest, height);
        }
    }
    result.pile_hash = fixture_hash(world);
    free(bodies);
    keel_world_destroy(world);

    Churn churn = churn_begin(open_world(group_size), 65, 1);
    fixture_add(churn.world, KEEL_STATIC, keel_box(30, 1, 30), (keel_vec3){0, -0.5F, 0});
    fixture_tray(churn.world, 40);
    for (int tick = 0; tick < 200; tick++) {
        if (tick < 30) {
            churn_edit(&churn);
        }
        fixture_step(churn.world, 1);
    }
    result.churn_hash = fixture_hash(churn.world);
    churn_end(&churn);
    return result;
}

// A driver reads its thread count once, so each run has a process of its own.
static Result simulate_in_child(const char *threads, uint32_t group_size) {
    Result *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(shared, MAP_FAILED);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        setenv("POCL_MAX_PTHREAD_COUNT", threads, 1);
        setenv("POCL_CPU_MAX_CU_COUNT", threads, 1);
        *shared = simulate(group_size);
        _exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    Result result = *shared;
    munmap(shared, sizeof *shared);
    return result;
}

static void assert_same(Result actual, Result expected) {
    assert_int_equal(actual.pile_hash, expected.pile_hash);
    assert_int_equal(actual.churn_hash, expected.churn_hash);
}

static void threads_and_group_sizes_change_nothing(void **state) {
    Result first = simulate_in_child("1", 0);
    // The thinnest body is a capsule with a radius of 10 cm.
    assert_between(first.lowest, 0.05, 0.11);
    assert_same(simulate_in_child("2", 0), first);
    assert_same(simulate_in_child("5", 0), first);
    // With one thread the solver's workers run one after another, so one that waited for the next would hang.
    claimed_cores = 6;
    assert_same(simulate_in_child("1", 0), first);
    assert_same(simulate_in_child("2", 0), first);
    claimed_cores = 0;
    for (char **size = *state; *size; size++) {
        assert_same(simulate_in_child("3", (uint32_t)strtoul(*size, NULL, 10)), first);
    }
}

int main(int count, char **arguments) {
    (void)count;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(threads_and_group_sizes_change_nothing, arguments + 1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
