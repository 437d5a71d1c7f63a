// Prefix sums and sorting on the device. Both give one answer, whatever the grid and work-group sizes.
#pragma once

#include "compute/program.h"

// The kernels and their scratch memory.
typedef struct Sorter {
    Device *device;
    Program *program;
    Buffer range_sums, digit_counts, spare_keys, spare_values;
} Sorter;

bool sorter_init(Sorter *sorter, Device *device);
void sorter_free(Sorter *sorter);
// Frees what the last sorts used. The next allocates it again.
void sorter_release_scratch(Sorter *sorter);

// A number that only the device knows, and the host's guess at it, which sizes the grid.
typedef struct DeviceCount {
    const Buffer *buffer; // NULL if the guess is exact
    uint32_t word;        // where it is, in 4-byte words
    uint32_t guess;
} DeviceCount;

// Writes the sum of the values before each one, and the total after the last, so `sums` needs room for one more.
// The two buffers may be the same. A count of 0 writes nothing.
void sorter_scan(Sorter *sorter, const Buffer *values, const Buffer *sums, DeviceCount count);

// Sorts 64-bit keys in place, with a 32-bit value each. Equal keys keep their order.
void sorter_sort(Sorter *sorter, const Buffer *keys, const Buffer *values, uint32_t count);
