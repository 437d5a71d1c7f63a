// Raycasts, shape casts, overlap tests and watched bodies, whose results come back in the tick's one readback.
#pragma once

#include "physics/query/query_batch.h"

typedef struct Queries Queries;

// The device and the physics must outlive it.
Queries *queries_create(Device *device, Physics *physics);
void queries_destroy(Queries *queries);

// Compiles the query program now, so that the first query does not stall a tick.
bool queries_prepare(Queries *queries);
// These validate the definition. `ignored_kinematic_proxy` is the body of the character to ignore, or 0.
keel_ticket queries_ask(Queries *queries, const keel_query_def *def, uint32_t ignored_kinematic_proxy);
bool queries_ask_now(Queries *queries, const keel_query_def *def, uint32_t ignored_kinematic_proxy,
                     QueryAnswer *answer);
bool queries_answer(const Queries *queries, keel_ticket ticket, QueryAnswer *answer);

bool queries_watch(Queries *queries, uint32_t index, bool watched);
// Like physics_get_body, but with no device read if the body is watched and nothing has changed since the last tick.
bool queries_get_body(Queries *queries, uint32_t index, keel_body_state *state);
// The body as the last tick read it back, ignoring later edits. NULL if it was not watched.
const WatchedBody *queries_last_body(const Queries *queries, uint32_t index);

// Call these around read-only kernels, so that their launches do not mark the watched bodies as stale.
bool queries_begin_read_only(const Queries *queries);
void queries_end_read_only(Queries *queries, bool was_unedited);

// Call it after everything else in the tick is queued, and again if the tick halts.
bool queries_enqueue(Queries *queries, Readback *readback, const StageTimer *timer);
bool queries_conclude(Queries *queries, Readback *readback);
