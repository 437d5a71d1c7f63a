// The program for characters with hulls on their bones, built with DIMENSIONS as 2 or 3.
// While a character is animated, its hulls are swept from their last places to their new ones.
#include "kernels/character/ragdoll/ragdoll.cl"
#include "kernels/character/strike.cl"

// A limb that seems to move faster than these, in m/s and rad/s, has only changed its frame.
#define FASTEST_LIMB 30.0f
#define FASTEST_SPIN 30.0f

INLINE float3 at_most(float3 v, float most) {
    return v * (most / max(norm(v), most));
}

INLINE void track_hull(global HullTrack *track, Frame before, Frame now, float duration) {
    float4 turned = combine_rotations(now.rotation, inverse_rotation(before.rotation));
    vstore3(at_most((now.position - before.position) / duration, FASTEST_LIMB), 0, track->velocity);
    vstore3(at_most(turned.xyz * (2 * sign_of(turned.w) / duration), FASTEST_SPIN), 0, track->spin);
    vstore3(now.position, 0, track->position);
    vstore4(now.rotation, 0, track->rotation);
}

// A limb meets a loose body as a lump of its own mass would. One limb a tick nudges each body, or the sum would be more
// than it takes to clear it. Returns how many nudges there now are.
INLINE uint nudge_along(Nearby *nearby, const Swing *swing, float mass, float duration, uint *spared, uint count,
                        global Push *nudges) {
    Hit hit = first_in_swing(nearby, swing, TRAIT_PUSHABLE, spared, 1 + MAX_STRIKES + count);
    if (!hit.proxy) {
        return count;
    }
    float speed = -dot(swing->motion, hit.normal) / duration;
    Heft heft = heft_of(nearby, &hit, -hit.normal);
    float impulse = speed > 0 ? impulse_to_match(nearby, &hit, heft, -hit.normal, speed, mass) : 0;
    record_push(nudges + count, nearby, &hit, -hit.normal * (impulse * heft.real_share));
    spared[1 + MAX_STRIKES + count] = hit.body;
    return count + (impulse > 0);
}

KERNEL sweep_hulls(const global Tick *tick, uint count, COLLISION_WORLD_PARAMETERS, FILTER_PARAMETERS,
                   const global HullCommand *orders, const global BoneHull *all_hulls, const global Matrix *joints,
                   const global MoverCommand *commands, global MoverRecord *records, global HullMemory *memories,
                   global HullRecord *results) {
    FOR_EACH (i, tick->halt ? 0 : count) {
        const global HullCommand *order = orders + i;
        const global MoverCommand *command = commands + order->place;
        global MoverRecord *record = records + order->place;
        for (uint k = 0; k < MAX_NUDGES; k++) {
            results[i].nudges[k].body = 0;
        }
        if (order->bodies[0]) {
            continue;
        }
        Nearby nearby;
        nearby_begin(&nearby, (CollisionWorld)COLLISION_WORLD, (Filters)FILTERS, command,
                     LOAD3(record->state.position));
        const global BoneHull *hulls = all_hulls + order->first_hull;
        Swing swings[MAX_HULLS];
        Bounds reach = EMPTY_BOUNDS;
        for (uint k = 0; k < order->hull_count; k++) {
            global HullTrack *track = memories[order->place].tracks + k;
            Frame now = hull_frame(hulls + k, joints + order->first_joint);
            track_hull(track, order->has_past ? FRAME_OF(*track) : now, now, tick->duration);
            Frame own = frame_inner(nearby.frame, now);
            float3 motion = axes_inner(nearby.axes, LOAD3(track->velocity) * tick->duration);
            Convex convex = {LOAD3(hulls[k].half_size), 0, SHAPE_HULL, geometry + hulls[k].first_row};
            swings[k] = (Swing){convex, frame(own.position - motion, own.rotation), motion};
            float radius = norm(convex.half_size) + norm(motion) + SKIN;
            reach = bounds(min(reach.low, own.position - radius), max(reach.high, own.position + radius));
        }
        if (command->flags & MOVE_NO_CLIP) {
            continue;
        }
        nearby_gather(&nearby, 0, 0, reach, 0, 0);
        for (uint k = 0; k < order->hull_count && command->flags & MOVE_STRIKES; k++) {
            if (order->strikers >> k & 1) {
                strike_along(&nearby, swings + k, tick->duration, command, record);
            }
        }
        bool may_nudge = nearby.count == CACHE_SIZE;
        for (uint k = 0; k < nearby.count; k++) {
            may_nudge |= (nearby.cache[k].traits & TRAIT_PUSHABLE) != 0;
        }
        uint spared[1 + MAX_STRIKES + MAX_NUDGES] = {record->state.ground_body};
        for (uint k = 0; k < MAX_STRIKES; k++) {
            spared[1 + k] = record->strikes[k].push.body;
        }
        for (uint k = 0, nudges = 0; may_nudge && k < order->hull_count && nudges < MAX_NUDGES; k++) {
            nudges = nudge_along(&nearby, swings + k, hulls[k].mass_share * command->settings.mass, tick->duration,
                                 spared, nudges, results[i].nudges);
        }
    }
}
