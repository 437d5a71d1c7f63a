// What is only safe in a process of one thread is not done in one that has more. This program is its own helper.
#include "base/memory.h"
#include "platform/platform.h"
#include "platform/thread.h"
#include "tests/support/testing.h"

#include <signal.h>
#include <string.h>

static Mutex held;

static void *hold_the_lock(void *unused) {
    mutex_lock(&held);
    return unused;
}

static char *job(const char *how, char *input, size_t input_size, size_t *size) {
    // After a fork, this lock would belong for ever to a thread that the child lacks.
    mutex_lock(&held);
    if (strcmp(how, "crash") == 0) {
        raise(SIGKILL);
    }
    platform_sleep(strcmp(how, "hang") == 0 ? 600 : 0);
    if (strcmp(how, "dawdle") == 0) {
        platform_helper_add_time(30);
        platform_helper_add_time(30);
        platform_sleep(1.1);
    }
    if (strcmp(how, "refuse") == 0) {
        error_set("refused %zu bytes", input_size);
        return NULL;
    }
    for (size_t i = 0; i < input_size / 2; i++) {
        char kept = input[i];
        input[i] = input[input_size - 1 - i];
        input[input_size - 1 - i] = kept;
    }
    *size = input_size;
    return input;
}

static void variables_are_set_only_before_there_are_threads(void **state) {
    (void)state;
    assert_string_equal(getenv("KEEL_TEST_EARLY"), "set");
    platform_default_variable("KEEL_TEST_LATE", "set");
    assert_null(getenv("KEEL_TEST_LATE"));
}

static void a_helper_inherits_no_lock(void **state) {
    (void)state;
    enum { SIZE = 1 << 20 };
    char *input = allocate(SIZE, 1);
    uint64_t seed = 1;
    for (size_t i = 0; i < SIZE; i++) {
        input[i] = (char)random_next(&seed);
    }
    size_t size = 0;
    char *result = platform_run_helper("the job", &(HelperCall){"/proc/self/exe", "reverse", input, SIZE}, 60, &size);
    assert_ok(result);
    assert_int_equal(size, SIZE);
    for (size_t i = 0; i < SIZE; i++) {
        assert_int_equal(result[i], input[SIZE - 1 - i]);
    }
    free(result);
    free(input);
}

static void a_helper_that_fails_is_an_error(void **state) {
    (void)state;
    static const char *const cases[][3] = {{"/proc/self/exe", "refuse", "refused 3 bytes"},
                                           {"/proc/self/exe", "crash", "the job crashed (Killed)"},
                                           {"/proc/self/exe", "hang", "the job did not finish within 1 s"},
                                           {"/no/such/helper", "", "cannot start /no/such/helper"}};
    for (size_t i = 0, size = 0; i < COUNT_OF(cases); i++) {
        unsigned seconds = strcmp(cases[i][1], "hang") == 0 ? 1 : 60;
        assert_null(platform_run_helper("the job", &(HelperCall){cases[i][0], cases[i][1], "abc", 3}, seconds, &size));
        assert_contains(keel_last_error(), cases[i][2]);
    }
}

static void a_helper_may_ask_for_more_time(void **state) {
    (void)state;
    size_t size = 0;
    char *result = platform_run_helper("the job", &(HelperCall){"/proc/self/exe", "dawdle", "abc", 3}, 1, &size);
    assert_ok(result);
    assert_string_equal(result, "cba");
    free(result);
}

static void an_executable_is_its_own_helper_even_if_it_ignores_its_children(void **state) {
    (void)state;
    size_t size = 0;
    signal(SIGCHLD, SIG_IGN);
    char *result = platform_run_helper("the job", &(HelperCall){NULL, "reverse", "abc", 3}, 60, &size);
    signal(SIGCHLD, SIG_DFL);
    assert_ok(result);
    assert_string_equal(result, "cba");
    free(result);
}

static void the_importer_is_found(void **state) {
    (void)state;
    char *path = platform_helper_path("keel-importer");
    assert_non_null(path);
    assert_null(platform_helper_path("keel-nothing"));
    free(path);
}

int main(int argc, char **argv) {
    mutex_init(&held);
    platform_serve(argc, argv, job);
    platform_default_variable("KEEL_TEST_EARLY", "set");
    Thread thread = {0};
    if (!thread_start(&thread, hold_the_lock, NULL)) {
        return 1;
    }
    thread_join(&thread);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variables_are_set_only_before_there_are_threads),
        cmocka_unit_test(a_helper_inherits_no_lock),
        cmocka_unit_test(a_helper_that_fails_is_an_error),
        cmocka_unit_test(a_helper_may_ask_for_more_time),
        cmocka_unit_test(an_executable_is_its_own_helper_even_if_it_ignores_its_children),
        cmocka_unit_test(the_importer_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
