// A process's first worlds, made on several threads at once, give what one world alone gives.
#include "keel/keel.h"
#include "tests/support/testing.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 3 };

typedef struct Job {
    pthread_barrier_t *start; // NULL for none
    uint64_t hash;
    char error[256];
} Job;

static void *simulate(void *argument) {
    Job *job = argument;
    if (job->start) {
        pthread_barrier_wait(job->start);
    }
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = 2;
    keel_world *world = keel_world_create(&def);
    const keel_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    keel_body_def body = KEEL_BODY_DEFAULTS;
    bool ok = world;
    for (int i = 0; ok && i < 10; i++) {
        body.type = i ? KEEL_DYNAMIC : KEEL_STATIC;
        body.shape = i ? keel_hull(world, corners, 3) : keel_box(20, 1, 1);
        body.position.y = 1.1F * (float)i;
        ok = keel_body_add(world, &body).id;
    }
    for (int tick = 0; ok && tick < 40; tick++) {
        ok = keel_world_step(world);
    }
    if (!ok || !keel_world_hash(world, &job->hash)) {
        snprintf(job->error, sizeof job->error, "%s", keel_last_error());
    }
    keel_world_destroy(world);
    return NULL;
}

static void first_worlds_on_several_threads(void **state) {
    (void)state;
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, THREADS);
    pthread_t threads[THREADS];
    Job jobs[THREADS], alone = {0};
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (Job){.start = &start};
        assert_int_equal(pthread_create(&threads[i], NULL, simulate, &jobs[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_barrier_destroy(&start);
    simulate(&alone);
    for (int i = 0; i < THREADS; i++) {
        assert_string_equal(jobs[i].error, "");
        assert_int_equal(jobs[i].hash, alone.hash);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(first_worlds_on_several_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
