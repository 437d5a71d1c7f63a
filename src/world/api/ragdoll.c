// The public calls on ragdolls.

#include "world/world_internal.h"

bool keel_character_set_ragdoll(keel_world *world, keel_character character, bool is_limp) {
    REFUSE_NULL(world, false);
    Character *found = characters_find(world->characters, character);
    return found && ragdoll_set(world->characters, found, is_limp);
}

keel_body keel_character_limb(keel_world *world, keel_character character, const char *bone) {
    REFUSE_NULL(world, (keel_body){0});
    const Character *found = characters_find(world->characters, character);
    return found ? ragdoll_limb(world->characters, found, bone) : (keel_body){0};
}
