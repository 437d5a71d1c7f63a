// Depenetration, and the test of whether a larger shape fits.
#pragma once

#include "kernels/character/controller/slide.cl"

// An unresolved overlap deeper than this means that the character is crushed or buried.
#define TRAPPED_DEPTH (2 * SKIN)
#define ESCAPE_RINGS 24
#define ESCAPE_HEADINGS (DIMENSIONS == 3 ? 8 : 2)

INLINE Hit overlap_at(Mover *mover, float3 feet) {
    return deepest_overlap(&mover->nearby, &mover->probe, centre_above(mover, feet), 0.9f * SKIN, mover->duration);
}

INLINE float3 horizontal_direction(float turns) {
    return DIMENSIONS == 3 ? (float3)(cospi(2 * turns), 0, sinpi(2 * turns))
                           : (float3)(sign_of(cospi(2 * turns)), 0, 0);
}

// Walkable ground pushes straight up, not along its normal, so that a character does not creep down a slope.
INLINE float3 depenetration_offset(const Mover *mover, float3 feet, const Hit *overlap) {
    float depth = SKIN - overlap->measure;
    if (is_walkable(mover, overlap)) {
        return UP * (depth / overlap->normal.y);
    }
    uint own = mover->nearby.settings.body;
    float3 apart =
        feet - inv_transform_point(mover->nearby.frame, LOAD3(mover->nearby.world.poses[overlap->body].position));
    // Coincident characters would both be pushed the same way, so their ids choose opposite directions.
    if (overlap->traits & TRAIT_CHARACTER && norm(horizontal_part(apart)) < 1e-4f && fabs(overlap->normal.y) < 0.5f) {
        return horizontal_direction(0.618f * (float)(own + overlap->body)) * (own < overlap->body ? depth : -depth);
    }
    return overlap->normal * depth;
}

// Resolves the deepest overlap first. Returns any that is left.
OUTLINE Hit resolve_overlaps(Mover *mover, float3 *feet) {
    for (int i = 0;; i++) {
        Hit overlap = overlap_at(mover, *feet);
        // From deep inside a shape, the minimum translation may lead through the floor.
        bool is_buried =
            !(overlap.traits & TRAIT_MOVING) && -overlap.measure > mover->probe.half_size.x + mover->probe.radius;
        if (!overlap.proxy || i == MAX_SLIDES || is_buried) {
            return overlap;
        }
        record_hit(mover, &overlap, mover->velocity);
        float3 offset = depenetration_offset(mover, *feet, &overlap);
        *feet = overlap.traits & TRAIT_MOVING ? forced_move(mover, *feet, offset) : *feet + offset;
    }
}

// Tests widening rings of positions beside and above the character, then sweeps back from the first free one.
OUTLINE float3 find_free_position(Mover *mover, float3 feet) {
    float distance = 0.1f * mover->half_height;
    for (int ring = 0; ring < ESCAPE_RINGS; ring++, distance *= 1.35f) {
        for (int i = 0; i <= 2 * ESCAPE_HEADINGS; i++) {
            float3 horizontal = horizontal_direction((float)i / ESCAPE_HEADINGS);
            float3 offset = (i < ESCAPE_HEADINGS    ? horizontal
                             : i == ESCAPE_HEADINGS ? UP
                                                    : (horizontal + UP) * M_SQRT1_2_F) *
                            distance;
            if (!overlap_at(mover, feet + offset).proxy) {
                return feet + offset * (1 - sweep_shape(mover, feet + offset, -offset).measure);
            }
        }
    }
    return feet;
}

INLINE bool is_trapped(const Hit *overlap) {
    return overlap->proxy && overlap->measure < SKIN - TRAPPED_DEPTH;
}

// Returns the moving body that is crushing the character, or 0.
INLINE uint depenetrate(Mover *mover, float3 *feet) {
    float3 start = *feet;
    if (!resolve_overlaps(mover, feet).proxy) {
        return 0;
    }
    // Dynamic bodies and characters can yield later, so retry against static shapes and platforms alone.
    uint ignored_traits = mover->nearby.ignored_traits;
    mover->nearby.ignored_traits |= TRAIT_PUSHABLE | TRAIT_CHARACTER;
    Hit left = resolve_overlaps(mover, feet);
    bool is_crushed = left.traits & TRAIT_MOVING;
    if (is_trapped(&left) && !is_crushed) {
        *feet = find_free_position(mover, start);
    }
    mover->nearby.ignored_traits = ignored_traits;
    return is_trapped(&left) && is_crushed ? left.body : 0;
}

// The character may be moved aside in proportion to its gain in width, but standing up must not squeeze it out from
// under a ledge.
INLINE bool try_resize(Mover *mover, float3 *feet, const CharacterShape *now, const CharacterShape *wanted) {
    float3 growth = LOAD3(wanted->half_size) - LOAD3(now->half_size);
    float widening =
        max(max(growth.x, growth.z), 0.0f) + (wanted->is_box != now->is_box ? 0.5f * wanted->half_size[0] : 0);
    set_probe_shape(mover, wanted);
    if (widening == 0 && growth.y <= 0) {
        return true;
    }
    // One-way platforms and other characters do not prevent growth.
    uint ignored_traits = mover->nearby.ignored_traits, hit_count = mover->hit_count;
    mover->nearby.ignored_traits |= TRAIT_ONE_WAY | TRAIT_CHARACTER;
    float3 nudged = *feet;
    Hit left = resolve_overlaps(mover, &nudged);
    mover->nearby.ignored_traits = ignored_traits, mover->hit_count = hit_count;
    if (left.proxy || norm(nudged - *feet) > 4 * widening + SKIN) {
        set_probe_shape(mover, now);
        return false;
    }
    *feet = nudged;
    return true;
}
