// Turns device events, which are unordered and about convex pieces, into sorted public events about bodies.
#include "base/vector.h"
#include "physics/physics_internal.h"

#include <inttypes.h>

static uint64_t body_pair_key(const DeviceEvent *device_event) {
    return (uint64_t)MIN(device_event->body_a, device_event->body_b) << 32 |
           MAX(device_event->body_a, device_event->body_b);
}

// Contact events sort first, grouped by body pair.
static int compare_device_events(const void *left, const void *right) {
    const DeviceEvent *a = left, *b = right;
    const struct {
        uint64_t a, b;
    } keys[] = {{a->kind > DEVICE_EVENT_END, b->kind > DEVICE_EVENT_END},
                {body_pair_key(a), body_pair_key(b)},
                {a->kind, b->kind},
                {a->proxy_a, b->proxy_a},
                {a->proxy_b, b->proxy_b},
                {a->body_a, b->body_a}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].a != keys[i].b) {
            return keys[i].a < keys[i].b ? -1 : 1;
        }
    }
    return 0;
}

// The body's id, or its last id if it was removed just before this tick and still has contacts to end.
static keel_body latest_id(const Physics *physics, uint32_t index) {
    return (keel_body){index ? public_id(index, (physics->bodies.items[index].generation - 1) | 1) : 0};
}

static bool add_event(Physics *physics, keel_event_type type, const DeviceEvent *device_event) {
    keel_event event = {.size = sizeof event,
                        .type = type,
                        .body_a = latest_id(physics, device_event->body_a),
                        .body_b = latest_id(physics, device_event->body_b),
                        .joint = physics_joint_id(physics, type == KEEL_EVENT_BREAK ? device_event->proxy_a : 0),
                        .point = keel_vec3_load(device_event->point),
                        .normal = keel_vec3_load(device_event->normal),
                        .speed = device_event->speed,
                        .impulse = device_event->impulse};
    return ARRAY_PUSH(physics->events.list, event);
}

// Merges the device events of one body pair into at most one begin, one hit and one end event.
static bool merge_contacts(Physics *physics, const DeviceEvent *first, const DeviceEvent *end, TouchingPair *touching) {
    uint32_t before = touching->count;
    DeviceEvent hit = {0};
    float impulse = 0;
    for (const DeviceEvent *device_event = first; device_event < end; device_event++) {
        touching->count += (device_event->kind == DEVICE_EVENT_BEGIN) - (device_event->kind == DEVICE_EVENT_END);
        if (device_event->kind == DEVICE_EVENT_HIT) {
            impulse += device_event->impulse;
            hit = device_event->speed > hit.speed ? *device_event : hit;
        }
    }
    hit.impulse = impulse;
    DeviceEvent separation = {.body_a = end[-1].body_a, .body_b = end[-1].body_b};
    // A body that crosses a sensor within the tick both begins and ends.
    bool began = before == 0 && first->kind == DEVICE_EVENT_BEGIN;
    return (!began || add_event(physics, KEEL_EVENT_BEGIN, first)) &&
           (hit.speed == 0 || add_event(physics, KEEL_EVENT_HIT, &hit)) &&
           ((before == 0 && !began) || touching->count > 0 || add_event(physics, KEEL_EVENT_END, &separation));
}

void events_settle(Events *events) {
    TouchingPair *all = events->touches.items;
    uint32_t old = 0, added = events->recent.count;
    for (uint32_t i = 0; i < events->touches.count; i++) {
        all[old] = all[i];
        old += all[i].count != 0;
    }
    events->touches.count = old + added;
    while (added > 0) {
        TouchingPair *place = &all[old + added - 1];
        bool is_old = old > 0 && all[old - 1].bodies > events->recent.items[added - 1].bodies;
        *place = is_old ? all[--old] : events->recent.items[--added];
    }
    events->recent.count = events->ended_count = 0;
}

static int compare_touches(const void *left, const void *right) {
    const TouchingPair *a = left, *b = right;
    return (a->bodies > b->bodies) - (a->bodies < b->bodies);
}

// The device events and the recent touches are both sorted, so one merge pass makes the new list of those.
static bool merge_all_contacts(Physics *physics, const DeviceEvent *device_events, uint32_t count) {
    Events *events = &physics->events;
    size_t most_recent = (size_t)events->recent.count + count;
    if (!ARRAY_RESERVE(events->spare, most_recent) ||
        !ARRAY_RESERVE(events->touches, events->touches.count + most_recent)) {
        return false;
    }
    TouchingPair *merged = events->spare.items;
    uint32_t old = 0, kept = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        TouchingPair touching = {.bodies = body_pair_key(&device_events[first])};
        while (end < count && body_pair_key(&device_events[end]) == touching.bodies) {
            end++;
        }
        for (; old < events->recent.count && events->recent.items[old].bodies <= touching.bodies; old++) {
            *(events->recent.items[old].bodies == touching.bodies ? &touching : &merged[kept++]) =
                events->recent.items[old];
        }
        TouchingPair *settled =
            bsearch(&touching, events->touches.items, events->touches.count, sizeof touching, compare_touches);
        if (!merge_contacts(physics, device_events + first, device_events + end, settled ? settled : &touching)) {
            return false;
        }
        events->ended_count += settled && settled->count == 0;
        if (touching.count) {
            merged[kept++] = touching;
        }
    }
    while (old < events->recent.count) {
        merged[kept++] = events->recent.items[old++];
    }
    TouchingPairList previous = events->recent;
    events->recent = events->spare;
    events->recent.count = kept;
    events->spare = previous;
    uint64_t unsettled = (uint64_t)kept + events->ended_count;
    if (unsettled * unsettled > events->touches.count) {
        events_settle(events);
    }
    return true;
}

static bool handle_break_or_loss(Physics *physics, DeviceEvent device_event) {
    if (device_event.kind == DEVICE_EVENT_LOST) {
        log_warning("body %#" PRIx64 " flew out of the world, and is frozen",
                    latest_id(physics, device_event.body_a).id);
        return add_event(physics, KEEL_EVENT_LOST, &device_event) && joints_remove_from(physics, device_event.body_a);
    }
    const JointRecord *joint = &physics->joints.records.items[device_event.proxy_a];
    device_event.body_a = joint->body_a;
    device_event.body_b = joint->body_b;
    return add_event(physics, KEEL_EVENT_BREAK, &device_event) && physics_remove_joint(physics, device_event.proxy_a);
}

bool events_collect(Physics *physics, Readback *readback) {
    uint32_t count, contacts = 0;
    DeviceEvent *device_events = append_buffer_collect(&physics->events.device_events, readback, &count);
    physics->events.list.count = 0;
    if (!device_events) {
        return false;
    }
    if (count > 1) {
        qsort(device_events, count, sizeof *device_events, compare_device_events);
    }
    while (contacts < count && device_events[contacts].kind <= DEVICE_EVENT_END) {
        contacts++;
    }
    bool ok = contacts == 0 || merge_all_contacts(physics, device_events, contacts);
    // Break events name no body, so they sort before lost bodies, whose joints are then removed.
    for (uint32_t i = contacts; ok && i < count; i++) {
        ok = handle_break_or_loss(physics, device_events[i]);
    }
    return ok;
}

bool load_event_program(Physics *physics) {
    return physics_load_program(physics, &physics->event_program, EVENT_PROGRAM);
}

const keel_event *physics_events(const Physics *physics, uint32_t *count) {
    *count = physics->events.list.count;
    return physics->events.list.items;
}
