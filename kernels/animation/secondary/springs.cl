// Spring bones. Each bone's tail is a particle on a sphere about its origin, and a parent moves its children but does
// not feel them, as in VRM. Unlike there, the settings are rates, and the steps are short whatever the tick rate.
//
// A chain is simulated relative to its anchor, whose motion it feels only as a bounded acceleration and a wind. So a
// character that jumps or stops in one tick cannot throw its hair over its head.
#pragma once

#include "kernels/animation/hierarchy.cl"
#include "kernels/animation/secondary/springs.h"

#define STEP_RATE 240.0f     // the fewest steps a second
#define JOLT_TIME 0.03f      // seconds over which a change of the anchor's velocity is felt
#define MAX_JOLT 25.0f       // m/s2
#define MAX_WIND 12.0f       // m/s
#define MAX_PUSH_SPEED 6.0f  // m/s at which a collider moves a tail that is inside it
#define TELEPORT_SPEED 20.0f // m/s, gained or lost in one tick
#define TELEPORT_TURN 0.2f   // as an MRP, in one tick: 45 degrees
#define PUSH_TIME 0.002f     // seconds over which an overlap fades, so that a sudden one is no pop
#define MIN_PUSH 1e-6f       // radians; less is rounding
#define CONTACT_DAMPING 8.0f // 1/s
#define SETTLING_STEPS 32

typedef struct Chain {
    const global SpringBone *bones;
    global SpringBoneState *states;
    uint count;
    const global uint *links;
    const global SpringCollider *colliders;
    const global SpringColliderState *places;
    float4 rotation; // of the model
    float scale;
    float3 anchor, last_anchor;
    float3 gravity, jolt, wind;
    float3 up;
    float push_share; // of an overlap, that one step removes
    float floor;      // along `up`, from the anchor
} Chain;

// A bone at one moment within the tick.
typedef struct Pendulum {
    float3 head, rest; // its origin, and the direction that its parent and the clips give it
    float4 inherited;  // its parent's turn
    float length;
} Pendulum;

INLINE float3 at_most(float3 v, float most) {
    return v * (most / max(magnitude(v), most));
}

INLINE float3 between_ticks(const global float *pair, float alpha) {
    return mix(vload3(0, pair), vload3(1, pair), alpha);
}

INLINE Pendulum find_pendulum(const Chain *chain, uint k, float alpha) {
    const global SpringBoneState *state = chain->states + k, *parent = chain->states + chain->bones[k].parent;
    float4 inherited = k ? vload4(0, parent->turn) : ROTATION_IDENTITY;
    float3 head = k ? vload3(0, parent->head) + rotate_by(inherited, between_ticks(state->offsets[0], alpha)) : 0.0f;
    float3 span = rotate_by(inherited, between_ticks(state->spans[0], alpha));
    return (Pendulum){head, unit(span), inherited, magnitude(span)};
}

// Turns a direction away from an axis, by as little as brings their dot product down to `cosine`.
INLINE float3 keep_away(float3 direction, float3 axis, float cosine) {
    float along = dot(direction, axis);
    cosine = max(cosine, -1.0f);
    return along <= cosine ? direction
                           : unit(axis * cosine + unit(direction - axis * along) * sqrt(1 - cosine * cosine));
}

// The directions that put the tail inside a sphere form a cone, which the law of cosines gives.
INLINE float3 keep_tail_out(float3 direction, float length, float3 start, float3 axis, float reach) {
    float3 tail = direction * length;
    float3 centre = start + axis * clamp(dot(tail - start, axis) / max(dot(axis, axis), 1e-12f), 0.0f, 1.0f);
    if (dot(tail - centre, tail - centre) >= reach * reach) {
        return direction;
    }
    float distance = max(magnitude(centre), 1e-9f);
    return keep_away(direction, centre / distance,
                     (length * length + distance * distance - reach * reach) / (2 * length * distance));
}

// Keeps a bone's line outside the cone of tangents to the capsule's nearest sphere, if the bone reaches that far. A
// sphere that holds the bone's origin counts as a little too small to.
INLINE float3 keep_side_out(float3 direction, float length, float3 start, float3 axis, float reach) {
    float3 across = axis - direction * dot(axis, direction);
    float3 centre = start + axis * clamp(-dot(start, across) / max(dot(across, across), 1e-12f), 0.0f, 1.0f);
    float square = dot(centre, centre), tangent = max(square - reach * reach, 0.1f * square);
    return tangent < length * length && square > 0 ? keep_away(direction, unit(centre), sqrt(tangent / square))
                                                   : direction;
}

INLINE float3 avoid_collider(const Chain *chain, uint collider, const Pendulum *bone, const global SpringBone *settings,
                             float alpha, float3 direction) {
    const global SpringColliderState *place = chain->places + collider;
    float3 ends[2];
    for (int end = 0; end < 2; end++) {
        ends[end] = mix(vload3(0, place->last_ends[end]) - chain->last_anchor,
                        vload3(0, place->ends[end]) - chain->anchor, alpha) -
                    bone->head;
    }
    float reach = (settings->radius + chain->colliders[collider].radius) * chain->scale;
    if (settings->is_solid) {
        direction = keep_side_out(direction, bone->length, ends[0], ends[1] - ends[0], reach);
    }
    return keep_tail_out(direction, bone->length, ends[0], ends[1] - ends[0], reach);
}

// Applies the limit, the colliders and the floor, of which a later one wins. They move the tail for `h` seconds.
CPU_OUTLINE float3 constrain(const Chain *chain, uint k, const Pendulum *bone, float alpha, float h, float3 direction) {
    const global SpringBone *settings = chain->bones + k;
    float3 allowed = keep_away(direction, -bone->rest, -settings->limit_cosine);
    for (uint i = 0; i < settings->link_count; i++) {
        allowed = avoid_collider(chain, chain->links[settings->first_link + i], bone, settings, alpha, allowed);
    }
    // A bone that is under the floor lies level, since to point it straight up would look no better.
    float room = dot(bone->head, chain->up) - chain->floor - settings->radius * chain->scale;
    allowed = keep_away(allowed, -chain->up, max(room / bone->length, 0.0f));
    return unit(direction + at_most((allowed - direction) * chain->push_share, MAX_PUSH_SPEED * h / bone->length));
}

INLINE float3 steady_force(const Chain *chain, const global SpringBone *settings) {
    return chain->gravity * settings->gravity + rotate_by(chain->rotation, vload3(0, settings->pull));
}

INLINE void store_bone(global SpringBoneState *state, const Pendulum *bone, float3 direction) {
    vstore3(bone->head, 0, state->head);
    vstore3(bone->head + direction * bone->length, 0, state->tail);
    vstore4(rotation_multiply(rotation_between(bone->rest, direction), bone->inherited), 0, state->turn);
}

// One step of `h` seconds, which ends `alpha` of the way through the tick.
INLINE void step_bone(const Chain *chain, uint k, float alpha, float h) {
    const global SpringBone *settings = chain->bones + k;
    global SpringBoneState *state = chain->states + k;
    Pendulum bone = find_pendulum(chain, k, alpha);
    float3 direction = bone.rest;
    if (bone.length > 1e-6f) {
        float3 tail = vload3(0, state->tail), outward = unit(tail - vload3(0, state->head));
        float3 steady = steady_force(chain, settings);
        float3 force =
            bone.rest * (settings->stiffness * bone.length) + steady - chain->jolt - chain->wind * settings->drag;
        // A pull along the bone would only damp it, by more for a longer step. One that is too strong would be
        // unstable.
        force = at_most(force, bone.length / (h * h));
        force -= outward * dot(force, outward);
        float natural = sqrt(settings->stiffness + magnitude(steady) / bone.length);
        float loss = 0.5f * h * (settings->damping + 2 * settings->damping_ratio * natural);
        float3 velocity = (vload3(0, state->velocity) * max(1 - loss, 0.0f) + force * h) / (1 + loss);
        float3 unhindered = unit(tail + velocity * h - bone.head);
        direction = constrain(chain, k, &bone, alpha, h, unhindered);
        velocity = (bone.head + unhindered * bone.length - tail) / h;
        // A contact only takes speed away. If it gave any, a bone that is squeezed between two would never come to
        // rest.
        float3 push = (direction - unhindered) * (bone.length / h);
        if (magnitude(direction - unhindered) > MIN_PUSH) {
            velocity += at_most(push, max(-dot(velocity, unit(push)), 1e-9f));
            velocity /= 1 + CONTACT_DAMPING * h;
        }
        vstore3(velocity, 0, state->velocity);
    }
    store_bone(state, &bone, direction);
}

// Lowers a chain from the animated pose to where it would hang, so that it starts at rest.
INLINE void settle(const Chain *chain) {
    for (uint k = 0; k < chain->count; k++) {
        const global SpringBone *settings = chain->bones + k;
        Pendulum bone = find_pendulum(chain, k, 1);
        float3 direction = bone.rest;
        float3 balance = unit(bone.rest * (settings->stiffness * bone.length) + steady_force(chain, settings));
        for (int i = 0; i < SETTLING_STEPS && bone.length > 1e-6f; i++) {
            direction = constrain(chain, k, &bone, 1, 1, unit(direction + 0.25f * balance));
        }
        store_bone(chain->states + k, &bone, direction);
        vstore3(0, 0, chain->states[k].velocity);
    }
}

INLINE void turn_vector(global float *v, float4 rotation) {
    vstore3(rotate_by(rotation, vload3(0, v)), 0, v);
}

// Takes in this tick's animated pose. `carried` turns what is left of the last tick's.
INLINE void read_pose(const Chain *chain, const global Matrix *matrices, float4 carried) {
    for (uint k = 0; k < chain->count; k++) {
        const global SpringBone *bone = chain->bones + k;
        global SpringBoneState *state = chain->states + k;
        Matrix matrix = matrices[bone->node];
        vstore3(rotate_by(carried, vload3(0, state->offsets[1])), 0, state->offsets[0]);
        vstore3(rotate_by(carried, vload3(0, state->spans[1])), 0, state->spans[0]);
        vstore3(matrix_origin(matrix) - matrix_origin(matrices[chain->bones[bone->parent].node]), 0, state->offsets[1]);
        vstore3(matrix_direction(matrix, vload3(0, bone->tail)), 0, state->spans[1]);
        turn_vector(state->head, carried);
        turn_vector(state->tail, carried);
        turn_vector(state->velocity, carried);
    }
}

// Returns false if the state is no longer finite, after which the chain starts again.
INLINE bool write_pose(const Chain *chain, global Matrix *matrices) {
    bool is_sound = true;
    for (uint k = 0; k < chain->count; k++) {
        const global SpringBoneState *state = chain->states + k;
        global Matrix *matrix = matrices + chain->bones[k].node;
        float4 turn = vload4(0, state->turn);
        is_sound &=
            isfinite(dot(turn, turn) + magnitude(vload3(0, state->tail)) + magnitude(vload3(0, state->velocity)));
        if (is_sound) {
            *matrix = matrix_at(matrix_rotated(*matrix, turn), chain->anchor + vload3(0, state->head));
        }
    }
    return is_sound;
}

// Smoothing and bounding the anchor's acceleration step by step keeps it the same at any tick rate.
INLINE void simulate(Chain *chain, global SpringChainState *state, float3 velocity, bool has_jumped, float dt) {
    uint steps = (uint)clamp(ceil(dt * STEP_RATE - 0.01f), 1.0f, STEP_RATE);
    float h = dt / steps, share = 1 - exp(-h / JOLT_TIME);
    chain->push_share = 1 - exp(-h / PUSH_TIME);
    float3 smoothed = vload3(0, state->smoothed_velocity);
    for (uint step = 1; step <= steps; step++) {
        float3 change = has_jumped ? 0.0f : (velocity - smoothed) * share;
        smoothed += change;
        chain->jolt = at_most(change / h, MAX_JOLT);
        chain->wind = at_most(smoothed, MAX_WIND);
        for (uint k = 0; k < chain->count; k++) {
            step_bone(chain, k, has_jumped ? 1 : (float)step / steps, h);
        }
    }
    vstore3(smoothed, 0, state->smoothed_velocity);
    vstore3(velocity, 0, state->velocity);
}

// A launch of its own, so that no chain reads a bone that another is writing.
KERNEL place_spring_colliders(const global uint *halt, uint count, const global Instance *instances,
                              const global SpringCollider *colliders, const global Matrix *worlds,
                              global SpringColliderState *collider_states) {
    FOR_EACH (i, *halt ? 0 : count) {
        const global SpringCollider *collider = colliders + i;
        global SpringColliderState *state = collider_states + i;
        for (int end = 0; end < 2; end++) {
            Matrix bone = worlds[instances[collider->instance].first_bone + collider->nodes[end]];
            vstore3(vload3(0, state->ends[end]), 0, state->last_ends[end]);
            vstore3(matrix_point(bone, vload3(0, collider->ends[end])), 0, state->ends[end]);
        }
    }
}

// With a `dt` of 0, chains hang at rest.
KERNEL swing_chains(const global uint *halt, uint count, float dt, float gravity_x, float gravity_y, float gravity_z,
                    const global Instance *instances, const global Skeleton *skeletons,
                    const global Placement *placements, const global SpringChain *chains,
                    const global SpringBone *bones, const global uint *links, const global SpringCollider *colliders,
                    const global SpringColliderState *collider_states, global SpringChainState *chain_states,
                    global SpringBoneState *bone_states, global Matrix *worlds) {
    FOR_EACH (i, *halt ? 0 : count) {
        SpringChain row = chains[i];
        if (row.bone_count == 0) {
            continue;
        }
        global SpringChainState *state = chain_states + i;
        const global Placement *placement = placements + row.instance;
        global Matrix *matrices = worlds + instances[row.instance].first_bone;
        Matrix first = matrices[bones[row.first_bone].node];
        Chain chain = {bones + row.first_bone,
                       bone_states + row.first_bone,
                       row.bone_count,
                       links + row.first_link,
                       colliders + row.first_collider,
                       collider_states + row.first_collider,
                       vload4(0, placement->rotation),
                       placement->scale * (1 + min(placement->stretch[0], placement->stretch[2])),
                       matrix_origin(first),
                       vload3(0, state->anchor),
                       (float3)(gravity_x, gravity_y, gravity_z),
                       .push_share = 1,
                       .floor = -1e30f};
        if (row.is_on_character) {
            chain.up = rotate_by(chain.rotation, vload3(0, skeletons[instances[row.instance].skeleton].up));
            chain.gravity = -chain.up * magnitude(chain.gravity);
            chain.floor = dot(vload3(0, placement->position) - chain.anchor, chain.up) +
                          row.floor * placement->scale * (1 + placement->stretch[1]);
        }
        float3 center = row.center == NO_INDEX ? 0.0f : matrix_origin(matrices[row.center]);
        float4 rotation = matrix_rotation(first);
        float4 turned = rotation_multiply(rotation, rotation_inverse(vload4(0, state->rotation)));
        bool has_spun = magnitude(mrp_from_rotation(turned)) > TELEPORT_TURN;
        read_pose(&chain, matrices, has_spun ? turned : ROTATION_IDENTITY);
        if (state->has_pose && dt > 0) {
            float3 velocity = (chain.anchor - chain.last_anchor - (center - vload3(0, state->center))) / dt;
            simulate(&chain, state, velocity,
                     has_spun || !(magnitude(velocity - vload3(0, state->velocity)) <= TELEPORT_SPEED), dt);
        } else {
            settle(&chain);
            vstore3(0, 0, state->velocity);
            vstore3(0, 0, state->smoothed_velocity);
        }
        vstore3(chain.anchor, 0, state->anchor);
        vstore4(rotation, 0, state->rotation);
        vstore3(center, 0, state->center);
        state->has_pose = write_pose(&chain, matrices);
    }
}
