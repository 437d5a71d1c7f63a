// Keel's characters, with no model. They also block and push each other, which Jolt's do not.
#include "tests/bench/movers.h"

#include "base/memory.h"
#include "keel/keel.h"
#include "world/world.h"

#include <string.h>

struct Walkers {
    keel_world *world;
    keel_character *characters;
    uint32_t count;
};

static bool fill(Walkers *walkers, const Yard *yard) {
    keel_body_def ground = KEEL_BODY_DEFAULTS, crate = KEEL_BODY_DEFAULTS;
    ground.type = KEEL_STATIC;
    ground.shape = keel_mesh(walkers->world, yard->vertices, yard->vertex_count, yard->indices, yard->triangle_count);
    crate.shape = keel_box(yard->crate_size, yard->crate_size, yard->crate_size);
    crate.density = yard->crate_density;
    bool ok = keel_body_add(walkers->world, &ground).id;
    for (uint32_t i = 0; ok && i < yard->crate_count; i++) {
        crate.position = yard->crates[i];
        ok = keel_body_add(walkers->world, &crate).id;
    }
    for (uint32_t i = 0; ok && i < yard->walker_count; i++) {
        keel_character_def def = {sizeof def, .position = yard->walkers[i]};
        walkers->characters[i] = keel_character_add(walkers->world, &def);
        ok = walkers->characters[i].id;
    }
    return ok;
}

Walkers *walkers_create(const Yard *yard) {
    Walkers *walkers = NEW(Walkers, 1);
    if (!walkers) {
        return NULL;
    }
    *walkers =
        (Walkers){keel_world_create(&KEEL_WORLD_DEFAULTS), NEW(keel_character, yard->walker_count), yard->walker_count};
    if (!walkers->world || !walkers->characters || !fill(walkers, yard)) {
        walkers_destroy(walkers);
        return NULL;
    }
    if (yard->times_moves) {
        world_start_profile(walkers->world);
    }
    return walkers;
}

bool walkers_step(Walkers *walkers, uint32_t tick) {
    keel_input input = KEEL_INPUT_DEFAULTS;
    for (uint32_t i = 0; i < walkers->count; i++) {
        input.move = yard_steer(i, tick);
        if (!keel_character_set_input(walkers->world, walkers->characters[i], &input)) {
            return false;
        }
    }
    return keel_world_step(walkers->world);
}

double walkers_moving_seconds(const Walkers *walkers) {
    const Profile *profile = world_profile(walkers->world);
    for (uint32_t i = 0; i < profile->count; i++) {
        if (strcmp(profile->names[i], "mover") == 0) {
            return profile->seconds[i];
        }
    }
    return 0;
}

bool walkers_feet(Walkers *walkers, uint32_t walker, keel_vec3 *feet) {
    keel_character_state state = KEEL_CHARACTER_STATE;
    bool stands = keel_character_get(walkers->world, walkers->characters[walker], &state) && state.grounded;
    *feet = state.position;
    return stands;
}

void walkers_destroy(Walkers *walkers) {
    keel_world_destroy(walkers->world);
    free(walkers->characters);
    free(walkers);
}
