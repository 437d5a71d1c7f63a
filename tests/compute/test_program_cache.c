// Whatever state the cache is in, a program starts, and on the right code.
#include "io/file.h"
#include "tests/compute/spy.h"
#include "tests/compute/tiny_program.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FROM_CACHE, FROM_SOURCE };

static void start(uint32_t answer, uint32_t expected_origin) {
    spy = (Spy){0};
    Device *device = device_open(NULL);
    assert_ok(device);
    assert_int_equal(tiny_program_run(device, answer), answer);
    device_close(device);
    assert_int_equal(spy.source_builds, expected_origin);
    assert_int_equal(spy.live_objects, 0);
}

// Starts a cache of this name with one entry, and returns that entry's path.
static char *seed_cache(const char *name, uint32_t answer) {
    setenv("KEEL_CACHE", scratch_path(name), 1);
    start(answer, FROM_SOURCE);
    return cache_entry(name, "programs");
}

static void a_changed_include_is_compiled_again(void **state) {
    (void)state;
    free(seed_cache("changed", 1));
    start(1, FROM_CACHE);
    start(2, FROM_SOURCE);
    start(2, FROM_CACHE);
    start(1, FROM_CACHE);
}

static void an_entry_for_other_code_is_not_run(void **state) {
    (void)state;
    char *old = seed_cache("old", 1), *current = seed_cache("current", 2);
    assert_int_equal(rename(old, current), 0);
    start(2, FROM_SOURCE);
    start(2, FROM_CACHE);
    free(old);
    free(current);
}

static void a_damaged_entry_is_replaced(void **state) {
    (void)state;
    char *path = seed_cache("damaged", 1);
    size_t size = 0;
    char *entry = file_read(path, &size);
    const size_t places[] = {0, 7, 23, 24, size / 2, size - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_ok(file_write(path, entry, places[i]));
        start(1, FROM_SOURCE);
        entry[places[i]] ^= 1;
        assert_ok(file_write(path, entry, size));
        entry[places[i]] ^= 1;
        start(1, FROM_SOURCE);
    }
    start(1, FROM_CACHE);
    free(entry);
    free(path);
}

// Permissions do not bind root, so the entry and then the whole cache are also blocked by things of the wrong kind.
static void a_cache_that_cannot_be_written_only_costs_time(void **state) {
    (void)state;
    char *path = seed_cache("locked", 1);
    assert_int_equal(chmod(path, 0444) | chmod(scratch_path("locked/programs"), 0555), 0);
    start(1, FROM_CACHE);
    start(2, FROM_SOURCE);
    assert_int_equal(chmod(scratch_path("locked/programs"), 0755) | unlink(path) || mkdir(path, 0555), 0);
    start(1, FROM_SOURCE);
    start(1, FROM_SOURCE);
    setenv("KEEL_CACHE", scratch_file("plain_file", ""), 1);
    start(1, FROM_SOURCE);
    start(1, FROM_SOURCE);
    free(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_include_is_compiled_again),
        cmocka_unit_test(an_entry_for_other_code_is_not_run),
        cmocka_unit_test(a_damaged_entry_is_replaced),
        cmocka_unit_test(a_cache_that_cannot_be_written_only_costs_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
