// CCD for a body that is struck during the tick. Its contacts were made for the path that it was expected to take, so
// it has none with what lies on its new one. It is held back where it meets anything, and so is what follows it, which
// would otherwise run through it. They keep their velocities, so the next tick's contacts resolve the impact.
#pragma once

#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/collision/pair_filter.cl"
#include "kernels/physics/space.cl"
#include "kernels/physics/tick.h"

// The longest line of bodies, each following the next, that is held back.
#define MAX_FOLLOWERS 8
// Spinning shapes need more steps than a shape cast does.
#define MAX_SPINNING_ADVANCES 32

typedef struct StruckWorld {
    CollisionWorld world; // with the poses and motions of the start of the tick
    PairFilter filter;
    const global BodyNode *graph;
    const global TwistRow *displacements;
    global uint *time_lost; // by slot: the fraction of the tick, as the bits of a float
} StruckWorld;

// A body's motion from time 0 to time 1.
typedef struct Path {
    Frame start;
    float3 step, turn;
} Path;

INLINE Path path_of(const StruckWorld *struck, uint body) {
    TwistRow displacement = struck->displacements[struck->graph[body].slot];
    return (Path){FRAME_OF(struck->world.poses[body]), ROW_LINEAR(displacement), ROW_ANGULAR(displacement)};
}

INLINE Frame frame_along(const Path *path, float time) {
    float3 turn = path->turn * time;
    float w, scale = rotation_parts(min(dot(turn, turn), 100.0f), &w);
    return frame(path->start.position + path->step * time,
                 renormalized(rotation_mul((float4)(turn * scale, w), path->start.rotation)));
}

// How a shape's surface moves as its body turns along a path. For a part of a long body that is mostly a translation.
INLINE SpinSweep turn_along(const Path *path, const global Shape *shape) {
    SpinSweep part = spin_sweep(shape, path->start.rotation, path->turn, 1);
    // Its spread is doubled, to bound the rate at which it strays as well as the distance.
    return dot(part.travel, part.travel) > 0 ? (SpinSweep){part.travel, 2 * part.spread}
                                             : (SpinSweep){0, norm(path->turn) * shape->sweep_radius};
}

// Conservative advancement from `time`: when the shape has sunk into the obstacle by more than a contact would let it,
// but well short of passing through. Returns 1 if it never does.
OUTLINE float time_of_overlap(const StruckWorld *struck, const global Shape *shape, const Path *path,
                              const Obstacle *obstacle, float time) {
    const global Shape *other = obstacle->shape;
    Path other_path = path_of(struck, obstacle->body);
    bool is_static = struck->world.masses[obstacle->body].inverse_mass == 0;
    float own = shape->core_radius, theirs = other->kind == SHAPE_MESH ? own : other->core_radius;
    float depth = min(0.5f * (own + (is_static ? 0 : theirs)), max(min(own, theirs), 0.01f)), limit = 0;
    SpinSweep turn = turn_along(path, shape), other_turn = turn_along(&other_path, other);
    float3 step = path->step + turn.travel - other_path.step - other_turn.travel;
    float spin = turn.spread + other_turn.spread;
    Convex convex = convex_of(shape, struck->world.geometry, 0);
    for (int i = 0; i < MAX_SPINNING_ADVANCES && norm(step) + spin > depth; i++) {
        Frame at = shape_frame(frame_along(&other_path, time), other);
        Contact contact;
        collide(&obstacle->convex, &convex, frame_inv_mul(at, shape_frame(frame_along(path, time), shape)),
                (Range){0, 0}, &contact);
        if (i == 0 && contact.gap <= 0 && is_static && !struck->graph[obstacle->body].slot) {
            break; // It is pressed, not struck, and must be free to slide: see ccd.cl.
        }
        limit = i == 0 ? min(contact.gap, 0.0f) - depth : limit;
        float room = contact.gap - limit, closing = spin - dot(step, rotate_vec(at.rotation, contact.normal));
        if (closing * (1 - time) <= room) {
            break;
        }
        if (room < 0.5f * depth) {
            return time;
        }
        // Short of the limit, where two balls' centres could meet and turn the normal round.
        time += 0.7f * room / closing;
    }
    return 1;
}

INLINE void hold_back(const StruckWorld *struck, uint body, float time) {
    atomic_max(struck->time_lost + struck->graph[body].slot, as_uint(1 - time));
}

typedef struct Meeting {
    float time; // 1 for none
    uint body;
} Meeting;

// The first body that meets this one on its path after `time`. If this one is `held` there, only the dynamic bodies
// other than `ahead` count, and each that runs into it is held back too.
OUTLINE Meeting first_meeting(const StruckWorld *struck, uint body, float time, bool is_held, uint ahead,
                              float surprise) {
    const CollisionWorld *world = &struck->world;
    Path path = path_of(struck, body);
    path = is_held ? (Path){frame_along(&path, time), 0, 0} : path;
    Meeting first = {1, 0};
    for (uint index = world->masses[body].first_shape; index; index = world->shapes[index].next) {
        const global Shape *shape = world->shapes + index;
        Convex convex = convex_of(shape, world->geometry, 0);
        SpinSweep turn = turn_along(&path, shape);
        Aabb bounds =
            aabb_grown(convex_aabb(&convex, shape_frame(path.start, shape)), min(turn.spread, 2 * shape->sweep_radius));
        // A follower may have been struck too, so its fat AABB is sought along the whole path that it follows.
        bounds = aabb_swept(bounds, is_held ? -path_of(struck, body).step * time : path.step + turn.travel);
        BvhQuery walk;
        // Another struck body may come from outside those bounds. Whichever of the two has strayed further finds the
        // other.
        bvh_begin(&walk, aabb_grown(bounds, surprise), true);
        walk.stack[0] = walk.stack[--walk.top];
        // Nothing static follows or strays, so its tree is searched next within the bounds alone.
        for (uint proxy, is_static_left = !is_held; (proxy = bvh_next(&walk, world->nodes)) || is_static_left;) {
            if (!proxy) {
                bvh_begin(&walk, bounds, false), is_static_left = false;
                continue;
            }
            Obstacle other = obstacle_at(world, proxy);
            bool can_follow = world->masses[other.body].inverse_mass > 0 && struck->graph[other.body].slot;
            bool is_rider = other.shape->flags & SHAPE_KINEMATIC_PROXY && struck->graph[other.body].island == body;
            bool is_outside = !aabb_overlap(bounds, AABB_OF(world->proxies[proxy]));
            if (((is_held || is_outside) && !can_follow) || other.body == ahead || is_rider ||
                !can_touch(struck->filter, shape, other.shape, world->masses)) {
                continue;
            }
            float met = time_of_overlap(struck, shape, &path, &other, time);
            if (met < 1 && (is_held || is_outside)) {
                hold_back(struck, other.body, is_held ? time : met);
            }
            if (met < first.time || (met == first.time && other.body < first.body)) {
                first = (Meeting){met, other.body};
            }
        }
    }
    return first;
}

OUTLINE void sweep_struck_body(const StruckWorld *struck, uint body, float surprise) {
    const CollisionWorld *world = &struck->world;
    float core = HUGE_LENGTH;
    for (uint index = world->masses[body].first_shape; index; index = world->shapes[index].next) {
        core = min(core, world->shapes[index].core_radius);
    }
    // To pass through anything, it would have to stray from its expected path by more than its core radius.
    float time = surprise > 0.5f * core ? first_meeting(struck, body, 0, false, 0, surprise).time : 1;
    if (time < 1) {
        hold_back(struck, body, time);
        for (uint i = 0, ahead = 0; i < MAX_FOLLOWERS && body; i++) {
            uint follower = first_meeting(struck, body, time, true, ahead, 0).body;
            ahead = body, body = follower;
        }
    }
}

// Finds the bodies that the solver has turned from their expected paths, and how much of the tick each must give up.
KERNEL sweep_struck_bodies(global Tick *tick, COLLISION_WORLD_PARAMETERS, const global uint *awake,
                           const global BodyNode *graph, const global TwistRow *displacements,
                           const global ulong *filtered, global uint *time_lost, global ListedBody *listed) {
    StruckWorld struck = {COLLISION_WORLD, {filtered, tick->filtered_count}, graph, displacements, time_lost};
    float duration = tick->duration;
    Linear fall =
        linear_scale(linear_of(vec(tick->gravity[0], tick->gravity[1], tick->gravity[2])), 0.5f * duration * duration);
    FOR_EACH (group, tick->halt ? 0 : divide_up(tick->awake_count, LANES)) {
        Index place = group * LANES + LANE_NUMBERS;
        Indices slot = {place < tick->awake_count ? place + 1 : (Index)0}, body = {gather_index(awake, slot.all)};
        Fields motion = gather(motions, body.all);
        Real reach = FIELD(gather(poses, body.all), Pose, reach);
        Twist moved = gather_twists(displacements, slot.all);
        Linear strayed = linear_add(moved.linear, LINEAR_FIELD(motion, Motion, velocity), -duration);
        Angular turned = angular_add(moved.angular, ANGULAR_FIELD(motion, Motion, angular_velocity), -duration);
        // Resting and falling freely are both expected.
        Real distance =
            lane_min(linear_length(strayed), linear_length(linear_sub(strayed, fall))) + angular_length(turned) * reach;
        Indices surprise = {as_index(distance)};
        // Within the margin of speculative contacts, nothing is a surprise.
        Mask is_struck = (distance > lane_min(0.1f * reach, 0.01f)) & (distance < 1e7f) & (slot.all != 0);
        for (uint bits = lane_bits(is_struck); bits; bits &= bits - 1) {
            uint lane = lowest_bit(bits);
            if (masses[body.lane[lane]].inverse_mass == 0) {
                continue;
            }
            if (LANES == 1) {
                global ListedBody *entry = listed + atomic_inc(&tick->struck_count);
                entry->slot = slot.lane[lane], entry->surprise = as_float(surprise.lane[lane]);
            } else {
                sweep_struck_body(&struck, body.lane[lane], as_float(surprise.lane[lane]));
            }
        }
    }
}

#if LANES == 1
KERNEL sweep_listed_bodies(const global Tick *tick, COLLISION_WORLD_PARAMETERS, const global uint *awake,
                           const global BodyNode *graph, const global TwistRow *displacements,
                           const global ulong *filtered, global uint *time_lost, const global ListedBody *listed) {
    StruckWorld struck = {COLLISION_WORLD, {filtered, tick->filtered_count}, graph, displacements, time_lost};
    FOR_EACH (i, tick->struck_count) {
        sweep_struck_body(&struck, awake[listed[i].slot], listed[i].surprise);
    }
}
#endif
