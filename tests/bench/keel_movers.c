// The character benchmark for Keel, with no models. The characters also block and push each other, which Jolt's do not.
#include "tests/bench/movers.h"

#include "base/memory.h"
#include "keel/keel.h"
#include "world/world.h"

#include <string.h>

struct Movers {
    keel_world *world;
    keel_character *characters;
    uint32_t count;
};

static bool populate(Movers *movers, const Terrain *terrain) {
    keel_body_def ground = KEEL_BODY_DEFAULTS, crate = KEEL_BODY_DEFAULTS;
    ground.type = KEEL_STATIC;
    ground.shape =
        keel_mesh(movers->world, terrain->vertices, terrain->vertex_count, terrain->indices, terrain->triangle_count);
    crate.shape = keel_box(terrain->crate_size, terrain->crate_size, terrain->crate_size);
    crate.density = terrain->crate_density;
    bool ok = keel_body_add(movers->world, &ground).id;
    for (uint32_t i = 0; ok && i < terrain->crate_count; i++) {
        crate.position = terrain->crates[i];
        ok = keel_body_add(movers->world, &crate).id;
    }
    for (uint32_t i = 0; ok && i < terrain->mover_count; i++) {
        keel_character_def def = {sizeof def, .position = terrain->movers[i]};
        movers->characters[i] = keel_character_add(movers->world, &def);
        ok = movers->characters[i].id;
    }
    return ok;
}

Movers *movers_create(const Terrain *terrain) {
    Movers *movers = NEW(Movers, 1);
    if (!movers) {
        return NULL;
    }
    *movers = (Movers){keel_world_create(&KEEL_WORLD_DEFAULTS), NEW(keel_character, terrain->mover_count),
                       terrain->mover_count};
    if (!movers->world || !movers->characters || !populate(movers, terrain)) {
        movers_destroy(movers);
        return NULL;
    }
    if (terrain->times_moves) {
        world_start_profile(movers->world);
    }
    return movers;
}

bool movers_step(Movers *movers, uint32_t tick) {
    keel_input input = KEEL_INPUT_DEFAULTS;
    for (uint32_t i = 0; i < movers->count; i++) {
        input.move = steering_direction(i, tick);
        if (!keel_character_set_input(movers->world, movers->characters[i], &input)) {
            return false;
        }
    }
    return keel_world_step(movers->world);
}

double movers_move_seconds(const Movers *movers) {
    const Profile *profile = world_profile(movers->world);
    for (uint32_t i = 0; i < profile->count; i++) {
        if (strcmp(profile->names[i], "mover") == 0) {
            return profile->seconds[i];
        }
    }
    return 0;
}

bool movers_feet(Movers *movers, uint32_t mover, keel_vec3 *feet) {
    keel_character_state state = KEEL_CHARACTER_STATE;
    bool is_grounded = keel_character_get(movers->world, movers->characters[mover], &state) && state.grounded;
    *feet = state.position;
    return is_grounded;
}

void movers_destroy(Movers *movers) {
    keel_world_destroy(movers->world);
    free(movers->characters);
    free(movers);
}
