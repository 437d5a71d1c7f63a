// Lists the constraints of one substep level for a CPU. In the whole list, islands of several levels would share each
// lane group, and every level would pay for all of them.
#pragma once

#include "kernels/physics/solver/joint_constraint.cl"

// A colour table for each level, and then one list of pairs, which each level rewrites.
typedef struct LevelLists {
    Colour colours[SUBSTEP_LEVELS][MAX_COLOURS + 1];
} LevelLists;

INLINE global uint *level_pairs(global LevelLists *lists) {
    return (global uint *)lists + LEVEL_TABLE_WORDS;
}

typedef char LevelTablesFit[sizeof(LevelLists) <= LEVEL_TABLE_WORDS * sizeof(uint) ? 1 : -1];

INLINE bool needs_level_lists(const global Tick *tick) {
    return tick->levels.raised || has_attitudes(tick);
}

INLINE bool is_level_pair(const Solver *solver, uint pair) {
    return is_in_level(solver, solver->pairs[pair].body_b);
}

// Joints that lock no angle come first, so that their lane groups skip those rows. Returns how many there are in all.
INLINE uint list_joints(const Solver *solver, Span span, global uint *list) {
    uint count = 0, locking = 0;
    for (uint i = span.first; i < span.first + span.count; i++) {
        uint pair = solver->constraint_pairs[i];
        if (!is_level_pair(solver, pair)) {
            continue;
        }
        if (DIMENSIONS == 3 && solver->joints[solver->pairs[pair].joint].features & ANGULAR_BITS) {
            list[span.count - ++locking] = pair;
        } else {
            list[count++] = pair;
        }
    }
    // The others were stacked from the end of the span, backwards.
    global uint *others = list + span.count - locking;
    for (uint i = 0; i < locking / 2; i++) {
        uint last = others[locking - 1 - i];
        others[locking - 1 - i] = others[i], others[i] = last;
    }
    for (uint i = 0; i < locking; i++) {
        list[count++] = others[i];
    }
    return count;
}

// Each colour keeps its place in the list. The overflow is small, and is copied whole.
CPU_OUTLINE void list_level(const Solver *solver, global LevelLists *lists) {
    global uint *list = level_pairs(lists);
    for (uint colour = solver->share.index; colour <= solver->tick->colour_limit; colour += solver->share.count) {
        Colour whole = colour_span(solver, colour), part = {whole.first, 0, 0};
        for (uint i = whole.first; i < whole.first + whole.count; i++) {
            uint pair = solver->constraint_pairs[i];
            list[part.first + part.count] = pair;
            part.count += is_overflow(solver, colour) || is_level_pair(solver, pair);
        }
        part.joint_count =
            list_joints(solver, (Span){whole.first + whole.count, whole.joint_count}, list + part.first + part.count);
        lists->colours[solver->level][colour] = part;
    }
}
