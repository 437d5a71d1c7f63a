// Continuous collision detection (CCD) against static shapes. Speculative contacts stop most tunnelling, but they
// cannot foresee a body that the solver deflects or strikes during the tick.
#pragma once

#include "kernels/physics/collision/collision_world.cl"

// The fraction of `motion` at which a sphere well inside the shape first hits a static shape.
INLINE float time_of_impact(const CollisionWorld *world, const global Shape *shape, float3 from, float3 motion) {
    Convex core = round_convex(0.5f * shape->core_radius, 0);
    Frame start = frame(from, NO_ROTATION);
    float first = 1;
    BvhQuery walk;
    bvh_begin(&walk, aabb_swept(convex_aabb(&core, start), motion), false);
    for (uint proxy; (proxy = bvh_next(&walk, world->nodes));) {
        Obstacle obstacle = obstacle_at(world, proxy);
        if (!(obstacle.shape->flags & SHAPE_SENSOR) && layers_collide(shape, obstacle.shape)) {
            Contact contact;
            first = min(first,
                        shape_cast(&obstacle.convex, &core, frame_inv_mul(obstacle.frame, start),
                                   inv_rotate_vec(obstacle.frame.rotation, motion), 0, 0.2f * core.radius, &contact));
        }
    }
    return first;
}

// Moves the body back to its time of impact. It keeps its momentum, for the next tick's contacts to resolve.
OUTLINE void solve_continuous(const CollisionWorld *world, uint body, const Frame *start, global Pose *pose,
                              global Motion *motion) {
    Frame before = *start, after = FRAME_OF(*pose);
    float time = 1;
    for (uint index = world->masses[body].first_shape; index; index = world->shapes[index].next) {
        const global Shape *shape = world->shapes + index;
        float3 from = shape_frame(before, shape).position, step = shape_frame(after, shape).position - from;
        if (norm(step) > 0.5f * shape->core_radius && !(shape->flags & SHAPE_SENSOR)) {
            time = min(time, time_of_impact(world, shape, from, step));
        }
    }
    if (time < 1) {
        float4 rotation = mix(before.rotation * sign_of(dot(before.rotation, after.rotation)), after.rotation, time);
        vstore3(mix(before.position, after.position, time), 0, pose->position);
        vstore4(renormalized(rotation), 0, pose->rotation);
        float3 inverse = LOAD3(world->masses[body].inverse_inertia);
        if (inverse.x > 0) {
            float3 momentum = inertia_mul(after.rotation, 1 / inverse, LOAD3(motion->angular_velocity));
            vstore3(inertia_mul(LOAD4(pose->rotation), inverse, momentum), 0, motion->angular_velocity);
        }
    }
}
