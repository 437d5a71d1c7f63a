// The public calls on queries. They convert the caller's structs, and the physics module does the rest.
#include "def/definitions.h"
#include "world/world_internal.h"

#include <string.h>

static bool read_def(const keel_world *world, const keel_query_def *given, keel_query_def *def,
                     uint32_t *ignored_body) {
    *def = KEEL_QUERY_DEFAULTS;
    if (!definition_read(def, given, "keel_query_def")) {
        return false;
    }
    def->ignore = IMPORTED(world, def->ignore);
    def->ignore_character = IMPORTED(world, def->ignore_character);
    const Character *ignored =
        def->ignore_character.id ? characters_find(world->characters, def->ignore_character) : NULL;
    *ignored_body = ignored ? ignored->mover.body : 0;
    return ignored || !def->ignore_character.id || FAIL_IN("query: ignore_character");
}

// The caller's keel_hit may be an older, shorter struct, so the first one's size is the array's stride.
static bool write_answer(const keel_world *world, const QueryAnswer *answer, keel_hit *hits, uint32_t capacity,
                         uint32_t *count) {
    keel_hit hit = KEEL_HIT;
    if (capacity && !definition_write(hits, &hit, "keel_hit")) {
        return false;
    }
    for (uint32_t i = 0; i < MIN(answer->count, capacity); i++) {
        hit = answer->hit;
        hit.size = hits->size;
        BodyOrCharacter owner = characters_owner_of(world->characters, answer->bodies[i]);
        hit.body = EXPORTED(world, owner.body);
        hit.character = EXPORTED(world, owner.character);
        memcpy((char *)hits + (size_t)i * hit.size, &hit, hit.size);
    }
    if (count) {
        *count = answer->count;
    }
    return true;
}

keel_ticket keel_query_ask(keel_world *world, const keel_query_def *given) {
    BEGIN_CALL(world, CALL_READS, (keel_ticket){0});
    keel_query_def def;
    uint32_t ignored_body;
    return read_def(world, given, &def, &ignored_body) ? queries_ask(world->queries, &def, ignored_body)
                                                       : (keel_ticket){0};
}

bool keel_query_answer(const keel_world *world, keel_ticket ticket, keel_hit *hits, uint32_t capacity,
                       uint32_t *count) {
    REFUSE_NULL(world, false);
    QueryAnswer answer;
    return queries_answer(world->queries, ticket, &answer) && write_answer(world, &answer, hits, capacity, count);
}

bool keel_query_now(keel_world *world, const keel_query_def *given, keel_hit *hits, uint32_t capacity,
                    uint32_t *count) {
    BEGIN_CALL(world, CALL_READS, false);
    keel_query_def def;
    uint32_t ignored_body;
    QueryAnswer answer;
    return read_def(world, given, &def, &ignored_body) &&
           queries_ask_now(world->queries, &def, ignored_body, &answer) &&
           write_answer(world, &answer, hits, capacity, count);
}

bool keel_body_watch(keel_world *world, keel_body body, bool watched) {
    BEGIN_CALL(world, CALL_READS, false);
    body = IMPORTED(world, body);
    uint32_t index = physics_body_index(world->physics, body);
    return index && queries_watch(world->queries, index, watched);
}
