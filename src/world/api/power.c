// The public calls on powered ragdolls.
#include "def/definitions.h"
#include "world/world_internal.h"

bool keel_character_power_ragdoll(keel_world *world, keel_character character, const char *bone,
                                  const keel_ragdoll_power *given) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    Character *found = characters_find(world->characters, IMPORTED(world, character));
    keel_ragdoll_power power = KEEL_RAGDOLL_POWER_DEFAULTS;
    return found && definition_read(&power, given, "keel_ragdoll_power") &&
           power_set(world->characters, found, bone, &power);
}

bool keel_character_release_ragdoll(keel_world *world, keel_character character, const char *bone, float blend_time) {
    BEGIN_CALL(world, CALL_CHANGES, false);
    Character *found = characters_find(world->characters, IMPORTED(world, character));
    return found && power_release(world->characters, found, bone, blend_time);
}

bool keel_character_get_ragdoll_power(keel_world *world, keel_character character, const char *bone,
                                      keel_ragdoll_power *power) {
    BEGIN_CALL(world, CALL_READS, false);
    const Character *found = characters_find(world->characters, IMPORTED(world, character));
    keel_ragdoll_power result;
    return found && power_get(world->characters, found, bone, &result) &&
           definition_write(power, &result, "keel_ragdoll_power");
}
