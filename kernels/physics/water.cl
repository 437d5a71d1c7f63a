// A program of its own, for worlds with water: buoyancy and drag, as loads for the coming tick.
#include "kernels/physics/collision/collision_world.cl"
#include "kernels/physics/graph.cl"
#include "kernels/physics/shape/submerged.cl"

// The share of the water that a body pushes aside, beyond its own mass, which moves with it.
#define ADDED_MASS 0.5f

// Water boxes are taken in the order of their proxies, whatever the tree's, so that their sum is always the same.
INLINE uint next_water(const CollisionWorld *collision_world, const global Shape *shape, uint after) {
    uint next = NO_INDEX;
    TreeWalk walk;
    walk_begin(&walk, BOUNDS_OF(collision_world->proxies[shape->first_proxy]), false);
    for (uint proxy; (proxy = walk_next(&walk, collision_world->nodes));) {
        const global Shape *other = collision_world->shapes + collision_world->proxies[proxy].shape;
        next = other->flags & SHAPE_WATER && proxy > after && layers_meet(shape, other) ? min(next, proxy) : next;
    }
    return next;
}

// The share of a shape's bounds that is within the water's sides and above its bed.
INLINE float share_within(const Convex *convex, Frame in_water, float3 half_size) {
    Bounds b = convex_bounds(convex, in_water);
    b.high.y = min(b.high.y, half_size.y);
    float3 shares = max(min(b.high, half_size) - max(b.low, -half_size), 0.0f) / max(b.high - b.low, 1e-9f);
    return shares.x * shares.y * (DIMENSIONS == 3 ? shares.z : 1);
}

typedef struct Immersion {
    float3 moment, flow; // the first about the body's centre; weighted by mass, and by drag
    float mass, drag;    // of the water displaced, and in kg/s
} Immersion;

INLINE void immerse(Immersion *sum, const CollisionWorld *collision_world, const global Water *waters,
                    const global Shape *shape, Frame body) {
    Convex convex = convex_of(shape, collision_world->geometry, 0);
    for (uint proxy = 0; (proxy = next_water(collision_world, shape, proxy)) != NO_INDEX;) {
        Obstacle water = obstacle_at(collision_world, proxy);
        Frame at = frame_inner(water.frame, frame_outer(body, FRAME_OF(*shape)));
        float4 under = submerged(&convex, shape->volume, at, water.convex.half_size.y);
        float mass = waters[water.body].density * under.w * share_within(&convex, at, water.convex.half_size);
        sum->mass += mass;
        sum->moment += (to_outer(water.frame, under.xyz) - body.position) * mass;
        sum->drag += mass * waters[water.body].drag;
        sum->flow += LOAD3(waters[water.body].flow) * (mass * waters[water.body].drag);
    }
}

KERNEL float_bodies(const global Tick *tick, COLLISION_WORLD_PARAMETERS, const global Water *waters,
                    const global uint *awake, global Load *loads) {
    CollisionWorld collision_world = COLLISION_WORLD;
    FOR_EACH (i, tick->halt ? 0 : tick->awake_count) {
        uint body = awake[i + 1];
        Mass mass = masses[body];
        float3 velocity = LOAD3(motions[body].velocity), spin = LOAD3(motions[body].angular_velocity);
        // The load lasts the whole tick, so it is taken from the middle of it. From the start, it would pump the
        // bobbing.
        Frame at = FRAME_OF(poses[body]);
        at.position += velocity * (0.5f * tick->duration);
        at.rotation = combine_rotations((float4)(spin * (0.25f * tick->duration), 1), at.rotation);
        at.rotation /= sqrt(dot(at.rotation, at.rotation));
        Immersion sum = {0, 0, 0, 0};
        for (uint shape = mass.inverse_mass > 0 ? mass.first_shape : 0; shape; shape = shapes[shape].next) {
            immerse(&sum, &collision_world, waters, shapes + shape, at);
        }
        if (sum.mass <= 0) {
            continue;
        }
        // A light body must drag water up with it, which keeps a cork from being fired into the sky. That adds to its
        // inertia and not to its weight, so a raft at rest bears all that it displaces.
        float carried = ADDED_MASS * max(sum.mass * mass.inverse_mass - 1, 0.0f);
        float3 gravity = LOAD3(tick->gravity) * mass.gravity_scale, lift = -gravity * sum.mass;
        float3 carried_weight = gravity * (carried / mass.inverse_mass);
        float rate = sum.drag * mass.inverse_mass;
        rate *= (1 + carried) / (1 + rate * tick->duration);
        float3 slip = sum.drag > 0 ? velocity - sum.flow / sum.drag : 0.0f, inverse = LOAD3(mass.inverse_inertia);
        float3 momentum = spin_from(at.rotation, inverse > 0 ? 1.0f / inverse : 0.0f, spin);
        // The solver applies gravity to all of the inertia, so the water's part is taken off again.
        loads[body].carried = carried;
        vstore3(LOAD3(loads[body].force) + lift - carried_weight - slip * (rate / mass.inverse_mass), 0,
                loads[body].force);
        vstore3(LOAD3(loads[body].torque) + cross(sum.moment / sum.mass, lift) - momentum * rate, 0,
                loads[body].torque);
    }
}
