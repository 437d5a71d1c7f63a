// Prefix sums, a stable radix sort built on them, and a merge sort for fewer keys.
#include "kernels/compute/kernel.cl"
#include "kernels/compute/sort.h"

#define RUN SCAN_RUN(LANES)
#define TILE (RUN * GROUP_SIZE)
#define DIGITS (1U << SORT_DIGIT_BITS(LANES))
#define CHUNK SORT_CHUNK(LANES)

// Returns the sum over the work-items before this one, and the sum over all of them.
INLINE uint2 scan_group(uint value, local uint *shared) {
    uint item = get_local_id(0);
    shared[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint step = 1; step < GROUP_SIZE; step *= 2) {
        uint before = item >= step ? shared[item - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        shared[item] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    uint2 sums = (uint2)(shared[item] - value, shared[GROUP_SIZE - 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return sums;
}

INLINE uint2 group_range(uint count) {
    uint length = divide_up(divide_up(count, TILE), get_num_groups(0)) * TILE;
    uint first = min((uint)get_group_id(0) * length, count);
    return (uint2)(first, min(first + length, count));
}

OUTLINE uint sum_run(const global uint *values, uint first, uint end) {
    uint sum = 0;
    for (uint i = first; i < end; i++) {
        sum += values[i];
    }
    return sum;
}

OUTLINE void scan_run(const global uint *values, global uint *sums, uint first, uint end, uint sum) {
    for (uint i = first; i < end; i++) {
        uint value = values[i];
        sums[i] = sum;
        sum += value;
    }
}

// Scan, pass 1: each work-group sums its range of the values.
KERNEL sum_ranges(const global uint *counts, uint count_word, uint exact_count, const global uint *values,
                  global uint *range_sums) {
    local uint shared[GROUP_SIZE];
    uint2 range = group_range(count_word == NO_INDEX ? exact_count : counts[count_word]);
    uint sum = 0;
    for (uint first = range.x + get_local_id(0) * RUN; first < range.y; first += TILE) {
        sum += sum_run(values, first, min(first + RUN, range.y));
    }
    sum = scan_group(sum, shared).y;
    if (get_local_id(0) == 0) {
        range_sums[get_group_id(0)] = sum;
    }
}

// Scan, pass 2: each work-group scans its range, starting from the sum of the ranges before it.
KERNEL scan_ranges(const global uint *counts, uint count_word, uint exact_count, const global uint *values,
                   const global uint *range_sums, global uint *sums) {
    local uint shared[GROUP_SIZE];
    uint count = count_word == NO_INDEX ? exact_count : counts[count_word];
    uint2 range = group_range(count);
    uint carried = 0;
    for (uint earlier = get_local_id(0); earlier < get_group_id(0); earlier += GROUP_SIZE) {
        carried += range_sums[earlier];
    }
    carried = scan_group(carried, shared).y;
    for (uint tile = range.x; tile < range.y; tile += TILE) {
        uint first = tile + get_local_id(0) * RUN, end = min(first + RUN, range.y);
        uint2 in_tile = scan_group(sum_run(values, first, end), shared);
        scan_run(values, sums, first, end, carried + in_tile.x);
        carried += in_tile.y;
    }
    if (get_local_id(0) == 0 && range.x < range.y && range.y == count) {
        sums[count] = carried;
    }
}

// Radix sort: the histogram of one digit, for each chunk of keys.
KERNEL count_digits(uint count, uint shift, const global ulong *keys, global uint *digit_counts) {
    uint chunks = divide_up(count, CHUNK);
    FOR_EACH (chunk, chunks) {
        uint counts[DIGITS] = {0};
        for (uint i = chunk * CHUNK; i < min(count, (chunk + 1) * CHUNK); i++) {
            counts[keys[i] >> shift & (DIGITS - 1)]++;
        }
        for (uint digit = 0; digit < DIGITS; digit++) {
            digit_counts[digit * chunks + chunk] = counts[digit];
        }
    }
}

// Radix sort: scatters each chunk by the scanned histogram.
KERNEL place_by_digit(uint count, uint shift, const global uint *digit_starts, const global ulong *keys,
                      const global uint *values, global ulong *sorted_keys, global uint *sorted_values) {
    uint chunks = divide_up(count, CHUNK);
    FOR_EACH (chunk, chunks) {
        uint places[DIGITS];
        for (uint digit = 0; digit < DIGITS; digit++) {
            places[digit] = digit_starts[digit * chunks + chunk];
        }
        for (uint i = chunk * CHUNK; i < min(count, (chunk + 1) * CHUNK); i++) {
            uint place = places[keys[i] >> shift & (DIGITS - 1)]++;
            sorted_keys[place] = keys[i];
            sorted_values[place] = values[i];
        }
    }
}

#if ON_CPU
INLINE void sort_by_digit(uint count, uint shift, const global ulong *keys, const global uint *values,
                          global ulong *sorted_keys, global uint *sorted_values) {
    uint places[DIGITS] = {0};
    for (uint i = 0; i < count; i++) {
        places[keys[i] >> shift & (DIGITS - 1)]++;
    }
    for (uint digit = 0, sum = 0; digit < DIGITS; digit++) {
        sum += places[digit], places[digit] = sum - places[digit];
    }
    for (uint i = 0; i < count; i++) {
        uint place = places[keys[i] >> shift & (DIGITS - 1)]++;
        sorted_keys[place] = keys[i], sorted_values[place] = values[i];
    }
}

// The whole radix sort on one core, for keys so few that the launches would cost more.
KERNEL sort_serially(uint count, global ulong *keys, global uint *values, global ulong *spare_keys,
                     global uint *spare_values) {
    for (uint shift = 0; IS_FIRST_ITEM && shift < 64; shift += 2 * SORT_DIGIT_BITS(LANES)) {
        sort_by_digit(count, shift, keys, values, spare_keys, spare_values);
        sort_by_digit(count, shift + SORT_DIGIT_BITS(LANES), spare_keys, spare_values, keys, values);
    }
}
#endif

// Merge sort: merges each MERGE_WAYS sorted runs of `run_length` keys. A key's place is its rank in all of them.
KERNEL merge_runs(uint count, uint run_length, const global ulong *keys, const global uint *values,
                  global ulong *sorted_keys, global uint *sorted_values) {
    FOR_EACH (i, count) {
        ulong key = keys[i];
        uint first = i - i % (run_length * MERGE_WAYS), end = min(first + run_length * MERGE_WAYS, count),
             place = first;
        for (uint run = first; run < end; run += run_length) {
            uint low = run;
            for (uint high = min(run + run_length, end); low < high;) {
                uint middle = (low + high) / 2;
                bool is_before = keys[middle] < key || (keys[middle] == key && middle < i);
                low = is_before ? middle + 1 : low, high = is_before ? high : middle;
            }
            place += low - run;
        }
        sorted_keys[place] = key;
        sorted_values[place] = values[i];
    }
}
