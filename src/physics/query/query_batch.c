#include "physics/query/query_batch.h"

#include "base/vector.h"
#include "kernels/compute/append_buffer.h"
#include "physics/query/query_def.h"

extern const EmbeddedFile physics_kernels[];

enum { LEAST_OVERLAPS = 256, BODIES_PER_OVERLAP = 4 };

bool query_batch_prepare(QueryBatch *batch) {
    if (!batch->program) {
        bool is_flat = physics_view(batch->physics).dimensions == 2;
        ProgramDef program = {"query", physics_kernels, "kernels/physics/query/query.cl",
                              is_flat ? "-DDIMENSIONS=2" : "-DDIMENSIONS=3"};
        batch->program = program_load(batch->device, &program);
        batch->overlaps.item_size = sizeof(QueryOverlap);
    }
    return batch->program != NULL;
}

bool query_batch_add(QueryBatch *batch, const keel_query_def *def, uint32_t ignored_kinematic_proxy) {
    Query query;
    if (!query_from_def(batch->physics, def, ignored_kinematic_proxy, &query)) {
        return FAIL_IN("query");
    }
    if (!query_batch_prepare(batch) || !ARRAY_PUSH(batch->asked, query)) {
        return false;
    }
    batch->overlap_count += def->kind == KEEL_OVERLAP;
    return true;
}

// The report carries all that the outbox has room for, so that an overflow costs one more read and never two.
static void launch(QueryBatch *batch, Readback *readback, bool even_if_halted, uint32_t overlaps_wanted) {
    Device *device = batch->device;
    AppendBuffer *overlaps = &batch->overlaps;
    uint32_t count = batch->asked.count, room = MAX(overlaps->capacity, overlaps_wanted);
    buffer_reserve(device, &batch->query_buffer, count * sizeof(Query));
    buffer_reserve(device, &batch->hit_buffer, count * sizeof(QueryHit));
    buffer_write(device, &batch->query_buffer, 0, batch->asked.items, count * sizeof(Query));
    overlaps->inline_count = batch->overlap_count ? room : 0;
    append_buffer_open(overlaps, device, room);
    PhysicsView world = physics_view(batch->physics);
    LAUNCH(batch->program, "answer_queries", count, world.tick, even_if_halted, count, COLLISION_WORLD_BUFFERS(world),
           &batch->query_buffer, &batch->hit_buffer, room, &overlaps->buffer);
    batch->hit_offset = readback_add(readback, &batch->hit_buffer, count * sizeof(QueryHit));
    append_buffer_send(overlaps, readback);
}

static uint32_t overlaps_guess(const QueryBatch *batch) {
    return LEAST_OVERLAPS + BODIES_PER_OVERLAP * batch->overlap_count;
}

void query_batch_send(QueryBatch *batch, Readback *readback) {
    if (batch->asked.count) {
        launch(batch, readback, false, overlaps_guess(batch));
    }
}

static bool launch_and_read(QueryBatch *batch, uint32_t overlaps_wanted) {
    readback_begin(&batch->own_report, batch->device);
    launch(batch, &batch->own_report, true, overlaps_wanted);
    return readback_read(&batch->own_report);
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

static uint32_t keep_each_once(keel_body *bodies, uint32_t count) {
    sort_bodies(bodies, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bodies[i].id != (kept ? bodies[kept - 1].id : 0)) {
            bodies[kept++] = bodies[i];
        }
    }
    return kept;
}

static void add_body(QueryBatch *batch, Outcome *outcome, uint32_t index) {
    batch->bodies.items[outcome->bodies.first + outcome->bodies.count++] = physics_body_id(batch->physics, index);
}

// Gives each query a run of bodies. There is room for them all.
static void file_outcomes(QueryBatch *batch, const QueryHit *hits, const QueryOverlap *overlaps, uint32_t found) {
    Outcome *outcomes = batch->outcomes.items;
    uint32_t count = batch->asked.count;
    for (uint32_t i = 0; i < count; i++) {
        outcomes[i] = (Outcome){hits[i], {.count = hits[i].body != 0}};
    }
    for (uint32_t i = 0; i < found; i++) {
        outcomes[overlaps[i].query].bodies.count++;
    }
    for (uint32_t i = 0, first = 0; i < count; i++) {
        uint32_t room = outcomes[i].bodies.count;
        outcomes[i].bodies = (Span){first, 0};
        first += room;
        if (hits[i].body) {
            add_body(batch, &outcomes[i], hits[i].body);
        }
    }
    for (uint32_t i = 0; i < found; i++) {
        add_body(batch, &outcomes[overlaps[i].query], overlaps[i].body);
    }
    for (uint32_t i = 0; i < count; i++) {
        Span *run = &outcomes[i].bodies;
        run->count = keep_each_once(batch->bodies.items + run->first, run->count);
    }
}

bool query_batch_collect(QueryBatch *batch, Readback *readback) {
    uint32_t count = batch->asked.count;
    if (count) {
        uint32_t found = ((const AppendBufferHeader *)readback_at(readback, batch->overlaps.offset))->count;
        if (found > batch->overlaps.capacity) {
            if (!launch_and_read(batch, found + MIN(found / 2, UINT32_MAX - found))) {
                return false;
            }
            readback = &batch->own_report;
        }
        const QueryOverlap *overlaps = append_buffer_collect(&batch->overlaps, readback, &found);
        if (!overlaps || !ARRAY_RESERVE(batch->outcomes, count) ||
            !ARRAY_RESERVE(batch->bodies, (size_t)count + found)) {
            return false;
        }
        file_outcomes(batch, readback_at(readback, batch->hit_offset), overlaps, found);
    }
    batch->outcomes.count = count;
    batch->asked.count = batch->overlap_count = 0;
    return true;
}

bool query_batch_run(QueryBatch *batch) {
    return launch_and_read(batch, overlaps_guess(batch)) && query_batch_collect(batch, &batch->own_report);
}

Answer query_batch_answer(const QueryBatch *batch, uint32_t index) {
    const Outcome *outcome = &batch->outcomes.items[index];
    keel_hit hit = KEEL_HIT;
    hit.piece = outcome->hit.piece;
    hit.point = keel_vec3_load(outcome->hit.point);
    hit.normal = keel_vec3_load(outcome->hit.normal);
    hit.fraction = outcome->hit.fraction;
    hit.started_inside = outcome->hit.started_inside;
    return (Answer){hit, batch->bodies.items + outcome->bodies.first, outcome->bodies.count};
}

void query_batch_free(QueryBatch *batch) {
    buffer_free(&batch->query_buffer);
    buffer_free(&batch->hit_buffer);
    append_buffer_free(&batch->overlaps);
    readback_free(&batch->own_report);
    free(batch->asked.items);
    free(batch->outcomes.items);
    free(batch->bodies.items);
}
