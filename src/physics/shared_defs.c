// Keeps each body's definition. It is most of a body's size on the host, and a large world has few kinds of body, so
// equal definitions that are set at about the same time share one copy.
#include "base/hash.h"
#include "physics/physics_internal.h"

typedef struct SharedDef {
    keel_body_def def;
    uint32_t users, place; // the second is in `recent`
} SharedDef;

const keel_body_def *physics_body_def(const Physics *physics, uint32_t index) {
    static const keel_body_def none;
    const SharedDefs *defs = &physics->defs;
    return index < defs->of_body.capacity && defs->of_body.items[index] ? &defs->of_body.items[index]->def : &none;
}

bool shared_defs_reserve(Physics *physics, uint32_t body_end) {
    SharedDefs *defs = &physics->defs;
    defs->spare = defs->spare ? defs->spare : NEW(SharedDef, 1);
    return defs->spare && ARRAY_RESERVE(defs->of_body, body_end);
}

static void release(SharedDefs *defs, SharedDef *shared) {
    if (shared && --shared->users == 0) {
        if (defs->recent[shared->place] == shared) {
            defs->recent[shared->place] = NULL;
        }
        free(defs->spare);
        defs->spare = shared;
    }
}

void shared_def_set(Physics *physics, uint32_t body, const keel_body_def *given) {
    SharedDefs *defs = &physics->defs;
    keel_body_def def = *given;
    def.name = NULL;
    def.position = def.velocity = def.angular_velocity = (keel_vec3){0};
    def.rotation = (keel_quat){0, 0, 0, 1};
    def.user_data = 0;
    uint32_t place = (uint32_t)(hash_checksum((const char *)&def, sizeof def) % RECENT_DEFS);
    SharedDef *shared = defs->recent[place];
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): definitions are saved as bytes, so those must be equal
    if (!shared || memcmp(&shared->def, &def, sizeof def) != 0) {
        shared = defs->recent[place] = defs->spare;
        defs->spare = NULL;
        *shared = (SharedDef){def, 0, place};
    }
    physics->static_stamp += def.type == KEEL_STATIC;
    shared->users++;
    release(defs, defs->of_body.items[body]);
    defs->of_body.items[body] = shared;
}

void shared_defs_free(SharedDefs *defs) {
    for (uint32_t body = 0; body < defs->of_body.capacity; body++) {
        release(defs, defs->of_body.items[body]);
    }
    free(defs->spare);
    free(defs->of_body.items);
}
