// Chooses each island's substep level. An iterative solver's stiffness is about the lighter body's mass over the
// substep squared, so small bodies, tall stacks and heavy loads need shorter substeps than the world's. Each level
// halves the substep, and makes the island four times as stiff.
#pragma once

#include "kernels/physics/collision/manifold_table.cl"
#include "kernels/physics/sleep.cl"

// The strain that a small island may have. Above SMALL_ISLAND bodies it grows with their number, and so does the cost.
#define MAX_STRAIN 0.02f
#define SMALL_ISLAND 128.0f
#define SMALL_WORLD 1024
// Buckling asks for no level at which the island's body count, doubled for each level, would pass this.
#define BUCKLING_BUDGET 1024.0f
// Parts that do not fit, such as a wedged crate, push back harder at each level without their strain falling. So no
// load counts for more than the whole island's mass at this acceleration, in m/s2, or at four times gravity if that is
// more.
#define MAX_ISLAND_ACCELERATION 40.0f

// When an island's level rises, its constraints still have the errors of softer ones, and would fling their loads. So
// for this many seconds a bias is limited to what holds the present load, plus RECOVERY_RATE times the error. The limit
// must then end, because it lets a heavy load rock.
#define RECOVERY_TIME 1.0f
#define RECOVERY_RATE 10.0f

// How many times stiffer than at level 0 an island should be. A column buckles once its strain times the square of its
// height in bodies nears 1, and one that is several bodies wide bears that much more.
INLINE float stiffness_needed(float strain, float weights, float body_count) {
    float crushing = strain / (MAX_STRAIN * max(body_count / SMALL_ISLAND, 1.0f));
    // A load far above the weight of all its bodies is not a column's.
    float height = weights < 2 * body_count ? min(weights, body_count) : 0, budget = BUCKLING_BUDGET / body_count;
    float buckling = 2 * strain * height * height * height / body_count;
    return max(crushing, min(buckling, 0.25f * budget * budget));
}

// Whether the body could raise its island's level, whatever the island's size.
INLINE bool is_strained(BodyStrain body) {
    return stiffness_needed(body.strain, body.weights, max(body.weights, 1.0f)) > 1;
}

INLINE uint level_for(float stiffness) {
    uint level = 0;
    for (; stiffness > 1 && level < SUBSTEP_LEVELS - 1; stiffness *= 0.25f) {
        level++;
    }
    return level;
}

// Reflections need substeps in which a body moves a small part of its size, so a fast bounce counts as a strain.
INLINE float bounce_strain(const global Tick *tick, float3 relative_velocity, float reach) {
    float ratio = min(norm(relative_velocity) * tick->substep / (0.5f * reach), 16.0f);
    return ratio > 1 ? MAX_STRAIN * ratio * ratio : 0;
}

// The strain that a body will have once a much heavier one rests on it. `normal` points up to that one.
INLINE float weight_strain(const global Tick *tick, float mass_ratio, float3 normal, float reach) {
    // A tiny body may be under a stack of its like, which would fall further than its size in one soft tick.
    bool is_tiny = norm(LOAD3(tick->gravity)) * tick->duration * tick->duration > reach;
    float weights = mass_ratio > 50 ? mass_ratio
                    : is_tiny       ? 20
                                    : 0,
          load = -weights * dot(LOAD3(tick->gravity), normal);
    return max(load, 0.0f) * tick->substep * tick->substep / reach;
}

// Finds the strains that would do their harm before they were measured: fast bounces, and the weight of new bodies.
KERNEL foresee_strain(const global Tick *tick, const global Pair *pairs, const global StoredManifold *manifolds,
                      const global BodyNode *graph, const global Pose *poses, const global Motion *motions,
                      const global Mass *masses, global BodyStrain *strains) {
    FOR_EACH (slot, tick->halt ? 0 : pair_end(tick)) {
        uint a = pairs[slot].body_a, b = pairs[slot].body_b;
        if (!pairs[slot].point_count || pairs[slot].joint || !graph[a].slot) {
            continue;
        }
        float strain = bounce_strain(tick, LOAD3(motions[b].velocity) - LOAD3(motions[a].velocity),
                                     min(poses[a].reach, poses[b].reach));
        strain = strain > 0 && manifolds[slot].restitution > 0 ? strain : 0;
        if (tick->levels.has_new_bodies && masses[a].inverse_mass > 0) {
            float ratio = masses[a].inverse_mass / masses[b].inverse_mass;
            Manifold manifold = load_manifold(manifolds + slot);
            float3 normal = rotate_vec(LOAD4(poses[a].rotation), LOAD3(manifold.normal));
            strain = max(strain, max(weight_strain(tick, ratio, normal, poses[a].reach),
                                     weight_strain(tick, 1 / ratio, -normal, poses[b].reach)));
        }
        if (strain > MAX_STRAIN) {
            atomic_max((global uint *)&strains[b].foreseen_strain, as_uint(strain));
        }
    }
}

// Makes each awake body an island of its own, and finds whether any needs more than level 0.
KERNEL begin_levels(global Tick *tick, const global uint *awake, const global BodyStrain *strains, global uint *parents,
                    global IslandDemand *demands) {
    FOR_EACH (i, tick->halt ? 0 : tick->awake_count) {
        BodyStrain body = strains[awake[i + 1]];
        parents[i + 1] = i + 1;
        demands[i + 1] = (IslandDemand){0};
        if (body.level || body.foreseen_strain > 0 || (tick->levels.reviews_strain && is_strained(body))) {
            tick->levels.needs_islands = 1;
        }
    }
}

INLINE bool needs_islands(const global Tick *tick) {
    return !tick->halt && tick->levels.needs_islands;
}

// Merges the islands of the two awake bodies of each constraint.
KERNEL join_level_islands(const global Tick *tick, const global Pair *pairs, const global BodyNode *graph,
                          global uint *parents) {
    unite_pairs(needs_islands(tick) ? pair_end(tick) : 0, pairs, graph, parents);
}

// Gathers each island's demand at its root.
KERNEL sum_demands(const global Tick *tick, const global uint *awake, const global BodyStrain *strains,
                   global uint *parents, global IslandDemand *demands) {
    FOR_EACH (i, needs_islands(tick) ? tick->awake_count : 0) {
        BodyStrain body = strains[awake[i + 1]];
        global IslandDemand *island = demands + find_root(parents, i + 1);
        atomic_inc(&island->body_count);
        if (body.jammed_time > 0) {
            atomic_or(&island->is_jammed, 1);
        }
        atomic_max(&island->mass, as_uint(body.mass));
        if (body.level || body.foreseen_strain > 0 || is_strained(body)) {
            atomic_max(&island->strain, as_uint(body.strain));
            atomic_max(&island->foreseen_strain, as_uint(body.foreseen_strain));
            atomic_max(&island->compliance, as_uint(body.compliance));
            atomic_max(&island->weights, as_uint(body.weights));
            atomic_max(&island->level, body.level);
        }
    }
}

// A GPU solves a level that the host has no launches for in one work-group, which suits only a small world. In a large
// one an island waits a tick for its level, and has the nearest that is planned.
INLINE uint allowed_level(const global Tick *tick, uint level) {
    uint planned = ON_CPU || tick->awake_count <= SMALL_WORLD ? ~0U : tick->levels.planned | 1;
    return planned >> level ? level + lowest_bit(planned >> level) : 31 - clz(planned);
}

// Gives each awake body its island's level, and finds the span of slots that each level has.
KERNEL assign_levels(global Tick *tick, const global uint *awake, global BodyStrain *strains, global uint *parents,
                     const global IslandDemand *demands) {
    FOR_EACH (i, needs_islands(tick) ? tick->awake_count : 0) {
        IslandDemand island = demands[find_root(parents, i + 1)];
        float acceleration = max(4 * norm(LOAD3(tick->gravity)), MAX_ISLAND_ACCELERATION);
        float max_load = acceleration * island.body_count * as_float(island.mass),
              most = max_load * as_float(island.compliance);
        float strain = max(min(as_float(island.strain), most), as_float(island.foreseen_strain));
        float needed = island.is_jammed ? 0 : stiffness_needed(strain, as_float(island.weights), island.body_count);
        // Hysteresis: a level is kept until the one below it would do with a margin.
        uint level = max(level_for(needed), min(island.level, level_for(2 * needed)));
        // It falls by one at a time, because the warm start of a far stiffer level would be a violent blow.
        level = max(level, sub_sat(island.level, 1U));
        if (level) {
            atomic_or(&tick->levels.wanted, 1U << level);
        }
        level = allowed_level(tick, level);
        global BodyStrain *body = strains + awake[i + 1];
        body->recovery_time = level > body->level ? RECOVERY_TIME : max(body->recovery_time - tick->duration, 0.0f);
        body->level = level, body->max_load = max_load;
        if (level) {
            atomic_or(&tick->levels.raised, 1U << level);
            atomic_max(&tick->levels.first_slot_inverted[level], ~(i + 1));
            atomic_max(&tick->levels.last_slot[level], i + 1);
        }
    }
}
