// Two-handed grips: IK brings one palm to a point on what the other hand holds. It runs after aiming, and does not
// turn a weapon that is aimed.
#pragma once

#include "kernels/animation/socket/grip.h"
#include "kernels/animation/socket/reach.cl"

// Fractions of an arm's length, to its palm.
#define EASY_REACH 0.88f
#define CLEARANCE 0.2f     // of a grip before the trunk, so that the arm can pass in front of that
#define DEEPEST_TRUNK 0.5f // beyond this, clearing it would put the grip out of reach
#define REST_MARGIN 0.15f  // further ahead is the place where both hands can always meet
#define REST_BELOW 0.3f    // that place, from the shoulders

typedef struct GripContext {
    IkContext ik;
    const global Gripper *gripper;
    const global LimbSet *set;
    const global uint *limb_bones;
    uint node_count;
} GripContext;

CPU_OUTLINE void move_arm(const GripContext *context, uint arm, const BoneDelta *deltas) {
    for (uint node = 0; node < context->node_count; node++) {
        uint bone = context->limb_bones[node] - (LEG_COUNT + arm) * BONES_PER_LIMB;
        if (bone < BONES_PER_LIMB) {
            Matrix matrix = context->ik.worlds[node];
            float3 lever = matrix_origin(matrix) - deltas[bone].pivot;
            float3 moved = rotate_by(deltas[bone].rotation, lever) - lever + deltas[bone].shift;
            context->ik.worlds[node] =
                matrix_at(matrix_rotated(matrix, deltas[bone].rotation), matrix_origin(matrix) + moved);
        }
    }
}

INLINE float3 grip_point(const IkContext *ik, const global Grip *grip) {
    Matrix bone = ik->worlds[grip->node];
    return matrix_origin(bone) + rotate_by(matrix_rotation(bone), vload3(0, grip->point));
}

INLINE float3 grip_forward(const IkContext *ik, const global Grip *grip) {
    return rotate_by(matrix_rotation(ik->worlds[grip->node]), vload3(0, grip->forward));
}

// The cosine between the holding forearm and the way that the weapon points: near 1 for a gun, and 0 for a sword.
INLINE float along_forearm(const IkContext *ik, const global Limb *arm, const global Grip *grip) {
    return dot(unit(bone_position(ik, arm->nodes[LIMB_END]) - bone_position(ik, arm->nodes[LIMB_LOWER])),
               grip_forward(ik, grip));
}

// A clip for one hand leaves the grip out of the other's reach, or behind the hip. This is the way from there towards a
// place before the chest, as far as is needed.
INLINE float3 way_into_reach(const IkContext *ik, float3 point, float3 shoulder, float3 between, float length,
                             float depth) {
    float ahead = depth + CLEARANCE;
    float3 rest = between + (ik->axes.forward * (ahead + REST_MARGIN) - ik->axes.up * REST_BELOW) * length;
    float nearest = magnitude(rest - shoulder), reach = max(EASY_REACH * length, nearest + 0.05f * length);
    float excess = max(magnitude(point - shoulder) - reach, 0.0f);
    // On the far side it must be further ahead. Overhead there is no trunk in the way.
    float3 place = (point - between) / length;
    float crossing = max(dot(unit(between - shoulder), place), 0.0f);
    float behind = max(ahead + 0.7f * crossing - dot(place, ik->axes.forward), 0.0f) *
                   (1 - smoothstep(-0.2f, 0.3f, dot(place, ik->axes.up)));
    return (rest - point) * max(excess / (excess + reach - nearest), behind / (behind + REST_MARGIN));
}

// Down, and out as far as the trunk is stout.
INLINE float3 elbow_pole(const IkContext *ik, const global Limb *arm, float depth, float ahead) {
    return unit(ik->axes.left * (arm->side * (0.3f + 12 * depth * depth)) - ik->axes.up + ik->axes.forward * ahead);
}

// The holding arm moves the grip by `way`. What lies along the forearm, as a gun does, turns with that unless it is
// aimed. What lies across it keeps its direction, or a blade would rise into the face.
CPU_OUTLINE void bring_nearer(const GripContext *context, const global Grip *grip, float3 way, float depth) {
    const IkContext *ik = &context->ik;
    const global Limb *arm = &context->set->limbs[LEG_COUNT + 1 - grip->arm];
    float3 start = grip_point(ik, grip);
    float turning = (1 - grip->aiming) * smoothstep(0.4f, 0.9f, fabs(along_forearm(ik, arm, grip)));
    float3 pole = elbow_pole(ik, arm, depth, -0.3f);
    BoneDelta deltas[BONES_PER_LIMB];
    reach_arm(ik, arm, mix(bone_position(ik, arm->nodes[LIMB_END]), start, turning), way, pole, turning, deltas);
    move_arm(context, 1 - grip->arm, deltas);
    // The wrist bends for whatever is left.
    reach_arm(ik, arm, bone_position(ik, arm->nodes[LIMB_END]), start + way - grip_point(ik, grip), pole, 0, deltas);
    move_arm(context, 1 - grip->arm, deltas);
}

// A clip for one hand lets a gun hang. The holding arm carries it at low ready instead: across the belly, with the
// muzzle ahead and down.
CPU_OUTLINE void carry_at_low_ready(const GripContext *context, const global Grip *grip, float3 between, float length,
                                    float depth, float weight) {
    const IkContext *ik = &context->ik;
    const global Limb *arm = &context->set->limbs[LEG_COUNT + 1 - grip->arm];
    Axes axes = ik->axes;
    float3 wrist = bone_position(ik, arm->nodes[LIMB_END]), outwards = axes.left * arm->side;
    float3 place = between + (axes.forward * (depth + 0.1f) + outwards * 0.22f - axes.up * 0.42f) * length;
    BoneDelta deltas[BONES_PER_LIMB];
    reach_arm(ik, arm, wrist, (place - wrist) * weight, elbow_pole(ik, arm, depth, -0.3f), 1, deltas);
    move_arm(context, 1 - grip->arm, deltas);
    float4 turn = rotation_between(grip_forward(ik, grip), axes.forward * 0.65f - outwards * 0.6f - axes.up * 0.45f);
    deltas[LIMB_UPPER] = deltas[LIMB_LOWER] = (BoneDelta){ROTATION_IDENTITY, 0, 0};
    deltas[LIMB_END] =
        (BoneDelta){rotation_from_mrp(mrp_from_rotation(turn) * weight), bone_position(ik, arm->nodes[LIMB_END]), 0};
    move_arm(context, 1 - grip->arm, deltas);
}

CPU_OUTLINE void hold_grip(GripContext *context, const global Grip *grip, float3 up) {
    IkContext *ik = &context->ik;
    const global Limb *arm = &context->set->limbs[LEG_COUNT + grip->arm],
                      *other = &context->set->limbs[LEG_COUNT + 1 - grip->arm];
    uint hand = arm->nodes[LIMB_END];
    float3 shoulder = bone_position(ik, arm->nodes[LIMB_UPPER]), elbow = bone_position(ik, arm->nodes[LIMB_LOWER]);
    float3 across = shoulder - bone_position(ik, other->nodes[LIMB_UPPER]);
    float3 palm = matrix_point(ik->worlds[hand], vload3(0, context->gripper->palms[grip->arm]));
    float length = magnitude(elbow - shoulder) + magnitude(palm - elbow);
    if (!(arm->length > 0 && other->length > 0 && length > 0 && isfinite(length))) {
        return;
    }
    // The chest's axes. They shrink, instead of spinning, as one shoulder comes to be above the other.
    float3 left = unit(across) * arm->side, forward = cross(left, up);
    ik->axes = (Axes){left, up, forward / max(magnitude(forward), 0.5f)};
    float depth = min(context->gripper->trunk_depth, DEEPEST_TRUNK);
    if (grip->is_shared) {
        // A clip that has the hand near the grip already was made for such a weapon.
        float carried = grip->weight * (1 - grip->aiming) * smoothstep(0.5f, 0.75f, along_forearm(ik, other, grip)) *
                        smoothstep(0.25f, 0.5f, magnitude(grip_point(ik, grip) - palm) / length);
        if (carried > 0) {
            carry_at_low_ready(context, grip, shoulder - across / 2, length, depth, carried);
        }
        float3 way = way_into_reach(ik, grip_point(ik, grip), shoulder, shoulder - across / 2, length, depth);
        bring_nearer(context, grip, way * grip->weight, depth);
    }
    // On its way, the hand goes round the front of the trunk. It turns with the forearm, so the wrist is as in the
    // clip.
    float3 way = grip_point(ik, grip) - palm;
    way = (way + ik->axes.forward * (0.6f * (1 - grip->weight) * magnitude(way))) * grip->weight;
    BoneDelta deltas[BONES_PER_LIMB];
    reach_arm(ik, arm, palm, way, elbow_pole(ik, arm, depth, 0.1f), 1, deltas);
    move_arm(context, grip->arm, deltas);
}

// An arm's bones as the clips posed them.
typedef struct ArmPose {
    float4 rotations[BONES_PER_LIMB];
    float3 positions[BONES_PER_LIMB];
} ArmPose;

CPU_OUTLINE void note_arm(const GripContext *context, uint arm, ArmPose *pose) {
    for (uint bone = 0; bone < BONES_PER_LIMB; bone++) {
        Matrix matrix = context->ik.worlds[context->set->limbs[LEG_COUNT + arm].nodes[bone]];
        pose->rotations[bone] = matrix_rotation(matrix);
        pose->positions[bone] = matrix_origin(matrix);
    }
}

// Any rule for where an elbow goes has poses at which it spins. So the arm is posed again from the clips, with turns
// that follow the solved ones at a limited speed and acceleration.
CPU_OUTLINE void limit_turns(const GripContext *context, uint arm, const ArmPose *before, global ArmTurns *result) {
    const global Gripper *gripper = context->gripper;
    ArmPose solved;
    note_arm(context, arm, &solved);
    BoneDelta deltas[BONES_PER_LIMB];
    float4 solved_above = ROTATION_IDENTITY, shown = ROTATION_IDENTITY;
    float3 position = before->positions[LIMB_UPPER];
    for (uint bone = 0; bone < BONES_PER_LIMB; bone++) {
        float4 own = before->rotations[bone];
        position += rotate_by(shown, before->positions[bone] - before->positions[bone ? bone - 1 : 0]);
        float4 wanted =
            rotation_multiply(rotation_inverse(rotation_multiply(solved_above, own)), solved.rotations[bone]);
        float4 last = vload4(0, gripper->last.turns[arm][bone]);
        float4 goal =
            rotation_multiply(rotation_from_mrp(vload3(0, gripper->last.lags[arm][bone]) * gripper->kept_lag), wanted);
        // An MRP's length is about a quarter of its angle.
        float3 step =
            clamp_length(mrp_from_rotation(rotation_multiply(goal, rotation_inverse(last))), gripper->most_turn / 4);
        float3 last_step = vload3(0, gripper->last.steps[arm][bone]);
        step = last_step + clamp_length(step - last_step, gripper->most_gain / 4);
        // A first pose, which keeps no lag, is a jump and gives no speed.
        vstore3(gripper->kept_lag > 0 ? step : (float3)0, 0, result->steps[arm][bone]);
        float4 turn = rotation_normalize(rotation_multiply(rotation_from_mrp(step), last));
        vstore3(mrp_from_rotation(rotation_multiply(turn, rotation_inverse(wanted))), 0, result->lags[arm][bone]);
        vstore4(turn, 0, result->turns[arm][bone]);
        float4 rotation = rotation_multiply(rotation_multiply(shown, own), turn);
        deltas[bone] = (BoneDelta){rotation_multiply(rotation, rotation_inverse(solved.rotations[bone])),
                                   solved.positions[bone], position - solved.positions[bone]};
        solved_above = rotation_multiply(solved.rotations[bone], rotation_inverse(own));
        shown = rotation_multiply(rotation, rotation_inverse(own));
    }
    move_arm(context, arm, deltas);
}

KERNEL hold_grips(const global uint *halt, uint count, const global Gripper *grippers, const global Instance *instances,
                  const global Skeleton *skeletons, const global LimbSet *limb_sets, const global uint *parents,
                  const global Placement *placements, global Matrix *worlds, global ArmTurns *arm_turns) {
    FOR_EACH (i, *halt ? 0 : count) {
        const global Gripper *gripper = grippers + i;
        Instance instance = instances[gripper->instance];
        const global Skeleton *skeleton = &skeletons[instance.skeleton];
        const global LimbSet *set = &limb_sets[gripper->limb_set];
        GripContext context = {{.worlds = worlds + instance.first_bone},
                               gripper,
                               set,
                               parents + set->first_limb_bone,
                               skeleton->node_count};
        float3 up = rotate_by(vload4(0, placements[gripper->instance].rotation), vload3(0, skeleton->up));
        ArmPose before[ARM_COUNT];
        for (uint arm = 0; arm < ARM_COUNT; arm++) {
            note_arm(&context, arm, &before[arm]);
        }
        for (uint k = 0; k < gripper->count; k++) {
            hold_grip(&context, &gripper->grips[k], up);
        }
        for (uint arm = 0; arm < ARM_COUNT; arm++) {
            limit_turns(&context, arm, &before[arm], arm_turns + i);
        }
    }
}
