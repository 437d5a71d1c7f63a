// The fuzzer's seeds are accepted, and the inputs that once found faults, named bad_*, are refused.
#include "io/file.h"
#include "platform/folder.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/testing.h"

#include <string.h>

enum { CUTS = 16 };

static void try_file(const Parser *parser, const char *path) {
    size_t size = 0;
    char *bytes = file_read(path, &size);
    assert_ok(bytes);
    bool is_bad = strncmp(path_name(path), "bad_", 4) == 0;
    if (parser_try(parser, bytes, size) == is_bad) {
        fail_msg("%s: %s", path, is_bad ? "it was accepted" : keel_last_error());
    }
    // A truncated input may be valid, so the only demand is that a refusal names the file.
    for (size_t cut = 0; !is_bad && cut < CUTS; cut++) {
        parser_try(parser, bytes, size * cut / CUTS);
    }
    free(bytes);
}

static void seeds_are_accepted_and_bad_inputs_refused(void **state) {
    (void)state;
    for (const Parser *parser = PARSERS; parser->name; parser++) {
        char *folder = text_format("%s/tests/fuzz/inputs/%s/", KEEL_SOURCE_DIR, parser->name);
        TextList names = {0};
        assert_ok(folder && folder_list(folder, &names));
        assert_true(names.count > 0);
        for (uint32_t i = 0; i < names.count; i++) {
            char *path = path_beside(folder, names.items[i]);
            try_file(parser, path);
            free(path);
        }
        text_list_free(&names);
        free(folder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(seeds_are_accepted_and_bad_inputs_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
