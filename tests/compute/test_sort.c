#include "base/memory.h"
#include "compute/sort.h"
#include "tests/support/testing.h"

static const uint32_t counts[] = {0, 1, 63, 64, 65, 256, 257, 1009, 4097, 65536, 70001};

static void check_scan(Sorter *sorter, uint32_t count, uint32_t guess, uint64_t *seed) {
    uint32_t *values = NEW(uint32_t, count + 1), *sums = NEW(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = random_next(seed) % 1000;
    }
    Buffer data = {0}, counter = {0};
    buffer_upload(sorter->device, &data, 0, values, (count + 1) * sizeof *values);
    buffer_upload(sorter->device, &counter, 3 * sizeof count, &count, sizeof count);
    sorter_scan(sorter, &data, &data, (DeviceCount){&counter, 3, guess});
    assert_ok(buffer_read(sorter->device, &data, 0, sums, (count + 1) * sizeof *sums));
    uint32_t sum = 0;
    for (uint32_t i = 0; i <= count; i++) {
        assert_int_equal(sums[i], sum);
        sum += values[i];
    }
    buffer_free(&data);
    buffer_free(&counter);
    free(values);
    free(sums);
}

typedef struct Entry {
    uint64_t key;
    uint32_t value;
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->value < b->value ? -1 : 1);
}

static void check_sort(Sorter *sorter, uint32_t count, uint64_t *seed) {
    Entry *expected = NEW(Entry, count);
    uint64_t *keys = NEW(uint64_t, count);
    uint32_t *values = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        // Every third key repeats an earlier one, to show that the sort is stable.
        uint64_t high = random_next(seed);
        keys[i] = i % 3 == 2 ? keys[high % i] : high << 32 | random_next(seed);
        values[i] = i;
        expected[i] = (Entry){keys[i], i};
    }
    qsort(expected, count, sizeof *expected, compare_entries);
    Buffer key_buffer = {0}, value_buffer = {0};
    buffer_upload(sorter->device, &key_buffer, 0, keys, count * sizeof *keys);
    buffer_upload(sorter->device, &value_buffer, 0, values, count * sizeof *values);
    sorter_sort(sorter, &key_buffer, &value_buffer, count);
    assert_ok(buffer_read(sorter->device, &key_buffer, 0, keys, count * sizeof *keys));
    assert_ok(buffer_read(sorter->device, &value_buffer, 0, values, count * sizeof *values));
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(keys[i], expected[i].key);
        assert_int_equal(values[i], expected[i].value);
    }
    buffer_free(&key_buffer);
    buffer_free(&value_buffer);
    free(expected);
    free(keys);
    free(values);
}

static void scan_and_sort_match_plain_c(void **state) {
    Device *device = device_open(&(DeviceOptions){.group_size = *(uint32_t *)*state});
    Sorter sorter = {0};
    assert_ok(device && sorter_init(&sorter, device));
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(counts) - (under_oclgrind() ? 3 : 0); i++) {
        check_scan(&sorter, counts[i], counts[i], &seed);
        check_scan(&sorter, counts[i], 0, &seed);
        check_scan(&sorter, counts[i], 4 * counts[i] + 3000, &seed);
        check_sort(&sorter, counts[i], &seed);
    }
    sorter_free(&sorter);
    device_close(device);
}

int main(void) {
    uint32_t group_sizes[] = {1, 32, 256};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(scan_and_sort_match_plain_c, &group_sizes[0]),
        cmocka_unit_test_prestate(scan_and_sort_match_plain_c, &group_sizes[1]),
        cmocka_unit_test_prestate(scan_and_sort_match_plain_c, &group_sizes[2]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
