// Finding the ground, and walking on it: slopes, steps and edges.
#pragma once

#include "kernels/character/slide.cl"

typedef struct Ground {
    float3 feet;
    float3 normal, point;
    uint body; // 0 if there is nothing to stand on
} Ground;

INLINE Hit probe_down(const Mover *mover, float3 from, float depth) {
    Convex point = round_convex(0, 0);
    return sweep(&mover->nearby, &point, from, -UP * depth, 1e-3f);
}

// Lowers the capsule by at most `depth`. On an edge its own normal says nothing of the surface, so that is probed just
// beyond. An edge far out under its side holds it only if there is a step below; else it slips off the ledge.
OUTLINE Ground find_ground(const Mover *mover, float3 feet, float depth) {
    Hit hit = sweep_capsule(mover, feet, -UP * depth);
    Ground ground = {feet - UP * (depth * hit.measure), hit.normal, hit.point, hit.body};
    if (!hit.proxy || hit.normal.y > 0.999999f) {
        return ground;
    }
    Hit surface = probe_down(mover, hit.point - direction_or(flat(hit.normal), 0) * 0.005f + UP * 0.03f, 0.06f);
    bool has_top = surface.proxy && is_walkable(mover, surface.normal);
    ground.normal = has_top ? surface.normal : hit.normal;
    if (!is_walkable(mover, hit.normal)) {
        float3 axis = (float3)(ground.feet.x, hit.point.y, ground.feet.z);
        ground.body = has_top && probe_down(mover, axis, 2 * mover->settings.step_height + SKIN).proxy ? hit.body : 0;
    }
    return ground;
}

// Two steep faces hold it as well as a floor would.
INLINE Ground find_wedge(const Mover *mover, float3 feet, Ground otherwise) {
    Slide lowered = {.feet = feet};
    slide(mover, -UP * SKIN, false, &lowered);
    return lowered.wedged ? (Ground){lowered.feet, UP, lowered.feet, lowered.first_hit.body} : otherwise;
}

// Rises, moves and comes down again. Heights are those of the points touched, not of the feet, so that the round end
// can neither creep up a ledge that is too tall nor need a run-up for one that is not.
INLINE bool step_up(const Mover *mover, float3 feet, float ground_y, float3 motion, Slide *walked, Ground *ground) {
    float step_height = mover->settings.step_height, rise = max(ground_y + step_height - feet.y, 0.0f) + SKIN;
    rise *= sweep_capsule(mover, feet, UP * rise).measure;
    Slide raised = {.feet = feet + UP * rise};
    slide(mover, motion, true, &raised);
    if (dot(raised.feet - walked->feet, motion) <= 1e-3f * dot(motion, motion)) {
        return false;
    }
    Ground landed = find_ground(mover, raised.feet, rise + step_height);
    if (!landed.body || landed.point.y - ground_y > step_height + 1e-3f) {
        return false;
    }
    *walked = raised, *ground = landed;
    return true;
}

// `ground` comes in as what it stands on, and goes out as what it ends on.
INLINE void walk(const Mover *mover, float3 motion, Slide *walked, Ground *ground) {
    float3 feet = walked->feet;
    float ground_y = ground->point.y, step_height = mover->settings.step_height;
    slide(mover, along_slope(motion, ground->normal), true, walked);
    if (walked->blocked && step_height > 0 && step_up(mover, feet, ground_y, motion, walked, ground)) {
        return;
    }
    // Over a crest, the steepest ground that it can walk on falls this far in one move.
    float cosine = mover->settings.slope_cosine, crest = 2 * norm(motion) * sqrt(1 - cosine * cosine) / cosine;
    float depth = max(step_height + SKIN, min(crest, mover->settings.height)) + SKIN;
    *ground = find_ground(mover, walked->feet, depth);
    ground->body = ground_y - ground->point.y > depth ? 0 : ground->body;
    if (!ground->body) {
        *ground = find_wedge(mover, walked->feet, *ground);
    }
}

INLINE void fly(const Mover *mover, float3 motion, Slide *level, Slide *vertical, Ground *ground) {
    slide(mover, flat(motion), true, level);
    vertical->feet = level->feet;
    slide(mover, UP * motion.y, false, vertical);
    ground->body = 0;
    if (motion.y > 0) {
        return;
    }
    // Even without a hit, since a fall can end exactly on the ground.
    *ground = find_ground(mover, vertical->feet, vertical->first_hit.proxy ? SKIN : 3 * SWEEP_TOLERANCE);
    if (!ground->body && vertical->blocked) {
        *ground = find_wedge(mover, vertical->feet, *ground);
    }
}
