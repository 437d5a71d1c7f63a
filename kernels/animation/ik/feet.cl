// Foot IK. The clips' floor is moved, foot by foot, to the ground that is really there. Lengths are shares of a leg.
#pragma once

#include "kernels/animation/ik/chain.cl"

#define HIGHEST_GROUND 0.55f
#define LOWEST_GROUND 0.55f
#define STEEPEST_GROUND 0.55f // the cosine of its slope
// A swinging toe feels this many seconds ahead, so that it has risen when it comes to a step.
#define FORESIGHT 0.07f
#define FURTHEST_SIGHT 0.3f
// Rates, in 1/s.
#define HEIGHT_RATE 30.0f
#define TILT_RATE 20.0f
#define DROP_RATE 40.0f
#define UNLOCK_RATE 12.0f
#define CLEARANCE_RATE 120.0f
#define GRIP_RATE 500.0f
// IK moves a knee by at most this much a second.
#define KNEE_SPEED 8.0f
// A sole is planted below the first height and free above the second.
#define PLANTED_LIFT 0.02f
#define FREE_LIFT 0.045f
// Clips, mixes and fades can put a sole below the floor. It is lifted, but for this much.
#define SOLE_GIVE 0.002f
// A foot that swings through is kept this far above the floor, so that it does not scrape along it.
#define SWING_CLEARANCE 0.03f
#define LONGEST_LOCK 0.25f
// Before the hips come down for it, a leg straightens to this.
#define EASY_REACH 0.97f

INLINE float3 sole_at(const Figure *figure, const global Limb *leg, uint sole) {
    return matrix_point(figure->joints[leg->nodes[2]], vload3(0, leg->soles[sole]));
}

INLINE float height_of(const Figure *figure, float3 point) {
    return dot(point - figure->floor, figure->axes.up);
}

INLINE void probe_ground(const Figure *figure, const global Limb *leg, const global Foot *foot,
                         global LimbProbe *probes) {
    float length = leg->length * figure->scale;
    float3 ahead = no_longer_than(vload3(0, foot->swing) * FORESIGHT, FURTHEST_SIGHT * length);
    for (uint sole = 0; sole < PROBES_PER_LIMB; sole++) {
        float3 point = sole_at(figure, leg, sole) + vload3(0, foot->lock) + ahead * (float)sole;
        aim_probe(&probes[sole], point + figure->axes.up * (HIGHEST_GROUND * length - height_of(figure, point)),
                  -figure->axes.up, (HIGHEST_GROUND + LOWEST_GROUND) * length);
    }
}

// The height of a plane straight below or above a point.
INLINE float plane_height(const Figure *figure, float3 on_plane, float3 normal, float3 point) {
    return height_of(figure, point) + dot(on_plane - point, normal) / dot(figure->axes.up, normal);
}

// Follows the higher of the planes under the heel and toe, and gives its velocity. Only jumps in the height are eased:
// a slope or a moving body changes it steadily, and to lag behind that would sink the foot.
OUTLINE float3 follow_ground(const Figure *figure, const global Limb *leg, global Foot *foot,
                             const global LimbProbe *probes) {
    float length = leg->length * figure->scale, height = 0;
    float3 ankle = joint_at(figure, leg->nodes[2]) + vload3(0, foot->lock), up = figure->axes.up;
    float3 ground = 0, normal = 0, velocity = 0;
    bool found = false;
    for (const global LimbProbe *probe = probes; probe < probes + PROBES_PER_LIMB; probe++) {
        float3 facing = vload3(0, probe->normal);
        if (probe_hit(probe) && dot(facing, up) > STEEPEST_GROUND) {
            float level = plane_height(figure, probe_point(probe), facing, ankle);
            if (!found || level > height) {
                found = true;
                height = level;
                ground = probe_point(probe);
                normal = facing;
                velocity = vload3(0, probe->velocity);
            }
        }
    }
    float expected = foot->ground_height;
    float3 old_normal = vload3(0, foot->ground_normal);
    if (found && dot(old_normal, up) > STEEPEST_GROUND / 2) {
        float level = plane_height(figure, vload3(0, foot->ground) + velocity * figure->dt, old_normal, ankle);
        // Any more is a teleport.
        expected = fabs(level - expected) < LOWEST_GROUND * length ? level : expected;
    }
    foot->lag.value += expected - height;
    foot->lag = spring_towards(foot->lag, 0, HEIGHT_RATE, figure->dt);
    foot->ground_height = height;
    vstore3(ground, 0, foot->ground);
    vstore3(normal, 0, foot->ground_normal);
    foot->footing = spring_towards(foot->footing, found, HEIGHT_RATE, figure->dt);
    float3 tilt = found ? normal - up : (float3)0, gap = (vload3(0, foot->tilt) - tilt) * decay(TILT_RATE * figure->dt);
    vstore3(size_of(gap) > 1e-5f ? tilt + gap : tilt, 0, foot->tilt);
    return velocity;
}

// Takes back the slip of the foot's lowest point, so that it still rolls from heel to toe. A low foot that keeps
// up with the body is swinging through, not slipping.
OUTLINE void lock_foot(const Figure *figure, const global Limb *leg, global Foot *foot, float3 body_move,
                       float3 ground_move) {
    float length = leg->length * figure->scale, lift = INFINITY;
    float3 slip = 0, up = figure->axes.up, ankle = joint_at(figure, leg->nodes[2]);
    float4 tilt = rotation_between(up, up + vload3(0, foot->tilt));
    for (uint i = 0; i < TREAD_COUNT; i++) {
        const global Tread *tread = &leg->treads[i];
        float3 point = matrix_point(figure->joints[tread->node], vload3(0, tread->point));
        float height = height_of(figure, point) - tread->height * figure->scale;
        point = ankle + rotate_by(tilt, point - ankle);
        if (height < lift) {
            lift = height;
            slip = along_plane(point - vload3(0, foot->treads[i]) - ground_move, up);
        }
        vstore3(point, 0, foot->treads[i]);
    }
    float3 travel = along_plane(body_move - ground_move, up);
    // A foot that kicks back is held at higher speeds, but to hold a flick of the toe would throw the ankle forwards.
    float pace = size_of(slip) / max(size_of(travel), 1e-9f) * (dot(slip, travel) < 0 ? 0.4f : 1);
    float locks = figure->flags & POSE_LOCKS_FEET ? 1 : 0, swings = smoothstep(0.7f, 1.0f, pace);
    float grip = locks * (1 - smoothstep(PLANTED_LIFT, FREE_LIFT, lift / length)) * (1 - swings);
    foot->clearance = spring_towards(foot->clearance, locks * swings, CLEARANCE_RATE, figure->dt);
    foot->sunk =
        max(mix(-SOLE_GIVE, SWING_CLEARANCE, foot->clearance.value) * length - lift, 0.0f) * foot->footing.value;
    // The lowest point, or the body's speed, can change for a single tick, so the grip and the lock's velocity are
    // eased.
    float kept = exp(-GRIP_RATE * figure->dt), held = mix(grip, foot->grip, kept);
    foot->grip = held > 1e-4f ? held : 0;
    float3 lock = vload3(0, foot->lock);
    float3 wanted = (lock - slip * foot->grip) * decay(UNLOCK_RATE * (1 - foot->grip) * figure->dt);
    float3 velocity = mix((wanted - lock) / max(figure->dt, 1e-6f), vload3(0, foot->lock_velocity), kept);
    vstore3(size_of(velocity) > 1e-4f ? velocity : (float3)0, 0, foot->lock_velocity);
    lock = no_longer_than(along_plane(lock + velocity * figure->dt, up), LONGEST_LOCK * length);
    vstore3(grip > 0 || size_of(lock) > 1e-5f ? lock : (float3)0, 0, foot->lock);
    vstore3(slip / max(figure->dt, 1e-6f), 0, foot->swing);
}

// From the animated ankle to where it belongs. An ankle stands higher above a slope that its sole lies on.
INLINE float3 foot_offset(const Figure *figure, const global Limb *leg, const global Foot *foot) {
    float3 up = figure->axes.up, leaning = up + vload3(0, foot->tilt);
    float slant = size_of(vload3(0, foot->tilt)) > 0 ? 1 / max(dot(unit(leaning), up), STEEPEST_GROUND) - 1 : 0;
    float ankle_height = height_of(figure, joint_at(figure, leg->nodes[2])) + foot->sunk;
    return vload3(0, foot->lock) + up * (foot->ground_height + foot->lag.value + foot->sunk + ankle_height * slant);
}

// How far the hips must come down for the foot to be in reach.
INLINE float drop_needed(const Figure *figure, const global Limb *leg, float3 offset) {
    float3 hip = joint_at(figure, leg->nodes[0]), up = figure->axes.up, end = joint_at(figure, leg->nodes[2]) - hip;
    float reach = max(size_of(end), EASY_REACH * leg->length * figure->scale);
    float3 level = along_plane(end + offset, up);
    float needed = -dot(end + offset, up) - sqrt(max(reach * reach - dot(level, level), reach * reach / 4));
    return min(needed, size_of(offset));
}

// The knee of a tightly folded leg swings far for a small move of the foot. It is held back, and the bones give
// briefly.
INLINE void ease_knee(const Figure *figure, const global Limb *leg, global Foot *foot, Move *moves) {
    float3 shown = vload3(0, foot->knee), wanted = moves[1].shift;
    float most = KNEE_SPEED * leg->length * figure->scale * figure->dt;
    if (size_of(wanted - shown) > most) {
        float3 hip = joint_at(figure, leg->nodes[0]), knee = joint_at(figure, leg->nodes[1]) - hip;
        float3 shin = joint_at(figure, leg->nodes[2]) + moves[2].shift - hip - knee;
        shown += no_longer_than(wanted - shown, most);
        moves[0] = (Move){rotation_multiply(rotation_between(knee + wanted, knee + shown), moves[0].rotation), hip, 0};
        moves[1] = (Move){rotation_multiply(rotation_between(shin - wanted, shin - shown), moves[1].rotation),
                          hip + knee, shown};
    }
    vstore3(moves[1].shift, 0, foot->knee);
}

// Fills the legs' moves, as if the hips had not dropped, and leaves that drop in the stance.
INLINE void plant_feet(const Figure *figure, const global LimbSet *set, global Stance *stance,
                       const global LimbProbe *probes, Move *moves) {
    float3 up = figure->axes.up, offsets[LEG_COUNT];
    float drop = 0, highest = -INFINITY;
    uint count = 0;
    for (; count < LEG_COUNT && set->limbs[count].length > 0; count++) {
        const global Limb *leg = &set->limbs[count];
        global Foot *foot = &stance->feet[count];
        float3 velocity = follow_ground(figure, leg, foot, probes + count * PROBES_PER_LIMB);
        lock_foot(figure, leg, foot, figure->position - vload3(0, stance->position), velocity * figure->dt);
        offsets[count] = foot_offset(figure, leg, foot);
        drop = max(drop, drop_needed(figure, leg, offsets[count]));
        highest = max(highest, dot(offsets[count], up));
    }
    drop = count > 0 ? max(drop, -highest) : 0;
    float gap = (stance->drop - drop) * decay(DROP_RATE * figure->dt);
    stance->drop = drop = fabs(gap) > 1e-5f ? drop + gap : drop;
    for (uint i = 0; i < count; i++) {
        float3 offset = offsets[i] + up * drop, tilt = vload3(0, stance->feet[i].tilt);
        if (dot(offset, offset) + dot(tilt, tilt) > 0) {
            reach_by(figure, &set->limbs[i], offset, moves + i * BONES_PER_LIMB);
            moves[i * BONES_PER_LIMB + 2].rotation = rotation_between(up, up + tilt);
        }
        ease_knee(figure, &set->limbs[i], &stance->feet[i], moves + i * BONES_PER_LIMB);
    }
}
