// Foot IK: moves each foot from the clip's flat floor to the real ground. Constant lengths are fractions of a leg.
#pragma once

#include "kernels/animation/ik/two_bone.cl"

#define MAX_STEP_UP 0.55f
#define MAX_STEP_DOWN 0.55f
#define MIN_GROUND_COSINE 0.55f // the cosine of the steepest slope that counts as ground
// A swinging toe probes this many seconds ahead, so that it has risen by the time it reaches a step.
#define LOOK_AHEAD_TIME 0.07f
#define MAX_LOOK_AHEAD 0.3f
// Rates, in 1/s.
#define HEIGHT_RATE 30.0f
#define TILT_RATE 20.0f
#define DROP_RATE 40.0f
#define UNLOCK_RATE 12.0f
#define STEP_OFF_RATE 300.0f
#define STEP_DOWN_RATE 120.0f
#define LOCK_RATE 500.0f
// The fastest that IK may move a knee, or an ankle away from its target, in legs per second.
#define MAX_JOINT_SPEED 8.0f
// The furthest that a planted foot is held from where its clip puts it.
#define MAX_LOCK_OFFSET 0.55f
// A leg extends this far before the hips are lowered for it.
#define MAX_EXTENSION 0.97f

// These are fractions of the context's `size`, since stubby legs walk as fast, and in as big boots, as long ones.
// A sole is planted below the first height and free above the second, to which a swinging foot is raised.
#define PLANTED_LIFT 0.016f
#define FREE_LIFT 0.03f
// Clips, blends and fades can put a sole below the floor. It is raised until it is at most this deep.
#define MAX_PENETRATION 0.002f
// The furthest that a foot may be pushed into a leg that can fold no more.
#define MAX_SQUASH 0.1f
// Per second: the fastest slip that a foot is held against, and the slowest gait.
#define MAX_SLIP_SPEED 10.0f
#define MIN_TRAVEL_SPEED 0.5f

INLINE float3 sole_position(const IkContext *ik, const global Limb *leg, uint sole) {
    return matrix_point(ik->worlds[leg->nodes[LIMB_END]], vload3(0, leg->soles[sole]));
}

INLINE float height_of(const IkContext *ik, float3 point) {
    return dot(point - ik->floor, ik->axes.up);
}

INLINE void probe_ground(const IkContext *ik, const global Limb *leg, const global Foot *foot,
                         global LimbProbe *probes) {
    float length = leg->length * ik->scale;
    float3 ahead = clamp_length(vload3(0, foot->swing) * LOOK_AHEAD_TIME, MAX_LOOK_AHEAD * length);
    for (uint sole = 0; sole < PROBES_PER_LIMB; sole++) {
        float3 point = sole_position(ik, leg, sole) + vload3(0, foot->lock) + ahead * (float)sole;
        aim_probe(&probes[sole], point + ik->axes.up * (MAX_STEP_UP * length - height_of(ik, point)), -ik->axes.up,
                  (MAX_STEP_UP + MAX_STEP_DOWN) * length);
    }
}

// The height of a plane straight below or above a point.
INLINE float plane_height(const IkContext *ik, float3 on_plane, float3 normal, float3 point) {
    return height_of(ik, point) + dot(on_plane - point, normal) / dot(ik->axes.up, normal);
}

// Tracks the higher of the ground planes under the heel and the toe, and returns its velocity. Only jumps in height are
// smoothed: a slope or a moving body changes it steadily, and any lag would sink the foot.
CPU_OUTLINE float3 follow_ground(const IkContext *ik, const global Limb *leg, global Foot *foot,
                                 const global LimbProbe *probes) {
    float length = leg->length * ik->scale, height = 0;
    float3 ankle = bone_position(ik, leg->nodes[LIMB_END]) + vload3(0, foot->lock), up = ik->axes.up;
    float3 ground = 0, normal = 0, velocity = 0;
    bool found = false;
    for (const global LimbProbe *probe = probes; probe < probes + PROBES_PER_LIMB; probe++) {
        float3 hit_normal = vload3(0, probe->normal);
        if (probe_hit(probe) && dot(hit_normal, up) > MIN_GROUND_COSINE) {
            float level = plane_height(ik, probe_point(probe), hit_normal, ankle);
            if (!found || level > height) {
                found = true;
                height = level;
                ground = probe_point(probe);
                normal = hit_normal;
                velocity = vload3(0, probe->velocity);
            }
        }
    }
    float expected = foot->ground_height;
    float3 old_normal = vload3(0, foot->ground_normal);
    if (found && dot(old_normal, up) > MIN_GROUND_COSINE / 2) {
        float level = plane_height(ik, vload3(0, foot->ground) + velocity * ik->dt, old_normal, ankle);
        // A larger change is a teleport.
        expected = fabs(level - expected) < MAX_STEP_DOWN * length ? level : expected;
    }
    foot->height_offset.value += expected - height;
    foot->height_offset = spring_towards(foot->height_offset, 0, HEIGHT_RATE, ik->dt);
    foot->ground_height = height;
    vstore3(ground, 0, foot->ground);
    vstore3(normal, 0, foot->ground_normal);
    foot->ground_weight = spring_towards(foot->ground_weight, found, HEIGHT_RATE, ik->dt);
    float3 tilt = found ? normal - up : (float3)0, gap = (vload3(0, foot->tilt) - tilt) * decay(TILT_RATE * ik->dt);
    vstore3(magnitude(gap) > 1e-5f ? tilt + gap : tilt, 0, foot->tilt);
    return velocity;
}

// Returns how far the foot's lowest point has slipped over the ground this tick, and sets `lift` to its height.
INLINE float3 measure_slip(const IkContext *ik, const global Limb *leg, global Foot *foot, float3 ground_move,
                           float *lift) {
    float3 slip = 0, up = ik->axes.up, ankle = bone_position(ik, leg->nodes[LIMB_END]);
    float4 tilt = rotation_between(up, up + vload3(0, foot->tilt));
    *lift = INFINITY;
    for (uint i = 0; i < CONTACT_COUNT; i++) {
        const global ContactPoint *contact = &leg->contacts[i];
        float3 point = mix(matrix_point(ik->worlds[contact->nodes[0]], vload3(0, contact->points[0])),
                           matrix_point(ik->worlds[contact->nodes[1]], vload3(0, contact->points[1])), contact->mix);
        float height = height_of(ik, point) - contact->height * ik->scale;
        point = ankle + rotate_by(tilt, point - ankle);
        if (height < *lift) {
            *lift = height;
            slip = project_on_plane(point - vload3(0, foot->contacts[i]) - ground_move, up);
        }
        vstore3(point, 0, foot->contacts[i]);
    }
    return slip;
}

// From 0 to 1: how far a lock would take the foot out of reach, beyond what lowering the hips should make up.
INLINE float overreach(const IkContext *ik, const global Limb *leg, float3 lock) {
    float length = leg->length * ik->scale;
    float3 end = bone_position(ik, leg->nodes[LIMB_END]) - bone_position(ik, leg->nodes[LIMB_UPPER]);
    return smoothstep(0.05f, 0.1f, (magnitude(end + lock) - max(magnitude(end), MAX_EXTENSION * length)) / length);
}

// Foot locking: cancels the slip of the foot's lowest point only, so that the foot still rolls from heel to toe.
// A foot is never let go on the ground: one that cannot be held is raised, and its height alone frees it.
CPU_OUTLINE void lock_foot(const IkContext *ik, const global Limb *leg, global Foot *foot, float3 body_move,
                           float3 ground_move) {
    float lift, dt = max(ik->dt, 1e-6f), locks = ik->flags & POSE_LOCKS_FEET ? 1 : 0;
    float3 slip = measure_slip(ik, leg, foot, ground_move, &lift), lock = vload3(0, foot->lock);
    float3 travel = project_on_plane(body_move - ground_move, ik->axes.up);
    vstore3(slip / dt, 0, foot->swing);
    // A low foot that keeps pace with the body is swinging. A backward slip stays locked up to a higher speed, but
    // locking a toe's flick would throw the ankle forwards.
    float slip_ratio = magnitude(slip) / max(magnitude(travel), MIN_TRAVEL_SPEED * ik->size * dt);
    float swings = smoothstep(0.7f, 1.0f, slip_ratio * (dot(slip, travel) < 0 ? 0.4f : 1));
    float slip_speed = magnitude(slip) / (ik->size * dt);
    swings = max(swings, smoothstep(0.6f * MAX_SLIP_SPEED, MAX_SLIP_SPEED, slip_speed));
    // Anything much faster is a teleport.
    slip *= 1 - smoothstep(1.5f * MAX_SLIP_SPEED, 2.5f * MAX_SLIP_SPEED, slip_speed);
    // The lock as it would be by the time that the foot had stepped off.
    float3 soon = lock - slip * max(3 / (STEP_OFF_RATE * dt), 1.0f);
    float longest = MAX_LOCK_OFFSET * leg->length * ik->scale, growth = -dot(slip, unit(lock)) / (ik->size * dt);
    float spent = smoothstep(0.85f, 1.05f, magnitude(soon) / longest) * smoothstep(0.0f, MIN_TRAVEL_SPEED, growth);
    float leaves = max(swings, overreach(ik, leg, soon));
    // When the gait ends, a foot that is held far from its place steps there.
    float steps = locks > 0 ? max(leaves, spent) : smoothstep(FREE_LIFT, 3 * FREE_LIFT, magnitude(lock) / ik->size);
    foot->clearance =
        spring_towards(foot->clearance, steps, steps > foot->clearance.value ? STEP_OFF_RATE : STEP_DOWN_RATE, ik->dt);
    float lowest = mix(-MAX_PENETRATION, FREE_LIFT, clamp(foot->clearance.value, 0.0f, 1.0f)) * ik->size;
    foot->raise = max(lowest - lift, 0.0f) * foot->ground_weight.value;

    float lock_weight = locks * (1 - smoothstep(PLANTED_LIFT, FREE_LIFT, max(lift, lowest) / ik->size));
    // The lowest point or the body's speed can glitch for one tick, so the lock's weight and velocity are smoothed.
    float kept = exp(-LOCK_RATE * ik->dt), smoothed = mix(lock_weight, foot->lock_weight, kept);
    foot->lock_weight = smoothed > 1e-4f ? smoothed : 0;
    // A foot whose lock is spent keeps the offset until the clip lifts it, or it would stutter down and up.
    float returns = max(max(leaves, 1 - locks), smoothstep(PLANTED_LIFT, FREE_LIFT, lift / ik->size));
    float3 wanted = (lock - slip * foot->lock_weight) * decay(UNLOCK_RATE * returns * (1 - foot->lock_weight) * ik->dt);
    float3 velocity = mix((wanted - lock) / dt, vload3(0, foot->lock_velocity), kept);
    vstore3(magnitude(velocity) > 1e-4f ? velocity : (float3)0, 0, foot->lock_velocity);
    lock = project_on_plane(lock + velocity * ik->dt, ik->axes.up);
    lock = clamp_length(lock, longest);
    vstore3(lock_weight > 0 || magnitude(lock) > 1e-5f ? lock : (float3)0, 0, foot->lock);
}

// The offset from the animated ankle to its IK target. With the sole flat on a slope, the ankle is higher above it.
INLINE float3 foot_offset(const IkContext *ik, const global Limb *leg, const global Foot *foot) {
    float3 up = ik->axes.up, sole_normal = up + vload3(0, foot->tilt);
    float slant = magnitude(vload3(0, foot->tilt)) > 0 ? 1 / max(dot(unit(sole_normal), up), MIN_GROUND_COSINE) - 1 : 0;
    float ankle_height = height_of(ik, bone_position(ik, leg->nodes[LIMB_END])) + foot->raise;
    return vload3(0, foot->lock) +
           up * (foot->ground_height + foot->height_offset.value + foot->raise + ankle_height * slant);
}

// How far the hips must come down for the foot to be in reach.
INLINE float drop_needed(const IkContext *ik, const global Limb *leg, float3 offset) {
    float3 hip = bone_position(ik, leg->nodes[LIMB_UPPER]), up = ik->axes.up,
           end = bone_position(ik, leg->nodes[LIMB_END]) - hip;
    float reach = max(magnitude(end), MAX_EXTENSION * leg->length * ik->scale);
    float3 level = project_on_plane(end + offset, up);
    float needed = -dot(end + offset, up) - sqrt(max(reach * reach - dot(level, level), reach * reach / 4));
    return min(needed, magnitude(offset));
}

// A stubby leg folds flat before its long boot is out of the floor, so the boot goes the rest of the way alone.
INLINE void squash_leg(const IkContext *ik, const global Limb *leg, const global Foot *foot, float3 offset,
                       BoneDelta *end) {
    float3 reached = end->pivot + end->shift - bone_position(ik, leg->nodes[LIMB_UPPER]);
    float folded = 1 - smoothstep(MIN_REACH + 0.1f, MIN_REACH + 0.3f, magnitude(reached) / (leg->length * ik->scale));
    float most = min(foot->raise + magnitude(vload3(0, foot->lock)), MAX_SQUASH * ik->size);
    end->shift += clamp_length(offset - end->shift, most) * folded;
}

// The target moves smoothly, but the amount by which a folded leg misses it can change many times faster.
INLINE void limit_miss_speed(const IkContext *ik, const global Limb *leg, global Foot *foot, float3 offset,
                             BoneDelta *end) {
    float3 change = end->shift - offset - vload3(0, foot->miss);
    end->shift += clamp_length(change, MAX_JOINT_SPEED * leg->length * ik->scale * ik->dt) - change;
    vstore3(end->shift - offset, 0, foot->miss);
}

// Limits the knee's speed, by briefly stretching the bones: a folded leg's knee swings far for a small foot move.
INLINE void limit_knee_speed(const IkContext *ik, const global Limb *leg, global Foot *foot, BoneDelta *deltas) {
    float3 shown = vload3(0, foot->knee_offset), wanted = deltas[LIMB_LOWER].shift;
    float max_move = MAX_JOINT_SPEED * leg->length * ik->scale * ik->dt;
    if (magnitude(wanted - shown) > max_move) {
        float3 hip = bone_position(ik, leg->nodes[LIMB_UPPER]), knee = bone_position(ik, leg->nodes[LIMB_LOWER]) - hip;
        float3 shin = bone_position(ik, leg->nodes[LIMB_END]) + deltas[LIMB_END].shift - hip - knee;
        shown += clamp_length(wanted - shown, max_move);
        deltas[LIMB_UPPER] = (BoneDelta){
            rotation_multiply(rotation_between(knee + wanted, knee + shown), deltas[LIMB_UPPER].rotation), hip, 0};
        deltas[LIMB_LOWER] =
            (BoneDelta){rotation_multiply(rotation_between(shin - wanted, shin - shown), deltas[LIMB_LOWER].rotation),
                        hip + knee, shown};
    }
    vstore3(deltas[LIMB_LOWER].shift, 0, foot->knee_offset);
}

// Fills the legs' deltas, excluding the hips' drop, which it stores in the state.
INLINE void plant_feet(const IkContext *ik, const global LimbSet *set, global IkState *state,
                       const global LimbProbe *probes, BoneDelta *deltas) {
    float3 up = ik->axes.up, offsets[LEG_COUNT];
    float drop = 0, highest = -INFINITY;
    uint count = 0;
    for (; count < LEG_COUNT && set->limbs[count].length > 0; count++) {
        const global Limb *leg = &set->limbs[count];
        global Foot *foot = &state->feet[count];
        float3 velocity = follow_ground(ik, leg, foot, probes + count * PROBES_PER_LIMB);
        lock_foot(ik, leg, foot, ik->position - vload3(0, state->position), velocity * ik->dt);
        offsets[count] = foot_offset(ik, leg, foot);
        drop = max(drop, drop_needed(ik, leg, offsets[count]));
        highest = max(highest, dot(offsets[count], up));
    }
    drop = count > 0 ? max(drop, -highest) : 0;
    float gap = (state->drop - drop) * decay(DROP_RATE * ik->dt);
    state->drop = drop = fabs(gap) > 1e-5f ? drop + gap : drop;
    for (uint i = 0; i < count; i++) {
        float3 offset = offsets[i] + up * drop, tilt = vload3(0, state->feet[i].tilt);
        BoneDelta *leg_deltas = deltas + i * BONES_PER_LIMB;
        if (dot(offset, offset) + dot(tilt, tilt) > 0) {
            solve_two_bone(ik, &set->limbs[i], offset, leg_deltas);
            leg_deltas[LIMB_END].rotation = rotation_between(up, up + tilt);
            squash_leg(ik, &set->limbs[i], &state->feet[i], offset, &leg_deltas[LIMB_END]);
        }
        limit_miss_speed(ik, &set->limbs[i], &state->feet[i], offset, &leg_deltas[LIMB_END]);
        limit_knee_speed(ik, &set->limbs[i], &state->feet[i], leg_deltas);
    }
}
