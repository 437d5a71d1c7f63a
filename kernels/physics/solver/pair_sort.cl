// Reorders the pair tables into the solver's order, with idle pairs last, so that the solver's reads stream on a CPU
// and coalesce on a GPU. It runs between ticks, and no result depends on it.
#pragma once

#include "kernels/physics/joint/joint.h"
#include "kernels/physics/solver/colouring.cl"

// Marks the pairs that are not constraints, for the prefix sum.
KERNEL mark_idle_pairs(uint pair_end, const global Pair *pairs, const global BodyNode *graph, global uint *is_idle) {
    FOR_EACH (slot, pair_end) {
        is_idle[slot] = pairs[slot].body_b && !is_constraint(pairs + slot, graph);
    }
}

// Computes the permutation: the old slot for each new one. Slots that become free take the null pair.
KERNEL list_sources(const global Tick *tick, uint pair_end, const global uint *idle_before,
                    global uint *constraint_pairs, global uint *sources) {
    uint next = 1;
    for (uint colour = 0; colour <= tick->colour_limit; colour++) {
        Colour span = tick->colours[colour];
        uint count = colour == tick->colour_limit ? tick->overflow_count : span.count + span.joint_count;
        FOR_EACH (i, count) {
            sources[next + i] = constraint_pairs[span.first + i];
            constraint_pairs[span.first + i] = next + i;
        }
        next += count;
    }
    FOR_EACH (slot, pair_end) {
        if (idle_before[slot + 1] > idle_before[slot]) {
            sources[next + idle_before[slot]] = slot;
        }
        if (slot == 0 || slot >= next + idle_before[pair_end]) {
            sources[slot] = 0;
        }
    }
}

// Copies `width` rows of each entry, which is `rows` long, into the spare buffer in the new order.
KERNEL gather_rows(uint pair_end, uint rows, uint first_row, uint width, const global uint *sources,
                   const global float8 *table, global float8 *spare) {
    FOR_EACH (slot, pair_end) {
        fetch_early(table + sources[min(slot + 16, pair_end - 1)] * rows + first_row);
        for (uint i = 0; i < width; i++) {
            spare[slot * width + i] = table[sources[slot] * rows + first_row + i];
        }
    }
}

// Copies those rows back into the table.
KERNEL store_rows(uint pair_end, uint rows, uint first_row, uint width, const global float8 *spare,
                  global float8 *table) {
    FOR_EACH (slot, pair_end) {
        for (uint i = 0; i < width; i++) {
            table[slot * rows + first_row + i] = spare[slot * width + i];
        }
    }
}

// Points each joint at its pair's new slot.
KERNEL relink_joints(uint pair_end, const global Pair *pairs, global Joint *joints) {
    FOR_EACH (slot, pair_end) {
        if (pairs[slot].joint) {
            joints[pairs[slot].joint].pair = slot;
        }
    }
}
