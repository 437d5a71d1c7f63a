// The water program: buoyancy and drag, as loads for the coming tick. Loaded only for worlds with water.
#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/graph.cl"
#include "kernels/physics/shape/submerged.cl"

// The added-mass coefficient: the fraction of the displaced water, beyond a body's own mass, that moves with the body.
#define ADDED_MASS 0.5f

// Visits water boxes in proxy order rather than BVH order, so that their floating-point sum is deterministic.
INLINE uint next_water(const CollisionWorld *world, const global Shape *shape, uint after) {
    uint next = NO_INDEX;
    BvhQuery walk;
    bvh_begin(&walk, AABB_OF(world->proxies[shape->first_proxy]), false);
    for (uint proxy; (proxy = bvh_next(&walk, world->nodes));) {
        const global Shape *other = world->shapes + world->proxies[proxy].shape;
        next = other->flags & SHAPE_WATER && proxy > after && layers_collide(shape, other) ? min(next, proxy) : next;
    }
    return next;
}

// The fraction of a shape's AABB that is within the water's sides and above its bed.
INLINE float fraction_within(const Convex *convex, Frame in_water, float3 half_size) {
    Aabb b = convex_aabb(convex, in_water);
    b.high.y = min(b.high.y, half_size.y);
    float3 fractions = max(min(b.high, half_size) - max(b.low, -half_size), 0.0f) / max(b.high - b.low, 1e-9f);
    return fractions.x * fractions.y * (DIMENSIONS == 3 ? fractions.z : 1);
}

typedef struct Immersion {
    float3 moment, flow; // sums weighted by mass (about the body's centre), and by drag
    float mass, drag;    // the mass of water displaced, and the drag in kg/s
} Immersion;

INLINE void immerse(Immersion *sum, const CollisionWorld *world, const global Water *waters, const global Shape *shape,
                    Frame body) {
    Convex convex = convex_of(shape, world->geometry, 0);
    for (uint proxy = 0; (proxy = next_water(world, shape, proxy)) != NO_INDEX;) {
        Obstacle water = obstacle_at(world, proxy);
        Frame at = frame_inv_mul(water.frame, frame_mul(body, FRAME_OF(*shape)));
        float4 part = submerged_volume(&convex, shape->volume, at, water.convex.half_size.y);
        float mass = waters[water.body].density * VOLUME(part) * fraction_within(&convex, at, water.convex.half_size);
        sum->mass += mass;
        sum->moment += (transform_point(water.frame, part.xyz) - body.position) * mass;
        sum->drag += mass * waters[water.body].drag;
        sum->flow += LOAD3(waters[water.body].flow) * (mass * waters[water.body].drag);
    }
}

// Adds buoyancy, drag and added mass to the load of each awake dynamic body that is in water.
KERNEL apply_buoyancy(const global Tick *tick, COLLISION_WORLD_PARAMETERS, const global Water *waters,
                      const global uint *awake, global Load *loads) {
    CollisionWorld world = COLLISION_WORLD;
    FOR_EACH (i, tick->halt ? 0 : tick->awake_count) {
        uint body = awake[i + 1];
        Mass mass = masses[body];
        float3 velocity = LOAD3(motions[body].velocity), spin = LOAD3(motions[body].angular_velocity);
        // The load lasts the whole tick, so it is sampled at the midpoint. At the start, it would amplify bobbing.
        Frame at = FRAME_OF(poses[body]);
        at.position += velocity * (0.5f * tick->duration);
        at.rotation = renormalized(rotation_mul((float4)(spin * (0.25f * tick->duration), 1), at.rotation));
        Immersion sum = {0, 0, 0, 0};
        for (uint shape = mass.inverse_mass > 0 ? mass.first_shape : 0; shape; shape = shapes[shape].next) {
            immerse(&sum, &world, waters, shapes + shape, at);
        }
        if (sum.mass <= 0) {
            continue;
        }
        // Added mass keeps a light body, such as a cork, from being fired out of the water. It adds inertia but no
        // weight, so a raft at rest still carries all that it displaces.
        float added_mass = ADDED_MASS * max(sum.mass * mass.inverse_mass - 1, 0.0f);
        float3 gravity = LOAD3(tick->gravity) * mass.gravity_scale, lift = -gravity * sum.mass;
        float3 added_weight = gravity * (added_mass / mass.inverse_mass);
        float rate = sum.drag * mass.inverse_mass;
        rate *= (1 + added_mass) / (1 + rate * tick->duration);
        float3 slip = sum.drag > 0 ? velocity - sum.flow / sum.drag : 0.0f, inverse = LOAD3(mass.inverse_inertia);
        float3 momentum = inertia_mul(at.rotation, inverse > 0 ? 1.0f / inverse : 0.0f, spin);
        // The solver applies gravity to the added mass too, so that weight is subtracted here.
        loads[body].added_mass += added_mass;
        vstore3(LOAD3(loads[body].force) + lift - added_weight - slip * (rate / mass.inverse_mass), 0,
                loads[body].force);
        vstore3(LOAD3(loads[body].torque) + cross(sum.moment / sum.mass, lift) - momentum * rate, 0,
                loads[body].torque);
    }
}
