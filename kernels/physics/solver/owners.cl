// Constraints are ordered by colour, then class, then body b's slot. A body has one constraint of a colour at most,
// so a bit for each of those places, and a prefix sum over their words, sort them all.
#pragma once

#include "kernels/physics/graph.cl"

INLINE uint words_per_class(const global Tick *tick) {
    return tick->awake_count / 32 + 1;
}

INLINE uint owner_word_count(const global Tick *tick) {
    return tick->colour_limit * POINT_CLASSES * words_per_class(tick);
}

// There is a row of bits for each class of each colour.
INLINE uint owner_row(const global Pair *pair) {
    return pair->colour * POINT_CLASSES - class_of(pair);
}

typedef struct Owners {
    const global uint *bits, *before;
    uint row_words;
} Owners;

// How many constraints come before the place of this slot in this row.
INLINE uint owners_before(Owners owners, uint row, uint slot) {
    uint word = row * owners.row_words + slot / 32;
    return owners.before[word] + popcount(owners.bits[word] & ((1U << slot % 32) - 1));
}
