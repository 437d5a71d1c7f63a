// A set of small numbers, as bits.
#pragma once

#include "base/memory.h"

// Starts zeroed. Free its `items`.
typedef ARRAY(uint64_t) SlotSet;

static inline bool slot_set_has(const SlotSet *set, uint32_t slot) {
    return slot / 64 < set->count && set->items[slot / 64] >> slot % 64 & 1;
}

// False if there is no memory.
static inline bool slot_set_put(SlotSet *set, uint32_t slot, bool is_member) {
    if (is_member == slot_set_has(set, slot)) {
        return true;
    }
    if (!ARRAY_RESERVE(*set, slot / 64 + 1)) {
        return false;
    }
    set->count = MAX(set->count, slot / 64 + 1);
    set->items[slot / 64] ^= UINT64_C(1) << slot % 64;
    return true;
}

// Moves `slot` up to the next member, unless it is one: for (slot = 0; slot_set_next(set, &slot); slot++)
static inline bool slot_set_next(const SlotSet *set, uint32_t *slot) {
    for (; *slot / 64 < set->count; *slot = (*slot / 64 + 1) * 64) {
        uint64_t rest = set->items[*slot / 64] >> *slot % 64;
        if (rest) {
            *slot += (uint32_t)__builtin_ctzll(rest);
            return true;
        }
    }
    return false;
}
