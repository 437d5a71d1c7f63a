#include "compute/sort.h"

#include "base/memory.h"
#include "kernels/compute/sort.h"

bool sorter_init(Sorter *ordering, Device *device) {
    *ordering = (Sorter){.device = device};
    ordering->program = program_load(device, &(ProgramDef){.title = "sorting", .main = "kernels/compute/compute.cl"});
    buffer_reserve(device, &ordering->range_sums, MAX_SCAN_RANGES * sizeof(uint32_t));
    return ordering->program && device_ok(device);
}

void sorter_free(Sorter *ordering) {
    buffer_free(&ordering->range_sums);
    buffer_free(&ordering->digit_counts);
    buffer_free(&ordering->spare_keys);
    buffer_free(&ordering->spare_values);
}

void sorter_scan(Sorter *ordering, const Buffer *values, const Buffer *sums, DeviceCount count) {
    Program *program = ordering->program;
    uint32_t group = program_group_size(program);
    // Two tiles a range, so that a short scan is one launch.
    uint32_t range_length = 2 * group * SCAN_RUN(device_lanes(ordering->device));
    uint32_t ranges = MIN(divide_up(count.guess, range_length), MAX_SCAN_RANGES);
    const Buffer *counts = count.buffer ? count.buffer : values;
    uint32_t word = count.buffer ? count.word : NO_INDEX;
    if (ranges > 1) {
        LAUNCH(program, "sum_ranges", ranges * group, counts, word, count.guess, values, &ordering->range_sums);
    }
    LAUNCH(program, "scan_ranges", ranges * group, counts, word, count.guess, values, &ordering->range_sums, sums);
}

void sorter_sort(Sorter *ordering, const Buffer *keys, const Buffer *values, uint32_t count) {
    Device *device = ordering->device;
    uint32_t digit_bits = SORT_DIGIT_BITS(device_lanes(device));
    uint32_t chunks = divide_up(count, SORT_CHUNK(device_lanes(device)));
    uint32_t counters = chunks << digit_bits;
    const Buffer *digit_counts = &ordering->digit_counts;
    buffer_reserve(device, &ordering->digit_counts, ((size_t)counters + 1) * sizeof(uint32_t));
    buffer_reserve(device, &ordering->spare_keys, count * sizeof(uint64_t));
    buffer_reserve(device, &ordering->spare_values, count * sizeof(uint32_t));
    // The number of passes is even, so the last one writes to the caller's buffers.
    const Buffer *all_keys[] = {keys, &ordering->spare_keys};
    const Buffer *all_values[] = {values, &ordering->spare_values};
    for (uint32_t shift = 0, from = 0; shift < 64 && count > 1; shift += digit_bits, from ^= 1) {
        LAUNCH(ordering->program, "count_digits", chunks, count, shift, all_keys[from], digit_counts);
        sorter_scan(ordering, digit_counts, digit_counts, (DeviceCount){.guess = counters});
        LAUNCH(ordering->program, "place_by_digit", chunks, count, shift, digit_counts, all_keys[from],
               all_values[from], all_keys[from ^ 1], all_values[from ^ 1]);
    }
}
