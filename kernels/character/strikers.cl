// Sweeps the spheres and boxes that a blow strikes with: limbs, and weapons.
#pragma once

#include "kernels/animation/matrix.cl"
#include "kernels/character/strike.cl"
#include "kernels/character/striker_types.h"

// Runs before the skeletons are posed, while the bones are still the last tick's.
KERNEL note_strikers(const global Tick *tick, uint count, const global Matrix *bones, global Striker *strikers) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        if (strikers[i].bone != NO_INDEX) {
            store_matrix(bones[strikers[i].bone], strikers[i].last_bone);
        }
    }
}

INLINE Matrix striker_matrix(const global Striker *striker, Matrix bone) {
    if (striker->flags & STRIKER_IS_RIGID) {
        bone = matrix_at(matrix_from_rotation(matrix_rotation(bone), 1), matrix_origin(bone));
    }
    return matrix_multiply(bone, load_matrix(striker->to_bone));
}

INLINE float3 chest_front(const global MoverState *state) {
    float3 forward = (float3)(sin(state->heading), 0, cos(state->heading)), half_size = LOAD3(state->shape.half_size);
    return LOAD3(state->position) +
           rotate_vec(LOAD4(state->basis), UP * (1.2f * half_size.y) + forward * (2 * half_size.x));
}

INLINE HitboxSweep sphere_sweep(const Nearby *nearby, float radius, float3 before, float3 now) {
    float3 from = inv_transform_point(nearby->frame, in_plane(before));
    return (HitboxSweep){round_convex(radius, 0), upright_at(from),
                         inv_transform_point(nearby->frame, in_plane(now)) - from, (float3)0};
}

// In 2D the box swings in three dimensions all the same, and its shadow on the plane strikes.
OUTLINE HitboxSweep box_sweep(const Nearby *nearby, Matrix before, Matrix now) {
    float3 half_size = sqrt(now.x.xyz * now.x.xyz + now.y.xyz * now.y.xyz + now.z.xyz * now.z.xyz);
    Frame from = frame_inv_mul(nearby->frame, frame(matrix_origin(before), matrix_rotation(before)));
    Frame to = frame_inv_mul(nearby->frame, frame(matrix_origin(now), matrix_rotation(now)));
    float4 turn = rotation_multiply(to.rotation, rotation_inverse(from.rotation));
    float3 spin = unit(turn.xyz) * (2 * sign_of(turn.w) * atan2(magnitude(turn.xyz), fabs(turn.w)));
    return (HitboxSweep){{half_size, 0, SHAPE_BOX, 0}, from, to.position - from.position, spin};
}

KERNEL sweep_strikers(const global Tick *tick, uint count, MOVER_WORLD_PARAMETERS, const global Blow *blows,
                      const global Striker *strikers, const global Matrix *bones, const global MoverCommand *commands,
                      global MoverRecord *records, global Candidate *candidate_lists) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        Blow blow = blows[i];
        const global MoverCommand *command = commands + blow.slot;
        global MoverRecord *record = records + blow.slot;
        Nearby nearby;
        nearby_begin(&nearby, MOVER_WORLD, command, LOAD3(record->state.position), candidate_lists, blow.slot);
        for (uint k = 0; k < blow.striker_count; k++) {
            const global Striker *striker = strikers + blow.first_striker + k;
            float radius = striker->radius * record->state.shape.scale[1];
            HitboxSweep hitbox;
            if (striker->bone == NO_INDEX) {
                hitbox = sphere_sweep(&nearby, radius, chest_front(&command->state), chest_front(&record->state));
            } else {
                Matrix now = striker_matrix(striker, bones[striker->bone]);
                Matrix before = blow.was_posed ? striker_matrix(striker, load_matrix(striker->last_bone)) : now;
                hitbox = striker->flags & STRIKER_IS_BOX
                             ? box_sweep(&nearby, before, now)
                             : sphere_sweep(&nearby, radius, matrix_origin(before), matrix_origin(now));
            }
            record_strikes(&nearby, &hitbox, tick->duration, command, record);
        }
    }
}
