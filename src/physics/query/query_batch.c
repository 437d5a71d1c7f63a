// Launches a batch of queries, and groups the results by query.
#include "physics/query/query_batch.h"

#include "base/vector.h"
#include "kernels/compute/append_buffer.h"
#include "physics/physics_internal.h"

enum { MIN_OVERLAPS = 256, BODIES_PER_OVERLAP = 4 };

bool query_batch_prepare(QueryBatch *batch) {
    batch->overlaps.item_size = sizeof(QueryOverlap);
    return physics_load_program(batch->physics, &batch->program, QUERY_PROGRAM);
}

bool query_batch_add(QueryBatch *batch, const keel_query_def *def, uint32_t ignored_kinematic_proxy) {
    Query query;
    if (!query_from_def(batch->physics, def, ignored_kinematic_proxy, &query)) {
        return FAIL_IN("query");
    }
    if (!query_batch_prepare(batch) || !ARRAY_PUSH(batch->pending, query)) {
        return false;
    }
    batch->overlap_count += def->kind == KEEL_OVERLAP;
    return true;
}

// The readback includes the overlap buffer's whole capacity, so that an overflow costs one more read and never two.
static void launch_queries(QueryBatch *batch, Readback *readback, bool even_if_halted, uint32_t overlaps_wanted) {
    Device *device = batch->physics->device;
    AppendBuffer *overlaps = &batch->overlaps;
    uint32_t count = batch->pending.count, room = MAX(overlaps->capacity, overlaps_wanted);
    buffer_reserve(device, &batch->queries, count * sizeof(Query));
    buffer_reserve(device, &batch->hits, count * sizeof(QueryHit));
    buffer_write(device, &batch->queries, 0, batch->pending.items, count * sizeof(Query));
    overlaps->inline_count = batch->overlap_count ? room : 0;
    append_buffer_open(overlaps, device, room);
    PhysicsView world = physics_view(batch->physics);
    LAUNCH(batch->program, "answer_queries", count, world.tick, NAMED(always, even_if_halted), count,
           COLLISION_WORLD_BUFFERS(world), &batch->queries, &batch->hits, NAMED(capacity, room), &overlaps->buffer);
    batch->hit_offset = readback_add(readback, &batch->hits, count * sizeof(QueryHit));
    append_buffer_send(overlaps, readback);
}

static uint32_t overlaps_guess(const QueryBatch *batch) {
    return MIN_OVERLAPS + BODIES_PER_OVERLAP * batch->overlap_count;
}

void query_batch_send(QueryBatch *batch, Readback *readback) {
    if (batch->pending.count) {
        launch_queries(batch, readback, false, overlaps_guess(batch));
    }
}

static bool launch_and_read(QueryBatch *batch, uint32_t overlaps_wanted) {
    readback_begin(&batch->own_readback, batch->physics->device);
    launch_queries(batch, &batch->own_readback, true, overlaps_wanted);
    return readback_read(&batch->own_readback);
}

// A Shell sort, because qsort allocates.
static void sort_bodies(keel_body *bodies, uint32_t count) {
    for (uint32_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (uint32_t i = gap; i < count; i++) {
            keel_body body = bodies[i];
            uint32_t place = i;
            for (; place >= gap && bodies[place - gap].id > body.id; place -= gap) {
                bodies[place] = bodies[place - gap];
            }
            bodies[place] = body;
        }
    }
}

static uint32_t sort_unique(keel_body *bodies, uint32_t count) {
    sort_bodies(bodies, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bodies[i].id != (kept ? bodies[kept - 1].id : 0)) {
            bodies[kept++] = bodies[i];
        }
    }
    return kept;
}

static void add_body(QueryBatch *batch, QueryResult *result, uint32_t index) {
    batch->bodies.items[result->bodies.first + result->bodies.count++] = physics_body_id(batch->physics, index);
}

// Gives each query its range of `bodies`, by a counting sort. The caller has reserved the room.
static void group_results(QueryBatch *batch, const QueryHit *hits, const QueryOverlap *overlaps, uint32_t found) {
    QueryResult *results = batch->results.items;
    uint32_t count = batch->pending.count;
    for (uint32_t i = 0; i < count; i++) {
        results[i] = (QueryResult){hits[i], {.count = hits[i].body != 0}};
    }
    for (uint32_t i = 0; i < found; i++) {
        results[overlaps[i].query].bodies.count++;
    }
    for (uint32_t i = 0, first = 0; i < count; i++) {
        uint32_t room = results[i].bodies.count;
        results[i].bodies = (Span){first, 0};
        first += room;
        if (hits[i].body) {
            add_body(batch, &results[i], hits[i].body);
        }
    }
    for (uint32_t i = 0; i < found; i++) {
        add_body(batch, &results[overlaps[i].query], overlaps[i].body);
    }
    for (uint32_t i = 0; i < count; i++) {
        Span *run = &results[i].bodies;
        run->count = sort_unique(batch->bodies.items + run->first, run->count);
    }
}

bool query_batch_collect(QueryBatch *batch, Readback *readback) {
    uint32_t count = batch->pending.count;
    if (count) {
        uint32_t found = ((const AppendBufferHeader *)readback_at(readback, batch->overlaps.offset))->count;
        if (found > batch->overlaps.capacity) {
            if (!launch_and_read(batch, found + MIN(found / 2, UINT32_MAX - found))) {
                return false;
            }
            readback = &batch->own_readback;
        }
        const QueryOverlap *overlaps = append_buffer_collect(&batch->overlaps, readback, &found);
        if (!overlaps || !ARRAY_RESERVE(batch->results, count) ||
            !ARRAY_RESERVE(batch->bodies, (size_t)count + found)) {
            return false;
        }
        group_results(batch, readback_at(readback, batch->hit_offset), overlaps, found);
    }
    batch->results.count = count;
    batch->pending.count = batch->overlap_count = 0;
    return true;
}

bool query_batch_run(QueryBatch *batch) {
    return launch_and_read(batch, overlaps_guess(batch)) && query_batch_collect(batch, &batch->own_readback);
}

QueryAnswer query_batch_answer(const QueryBatch *batch, uint32_t index) {
    const QueryResult *result = &batch->results.items[index];
    keel_hit hit = KEEL_HIT;
    hit.piece = result->hit.piece;
    hit.point = keel_vec3_load(result->hit.point);
    hit.normal = keel_vec3_load(result->hit.normal);
    hit.fraction = result->hit.fraction;
    hit.started_inside = result->hit.started_inside;
    return (QueryAnswer){hit, batch->bodies.items + result->bodies.first, result->bodies.count};
}

void query_batch_free(QueryBatch *batch) {
    buffer_free(&batch->queries);
    buffer_free(&batch->hits);
    append_buffer_free(&batch->overlaps);
    readback_free(&batch->own_readback);
    free(batch->pending.items);
    free(batch->results.items);
    free(batch->bodies.items);
}
