// A stateless random number generator, which gives the same bits on every platform.
#pragma once

#include <stdint.h>

static inline uint32_t splitmix(uint32_t seed, uint32_t value) {
    uint64_t bits = ((uint64_t)seed << 32 | value) + UINT64_C(0x9e3779b97f4a7c15); // SplitMix64
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((bits ^ bits >> 31) >> 32);
}
