// Getting out of overlaps, and finding room to grow.
#pragma once

#include "kernels/character/controller/slide.cl"

// An overlap deeper than this, that cannot be resolved, is a crush or a burial.
#define TRAPPED_DEPTH (2 * SKIN)
#define ESCAPE_RINGS 24
#define ESCAPE_HEADINGS (DIMENSIONS == 3 ? 8 : 2)

INLINE Hit overlap_at(Mover *mover, float3 feet) {
    return deepest_overlap(&mover->nearby, &mover->probe, centre_above(mover, feet), 0.9f * SKIN, mover->duration);
}

INLINE float3 level_heading(float turns) {
    return DIMENSIONS == 3 ? (float3)(cospi(2 * turns), 0, sinpi(2 * turns))
                           : (float3)(sign_of(cospi(2 * turns)), 0, 0);
}

// Straight up from ground, so that standing in a slope does not creep down it.
INLINE float3 way_out(const Mover *mover, float3 feet, const Hit *overlap) {
    float depth = SKIN - overlap->measure;
    if (is_walkable(mover, overlap)) {
        return UP * (depth / overlap->normal.y);
    }
    uint own = mover->nearby.settings.body;
    float3 apart =
        feet - to_inner(mover->nearby.frame, LOAD3(mover->nearby.collision_world.poses[overlap->body].position));
    // Two characters on one spot would both go the same way.
    if (overlap->traits & TRAIT_CHARACTER && norm(flat(apart)) < 1e-4f && fabs(overlap->normal.y) < 0.5f) {
        return level_heading(0.618f * (float)(own + overlap->body)) * (own < overlap->body ? depth : -depth);
    }
    return overlap->normal * depth;
}

// Deepest first. Returns the overlap that is left, if any.
OUTLINE Hit push_out(Mover *mover, float3 *feet) {
    for (int i = 0;; i++) {
        Hit overlap = overlap_at(mover, *feet);
        // From deep inside, the shortest way out may be through the floor.
        bool is_buried =
            !(overlap.traits & TRAIT_MOVING) && -overlap.measure > mover->probe.half_size.x + mover->probe.radius;
        if (!overlap.proxy || i == MAX_SLIDES || is_buried) {
            return overlap;
        }
        record_hit(mover, &overlap, mover->velocity);
        float3 way = way_out(mover, *feet, &overlap);
        *feet = overlap.traits & TRAIT_MOVING ? shift(mover, *feet, way) : *feet + way;
    }
}

// Tries ever further places beside and above it, and comes back from the first free one as far as it can.
OUTLINE float3 find_room(Mover *mover, float3 feet) {
    float distance = 0.1f * mover->half_height;
    for (int ring = 0; ring < ESCAPE_RINGS; ring++, distance *= 1.35f) {
        for (int i = 0; i <= 2 * ESCAPE_HEADINGS; i++) {
            float3 level = level_heading((float)i / ESCAPE_HEADINGS);
            float3 way = (i < ESCAPE_HEADINGS    ? level
                          : i == ESCAPE_HEADINGS ? UP
                                                 : (level + UP) * M_SQRT1_2_F) *
                         distance;
            if (!overlap_at(mover, feet + way).proxy) {
                return feet + way * (1 - sweep_shape(mover, feet + way, -way).measure);
            }
        }
    }
    return feet;
}

INLINE bool is_trapped(const Hit *overlap) {
    return overlap->proxy && overlap->measure < SKIN - TRAPPED_DEPTH;
}

// Returns a moving body that it is being crushed by, or 0.
INLINE uint get_clear(Mover *mover, float3 *feet) {
    float3 start = *feet;
    if (!push_out(mover, feet).proxy) {
        return 0;
    }
    // Bodies and characters can make way for it later; scenery and platforms cannot.
    uint unseen = mover->nearby.unseen;
    mover->nearby.unseen |= TRAIT_PUSHABLE | TRAIT_CHARACTER;
    Hit left = push_out(mover, feet);
    bool is_crushed = left.traits & TRAIT_MOVING;
    if (is_trapped(&left) && !is_crushed) {
        *feet = find_room(mover, start);
    }
    mover->nearby.unseen = unseen;
    return is_trapped(&left) && is_crushed ? left.body : 0;
}

// It may be nudged aside by as much as it widens, but standing up must not squeeze it out from under a ledge.
INLINE bool try_stature(Mover *mover, float3 *feet, const CharacterShape *now, const CharacterShape *wanted) {
    float3 growth = LOAD3(wanted->half_size) - LOAD3(now->half_size);
    float widening =
        max(max(growth.x, growth.z), 0.0f) + (wanted->is_box != now->is_box ? 0.5f * wanted->half_size[0] : 0);
    take_stature(mover, wanted);
    if (widening == 0 && growth.y <= 0) {
        return true;
    }
    // What touches its sides already is no reason to stay small.
    uint unseen = mover->nearby.unseen, hit_count = mover->hit_count;
    mover->nearby.unseen |= TRAIT_ONE_WAY | TRAIT_CHARACTER;
    float3 nudged = *feet;
    Hit left = push_out(mover, &nudged);
    mover->nearby.unseen = unseen, mover->hit_count = hit_count;
    if (left.proxy || norm(nudged - *feet) > 4 * widening + SKIN) {
        take_stature(mover, now);
        return false;
    }
    *feet = nudged;
    return true;
}
