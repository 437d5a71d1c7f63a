// Answers IK's probes, between the clips' pose and the final one. A character's rays share one walk of the tree.
#pragma once

#include "kernels/animation/types.h"
#include "kernels/character/controller/sweep.cl"

// A hand leans on a loose body only if that has at least this share of the character's mass.
#define LIGHTEST_SUPPORT 0.25f

INLINE float3 in_plane_of_world(const global float *v) {
    return (float3)(v[0], v[1], DIMENSIONS == 3 ? v[2] : 0);
}

INLINE Bounds ray_bounds(const global LimbProbe *probe) {
    float3 origin = in_plane_of_world(probe->origin);
    return bounds_swept(bounds(origin, origin), in_plane_of_world(probe->direction) * probe->reach);
}

// The probes that may stop at a shape, a bit each. A foot must not climb the ball that it is about to kick.
INLINE uint probes_meeting(const CollisionWorld *collision_world, const Filters *filters, const MoverSettings *settings,
                           const global Shape *shape, uint ground_body) {
    if (shape->flags & (SHAPE_SENSOR | SHAPE_KINEMATIC_PROXY)) {
        return 0;
    }
    uint traits = treatment_of(collision_world, filters, settings, shape).traits, feet = (1U << GROUND_PROBES) - 1;
    bool bears = shape->body == ground_body || !(traits & (TRAIT_NOT_GROUND | TRAIT_PUSHABLE | TRAIT_ONE_WAY));
    bool props = !(traits & TRAIT_ONE_WAY) &&
                 collision_world->masses[shape->body].inverse_mass * settings->mass * LIGHTEST_SUPPORT < 1;
    return traits & TRAIT_IGNORED ? 0 : (bears ? feet : 0) | (props ? ~feet : 0);
}

// The share of the motion at which a ray enters a box from outside, or more than 1.
INLINE float enter_box(float3 half_size, float3 origin, float3 motion, float3 *normal) {
    float3 inverse = 1 / (fabs(motion) > 1e-20f ? motion : 1e-20f);
    half_size.z = DIMENSIONS == 3 ? half_size.z : 1;
    float3 near = -origin * inverse - half_size * fabs(inverse), far = -origin * inverse + half_size * fabs(inverse);
    *normal = -copysign(largest_axis(near), motion);
    return largest(near) >= 0 && largest(near) <= smallest(far) ? largest(near) : 2;
}

// Ties go to the lower proxy, so that the tree's shape never shows. `hit` holds it.
OUTLINE void cast_probe(const CollisionWorld *collision_world, const Obstacle *obstacle, global LimbProbe *probe) {
    float3 origin = in_plane_of_world(probe->origin), motion = in_plane_of_world(probe->direction) * probe->reach;
    float3 from = to_inner(obstacle->frame, origin), tried = turn_back(obstacle->frame.rotation, motion), normal;
    float share;
    if (obstacle->convex.kind == SHAPE_BOX) {
        share = enter_box(obstacle->convex.half_size, from, tried, &normal);
    } else {
        Convex point = round_convex(0, 0);
        Contact contact;
        share = cast_convex(&obstacle->convex, &point, upright_at(from), tried, 0, &contact);
        share = contact.gap < -SWEEP_TOLERANCE && share == 0 ? 2 : share;
        normal = contact.normal;
    }
    float distance = share * probe->reach;
    if (share <= 1 &&
        (!probe->hit || distance < probe->distance || (distance == probe->distance && obstacle->proxy < probe->hit))) {
        const global Motion *moving = collision_world->motions + obstacle->body;
        float3 arm = origin + motion * share - LOAD3(collision_world->poses[obstacle->body].position);
        probe->hit = obstacle->proxy;
        probe->distance = distance;
        vstore3(turn(obstacle->frame.rotation, normal), 0, probe->normal);
        vstore3(LOAD3(moving->velocity) + cross(LOAD3(moving->angular_velocity), arm), 0, probe->velocity);
    }
}

KERNEL cast_limb_probes(const global Tick *tick, uint count, COLLISION_WORLD_PARAMETERS, FILTER_PARAMETERS,
                        const global uint *wearers, const global MoverCommand *commands,
                        const global MoverRecord *records, global LimbProbe *all_probes) {
    CollisionWorld collision_world = COLLISION_WORLD;
    Filters filters = FILTERS;
    FOR_EACH (i, tick->halt ? 0 : count) {
        global LimbProbe *probes = all_probes + i * PROBES_PER_STANCE;
        Bounds rays[PROBES_PER_STANCE], all = EMPTY_BOUNDS;
        uint aimed = 0;
        for (uint k = 0; k < PROBES_PER_STANCE; k++) {
            if (probes[k].reach > 0) {
                rays[k] = ray_bounds(probes + k);
                all = bounds(min(all.low, rays[k].low), max(all.high, rays[k].high));
                aimed |= 1U << k;
            }
        }
        if (!aimed) {
            continue;
        }
        uint place = wearers[probes->instance];
        MoverSettings settings = commands[place].settings;
        TreeWalk walk;
        walk_begin(&walk, all, true);
        for (uint proxy; (proxy = walk_next(&walk, nodes));) {
            uint wanted = aimed & probes_meeting(&collision_world, &filters, &settings, shapes + proxies[proxy].shape,
                                                 records[place].state.ground_body);
            if (!wanted) {
                continue;
            }
            Obstacle obstacle = obstacle_at(&collision_world, proxy);
            for (uint k = 0; k < PROBES_PER_STANCE; k++) {
                if (wanted >> k & 1 && bounds_overlap(rays[k], BOUNDS_OF(proxies[proxy]))) {
                    cast_probe(&collision_world, &obstacle, probes + k);
                }
            }
        }
    }
}
