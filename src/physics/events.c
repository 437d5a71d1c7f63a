// Turns the kernels' notices, which are unordered and about pieces of shapes, into ordered events about bodies.
#include "base/vector.h"
#include "physics/physics_internal.h"

#include <inttypes.h>

static uint64_t bodies_of(const DeviceEvent *notice) {
    return (uint64_t)MIN(notice->body_a, notice->body_b) << 32 | MAX(notice->body_a, notice->body_b);
}

// Contacts come first, by their bodies.
static int compare_notices(const void *left, const void *right) {
    const DeviceEvent *a = left, *b = right;
    const uint64_t keys[][2] = {{a->kind > DEVICE_EVENT_END, b->kind > DEVICE_EVENT_END},
                                {bodies_of(a), bodies_of(b)},
                                {a->kind, b->kind},
                                {a->proxy_a, b->proxy_a},
                                {a->proxy_b, b->proxy_b},
                                {a->body_a, b->body_a}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

// A body that was removed just before this tick still has its contacts to end.
static keel_body last_id(const Physics *physics, uint32_t index) {
    return (keel_body){index ? public_id(index, (physics->bodies.items[index].generation - 1) | 1) : 0};
}

static bool post(Physics *physics, keel_event_type type, const DeviceEvent *notice) {
    keel_event event = {.size = sizeof event,
                        .type = type,
                        .body_a = last_id(physics, notice->body_a),
                        .body_b = last_id(physics, notice->body_b),
                        .joint = physics_joint_id(physics, type == KEEL_EVENT_BREAK ? notice->proxy_a : 0),
                        .point = keel_vec3_load(notice->point),
                        .normal = keel_vec3_load(notice->normal),
                        .speed = notice->speed,
                        .impulse = notice->impulse};
    return ARRAY_PUSH(physics->events.list, event);
}

// The notices are all about the same two bodies.
static bool merge_contacts(Physics *physics, const DeviceEvent *first, const DeviceEvent *end, Touch *touch) {
    uint32_t before = touch->count;
    DeviceEvent hit = {0};
    float impulse = 0;
    for (const DeviceEvent *notice = first; notice < end; notice++) {
        touch->count += (notice->kind == DEVICE_EVENT_BEGIN) - (notice->kind == DEVICE_EVENT_END);
        if (notice->kind == DEVICE_EVENT_HIT) {
            impulse += notice->impulse;
            hit = notice->speed > hit.speed ? *notice : hit;
        }
    }
    hit.impulse = impulse;
    DeviceEvent parting = {.body_a = end[-1].body_a, .body_b = end[-1].body_b};
    // A body that crosses a sensor within the tick both begins and ends.
    bool began = before == 0 && first->kind == DEVICE_EVENT_BEGIN;
    return (!began || post(physics, KEEL_EVENT_BEGIN, first)) &&
           (hit.speed == 0 || post(physics, KEEL_EVENT_HIT, &hit)) &&
           ((before == 0 && !began) || touch->count > 0 || post(physics, KEEL_EVENT_END, &parting));
}

// Both lists are sorted, so one pass makes the new list of bodies that touch.
static bool merge_all_contacts(Physics *physics, const DeviceEvent *notices, uint32_t count) {
    Events *events = &physics->events;
    if (!ARRAY_RESERVE(events->spare, (size_t)events->touches.count + count)) {
        return false;
    }
    Touch *merged = events->spare.items;
    uint32_t old = 0, kept = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        Touch touch = {.bodies = bodies_of(&notices[first])};
        while (end < count && bodies_of(&notices[end]) == touch.bodies) {
            end++;
        }
        for (; old < events->touches.count && events->touches.items[old].bodies <= touch.bodies; old++) {
            *(events->touches.items[old].bodies == touch.bodies ? &touch : &merged[kept++]) =
                events->touches.items[old];
        }
        if (!merge_contacts(physics, notices + first, notices + end, &touch)) {
            return false;
        }
        if (touch.count) {
            merged[kept++] = touch;
        }
    }
    while (old < events->touches.count) {
        merged[kept++] = events->touches.items[old++];
    }
    TouchList previous = events->touches;
    events->touches = events->spare;
    events->touches.count = kept;
    events->spare = previous;
    return true;
}

static bool handle_mishap(Physics *physics, DeviceEvent notice) {
    if (notice.kind == DEVICE_EVENT_LOST) {
        log_warning("body %#" PRIx64 " flew out of the world, and is frozen", last_id(physics, notice.body_a).id);
        return post(physics, KEEL_EVENT_LOST, &notice) && joints_remove_from(physics, notice.body_a);
    }
    const JointRecord *joint = &physics->joints.records.items[notice.proxy_a];
    notice.body_a = joint->body_a;
    notice.body_b = joint->body_b;
    return post(physics, KEEL_EVENT_BREAK, &notice) && physics_remove_joint(physics, notice.proxy_a);
}

bool events_collect(Physics *physics, Readback *readback) {
    uint32_t count, contacts = 0;
    DeviceEvent *notices = append_buffer_collect(&physics->events.notices, readback, &count);
    physics->events.list.count = 0;
    if (!notices) {
        return false;
    }
    if (count > 1) {
        qsort(notices, count, sizeof *notices, compare_notices);
    }
    while (contacts < count && notices[contacts].kind <= DEVICE_EVENT_END) {
        contacts++;
    }
    bool ok = contacts == 0 || merge_all_contacts(physics, notices, contacts);
    // Breaks name no body, so they sort first, while their joints still exist.
    for (uint32_t i = contacts; ok && i < count; i++) {
        ok = handle_mishap(physics, notices[i]);
    }
    return ok;
}

bool load_touch_program(Physics *physics) {
    if (!physics->touch_program) {
        physics->touch_program = physics_load_program(physics, "event", "kernels/physics/contact_events.cl");
    }
    return physics->touch_program != NULL;
}

const keel_event *physics_events(const Physics *physics, uint32_t *count) {
    *count = physics->events.list.count;
    return physics->events.list.items;
}
