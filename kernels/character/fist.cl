// A character without hulls strikes with a ball on its fist's bone.
#pragma once

#include "kernels/character/strike.cl"

// A model with no fist strikes with the front of its chest.
INLINE float3 fist_position(const global MoverState *state, const global ModelFit *fit,
                            const global float4 *joint_rows) {
    if (fit->fist_joint == NO_INDEX) {
        float3 forward = (float3)(sin(state->heading), 0, cos(state->heading)),
               half_size = LOAD3(state->stature.half_size);
        return LOAD3(state->position) +
               turn(LOAD4(state->basis), UP * (1.2f * half_size.y) + forward * (2 * half_size.x));
    }
    const global float4 *rows = joint_rows + 3 * fit->fist_joint;
    float4 center = (float4)(LOAD3(fit->fist_center), 1);
    return (float3)(dot(rows[0], center), dot(rows[1], center), dot(rows[2], center));
}

KERNEL swing_fists(const global Tick *tick, uint count, COLLISION_WORLD_PARAMETERS, FILTER_PARAMETERS,
                   const global float4 *joint_rows, const global MoverCommand *commands, global MoverRecord *records) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global MoverCommand *command = commands + i;
        global MoverRecord *record = records + i;
        if (!command->settings.body) {
            continue;
        }
        float3 now = fist_position(&record->state, &command->fit, joint_rows);
        now.z = DIMENSIONS == 3 ? now.z : 0;
        vstore3(now, 0, record->state.fist);
        if ((command->flags & (MOVE_STRIKES | MOVE_HAS_HULLS)) == MOVE_STRIKES) {
            Nearby nearby;
            nearby_begin(&nearby, (CollisionWorld)COLLISION_WORLD, (Filters)FILTERS, command,
                         LOAD3(record->state.position));
            float3 from = to_inner(nearby.frame, LOAD3(command->state.fist));
            Swing swing = {round_convex(command->fit.fist_radius * record->state.stature.scale[1], 0), upright_at(from),
                           to_inner(nearby.frame, now) - from};
            strike_along(&nearby, &swing, tick->duration, command, record);
        }
    }
}
