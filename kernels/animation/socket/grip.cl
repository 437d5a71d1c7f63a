// Two-handed grips: IK brings one palm to a point on what the other hand holds. It never turns the held thing, so a
// weapon that has been aimed stays so.
#pragma once

#include "kernels/animation/ik/hands.cl"
#include "kernels/animation/socket/grip.h"

// Fractions of an arm's length, to its palm.
#define EASY_REACH 0.88f
#define REST_AHEAD 0.55f // where both hands can meet, from between the shoulders
#define REST_BELOW 0.3f
#define LEAST_AHEAD 0.35f // of the shoulders, for a grip beside the trunk: an arm to one further back would cross it
// solve_reach keeps to the side of the shoulder that the hand is on, so a long way round takes more than one.
#define REACH_PASSES 3

typedef struct GripContext {
    IkContext ik;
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

// A clip for one hand leaves the grip out of the other's reach, or behind the hip. This is the way from there towards a
// place before the chest, as far as is needed.
INLINE float3 way_into_reach(const IkContext *ik, float3 point, float3 shoulder, float3 between, float length) {
    float3 rest = between + (ik->axes.forward * REST_AHEAD - ik->axes.up * REST_BELOW) * length;
    float nearest = magnitude(rest - shoulder), reach = max(EASY_REACH * length, nearest + 0.05f * length);
    float excess = max(magnitude(point - shoulder) - reach, 0.0f);
    float3 place = to_axes(ik->axes, point - between) / length;
    float behind = max(LEAST_AHEAD - place.z, 0.0f) * (1 - smoothstep(-0.2f, 0.3f, place.y));
    return (rest - point) * max(excess / (excess + reach - nearest), behind / (behind + REST_AHEAD - LEAST_AHEAD));
}

CPU_OUTLINE void hold_grip(GripContext *context, const global Grip *grip, float3 up) {
    IkContext *ik = &context->ik;
    const global Limb *arm = &context->set->limbs[LEG_COUNT + grip->arm],
                      *other = &context->set->limbs[LEG_COUNT + 1 - grip->arm];
    uint hand = arm->nodes[LIMB_END];
    float3 shoulder = bone_position(ik, arm->nodes[LIMB_UPPER]), elbow = bone_position(ik, arm->nodes[LIMB_LOWER]);
    float3 across = shoulder - bone_position(ik, other->nodes[LIMB_UPPER]);
    float3 palm = matrix_point(ik->worlds[hand], vload3(0, grip->palm));
    float length = magnitude(elbow - shoulder) + magnitude(palm - elbow);
    if (!(arm->length > 0 && other->length > 0 && length > 0 && isfinite(length))) {
        return;
    }
    // The chest's axes. They shrink, instead of spinning, as one shoulder comes to be above the other.
    float3 left = unit(across) * arm->side, forward = cross(left, up);
    ik->axes = (Axes){left, up, forward / max(magnitude(forward), 0.5f)};
    BoneDelta deltas[BONES_PER_LIMB];
    if (grip->is_shared) {
        float3 way = way_into_reach(ik, grip_point(ik, grip), shoulder, shoulder - across / 2, length) * grip->weight;
        float3 goal = bone_position(ik, other->nodes[LIMB_END]) + way;
        for (uint pass = 0; pass < REACH_PASSES && magnitude(way) > 1e-5f * length; pass++) {
            solve_two_bone(ik, other, way, deltas);
            move_arm(context, 1 - grip->arm, deltas);
            way = goal - bone_position(ik, other->nodes[LIMB_END]);
        }
    }
    float3 way = (grip_point(ik, grip) - palm) * grip->weight, goal = palm + way;
    // A clip that has the hand there already keeps its elbow.
    float swivel = smoothstep(0.0f, length, magnitude(way));
    for (uint pass = 0; pass < REACH_PASSES; pass++) {
        // The hand turns with the forearm, so the wrist bends as the clip has it.
        solve_reach(ik, arm, palm, goal - palm, deltas);
        lower_elbow(ik, left * (2 * arm->side) + ik->axes.forward, 0.5f * swivel, deltas);
        deltas[LIMB_END] = deltas[LIMB_LOWER];
        move_arm(context, grip->arm, deltas);
        palm = matrix_point(ik->worlds[hand], vload3(0, grip->palm));
    }
}

KERNEL hold_grips(const global uint *halt, uint count, const global Grip *grips, const global Instance *instances,
                  const global Skeleton *skeletons, const global LimbSet *limb_sets, const global uint *parents,
                  const global Placement *placements, global Matrix *worlds) {
    FOR_EACH (first, *halt ? 0 : count) {
        uint index = grips[first].instance;
        if (first > 0 && grips[first - 1].instance == index) {
            continue;
        }
        const global Skeleton *skeleton = &skeletons[instances[index].skeleton];
        const global LimbSet *set = &limb_sets[grips[first].limb_set];
        GripContext context = {{.worlds = worlds + instances[index].first_bone},
                               set,
                               parents + set->first_limb_bone,
                               skeleton->node_count};
        float3 up = rotate_by(vload4(0, placements[index].rotation), vload3(0, skeleton->up));
        for (uint i = first; i < count && grips[i].instance == index; i++) {
            hold_grip(&context, &grips[i], up);
        }
    }
}
