// Ground detection, ground snapping and step up, and the moves on the ground and in the air that use them.
#pragma once

#include "kernels/character/controller/slide.cl"

// In m/s. A character that left a crest or a ledge slower than this would land again at once.
#define TAKE_OFF_SPEED 1.8f

typedef struct Ground {
    float3 feet;
    Hit hit;      // its body is 0 if there is nothing to stand on; its normal is the surface's
    bool is_edge; // the contact is on the edge of a walkable surface
} Ground;

INLINE Hit probe_down(Mover *mover, float3 from, float depth) {
    Convex point = round_convex(0, 0);
    return sweep(&mover->nearby, &point, from, -UP * depth, 1e-3f);
}

// Sweeps the shape down by at most `depth`. On an edge the contact normal is not the surface normal, so a raycast just
// beyond the edge finds that. An edge contact too steep to walk on counts as ground only if there is a step below;
// otherwise the character slips off the ledge.
OUTLINE Ground find_ground(Mover *mover, float3 feet, float depth) {
    Hit hit = sweep_shape(mover, feet, -UP * depth);
    Ground ground = {feet - UP * (depth * hit.measure), hit, false};
    if (!hit.proxy || ((hit.normal.y > 0.999999f || hit.traits & TRAIT_ON_FACE) && is_walkable(mover, &hit))) {
        return ground;
    }
    Hit surface =
        probe_down(mover, hit.point - normalize_or(horizontal_part(hit.normal), 0) * 0.005f + UP * 0.03f, 0.06f);
    bool has_top = surface.proxy && is_walkable(mover, &surface);
    ground.hit.normal = has_top ? surface.normal : hit.normal;
    ground.is_edge = has_top && dot(surface.normal, hit.normal) < 0.9999f;
    if (!is_walkable(mover, &hit)) {
        float3 axis = (float3)(ground.feet.x, hit.point.y, ground.feet.z);
        ground.hit.body = has_top && probe_down(mover, axis, 2 * mover->step_height + SKIN).proxy ? hit.body : 0;
    }
    return ground;
}

// A V of two steep faces counts as flat ground.
INLINE Ground find_wedge(Mover *mover, float3 feet, Ground otherwise) {
    Slide lowered = {.feet = feet};
    collide_and_slide(mover, -UP * SKIN, SLIDE_UNRECORDED, &lowered);
    Hit floor = lowered.first_hit;
    floor.normal = UP, floor.point = lowered.feet;
    return lowered.wedged ? (Ground){lowered.feet, floor, false} : otherwise;
}

// Step up: sweeps up, forward and down. The step's height is measured between contact points, not feet, so that a
// capsule's round end neither creeps up a ledge that is too tall nor needs a run-up for one that is not.
OUTLINE bool step_up(Mover *mover, float3 feet, float ground_y, float3 motion, Slide *walked, Ground *ground) {
    float step_height = mover->step_height, rise = max(ground_y + step_height - feet.y, 0.0f) + SKIN;
    if (step_height == 0 || walked->wall.traits & TRAIT_NO_STEP) {
        return false;
    }
    rise *= sweep_shape(mover, feet, UP * rise).measure;
    Slide raised = {.feet = feet + UP * rise};
    collide_and_slide(mover, motion, SLIDE_HORIZONTAL | SLIDE_UNRECORDED, &raised);
    if (dot(raised.feet - walked->feet, motion) <= 1e-3f * dot(motion, motion)) {
        return false;
    }
    Ground landed = find_ground(mover, raised.feet, rise + step_height);
    if (!landed.hit.body || landed.hit.point.y - ground_y > step_height + 1e-3f) {
        return false;
    }
    *walked = raised, *ground = landed;
    return true;
}

// Collides and slides, then tries a step up if a wall blocked the move. A climbed step is not recorded as a hit.
INLINE bool slide_or_step(Mover *mover, float3 motion, float3 along, float ground_y, Slide *walked, Ground *ground) {
    float3 feet = walked->feet, velocity = mover->velocity;
    uint hit_count = mover->hit_count;
    collide_and_slide(mover, along, SLIDE_HORIZONTAL, walked);
    if (!walked->wall.proxy || !step_up(mover, feet, ground_y, motion, walked, ground)) {
        return false;
    }
    mover->velocity = velocity, mover->hit_count = hit_count;
    if (walked->wall.proxy) {
        float3 normal = normalize_or(horizontal_part(walked->wall.normal), 0);
        record_hit(mover, &walked->wall, velocity - normal * min(dot(velocity, normal), 0.0f));
    }
    return true;
}

// Whether the settings launch the character off a crest or a ledge, instead of snapping it down to `next`.
INLINE bool takes_off(const Mover *mover, float3 motion, const Ground *last, float3 feet, const Ground *next) {
    const MoverSettings *settings = &mover->nearby.settings;
    float3 normal = last->hit.normal;
    if (norm(motion) < TAKE_OFF_SPEED * mover->duration) {
        return false;
    }
    if (dot(next->hit.normal - normal, motion) > 1e-3f * norm(motion)) {
        return dot(next->hit.normal, normal) < settings->crest_cosine;
    }
    bool is_behind = next->is_edge && dot(horizontal_part(next->hit.point - feet), motion) < 0;
    return settings->launches_at_ledges && (is_behind || dot(last->hit.point - next->hit.point, normal) > 2 * SKIN);
}

// Updates `ground` from the start of the move to its end. Returns whether the character took off.
INLINE bool move_on_ground(Mover *mover, float3 motion, Slide *walked, Ground *ground) {
    Ground last = *ground;
    float3 along = along_slope(motion, last.hit.normal);
    mover->velocity = along / mover->duration;
    if (slide_or_step(mover, motion, along, last.hit.point.y, walked, ground)) {
        return false;
    }
    // Ground snapping must reach as far as the steepest walkable ground can drop in one move over a crest.
    float cosine = mover->nearby.settings.slope_cosine, crest = 2 * norm(motion) * sqrt(1 - cosine * cosine) / cosine;
    float depth = max(mover->step_height + SKIN, min(crest, 2 * mover->half_height)) + SKIN;
    *ground = find_ground(mover, walked->feet, depth);
    if (ground->hit.body && takes_off(mover, motion, &last, walked->feet, ground)) {
        ground->hit.body = 0;
        return true;
    }
    ground->hit.body = last.hit.point.y - ground->hit.point.y > depth ? 0 : ground->hit.body;
    if (!ground->hit.body) {
        *ground = find_wedge(mover, walked->feet, *ground);
    }
    return false;
}

INLINE void move_in_air(Mover *mover, float3 motion, bool steps_in_air, Slide *horizontal, Slide *vertical,
                        Ground *ground) {
    if (!steps_in_air) {
        collide_and_slide(mover, horizontal_part(motion), SLIDE_HORIZONTAL, horizontal);
    } else if (slide_or_step(mover, horizontal_part(motion), horizontal_part(motion), horizontal->feet.y, horizontal,
                             ground)) {
        return;
    }
    vertical->feet = horizontal->feet;
    collide_and_slide(mover, UP * motion.y, 0, vertical);
    *ground = (Ground){.feet = vertical->feet};
    if (motion.y > 0) {
        return;
    }
    // Probe even if the sweep hit nothing, since a fall can end exactly on the ground.
    *ground = find_ground(mover, vertical->feet, vertical->first_hit.proxy ? SKIN : 3 * SWEEP_TOLERANCE);
    if (!ground->hit.body && vertical->wall.proxy) {
        *ground = find_wedge(mover, vertical->feet, *ground);
    }
}
