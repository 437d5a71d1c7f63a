// The row that saves the states that the program has chosen for characters. They go by name, to survive edits.
#include "world/world_internal.h"

static void save(keel_world *world, ByteWriter *writer) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < characters_end(world->characters); slot++) {
        const uint32_t *states = characters_at(world->characters, slot)->own_states;
        count += (states[KEEL_LAYER_IDLE] != 0) + (states[KEEL_LAYER_LOCOMOTION] != 0);
    }
    BYTES_PUT(writer, count);
    for (uint32_t slot = 0; slot < characters_end(world->characters); slot++) {
        const Character *character = characters_at(world->characters, slot);
        for (uint32_t layer = 0; layer < OWN_STATE_LAYERS; layer++) {
            if (character->own_states[layer]) {
                BYTES_PUT(writer, slot);
                BYTES_PUT(writer, layer);
                bytes_put_text(writer, own_state_name(&character->asset->rig, character->own_states[layer]));
            }
        }
    }
}

static bool restore(keel_world *world, RestoreContext *from) {
    ByteReader *reader = &from->state;
    for (uint32_t left = bytes_get_count(reader, 2 * sizeof(uint32_t)); left > 0; left--) {
        uint32_t slot, layer;
        BYTES_GET(reader, slot);
        BYTES_GET(reader, layer);
        const char *name = bytes_get_text(reader);
        Character *character = slot < characters_end(world->characters) && layer < OWN_STATE_LAYERS
                                   ? characters_find(world->characters, characters_at(world->characters, slot)->id)
                                   : NULL;
        if (!character) {
            return FAIL("a state is for a character or a layer that does not exist");
        }
        if (!own_state_find(&character->asset->rig, layer, name, &character->own_states[layer])) {
            log_warning("character %u leaves its state: %s", slot + 1, keel_last_error());
        }
    }
    return bytes_ok(reader);
}

const WorldSystem own_state_system = {"own states",        .tag = "OWNS", .version = 1,
                                      .is_optional = true, .save = save,  .restore = restore};
