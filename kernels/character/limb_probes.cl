// Casts the rays for foot and hand IK, between the animated pose and the final one. A character's rays share one BVH
// traversal.
#pragma once

#include "kernels/animation/types.h"
#include "kernels/character/controller/sweep.cl"

// A hand leans on a dynamic body only if that has at least this fraction of the character's mass.
#define MIN_SUPPORT_MASS_RATIO 0.25f

INLINE Aabb ray_bounds(const global LimbProbe *probe) {
    float3 origin = in_plane(LOAD3(probe->origin));
    return aabb_swept(aabb(origin, origin), in_plane(LOAD3(probe->direction)) * probe->reach);
}

// A bit mask of the probes that can hit a shape. Feet skip pushable bodies, so as not to step on a ball to be kicked.
INLINE uint probes_blocked_by(const CollisionWorld *world, const Filters *filters, const MoverSettings *settings,
                              const global Shape *shape, uint ground_body) {
    if (shape->flags & (SHAPE_SENSOR | SHAPE_KINEMATIC_PROXY)) {
        return 0;
    }
    uint traits = response_to_shape(world, filters, settings, shape).traits, feet = (1U << GROUND_PROBES) - 1;
    bool supports_feet = shape->body == ground_body || !(traits & (TRAIT_NOT_GROUND | TRAIT_PUSHABLE | TRAIT_ONE_WAY));
    bool supports_hands = !(traits & TRAIT_ONE_WAY) &&
                          world->masses[shape->body].inverse_mass * settings->mass * MIN_SUPPORT_MASS_RATIO < 1;
    return traits & TRAIT_IGNORED ? 0 : (supports_feet ? feet : 0) | (supports_hands ? ~feet : 0);
}

// Slab test: the fraction at which a ray enters a box from outside, or over 1 for a miss.
INLINE float raycast_box(float3 half_size, float3 origin, float3 motion, float3 *normal) {
    float3 inverse = 1 / (fabs(motion) > 1e-20f ? motion : 1e-20f);
    half_size.z = DIMENSIONS == 3 ? half_size.z : 1;
    float3 near = -origin * inverse - half_size * fabs(inverse), far = -origin * inverse + half_size * fabs(inverse);
    *normal = -copysign(largest_axis(near), motion);
    return max_of(near) >= 0 && max_of(near) <= min_of(far) ? max_of(near) : 2;
}

// Keeps the nearest hit, with its proxy in `probe->hit`. Ties go to the lower proxy, so the BVH's shape has no effect.
OUTLINE void cast_probe(const CollisionWorld *world, const Obstacle *obstacle, global LimbProbe *probe) {
    float3 origin = in_plane(LOAD3(probe->origin)), motion = in_plane(LOAD3(probe->direction)) * probe->reach;
    float3 from = inv_transform_point(obstacle->frame, origin),
           local_motion = inv_rotate_vec(obstacle->frame.rotation, motion), normal;
    float share;
    if (obstacle->convex.kind == SHAPE_BOX) {
        share = raycast_box(obstacle->convex.half_size, from, local_motion, &normal);
    } else {
        Convex point = round_convex(0, 0);
        Contact contact;
        share = cast_convex(&obstacle->convex, &point, upright_at(from), local_motion, 0, &contact);
        share = contact.gap < -SWEEP_TOLERANCE && share == 0 ? 2 : share;
        normal = contact.normal;
    }
    float distance = share * probe->reach;
    if (share <= 1 &&
        (!probe->hit || distance < probe->distance || (distance == probe->distance && obstacle->proxy < probe->hit))) {
        probe->hit = obstacle->proxy;
        probe->distance = distance;
        vstore3(rotate_vec(obstacle->frame.rotation, normal), 0, probe->normal);
        vstore3(world_velocity_at(world, obstacle->body, origin + motion * share), 0, probe->velocity);
    }
}

KERNEL cast_limb_probes(const global Tick *tick, uint count, MOVER_WORLD_PARAMETERS, const global uint *instance_owners,
                        const global MoverCommand *commands, const global MoverRecord *records,
                        global LimbProbe *limb_probes) {
    CollisionWorld world = COLLISION_WORLD;
    Filters filters = FILTERS;
    FOR_EACH (i, tick->halt ? 0 : count) {
        global LimbProbe *probes = limb_probes + i * PROBES_PER_INSTANCE;
        Aabb rays[PROBES_PER_INSTANCE], all = EMPTY_AABB;
        uint aimed = 0;
        for (uint k = 0; k < PROBES_PER_INSTANCE; k++) {
            if (probes[k].reach > 0) {
                rays[k] = ray_bounds(probes + k);
                all = aabb(min(all.low, rays[k].low), max(all.high, rays[k].high));
                aimed |= 1U << k;
            }
        }
        if (!aimed) {
            continue;
        }
        uint slot = instance_owners[probes->instance];
        MoverSettings settings = commands[slot].settings;
        BvhQuery walk;
        bvh_begin(&walk, all, true);
        for (uint proxy; (proxy = bvh_next(&walk, nodes));) {
            uint wanted = aimed & probes_blocked_by(&world, &filters, &settings, shapes + proxies[proxy].shape,
                                                    records[slot].state.ground_body);
            if (!wanted) {
                continue;
            }
            Obstacle obstacle = obstacle_at(&world, proxy);
            for (uint k = 0; k < PROBES_PER_INSTANCE; k++) {
                if (wanted >> k & 1 && aabb_overlap(rays[k], AABB_OF(proxies[proxy]))) {
                    cast_probe(&world, &obstacle, probes + k);
                }
            }
        }
    }
}
