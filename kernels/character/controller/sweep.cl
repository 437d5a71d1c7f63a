// Shape casts and overlap tests of an upright probe against the candidates. Ties go to the lower proxy.
#pragma once

#include "kernels/character/controller/capsule_triangle.cl"

#define SKIN 0.01f
#define SWEEP_TOLERANCE 2e-4f
// A one-way platform still supports a character that has sunk this far into it.
#define ONE_WAY_DEPTH 0.02f
// In m/s. A body that is slower than this is only resting against the character.
#define SHOVE_SPEED 0.1f
// A body is light if the character has this many times its mass.
#define LIGHT_MASS_RATIO 4.0f

typedef struct Hit {
    float3 normal, point;
    float measure;    // a sweep's fraction, or an overlap's separation
    uint proxy, body; // 0 for no hit
    uint traits;
} Hit;

INLINE Frame upright_at(float3 centre) {
    return frame(centre, (float4)(0, 0, 0, 1));
}

INLINE Aabb probe_bounds(const Convex *probe, float3 centre, float margin) {
    float3 half_size = probe->half_size + probe->radius + margin;
    return aabb(centre - half_size, centre + half_size);
}

// The separation of a probe from a plane.
INLINE float plane_gap(float4 plane, const Convex *probe, float3 centre) {
    return dot(plane.xyz, centre) - dot(fabs(plane.xyz), probe->half_size) - probe->radius - PLANE_OFFSET(plane);
}

// The probe was at `centre` when the contact was found.
INLINE Hit hit_from(const LISTED Candidate *candidate, const Obstacle *obstacle, const Convex *probe, float3 centre,
                    float measure, const Contact *contact) {
    float3 normal = rotate_vec(obstacle->frame.rotation, contact->normal);
    float3 point = centre - normal * (dot(fabs(normal), probe->half_size) + probe->radius + contact->gap);
    if (contact->count > 0) {
        float4 middle = (contact->points[0] + contact->points[contact->count - 1]) * 0.5f;
        point = transform_point(obstacle->frame, middle.xyz) - normal * SEPARATION(middle);
    }
    return (Hit){normal, point, measure, obstacle->proxy, obstacle->body, candidate->traits};
}

INLINE void cache_plane(LISTED Candidate *candidate, const Obstacle *obstacle, float3 normal) {
    float3 outward = rotate_vec(obstacle->frame.rotation, normal);
    candidate->plane =
        (float4)(outward, dot(outward, obstacle->frame.position) + convex_support(&obstacle->convex, normal));
}

INLINE void keep_nearer_hit(Hit *best, Hit hit) {
    if (hit.measure < best->measure || (hit.measure == best->measure && hit.proxy < best->proxy)) {
        *best = hit;
    }
}

INLINE Hit hit_on_triangle(const Nearby *nearby, LISTED Candidate *candidate, ClosestPoint closest, float3 core,
                           float measure) {
    float3 point = core - closest.normal * closest.distance;
    candidate->plane = (float4)(closest.normal, dot(closest.normal, point));
    return (Hit){closest.normal,    point,
                 measure,           candidate->proxy,
                 nearby->mesh_body, candidate->traits | (closest.is_on_face ? TRAIT_ON_FACE : 0)};
}

// The hit's measure is the separation.
OUTLINE Hit closest_point_on_piece(Nearby *nearby, LISTED Candidate *candidate, const Convex *probe, float3 centre,
                                   float margin) {
    if (is_capsule_triangle(candidate, probe)) {
        LocalTriangle triangle = local_triangle(nearby, candidate);
        float3 core;
        ClosestPoint closest = closest_to_axis(&triangle, centre, probe->half_size.y, &core);
        if (closest.distance >= 0) {
            return hit_on_triangle(nearby, candidate, closest, core, closest.distance - probe->radius);
        }
    }
    Obstacle obstacle = nearby_obstacle(nearby, candidate->proxy);
    Contact contact;
    collide(&obstacle.convex, probe, frame_inv_mul(obstacle.frame, upright_at(centre)), (Range){0, margin}, &contact);
    cache_plane(candidate, &obstacle, contact.normal);
    return hit_from(candidate, &obstacle, probe, centre, contact.gap, &contact);
}

OUTLINE float cast_convex(const Convex *piece, const Convex *probe, Frame at, float3 motion, float skin,
                          Contact *contact) {
    return shape_cast(piece, probe, at, motion, skin, SWEEP_TOLERANCE, contact);
}

// Detects a ghost collision. SAT gives a box's separation along one axis at a time, so the box can seem to hit the side
// of a tile that it will pass over.
INLINE bool only_grazes(const Obstacle *obstacle, const Convex *box, Frame at, float3 motion, float skin,
                        const Contact *met) {
    Contact beyond;
    at.position += motion * (4 * SWEEP_TOLERANCE / max(-dot(motion, met->normal), 1e-9f));
    collide(&obstacle->convex, box, at, (Range){0, 0}, &beyond);
    return beyond.gap > min(skin, met->gap) - 2 * SWEEP_TOLERANCE && dot(beyond.normal, met->normal) < 0.999f;
}

// Conservative advancement, as in `cast`, from the fraction `time` up to `limit`. The hit has no proxy if the general
// cast is needed.
INLINE Hit cast_at_triangle(Nearby *nearby, LISTED Candidate *candidate, const Convex *probe, float3 centre,
                            float3 motion, float skin, float time, float limit) {
    LocalTriangle triangle = local_triangle(nearby, candidate);
    for (int i = 0; i < MAX_ADVANCES; i++) {
        float3 core;
        ClosestPoint closest = closest_to_axis(&triangle, centre + motion * time, probe->half_size.y, &core);
        if (closest.distance < 0) {
            break;
        }
        float clearance = closest.distance - probe->radius - skin, closing = -dot(motion, closest.normal);
        bool misses = closing * (1 - time) <= max(clearance + SWEEP_TOLERANCE, 0.005f * SWEEP_TOLERANCE);
        time = misses ? 2 : max(time + clearance / closing, 0.0f);
        if (time > limit || clearance <= SWEEP_TOLERANCE) {
            return hit_on_triangle(nearby, candidate, closest, core, time);
        }
    }
    return (Hit){.proxy = 0};
}

// The general shape cast. The hit's measure is over 1 for a miss.
OUTLINE Hit cast_at_piece(Nearby *nearby, LISTED Candidate *candidate, const Convex *probe, float3 centre,
                          float3 motion, float skin) {
    Obstacle obstacle = nearby_obstacle(nearby, candidate->proxy);
    Frame at = frame_inv_mul(obstacle.frame, upright_at(centre));
    float3 local_motion = inv_rotate_vec(obstacle.frame.rotation, motion);
    Contact contact;
    float time = cast_convex(&obstacle.convex, probe, at, local_motion, skin, &contact);
    cache_plane(candidate, &obstacle, contact.normal);
    at.position += local_motion * time;
    if (time > 1 || (probe->kind == SHAPE_BOX && only_grazes(&obstacle, probe, at, local_motion, skin, &contact))) {
        return (Hit){.measure = 2};
    }
    Hit hit = hit_from(candidate, &obstacle, probe, centre + motion * time, time, &contact);
    bool passes = candidate->traits & TRAIT_ONE_WAY &&
                  (hit.normal.y < nearby->settings.slope_cosine || contact.gap < skin - ONE_WAY_DEPTH);
    hit.measure = passes ? 2 : time;
    return hit;
}

INLINE float3 motion_against(const Nearby *nearby, const LISTED Candidate *candidate, float3 motion) {
    return candidate->traits & TRAIT_CHARACTER
               ? motion * (float3)(nearby->character_sweep_scale, 1, nearby->character_sweep_scale)
               : motion;
}

// A lower bound, from the cached plane, on the fraction at which a probe comes within `skin` of a piece.
INLINE float earliest_impact(const LISTED Candidate *candidate, const Convex *probe, float3 centre, float3 motion,
                             float skin) {
    float clearance = plane_gap(candidate->plane, probe, centre) - skin + SWEEP_TOLERANCE,
          closing = -dot(candidate->plane.xyz, motion);
    return clearance < 0 ? 0 : clearance < closing ? clearance / closing : 2;
}

// Whether this is a light, loose body on the character's head. The solver lifts that off the kinematic proxy. The floor
// keeps the character from giving way downwards, so it would be stopped or thrown back by the slightest graze.
OUTLINE bool is_brushed_aside(const Nearby *nearby, const Hit *hit) {
    if (!(hit->traits & TRAIT_PUSHABLE) || hit->normal.y > -0.5f) {
        return false;
    }
    float filter_mass = response_to_proxy(nearby, hit->proxy).mass;
    float mass = max(filter_mass, 1 / nearby->world.masses[hit->body].inverse_mass);
    // One that is jammed or held cannot be lifted, and does not move.
    const global Motion *motion = nearby->world.motions + hit->body;
    float speed =
        norm(LOAD3(motion->velocity)) + norm(LOAD3(motion->angular_velocity)) * nearby->world.poses[hit->body].reach;
    return LIGHT_MASS_RATIO * mass <= nearby->settings.mass && speed > SHOVE_SPEED;
}

OUTLINE void sweep_piece(Nearby *nearby, LISTED Candidate *candidate, const Convex *probe, float3 centre, float3 motion,
                         float skin, float earliest, Hit *best) {
    Hit hit = {.proxy = 0};
    if (is_capsule_triangle(candidate, probe) && !(candidate->traits & TRAIT_ONE_WAY)) {
        float start = earliest > 0 ? earliest - SWEEP_TOLERANCE / -dot(candidate->plane.xyz, motion) : 0;
        hit = cast_at_triangle(nearby, candidate, probe, centre, motion, skin, max(start, 0.0f), best->measure);
    }
    if (!hit.proxy) {
        hit = cast_at_piece(nearby, candidate, probe, centre, motion_against(nearby, candidate, motion), skin);
    }
    // A jump must still hit what is above, in order to push it.
    bool is_rising = motion.y > norm((float3)(motion.x, 0, motion.z));
    if (!(hit.traits & TRAIT_PUSHABLE) || is_rising || !is_brushed_aside(nearby, &hit)) {
        keep_nearer_hit(best, hit);
    }
}

// For a sweep that reaches beyond the gathered candidates.
OUTLINE void sweep_tree(Nearby *nearby, Aabb b, const Convex *probe, float3 centre, float3 motion, float skin,
                        Hit *best) {
    CandidateSearch search;
    search_begin(&search, nearby, b);
    for (LISTED Candidate *candidate; (candidate = next_in_tree(&search, nearby));) {
        sweep_piece(nearby, candidate, probe, centre, motion, skin, 0, best);
    }
}

// Candidates are tested in order of earliest possible impact, so the first hit culls most of the others.
OUTLINE void sweep_candidates(Nearby *nearby, Aabb world_bounds, const Convex *probe, float3 centre, float3 motion,
                              float skin, Hit *best) {
    float times[MAX_CANDIDATES];
    uchar order[MAX_CANDIDATES];
    uint count = 0;
    for (uint i = 0; i < nearby->count; i++) {
        const LISTED Candidate *candidate = nearby->candidates + i;
        float time = earliest_impact(candidate, probe, centre, motion_against(nearby, candidate, motion), skin);
        if (time <= 1 && matches_search(world_bounds, nearby, candidate)) {
            uint slot = count++;
            for (; slot > 0 && times[slot - 1] > time; slot--) {
                times[slot] = times[slot - 1], order[slot] = order[slot - 1];
            }
            times[slot] = time, order[slot] = (uchar)i;
        }
    }
    for (uint i = 0; i < count && times[i] <= best->measure; i++) {
        sweep_piece(nearby, nearby->candidates + order[i], probe, centre, motion, skin, times[i], best);
    }
}

// Casts a probe until it is `skin` from a piece. Its two ways are functions of their own, so that the stack never holds
// the arrays of both.
OUTLINE Hit sweep(Nearby *nearby, const Convex *probe, float3 centre, float3 motion, float skin) {
    Hit best = {.measure = 1};
    Aabb b = aabb_swept(probe_bounds(probe, centre, skin),
                        motion * (float3)(nearby->character_sweep_scale, 1, nearby->character_sweep_scale));
    Aabb world_bounds = bounds_in_world(nearby, b);
    if (is_gathered(nearby, world_bounds)) {
        sweep_candidates(nearby, world_bounds, probe, centre, motion, skin, &best);
    } else {
        sweep_tree(nearby, b, probe, centre, motion, skin, &best);
    }
    return best;
}

// A one-way platform depenetrates only upwards, and only as far as it has risen in this tick.
INLINE bool one_way_supports(const Nearby *nearby, Hit overlap, float duration) {
    float risen = max(velocity_at(nearby, overlap.body, overlap.point).y, 0.0f) * duration;
    return overlap.normal.y >= nearby->settings.slope_cosine && overlap.measure > SKIN - ONE_WAY_DEPTH - risen;
}

// The deepest overlap whose separation is under `max_gap`.
OUTLINE Hit deepest_overlap(Nearby *nearby, const Convex *probe, float3 centre, float max_gap, float duration) {
    Hit best = {.measure = max_gap};
    CandidateSearch search;
    search_begin(&search, nearby, probe_bounds(probe, centre, max_gap));
    for (LISTED Candidate *candidate; (candidate = search_next(&search, nearby));) {
        if (plane_gap(candidate->plane, probe, centre) < best.measure) {
            Hit overlap = closest_point_on_piece(nearby, candidate, probe, centre, max_gap);
            bool is_shallow = overlap.measure > -0.5f * (probe->half_size.x + probe->radius);
            if (is_shallow && is_brushed_aside(nearby, &overlap)) {
                continue;
            }
            if (!(candidate->traits & TRAIT_ONE_WAY) || one_way_supports(nearby, overlap, duration)) {
                keep_nearer_hit(&best, overlap);
            }
        }
    }
    return best;
}
