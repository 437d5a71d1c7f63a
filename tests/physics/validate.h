// Checks what each stage of a tick left on the device against plain C implementations.
#pragma once

#include "tests/physics/inspection.h"

// Counts what happened in validated ticks, so that a test can show that its scene reached the code that it was built
// for.
typedef struct Coverage {
    uint32_t found, removed, placed, spilled, slept, woken;
    uint32_t overdue; // consecutive ticks in which an island was ready to sleep and did not
} Coverage;

// Runs ticks with every check below, and adds to the coverage.
void validate_ticks(keel_world *world, uint32_t ticks, Coverage *coverage);

// ---- validate_broad_phase.c ----
void validate_bvhs(const Inspection *copy);
void validate_proxies(const Inspection *copy);
void validate_pairs(const Inspection *before, const Inspection *after);
// How many nodes of both BVHs a query with this proxy's AABB visits.
uint32_t bvh_query_cost(const Inspection *copy, uint32_t proxy);
