// The kinematic character controller: moves each character, and records what it hit and pushed.
#pragma once

#include "kernels/animation/types.h"
#include "kernels/character/controller/depenetration.cl"
#include "kernels/character/controller/ground.cl"
#include "kernels/character/controller/pushing.cl"
#include "kernels/physics/collision/refit.cl"
#include "kernels/physics/space.cl"

// The time constant, in seconds, with which the skeleton catches up after a step.
#define ROOT_LAG 0.07f

INLINE void mover_begin(Mover *mover, CollisionWorld world, Filters filters, const global MoverCommand *command,
                        float duration, global Candidate *candidate_lists, uint slot) {
    CharacterShape shape = command->state.shape;
    nearby_begin(&mover->nearby, world, filters, command, LOAD3(command->state.position), candidate_lists, slot);
    set_probe_shape(mover, &shape);
    mover->duration = duration;
    mover->velocity = in_plane(LOAD3(command->velocity));
    mover->hit_count = 0;
}

// The carrier's effect since the last tick: the displacement of the feet in xyz, and the change of heading in w.
INLINE float4 follow_carrier(const Nearby *nearby, const MoverState *state) {
    Pose now = nearby->world.poses[state->carrier], then = state->carrier_pose;
    // When the host moves the anchor, it zeroes `reach` to defeat this early exit.
    if (!state->carrier || (now.reach == then.reach && all(LOAD3(now.position) == LOAD3(then.position)) &&
                            all(LOAD4(now.rotation) == LOAD4(then.rotation)))) {
        return 0;
    }
    float4 turned = rotation_mul(LOAD4(now.rotation), inverse_rotation(LOAD4(then.rotation)));
    float3 moved = LOAD3(now.position) - nearby->frame.position + rotate_vec(LOAD4(now.rotation), LOAD3(state->anchor));
    return (float4)(axes_inv_mul(nearby->axes, moved),
                    2 * atan2(dot(turned.xyz, nearby->axes.y) * sign_of(turned.w), fabs(turned.w)));
}

// The surface velocity of a conveyor underfoot, along the ground and in the character's frame.
INLINE float3 conveyor_velocity(const Nearby *nearby, const MoverState *state) {
    uint body = state->carrier == state->ground_body ? state->carrier : 0;
    const global Shape *shape = nearby->world.shapes + nearby->world.masses[body].first_shape;
    float3 velocity = rotate_vec(LOAD4(nearby->world.poses[body].rotation), LOAD3(shape->surface_velocity));
    velocity = axes_inv_mul(nearby->axes, velocity);
    return velocity - LOAD3(state->ground_normal) * dot(velocity, LOAD3(state->ground_normal));
}

INLINE void gather_for_move(Mover *mover, float3 carried, const CharacterShape *wanted) {
    float3 motion = mover->velocity * mover->duration;
    float3 half_size = max(mover->probe.half_size + mover->probe.radius + SKIN, LOAD3(wanted->half_size));
    float3 around = 2 * norm(horizontal_part(motion)) + 3 * SKIN + (float3)(0, mover->step_height + fabs(motion.y), 0);
    Aabb reach = aabb(UP * half_size.y - half_size - around, UP * half_size.y + half_size + around);
    nearby_gather(&mover->nearby, mover->static_cache, mover->static_revision, aabb_swept(reach, carried),
                  carried + motion, 2 * mover->half_height);
}

INLINE bool same_size(const CharacterShape *a, const CharacterShape *b) {
    return all(LOAD3(a->half_size) == LOAD3(b->half_size)) && a->is_box == b->is_box;
}

INLINE void resize(Mover *mover, float3 *feet, CharacterShape wanted, MoverState *state, MoverFeedback *feedback) {
    feedback->is_cramped = !same_size(&wanted, &state->shape) && !try_resize(mover, feet, &state->shape, &wanted);
    if (!feedback->is_cramped) {
        state->shape = wanted;
        mover->step_height = wanted.step_height;
    }
}

INLINE void record_ground(Mover *mover, const Ground *ground, MoverState *state, MoverFeedback *feedback) {
    const Hit *hit = &ground->hit;
    state->grounded = hit->body != 0;
    state->ground_body = hit->body;
    state->ground_contact_height = hit->body ? hit->point.y - ground->feet.y : 0;
    vstore3(hit->body ? hit->normal : UP, 0, state->ground_normal);
    if (hit->body) {
        SurfaceResponse response = response_to_proxy(&mover->nearby, hit->proxy);
        feedback->ground_traits = hit->traits;
        feedback->friction = response.friction;
        vstore3(axes_inv_mul(mover->nearby.axes, response.launch), 0, feedback->launch);
        record_hit(mover, hit, mover->velocity - hit->normal * min(dot(mover->velocity, hit->normal), 0.0f));
    }
}

// A small, light body that spins underfoot, such as a loose brick, has too little momentum to throw a character.
INLINE float3 carrying_velocity(const Mover *mover, uint carrier, float3 feet) {
    const Nearby *nearby = &mover->nearby;
    float3 at_feet = velocity_at(nearby, carrier, feet);
    float3 of_centre = axes_inv_mul(nearby->axes, LOAD3(nearby->world.motions[carrier].velocity));
    float mass_ratio = nearby->settings.mass * nearby->world.masses[carrier].inverse_mass;
    bool is_slight = mass_ratio > 1 && nearby->world.poses[carrier].reach < mover->half_height;
    return is_slight ? of_centre + (at_feet - of_centre) / mass_ratio : at_feet;
}

INLINE void attach_to_carrier(const Mover *mover, uint carrier, float3 feet, MoverState *state) {
    const Nearby *nearby = &mover->nearby;
    state->carrier = carrier;
    state->carrier_pose = nearby->world.poses[carrier];
    vstore3(carrier ? inv_transform_point(FRAME_OF(state->carrier_pose), LOAD3(state->position)) : (float3)0, 0,
            state->anchor);
    vstore3(carrier ? carrying_velocity(mover, carrier, feet) : (float3)0, 0, state->carrier_velocity);
}

INLINE void record_obstructions(const Slide *horizontal, const Slide *vertical, const Ground *ground, float rising,
                                MoverFeedback *feedback) {
    bool is_wall = !(horizontal->wall.traits & (TRAIT_PUSHABLE | TRAIT_CHARACTER));
    vstore3(is_wall ? normalize_or(horizontal_part(horizontal->wall.normal), 0) : (float3)0, 0, feedback->wall_normal);
    bool is_steep = rising <= 0 && !ground->hit.body && !ground->is_edge && vertical->wall.normal.y > 0.1f;
    vstore3(is_steep ? vertical->wall.normal : (float3)0, 0, feedback->steep_normal);
    feedback->hit_ceiling = rising > 0 && (vertical->first_hit.normal.y < -0.7f || vertical->wedged);
}

// A character placed on a descending platform first moves a tick later, when the platform has already dropped.
INLINE float3 snap_to_descending_platform(Mover *mover, float3 feet) {
    Ground below = find_ground(mover, feet, mover->step_height + SKIN);
    float sunk = below.hit.body ? -velocity_at(&mover->nearby, below.hit.body, feet).y * mover->duration : 0;
    return sunk > 0 && feet.y - below.feet.y < sunk + 2 * SKIN ? below.feet : feet;
}

// `feet` must be free of overlaps. Returns their new position.
INLINE float3 move_by_velocity(Mover *mover, uint flags, float3 feet, MoverState *state, MoverFeedback *feedback,
                               Ground *ground, global Push *pushes) {
    float3 velocity = mover->velocity, start = feet;
    Slide horizontal = {.feet = feet}, vertical = {.feet = feet};
    *ground = (Ground){
        feet, {.normal = LOAD3(state->ground_normal), .point = feet + UP * state->ground_contact_height}, false};
    bool is_walking = state->ground_body && !(flags & MOVE_LEAVES_GROUND);
    if (is_walking) {
        feedback->took_off = move_on_ground(mover, horizontal_part(velocity) * mover->duration, &horizontal, ground);
        feedback->take_off_speed = feedback->took_off ? mover->velocity.y : 0;
    } else {
        move_in_air(mover, velocity * mover->duration, flags & MOVE_STEPS_IN_AIR, &horizontal, &vertical, ground);
    }
    feet = in_plane(ground->hit.body ? ground->feet : is_walking ? horizontal.feet : vertical.feet);
    record_obstructions(&horizontal, &vertical, ground, velocity.y, feedback);
    push_vertically(mover, &vertical.first_hit, velocity.y, pushes + PUSH_LANDING);

    // Any change of height that the slope does not explain is a step up or a ground snap, which the skeleton smooths.
    bool has_stepped = (is_walking || (flags & MOVE_STEPS_IN_AIR && !vertical.first_hit.proxy)) && ground->hit.body;
    if (has_stepped) {
        // The slope may begin only at the end of the move, so its share is clamped to the actual rise.
        float rise = feet.y - start.y,
              by_slope = -dot(horizontal_part(feet - start), ground->hit.normal) / ground->hit.normal.y;
        state->root_offset -= rise - clamp(rise, min(by_slope, 0.0f), max(by_slope, 0.0f));
    }
    return feet;
}

// `knock` is the velocity that the solver gave the character in this tick.
INLINE float3 exchange_with_bodies(Mover *mover, const global MoverCommand *command, float3 feet, float3 knock,
                                   const Ground *ground, const MoverState *state, MoverFeedback *feedback,
                                   global Push *pushes, global Yield *yield) {
    float3 velocity = in_plane(horizontal_part(LOAD3(command->velocity))), carried = LOAD3(state->carrier_velocity);
    float3 shove = yield_to_bodies(mover, feet, velocity + knock, carried, &ground->hit, yield);
    float3 away = normalize_or(shove, 0);
    float3 left = velocity + knock + shove - away * dot(velocity + knock, away);
    left = push_ahead(mover, feet, left, carried, ground->hit.body, pushes);
    vstore3(velocity - left, 0, feedback->recoil);
    apply_weight(mover, &ground->hit, command->gravity, pushes + PUSH_WEIGHT);
    return shove;
}

INLINE void move_character(Mover *mover, const global MoverCommand *command, MoverState *state, MoverFeedback *feedback,
                           global Push *pushes, global Yield *yield) {
    Nearby *nearby = &mover->nearby;
    float3 knock = 0;
    CharacterShape wanted = command->wanted_shape;
    float4 carried = follow_carrier(nearby, state);
    float3 conveyed = conveyor_velocity(nearby, state) * mover->duration, feet = in_plane(carried.xyz + conveyed);
    Ground ground = {.feet = feet};
    state->root_offset *= exp(-mover->duration / ROOT_LAG);
    if (command->flags & MOVE_NO_CLIP) {
        feet += mover->velocity * mover->duration;
        state->shape = wanted;
    } else {
        gather_for_move(mover, feet, &wanted);
        // A moving carrier's displacement is swept. A teleported one takes the character through anything between.
        bool is_swept = dot(conveyed, conveyed) > 0 || is_moving(&nearby->world, state->carrier);
        feet = dot(feet, feet) > 0 && is_swept ? forced_move(mover, 0, feet) : feet;
        knock = yield->inverse_mass > 0 ? follow_knock(mover, state, yield, &feet) : knock;
        feedback->crushing_body = depenetrate(mover, &feet);
        resize(mover, &feet, wanted, state, feedback);
        bool is_placed = state->grounded && !state->ground_body;
        feet = is_placed && !(command->flags & MOVE_LEAVES_GROUND) ? snap_to_descending_platform(mover, feet) : feet;
        feet = move_by_velocity(mover, command->flags, feet, state, feedback, &ground, pushes);
    }
    feedback->water_depth = nearby->water_depth, feedback->water_body = nearby->water_body;
    feedback->carried_turn = DIMENSIONS == 3 ? carried.w : 0;
    state->heading += feedback->carried_turn;
    vstore3(in_plane(to_world(nearby, feet)), 0, state->position);
    vstore3(feet / mover->duration, 0, state->velocity);
    uint underfoot = ground.hit.traits & TRAIT_CARRIES ? ground.hit.body : 0;
    attach_to_carrier(mover, command->flags & MOVE_PARENTED ? state->carrier : underfoot, feet, state);
    float3 shove = 0;
    if (nearby->traits & TRAIT_PUSHABLE || dot(knock, knock) > 0) {
        shove = exchange_with_bodies(mover, command, feet, knock, &ground, state, feedback, pushes, yield);
    } else if (yield->inverse_mass > 0) {
        *yield = (Yield){0};
    }
    record_ground(mover, &ground, state, feedback);
    vstore3(LOAD3(state->carrier_velocity) + conveyor_velocity(nearby, state), 0, state->carrier_velocity);
    vstore3(shove, 0, state->shove_velocity);
    // The proxy takes the carrier's velocity, so that bodies on the same platform do not run into it.
    vstore3(in_plane(rotate_vec(LOAD4(state->basis), LOAD3(state->carrier_velocity) + shove)), 0,
            state->proxy_velocity);
}

INLINE Placement place_model(const MoverState *state, const global ModelFit *fit) {
    float half_turn = 0.5f * (state->heading + state->turn_offset);
    float4 basis = LOAD4(state->basis), facing = (float4)(0, sin(half_turn), 0, cos(half_turn));
    float3 scale = LOAD3(state->shape.scale), stretch = scale / scale.y - 1;
    float3 origin = LOAD3(state->position) + rotate_vec(basis, UP * (fit->lift * scale.y + state->root_offset));
    float4 q = rotation_mul(basis, rotation_mul(facing, LOAD4(fit->rotation)));
    return (Placement){
        {origin.x, origin.y, origin.z}, fit->scale * scale.y, {q.x, q.y, q.z, q.w}, {stretch.x, 0, stretch.z}, 0};
}

// A CPU moves characters one at a time, and without prefetching spends a third of its time waiting for memory.
INLINE void prefetch_character(const global MoverCommand *command, const global MoverRecord *record,
                               const global StaticProxyCache *static_cache, const global Proxy *proxies) {
    fetch_range(command, sizeof *command);
    fetch_range(record, sizeof *record - (MAX_HITS - SHORT_RECORD_HITS) * sizeof(MoverHit));
    fetch_range(static_cache + 1, sizeof *static_cache);
    for (uint i = 0; ON_CPU && i < min(static_cache->count, (uint)MAX_CANDIDATES); i++) {
        fetch_early(proxies + static_cache->proxies[i]);
    }
}

// Each character has `spacing` work-items, and the first of them moves it.
KERNEL move_characters(const global Tick *tick, uint count, uint spacing, MOVER_WORLD_PARAMETERS,
                       const global MoverCommand *commands, global MoverRecord *records, global Placement *placements,
                       global StaticProxyCache *static_caches, uint static_revision, global Candidate *candidate_lists,
                       global RestRow *rests) {
    FOR_EACH (item, tick->halt ? 0 : count * spacing) {
        uint i = item / spacing;
        const global MoverCommand *command = commands + i;
        global MoverRecord *record = records + i;
        if (item % spacing || !command->settings.body) {
            continue;
        }
        if (ON_CPU && i + 1 < count) {
            prefetch_character(command + 1, record + 1, static_caches + i + 1, proxies);
        }
        for (uint k = 0; k < MAX_PUSHES; k++) {
            record->pushes[k].body = 0;
        }
        for (uint k = 0; k < MAX_STRIKES; k++) {
            record->strikes[k].push.body = 0;
        }
        Mover mover;
        mover_begin(&mover, MOVER_WORLD, command, tick->duration, candidate_lists, i);
        mover.hits = record->hits, mover.static_cache = static_caches + i, mover.static_revision = static_revision;
        MoverState state = command->state;
        MoverFeedback feedback = {.friction = 1};
        move_character(&mover, command, &state, &feedback, record->pushes, &rests[command->settings.body].yield);
        record->state = state, record->feedback = feedback, record->hit_count = mover.hit_count;
        if (command->fit.instance != NO_INDEX) {
            placements[command->fit.instance] = place_model(&state, &command->fit);
        }
    }
}

// A separate launch from move_characters, so that each character there sees the others' start-of-tick positions.
KERNEL move_kinematic_proxies(global Tick *tick, uint count, const global MoverCommand *commands,
                              const global MoverRecord *records, const global Mass *masses, const global Shape *shapes,
                              const global float4 *geometry, const global uint *leaf_of, global Pose *poses,
                              global Motion *motions, global BodyNode *graph, global Proxy *proxies, global uint *moved,
                              global BvhNode *nodes, global TwistRow *displacements) {
    Refit fitting = {shapes, geometry, leaf_of, proxies, moved, nodes};
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global MoverState *state = &records[i].state;
        uint body = commands[i].settings.body;
        if (!body) {
            continue;
        }
        float4 basis = LOAD4(state->basis);
        float3 centre = LOAD3(state->position) + rotate_vec(basis, UP * state->shape.half_size[1]);
        // Sensors are tested along the whole of this displacement.
        if (graph[body].slot) {
            float3 step = centre - LOAD3(poses[body].position);
            displacements[graph[body].slot] += MAKE_ROW(step, (float3)0);
        }
        vstore3(centre, 0, poses[body].position);
        vstore4(basis, 0, poses[body].rotation);
        vstore3(LOAD3(state->proxy_velocity), 0, motions[body].velocity);
        graph[body].island = state->ground_body;
        if (refit_body(&fitting, masses[body].first_shape, poses + body, motions + body, tick->duration, false)) {
            atomic_inc(&tick->moved_count);
        }
    }
}

// Sweeps one character's shape without moving it. The command's `velocity` holds the displacement.
KERNEL try_move(uint count, MOVER_WORLD_PARAMETERS, const global MoverCommand *trial_command,
                global TryMoveResult *trial, global Candidate *candidate_lists) {
    FOR_EACH (i, count) {
        Mover mover;
        mover_begin(&mover, MOVER_WORLD, trial_command, 1, candidate_lists, i);
        mover.hits = &trial->hit;
        mover.nearby.character_sweep_scale = 1;
        Hit hit = sweep_shape(&mover, 0, mover.velocity);
        record_hit(&mover, &hit, mover.velocity);
        trial->fraction = hit.measure;
        trial->piece = proxies[hit.proxy].piece;
    }
}
