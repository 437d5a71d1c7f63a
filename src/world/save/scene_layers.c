// A scene gives its collision layers their bits in order, so an edit can renumber them. A save's are matched by name.
#include "world/particle/particle_system.h"
#include "world/save/scene_match.h"

void scene_layers_match(SceneMatch *match, const SceneOrigin *origin) {
    bool is_mapped[MAX_LAYERS] = {0}, is_taken[MAX_LAYERS] = {0};
    // Any other layer keeps its bit if it can, as a renamed one should, and otherwise takes the highest that is free.
    enum { BY_NAME, BY_BIT, BY_ROOM, PASSES };
    for (int pass = 0; pass < PASSES; pass++) {
        for (uint32_t from = 0; from < MAX_LAYERS; from++) {
            uint64_t key = match->saved_layer_keys[from];
            for (uint8_t to = MAX_LAYERS; !is_mapped[from] && to-- > 0;) {
                bool fits = pass == BY_NAME ? key && key == origin->layer_keys[to] : pass == BY_ROOM || from == to;
                if (fits && !is_taken[to]) {
                    match->layers.new_bit[from] = to;
                    is_mapped[from] = is_taken[to] = true;
                }
            }
        }
    }
}

bool scene_layers_differ(const SceneMatch *match) {
    bool differ = false;
    for (uint32_t bit = 0; bit < MAX_LAYERS; bit++) {
        differ |= match->layers.new_bit[bit] != bit;
    }
    return differ;
}

bool scene_layers_apply(const SceneMatch *match, keel_world *world) {
    if (!scene_layers_differ(match)) {
        return true;
    }
    for (uint32_t i = 1; i < physics_body_end(world->physics); i++) {
        if (!physics_body_id(world->physics, i).id) {
            continue;
        }
        const keel_body_def *def = physics_body_def(world->physics, i);
        uint32_t layers = layer_map_apply(&match->layers, def->layers);
        uint32_t collides_with = layer_map_apply(&match->layers, def->collides_with);
        if ((layers != def->layers || collides_with != def->collides_with) &&
            !physics_set_layers(world->physics, i, layers, collides_with)) {
            return false;
        }
    }
    world_map_carried_layers(world, &match->layers);
    particles_map_layers(world->particles, &match->layers);
    return characters_map_layers(world->characters, &match->layers);
}
