#include "animation/instance/turn_table.h"

#include <string.h>

// A turn that replaces the clips would undo an additive one that came before it.
static uint64_t sort_key(uint32_t instance, uint32_t node, uint32_t kind) {
    return (uint64_t)instance << 32 | (node * TURN_KINDS + (TURN_KINDS - 1 - kind));
}

// The first row that is not before the key.
static uint32_t find_place(const BoneTurns *turns, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = turns->held.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        const HeldTurn *turn = &turns->held.items[middle];
        bool is_before = sort_key(turn->instance, turn->node, turn->easing.kind) < key;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    return low;
}

HeldTurn *turn_table_find(const BoneTurns *turns, uint32_t instance, uint32_t node, uint32_t kind) {
    uint32_t place = find_place(turns, sort_key(instance, node, kind));
    HeldTurn *turn = place < turns->held.count ? &turns->held.items[place] : NULL;
    return turn && turn->instance == instance && turn->node == node && turn->easing.kind == kind ? turn : NULL;
}

HeldTurn *turn_table_insert(BoneTurns *turns, const HeldTurn *turn) {
    if (!ARRAY_RESERVE(turns->held, turns->held.count + 1)) {
        return NULL;
    }
    uint32_t place = find_place(turns, sort_key(turn->instance, turn->node, turn->easing.kind));
    HeldTurn *row = &turns->held.items[place];
    memmove(row + 1, row, (turns->held.count++ - place) * sizeof *row);
    *row = *turn;
    return row;
}

void turn_table_drop(BoneTurns *turns, uint32_t instance) {
    uint32_t first = find_place(turns, (uint64_t)instance << 32), end = find_place(turns, (instance + 1ULL) << 32);
    if (first < end) {
        memmove(turns->held.items + first, turns->held.items + end, (turns->held.count - end) * sizeof(HeldTurn));
        turns->held.count -= end - first;
    }
}
