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

KERNEL swing_fists(const global Tick *tick, uint count, SCENERY_PARAMETERS, const global float4 *joint_rows,
                   const global MoverCommand *commands, global MoverRecord *records) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global MoverCommand *command = commands + i;
        global MoverRecord *record = records + i;
        float3 forward = (float3)(sin(record->state.heading), 0, cos(record->state.heading));
        // A model with no fist strikes with the front of its chest.
        float3 chest = LOAD3(record->state.position) + UP * (0.6f * command->settings.height);
        float3 now = command->fit.fist_joint == NO_INDEX ? chest + forward * (2 * command->settings.radius)
                                                         : fist_position(&command->fit, joint_rows);
        now.z = DIMENSIONS == 3 ? now.z : 0;
        float3 from = LOAD3(command->state.fist);
        vstore3(now, 0, record->state.fist);

        Nearby nearby;
        nearby_begin(&nearby, (Scenery)SCENERY, command->settings.body);
        Convex fist = round_convex(command->fit.fist_radius, 0);
        float3 direction = direction_or(forward * (float3)(1, 1, DIMENSIONS == 3) + UP * PUNCH_LIFT, UP);
        float speed = PUNCH_SPEED + max(dot(LOAD3(record->state.velocity), direction), 0.0f);
        uint spared[MAX_STRUCK + MAX_STRIKES];
        for (uint k = 0; k < MAX_STRUCK; k++) {
            spared[k] = command->struck[k];
        }
        bool searching = command->striking;
        for (uint k = 0; k < MAX_STRIKES; k++) {
            Hit hit =
                searching ? next_target(&nearby, &fist, from, now - from, 0, spared, MAX_STRUCK + k) : (Hit){.body = 0};
            // Most of the blow goes through the centre, or a crate would spin on the spot instead of flying.
            float3 point = mix(hit.point, LOAD3(poses[hit.body].position), PUNCH_CENTRING);
            float impulse = impulse_to_match(&nearby.scenery, hit.body, point, direction, speed,
                                             PUNCH_MASS * command->settings.mass);
            searching = hit.body != 0;
            spared[MAX_STRUCK + k] = record->strikes[k].body = hit.body;
            vstore3(point, 0, record->strikes[k].point);
            vstore3(direction * impulse, 0, record->strikes[k].impulse);
        }
    }
}
