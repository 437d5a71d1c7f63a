#include "tests/support/testing.h"

#include "base/memory.h"
#include "io/json_fields.h"
#include "tests/base/warnings.h"

#include <locale.h>

typedef struct Sample {
    double number;
    float size, points[2];
    uint32_t count, color;
    bool flag;
    char *label;
} Sample;

static bool read_sample(const JsonValue *value, void *out);

static bool read_points(const JsonValue *value, void *out) {
    return json_floats(value, 2, out);
}

static const JsonField sample_fields[] = {
    JSON_FIELD(Sample, number, json_double),
    JSON_FIELD(Sample, size, json_float),
    JSON_FIELD(Sample, points, read_points),
    JSON_FIELD(Sample, count, json_whole),
    JSON_FIELD(Sample, color, json_color),
    JSON_FIELD(Sample, flag, json_boolean),
    JSON_FIELD(Sample, label, json_string),
    {"inner", .read = read_sample},
    {0},
};

static bool read_sample(const JsonValue *value, void *out) {
    return json_fields(value, sample_fields, out);
}

static Sample load(const char *text) {
    Sample sample = {0};
    assert_ok(json_read_file(scratch_file("a.json", text), read_sample, &sample, NULL));
    return sample;
}

static void expect_refusal(const char *text, const char *message) {
    Sample sample = {0};
    assert_false(json_read_file(scratch_file("a.json", text), read_sample, &sample, NULL));
    assert_contains(keel_last_error(), message);
    free(sample.label);
}

static void comments_and_commas_go_anywhere(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    Sample sample = load("// head \" ]\n{/* } */\"si\\u007ae\"/**/:/***/1.5/* \" */,\"points\":[1// ]\n,-2e1,],"
                         "\"label\":\"a//b /* \\\"]\\\\\\u00e9\\ud83d\\ude00\",\"flag\":true,\"count\":3.0,"
                         "\"color\":\"#10A0ff\",} // tail");
    assert_near(sample.size, 1.5, 0);
    assert_near(sample.points[0], 1, 0);
    assert_near(sample.points[1], -20, 0);
    assert_string_equal(sample.label, "a//b /* \"]\\\xC3\xA9\xF0\x9F\x98\x80");
    assert_true(sample.flag);
    assert_int_equal(sample.count, 3);
    assert_int_equal(sample.color, 0x10A0FFFF);
    assert_int_equal(warnings->count, 0);
    free(sample.label);
}

static void numbers_survive_printing(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        double number = random_between(&seed, -1, 1) / 3.0 * (double)(UINT64_C(1) << random_next(&seed) % 64) * 1e-9;
        char text[64];
        snprintf(text, sizeof text, "{\"number\":%.17g}", number);
        assert_near(load(text).number, number, 0);
    }
    assert_near(load("{\"number\":-1000000000000000000000000}").number, -1e24, 1e10);
    assert_near(load("{\"number\":1000000000000000000000000}").number, 1e24, 1e10);
    assert_near(load("{\"number\":1E+2}").number, 100, 0);
    assert_near(load("{\"size\":1e-400}").size, 0, 0);
}

static void a_decimal_comma_locale_changes_nothing(void **state) {
    (void)state;
    use_german_locale();
    Sample sample = load("{\"size\":1.25,\"points\":[1,5]}");
    setlocale(LC_ALL, "C");
    assert_near(sample.size, 1.25, 0);
    assert_near(sample.points[0], 1, 0);
}

static void syntax_errors_give_line_and_column(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "a.json:1:1: the file is empty"},
        {"{\r\n  \"size\": 1\r\n  \"flag\": true}", "a.json:3:3: expected ',' or '}'"},
        {"{\"size\": NaN}", "a.json:1:10: a number must be finite"},
        {"{\"size\": -Infinity}", "a.json:1:10: a number must be finite"},
        {"{\"size\": 1.2.3}", "a.json:1:10: expected a number"},
        {"{\"size\": 012}", "a.json:1:10: expected a number"},
        {"{\"flag\": True}", "a.json:1:10: expected a value, not 'True'"},
        {"{size: 1}", "a.json:1:2: expected a key in double quotes, not 'size'"},
        {"{'size': 1}", "a.json:1:2: keys and strings take double quotes"},
        {"{\"size\" 1}", "a.json:1:9: expected ':'"},
        {"{\"points\": [1,,2]}", "a.json:1:15: expected a value, not ','"},
        {"{\"label\": \"a\n\"}", "a.json:1:11: this string is not closed"},
        {"{\"label\": \"a\\K\"}", "a.json:1:13: this is not a known escape"},
        {"{\"label\": \"a\\", "a.json:1:13: this is not a known escape"},
        {"{\n\"points\": [1,\n", "a.json:3:1: the file ends before the '[' on line 2 is closed"},
        {"{} {}", "a.json:1:4: expected the end of the file"},
        {"{} /* ", "a.json:1:4: this comment is never closed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(cases[i][0], cases[i][1]);
    }
    static char deep[100000];
    memset(deep, '[', sizeof deep - 1);
    expect_refusal(deep, "a.json:1:65: lists and objects nest more than 64 deep");
}

static void value_errors_give_line_path_and_rule(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"[]", "a.json:1: must be an object"},
        {"{\"inner\":\n{\"points\": [1,\n\"2\"]}}", "a.json:3: inner.points[1]: must be a number, not \"2\""},
        {"{\"points\": [1, 2, 3]}", "points: must be a list of 2 numbers, not of 3"},
        {"{\"size\": 1e39}", "size: the number is too large"},
        {"{\"size\": 1000000000000000000000000000000000000000}", "size: the number is too large"},
        {"{\"number\": -1e999}", "number: the number is too large"},
        {"{\"count\": 1.5}", "count: must be a whole number"},
        {"{\"count\": -1}", "count: must be a whole number"},
        {"{\"count\": 4294967296}", "count: must be a whole number"},
        {"{\"flag\": 1}", "flag: must be true or false, not 1"},
        {"{\"color\": \"#12345g\"}", "color: must be a colour"},
        {"{\"label\": \"a\\u0000b\"}", "label: must not hold"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(cases[i][0], cases[i][1]);
    }
}

static void odd_keys_get_warnings(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    Sample sample = load("{\"label\": \"first\",\n\"label\": \"last\",\n\"inner\": {\"colour\": [{}]}}");
    assert_string_equal(sample.label, "last");
    assert_int_equal(warnings->count, 2);
    assert_contains(warnings->text, "a.json:2: label: duplicate key");
    assert_contains(warnings->text,
                    "a.json:3: inner.colour: unknown key \"colour\" is ignored; the nearest known one is \"color\"");
    free(sample.label);
}

static void a_repeated_warning_hides_no_other(void **state) {
    (void)state;
    char text[4096] = "{";
    size_t used = 1;
    for (int i = 0; i < 300; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "\"tag\":1,");
    }
    snprintf(text + used, sizeof text - used, "\"szie\":1}");
    const Warnings *warnings = warnings_collect();
    load(text);
    assert_int_equal(warnings->count, 7);
    assert_contains(warnings->text, "\"szie\"");
    assert_contains(warnings->text, "295 more warnings");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_and_commas_go_anywhere),        cmocka_unit_test(numbers_survive_printing),
        cmocka_unit_test(a_decimal_comma_locale_changes_nothing), cmocka_unit_test(syntax_errors_give_line_and_column),
        cmocka_unit_test(value_errors_give_line_path_and_rule),   cmocka_unit_test(odd_keys_get_warnings),
        cmocka_unit_test(a_repeated_warning_hides_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
