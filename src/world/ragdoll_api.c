// The public calls on ragdolls.
#include "character/hulls.h"
#include "world/state.h"

bool keel_character_set_ragdoll(keel_world *world, keel_character character, bool is_limp) {
    REFUSE_NULL(world, false);
    Member *member = crowd_member(world->crowd, character);
    return member && ragdoll_set(world->crowd, member, is_limp);
}

keel_body keel_character_limb(keel_world *world, keel_character character, const char *bone) {
    REFUSE_NULL(world, (keel_body){0});
    const Member *member = crowd_member(world->crowd, character);
    return member ? ragdoll_limb(world->crowd, member, bone) : (keel_body){0};
}
