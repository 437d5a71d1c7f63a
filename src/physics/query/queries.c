// Hands out tickets for deferred queries, and runs immediate ones.
#include "physics/query/queries.h"

#include "base/hash.h"
#include "physics/query/query_watch.h"
#include "platform/platform.h"

#include <inttypes.h>

struct Queries {
    Device *device;
    Physics *physics;
    QueryBatch ticketed, immediate;
    WatchList watched;
    uint64_t world_stamp;   // identifies this world in its tickets
    uint64_t first_waiting; // tickets count up from 1, and all before this one have been answered
};

Queries *queries_create(Device *device, Physics *physics) {
    Queries *queries = NEW(Queries, 1);
    if (queries) {
        // The address tells live worlds apart, and the time tells a world from one that was there before.
        uintptr_t address = (uintptr_t)queries;
        double now = platform_now();
        *queries = (Queries){.device = device,
                             .physics = physics,
                             .ticketed = {.physics = physics},
                             .immediate = {.physics = physics},
                             .watched = {.physics = physics},
                             .world_stamp = HASH_VALUE(HASH_VALUE(HASH_START, address), now),
                             .first_waiting = 1};
    }
    return queries;
}

void queries_destroy(Queries *queries) {
    if (!queries) {
        return;
    }
    device_finish(queries->device);
    query_batch_free(&queries->ticketed);
    query_batch_free(&queries->immediate);
    watch_list_free(&queries->watched);
    free(queries);
}

bool queries_begin_read_only(const Queries *queries) {
    return watch_list_is_current(&queries->watched);
}

void queries_end_read_only(Queries *queries, bool was_unedited) {
    if (was_unedited) {
        watch_list_mark_current(&queries->watched);
    }
}

bool queries_prepare(Queries *queries) {
    return query_batch_prepare(&queries->ticketed);
}

keel_ticket queries_ask(Queries *queries, const keel_query_def *def, uint32_t ignored_kinematic_proxy) {
    keel_ticket ticket = {queries->first_waiting + queries->ticketed.pending.count, queries->world_stamp};
    bool was_unedited = queries_begin_read_only(queries); // loading a program launches its kernels
    bool ok = query_batch_add(&queries->ticketed, def, ignored_kinematic_proxy);
    queries_end_read_only(queries, was_unedited);
    return ok ? ticket : (keel_ticket){0};
}

bool queries_answer(const Queries *queries, keel_ticket ticket, QueryAnswer *answer) {
    const QueryBatch *batch = &queries->ticketed;
    uint64_t first_kept = queries->first_waiting - batch->results.count;
    if (ticket.id == 0) {
        return FAIL("the ticket is empty: its query was refused, or never asked");
    }
    if (ticket.world != queries->world_stamp || ticket.id >= queries->first_waiting + batch->pending.count) {
        return FAIL("ticket %" PRIu64 " is not from this world", ticket.id);
    }
    if (ticket.id >= queries->first_waiting) {
        return FAIL("ticket %" PRIu64 " has no answer yet: step the world first, or use keel_query_now", ticket.id);
    }
    if (ticket.id < first_kept) {
        return FAIL("ticket %" PRIu64 " has expired: an answer lasts only until the next tick ends", ticket.id);
    }
    *answer = query_batch_answer(batch, (uint32_t)(ticket.id - first_kept));
    return true;
}

bool queries_ask_now(Queries *queries, const keel_query_def *def, uint32_t ignored_kinematic_proxy,
                     QueryAnswer *answer) {
    QueryBatch *batch = &queries->immediate;
    batch->pending.count = batch->overlap_count = 0;
    bool was_unedited = queries_begin_read_only(queries);
    bool ok = query_batch_add(batch, def, ignored_kinematic_proxy) && physics_apply_edits(queries->physics) &&
              query_batch_run(batch);
    queries_end_read_only(queries, was_unedited);
    if (ok) {
        *answer = query_batch_answer(batch, 0);
    }
    return ok;
}

bool queries_watch(Queries *queries, uint32_t index, bool watched) {
    return watch_list_set(&queries->watched, index, watched);
}

bool queries_get_body(Queries *queries, uint32_t index, keel_body_state *state) {
    const WatchedBody *watched = watch_list_last(&queries->watched, index);
    if (!watched || !watch_list_is_current(&queries->watched)) {
        return physics_get_body(queries->physics, index, state);
    }
    *state = physics_body_state(queries->physics, index, &watched->pose, &watched->motion, watched->activity);
    return true;
}

const WatchedBody *queries_last_body(const Queries *queries, uint32_t index) {
    return watch_list_last(&queries->watched, index);
}

bool queries_enqueue(Queries *queries, Readback *readback, const StageTimer *timer) {
    query_batch_send(&queries->ticketed, readback);
    watch_list_send(&queries->watched, readback);
    if (queries->ticketed.pending.count || queries->watched.watches.count) {
        stage_mark(timer, "queries");
    }
    return true;
}

bool queries_conclude(Queries *queries, Readback *readback) {
    if (!query_batch_collect(&queries->ticketed, readback)) {
        return false;
    }
    watch_list_collect(&queries->watched, readback);
    queries->first_waiting += queries->ticketed.results.count;
    return true;
}
