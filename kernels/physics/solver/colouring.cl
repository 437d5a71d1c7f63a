// Parallel graph colouring, so that no two constraints of a colour share a dynamic body; then their layout by colour.
// Pairs keep their colours. Uncoloured ones bid hashed priorities in rounds, and those left over go to the overflow.
#pragma once

#include "kernels/physics/list_batch.cl"
#include "kernels/physics/solver/batches.cl"

INLINE bool graph_is_changing(const global Tick *tick) {
    return tick->graph_changed && !tick->halt;
}

INLINE bool is_constraint(const global Pair *pair, const global BodyNode *graph) {
    return pair->point_count && graph[pair->body_b].slot;
}

// A body with many constraints, such as a loaded tray, reserves some colours for those that support it. In the overflow
// they would see a small part of its mass, and sag under its whole load.
#define MAX_CONTACT_COLOURS 14
#define MAX_JOINT_COLOURS 18

INLINE uint free_colours(const global Pair *pair, const global BodyNode *graph, uint limit) {
    uint of_larger = pair->flags & PAIR_MOVES_BOTH ? graph[pair->body_a].colours : 0;
    bool is_full = popcount(of_larger) >= (pair->joint ? MAX_JOINT_COLOURS : MAX_CONTACT_COLOURS);
    return is_full ? 0 : ~(of_larger | graph[pair->body_b].colours) & ((1U << limit) - 1);
}

// A bid is even, and above every bid of an earlier round, so claims need no clearing between rounds. Joints, and
// contacts with static or kinematic bodies, have priority.
INLINE uint bid_of(const global Pair *pair, uint round) {
    uint hash =
        pair->proxy_a * 0x9e3779b1U + pair->proxy_b * 0x85ebca77U + (pair->joint * COLOUR_ROUNDS + round) * 0xc2b2ae3dU;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6dU;
    hash = (hash ^ hash >> 13) * 0x297a2d39U;
    return (round + 1) << 28 | (pair->joint || !(pair->flags & PAIR_BOTH_DYNAMIC) ? 1U << 27 : 0) | (hash >> 5 & ~1U);
}

// Two equal bids would both win. The second to arrive makes the claim odd instead, so neither does.
INLINE void claim(global uint *best, uint bid) {
    if (atomic_max(best, bid) == bid) {
        atomic_max(best, bid + 1);
    }
}

INLINE void place_bid(const global Pair *pair, global BodyNode *graph, uint round) {
    claim(&graph[pair->body_b].claims[round & 1], bid_of(pair, round));
    if (pair->flags & PAIR_MOVES_BOTH) {
        claim(&graph[pair->body_a].claims[round & 1], bid_of(pair, round));
    }
}

// Lists the constraints that need a colour and places their first bids. Clears the tables that later kernels fill.
KERNEL begin_colouring(global Tick *tick, const global Pair *pairs, global BodyNode *graph, const global uint *awake,
                       global uint *pending, global uint *owners, global Batches *batches, const global uint *dormant) {
    if (!graph_is_changing(tick)) {
        return;
    }
    ListBatch uncoloured;
    uncoloured.count = 0;
    uint end = pair_end(tick);
    FOR_AWAKE_PAIRS (slot, tick, dormant, end) {
        const global Pair *pair = pairs + slot;
        fetch_early(pair + 64);
        if (pair->point_count > 0 & pair->colour == 0 && is_constraint(pair, graph) &&
            free_colours(pair, graph, tick->colour_limit)) {
            append_batched(&uncoloured, &tick->pending_count, pending, 1, slot);
            place_bid(pair, graph, 0);
        }
    }
    flush_batch(&uncoloured, &tick->pending_count, pending, 1);
    FOR_EACH (word, owner_word_count(tick)) {
        owners[word] = 0;
    }
    clear_batches(tick, batches);
    FOR_EACH (i, tick->had_overflow ? tick->awake_count : 0) {
        graph[awake[i + 1]].overflow_count = 0;
    }
}

// A constraint with the highest bid on both its bodies takes their lowest free colour. The rest bid again.
CPU_OUTLINE void colour_round(const global Tick *tick, uint round, global Pair *pairs, global BodyNode *graph,
                              global uint *pending, uint first, uint stride) {
    for (uint i = first, count = tick->halt ? 0 : tick->pending_count; i < count; i += stride) {
        if (!pending[i]) {
            continue;
        }
        global Pair *pair = pairs + pending[i];
        bool both = pair->flags & PAIR_MOVES_BOTH;
        uint bid = bid_of(pair, round);
        if (graph[pair->body_b].claims[round & 1] != bid || (both && graph[pair->body_a].claims[round & 1] != bid)) {
            place_bid(pair, graph, round + 1);
            continue;
        }
        uint available = free_colours(pair, graph, tick->colour_limit), lowest = available & -available;
        pair->colour = lowest ? popcount(lowest - 1) + 1 : 0;
        graph[pair->body_b].colours |= lowest;
        if (both) {
            graph[pair->body_a].colours |= lowest;
        }
        pending[i] = 0;
    }
}

// Runs rounds of bidding. Barriers work only within a work-group, so a larger grid must be given one round.
KERNEL run_colour_rounds(const global Tick *tick, uint first_round, uint round_end, global Pair *pairs,
                         global BodyNode *graph, global uint *pending) {
    for (uint round = first_round; round < round_end; round++) {
        colour_round(tick, round, pairs, graph, pending, get_global_id(0), get_global_size(0));
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

// Sets each coloured constraint's bit in the order table, and counts each body's overflow constraints.
KERNEL mark_owners(global Tick *tick, global Pair *pairs, global BodyNode *graph, global uint *owners,
                   global Batches *batches, const global uint *dormant) {
    uint end = graph_is_changing(tick) ? pair_end(tick) : 0;
    FOR_AWAKE_PAIRS (slot, tick, dormant, end) {
        global Pair *pair = pairs + slot;
        fetch_early(pair + 64);
        if (!is_constraint(pair, graph)) {
            continue;
        }
        if (pair->colour > tick->colour_limit) {
            // The colour limit fell while this pair was asleep.
            release_colour(pair, graph);
        }
        uint owner = graph[pair->body_b].slot;
        if (pair->colour) {
            atomic_or(owners + owner_row(pair) * words_per_class(tick) + owner / 32, 1U << owner % 32);
            mark_spanned_slots(batches, pair, graph);
            continue;
        }
        if (pair->joint) {
            atomic_inc(&tick->overflow_joint_count);
            atomic_inc(&tick->overflow_count);
        }
        atomic_inc(&graph[pair->body_b].overflow_count);
        if (pair->flags & PAIR_MOVES_BOTH) {
            atomic_inc(&graph[pair->body_a].overflow_count);
        }
    }
}

// Counts the bits in each word of the order table, for the prefix sum.
KERNEL count_owners(global Tick *tick, const global uint *owners, global uint *owner_counts) {
    FOR_EACH (word, graph_is_changing(tick) ? owner_word_count(tick) : 0) {
        owner_counts[word] = popcount(owners[word]);
        if (word == 0) {
            tick->owner_words = owner_word_count(tick);
        }
    }
}

// Pads each colour, so that the next starts on a block boundary.
INLINE uint colour_start(uint colour, uint constraints_before) {
    return (constraints_before / BLOCK_WIDTH(LANES) + colour) * BLOCK_WIDTH(LANES);
}

// Writes each colour's range, and each constraint's pair at its place in the list. Halts the tick if they do not fit.
KERNEL place_constraints(global Tick *tick, const global Pair *pairs, const global BodyNode *graph,
                         const global uint *owners, const global uint *owner_counts, global uint *constraint_pairs,
                         global Batches *batches, const global uint *dormant) {
    // This stands for graph_is_changing, which would race with the write to `halt` below.
    if (!tick->owner_words) {
        return;
    }
    uint colour_words = POINT_CLASSES * words_per_class(tick), limit = tick->colour_limit;
    Owners order = {owners, owner_counts, words_per_class(tick)};
    measure_batches(tick, batches, order);
    FOR_EACH (colour, limit + 1) {
        uint before = owner_counts[colour * colour_words];
        uint end = min(colour + 1, limit) * colour_words;
        uint joints = colour < limit ? owner_counts[end] - owner_counts[end - words_per_class(tick)] : 0;
        tick->colours[colour] = (Colour){colour_start(colour, before), owner_counts[end] - before - joints, joints};
    }
    uint slot_end = pair_end(tick);
    FOR_AWAKE_PAIRS (slot, tick, dormant, slot_end) {
        const global Pair *pair = pairs + slot;
        fetch_early(pair + 64);
        if (!is_constraint(pair, graph)) {
            continue;
        }
        uint colour = pair->colour ? pair->colour - 1 : limit, before = owner_counts[colour * colour_words], rank;
        if (pair->colour) {
            rank = owners_before(order, owner_row(pair), graph[pair->body_b].slot) - before;
        } else {
            // Overflow constraints sum their effects as integers, so their order does not matter.
            rank = atomic_inc(pair->joint ? &tick->placed_joint_count : &tick->overflow_count);
        }
        constraint_pairs[colour_start(colour, before) + rank] = slot;
        if (colour_start(colour, before) + rank >= tick->constraint_room) {
            tick->halt = HALT_FOR_CONSTRAINTS;
        }
    }
}
