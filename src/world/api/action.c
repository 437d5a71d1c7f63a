// The public calls on reactions and own states.
#include "keel/action.h"

#include "world/world_internal.h"

static bool layer_check(keel_layer layer) {
    return (unsigned)layer < OWN_STATE_LAYERS || FAIL("layer: must be KEEL_LAYER_IDLE or KEEL_LAYER_LOCOMOTION");
}

bool keel_character_react(keel_world *world, keel_character character, const char *reaction) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    uint32_t number =
        found ? rig_find_action(&found->asset->rig, KIND_REACTION, reaction ? reaction : DEFAULT_REACTION) : NO_INDEX;
    if (number != NO_INDEX) {
        found->controls.reaction = number;
    }
    return number != NO_INDEX;
}

bool keel_character_set_own_state(keel_world *world, keel_character character, keel_layer layer, const char *state) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    character = IMPORTED(world, character);
    Character *found = characters_find(world->characters, character);
    return found && layer_check(layer) && own_state_find(&found->asset->rig, layer, state, &found->own_states[layer]);
}

bool keel_character_get_own_state(const keel_world *world, keel_character character, keel_layer layer,
                                  const char **state) {
    REFUSE_NULL(world, false);
    REFUSE_NULL(state, false);
    character = IMPORTED(world, character);
    const Character *found = characters_find(world->characters, character);
    if (!found || !layer_check(layer)) {
        return false;
    }
    *state = own_state_name(&found->asset->rig, found->own_states[layer]);
    return true;
}
