#include "tests/support/testing.h"

#include "base/memory.h"
#include "io/file.h"
#include "io/text.h"
#include "tests/base/warnings.h"

#include <iconv.h>

#define READ(literal) read_bytes(literal, sizeof(literal) - 1)

static char *read_bytes(const char *bytes, size_t size) {
    const char *path = scratch_path("text.txt");
    assert_ok(file_write(path, bytes, size));
    return text_read(path);
}

static void expect(char *text, const char *expected) {
    assert_ok(text);
    assert_string_equal(text, expected);
    free(text);
}

static void every_unicode_form_reads_alike(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    const char *expected = "x\n\xC3\xA9\xF0\x9F\x98\x80";
    expect(READ("x\n\xC3\xA9\xF0\x9F\x98\x80"), expected);
    expect(READ("\xEF\xBB\xBFx\r\n\xC3\xA9\xF0\x9F\x98\x80"), expected);
    expect(READ("x\r\xC3\xA9\xF0\x9F\x98\x80\0"), expected);
    expect(READ("\xFF\xFEx\0\r\0\n\0\xE9\0\x3D\xD8\0\xDE"), expected);
    expect(READ("x\0\n\0\xE9\0\x3D\xD8\0\xDE"), expected);
    expect(READ("\xFE\xFF\0x\0\n\0\xE9\xD8\x3D\xDE\0"), expected);
    expect(READ("\0x\0\n\0\xE9\xD8\x3D\xDE\0"), expected);
    expect(READ("\xFF\xFE\0\0x\0\0\0\n\0\0\0\xE9\0\0\0\0\xF6\1\0"), expected);
    expect(READ(""), "");
    // UTF-16 with no byte-order mark, whose first fifteen characters are blank.
    char indented[2 * 40 + 1] = {0};
    for (size_t i = 0; i < 40; i++) {
        indented[2 * i + 1] = "\r\t\t\t{}"[i < 38 ? i % 4 : i - 34];
    }
    for (size_t start = 0; start < 2; start++) {
        expect(read_bytes(indented + start, 80),
               "\n\t\t\t\n\t\t\t\n\t\t\t\n\t\t\t\n\t\t\t\n\t\t\t\n\t\t\t\n\t\t\t\n\t\t\t\n\t{}");
    }
    assert_int_equal(warnings->count, 0);
}

static void windows_1252_reads_with_a_warning(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    expect(READ("x\n\xE9 \x80"), "x\n\xC3\xA9 \xE2\x82\xAC");
    assert_contains(warnings->text, "text.txt:2: this is not UTF-8");
    expect(READ("caf\xE9"), "caf\xC3\xA9");
    expect(READ("{\"a\":1}\0"), "{\"a\":1}");
}

// Statistical detection goes wrong on short text with few accents, so this tries a great deal of it.
static void short_random_text_reads_right_in_every_encoding(void **state) {
    (void)state;
    static const char *const pieces[] = {"the ", "und ", " de la ", "0.5, ", "\"name\": ", "{", "}", "\n",
                                         "é",    "ü",    "ß",       "ñ",     "€",          "’", "x", "[1, 2]"};
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-16", "UTF-32", "CP1252"};
    unsigned seed = 1;
    for (int trial = 0; trial < 600; trial++) {
        char text[512] = "// ", bytes[4 * sizeof text];
        for (int count = rand_r(&seed) % 40; count > 0; count--) {
            size_t used = strlen(text);
            const char *piece = pieces[(size_t)rand_r(&seed) % COUNT_OF(pieces)];
            snprintf(text + used, sizeof text - used, "%s%s", piece, (unsigned char)*piece > 127 ? "e" : "");
        }
        char *from = text, *to = bytes;
        size_t left = strlen(text), room = sizeof bytes;
        iconv_t converter = iconv_open(encodings[(size_t)trial % COUNT_OF(encodings)], "UTF-8");
        assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
        iconv_close(converter);
        warnings_collect();
        expect(read_bytes(bytes, (size_t)(to - bytes)), text);
    }
}

static void an_accent_far_into_a_file_decides_its_encoding(void **state) {
    (void)state;
    char *utf8 = text_format("%200000s", "\xC3\xA9."), *windows = text_format("%199999s", "\xE9.");
    expect(read_bytes(utf8, strlen(utf8)), utf8);
    expect(read_bytes(windows, strlen(windows)), utf8);
    free(utf8);
    free(windows);
    // "É”" in Windows-1252 happens to be valid UTF-8.
    utf8 = text_format("\xC3\x89\xE2\x80\x9D%200001s", "\xC3\xA9");
    windows = text_format("\xC9\x94%200000s", "\xE9");
    expect(read_bytes(windows, strlen(windows)), utf8);
    free(utf8);
    free(windows);
}

static void what_is_not_text_is_refused(void **state) {
    (void)state;
    assert_null(READ("glTF\n\2\0\0\0x"));
    assert_contains(keel_last_error(), "text.txt:2: this is not a text file");
    assert_null(READ("\xFF\xFEx\0y"));
    assert_contains(keel_last_error(), "text.txt:1: this is not valid UTF-16LE");
    assert_null(text_read(scratch_path("absent.txt")));
    assert_contains(keel_last_error(), "absent.txt: cannot open it");
}

static void columns_count_characters(void **state) {
    (void)state;
    const char *text = "one\n\n\xC3\xA9\xE2\x82\xACx";
    TextPlace place = text_place(text, strchr(text, 'x'));
    assert_int_equal(place.line, 3);
    assert_int_equal(place.column, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_unicode_form_reads_alike),
        cmocka_unit_test(windows_1252_reads_with_a_warning),
        cmocka_unit_test(short_random_text_reads_right_in_every_encoding),
        cmocka_unit_test(an_accent_far_into_a_file_decides_its_encoding),
        cmocka_unit_test(what_is_not_text_is_refused),
        cmocka_unit_test(columns_count_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
