#include "base/memory.h"
#include "compute/readback.h"
#include "compute/table.h"
#include "kernels/compute/append_buffer.h"
#include "tests/compute/spy.h"
#include "tests/support/testing.h"

#include <string.h>

static int open_device(void **state) {
    spy = (Spy){0};
    *state = device_open(NULL);
    return *state == NULL;
}

static int close_device(void **state) {
    device_close(*state);
    return spy.live_objects;
}

static void assert_holds(Device *device, const Buffer *buffer, const void *expected, size_t size) {
    void *actual = allocate(size, 1);
    assert_ok(buffer_read(device, buffer, 0, actual, size));
    assert_memory_equal(actual, expected, size);
    free(actual);
}

static void growth_keeps_the_contents_and_adds_zeros(void **state) {
    enum { WORDS = 20000 };
    uint32_t *expected = NEW(uint32_t, 2 * WORDS);
    uint64_t seed = 1;
    Buffer buffer = {0};
    for (uint32_t count = 1; count < WORDS; count += 1 + random_next(&seed) % 100) {
        buffer_reserve(*state, &buffer, count * sizeof *expected);
        assert_in_range(buffer.size / sizeof *expected, count, 2 * WORDS);
        assert_holds(*state, &buffer, expected, buffer.size);
        // Every word is dirtied, so that memory which the driver hands out again is not zero by luck.
        uint32_t word = random_next(&seed) | 1;
        buffer_fill(*state, &buffer, 0, word, buffer.size);
        for (size_t i = 0; i < buffer.size / sizeof *expected; i++) {
            expected[i] = word;
        }
        expected[count - 1] = count;
        buffer_upload(*state, &buffer, (count - 1) * sizeof count, &count, sizeof count);
    }
    assert_in_range(device_counters(*state).allocations, 2, 30);
    buffer_free(&buffer);
    free(expected);
}

static void nothing_of_size_zero_reaches_the_driver(void **state) {
    Buffer empty = {0};
    Fence fence = {0};
    Table table = {.row_size = 4};
    uint32_t calls = spy.calls;
    buffer_reserve(*state, &empty, 0);
    buffer_write(*state, &empty, 0, NULL, 0);
    buffer_upload(*state, &empty, 0, NULL, 0);
    buffer_fill(*state, &empty, 0, 1, 0);
    buffer_copy(*state, &empty, 0, &empty, 0, 0);
    buffer_read_later(*state, &empty, NULL, 0, &fence);
    fence_wait(&fence);
    table_send(&table, *state);
    assert_ok(buffer_read(*state, &empty, 0, NULL, 0));
    assert_int_equal(spy.calls, calls);
}

static void a_failure_sticks(void **state) {
    Buffer buffer = {0};
    uint32_t word = 1;
    buffer_upload(*state, &buffer, 0, &word, sizeof word);
    spy.doomed_call = spy.calls + 1;
    buffer_reserve(*state, &buffer, 1 << 20);
    buffer_fill(*state, &buffer, 0, 2, 1 << 20);
    error_set("something else");
    assert_false(buffer_read(*state, &buffer, 0, &word, sizeof word));
    assert_contains(keel_last_error(), "clCreateBuffer");
    assert_contains(keel_last_error(), "out of memory");
    assert_int_equal(spy.calls, spy.doomed_call);
    buffer_free(&buffer);
}

static void a_table_sends_what_changed(void **state) {
    enum { ROWS = 4000, ROW_SIZE = 12 };
    char *expected = allocate(ROWS, ROW_SIZE);
    Table table = {.row_size = ROW_SIZE};
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 120; round++) {
        assert_ok(table_grow(&table, 1 + random_next(&seed) % (ROWS * (round + 1) / 120)));
        uint32_t edits = round % (2 * TABLE_LISTED_ROWS);
        for (uint32_t i = 0; i < edits; i++) {
            uint32_t row = random_next(&seed) % table.count;
            int byte = (int)(random_next(&seed) % 256);
            memset(table_edit(&table, row), byte, ROW_SIZE);
            memset(expected + row * ROW_SIZE, byte, ROW_SIZE);
        }
        spy.bytes_written = 0;
        table_send(&table, *state);
        assert_true(spy.bytes_written <= (edits <= TABLE_LISTED_ROWS ? edits : table.count) * ROW_SIZE);
        assert_holds(*state, &table.buffer, expected, table.count * ROW_SIZE);
    }
    table_free(&table);
    free(expected);
}

static void a_buffer_grows_to_the_devices_limit_and_no_further(void **state) {
    (void)state;
    enum { LIMIT = 3 << 20 };
    spy = (Spy){.max_buffer_size = LIMIT};
    Device *device = device_open(NULL);
    assert_ok(device);
    Buffer buffer = {0};
    buffer_reserve(device, &buffer, LIMIT - 4096);
    buffer_reserve(device, &buffer, LIMIT - 1000);
    assert_ok(device_ok(device));
    assert_int_equal(buffer.size, LIMIT);
    uint32_t calls = spy.calls;
    buffer_reserve(device, &buffer, LIMIT + (1 << 19));
    assert_int_equal(spy.calls, calls);
    assert_false(device_ok(device));
    assert_contains(keel_last_error(), "a buffer of 3.5 MiB");
    assert_contains(keel_last_error(), device_info(device)->name);
    assert_contains(keel_last_error(), "none over 3.0 MiB");
    buffer_free(&buffer);
    device_close(device);
}

#define DEVICE_TEST(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)

// Each restore of a world makes new lists, and their first burst overflows the same readback again.
static void a_readback_grows_once_for_a_repeated_overflow(void **state) {
    enum { COUNT = 1000 };
    Readback readback = {0};
    size_t first_size = 0;
    for (int restore = 0; restore < 20; restore++) {
        AppendBuffer list = {.item_size = sizeof(uint32_t)};
        append_buffer_open(&list, *state, COUNT);
        buffer_upload(*state, &list.buffer, 0, &(AppendBufferHeader){.count = COUNT}, sizeof(AppendBufferHeader));
        readback_begin(&readback, *state);
        append_buffer_send(&list, &readback);
        uint32_t count = 0;
        assert_ok(readback_read(&readback) && append_buffer_collect(&list, &readback, &count));
        assert_int_equal(count, COUNT);
        first_size = restore ? first_size : readback.buffer.size;
        assert_int_equal(readback.buffer.size, first_size);
        append_buffer_free(&list);
    }
    readback_free(&readback);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DEVICE_TEST(growth_keeps_the_contents_and_adds_zeros),
        DEVICE_TEST(nothing_of_size_zero_reaches_the_driver),
        DEVICE_TEST(a_failure_sticks),
        DEVICE_TEST(a_readback_grows_once_for_a_repeated_overflow),
        cmocka_unit_test(a_buffer_grows_to_the_devices_limit_and_no_further),
        DEVICE_TEST(a_table_sends_what_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
