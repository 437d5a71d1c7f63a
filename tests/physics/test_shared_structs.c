// The host and the kernels must agree on the offset of every field of every shared struct. The build lists them from
// the headers.
#include "base/memory.h"
#include "compute/program.h"
#include "tests/support/testing.h"

#include "shared_structs.inc"

extern const EmbeddedFile shared_headers[];

typedef struct LayoutEntry {
    const char *name;
    uint32_t value;
    uint32_t field_size; // 0 for a struct's size, which follows its fields
} LayoutEntry;

#define HOST_SIZE(Type) {"the size of " #Type, sizeof(Type), 0},
#define HOST_FIELD(Type, field) {"the offset of " #Type "." #field, offsetof(Type, field), sizeof(((Type *)0)->field)},
static const LayoutEntry entries[] = {LAYOUT(HOST_SIZE, HOST_FIELD)};

#define REPORT_SIZE(Type) "*report++ = sizeof(" #Type ");\n",
#define REPORT_FIELD(Type, field) "*report++ = __builtin_offsetof(" #Type ", " #field ");\n",
static const char *const statements[] = {LAYOUT(REPORT_SIZE, REPORT_FIELD)};

static char *kernel_source(void) {
    char *source = text_copy("#include \"kernels/compute/kernel.cl\"\n" SHARED_INCLUDES
                             "KERNEL report_layout(global uint *report) {\nif (IS_FIRST_ITEM) {\n");
    for (size_t i = 0; i <= COUNT_OF(statements); i++) {
        char *longer = text_format("%s%s", source, i < COUNT_OF(statements) ? statements[i] : "}}\n");
        free(source);
        source = longer;
    }
    return source;
}

static void kernels_see_the_hosts_layout(void **state) {
    (void)state;
    char *source = kernel_source();
    EmbeddedFile files[64] = {{"layout.cl", source, strlen(source)}};
    for (size_t i = 0; shared_headers[i].name && i + 2 < COUNT_OF(files); i++) {
        files[i + 1] = shared_headers[i];
    }
    Device *device = device_open(NULL);
    Program *program = device ? program_load(device, &(ProgramDef){"layout", files, "layout.cl", NULL}) : NULL;
    assert_ok(program);
    uint32_t reported[COUNT_OF(entries)];
    Buffer report = {0};
    buffer_reserve(device, &report, sizeof reported);
    LAUNCH(program, "report_layout", 1, &report);
    assert_ok(buffer_read(device, &report, 0, reported, sizeof reported));
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (reported[i] != entries[i].value) {
            fail_msg("%s is %u in kernels, and %u on the host", entries[i].name, reported[i], entries[i].value);
        }
    }
    buffer_free(&report);
    device_close(device);
    free(source);
}

// This also shows that the list missed no field.
static void structs_have_no_hidden_padding(void **state) {
    (void)state;
    uint32_t end = 0;
    for (const LayoutEntry *entry = entries; entry < entries + COUNT_OF(entries); entry++) {
        if (entry->value != end) {
            fail_msg("%s is %u, but the fields before it end at %u", entry->name, entry->value, end);
        }
        end = entry->field_size ? end + entry->field_size : 0;
    }
    assert_true(COUNT_OF(entries) > 100);
}

static void rows_that_lanes_gather_are_eight_words(void **state) {
    (void)state;
    const size_t sizes[] = {sizeof(Pose), sizeof(Motion), sizeof(Mass), sizeof(Proxy), sizeof(Pair)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(sizes[i], 32);
    }
    assert_int_equal(sizeof(Manifold), 4 * 32);
    assert_int_equal(offsetof(Manifold, points), 32);
    assert_int_equal(offsetof(Manifold, impulses), 3 * 32);
    assert_int_equal(sizeof(Manifold2d), 2 * 32);
    assert_int_equal(offsetof(Manifold2d, points), 32);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_see_the_hosts_layout),
        cmocka_unit_test(structs_have_no_hidden_padding),
        cmocka_unit_test(rows_that_lanes_gather_are_eight_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
