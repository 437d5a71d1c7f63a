// The hitbox of a character without hulls: a sphere on its fist's bone.
#pragma once

#include "kernels/animation/matrix.cl"
#include "kernels/character/strike.cl"

// A model with no fist strikes with the front of its chest.
INLINE float3 fist_position(const global MoverState *state, const global ModelFit *fit, const global Matrix *bones) {
    if (fit->fist_bone == NO_INDEX) {
        float3 forward = (float3)(sin(state->heading), 0, cos(state->heading)),
               half_size = LOAD3(state->shape.half_size);
        return LOAD3(state->position) +
               rotate_vec(LOAD4(state->basis), UP * (1.2f * half_size.y) + forward * (2 * half_size.x));
    }
    Matrix bone = bones[fit->fist_bone];
    float4 center = (float4)(LOAD3(fit->fist_center), 1);
    return (float3)(dot(bone.x, center), dot(bone.y, center), dot(bone.z, center));
}

KERNEL sweep_fists(const global Tick *tick, uint count, MOVER_WORLD_PARAMETERS, const global Matrix *bones,
                   const global MoverCommand *commands, global MoverRecord *records,
                   global Candidate *candidate_lists) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global MoverCommand *command = commands + i;
        global MoverRecord *record = records + i;
        if (!command->settings.body) {
            continue;
        }
        float3 now = in_plane(fist_position(&record->state, &command->fit, bones));
        vstore3(now, 0, record->state.fist);
        if ((command->flags & (MOVE_STRIKES | MOVE_HAS_HULLS)) == MOVE_STRIKES) {
            Nearby nearby;
            nearby_begin(&nearby, MOVER_WORLD, command, LOAD3(record->state.position), candidate_lists, i);
            float3 from = inv_transform_point(nearby.frame, LOAD3(command->state.fist));
            HitboxSweep hitbox = {round_convex(command->fit.fist_radius * record->state.shape.scale[1], 0),
                                  upright_at(from), inv_transform_point(nearby.frame, now) - from};
            record_strikes(&nearby, &hitbox, tick->duration, command, record);
        }
    }
}
