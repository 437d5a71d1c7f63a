// Moves each character's capsule through the world, and records what it pushed.
#pragma once

#include "kernels/animation/types.h"
#include "kernels/character/ground.cl"
#include "kernels/character/pushing.cl"
#include "kernels/physics/refit.cl"

// Seconds in which the skeleton makes up most of a step.
#define ROOT_LAG 0.07f

INLINE float3 in_plane(float3 v) {
    return DIMENSIONS == 3 ? v : (float3)(v.xy, 0);
}

// Where the ground has carried the feet since the last tick, and by how much it has turned them.
INLINE float4 follow_ground(const Scenery *scenery, const MoverState *state) {
    Pose now = scenery->poses[state->ground_body], then = state->ground_pose;
    float3 feet = LOAD3(state->position);
    // A body that was removed has no reach, and one that took its place has another.
    if (!state->ground_body || now.reach != then.reach ||
        (all(LOAD3(now.position) == LOAD3(then.position)) && all(LOAD4(now.rotation) == LOAD4(then.rotation)))) {
        return (float4)(feet, 0);
    }
    float4 turned = combine_rotations(LOAD4(now.rotation), inverse_rotation(LOAD4(then.rotation)));
    feet = to_outer(FRAME_OF(now), to_inner(FRAME_OF(then), feet));
    return (float4)(feet, 2 * atan2(turned.y * sign_of(turned.w), fabs(turned.w)));
}

INLINE void stand_on(MoverState *state, const Scenery *scenery, Ground ground) {
    state->grounded = ground.body != 0;
    state->ground_body = ground.body;
    state->ground_pose = scenery->poses[ground.body];
    state->ground_height = ground.body ? ground.point.y - ground.feet.y : 0;
    vstore3(ground.body ? ground.normal : UP, 0, state->ground_normal);
    vstore3(ground.body ? velocity_at(scenery, ground.body, ground.feet) : (float3)0, 0, state->ground_velocity);
}

INLINE Placement place_model(const MoverState *state, const global ModelFit *fit) {
    float3 origin = LOAD3(state->position) + UP * (fit->lift + state->root_offset);
    float4 facing = (float4)(0, sin(0.5f * state->heading), 0, cos(0.5f * state->heading));
    float4 q = combine_rotations(facing, LOAD4(fit->rotation));
    return (Placement){{origin.x, origin.y, origin.z}, fit->scale, {q.x, q.y, q.z, q.w}};
}

INLINE bool met_ceiling(const Slide *vertical) {
    return vertical->first_hit.normal.y < -0.7f || vertical->wedged;
}

INLINE void move_character(Mover *mover, const global MoverCommand *command, float duration, global MoverRecord *record,
                           MoverState *state) {
    const Scenery *scenery = &mover->nearby.scenery;
    float3 start = LOAD3(state->position), velocity = in_plane(LOAD3(command->move)) + UP * command->vertical_speed;
    float4 carried = follow_ground(scenery, state);
    float around = 3 * norm(velocity) * duration + 4 * SKIN, upright = 3 * mover->settings.step_height;
    Bounds reach = bounds_grown(convex_bounds(&mover->capsule, upright_at(centre_above(mover, carried.xyz))), around);
    nearby_gather(&mover->nearby, bounds(reach.low - UP * upright, reach.high + UP * upright));

    float3 feet = push_out(mover, carried.xyz);
    Ground ground = {feet, LOAD3(state->ground_normal), feet + UP * state->ground_height, state->ground_body};
    Slide level = {.feet = feet}, vertical = {.feet = feet};
    bool walking = state->ground_body && !command->leave_ground;
    if (walking) {
        walk(mover, flat(velocity) * duration, &level, &ground);
    } else {
        fly(mover, velocity * duration, &level, &vertical, &ground);
    }
    feet = in_plane(ground.body ? ground.feet : walking ? level.feet : vertical.feet);

    float3 left = push_ahead(mover, feet, flat(velocity), ground.body, duration, record->pushes);
    push_vertically(mover, &vertical, velocity.y, record->pushes + PUSH_LANDING);
    vstore3(flat(velocity) - left, 0, record->recoil);
    record->hit_ceiling = velocity.y > 0 && met_ceiling(&vertical);

    // Whatever the slope underfoot does not explain is a step or a snap, which the skeleton must not show.
    float3 walked = feet - carried.xyz;
    float stepped = walking && ground.body ? dot(walked, ground.normal) / ground.normal.y : 0;
    state->root_offset = state->root_offset * exp(-duration / ROOT_LAG) - stepped;
    state->heading += carried.w;
    vstore3(feet, 0, state->position);
    vstore3((feet - start) / duration, 0, state->velocity);
    stand_on(state, scenery, ground);

    // Its weight, up to what a light body can carry: a hundred times its own would press it into the floor.
    float inverse_mass = scenery->masses[ground.body].inverse_mass;
    float carried_mass = inverse_mass > 0 ? min(mover->settings.mass, 4 / inverse_mass) : 0;
    record_push(record->pushes + PUSH_WEIGHT, ground.body, ground.point,
                -UP * (carried_mass * command->gravity * duration));
}

KERNEL move_characters(const global Tick *tick, uint count, SCENERY_PARAMETERS, const global MoverCommand *commands,
                       global MoverRecord *records, global Placement *placements) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global MoverCommand *command = commands + i;
        Mover mover;
        mover.settings = command->settings;
        nearby_begin(&mover.nearby, (Scenery)SCENERY, mover.settings.body);
        mover.capsule =
            round_convex(mover.settings.radius - SKIN, 0.5f * mover.settings.height - mover.settings.radius);
        MoverState state = command->state;
        move_character(&mover, command, tick->duration, records + i, &state);
        records[i].state = state;
        placements[i] = place_model(&state, &command->fit);
    }
}

// Apart from the move, so that every character saw the others where they were when the tick began.
KERNEL move_puppets(global Tick *tick, uint count, const global MoverCommand *commands,
                    const global MoverRecord *records, const global Mass *masses, const global Shape *shapes,
                    const global float4 *geometry, const global uint *leaf_of, global Pose *poses,
                    global Motion *motions, global BodyNode *graph, global Proxy *proxies, global uint *moved,
                    global TreeNode *nodes) {
    Fitting fitting = {shapes, geometry, leaf_of, proxies, moved, nodes};
    FOR_EACH (i, tick->halt ? 0 : count) {
        uint body = commands[i].settings.body;
        vstore3(LOAD3(records[i].state.position) + UP * (0.5f * commands[i].settings.height), 0, poses[body].position);
        // What rides on the same platform must not run into it.
        vstore3(LOAD3(records[i].state.ground_velocity), 0, motions[body].velocity);
        graph[body].island = records[i].state.ground_body;
        if (refit_body(&fitting, masses[body].first_shape, poses + body, motions + body, tick->duration, false)) {
            atomic_inc(&tick->moved_count);
        }
    }
}
