// Queries that are answered together: by one launch, and in one read.
#pragma once

#include "kernels/physics/query/query.h"
#include "physics/query/queries.h"

// What came back for one query.
typedef struct Outcome {
    QueryHit hit;
    Span bodies;
} Outcome;

// Starts zeroed but for the device and the physics.
typedef struct QueryBatch {
    Device *device;
    Physics *physics;
    Program *program; // loaded by the first query, so that other worlds never compile it
    ARRAY(Query) asked;
    uint32_t overlap_count; // of those
    Buffer query_buffer, hit_buffer;
    size_t hit_offset; // in the report
    AppendBuffer overlaps;
    Readback own_report;

    ARRAY(Outcome) outcomes; // of the queries that were last collected
    ARRAY(keel_body) bodies;
} QueryBatch;

bool query_batch_add(QueryBatch *batch, const keel_query_def *def, uint32_t ignored_kinematic_proxy);
// As part of a tick.
void query_batch_send(QueryBatch *batch, Readback *readback);
// Turns what was asked into outcomes. The world on the device must be as it was for the report.
bool query_batch_collect(QueryBatch *batch, Readback *readback);
// Sends, reads and collects, outside a tick.
bool query_batch_run(QueryBatch *batch);
Answer query_batch_answer(const QueryBatch *batch, uint32_t index);
void query_batch_free(QueryBatch *batch);
// Loads the kernels, as the first query otherwise does.
bool query_batch_prepare(QueryBatch *batch);
