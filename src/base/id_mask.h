// The ids that a program sees are the engine's own, with their world's mask applied. See world/ids.h.
#pragma once

#include <stdint.h>

// It is its own inverse, and keeps 0 as 0.
static inline uint64_t id_masked(uint64_t id, uint64_t mask) {
    return id ? id ^ mask : 0;
}
