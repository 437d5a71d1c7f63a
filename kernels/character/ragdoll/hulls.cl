// The program for hulls and ragdolls, built with DIMENSIONS as 2 or 3. While a character is animated, its hulls are
// hitboxes, swept from their last poses to their new ones.
#include "kernels/character/ragdoll/power.cl"
#include "kernels/character/strike.cl"

// In m/s and rad/s. Faster motion between two ticks is a discontinuity in the pose, not a real velocity.
#define MAX_LIMB_SPEED 30.0f
#define MAX_LIMB_SPIN 30.0f

INLINE void track_hull(global HullMotion *tracked, Frame before, Frame now, float duration) {
    float4 turned = rotation_mul(now.rotation, inverse_rotation(before.rotation));
    vstore3(clamp_length((now.position - before.position) / duration, MAX_LIMB_SPEED), 0, tracked->velocity);
    vstore3(clamp_length(turned.xyz * (2 * sign_of(turned.w) / duration), MAX_LIMB_SPIN), 0, tracked->spin);
    vstore3(now.position, 0, tracked->position);
    vstore4(now.rotation, 0, tracked->rotation);
}

// Made again for each use, since an array of them would nearly double the stack.
INLINE HitboxSweep hull_sweep(const Nearby *nearby, const global BoneHull *hull, const global HullMotion *tracked,
                              float duration) {
    Frame own = frame_inv_mul(nearby->frame, FRAME_OF(*tracked));
    float3 motion = axes_inv_mul(nearby->axes, LOAD3(tracked->velocity) * duration);
    Convex convex = {LOAD3(hull->half_size), 0, SHAPE_HULL, nearby->world.geometry + hull->first_row};
    return (HitboxSweep){convex, frame(own.position - motion, own.rotation), motion, (float3)0};
}

// A limb hits a dynamic body inelastically, with its own share of the mass. Only one limb pushes each body in a tick,
// or the impulses would add up to too much. Returns the new count of nudges.
INLINE uint push_with_hull(Nearby *nearby, const HitboxSweep *hitbox, float mass, float duration, uint *excluded,
                           uint count, global Push *nudges) {
    Hit hit = first_hitbox_hit(nearby, hitbox, TRAIT_PUSHABLE, excluded, 1 + MAX_STRIKES + count);
    if (!hit.proxy) {
        return count;
    }
    float speed = -dot(hitbox->motion, hit.normal) / duration;
    EffectiveMass effective = effective_mass_at(nearby, &hit, -hit.normal);
    float impulse = speed > 0 ? impulse_to_match(nearby, &hit, effective, -hit.normal, speed, mass) : 0;
    record_push(nudges + count, nearby, &hit, -hit.normal * (impulse * effective.impulse_scale));
    excluded[1 + MAX_STRIKES + count] = hit.body;
    return count + (impulse > 0);
}

KERNEL sweep_hulls(const global Tick *tick, uint count, MOVER_WORLD_PARAMETERS, const global HullCommand *hull_commands,
                   const global BoneHull *all_hulls, const global Matrix *bones, const global MoverCommand *commands,
                   global MoverRecord *records, global HullHistory *histories, global HullRecord *hull_records,
                   global Candidate *candidate_lists) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global HullCommand *hull_command = hull_commands + i;
        const global MoverCommand *command = commands + hull_command->slot;
        global MoverRecord *record = records + hull_command->slot;
        for (uint k = 0; k < MAX_NUDGES; k++) {
            hull_records[i].nudges[k].body = 0;
        }
        if (hull_command->bodies[HIPS_HULL]) {
            continue;
        }
        Nearby nearby;
        nearby_begin(&nearby, MOVER_WORLD, command, LOAD3(record->state.position), candidate_lists, hull_command->slot);
        const global BoneHull *hulls = all_hulls + hull_command->first_hull;
        global HullMotion *hull_motions = histories[hull_command->slot].motions;
        Aabb reach = EMPTY_AABB;
        for (uint k = 0; k < hull_command->hull_count; k++) {
            global HullMotion *tracked = hull_motions + k;
            Frame now = hull_frame(hulls + k, bones + hull_command->first_bone);
            track_hull(tracked, hull_command->has_history ? FRAME_OF(*tracked) : now, now, tick->duration);
            HitboxSweep hitbox = hull_sweep(&nearby, hulls + k, tracked, tick->duration);
            float3 centre = hitbox.from.position + hitbox.motion;
            float radius = norm(hitbox.convex.half_size) + norm(hitbox.motion) + SKIN;
            reach = aabb(min(reach.low, centre - radius), max(reach.high, centre + radius));
        }
        if (command->flags & MOVE_NO_CLIP) {
            continue;
        }
        nearby_gather(&nearby, 0, 0, reach, 0, 0);
        for (uint k = 0; k < hull_command->hull_count && command->flags & MOVE_STRIKES; k++) {
            if (hull_command->striking_hulls >> k & 1) {
                HitboxSweep hitbox = hull_sweep(&nearby, hulls + k, hull_motions + k, tick->duration);
                record_strikes(&nearby, &hitbox, tick->duration, command, record);
            }
        }
        bool may_nudge = nearby.traits & TRAIT_PUSHABLE;
        uint excluded[1 + MAX_STRIKES + MAX_NUDGES] = {record->state.ground_body};
        for (uint k = 0; k < MAX_STRIKES; k++) {
            excluded[1 + k] = record->strikes[k].push.body;
        }
        for (uint k = 0, nudges = 0; may_nudge && k < hull_command->hull_count && nudges < MAX_NUDGES; k++) {
            HitboxSweep hitbox = hull_sweep(&nearby, hulls + k, hull_motions + k, tick->duration);
            nudges = push_with_hull(&nearby, &hitbox, hulls[k].mass_share * command->settings.mass, tick->duration,
                                    excluded, nudges, hull_records[i].nudges);
        }
    }
}
