// Each place that calls OpenCL fails once.
#include "tests/compute/spy.h"
#include "tests/compute/tiny_program.h"
#include "tests/support/testing.h"

static bool use_buffers(Device *device) {
    uint32_t words[2] = {1, 2}, later = 0;
    Buffer buffer = {0};
    Fence fence = {0};
    buffer_upload(device, &buffer, 0, words, sizeof words);
    buffer_write(device, &buffer, 0, &words[1], sizeof *words);
    buffer_reserve(device, &buffer, 1 << 20);
    buffer_fill(device, &buffer, 4, 7, 4);
    buffer_copy(device, &buffer, 8, &buffer, 4, 4);
    buffer_read_later(device, &buffer, &later, sizeof later, &fence);
    fence_wait(&fence);
    device_finish(device);
    bool ok = buffer_read(device, &buffer, 8, words, sizeof *words);
    assert_true(!ok || (later == 2 && words[0] == 7));
    fence_free(&fence);
    buffer_free(&buffer);
    return ok;
}

static bool start_and_work(void) {
    Device *device = device_open(NULL);
    uint32_t answer = device ? tiny_program_run(device, 5) : 0;
    assert_true(answer == 0 || answer == 5);
    bool ok = answer && use_buffers(device);
    device_close(device);
    return ok;
}

// A cold start, and then one from the cache.
static bool journey(uint32_t number) {
    char *cache = text_format("cache%u", number);
    setenv("KEEL_CACHE", scratch_path(cache), 1);
    free(cache);
    error_set("none");
    bool ok = start_and_work();
    return ok && start_and_work();
}

// The library can do without a fact about the device, without its cache, and without the last wait before it closes.
static bool may_go_unreported(const char *call) {
    return strstr(
        "clGetPlatformInfo clGetDeviceInfo clGetProgramInfo clCreateProgramWithBinary clBuildProgram clFinish", call);
}

static void every_failure_is_an_error_or_harmless(void **state) {
    (void)state;
    assert_ok(journey(0));
    const Spy clean = spy;
    assert_in_range(clean.site_count, 25, MAX_CALL_SITES - 1);
    for (uint32_t site = 0; site < clean.site_count; site++) {
        spy = (Spy){.doomed_site = clean.sites[site].address};
        bool ok = journey(site + 1);
        assert_string_equal(spy.failed, clean.sites[site].name);
        if (ok && !may_go_unreported(spy.failed)) {
            fail_msg("a failure of %s went unreported", spy.failed);
        }
        assert_contains(ok ? "OpenCL" : keel_last_error(), "OpenCL");
        assert_int_equal(spy.live_objects, 0);
    }
}

static void compile_broken_program(void) {
    const char *source = "\n\nkernel void broken(global int *out) { *out = no_such_name; }\n";
    const EmbeddedFile files[] = {{"broken.cl", source, strlen(source)}, {0}};
    Device *device = device_open(NULL);
    assert_ok(device);
    assert_null(program_load(device, &(ProgramDef){"broken", files, "broken.cl", NULL}));
    assert_contains(keel_last_error(), "cannot compile the broken kernels");
    device_close(device);
    assert_int_equal(spy.live_objects, 0);
}

static void a_compile_error_names_its_line_unless_the_log_fails_too(void **state) {
    (void)state;
    spy = (Spy){0};
    compile_broken_program();
    assert_contains(keel_last_error(), "broken.cl:3");
    // The log takes two calls, and closing one.
    for (uint32_t end = spy.calls, call = end - 2; call < end; call++) {
        spy = (Spy){.doomed_call = call};
        compile_broken_program();
        assert_string_equal(spy.failed, "clGetProgramBuildInfo");
    }
}

static void only_changed_arguments_are_set(void **state) {
    (void)state;
    const char *source = "kernel void put(global uint *out, uint word) { out[get_global_id(0)] = word; }\n";
    const EmbeddedFile files[] = {{"put.cl", source, strlen(source)}, {0}};
    for (int withholds = 0; withholds < 2; withholds++) {
        spy = (Spy){.withholds_parameters = withholds};
        Device *device = device_open(NULL);
        Program *program = program_load(device, &(ProgramDef){"put", files, "put.cl", NULL});
        assert_ok(program);
        // Each round's buffer is new, though the driver may give it the last one's handle.
        for (uint32_t round = 0; round < 8; round++) {
            Buffer out = {0};
            buffer_reserve(device, &out, program_group_size(program) * sizeof round);
            spy.arguments_set = 0;
            for (uint32_t launch = 0; launch < 6; launch++) {
                uint32_t word = round + launch / 2, result = 0;
                LAUNCH(program, "put", 1, &out, word);
                assert_ok(buffer_read(device, &out, 0, &result, sizeof result));
                assert_int_equal(result, word);
            }
            assert_int_equal(spy.arguments_set, 1 + 3);
            buffer_free(&out);
        }
        device_close(device);
    }
}

static void a_kernel_gets_the_group_size_that_it_requires(void **state) {
    (void)state;
    const char *source = "kernel __attribute__((reqd_work_group_size(4 * GROUP_SIZE, 1, 1))) void\n"
                         "measure(global uint *out) { if (get_global_id(0) == 0) *out = get_global_size(0); }\n";
    const EmbeddedFile files[] = {{"measure.cl", source, strlen(source)}, {0}};
    spy = (Spy){0};
    Device *device = device_open(NULL);
    Program *program = program_load(device, &(ProgramDef){"measure", files, "measure.cl", NULL});
    assert_ok(program);
    Buffer out = {0};
    uint32_t size = 0;
    buffer_reserve(device, &out, sizeof size);
    LAUNCH(program, "measure", 1, &out);
    assert_ok(buffer_read(device, &out, 0, &size, sizeof size));
    assert_int_equal(size, 4 * program_group_size(program));
    buffer_free(&out);
    device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failure_is_an_error_or_harmless),
        cmocka_unit_test(a_compile_error_names_its_line_unless_the_log_fails_too),
        cmocka_unit_test(a_kernel_gets_the_group_size_that_it_requires),
        cmocka_unit_test(only_changed_arguments_are_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
