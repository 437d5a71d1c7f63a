// The motors of powered ragdolls, as computed-torque control. Each tick, every joint is given the change of speed that
// a damped spring to its animated angle would give it, and its descendants go along. So the response does not depend on
// the limbs' masses, which a spring in the solver would need. The solver does the rest: blows, contacts and limits.
//
// The limbs run one tick behind the animation. A bone is therefore not put on its limb, but given the limb's error.
#pragma once

#include "kernels/character/ragdoll/power_types.h"
#include "kernels/character/ragdoll/ragdoll.cl"

// In rad/s. A bone that seems to turn faster was cut to another pose, which its limb must not chase.
#define MAX_TARGET_SPIN 100.0f
// A slack limb swings with this share of the hips' acceleration, up to MAX_SWAY m/s2. A jump would otherwise whip it.
#define SWAY_SHARE 0.6f
#define MAX_SWAY 25.0f
#define HOLD_LAG 0.03f // seconds

// One limb in one tick.
typedef struct DrivenLimb {
    float4 error;                         // the rotation from its target to its body
    float4 turn;                          // from that target to this tick's
    float3 centre, target;                // of its body, and where that belongs
    float3 arm;                           // from the target to its joint
    float3 slip;                          // its velocity in the last tick, less its target's
    float3 spin, target_spin;             // in the last tick
    float3 target_push, target_twist;     // the changes of its target's velocity and spin
    float3 push, twist;                   // the same that its body gets
    float3 righting_push, righting_twist; // the part of those that corrects errors
    // Of it and its descendants, about the hips' centre.
    float3 moment;
    float mass, inertia;
    bool is_cut;
} DrivenLimb;

INLINE float3 clamp_length(float3 v, float most) {
    return v * (most / max(norm(v), most));
}

INLINE float3 rotation_as_vector(float4 q) {
    return unit(q.xyz) * (2 * sign_of(q.w) * atan2(norm(q.xyz), fabs(q.w)));
}

INLINE float3 principal_inertia(const global Mass *mass) {
    float3 inverse = LOAD3(mass->inverse_inertia);
    return inverse > 0 ? 1 / inverse : 0.0f;
}

INLINE void set_target(global LimbTarget *target, Frame at, float3 velocity, float3 spin, Frame body) {
    vstore3(at.position, 0, target->position);
    vstore4(at.rotation, 0, target->rotation);
    vstore3(velocity, 0, target->velocity);
    vstore3(spin, 0, target->spin);
    vstore3(body.position, 0, target->body_position);
    vstore4(body.rotation, 0, target->body_rotation);
}

// Compares a limb with its target, and then moves the target to this tick's animated pose. Both get their velocities
// from their last two poses: the solver's are those at the end of the tick, which differ on a curve or in a fall.
CPU_OUTLINE DrivenLimb measure_limb(const global BoneHull *hull, const global Matrix *bones, const global Pose *pose,
                                    global LimbTarget *target, float dt) {
    Frame body = limb_frame(hull, pose), last = FRAME_OF(*target), next = hull_frame(hull, bones);
    float4 turn = rotation_mul(next.rotation, inverse_rotation(last.rotation));
    float3 velocity = (next.position - last.position) / dt;
    float3 spin = rotation_as_vector(turn) / dt;
    bool is_cut = !(norm(spin) <= MAX_TARGET_SPIN);
    DrivenLimb limb = {rotation_mul(body.rotation, inverse_rotation(last.rotation)),
                       turn,
                       body.position,
                       last.position,
                       inv_rotate_vec(turn, in_plane(matrix_origin(bones[hull->node])) - next.position),
                       (body.position - LOAD3(target->body_position)) / dt - LOAD3(target->velocity),
                       rotation_as_vector(rotation_mul(body.rotation, inverse_rotation(LOAD4(target->body_rotation)))) /
                           dt,
                       LOAD3(target->spin),
                       velocity - LOAD3(target->velocity),
                       spin - LOAD3(target->spin),
                       .is_cut = is_cut};
    set_target(target, next, velocity, spin, body);
    return limb;
}

INLINE void weigh_limbs(const global PowerCommand *command, const global Mass *masses, DrivenLimb *limbs) {
    for (uint k = command->hull_count; k-- > 0;) {
        const global Mass *mass = masses + command->motors[k].body;
        DrivenLimb *limb = limbs + k, *parent = limbs + command->motors[k].parent;
        float3 place = limb->centre - limbs->centre;
        limb->mass += 1 / mass->inverse_mass;
        limb->moment += place / mass->inverse_mass;
        limb->inertia += dot(place, place) / mass->inverse_mass + max_of(principal_inertia(mass));
        if (k > 0) {
            parent->mass += limb->mass, parent->moment += limb->moment, parent->inertia += limb->inertia;
        }
    }
}

// The angular acceleration of a limb and its descendants, as one pendulum about a pivot that is given from the hips.
INLINE float3 pendulum_acceleration(const DrivenLimb *limb, float3 pivot, float3 gravity) {
    float inertia = limb->inertia - 2 * dot(limb->moment, pivot) + limb->mass * dot(pivot, pivot);
    return cross(limb->moment - pivot * limb->mass, gravity) / max(inertia, 1e-12f);
}

// It also cancels `fall`, which is what gravity will add to the velocity in the coming tick.
INLINE void drive_hips(const global PowerCommand *command, float3 fall, DrivenLimb *hips) {
    const global LimbMotor *motor = command->motors;
    hips->righting_push =
        hips->slip * (motor->keep - 1) - clamp_length(hips->centre - hips->target, command->max_error) * motor->pull;
    hips->righting_twist =
        (hips->spin - hips->target_spin) * (motor->keep - 1) - rotation_as_vector(hips->error) * motor->pull;
    hips->push = hips->target_push - fall + hips->righting_push;
    hips->twist = hips->target_twist + hips->righting_twist;
}

// `sag` is the change of velocity that the joint does not resist, unless its motor holds.
INLINE void drive_joint(const global LimbMotor *motor, const DrivenLimb *parent, bool is_on_base, float3 hips,
                        float3 sag, DrivenLimb *limb) {
    float3 pivot = limb->centre + rotate_vec(limb->error, limb->arm);
    // The base's bones do not show its errors, so the spring acts from where it belongs.
    float4 parent_error = is_on_base ? ROTATION_IDENTITY : parent->error;
    float3 animated_spin = rotate_vec(parent_error, limb->target_spin - parent->target_spin);
    float3 slip = limb->spin - (is_on_base ? parent->target_spin : parent->spin) - animated_spin * motor->hold;
    float3 righting = slip * (motor->keep - 1) -
                      rotation_as_vector(rotation_mul(limb->error, inverse_rotation(parent_error))) * motor->pull;
    float3 at_pivot = parent->righting_push + cross(parent->righting_twist, pivot - parent->centre);
    // A blow moves the base too. As that is stopped, the limbs on it swing on, much as if it had never moved.
    if (is_on_base) {
        righting += pendulum_acceleration(limb, pivot - hips, -at_pivot) - parent->righting_twist;
    }
    limb->righting_twist = parent->righting_twist + righting;
    limb->righting_push = at_pivot + cross(limb->righting_twist, limb->centre - pivot);
    limb->twist = parent->twist + rotate_vec(parent->error, limb->target_twist - parent->target_twist) * motor->hold +
                  righting + pendulum_acceleration(limb, pivot - hips, sag) * (1 - motor->hold);
    // What the target's acceleration has besides its joints' own: that of going round, and of bones that have no limb.
    float3 rest = limb->target_push - parent->target_push -
                  cross(parent->target_twist, limb->target + limb->arm - parent->target) +
                  cross(limb->target_twist, limb->arm);
    limb->push = parent->push + cross(parent->twist, pivot - parent->centre) +
                 cross(limb->twist, limb->centre - pivot) + rotate_vec(parent->error, rest) * motor->hold;
}

// Motors in joints cannot change the whole body's momentum, so this takes away the rigid motion that would.
CPU_OUTLINE void keep_momentum(const global PowerCommand *command, const global Pose *poses, const global Mass *masses,
                               DrivenLimb *limbs) {
    float3 centre = limbs->centre + limbs->moment / limbs->mass, linear = 0, angular = 0, inertia[3] = {0, 0, 0};
    for (uint k = 0; k < command->hull_count; k++) {
        uint body = command->motors[k].body;
        float mass = 1 / masses[body].inverse_mass;
        float3 place = limbs[k].centre - centre, own = principal_inertia(masses + body);
        float4 rotation = LOAD4(poses[body].rotation);
        linear += limbs[k].push * mass;
        angular += cross(place, limbs[k].push) * mass + inertia_mul(rotation, own, limbs[k].twist);
        for (int i = 0; i < 3; i++) {
            float3 axis = (float3)(i == 0, i == 1, i == 2);
            inertia[i] += cross(place, cross(axis, place)) * mass + inertia_mul(rotation, own, axis);
        }
    }
    Matrix tensor = {(float4)(inertia[0], 0), (float4)(inertia[1], 0), (float4)(inertia[2], 0)};
    float3 spin =
        DIMENSIONS == 3 ? matrix_direction(matrix_inverse(tensor), angular) : (float3)(0, 0, angular.z / inertia[2].z);
    for (uint k = 0; k < command->hull_count; k++) {
        limbs[k].push -= linear / limbs->mass + cross(spin, limbs[k].centre - centre);
        limbs[k].twist -= spin;
    }
}

INLINE Frame target_pose(const global BoneHull *hull, const global LimbTarget *target) {
    return frame(LOAD3(target->position), rotation_mul(LOAD4(target->rotation), LOAD4(hull->principal_axes)));
}

// A bone makes up whatever its parent does not show. It would otherwise jerk against a blow that rocks the base.
// The errors are those that the coming tick will leave, as a weak joint follows only part of the animated turn.
INLINE void record_errors(const global PowerCommand *command, const DrivenLimb *limbs, float dt,
                          global PowerHistory *history) {
    float4 turns[MAX_HULLS], followed[MAX_HULLS];
    vstore3(limbs->centre - limbs->target, 0, history->hips_error);
    for (uint k = 0; k < command->hull_count; k++) {
        uint p = command->motors[k].parent;
        float4 inherited = k ? turns[p] : ROTATION_IDENTITY;
        float hold = mix(command->motors[k].hold, clamp(history->targets[k].hold, 0.0f, 1.0f), exp(-dt / HOLD_LAG));
        history->targets[k].hold = hold;
        float3 animated = mrp_from_rotation(rotation_mul(limbs[k].turn, inverse_rotation(limbs[p].turn)));
        followed[k] =
            k ? rotation_mul(rotation_from_mrp(rotate_vec(limbs[p].error, animated) * hold), followed[p]) : limbs->turn;
        float4 whole = rotation_mul(followed[k], rotation_mul(limbs[k].error, inverse_rotation(limbs[k].turn)));
        float3 error = mrp_from_rotation(rotation_mul(inverse_rotation(inherited), whole));
        vstore3(error, 0, history->targets[k].error);
        turns[k] = rotation_mul(inherited, rotation_from_mrp(error * command->motors[k].shown));
    }
}

// Fits the joints to the new targets. Returns whether a limb is snagged.
INLINE bool follow_targets(const global PowerCommand *command, const global BoneHull *hulls, const DrivenLimb *limbs,
                           const global PowerHistory *history, global Joint *joints) {
    float worst = norm(limbs->centre - limbs->target);
    for (uint k = 1; k < command->hull_count; k++) {
        uint p = command->motors[k].parent;
        const DrivenLimb *limb = limbs + k, *parent = limbs + p;
        fit_joint(joints + command->motors[k].joint, target_pose(hulls + p, history->targets + p),
                  target_pose(hulls + k, history->targets + k));
        float3 on_parent = parent->centre + rotate_vec(parent->error, limb->target + limb->arm - parent->target);
        worst = max(worst, 2 * norm(limb->centre + rotate_vec(limb->error, limb->arm) - on_parent));
    }
    return !(worst <= command->max_error);
}

// Turns each limb's bones about its joint, so that no bone stretches however far the bodies have parted.
CPU_OUTLINE void show_errors(const global PowerCommand *command, const global BoneHull *hulls,
                             const global uint *node_limbs, const global PowerHistory *history, global Matrix *bones) {
    float4 turns[MAX_HULLS];
    float3 pivots[MAX_HULLS], shifts[MAX_HULLS];
    for (uint k = 0; k < command->hull_count; k++) {
        const global LimbMotor *motor = command->motors + k;
        float4 turn = rotation_from_mrp(LOAD3(history->targets[k].error) * motor->shown);
        pivots[k] = k ? matrix_origin(bones[hulls[k].node]) : hull_frame(hulls, bones).position;
        turns[k] = k ? rotation_mul(turns[motor->parent], turn) : turn;
        float3 arm = pivots[k] - pivots[motor->parent];
        shifts[k] = k ? shifts[motor->parent] + (rotate_vec(turns[motor->parent], arm) - arm)
                      : LOAD3(history->hips_error) * motor->shown;
    }
    for (uint node = 0; node < command->node_count; node++) {
        uint k = node_limbs[node];
        if (k != NO_INDEX) {
            float3 origin = matrix_origin(bones[node]), arm = origin - pivots[k];
            bones[node] = matrix_at(matrix_rotated(bones[node], turns[k]),
                                    origin + shifts[k] + (rotate_vec(turns[k], arm) - arm));
        }
    }
}

// New limbs are at rest on the bones, and so on their targets.
KERNEL start_targets(uint count, const global RagdollStart *start, const global BoneHull *all_hulls,
                     const global Matrix *all_bones, global PowerHistory *power_histories) {
    const global HullCommand *command = &start->hull_command;
    FOR_EACH (k, count) {
        Frame at = hull_frame(all_hulls + command->first_hull + k, all_bones + command->first_bone);
        global PowerHistory *history = power_histories + command->slot;
        set_target(history->targets + k, at, 0, 0, at);
        vstore3(0, 0, history->targets[k].error);
        history->targets[k].hold = 1;
        if (k == HIPS_HULL) {
            vstore3(0, 0, history->hips_error);
        }
    }
}

// Runs between IK and the ragdolls' bones, while the bones have the animated pose.
KERNEL drive_limbs(const global Tick *tick, uint count, const global PowerCommand *power_commands,
                   const global BoneHull *all_hulls, const global uint *node_limbs, const global Pose *poses,
                   const global Mass *masses, global Motion *motions, global Joint *joints,
                   global PowerHistory *power_histories, global Matrix *all_bones, global uint *snags) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global PowerCommand *command = power_commands + i;
        const global BoneHull *hulls = all_hulls + command->first_hull;
        global PowerHistory *history = power_histories + command->slot;
        global Matrix *bones = all_bones + command->first_bone;
        uint driven_count = command->mode == POWER_LOST ? 0 : command->hull_count;
        bool is_upright = command->mode == POWER_UPRIGHT;
        bool is_cut = false;
        DrivenLimb limbs[MAX_HULLS];
        for (uint k = 0; k < driven_count; k++) {
            uint body = command->motors[k].body;
            if (command->mode == POWER_GOES_LIMP) {
                set_target(history->targets + k, hull_frame(hulls + k, bones), 0, 0,
                           limb_frame(hulls + k, poses + body));
            }
            limbs[k] = measure_limb(hulls + k, bones, poses + body, history->targets + k, tick->duration);
            is_cut |= limbs[k].is_cut;
        }
        float3 sag = 0;
        if (is_cut) {
            for (uint k = 0; k < driven_count; k++) {
                vstore3(0, 0, history->targets[k].velocity);
                vstore3(0, 0, history->targets[k].spin);
            }
            is_upright = false, driven_count = 0;
        }
        if (driven_count) {
            weigh_limbs(command, masses, limbs);
        }
        if (is_upright) {
            float3 fall = in_plane(LOAD3(tick->gravity)) * tick->duration;
            drive_hips(command, fall, limbs);
            sag = fall - clamp_length(limbs->target_push, MAX_SWAY * tick->duration) * SWAY_SHARE;
        }
        for (uint k = 1; k < driven_count; k++) {
            const global LimbMotor *motor = command->motors + k;
            drive_joint(motor, limbs + motor->parent, command->motors[motor->parent].is_held && !motor->is_held,
                        limbs->centre, sag, limbs + k);
        }
        if (driven_count && !is_upright) {
            keep_momentum(command, poses, masses, limbs);
        }
        for (uint k = 0; k < driven_count; k++) {
            global Motion *motion = motions + command->motors[k].body;
            // A pose that is not finite must not reach the solver.
            if (isfinite(norm(limbs[k].push) + norm(limbs[k].twist))) {
                vstore3(LOAD3(motion->velocity) + in_plane(limbs[k].push), 0, motion->velocity);
                vstore3(LOAD3(motion->angular_velocity) +
                            (DIMENSIONS == 3 ? limbs[k].twist : (float3)(0, 0, limbs[k].twist.z)),
                        0, motion->angular_velocity);
            }
            motion->rest_time = 0;
        }
        if (is_upright) {
            record_errors(command, limbs, tick->duration, history);
        }
        snags[i] = is_upright ? follow_targets(command, hulls, limbs, history, joints) : command->mode == POWER_UPRIGHT;
        if (command->mode == POWER_UPRIGHT || command->mode == POWER_LOST) {
            show_errors(command, hulls, node_limbs + command->first_node_limb, history, bones);
        }
    }
}
