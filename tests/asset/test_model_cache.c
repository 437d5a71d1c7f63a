// The cache of imported models stays under its bound, and loses the entries that were used least recently.
#include "asset/import/load.h"
#include "base/memory.h"
#include "platform/platform.h"
#include "tests/support/testing.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void load(const char *path) {
    Model *model = model_load(path);
    assert_ok(model);
    model_free(model);
}

static void set_last_use(const char *path, time_t seconds) {
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{seconds, 0}, {seconds, 0}}, 0), 0);
}

// A sparse file, which takes no room.
static const char *large_file(const char *name, off_t megabytes, time_t last_use) {
    const char *path = scratch_file(name, "");
    assert_int_equal(truncate(path, megabytes << 20), 0);
    set_last_use(path, last_use);
    return path;
}

static void the_least_recently_used_entries_go(void **state) {
    (void)state;
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    load(KEEL_SOURCE_DIR "/assets/characters/guard.glb");
    char *guard = cache_entry("cache", "models");
    set_last_use(guard, 1000);
    const char *oldest = large_file("cache/models/1.model", 400, 2000);
    const char *older = large_file("cache/models/2.model", 400, 3000);
    const char *old = large_file("cache/models/3.model", 800, 4000);
    const char *not_an_entry = large_file("cache/models/notes.txt", 2000, 1);
    load(KEEL_SOURCE_DIR "/assets/characters/guard.glb");
    load(KEEL_SOURCE_DIR "/assets/characters/hero.glb");
    assert_false(platform_is_file(oldest) || platform_is_file(older));
    assert_true(platform_is_file(old) && platform_is_file(guard) && platform_is_file(not_an_entry));
    free(guard);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_least_recently_used_entries_go)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
