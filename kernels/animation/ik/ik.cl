// The IK kernels: one writes each limb's raycasts, and the other solves the limbs from the hits.
#include "kernels/animation/ik/feet.cl"
#include "kernels/animation/ik/hands.cl"

#define CONTEXT_PARAMETERS                                                                                             \
    const global Instance *instances, const global Skeleton *skeletons, const global LimbSet *limb_sets,               \
        const global PoseControl *controls, const global Placement *placements, global Matrix *worlds
#define CONTEXT_ARGUMENTS instances, skeletons, limb_sets, controls, placements, worlds
#define FIRST_STATE_WORD (__builtin_offsetof(IkState, position) / sizeof(float))

CPU_OUTLINE IkContext make_context(const global IkState *state, float dt, CONTEXT_PARAMETERS) {
    Instance instance = instances[state->instance];
    const global Placement *placement = &placements[state->instance];
    Axes model = model_axes(&skeletons[instance.skeleton]);
    float4 rotation = vload4(0, placement->rotation);
    IkContext ik;
    ik.axes =
        (Axes){rotate_by(rotation, model.left), rotate_by(rotation, model.up), rotate_by(rotation, model.forward)};
    ik.scale = placement->scale * (1 + placement->stretch[1]);
    ik.position = vload3(0, placement->position);
    ik.floor = ik.position + ik.axes.up * (limb_sets[state->limb_set].floor * ik.scale);
    ik.size = limb_sets[state->limb_set].size * ik.scale;
    ik.dt = dt;
    ik.flags = controls[state->instance].flags;
    ik.worlds = worlds + instance.first_bone;
    return ik;
}

KERNEL aim_probes(const global uint *halt, uint limb_count, CONTEXT_PARAMETERS, const global IkState *ik_states,
                  global LimbProbe *probes) {
    FOR_EACH (i, *halt ? 0 : limb_count) {
        const global IkState *state = &ik_states[i / LIMB_COUNT];
        uint index = i % LIMB_COUNT;
        const global Limb *limb = &limb_sets[state->limb_set].limbs[index];
        global LimbProbe *limb_probes = probes + i * PROBES_PER_LIMB;
        limb_probes[0] = limb_probes[1] = (LimbProbe){.instance = state->instance};
        if (limb->length > 0) {
            IkContext ik = make_context(state, 0, CONTEXT_ARGUMENTS);
            if (index < LEG_COUNT && ik.flags & POSE_FOOT_IK) {
                probe_ground(&ik, limb, &state->feet[index], limb_probes);
            } else if (index >= LEG_COUNT && ik.flags & POSE_HAND_IK &&
                       !(ik.flags & POSE_BUSY_ARM << (index - LEG_COUNT))) {
                probe_walls(&ik, limb, limb_probes);
            }
        }
    }
}

// A foot or hand that is parented to the root moves with the limb that lists it. Every bone drops with the hips.
INLINE void apply_deltas(const IkContext *ik, uint node_count, const global uint *limb_bones, const BoneDelta *deltas,
                         float drop) {
    for (uint node = 0; node < node_count; node++) {
        Matrix matrix = ik->worlds[node];
        float3 origin = matrix_origin(matrix);
        if (limb_bones[node] != NO_INDEX) {
            BoneDelta delta = deltas[limb_bones[node]];
            float3 arm = origin - delta.pivot;
            matrix = matrix_multiply(matrix_from_rotation(delta.rotation, 1), matrix);
            origin += rotate_by(delta.rotation, arm) - arm + delta.shift;
        }
        ik->worlds[node] = matrix_at(matrix, origin - ik->axes.up * drop);
    }
}

KERNEL fit_limbs(const global uint *halt, uint count, float dt, CONTEXT_PARAMETERS, const global uint *parents,
                 global IkState *ik_states, const global LimbProbe *probes) {
    FOR_EACH (i, *halt ? 0 : count) {
        global IkState *state = &ik_states[i];
        const global LimbSet *set = &limb_sets[state->limb_set];
        const global LimbProbe *instance_probes = probes + i * LIMB_COUNT * PROBES_PER_LIMB;
        IkContext ik = make_context(state, dt, CONTEXT_ARGUMENTS);
        // One tick with a zero-scale or non-finite placement must not corrupt the state.
        if (!isfinite(dot(ik.floor, ik.axes.up)) || !(ik.scale > 0)) {
            continue;
        }
        // IK that is still easing out would shake the pose that a ragdoll rises into. The rise's fade hides the jump.
        if (state->was_ragdoll > 0 && !(ik.flags & POSE_RAGDOLL)) {
            for (uint word = FIRST_STATE_WORD; word < sizeof *state / sizeof(float); word++) {
                ((global float *)state)[word] = 0;
            }
        }
        state->was_ragdoll = ik.flags & POSE_RAGDOLL ? 1 : 0;
        BoneDelta deltas[LIMB_COUNT * BONES_PER_LIMB];
        for (uint bone = 0; bone < LIMB_COUNT * BONES_PER_LIMB; bone++) {
            deltas[bone] = (BoneDelta){ROTATION_IDENTITY, ik.position, 0};
        }
        plant_feet(&ik, set, state, instance_probes, deltas);
        for (uint arm = LEG_COUNT; arm < LIMB_COUNT && set->limbs[arm].length > 0; arm++) {
            rest_hand(&ik, &set->limbs[arm], &state->hands[arm - LEG_COUNT], instance_probes + arm * PROBES_PER_LIMB,
                      deltas + arm * BONES_PER_LIMB);
        }
        vstore3(ik.position, 0, state->position);
        apply_deltas(&ik, skeletons[instances[state->instance].skeleton].node_count, parents + set->first_limb_bone,
                     deltas, state->drop);
    }
}
