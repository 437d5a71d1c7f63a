// The public calls on events. Physics events are listed first, then characters' events.
#include "def/definitions.h"
#include "world/world_internal.h"

uint32_t keel_event_count(const keel_world *world) {
    REFUSE_NULL(world, 0);
    uint32_t of_bodies, of_characters;
    physics_events(world->physics, &of_bodies);
    characters_events(world->characters, &of_characters);
    return of_bodies + of_characters;
}

// If either body is a character's kinematic proxy, it is made body b and reported as that character.
static keel_event resolve_character(const keel_world *world, keel_event event) {
    if (characters_owner_of(world->characters, event.body_a).character.id) {
        keel_body kinematic_proxy = event.body_a;
        event.body_a = event.body_b;
        event.body_b = kinematic_proxy;
        event.normal = (keel_vec3){-event.normal.x, -event.normal.y, -event.normal.z};
    }
    BodyOrCharacter owner = characters_owner_of(world->characters, event.body_b);
    event.body_b = owner.body;
    event.character = owner.character;
    return event;
}

bool keel_event_get(const keel_world *world, uint32_t index, keel_event *event) {
    REFUSE_NULL(world, false);
    uint32_t of_bodies, of_characters;
    const keel_event *bodies = physics_events(world->physics, &of_bodies),
                     *character_events = characters_events(world->characters, &of_characters);
    if (index >= of_bodies + of_characters) {
        return FAIL("there is no event %u: the last tick had %u", index, of_bodies + of_characters);
    }
    keel_event result =
        index < of_bodies ? resolve_character(world, bodies[index]) : character_events[index - of_bodies];
    result.body_a = EXPORTED(world, result.body_a);
    result.body_b = EXPORTED(world, result.body_b);
    result.character = EXPORTED(world, result.character);
    result.joint = EXPORTED(world, result.joint);
    result.victim = EXPORTED(world, result.victim);
    return definition_write(event, &result, "keel_event");
}
