// The public calls on events: the physics' come first, and then the characters'.
#include "def/definitions.h"
#include "world/state.h"

uint32_t keel_event_count(const keel_world *world) {
    REFUSE_NULL(world, 0);
    uint32_t of_bodies, of_characters;
    physics_events(world->physics, &of_bodies);
    characters_events(world->characters, &of_characters);
    return of_bodies + of_characters;
}

// A character takes the place of body b.
static keel_event name_character(const keel_world *world, keel_event event) {
    if (characters_owner_of(world->characters, event.body_a).character.id) {
        keel_body kinematic_proxy = event.body_a;
        event.body_a = event.body_b;
        event.body_b = kinematic_proxy;
        event.normal = (keel_vec3){-event.normal.x, -event.normal.y, -event.normal.z};
    }
    BodyOrCharacter party = characters_owner_of(world->characters, event.body_b);
    event.body_b = party.body;
    event.character = party.character;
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
    keel_event result = index < of_bodies ? name_character(world, bodies[index]) : character_events[index - of_bodies];
    return definition_write(event, &result, "keel_event");
}
