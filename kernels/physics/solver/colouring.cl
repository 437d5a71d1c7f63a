// Gives constraints colours, so that no two of a colour share a dynamic body, and lays them out colour by colour.
// Pairs keep their colours, so only new contacts bid for one.
#pragma once

#include "kernels/physics/solver/batches.cl"

INLINE bool graph_is_changing(const global Tick *tick) {
    return tick->graph_changed && !tick->halt;
}

INLINE bool is_constraint(const global Pair *pair, const global BodyNode *graph) {
    return pair->point_count && graph[pair->body_b].slot;
}

// A hub, such as a tray, keeps some colours for what holds it up. Spilled, those constraints would see a sliver of its
// mass, and sag under the whole of its load.
#define HUB_CONTACT_COLOURS 14
#define HUB_JOINT_COLOURS 18

INLINE uint free_colours(const global Pair *pair, const global BodyNode *graph, uint limit) {
    uint of_larger = pair->flags & PAIR_BOTH_DYNAMIC ? graph[pair->body_a].colours : 0;
    bool is_full = popcount(of_larger) >= (pair->joint ? HUB_JOINT_COLOURS : HUB_CONTACT_COLOURS);
    return is_full ? 0 : ~(of_larger | graph[pair->body_b].colours) & ((1U << limit) - 1);
}

// Even, and above every bid of an earlier round, so that claims need no clearing in between. Joints, and contacts with
// what cannot yield, come first.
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
    if (pair->flags & PAIR_BOTH_DYNAMIC) {
        claim(&graph[pair->body_a].claims[round & 1], bid_of(pair, round));
    }
}

KERNEL open_bidding(global Tick *tick, const global Pair *pairs, global BodyNode *graph, global uint *pending,
                    global uint *owners, global Batches *batches) {
    if (!graph_is_changing(tick)) {
        return;
    }
    FOR_EACH (slot, pair_end(tick)) {
        const global Pair *pair = pairs + slot;
        fetch_early(pair + 64);
        if (pair->point_count > 0 & pair->colour == 0 && is_constraint(pair, graph) &&
            free_colours(pair, graph, tick->colour_limit)) {
            pending[atomic_inc(&tick->pending_count)] = slot;
            place_bid(pair, graph, 0);
        }
    }
    FOR_EACH (word, owner_word_count(tick)) {
        owners[word] = 0;
    }
    clear_batches(tick, batches);
    FOR_EACH (i, tick->had_spills ? tick->body_count : 0) {
        graph[i].spill_count = 0;
    }
}

// The best bidder on both its bodies takes their lowest free colour, and the rest bid again.
OUTLINE void close_round(const global Tick *tick, uint round, global Pair *pairs, global BodyNode *graph,
                         global uint *pending, uint first, uint stride) {
    for (uint i = first, count = tick->halt ? 0 : tick->pending_count; i < count; i += stride) {
        if (!pending[i]) {
            continue;
        }
        global Pair *pair = pairs + pending[i];
        bool both = pair->flags & PAIR_BOTH_DYNAMIC;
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

// Only a grid of one work-group may be given several rounds.
KERNEL close_rounds(const global Tick *tick, uint first_round, uint round_end, global Pair *pairs,
                    global BodyNode *graph, global uint *pending) {
    for (uint round = first_round; round < round_end; round++) {
        close_round(tick, round, pairs, graph, pending, get_global_id(0), get_global_size(0));
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

KERNEL mark_owners(const global Tick *tick, global Pair *pairs, global BodyNode *graph, global uint *owners,
                   global Batches *batches) {
    FOR_EACH (slot, graph_is_changing(tick) ? pair_end(tick) : 0) {
        global Pair *pair = pairs + slot;
        fetch_early(pair + 64);
        if (!is_constraint(pair, graph)) {
            continue;
        }
        if (pair->colour > tick->colour_limit) {
            // It slept through a fall in the number of colours.
            release_colour(pair, graph);
        }
        uint owner = graph[pair->body_b].slot;
        if (pair->colour) {
            atomic_or(owners + owner_row(pair) * words_per_class(tick) + owner / 32, 1U << owner % 32);
            tie_bodies(batches, pair, graph);
            continue;
        }
        atomic_inc(&graph[pair->body_b].spill_count);
        if (pair->flags & PAIR_BOTH_DYNAMIC) {
            atomic_inc(&graph[pair->body_a].spill_count);
        }
    }
}

KERNEL count_owners(global Tick *tick, const global uint *owners, global uint *counts) {
    FOR_EACH (word, graph_is_changing(tick) ? owner_word_count(tick) : 0) {
        counts[word] = popcount(owners[word]);
        if (word == 0) {
            tick->owner_words = owner_word_count(tick);
        }
    }
}

// Leaves a gap after each colour, so that the next starts a block.
INLINE uint colour_start(uint colour, uint constraints_before) {
    return (constraints_before / BLOCK_WIDTH(LANES) + colour) * BLOCK_WIDTH(LANES);
}

KERNEL place_constraints(global Tick *tick, const global Pair *pairs, const global BodyNode *graph,
                         const global uint *owner_bits, const global uint *sums, global uint *constraint_pairs,
                         global Batches *batches) {
    // This says that the graph is changing, without reading the flag that may be raised below.
    if (!tick->owner_words) {
        return;
    }
    uint colour_words = POINT_CLASSES * words_per_class(tick), limit = tick->colour_limit;
    Owners owners = {owner_bits, sums, words_per_class(tick)};
    measure_batches(tick, batches, owners);
    FOR_EACH (colour, limit + 1) {
        uint before = sums[colour * colour_words];
        uint end = min(colour + 1, limit) * colour_words;
        uint joints = colour < limit ? sums[end] - sums[end - words_per_class(tick)] : 0;
        tick->colours[colour] = (Colour){colour_start(colour, before), sums[end] - before - joints, joints};
    }
    FOR_EACH (slot, pair_end(tick)) {
        const global Pair *pair = pairs + slot;
        fetch_early(pair + 64);
        if (!is_constraint(pair, graph)) {
            continue;
        }
        uint colour = pair->colour ? pair->colour - 1 : limit, before = sums[colour * colour_words], rank;
        if (pair->colour) {
            rank = owners_before(owners, owner_row(pair), graph[pair->body_b].slot) - before;
        } else {
            // Spilled constraints add up their effects as integers, so their order does not matter.
            rank = atomic_inc(&tick->spill_count);
        }
        constraint_pairs[colour_start(colour, before) + rank] = slot;
        if (colour_start(colour, before) + rank >= tick->constraint_room) {
            tick->halt = HALT_FOR_CONSTRAINTS;
        }
    }
}
