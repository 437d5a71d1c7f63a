// A launch whose arguments do not match its kernel fails the device, whether the kernel was compiled or cached.
#include "base/memory.h"
#include "compute/program.h"
#include "tests/support/testing.h"

typedef struct Fixture {
    Device *device;
    Program *program;
    Buffer values, scaled_values;
} Fixture;

static Fixture open_fixture(void) {
    static const char source[] =
        "kernel void scale(uint count, float factor, const global float *values, global float *scaled_values) {\n"
        "    if (get_global_id(0) < count) scaled_values[get_global_id(0)] = factor * values[get_global_id(0)];\n"
        "}\n";
    static const EmbeddedFile files[] = {{"scale.cl", source, sizeof source - 1}, {0}};
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    Fixture fixture = {.device = device_open(NULL)};
    assert_ok(fixture.device);
    fixture.program = program_load(fixture.device, &(ProgramDef){"scale", files, "scale.cl", NULL});
    assert_ok(fixture.program);
    buffer_upload(fixture.device, &fixture.values, 0, &(float){3}, sizeof(float));
    buffer_reserve(fixture.device, &fixture.scaled_values, sizeof(float));
    return fixture;
}

static void close_fixture(Fixture *fixture) {
    buffer_free(&fixture->values);
    buffer_free(&fixture->scaled_values);
    device_close(fixture->device);
}

#define EXPECT_REFUSAL(message, ...)                                                                                   \
    do {                                                                                                               \
        Fixture f = open_fixture();                                                                                    \
        uint64_t launches = device_counters(f.device).launches;                                                        \
        LAUNCH(f.program, "scale", 1, __VA_ARGS__);                                                                    \
        assert_false(device_ok(f.device));                                                                             \
        assert_contains(keel_last_error(), message);                                                                   \
        assert_int_equal(device_counters(f.device).launches, launches);                                                \
        close_fixture(&f);                                                                                             \
    } while (0)

static const uint32_t count = 1;
static const float factor = 2;

static void wrong_arguments_are_refused_before_the_kernel_runs(void **state) {
    (void)state;
    // The first load compiles the kernel, and the rest take it from the cache.
    for (int pass = 0; pass < 2; pass++) {
        EXPECT_REFUSAL(
            "argument 3 of the kernel scale must be a buffer named values, but is a buffer: &f.scaled_values", count,
            factor, &f.scaled_values, &f.values);
    }
    EXPECT_REFUSAL("the kernel scale takes 4 arguments, but was launched with 3", count, factor, &f.values);
    EXPECT_REFUSAL("but was launched with 5", count, factor, &f.values, &f.scaled_values, count);
    EXPECT_REFUSAL("must be a float named factor, but is an integer", count, NAMED(factor, 2), &f.values,
                   &f.scaled_values);
    EXPECT_REFUSAL("must be a buffer named values, but is an integer", count, factor, NAMED(values, 0),
                   &f.scaled_values);
}

static void matching_arguments_run(void **state) {
    (void)state;
    Fixture f = open_fixture();
    float result = 0;
    LAUNCH(f.program, "scale", 1, count, factor, &f.values, &f.scaled_values);
    LAUNCH(f.program, "scale", 1, NAMED(count, 1), 2 * factor, NAMED(values, &f.scaled_values),
           NAMED(scaled_values, &f.values));
    assert_ok(buffer_read(f.device, &f.values, 0, &result, sizeof result));
    assert_near(result, 24, 0);
    close_fixture(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_arguments_are_refused_before_the_kernel_runs),
        cmocka_unit_test(matching_arguments_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
