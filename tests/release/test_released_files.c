// This build opens the release's files, and reports of them what the release did.
#include "report.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

static FILE *expected;
static int mismatches, warnings;

static bool lines_match(const char *actual, const char *wanted, double tolerance) {
    while (*actual && *wanted) {
        size_t actual_size = strcspn(actual, " "), wanted_size = strcspn(wanted, " ");
        char *rest = NULL;
        bool same = memchr(wanted, '.', wanted_size)
                        ? fabs(strtod(actual, &rest) - strtod(wanted, NULL)) <= tolerance && rest != actual
                        : actual_size == wanted_size && memcmp(actual, wanted, wanted_size) == 0;
        if (!same) {
            return false;
        }
        actual += actual_size + (actual[actual_size] != 0);
        wanted += wanted_size + (wanted[wanted_size] != 0);
    }
    return *actual == *wanted;
}

static void check_line(const char *line, double tolerance) {
    char wanted[1024];
    if (!fgets(wanted, sizeof wanted, expected)) {
        wanted[0] = 0;
    }
    wanted[strcspn(wanted, "\n")] = 0;
    if (!lines_match(line, wanted, tolerance) && mismatches++ < 25) {
        print_error("release     %s\nthis build  %s\n", wanted, line);
    }
}

static ReportFn *against(const char *path) {
    expected = fopen(path, "r");
    assert_non_null(expected);
    mismatches = warnings = 0;
    return check_line;
}

static void assert_whole_report_matched(void) {
    bool is_at_end = fgetc(expected) == EOF;
    fclose(expected);
    assert_int_equal(mismatches, 0);
    assert_true(is_at_end);
}

static void count_warning(keel_log_level level, const char *message, void *user) {
    (void)user;
    if (level == KEEL_LOG_WARNING) {
        print_message("warning: %s\n", message);
        warnings++;
    }
}

static void the_comparison_finds_differences(void **state) {
    (void)state;
    assert_true(lines_match("body 1 at 0.51", "body 1 at 0.50", 0.02));
    const char *wrong[] = {"body 1 at 0.53", "body 2 at 0.50", "body 1 at nan", "body 1 at", "body 1 at 0.50 0.50"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_false(lines_match(wrong[i], "body 1 at 0.50", 0.02));
    }
}

// The scenes name the character file, the NPC file and the atlas. A key that is no longer known would be warned of.
static void scenes_load_without_warnings(void **state) {
    (void)state;
    report_scene("scene2d.json", against("scene2d.txt"));
    assert_whole_report_matched();
    assert_int_equal(warnings, 0);
    report_scene("scene3d.json", against("scene3d.txt"));
    assert_whole_report_matched();
    assert_int_equal(warnings, 0);
}

static void saves_open_whole_and_play_on(void **state) {
    (void)state;
    report_save("world2d.keelsave", against("world2d.txt"));
    assert_whole_report_matched();
    report_save("world3d.keelsave", against("world3d.txt"));
    assert_whole_report_matched();
}

static void a_recording_replays_its_input_restart_and_rewind(void **state) {
    (void)state;
    report_recording("play3d.keelplay", "scene3d.json", against("play3d.txt"));
    assert_whole_report_matched();
}

int main(void) {
    // The saves name their models and atlases by relative paths.
    REQUIRE(chdir(RELEASE_DATA) == 0);
    keel_set_log(count_warning, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_comparison_finds_differences),
        cmocka_unit_test(scenes_load_without_warnings),
        cmocka_unit_test(saves_open_whole_and_play_on),
        cmocka_unit_test(a_recording_replays_its_input_restart_and_rewind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
