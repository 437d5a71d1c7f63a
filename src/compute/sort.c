#include "compute/sort.h"

#include "base/memory.h"
#include "kernels/compute/sort.h"

// On a GPU up to this many keys are merged, in four launches at most, where the radix sort would take about sixty.
enum { MAX_MERGED_KEYS = MERGE_WAYS * MERGE_WAYS * MERGE_WAYS * MERGE_WAYS };
// A CPU sorts up to this many in one launch, on one core.
enum { MAX_SERIAL_KEYS = 16384 };

bool sorter_init(Sorter *sorter, Device *device) {
    *sorter = (Sorter){.device = device};
    sorter->program = program_load(device, &(ProgramDef){.title = "sorting", .main = "kernels/compute/compute.cl"});
    buffer_reserve(device, &sorter->range_sums, MAX_SCAN_RANGES * sizeof(uint32_t));
    return sorter->program && device_ok(device);
}

void sorter_release_scratch(Sorter *sorter) {
    buffer_free(&sorter->digit_counts);
    buffer_free(&sorter->spare_keys);
    buffer_free(&sorter->spare_values);
}

void sorter_free(Sorter *sorter) {
    buffer_free(&sorter->range_sums);
    sorter_release_scratch(sorter);
}

void sorter_scan(Sorter *sorter, const Buffer *values, const Buffer *sums, DeviceCount count) {
    Program *program = sorter->program;
    uint32_t group = program_group_size(program);
    // Two tiles per range, so that a short scan is one launch.
    uint32_t range_length = 2 * group * SCAN_RUN(device_lanes(sorter->device));
    uint32_t ranges = MIN(divide_up(count.guess, range_length), MAX_SCAN_RANGES);
    const Buffer *counts = count.buffer ? count.buffer : values;
    uint32_t count_word = count.buffer ? count.word : NO_INDEX, exact_count = count.guess;
    if (ranges > 1) {
        LAUNCH(program, "sum_ranges", ranges * group, counts, count_word, exact_count, values, &sorter->range_sums);
    }
    LAUNCH(program, "scan_ranges", ranges * group, counts, count_word, exact_count, values, &sorter->range_sums, sums);
}

static void swap(const Buffer **a, const Buffer **b) {
    const Buffer *first = *a;
    *a = *b;
    *b = first;
}

// Both sorts make an even number of passes, so the last one writes to the caller's buffers.
static void merge_sort(Sorter *sorter, const Buffer *keys, const Buffer *values, uint32_t count) {
    const Buffer *sorted_keys = &sorter->spare_keys, *sorted_values = &sorter->spare_values;
    for (uint32_t run_length = 1; run_length < count || keys == &sorter->spare_keys; run_length *= MERGE_WAYS) {
        LAUNCH(sorter->program, "merge_runs", count, count, run_length, keys, values, sorted_keys, sorted_values);
        swap(&keys, &sorted_keys);
        swap(&values, &sorted_values);
    }
}

static void radix_sort(Sorter *sorter, const Buffer *keys, const Buffer *values, uint32_t count) {
    Device *device = sorter->device;
    uint32_t digit_bits = SORT_DIGIT_BITS(device_lanes(device));
    uint32_t chunks = divide_up(count, SORT_CHUNK(device_lanes(device)));
    uint32_t counters = chunks << digit_bits;
    const Buffer *digit_counts = &sorter->digit_counts;
    buffer_reserve(device, &sorter->digit_counts, ((size_t)counters + 1) * sizeof(uint32_t));
    const Buffer *sorted_keys = &sorter->spare_keys, *sorted_values = &sorter->spare_values;
    for (uint32_t shift = 0; shift < 64 && count > 1; shift += digit_bits) {
        LAUNCH(sorter->program, "count_digits", chunks, count, shift, keys, digit_counts);
        sorter_scan(sorter, digit_counts, digit_counts, (DeviceCount){.guess = counters});
        LAUNCH(sorter->program, "place_by_digit", chunks, count, shift, NAMED(digit_starts, digit_counts), keys, values,
               sorted_keys, sorted_values);
        swap(&keys, &sorted_keys);
        swap(&values, &sorted_values);
    }
}

void sorter_sort(Sorter *sorter, const Buffer *keys, const Buffer *values, uint32_t count) {
    buffer_reserve(sorter->device, &sorter->spare_keys, count * sizeof(uint64_t));
    buffer_reserve(sorter->device, &sorter->spare_values, count * sizeof(uint32_t));
    if (device_is_cpu_shaped(sorter->device) && count > 1 && count <= MAX_SERIAL_KEYS) {
        LAUNCH(sorter->program, "sort_serially", 1, count, keys, values, &sorter->spare_keys, &sorter->spare_values);
        return;
    }
    bool merges = device_lanes(sorter->device) == 1 && count <= MAX_MERGED_KEYS;
    (merges ? merge_sort : radix_sort)(sorter, keys, values, count);
}
