// The contact event program: begin, end and hit events. Loaded only for worlds with sensors or bodies that want events.
#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/event.h"
#include "kernels/physics/graph.cl"
#include "kernels/physics/space.cl"

// Hysteresis: a touch ends at a wider gap than it begins, so that a resting contact does not flicker.
#define BEGIN_TOUCH_GAP 5e-4f
#define END_TOUCH_GAP 5e-3f
#define HIT_SPEED 1.0f

// Collides the pair at its end-of-tick poses. Returns an event with the mean contact point and the normal.
INLINE DeviceEvent measure_pair(const CollisionWorld *world, const global Pair *pair, float *gap) {
    Obstacle a = obstacle_at(world, pair->proxy_a), b = obstacle_at(world, pair->proxy_b);
    Frame at = frame_inv_mul(a.frame, b.frame);
    Contact contact;
    collide(&a.convex, &b.convex, at, (Range){0, END_TOUCH_GAP}, &contact);
    float3 sum = 0;
    for (uint i = 0; i < contact.count; i++) {
        sum += contact.points[i].xyz - contact.normal * (0.5f * SEPARATION(contact.points[i]));
    }
    float3 p = transform_point(a.frame, contact.count ? sum / contact.count : at.position),
           n = rotate_vec(a.frame.rotation, contact.normal);
    *gap = contact.gap;
    return (DeviceEvent){DEVICE_EVENT_BEGIN, a.body, b.body, a.proxy, b.proxy, {p.x, p.y, p.z}, {n.x, n.y, n.z}, 0, 0};
}

// Whether b, which ends the tick outside sensor a, has passed through it. If so, the event gets the entry point.
OUTLINE bool crossed_sensor(const CollisionWorld *world, const global Pair *pair, float3 travel, DeviceEvent *event) {
    Obstacle a = obstacle_at(world, pair->proxy_a), b = obstacle_at(world, pair->proxy_b);
    Frame start = frame_inv_mul(a.frame, frame(b.frame.position - travel, b.frame.rotation));
    Contact contact;
    // A body that was deflected, or a character, can enter a sensor a tick before the two are paired.
    collide(&a.convex, &b.convex, start, (Range){0, 0}, &contact);
    if (contact.gap > -END_TOUCH_GAP) {
        float3 motion = inv_rotate_vec(a.frame.rotation, travel);
        float time = shape_cast(&a.convex, &b.convex, start, motion, 0, BEGIN_TOUCH_GAP, &contact);
        if (time <= 0 || time > 1) {
            return false;
        }
    }
    vstore3(contact.count ? transform_point(a.frame, contact.points[0].xyz) : b.frame.position, 0, event->point);
    vstore3(rotate_vec(a.frame.rotation, contact.normal), 0, event->normal);
    return true;
}

INLINE void append_event(global AppendBufferHeader *device_events, DeviceEvent event, uint kind) {
    event.kind = kind;
    *APPEND_BUFFER_TAKE(DeviceEvent, device_events) = event;
}

INLINE void report_pair(const CollisionWorld *world, const global BodyNode *graph, const global TwistRow *displacements,
                        const global Impact *impact, global Pair *pair, global AppendBufferHeader *device_events) {
    if (!(pair->flags & PAIR_REPORTS) ||
        !(pair->flags & PAIR_TO_REPORT || graph[pair->body_b].slot || graph[pair->body_a].slot)) {
        return;
    }
    pair->flags &= ~PAIR_TO_REPORT;
    bool is_sensor = pair->flags & PAIR_SENSOR, touched = pair->flags & PAIR_TOUCHING;
    if (!(is_sensor || touched || pair->point_count)) {
        return;
    }
    float gap;
    DeviceEvent event = measure_pair(world, pair, &gap);
    if (pair->point_count && graph[pair->body_b].slot) {
        event.speed = impact->speed, event.impulse = impact->impulse;
    }
    // A glancing blow can be over within the tick, and still counts.
    bool touches = is_sensor
                       ? gap < 0
                       : pair->point_count && (event.impulse > 0 || gap < (touched ? END_TOUCH_GAP : BEGIN_TOUCH_GAP));
    if (touches != touched) {
        pair->flags ^= PAIR_TOUCHING;
        append_event(device_events, event, touches ? DEVICE_EVENT_BEGIN : DEVICE_EVENT_END);
    }
    float3 travel = ROW_LINEAR(displacements[graph[pair->body_b].slot] - displacements[graph[pair->body_a].slot]);
    if (is_sensor && !touches && !touched && norm(travel) > gap && crossed_sensor(world, pair, travel, &event)) {
        append_event(device_events, event, DEVICE_EVENT_BEGIN);
        append_event(device_events, event, DEVICE_EVENT_END);
    }
    if (event.impulse > 0 && event.speed > HIT_SPEED) {
        append_event(device_events, event, DEVICE_EVENT_HIT);
    }
}

// Decides which reporting pairs touch at the end of the tick, and appends their begin, end and hit events.
KERNEL report_contacts(const global Tick *tick, COLLISION_WORLD_PARAMETERS, const global BodyNode *graph,
                       const global TwistRow *displacements, const global Impact *impacts, global Pair *pairs,
                       const global uint *dormant, global AppendBufferHeader *device_events) {
    CollisionWorld world = COLLISION_WORLD;
    uint end = tick->halt ? 0 : pair_end(tick);
    FOR_AWAKE_PAIRS (slot, tick, dormant, end) {
        report_pair(&world, graph, displacements, impacts + slot, pairs + slot, device_events);
    }
}
