// Orders constraints without a sort: by colour, then class, then the slot of body b, the constraint's owner. A body has
// at most one constraint of a colour, so a bit for each such place, and a prefix sum over the words, rank them all.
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
    return pair->colour * POINT_CLASSES - constraint_class(pair);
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
