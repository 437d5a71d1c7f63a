// The public calls on events.
#include "asset/definitions.h"
#include "world/state.h"

uint32_t keel_event_count(const keel_world *world) {
    uint32_t count;
    physics_events(world->physics, &count);
    return count;
}

bool keel_event_get(const keel_world *world, uint32_t index, keel_event *event) {
    uint32_t count;
    const keel_event *events = physics_events(world->physics, &count);
    if (index >= count) {
        return FAIL("there is no event %u: the last tick had %u", index, count);
    }
    keel_event result = events[index];
    if (crowd_owner(world->crowd, result.body_a).id) {
        result.body_a = events[index].body_b;
        result.body_b = events[index].body_a;
        result.normal = (keel_vec3){-result.normal.x, -result.normal.y, -result.normal.z};
    }
    result.character = crowd_owner(world->crowd, result.body_b);
    result.body_b.id = result.character.id ? 0 : result.body_b.id;
    return definition_write(event, &result, "keel_event");
}
