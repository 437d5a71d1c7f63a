// The water program: buoyancy and drag, as loads for the coming tick. Loaded only for worlds with water.
#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/graph.cl"
#include "kernels/physics/shape/submerged.cl"

// The added-mass coefficient: the fraction of the displaced water, beyond a body's own mass, that moves with the body.
#define ADDED_MASS 0.5f

// Fractions are multiplied by adding their logarithms as integers, in any order. This many units halve one.
#define HALVING 0x1p26f

INLINE bool is_water_for(const CollisionWorld *world, uint proxy, const global Shape *shape) {
    const global Shape *other = world->shapes + world->proxies[proxy].shape;
    return other->flags & SHAPE_WATER && layers_collide(shape, other);
}

// Visits water boxes in proxy order rather than BVH order, so that their floating-point sum is deterministic.
INLINE uint next_water(const CollisionWorld *world, const global Shape *shape, uint after) {
    uint next = NO_INDEX;
    BvhQuery walk;
    bvh_begin(&walk, AABB_OF(world->proxies[shape->first_proxy]), false);
    for (uint proxy; (proxy = bvh_next(&walk, world->nodes));) {
        next = proxy > after && proxy < next && is_water_for(world, proxy, shape) ? proxy : next;
    }
    return next;
}

// The fraction of an AABB, in a water box's frame, that is inside the box.
INLINE float fraction_within(Aabb b, float3 half_size) {
    float3 fractions = max(min(b.high, half_size) - max(b.low, -half_size), 0.0f) / max(b.high - b.low, 1e-9f);
    return fractions.x * fractions.y * (DIMENSIONS == 3 ? fractions.z : 1);
}

INLINE float box_volume(float3 half_size) {
    return half_size.x * half_size.y * (DIMENSIONS == 3 ? half_size.z : 1);
}

// Where water boxes overlap, only the smallest counts. Returns how much of a shape's wet AABB, in the frame of the box
// `own`, the others leave to it.
INLINE float fraction_left(const CollisionWorld *world, const global Shape *shape, uint own, const Obstacle *water,
                           Aabb wet) {
    wet.low = max(wet.low, -water->convex.half_size);
    wet.high = max(min(wet.high, water->convex.half_size), wet.low);
    float3 centre = 0.5f * (wet.low + wet.high), half_size = 0.5f * (wet.high - wet.low);
    float own_volume = box_volume(water->convex.half_size);
    Aabb of_shape = AABB_OF(world->proxies[shape->first_proxy]), of_water = AABB_OF(world->proxies[own]);
    BvhQuery walk;
    bvh_begin(&walk, aabb(max(of_shape.low, of_water.low), min(of_shape.high, of_water.high)), false);
    uint loss = 0;
    for (uint proxy; (proxy = bvh_next(&walk, world->nodes));) {
        if (!is_water_for(world, proxy, shape)) {
            continue;
        }
        Obstacle other = obstacle_at(world, proxy);
        float volume = box_volume(other.convex.half_size);
        if (volume < own_volume || (volume == own_volume && proxy < own)) {
            Frame in_other = frame_inv_mul(other.frame, water->frame);
            float3 reach = axes_mul(axes_absolute(axes_of(in_other.rotation)), half_size);
            float3 at = transform_point(in_other, centre);
            float left = 1 - fraction_within((Aabb){at - reach, at + reach}, other.convex.half_size);
            loss = add_sat(loss, convert_uint_sat(-log2(max(left, 1e-30f)) * HALVING));
        }
    }
    return loss == UINT_MAX ? 0 : exp2(-(float)loss / HALVING);
}

typedef struct Immersion {
    float3 moment, flow; // sums weighted by mass (about the body's centre), and by drag
    float mass, drag;    // the mass of water displaced, and the drag in kg/s
} Immersion;

INLINE void immerse(Immersion *sum, const CollisionWorld *world, const global Water *waters, const global Shape *shape,
                    Frame body) {
    Convex convex = convex_of(shape, world->geometry, 0);
    uint first = next_water(world, shape, 0);
    for (uint proxy = first, next; proxy != NO_INDEX; proxy = next) {
        next = next_water(world, shape, proxy);
        Obstacle water = obstacle_at(world, proxy);
        Frame at = frame_inv_mul(water.frame, frame_mul(body, FRAME_OF(*shape)));
        float4 part = submerged_volume(&convex, shape->volume, at, water.convex.half_size.y);
        Aabb wet = convex_aabb(&convex, at);
        wet.high.y = min(wet.high.y, water.convex.half_size.y);
        float mass = waters[water.body].density * VOLUME(part) * fraction_within(wet, water.convex.half_size);
        if (proxy != first || next != NO_INDEX) {
            mass *= fraction_left(world, shape, proxy, &water, wet);
        }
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
