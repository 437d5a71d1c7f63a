// Checks what each stage of a tick left on the device against plain C.
#pragma once

#include "tests/physics/inspection.h"

// What audited ticks went through, so that a test can show that its scene reached the paths it was built for.
typedef struct Coverage {
    uint32_t found, removed, placed, spilled, slept, woken;
    uint32_t overdue; // ticks for which an island has been ready to sleep, and has not
} Coverage;

// Runs ticks with every audit below, and adds to the coverage.
void audit_ticks(keel_world *world, uint32_t ticks, Coverage *coverage);

// ---- audit_space.c ----
void audit_trees(const Inspection *seen);
void audit_proxies(const Inspection *seen);
void audit_pairs(const Inspection *before, const Inspection *after);
// How many nodes of both trees a search for this proxy opens.
uint32_t audit_search_cost(const Inspection *seen, uint32_t proxy);
