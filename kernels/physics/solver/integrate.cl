// Ends the tick for each awake body: its new pose and velocity, its sleep timer, CCD, and the refit of its proxies.
#pragma once

#include "kernels/physics/collision/ccd.cl"
#include "kernels/physics/collision/refit.cl"
#include "kernels/physics/rest.cl"
#include "kernels/physics/solver/rotation.cl"
#include "kernels/physics/solver/solver.cl"

#define WORLD_LIMIT 1e7f

enum { FITS, OUTGROWN, LOST }; // a body is within its slack, may have used it up, or has left the world

INLINE Frame frame_in_lane(Fields pose, uint lane) {
    float row[8];
    UNROLL for (int i = 0; i < 8; i++) {
        Indices field = {as_index(pose.words[i])};
        row[i] = as_float(field.lane[lane]);
    }
    return frame(LOAD3(row + WORD_OF(Pose, position)), LOAD4(row + WORD_OF(Pose, rotation)));
}

INLINE void relock_spin(const global Mass *mass, uint locks, float4 old_rotation, const global TwistRow *velocity,
                        const global Pose *pose, global Motion *motion) {
    vstore3(locked_spin_after_turn(old_rotation, LOAD4(pose->rotation), LOAD3(mass->inverse_inertia), locks,
                                   ROW_ANGULAR(*velocity)),
            0, motion->angular_velocity);
}

// Runs CCD and a refit for a body that is OUTGROWN or LOST. Returns how many proxies it refitted.
INLINE uint finish_outgrown(const CollisionWorld *world, const Refit *fitting, PairFilter filter, float duration,
                            uint id, bool is_lost, uint locks, Frame before, const global TwistRow *velocity,
                            global uint *time_lost, global Pose *pose, global Motion *motion) {
    const global Mass *mass = world->masses + id;
    float clearance = HUGE_LENGTH, lost = as_float(*time_lost);
    if (*time_lost) {
        *time_lost = 0;
    }
    if (!is_lost && mass->inverse_mass > 0) {
        clearance = solve_continuous(world, filter, id, locks, &before, 1 - lost, pose, motion);
    }
    if (!is_lost && ANGULAR_LOCKS(locks)) {
        relock_spin(mass, locks, before.rotation, velocity, pose, motion);
    }
    uint renewed = refit_body(fitting, mass->first_shape, pose, motion, duration, is_lost);
    motion->slack = min(motion->slack, clearance);
    return renewed;
}

// Writes back each awake body's pose and motion, seeds the island search, and runs CCD and a refit where needed.
KERNEL integrate(global Tick *tick, const global uint *awake, const global TwistRow *velocities,
                 const global TwistRow *displacements, const global Mass *masses, global Pose *poses,
                 global Motion *motions, global BodyNode *graph, global uint *parents, const global Shape *shapes,
                 const global float4 *geometry, const global uint *leaf_of, global Proxy *proxies, global uint *moved,
                 global BvhNode *nodes, global Load *loads, global AppendBufferHeader *device_events, uint may_sleep,
                 global Rest *rests, const global ulong *filtered, global uint *time_lost,
                 const global SlotAttitude *attitudes, global ListedBody *listed, global BodyStrain *strains) {
    CollisionWorld world = COLLISION_WORLD;
    Refit fitting = {shapes, geometry, leaf_of, proxies, moved, nodes};
    PairFilter filter = {filtered, tick->filtered_count};
    float duration = tick->duration;
    uint renewed = 0;
    bool any_can_sleep = false;
    FOR_EACH (group, tick->halt ? 0 : divide_up(tick->awake_count, LANES)) {
        Indices slot = {slots_in((Span){1, tick->awake_count}, group)}, body = {gather_index(awake, slot.all)};
        Fields pose = gather(poses, body.all), motion = gather(motions, body.all), mass = gather(masses, body.all);
        Twist velocity = gather_twists(velocities, slot.all), displacement = gather_twists(displacements, slot.all);
        Vec step = VEC_OF_LINEAR(displacement.linear), turned = VEC_OF_ANGULAR(displacement.angular);
        Vec v = VEC_OF_LINEAR(velocity.linear), p = vec_add(VEC_FIELD(pose, Pose, position), step);
        Attitude start = {ROTATION_IN(pose), VEC_OF_ANGULAR(velocity.angular)};
        // A body with angular locks is not in free gyroscopic motion: see locked_spin_after_turn.
        Indices locks = {tick->has_locks ? GATHER_FIELD(loads, locks, body.all) : (Index)0};
        Vec inverse = vec_pick(ANGULAR_LOCKS(locks.all) != 0, vec(0, 0, 0), VEC_FIELD(mass, Mass, inverse_inertia));
        Attitude end = integrate_rotation(start, turned, inverse, duration);
        if (DIMENSIONS == 3 && tick->bounces & REFLECTS) {
            // The solver held the inertia still, so an impact's turn has changed the energy that goes with the
            // momentum.
            Indices keeps = {GATHER_FIELD(strains, keeps_energy, body.all)};
            for (uint bits = lane_bits(keeps.all != 0); bits; bits &= bits - 1) {
                strains[body.lane[lowest_bit(bits)]].keeps_energy = 0;
            }
            if (any_lane(keeps.all != 0)) {
                end.spin = spin_with_energy_of(start, end, inverse, (keeps.all != 0) & is_asymmetric(inverse));
            }
        }
        Mask was_turned = has_attitudes(tick) ? is_jointed(attitudes, slot.all) : (Mask)0;
        if (any_lane(was_turned)) {
            end = attitude_pick(was_turned, attitude_in(gather(attitudes, TURN_ROW(slot.all)), start.spin), end);
        }

        Real reach = FIELD(pose, Pose, reach), travel = vec_length(step) + vec_length(turned) * reach;
        Real speed = vec_length(v) + vec_length(end.spin) * reach, slack = FIELD(motion, Motion, slack) - travel;
        Mask is_slow = (lane_max(speed, travel / duration) < SLEEP_SPEED * rest_scale(reach)) &
                       (FIELD(mass, Mass, inverse_mass) > 0);
        Real rest_time = 0;
        if (may_sleep && any_lane(is_slow)) {
            // Far from the origin, a step can be too small to change the position.
            rest_time = track_rest(rests, graph, body.all, is_slow, FIELD(motion, Motion, rest_time),
                                   vec_sub(p, VEC_FIELD(pose, Pose, position)), turned, reach, duration);
        }
        // Written so that NaN counts as lost. A lost body stays where it last was.
        Mask kept = vec_length(p) + speed < WORLD_LIMIT;
        Index written = kept ? body.all : (Index)0;
        Quat q = end.rotation;
        scatter(poses, written, 0,
                (Fields){{PUT_VEC(Pose, position, p), PUT(Pose, reach, reach), PUT_VEC(Pose, rotation, q.v), q.w}});
        scatter(motions, written, 0,
                (Fields){{PUT_VEC(Motion, velocity, v), PUT(Motion, rest_time, rest_time),
                          PUT_VEC(Motion, angular_velocity, end.spin), PUT(Motion, slack, slack)}});

        if (tick->has_loads) {
            scatter(loads, body.all, 0, (Fields){{PUT(Load, locks, as_real(locks.all))}});
        }
        Indices parent = {rest_time >= SLEEP_TIME ? slot.all : (Index)0};
        Index lost = gather_index(time_lost, slot.all);
        Indices fit = {kept ? (((slack > speed * duration) & (lost == 0)) ? (Index)FITS : (Index)OUTGROWN)
                            : (Index)LOST};
        any_can_sleep |= any_lane(rest_time != 0);
        for (uint bits = ON_CPU ? lane_bits((fit.all != FITS) & (slot.all != 0)) : 0; bits; bits &= bits - 1) {
            fetch_range(shapes + masses[body.lane[lowest_bit(bits)]].first_shape, 128);
        }
        for (uint lane = 0; lane < LANES && slot.lane[lane]; lane++) {
            uint id = body.lane[lane];
            parents[slot.lane[lane]] = parent.lane[lane];
            if (tick->pending_count) {
                graph[id].claims[0] = graph[id].claims[1] = 0;
            }
            if (fit.lane[lane] == LOST) {
                graph[id].activity = BODY_STILL;
                motions[id] = (Motion){.slack = 0};
                tick->any_lost = 1;
                *APPEND_BUFFER_TAKE(DeviceEvent, device_events) =
                    (DeviceEvent){.kind = DEVICE_EVENT_LOST, .body_a = id};
            }
            if (fit.lane[lane] == FITS) {
                if (ANGULAR_LOCKS(locks.lane[lane])) {
                    relock_spin(masses + id, locks.lane[lane], frame_in_lane(pose, lane).rotation,
                                velocities + slot.lane[lane], poses + id, motions + id);
                }
            } else if (LANES == 1) {
                global ListedBody *entry = listed + atomic_inc(&tick->outgrown_count);
                entry->slot = slot.lane[lane];
                vstore3(frame_in_lane(pose, lane).position, 0, entry->position);
                vstore4(frame_in_lane(pose, lane).rotation, 0, entry->rotation);
            } else {
                renewed += finish_outgrown(&world, &fitting, filter, duration, id, fit.lane[lane] == LOST,
                                           locks.lane[lane], frame_in_lane(pose, lane), velocities + slot.lane[lane],
                                           time_lost + slot.lane[lane], poses + id, motions + id);
            }
        }
    }
    if (renewed) {
        atomic_add(&tick->moved_count, renewed);
    }
    if (any_can_sleep) {
        tick->any_can_sleep = 1;
    }
}

#if LANES == 1
KERNEL finish_listed_bodies(global Tick *tick, const global uint *awake, const global TwistRow *velocities,
                            const global Mass *masses, global Pose *poses, global Motion *motions,
                            const global BodyNode *graph, const global Shape *shapes, const global float4 *geometry,
                            const global uint *leaf_of, global Proxy *proxies, global uint *moved,
                            global BvhNode *nodes, const global Load *loads, const global ulong *filtered,
                            global uint *time_lost, const global ListedBody *listed) {
    local uint renewed_in_group;
    CollisionWorld world = COLLISION_WORLD;
    Refit fitting = {shapes, geometry, leaf_of, proxies, moved, nodes};
    PairFilter filter = {filtered, tick->filtered_count};
    uint renewed = 0;
    FOR_EACH (i, tick->outgrown_count) {
        uint slot = listed[i].slot, id = awake[slot];
        renewed += finish_outgrown(&world, &fitting, filter, tick->duration, id, graph[id].activity == BODY_STILL,
                                   tick->has_locks ? loads[id].locks : 0, FRAME_OF(listed[i]), velocities + slot,
                                   time_lost + slot, poses + id, motions + id);
    }
    add_as_group(&tick->moved_count, renewed, &renewed_in_group);
}
#endif
