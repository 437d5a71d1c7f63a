// Moves each character through the world, and records what it met and pushed.
#pragma once

#include "kernels/animation/types.h"
#include "kernels/character/controller/depenetration.cl"
#include "kernels/character/controller/ground.cl"
#include "kernels/character/controller/pushing.cl"
#include "kernels/physics/collision/refit.cl"

// Seconds in which the skeleton makes up most of a step.
#define ROOT_LAG 0.07f

INLINE float3 in_plane(float3 v) {
    return DIMENSIONS == 3 ? v : (float3)(v.xy, 0);
}

INLINE void mover_begin(Mover *mover, CollisionWorld collision_world, Filters filters,
                        const global MoverCommand *command, float duration) {
    CharacterShape stature = command->state.stature;
    nearby_begin(&mover->nearby, collision_world, filters, command, LOAD3(command->state.position));
    take_stature(mover, &stature);
    mover->duration = duration;
    mover->velocity = in_plane(LOAD3(command->velocity));
    mover->hit_count = 0;
}

// How far its carrier has taken it since the last tick, and by how much that has turned it.
INLINE float4 follow_carrier(const Nearby *nearby, const MoverState *state) {
    Pose now = nearby->collision_world.poses[state->carrier], then = state->carrier_pose;
    // The host changes the reach when it has moved the anchor.
    if (!state->carrier || (now.reach == then.reach && all(LOAD3(now.position) == LOAD3(then.position)) &&
                            all(LOAD4(now.rotation) == LOAD4(then.rotation)))) {
        return 0;
    }
    float4 turned = combine_rotations(LOAD4(now.rotation), inverse_rotation(LOAD4(then.rotation)));
    float3 moved = LOAD3(now.position) - nearby->frame.position + turn(LOAD4(now.rotation), LOAD3(state->anchor));
    return (float4)(axes_inner(nearby->axes, moved),
                    2 * atan2(dot(turned.xyz, nearby->axes.y) * sign_of(turned.w), fabs(turned.w)));
}

INLINE void gather_for_move(Mover *mover, float3 carried, const CharacterShape *wanted) {
    float3 motion = mover->velocity * mover->duration;
    float3 half_size = max(mover->probe.half_size + mover->probe.radius + SKIN, LOAD3(wanted->half_size));
    float3 around = 2 * norm(flat(motion)) + 3 * SKIN + (float3)(0, mover->step_height + fabs(motion.y), 0);
    Bounds reach = bounds(UP * half_size.y - half_size - around, UP * half_size.y + half_size + around);
    nearby_gather(&mover->nearby, mover->haunt, mover->static_revision, bounds_swept(reach, carried), carried + motion,
                  2 * mover->half_height);
}

INLINE bool same_stature(const CharacterShape *a, const CharacterShape *b) {
    return all(LOAD3(a->half_size) == LOAD3(b->half_size)) && a->is_box == b->is_box;
}

INLINE void resize(Mover *mover, float3 *feet, CharacterShape wanted, MoverState *state, MoverFacts *facts) {
    facts->is_cramped = !same_stature(&wanted, &state->stature) && !try_stature(mover, feet, &state->stature, &wanted);
    if (!facts->is_cramped) {
        state->stature = wanted;
        mover->step_height = wanted.step_height;
    }
}

INLINE void stand_on(Mover *mover, const Ground *ground, MoverState *state, MoverFacts *facts) {
    const Hit *hit = &ground->hit;
    state->grounded = hit->body != 0;
    state->ground_body = hit->body;
    state->ground_height = hit->body ? hit->point.y - ground->feet.y : 0;
    vstore3(hit->body ? hit->normal : UP, 0, state->ground_normal);
    if (hit->body) {
        Treatment treatment = treatment_of_proxy(&mover->nearby, hit->proxy);
        facts->ground_traits = hit->traits;
        facts->friction = treatment.friction;
        vstore3(axes_inner(mover->nearby.axes, treatment.launch), 0, facts->launch);
        record_hit(mover, hit, mover->velocity - hit->normal * min(dot(mover->velocity, hit->normal), 0.0f));
    }
}

INLINE void ride(const Nearby *nearby, uint carrier, float3 feet, MoverState *state) {
    state->carrier = carrier;
    state->carrier_pose = nearby->collision_world.poses[carrier];
    vstore3(carrier ? to_inner(FRAME_OF(state->carrier_pose), LOAD3(state->position)) : (float3)0, 0, state->anchor);
    vstore3(carrier ? velocity_at(nearby, carrier, feet) : (float3)0, 0, state->carrier_velocity);
}

INLINE void note_surroundings(const Slide *level, const Slide *vertical, const Ground *ground, float rising,
                              MoverFacts *facts) {
    bool is_wall = !(level->wall.traits & (TRAIT_PUSHABLE | TRAIT_CHARACTER));
    vstore3(is_wall ? direction_or(flat(level->wall.normal), 0) : (float3)0, 0, facts->wall_normal);
    bool is_steep = rising <= 0 && !ground->hit.body && !ground->is_edge && vertical->wall.normal.y > 0.1f;
    vstore3(is_steep ? vertical->wall.normal : (float3)0, 0, facts->steep_normal);
    facts->hit_ceiling = rising > 0 && (vertical->first_hit.normal.y < -0.7f || vertical->wedged);
}

// A lift has sunk for a tick before the first move of a character that was put down on it.
INLINE float3 catch_lift(Mover *mover, float3 feet) {
    Ground below = find_ground(mover, feet, mover->step_height + SKIN);
    float sunk = below.hit.body ? -velocity_at(&mover->nearby, below.hit.body, feet).y * mover->duration : 0;
    return sunk > 0 && feet.y - below.feet.y < sunk + 2 * SKIN ? below.feet : feet;
}

// From `feet`, which are clear of everything. Returns where they end.
INLINE float3 travel(Mover *mover, uint flags, float3 feet, MoverState *state, MoverFacts *facts, Ground *ground,
                     global Push *pushes) {
    float3 velocity = mover->velocity, start = feet;
    Slide level = {.feet = feet}, vertical = {.feet = feet};
    *ground = (Ground){feet, {.normal = LOAD3(state->ground_normal), .point = feet + UP * state->ground_height}, false};
    bool is_walking = state->ground_body && !(flags & MOVE_LEAVES_GROUND);
    if (is_walking) {
        facts->took_off = walk(mover, flat(velocity) * mover->duration, &level, ground);
        facts->take_off_speed = facts->took_off ? mover->velocity.y : 0;
    } else {
        fly(mover, velocity * mover->duration, flags & MOVE_CLAMBERS, &level, &vertical, ground);
    }
    feet = in_plane(ground->hit.body ? ground->feet : is_walking ? level.feet : vertical.feet);
    note_surroundings(&level, &vertical, ground, velocity.y, facts);
    push_vertically(mover, &vertical.first_hit, velocity.y, pushes + PUSH_LANDING);

    // Whatever the slope underfoot does not explain is a step or a snap, which the skeleton must not show.
    bool has_stepped = (is_walking || (flags & MOVE_CLAMBERS && !vertical.first_hit.proxy)) && ground->hit.body;
    if (has_stepped) {
        // It may have met that slope only at the end of its move, and must not be shown a rise that it did not make.
        float rise = feet.y - start.y, by_slope = -dot(flat(feet - start), ground->hit.normal) / ground->hit.normal.y;
        state->root_offset -= rise - clamp(rise, min(by_slope, 0.0f), max(by_slope, 0.0f));
    }
    return feet;
}

INLINE void exchange_with_bodies(Mover *mover, const global MoverCommand *command, float3 feet, const Ground *ground,
                                 const MoverState *state, MoverFacts *facts, global Push *pushes) {
    float3 velocity = in_plane(flat(LOAD3(command->velocity))), carried = LOAD3(state->carrier_velocity);
    float3 shove = yield_to_bodies(mover, feet, velocity, carried, ground->hit.body), away = direction_or(shove, 0);
    float3 left = velocity + shove - away * dot(velocity, away);
    left = push_ahead(mover, feet, left, carried, ground->hit.body, pushes);
    vstore3(velocity - left, 0, facts->recoil);
    vstore3(shove, 0, facts->shove);
    press_ground(mover, &ground->hit, command->gravity, pushes + PUSH_WEIGHT);
}

INLINE void move_character(Mover *mover, const global MoverCommand *command, MoverState *state, MoverFacts *facts,
                           global Push *pushes) {
    Nearby *nearby = &mover->nearby;
    CharacterShape wanted = command->stature;
    float4 carried = follow_carrier(nearby, state);
    float3 feet = in_plane(carried.xyz);
    Ground ground = {.feet = feet};
    state->root_offset *= exp(-mover->duration / ROOT_LAG);
    if (command->flags & MOVE_NO_CLIP) {
        feet += mover->velocity * mover->duration;
        state->stature = wanted;
    } else {
        gather_for_move(mover, feet, &wanted);
        // A carrier that was teleported takes it through whatever lies between.
        feet =
            dot(feet, feet) > 0 && is_moving(&nearby->collision_world, state->carrier) ? shift(mover, 0, feet) : feet;
        facts->crusher = get_clear(mover, &feet);
        resize(mover, &feet, wanted, state, facts);
        bool is_placed = state->grounded && !state->ground_body;
        feet = is_placed && !(command->flags & MOVE_LEAVES_GROUND) ? catch_lift(mover, feet) : feet;
        feet = travel(mover, command->flags, feet, state, facts, &ground, pushes);
    }
    facts->water_depth = nearby->water_depth, facts->water_body = nearby->water_body;
    facts->carried_turn = DIMENSIONS == 3 ? carried.w : 0;
    state->heading += facts->carried_turn;
    vstore3(in_plane(to_world(nearby, feet)), 0, state->position);
    vstore3(feet / mover->duration, 0, state->velocity);
    uint underfoot = ground.hit.traits & TRAIT_CARRIES ? ground.hit.body : 0;
    ride(nearby, command->flags & MOVE_PARENTED ? state->carrier : underfoot, feet, state);
    if (nearby->traits & TRAIT_PUSHABLE) {
        exchange_with_bodies(mover, command, feet, &ground, state, facts, pushes);
    }
    stand_on(mover, &ground, state, facts);
}

INLINE Placement place_model(const MoverState *state, const global ModelFit *fit) {
    float half_turn = 0.5f * (state->heading + state->turn_offset);
    float4 basis = LOAD4(state->basis), facing = (float4)(0, sin(half_turn), 0, cos(half_turn));
    float3 scale = LOAD3(state->stature.scale), stretch = scale / scale.y - 1;
    float3 origin = LOAD3(state->position) + turn(basis, UP * (fit->lift * scale.y + state->root_offset));
    float4 q = combine_rotations(basis, combine_rotations(facing, LOAD4(fit->rotation)));
    return (Placement){
        {origin.x, origin.y, origin.z}, fit->scale * scale.y, {q.x, q.y, q.z, q.w}, {stretch.x, 0, stretch.z}, 0};
}

// A CPU takes the characters in turn, and would otherwise spend a third of its time waiting for memory.
INLINE void fetch_next(const global MoverCommand *command, const global MoverRecord *record,
                       const global StaticProxyCache *haunt, const global Proxy *proxies) {
    fetch_range(command, sizeof *command);
    fetch_range(record, sizeof *record);
    fetch_range(haunt + 1, sizeof *haunt);
    for (uint i = 0; ON_CPU && i < min(haunt->count, (uint)HAUNT_SIZE); i++) {
        fetch_early(proxies + haunt->proxies[i]);
    }
}

KERNEL move_characters(const global Tick *tick, uint count, COLLISION_WORLD_PARAMETERS, FILTER_PARAMETERS,
                       const global MoverCommand *commands, global MoverRecord *records, global Placement *placements,
                       global StaticProxyCache *haunts, uint static_revision) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global MoverCommand *command = commands + i;
        global MoverRecord *record = records + i;
        if (!command->settings.body) {
            continue;
        }
        if (ON_CPU && i + 1 < count && get_local_id(0) + 1 < GROUP_SIZE) {
            fetch_next(command + 1, record + 1, haunts + i + 1, proxies);
        }
        for (uint k = 0; k < MAX_PUSHES; k++) {
            record->pushes[k].body = 0;
        }
        for (uint k = 0; k < MAX_STRIKES; k++) {
            record->strikes[k].push.body = 0;
        }
        Mover mover;
        mover_begin(&mover, (CollisionWorld)COLLISION_WORLD, (Filters)FILTERS, command, tick->duration);
        mover.hits = record->hits, mover.haunt = haunts + i, mover.static_revision = static_revision;
        MoverState state = command->state;
        MoverFacts facts = {.friction = 1};
        move_character(&mover, command, &state, &facts, record->pushes);
        record->state = state, record->facts = facts, record->hit_count = mover.hit_count;
        if (command->fit.instance != NO_INDEX) {
            placements[command->fit.instance] = place_model(&state, &command->fit);
        }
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
        const global MoverState *state = &records[i].state;
        uint body = commands[i].settings.body;
        if (!body) {
            continue;
        }
        float4 basis = LOAD4(state->basis);
        vstore3(LOAD3(state->position) + turn(basis, UP * state->stature.half_size[1]), 0, poses[body].position);
        vstore4(basis, 0, poses[body].rotation);
        // What rides on the same platform must not run into it.
        vstore3(turn(basis, LOAD3(state->carrier_velocity) + LOAD3(records[i].facts.shove)), 0, motions[body].velocity);
        graph[body].island = state->ground_body;
        if (refit_body(&fitting, masses[body].first_shape, poses + body, motions + body, tick->duration, false)) {
            atomic_inc(&tick->moved_count);
        }
    }
}

// Whether one character could make the move that its command gives as a velocity.
KERNEL try_move(uint count, COLLISION_WORLD_PARAMETERS, FILTER_PARAMETERS, const global MoverCommand *command,
                global MoverTrial *trial) {
    FOR_EACH (i, count) {
        Mover mover;
        mover_begin(&mover, (CollisionWorld)COLLISION_WORLD, (Filters)FILTERS, command, 1);
        mover.hits = &trial->hit;
        mover.nearby.caution = 1;
        Hit hit = sweep_shape(&mover, 0, mover.velocity);
        record_hit(&mover, &hit, mover.velocity);
        trial->fraction = hit.measure;
        trial->piece = proxies[hit.proxy].piece;
    }
}
