// Once an instance that uses IK: asks about the world round its limbs, and then fits them to the answers.
#include "kernels/animation/ik/feet.cl"
#include "kernels/animation/ik/hands.cl"

#define FIGURE_PARAMETERS                                                                                              \
    const global Instance *instances, const global Skeleton *skeletons, const global LimbSet *sets,                    \
        const global PoseControl *controls, const global Placement *placements, global Matrix *joints
#define FIGURE_ARGUMENTS instances, skeletons, sets, controls, placements, joints

OUTLINE Figure find_figure(const global Stance *stance, float dt, FIGURE_PARAMETERS) {
    Instance instance = instances[stance->instance];
    const global Placement *placement = &placements[stance->instance];
    Axes own = model_axes(&skeletons[instance.skeleton]);
    float4 rotation = vload4(0, placement->rotation);
    Figure figure;
    figure.axes = (Axes){rotate_by(rotation, own.left), rotate_by(rotation, own.up), rotate_by(rotation, own.forward)};
    figure.scale = placement->scale * (1 + placement->stretch[1]);
    figure.position = vload3(0, placement->position);
    figure.floor = figure.position + figure.axes.up * (sets[stance->limb_set].floor * figure.scale);
    figure.dt = dt;
    figure.flags = instance.is_removed ? 0 : controls[stance->instance].flags;
    figure.joints = joints + instance.first_joint;
    return figure;
}

KERNEL aim_probes(const global uint *halt, uint limb_count, FIGURE_PARAMETERS, const global Stance *stances,
                  global LimbProbe *all_probes) {
    FOR_EACH (i, *halt ? 0 : limb_count) {
        const global Stance *stance = &stances[i / LIMB_COUNT];
        uint index = i % LIMB_COUNT;
        const global Limb *limb = &sets[stance->limb_set].limbs[index];
        global LimbProbe *probes = all_probes + i * PROBES_PER_LIMB;
        probes[0] = probes[1] = (LimbProbe){.instance = stance->instance};
        if (limb->length > 0) {
            Figure figure = find_figure(stance, 0, FIGURE_ARGUMENTS);
            if (index < LEG_COUNT && figure.flags & POSE_FOOT_IK) {
                probe_ground(&figure, limb, &stance->feet[index], probes);
            } else if (index >= LEG_COUNT && figure.flags & POSE_HAND_IK) {
                probe_walls(&figure, limb, probes);
            }
        }
    }
}

// A bone that hangs off the root moves with the limb that names it, and every bone drops with the hips.
INLINE void move_joints(const Figure *figure, uint node_count, const global uint *carriers, const Move *moves,
                        float drop) {
    for (uint node = 0; node < node_count; node++) {
        Matrix joint = figure->joints[node];
        float3 origin = matrix_origin(joint);
        if (carriers[node] != NO_INDEX) {
            Move move = moves[carriers[node]];
            float3 arm = origin - move.pivot;
            joint = matrix_multiply(matrix_from_rotation(move.rotation, 1), joint);
            origin += rotate_by(move.rotation, arm) - arm + move.shift;
        }
        figure->joints[node] = matrix_at(joint, origin - figure->axes.up * drop);
    }
}

KERNEL fit_limbs(const global uint *halt, uint count, float dt, FIGURE_PARAMETERS, const global uint *carriers,
                 global Stance *stances, const global LimbProbe *all_probes) {
    FOR_EACH (i, *halt ? 0 : count) {
        global Stance *stance = &stances[i];
        const global LimbSet *set = &sets[stance->limb_set];
        const global LimbProbe *probes = all_probes + i * LIMB_COUNT * PROBES_PER_LIMB;
        Figure figure = find_figure(stance, dt, FIGURE_ARGUMENTS);
        // A placement that is flat or not finite for one tick must not spoil every later one.
        if (instances[stance->instance].is_removed || !isfinite(dot(figure.floor, figure.axes.up)) ||
            !(figure.scale > 0)) {
            continue;
        }
        Move moves[LIMB_COUNT * BONES_PER_LIMB];
        for (uint bone = 0; bone < LIMB_COUNT * BONES_PER_LIMB; bone++) {
            moves[bone] = (Move){NO_ROTATION, figure.position, 0};
        }
        plant_feet(&figure, set, stance, probes, moves);
        for (uint arm = LEG_COUNT; arm < LIMB_COUNT && set->limbs[arm].length > 0; arm++) {
            rest_hand(&figure, &set->limbs[arm], &stance->hands[arm - LEG_COUNT], probes + arm * PROBES_PER_LIMB,
                      moves + arm * BONES_PER_LIMB);
        }
        vstore3(figure.position, 0, stance->position);
        move_joints(&figure, skeletons[instances[stance->instance].skeleton].node_count, carriers + set->first_carrier,
                    moves, stance->drop);
    }
}
