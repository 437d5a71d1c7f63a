// A stable sort in linear time, for (key, index) pairs that are packed into 64 bits.
#pragma once

#include <stdint.h>

// Sorts by the high 32 bits, a byte at a time from the least significant. `scratch` has room for `count` items.
static inline void radix_sort(uint64_t *items, uint64_t *scratch, uint32_t count) {
    for (int byte = 4; byte < 8; byte++) {
        uint64_t *from = byte % 2 ? scratch : items, *to = byte % 2 ? items : scratch;
        uint32_t starts[UINT8_MAX + 2] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[(uint8_t)(from[i] >> 8 * byte) + 1]++;
        }
        for (uint32_t i = 0; i < UINT8_MAX; i++) {
            starts[i + 1] += starts[i];
        }
        for (uint32_t i = 0; i < count; i++) {
            to[starts[(uint8_t)(from[i] >> 8 * byte)]++] = from[i];
        }
    }
}
