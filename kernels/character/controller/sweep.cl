// Sweeps and overlaps of an upright probe against the nearby shapes. Ties go to the lower proxy.
#pragma once

#include "kernels/character/controller/capsule_triangle.cl"

#define SKIN 0.01f
#define SWEEP_TOLERANCE 2e-4f
// A one-way platform still holds what has sunk this far into it.
#define ONE_WAY_DEPTH 0.02f

typedef struct Hit {
    float3 normal, point;
    float measure;    // the share of a sweep's motion, or an overlap's gap
    uint proxy, body; // 0 for no hit
    uint traits;
} Hit;

INLINE Frame upright_at(float3 centre) {
    return frame(centre, (float4)(0, 0, 0, 1));
}

INLINE Bounds probe_bounds(const Convex *probe, float3 centre, float margin) {
    float3 half_size = probe->half_size + probe->radius + margin;
    return bounds(centre - half_size, centre + half_size);
}

// How far a probe is in front of a fence.
INLINE float fence_gap(float4 fence, const Convex *probe, float3 centre) {
    return dot(fence.xyz, centre) - dot(fabs(fence.xyz), probe->half_size) - probe->radius - fence.w;
}

// The probe was at `centre` when the contact was found.
INLINE Hit hit_from(const Cached *cached, const Obstacle *obstacle, const Convex *probe, float3 centre, float measure,
                    const Contact *contact) {
    float3 normal = turn(obstacle->frame.rotation, contact->normal);
    float3 point = centre - normal * (dot(fabs(normal), probe->half_size) + probe->radius + contact->gap);
    if (contact->count > 0) {
        float4 middle = (contact->points[0] + contact->points[contact->count - 1]) * 0.5f;
        point = to_outer(obstacle->frame, middle.xyz) - normal * middle.w;
    }
    return (Hit){normal, point, measure, obstacle->proxy, obstacle->body, cached->traits};
}

INLINE void raise_fence(Cached *cached, const Obstacle *obstacle, float3 normal) {
    float3 outward = turn(obstacle->frame.rotation, normal);
    cached->fence =
        (float4)(outward, dot(outward, obstacle->frame.position) + convex_support(&obstacle->convex, normal));
}

INLINE void keep_if_first(Hit *best, Hit hit) {
    if (hit.measure < best->measure || (hit.measure == best->measure && hit.proxy < best->proxy)) {
        *best = hit;
    }
}

INLINE Hit hit_on_facet(const Nearby *nearby, Cached *cached, Nearest nearest, float3 core, float measure) {
    float3 point = core - nearest.normal * nearest.distance;
    cached->fence = (float4)(nearest.normal, dot(nearest.normal, point));
    return (Hit){nearest.normal,    point,
                 measure,           cached->proxy,
                 nearby->mesh_body, cached->traits | (nearest.is_on_face ? TRAIT_ON_FACE : 0)};
}

// The piece's nearest point, with the gap to it.
OUTLINE Hit touch_piece(Nearby *nearby, Cached *cached, const Convex *probe, float3 centre, float margin) {
    if (is_facet(cached, probe)) {
        Facet facet = facet_of(nearby, cached);
        float3 core;
        Nearest nearest = nearest_to_axis(&facet, centre, probe->half_size.y, &core);
        if (nearest.distance >= 0) {
            return hit_on_facet(nearby, cached, nearest, core, nearest.distance - probe->radius);
        }
    }
    Obstacle obstacle = nearby_obstacle(nearby, cached->proxy);
    Contact contact;
    collide(&obstacle.convex, probe, frame_inner(obstacle.frame, upright_at(centre)), (Range){0, margin}, &contact);
    raise_fence(cached, &obstacle, contact.normal);
    return hit_from(cached, &obstacle, probe, centre, contact.gap, &contact);
}

OUTLINE float cast_convex(const Convex *piece, const Convex *probe, Frame at, float3 motion, float skin,
                          Contact *contact) {
    return cast(piece, probe, at, motion, skin, SWEEP_TOLERANCE, contact);
}

// A box's gap is along one axis at a time, so it can seem to meet the side of a tile that it will pass over.
INLINE bool only_grazes(const Obstacle *obstacle, const Convex *box, Frame at, float3 motion, float skin,
                        const Contact *met) {
    Contact beyond;
    at.position += motion * (4 * SWEEP_TOLERANCE / max(-dot(motion, met->normal), 1e-9f));
    collide(&obstacle->convex, box, at, (Range){0, 0}, &beyond);
    return beyond.gap > min(skin, met->gap) - 2 * SWEEP_TOLERANCE && dot(beyond.normal, met->normal) < 0.999f;
}

// As `cast` does it, between two shares of the motion. The hit has no proxy if the general way is needed.
INLINE Hit cast_at_facet(Nearby *nearby, Cached *cached, const Convex *probe, float3 centre, float3 motion, float skin,
                         float time, float limit) {
    Facet facet = facet_of(nearby, cached);
    for (int i = 0; i < MAX_ADVANCES; i++) {
        float3 core;
        Nearest nearest = nearest_to_axis(&facet, centre + motion * time, probe->half_size.y, &core);
        if (nearest.distance < 0) {
            break;
        }
        float room = nearest.distance - probe->radius - skin, closing = -dot(motion, nearest.normal);
        bool misses = closing * (1 - time) <= max(room + SWEEP_TOLERANCE, 0.005f * SWEEP_TOLERANCE);
        time = misses ? 2 : max(time + room / closing, 0.0f);
        if (time > limit || room <= SWEEP_TOLERANCE) {
            return hit_on_facet(nearby, cached, nearest, core, time);
        }
    }
    return (Hit){.proxy = 0};
}

// Its measure is over 1 for a miss.
OUTLINE Hit cast_at_piece(Nearby *nearby, Cached *cached, const Convex *probe, float3 centre, float3 motion,
                          float skin) {
    Obstacle obstacle = nearby_obstacle(nearby, cached->proxy);
    Frame at = frame_inner(obstacle.frame, upright_at(centre));
    float3 tried = turn_back(obstacle.frame.rotation, motion);
    Contact contact;
    float time = cast_convex(&obstacle.convex, probe, at, tried, skin, &contact);
    raise_fence(cached, &obstacle, contact.normal);
    at.position += tried * time;
    if (time > 1 || (probe->kind == SHAPE_BOX && only_grazes(&obstacle, probe, at, tried, skin, &contact))) {
        return (Hit){.measure = 2};
    }
    Hit hit = hit_from(cached, &obstacle, probe, centre + motion * time, time, &contact);
    bool passes = cached->traits & TRAIT_ONE_WAY &&
                  (hit.normal.y < nearby->settings.slope_cosine || contact.gap < skin - ONE_WAY_DEPTH);
    hit.measure = passes ? 2 : time;
    return hit;
}

INLINE float3 motion_against(const Nearby *nearby, const Cached *cached, float3 motion) {
    return cached->traits & TRAIT_CHARACTER ? motion * (float3)(nearby->caution, 1, nearby->caution) : motion;
}

// The share of a motion before which a probe cannot come within `skin` of a piece.
INLINE float fence_time(const Cached *cached, const Convex *probe, float3 centre, float3 motion, float skin) {
    float room = fence_gap(cached->fence, probe, centre) - skin + SWEEP_TOLERANCE,
          closing = -dot(cached->fence.xyz, motion);
    return room < 0 ? 0 : room < closing ? room / closing : 2;
}

OUTLINE void sweep_piece(Nearby *nearby, Cached *cached, const Convex *probe, float3 centre, float3 motion, float skin,
                         float earliest, Hit *best) {
    Hit hit = {.proxy = 0};
    if (is_facet(cached, probe) && !(cached->traits & TRAIT_ONE_WAY)) {
        float start = earliest > 0 ? earliest - SWEEP_TOLERANCE / -dot(cached->fence.xyz, motion) : 0;
        hit = cast_at_facet(nearby, cached, probe, centre, motion, skin, max(start, 0.0f), best->measure);
    }
    keep_if_first(
        best,
        hit.proxy ? hit : cast_at_piece(nearby, cached, probe, centre, motion_against(nearby, cached, motion), skin));
}

// Moves a probe until it is `skin` from something. It takes the pieces by their fences, the nearest first, so that the
// first hit rules out most of the others.
OUTLINE Hit sweep(Nearby *nearby, const Convex *probe, float3 centre, float3 motion, float skin) {
    Hit best = {.measure = 1};
    Search search;
    search_begin(
        &search, nearby,
        bounds_swept(probe_bounds(probe, centre, skin), motion * (float3)(nearby->caution, 1, nearby->caution)));
    for (Cached *cached; is_in_tree(&search) && (cached = next_in_tree(&search, nearby));) {
        sweep_piece(nearby, cached, probe, centre, motion, skin, 0, &best);
    }
    float times[CACHE_SIZE];
    uchar order[CACHE_SIZE];
    uint count = 0;
    for (uint i = 0; i < (is_in_tree(&search) ? 0 : nearby->count); i++) {
        const Cached *cached = nearby->cache + i;
        float time = fence_time(cached, probe, centre, motion_against(nearby, cached, motion), skin);
        if (time <= 1 && is_sought(&search, nearby, cached)) {
            uint place = count++;
            for (; place > 0 && times[place - 1] > time; place--) {
                times[place] = times[place - 1], order[place] = order[place - 1];
            }
            times[place] = time, order[place] = (uchar)i;
        }
    }
    for (uint i = 0; i < count && times[i] <= best.measure; i++) {
        sweep_piece(nearby, nearby->cache + order[i], probe, centre, motion, skin, times[i], &best);
    }
    return best;
}

// A one-way platform pushes only up, and only what it has risen into in this tick.
INLINE bool is_held_by(const Nearby *nearby, Hit overlap, float duration) {
    float risen = max(velocity_at(nearby, overlap.body, overlap.point).y, 0.0f) * duration;
    return overlap.normal.y >= nearby->settings.slope_cosine && overlap.measure > SKIN - ONE_WAY_DEPTH - risen;
}

// The deepest overlap with a gap under `least_gap`.
OUTLINE Hit deepest_overlap(Nearby *nearby, const Convex *probe, float3 centre, float least_gap, float duration) {
    Hit best = {.measure = least_gap};
    Search search;
    search_begin(&search, nearby, probe_bounds(probe, centre, least_gap));
    for (Cached *cached; (cached = search_next(&search, nearby));) {
        if (fence_gap(cached->fence, probe, centre) < best.measure) {
            Hit overlap = touch_piece(nearby, cached, probe, centre, least_gap);
            if (!(cached->traits & TRAIT_ONE_WAY) || is_held_by(nearby, overlap, duration)) {
                keep_if_first(&best, overlap);
            }
        }
    }
    return best;
}
