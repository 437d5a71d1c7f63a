// The hull on the fist's bone: swept from its last place to its new one, it strikes each body once a punch.
#pragma once

#include "kernels/character/pushing.cl"
#include "kernels/character/types.h"

// A punch is a collision with this many times the character's mass, at this speed plus its own, aimed a little upwards.
#define PUNCH_MASS 3.0f
#define PUNCH_SPEED 8.0f
#define PUNCH_LIFT 0.25f
#define PUNCH_CENTRING 0.7f

INLINE float3 fist_position(const global ModelFit *fit, const global float4 *joint_rows) {
    const global float4 *rows = joint_rows + 3 * fit->fist_joint;
    float4 center = (float4)(LOAD3(fit->fist_center), 1);
    return (float3)(dot(rows[0], center), dot(rows[1], center), dot(rows[2], center));
}

KERNEL swing_fists(const global Tick *tick, uint count, SCENERY_PARAMETERS, FILTER_PARAMETERS,
                   const global float4 *joint_rows, const global MoverCommand *commands, global MoverRecord *records) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global MoverCommand *command = commands + i;
        global MoverRecord *record = records + i;
        if (!command->settings.body) {
            continue;
        }
        Nearby nearby;
        nearby_begin(&nearby, (Scenery)SCENERY, (Filters)FILTERS, command, LOAD3(record->state.position));
        float3 forward = (float3)(sin(record->state.heading), 0, cos(record->state.heading));
        float3 half_size = LOAD3(record->state.stature.half_size);
        // A model with no fist strikes with the front of its chest.
        float3 now = command->fit.fist_joint == NO_INDEX
                         ? UP * (1.2f * half_size.y) + forward * (2 * half_size.x)
                         : to_inner(nearby.frame, fist_position(&command->fit, joint_rows));
        now.z = DIMENSIONS == 3 ? now.z : 0;
        float3 from = to_inner(nearby.frame, LOAD3(command->state.fist));
        vstore3(to_world(&nearby, now), 0, record->state.fist);

        Convex fist = round_convex(command->fit.fist_radius * record->state.stature.scale[1], 0);
        float3 direction = direction_or(forward * (float3)(1, 1, DIMENSIONS == 3) + UP * PUNCH_LIFT, UP);
        float speed = PUNCH_SPEED + max(dot(LOAD3(record->state.velocity), direction), 0.0f);
        uint spared[MAX_STRUCK + MAX_STRIKES];
        for (uint k = 0; k < MAX_STRUCK; k++) {
            spared[k] = command->struck[k];
        }
        for (uint k = 0; k < MAX_STRIKES && command->flags & MOVE_STRIKES; k++) {
            Hit hit = next_target(&nearby, &fist, from, now - from, 0, TRAIT_PUSHABLE, spared, MAX_STRUCK + k);
            if (!hit.proxy) {
                break;
            }
            // Most of the blow goes through the centre, or a crate would spin on the spot instead of flying.
            hit.point = mix(hit.point, to_inner(nearby.frame, LOAD3(poses[hit.body].position)), PUNCH_CENTRING);
            Heft heft = heft_of(&nearby, &hit, direction);
            float impulse =
                impulse_to_match(&nearby, &hit, heft, direction, speed, PUNCH_MASS * command->settings.mass);
            record_push(record->strikes + k, &nearby, &hit, direction * (impulse * heft.real_share));
            spared[MAX_STRUCK + k] = record->strikes[k].body = hit.body;
        }
    }
}
