// A batch of queries, answered by one launch and one read.
#pragma once

#include "keel/query.h"
#include "kernels/physics/query/query.h"
#include "physics/physics.h"

// Valid until the next query of the same kind, immediate or ticketed, is answered.
typedef struct QueryAnswer {
    keel_hit hit; // without the body
    const keel_body *bodies;
    uint32_t count;
} QueryAnswer;

// What came back for one query.
typedef struct QueryResult {
    QueryHit hit;
    Span bodies; // in the batch's `bodies`
} QueryResult;

// Starts zeroed, except for `physics`.
typedef struct QueryBatch {
    Physics *physics;
    Program *program; // loaded by the first query, so that other worlds never compile it
    ARRAY(Query) pending;
    uint32_t overlap_count; // how many of those are overlap tests
    Buffer queries, hits;
    size_t hit_offset; // in the readback
    AppendBuffer overlaps;
    Readback own_readback;

    ARRAY(QueryResult) results; // of the queries that were last collected
    ARRAY(keel_body) bodies;
} QueryBatch;

// Validates a definition, and converts it to its row for the device. Errors start with the field's name.
bool query_from_def(Physics *physics, const keel_query_def *def, uint32_t ignored_kinematic_proxy, Query *query);
bool query_batch_add(QueryBatch *batch, const keel_query_def *def, uint32_t ignored_kinematic_proxy);
// Queues the batch as part of a tick.
void query_batch_send(QueryBatch *batch, Readback *readback);
// Turns the pending queries into results. The device's world must not have changed since the readback, because the
// batch runs again if its overlaps did not fit.
bool query_batch_collect(QueryBatch *batch, Readback *readback);
// Sends, reads and collects, outside a tick.
bool query_batch_run(QueryBatch *batch);
QueryAnswer query_batch_answer(const QueryBatch *batch, uint32_t index);
void query_batch_free(QueryBatch *batch);
// Loads the program, as the first query otherwise does.
bool query_batch_prepare(QueryBatch *batch);
