// A set of files, with the writer killed or failing at each of its calls to the system in turn.
#include "base/ascii.h"
#include "base/memory.h"
#include "io/file.h"
#include "io/output.h"
#include "platform/folder.h"
#include "platform/platform.h"
#include "tests/support/testing.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum Fault { KILL, FAIL_ONCE, FAIL_FROM_THEN_ON } Fault;

static Fault fault;
static int faulty_step, step; // counted from 1; no step is faulty at 0
static bool has_no_links;
static char calls[4096]; // a letter for each

static bool is_faulty(char letter) {
    calls[MIN((size_t)step, sizeof calls - 2)] = letter;
    step++;
    if (step == faulty_step && fault == KILL) {
        raise(SIGKILL);
    }
    bool lacks_link = has_no_links && letter == 'l';
    bool is = faulty_step && (step == faulty_step || (step > faulty_step && fault == FAIL_FROM_THEN_ON));
    errno = lacks_link ? EPERM : is ? ENOSPC : errno;
    return lacks_link || is;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker chooses these names
#define WRAP(name, letter, parameters, result)                                                                         \
    int __real_##name parameters;                                                                                      \
    int __wrap_##name parameters;                                                                                      \
    int __wrap_##name parameters {                                                                                     \
        return is_faulty(letter) ? -1 : result;                                                                        \
    }
WRAP(fflush, 'w', (FILE * file), __real_fflush(file))
WRAP(fsync, 's', (int file), fcntl(file, F_GETFD) < 0 ? -1 : 0) // a kill loses nothing that a real one would keep
WRAP(syncfs, 'S', (int file), fcntl(file, F_GETFD) < 0 ? -1 : 0)
WRAP(rename, 'r', (const char *from, const char *to), __real_rename(from, to))
WRAP(symlink, 'l', (const char *text, const char *path), __real_symlink(text, path))
WRAP(linkat, 'l', (int a, const char *from, int b, const char *to, int flags), __real_linkat(a, from, b, to, flags))
WRAP(mkdir, 'm', (const char *path, mode_t mode), __real_mkdir(path, mode))
WRAP(unlink, 'u', (const char *path), __real_unlink(path))
WRAP(remove, 'u', (const char *path), __real_remove(path))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

// "link" leads to "far/linked". The last did not exist before.
static const char *const NAMES[] = {"link", "plain", "sub/deep", "added"};
enum { FILE_COUNT = COUNT_OF(NAMES), ADDED = FILE_COUNT - 1 };

static void start_steps(Fault kind, int at) {
    memset(calls, 0, sizeof calls);
    fault = kind;
    faulty_step = at;
    step = 0;
}

static void enter_new_folder(void) {
    static int serial;
    char *name = text_format("%d", serial++);
    start_steps(KILL, 0);
    assert_ok(platform_make_folder(scratch_path(name)) && chdir(scratch_path(name)) == 0);
    assert_ok(platform_make_folder("sub") && platform_make_folder("far") && symlink("far/linked", "link") == 0);
    for (int i = 0; i < ADDED; i++) {
        assert_ok(file_write(NAMES[i], "old", 3));
    }
    free(name);
}

static bool write_set(int count, const char *text) {
    output_begin();
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = output_write(NAMES[i], OUTPUT_CHECKED, text, strlen(text));
    }
    return output_end(ok);
}

// Checks that the first `count` files are all old or all hold the text, and returns which.
static bool is_new(int count, const char *text) {
    int new_count = 0;
    for (int i = 0; i < count; i++) {
        char *contents = file_peek(NAMES[i], NULL);
        bool is = contents && strcmp(contents, text) == 0;
        assert_true(is || (i == ADDED ? !contents : contents && strcmp(contents, "old") == 0));
        new_count += is;
        free(contents);
    }
    assert_true(new_count == 0 || new_count == count);
    return new_count > 0;
}

static int is_litter(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    return starts_with(path + place->base, ".keel") || (type == FTW_SL && strcmp(path, "./link") != 0);
}

static void assert_tidy(void) {
    assert_int_equal(nftw(".", is_litter, 8, FTW_PHYS), 0);
    assert_true(path_is_link("link"));
}

// Whether the writer was killed before it finished.
static bool write_and_be_killed(int count, const char *text, int at) {
    pid_t child = fork();
    if (child == 0) {
        start_steps(KILL, at);
        _exit(!write_set(count, text));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(status == 0 || WIFSIGNALED(status));
    return status != 0;
}

static void a_kill_at_any_step_leaves_one_whole_set(void **state) {
    (void)state;
    for (int count = 1; count <= FILE_COUNT; count += FILE_COUNT - 1) {
        int outcomes[2] = {0};
        for (int at = 1; enter_new_folder(), write_and_be_killed(count, "new", at); at++) {
            bool was_new = is_new(count, "new");
            assert_true(was_new || outcomes[true] == 0);
            outcomes[was_new]++;
            // Neither does moving the folder change it, nor a second writer that dies while it clears up.
            char *here = platform_real_path("."), *moved = text_format("%s moved", here);
            assert_int_equal(rename(here, moved), 0);
            write_and_be_killed(count, "new", 2 * count + 1 + at % 7);
            assert_true(is_new(count, "new") || !was_new);
            assert_ok(write_set(count, "next") && is_new(count, "next"));
            assert_tidy();
            free(here);
            free(moved);
        }
        print_message("%d files: %d kills left the old set, and %d the new\n", count, outcomes[0], outcomes[1]);
        assert_true(outcomes[false] >= 3 && outcomes[true] >= 1);
    }
}

static void a_failure_at_any_step_leaves_one_whole_set(void **state) {
    (void)state;
    for (Fault kind = FAIL_ONCE; kind <= FAIL_FROM_THEN_ON; kind++) {
        for (int at = 1, steps = 1; at <= steps; at++) {
            enter_new_folder();
            start_steps(kind, at);
            bool ok = write_set(FILE_COUNT, "new"), says_written = ok || strstr(keel_last_error(), "it was written");
            steps = MAX(steps, step);
            faulty_step = 0;
            if (!ok) {
                assert_contains(keel_last_error(), "No space");
            }
            assert_int_equal(is_new(FILE_COUNT, "new"), says_written);
            if (kind == FAIL_ONCE && !says_written) {
                assert_tidy();
            }
            assert_ok(write_set(FILE_COUNT, "next") && is_new(FILE_COUNT, "next"));
        }
    }
}

static void a_file_is_synced_before_its_rename_and_its_folder_after(void **state) {
    (void)state;
    enter_new_folder();
    assert_int_equal(chmod("link", 0640), 0);
    start_steps(KILL, 0);
    assert_ok(output_write("link", OUTPUT_CHECKED, "new", 3));
    assert_string_equal(calls, "wsrs");
    struct stat status;
    assert_int_equal(stat("far/linked", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_true(is_new(1, "new"));
    assert_tidy();
}

static void a_large_set_is_synced_at_once_before_any_rename(void **state) {
    (void)state;
    enter_new_folder();
    start_steps(KILL, 0);
    output_begin();
    for (int i = 0; i < 100; i++) {
        char *name = text_format("%d", i);
        assert_ok(output_write(name, OUTPUT_SAVE, "new", 3));
        free(name);
    }
    assert_ok(output_end(true));
    assert_true(strspn(calls, "ws") < 150 && calls[strspn(calls, "ws")] == 'S' && !strchr(strchr(calls, 'S'), 'w'));
    assert_tidy();
}

static void a_file_system_with_no_links_gets_the_set_too(void **state) {
    (void)state;
    enter_new_folder();
    has_no_links = true;
    bool ok = write_set(FILE_COUNT, "new");
    has_no_links = false;
    assert_ok(ok && is_new(FILE_COUNT, "new"));
    assert_tidy();
}

static void a_library_call_replaces_no_input_but_renews_a_save(void **state) {
    (void)state;
    enter_new_folder();
    free(file_read("link", NULL));
    assert_int_equal(link("far/linked", "hard"), 0);
    output_set_forced(true);
    for (const char *const *name = TEXTS("link", "far/linked", "sub/../hard"); *name; name++) {
        assert_false(output_write(*name, OUTPUT_SAVE, "new", 3));
        assert_contains(keel_last_error(), "it is an input");
    }
    output_set_forced(false);
    assert_false(is_new(1, "new"));
    assert_ok(output_write("slot", OUTPUT_SAVE, "KEELSAVE1", 9));
    free(file_read("slot", NULL));
    assert_false(output_write("slot", OUTPUT_RECORDING, "KEELPLAY", 8));
    assert_ok(output_write("slot", OUTPUT_SAVE, "KEELSAVE2", 9));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_kill_at_any_step_leaves_one_whole_set),
                                       cmocka_unit_test(a_failure_at_any_step_leaves_one_whole_set),
                                       cmocka_unit_test(a_file_is_synced_before_its_rename_and_its_folder_after),
                                       cmocka_unit_test(a_large_set_is_synced_at_once_before_any_rename),
                                       cmocka_unit_test(a_file_system_with_no_links_gets_the_set_too),
                                       cmocka_unit_test(a_library_call_replaces_no_input_but_renews_a_save)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
