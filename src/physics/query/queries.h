// Questions about the world that ride in the tick's one read.
#pragma once

#include "keel/query.h"
#include "kernels/physics/query/query.h"
#include "physics/physics.h"

typedef struct Queries Queries;

// The device and the physics must outlive it.
Queries *queries_create(Device *device, Physics *physics);
void queries_destroy(Queries *queries);

// It lasts until the same kind of question, asked at once or by ticket, is next answered.
typedef struct Answer {
    keel_hit hit; // all but the body
    const keel_body *bodies;
    uint32_t count;
} Answer;

// Compiles now what the first ticket would, so that a tick need not wait for it.
bool queries_prepare(Queries *queries);
// These check the definition. The puppet is that of its ignored character, or 0.
keel_ticket queries_ask(Queries *queries, const keel_query_def *def, uint32_t ignored_kinematic_proxy);
bool queries_ask_now(Queries *queries, const keel_query_def *def, uint32_t ignored_kinematic_proxy, Answer *answer);
bool queries_answer(const Queries *queries, keel_ticket ticket, Answer *answer);

bool queries_watch(Queries *queries, uint32_t index, bool watched);
// Like physics_get_body, but with no read if the last tick brought the body back and nothing has changed since.
bool queries_get_body(Queries *queries, uint32_t index, keel_body_state *state);
// Its rows as the last tick brought them back, whatever has been done to it since; NULL if it was not watched.
const WatchedBody *queries_last_body(const Queries *queries, uint32_t index);

// Put these round kernels that only look, so that the watches do not take them for edits.
bool queries_begin_looking(const Queries *queries);
void queries_end_looking(Queries *queries, bool was_unedited);

// After everything else in the tick is queued. It is called again if the tick halts.
bool queries_enqueue(Queries *queries, Readback *readback, const StageTimer *timer);
bool queries_conclude(Queries *queries, Readback *readback);
