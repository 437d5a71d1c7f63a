// The public calls on queries: the caller's structs here, the work in physics.
#include "asset/definitions.h"
#include "world/state.h"

#include <string.h>

// The caller's hits may be shorter than ours, so the first one's size is also the step from one to the next.
static bool write_answer(const Answer *answer, keel_hit *hits, uint32_t capacity, uint32_t *count) {
    keel_hit hit = KEEL_HIT;
    if (capacity && !definition_write(hits, &hit, "keel_hit")) {
        return false;
    }
    for (uint32_t i = 0; i < MIN(answer->count, capacity); i++) {
        hit = answer->hit;
        hit.size = hits->size;
        hit.body = answer->bodies[i];
        memcpy((char *)hits + (size_t)i * hit.size, &hit, hit.size);
    }
    if (count) {
        *count = answer->count;
    }
    return true;
}

keel_ticket keel_query_ask(keel_world *world, const keel_query_def *given) {
    keel_query_def def = KEEL_QUERY_DEFAULTS;
    return definition_read(&def, given, "keel_query_def") ? queries_ask(world->queries, &def) : (keel_ticket){0};
}

bool keel_query_answer(const keel_world *world, keel_ticket ticket, keel_hit *hits, uint32_t capacity,
                       uint32_t *count) {
    Answer answer;
    return queries_answer(world->queries, ticket, &answer) && write_answer(&answer, hits, capacity, count);
}

bool keel_query_now(keel_world *world, const keel_query_def *given, keel_hit *hits, uint32_t capacity,
                    uint32_t *count) {
    keel_query_def def = KEEL_QUERY_DEFAULTS;
    Answer answer;
    return definition_read(&def, given, "keel_query_def") && queries_ask_now(world->queries, &def, &answer) &&
           write_answer(&answer, hits, capacity, count);
}

bool keel_body_watch(keel_world *world, keel_body body, bool watched) {
    uint32_t index = physics_body_index(world->physics, body);
    return index && queries_watch(world->queries, index, watched);
}
