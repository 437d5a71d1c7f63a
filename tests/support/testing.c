#include "tests/support/testing.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/file.h"

#include <ftw.h>
#include <glob.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void check_between(double actual, double low, double high, const char *expression, const char *file, int line) {
    if (!(actual >= low && actual <= high)) {
        print_error("%s is %.9g, outside [%.9g, %.9g]\n", expression, actual, low, high);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
        _fail(file, line);
    }
}

void check_ok(bool ok, const char *expression, const char *file, int line) {
    if (!ok) {
        print_error("%s failed: %s\n", expression, keel_last_error());
        _fail(file, line);
    }
}

uint32_t random_next(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed ^ (*seed >> 22)) >> 29);
}

float random_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)(random_next(seed) >> 8) / (float)(1 << 24);
}

static struct {
    char folder[32];
    pid_t owner;
    ARRAY(char *) paths;
} scratch = {.folder = "/tmp/keel-test-XXXXXX"};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    if (getpid() == scratch.owner) {
        nftw(scratch.folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
}

const char *scratch_path(const char *name) {
    if (!scratch.owner) {
        assert_non_null(mkdtemp(scratch.folder));
        scratch.owner = getpid();
        atexit(remove_scratch);
    }
    char *path = text_format("%s/%s", scratch.folder, name);
    assert_ok(path && ARRAY_PUSH(scratch.paths, path));
    return path;
}

const char *scratch_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    assert_ok(file_write(path, text, strlen(text)));
    return path;
}

char *cache_entry(const char *name, const char *kind) {
    char *pattern = text_format("%s/%s/*", scratch_path(name), kind);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    char *path = text_copy(found.gl_pathv[0]);
    globfree(&found);
    free(pattern);
    return path;
}

void use_german_locale(void) {
    if (access(scratch_path("de_DE"), F_OK) != 0) {
        char *command = text_format("localedef -i de_DE -f ISO-8859-1 %s", scratch_path("de_DE"));
        int status = system(command);
        free(command);
        if (status != 0) {
            skip();
        }
    }
    setenv("LOCPATH", scratch.folder, 1);
    assert_non_null(setlocale(LC_ALL, "de_DE"));
    unsetenv("LOCPATH");
    assert_string_equal(localeconv()->decimal_point, ",");
}

bool under_oclgrind(void) {
    return getenv("KEEL_TEST_OCLGRIND") != NULL;
}
