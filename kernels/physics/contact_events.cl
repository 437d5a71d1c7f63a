// A program of its own, for worlds with sensors or bodies that want events: which of their pairs touch as a tick ends.
#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/event.h"
#include "kernels/physics/graph.cl"
#include "kernels/physics/space.cl"

// Parting takes more than meeting, so that a resting contact does not flicker.
#define MEETING_GAP 5e-4f
#define PARTING_GAP 5e-3f
#define HIT_SPEED 1.0f

INLINE DeviceEvent measure_pair(const CollisionWorld *collision_world, const global Pair *pair, float *gap) {
    Obstacle a = obstacle_at(collision_world, pair->proxy_a), b = obstacle_at(collision_world, pair->proxy_b);
    Frame at = frame_inner(a.frame, b.frame);
    Contact contact;
    collide(&a.convex, &b.convex, at, (Range){0, PARTING_GAP}, &contact);
    float3 sum = 0;
    for (uint i = 0; i < contact.count; i++) {
        sum += contact.points[i].xyz - contact.normal * (0.5f * contact.points[i].w);
    }
    float3 p = to_outer(a.frame, contact.count ? sum / contact.count : at.position),
           n = turn(a.frame.rotation, contact.normal);
    *gap = contact.gap;
    return (DeviceEvent){DEVICE_EVENT_BEGIN, a.body, b.body, a.proxy, b.proxy, {p.x, p.y, p.z}, {n.x, n.y, n.z}, 0, 0};
}

// Whether b, which is clear of sensor a at both ends of the tick, went through it in between. If so, the notice is of
// where it went in.
OUTLINE bool crossed(const CollisionWorld *collision_world, const global Pair *pair, float3 travel,
                     DeviceEvent *notice) {
    Obstacle a = obstacle_at(collision_world, pair->proxy_a), b = obstacle_at(collision_world, pair->proxy_b);
    Frame start = frame_inner(a.frame, frame(b.frame.position - travel, b.frame.rotation));
    Contact contact;
    float time = cast(&a.convex, &b.convex, start, turn_back(a.frame.rotation, travel), 0, MEETING_GAP, &contact);
    // A puppet's moves are the mover's, and not in the solver's table.
    if (time <= 0 || time > 1 || (a.shape->flags | b.shape->flags) & SHAPE_KINEMATIC_PROXY) {
        return false;
    }
    vstore3(contact.count ? to_outer(a.frame, contact.points[0].xyz) : b.frame.position, 0, notice->point);
    vstore3(turn(a.frame.rotation, contact.normal), 0, notice->normal);
    return true;
}

INLINE void post(global AppendBufferHeader *notices, DeviceEvent notice, uint kind) {
    notice.kind = kind;
    *APPEND_BUFFER_TAKE(DeviceEvent, notices) = notice;
}

KERNEL report_touches(const global Tick *tick, COLLISION_WORLD_PARAMETERS, const global BodyNode *graph,
                      const global Row *displacements, const global Impact *impacts, global Pair *pairs,
                      global AppendBufferHeader *notices) {
    CollisionWorld collision_world = COLLISION_WORLD;
    FOR_EACH (slot, tick->halt ? 0 : pair_end(tick)) {
        global Pair *pair = pairs + slot;
        bool is_sensor = pair->flags & PAIR_SENSOR, touched = pair->flags & PAIR_TOUCHING;
        bool moved = graph[pair->body_a].slot || graph[pair->body_b].slot;
        if (!(pair->flags & PAIR_REPORTS) || !(moved || tick->review_pairs) ||
            !(is_sensor || touched || pair->point_count)) {
            continue;
        }
        float gap;
        DeviceEvent notice = measure_pair(&collision_world, pair, &gap);
        if (pair->point_count && graph[pair->body_b].slot) {
            notice.speed = impacts[slot].speed, notice.impulse = impacts[slot].impulse;
        }
        // A glancing blow can be over within the tick, and still counts.
        bool touches = is_sensor
                           ? gap < 0
                           : pair->point_count && (notice.impulse > 0 || gap < (touched ? PARTING_GAP : MEETING_GAP));
        if (touches != touched) {
            pair->flags ^= PAIR_TOUCHING;
            post(notices, notice, touches ? DEVICE_EVENT_BEGIN : DEVICE_EVENT_END);
        }
        float3 travel = ROW_LINEAR(displacements[graph[pair->body_b].slot] - displacements[graph[pair->body_a].slot]);
        if (is_sensor && !touches && !touched && norm(travel) > gap &&
            crossed(&collision_world, pair, travel, &notice)) {
            post(notices, notice, DEVICE_EVENT_BEGIN);
            post(notices, notice, DEVICE_EVENT_END);
        }
        if (notice.impulse > 0 && notice.speed > HIT_SPEED) {
            post(notices, notice, DEVICE_EVENT_HIT);
        }
    }
}
