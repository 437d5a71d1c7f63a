// Chooses each island's substep level. An iterative solver's stiffness is about the lighter body's mass over the
// substep squared, so small bodies, tall stacks and heavy loads need shorter substeps than the world's. Each level
// halves the substep, and makes the island four times as stiff.
#pragma once

#include "kernels/physics/collision/manifold_table.cl"
#include "kernels/physics/sleep.cl"

// The strain that a small island may have. Above SMALL_ISLAND bodies it grows with their number, and so does the cost.
#define MAX_STRAIN 0.02f
#define SMALL_ISLAND 128.0f
// Above this it grows with their square: the worst strain of a large heap is at a few bodies that are deep inside it.
#define LARGE_ISLAND 1024.0f
#define SMALL_WORLD 1024
// Buckling asks for no level at which the island's body count, doubled for each level, would pass this.
#define BUCKLING_BUDGET 1024.0f
// Parts that do not fit, such as a wedged crate, push back harder at each level without their strain falling. So no
// load counts for more than the forces that drive the island: motors, applied forces, and its masses at their own
// accelerations. Those count as at least this, in m/s2, and four times gravity.
#define MAX_ISLAND_ACCELERATION 40.0f

// When an island's level rises, its constraints still have the errors of softer ones, and would fling their loads. So
// for this many seconds a bias is limited to what holds the present load, plus RECOVERY_RATE times the error. A body of
// over a metre moves more slowly, and gets longer. The limit must then end, because it lets a heavy load rock.
#define RECOVERY_TIME 1.0f
#define RECOVERY_RATE 10.0f
// Closing the joints of a long span lifts its middle many times as far, so jointed bodies get RECOVERY_TIME for each
// so many in their island, up to a limit, and their joints begin more slowly.
#define RECOVERING_SPAN 5.0f
#define MAX_RECOVERY_TIME 8.0f
// Seconds for which a span keeps a new level. A softer one would store more energy for the same peak load.
#define LEVEL_HOLD 0.2f

// A joint's force turns with its lever arm, like a spring on the body's rotation: its geometric stiffness. That spring
// is explicit, so it shakes a body that could swing a radian in a substep. Such a body's inertia is too small to matter
// to the motion, so it is raised, after Andrews et al. The least inertia is the product of this margin, the stiffness,
// the body's substep and that of level 0.
#define INERTIA_MARGIN 2.0f
// Seconds for which a raised inertia outlasts the need for it. One that followed a swinging load would pump energy in.
#define INERTIA_HOLD 2.0f
// An inertia is also at least this fraction of that about its joint's anchor, or floats could not solve the joint.
#define MIN_INERTIA 1e-4f

// A heavy body that lands on a light one takes many passes to stop, and the warm start then returns its momentum as a
// spring would. So above HEAVY_IMPACT_RATIO and this speed, in m/s, the light body's contacts lose impulse as they
// unload.
#define HEAVY_IMPACT_SPEED 1.0f
// A jointed body has its neighbours' mass behind it, so up to this ratio another body is not heavy to it.
#define LIMB_MASS_RATIO 16.0f
// Seconds for which an impact's leak lasts, and for which a body counts as part of a large island.
#define IMPACT_TIME 0.03f
#define HEAP_MEMORY 0.25f

// How many times stiffer than at level 0 an island should be. A column buckles once its strain times the square of its
// height in bodies nears 1, and one that is several bodies wide bears that much more.
INLINE float stiffness_needed(float strain, float weights, float body_count) {
    float crushing =
        strain / (MAX_STRAIN * max(body_count / SMALL_ISLAND, 1.0f) * max(body_count / LARGE_ISLAND, 1.0f));
    // A load far above the weight of all its bodies is not a column's.
    float height = weights < 2 * body_count ? min(weights, body_count) : 0, budget = BUCKLING_BUDGET / body_count;
    float buckling = 2 * strain * height * height * height / body_count;
    return max(crushing, min(buckling, 0.25f * budget * budget));
}

// Whether the body could raise its island's level, whatever the island's size.
INLINE bool is_strained(const global BodyStrain *body) {
    return stiffness_needed(body->strain, body->borne_weights, max(body->borne_weights, 1.0f)) > 1;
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

// A body whose only constraint is one joint moves with that joint as a whole.
#define IS_LEAF(colours, overflow_count) ((((colours) & ((colours)-1)) == 0) & ((overflow_count) == 0))

// A joint that has never been solved expects the weight of its heavier body.
INLINE void foresee_joint(const global Tick *tick, const global Joint *joint, const global BodyNode *graph,
                          const global Pose *poses, const global Mass *masses, global BodyStrain *strains) {
    for (int side = 0; side < 2 && norm(LOAD3(joint->force)) == 0; side++) {
        uint body = side ? joint->body_b : joint->body_a;
        float inverse = masses[body].inverse_mass, other = masses[joint->body_a + joint->body_b - body].inverse_mass;
        if (inverse == 0) {
            continue;
        }
        float3 gravity = LOAD3(tick->gravity), arm = LOAD3((side ? &joint->frame_b : &joint->frame_a)->position);
        float ratio = other > 0 ? max(inverse / other, 1.0f) : 1, reach = max(poses[body].reach, norm(arm));
        float fall = IS_LEAF(graph[body].colours, graph[body].overflow_count)
                         ? 0
                         : ratio * norm(gravity) * tick->substep * tick->substep;
        float3 off_axis = (arm * arm).yzx + (arm * arm).zxy;
        float3 least =
            max(MIN_INERTIA * off_axis, min(INERTIA_MARGIN * fall * sqrt(off_axis), reach * reach)) / inverse;
        for (int i = 0; i < SPIN_AXES; i++, least = least.yzx) {
            atomic_max((global uint *)strains[body].of_joints.min_inertia + i,
                       as_uint(DIMENSIONS == 3 ? least.x : least.z));
        }
        // A beam of welds that sagged before its level rose would be jerked back, and could break.
        float of_beam = joint->kind == JOINT_WELD && fall > 0 ? 60 * MAX_STRAIN : 0;
        float expected = max(weight_strain(tick, ratio, -normalize_or(gravity, 0), reach), of_beam);
        atomic_max((global uint *)&strains[body].foreseen_strain, expected > MAX_STRAIN ? as_uint(expected) : 0);
        atomic_max((global uint *)&strains[body].lasting_strain, as_uint(expected));
    }
}

// `closing` is the speed at which a body `ratio` times heavier meets this one. The strain that it foresees keeps their
// overlap to a few percent.
INLINE void foresee_impact(const global Tick *tick, global BodyStrain *light, float ratio, float closing, float reach) {
    if (ratio >= HEAVY_IMPACT_RATIO && closing >= HEAVY_IMPACT_SPEED) {
        float excess = clamp(closing * tick->substep * sqrt(ratio) / (0.025f * reach), 1.5f, 60.0f);
        atomic_max((global uint *)&light->foreseen_strain, as_uint(MAX_STRAIN * excess * excess));
        atomic_max((global uint *)&light->impact_leak, as_uint(min(2 * rsqrt(ratio), 0.5f)));
        atomic_max((global uint *)&light->impact_time, as_uint(max(1.5f * tick->duration, IMPACT_TIME)));
    }
}

// A light body that a heavy one is driving, such as a pallet under a falling safe, meets obstacles with that one's
// mass. The mass is passed forwards by one contact a tick.
INLINE void foresee_driven_impact(const global Tick *tick, uint2 bodies, float3 normal, const global Pose *poses,
                                  const global Motion *motions, const global Mass *masses, global BodyStrain *strains) {
    for (int side = 0; side < 2; side++, bodies = bodies.yx, normal = -normal) {
        float speed = dot(LOAD3(motions[bodies.x].velocity), normal), inverse = masses[bodies.x].inverse_mass;
        if (speed < HEAVY_IMPACT_SPEED || inverse == 0) {
            continue;
        }
        global BodyStrain *own = strains + bodies.x;
        float mass = max(own->trailing_mass, 1 / inverse), ratio = own->trailing_mass * inverse;
        if (mass * masses[bodies.y].inverse_mass >= HEAVY_IMPACT_RATIO) {
            atomic_max((global uint *)&strains[bodies.y].next_trailing_mass, as_uint(mass));
        }
        if (!own->is_jointed) {
            foresee_impact(tick, own, ratio, speed - dot(LOAD3(motions[bodies.y].velocity), normal),
                           poses[bodies.x].reach);
        }
    }
}

// Finds the strains that would do their harm before they were measured: fast bounces, heavy impacts, and the weight of
// new bodies.
KERNEL foresee_strain(const global Tick *tick, const global Pair *pairs, const global StoredManifold *manifolds,
                      const global BodyNode *graph, const global Pose *poses, const global Motion *motions,
                      const global Mass *masses, const global Joint *joints, global BodyStrain *strains,
                      const global uint *dormant) {
    bool reads_all = tick->bounces & REFLECTS || tick->levels.has_additions;
    uint end = tick->halt ? 0 : pair_end(tick);
    FOR_AWAKE_PAIRS (slot, tick, dormant, end) {
        uint a = pairs[slot].body_a, b = pairs[slot].body_b;
        if (tick->levels.has_additions && pairs[slot].joint) {
            foresee_joint(tick, joints + pairs[slot].joint, graph, poses, masses, strains);
        }
        float inverse_a = masses[a].inverse_mass, inverse_b = masses[b].inverse_mass;
        bool is_uneven = max(inverse_a, inverse_b) >= HEAVY_IMPACT_RATIO * min(inverse_a, inverse_b);
        if (!pairs[slot].point_count || pairs[slot].joint || !graph[b].slot) {
            continue;
        }
        if (strains[b].heap_time == 0 &&
            ((is_uneven && inverse_a > 0) || max(strains[a].trailing_mass, strains[b].trailing_mass) > 0)) {
            Manifold manifold = load_manifold(manifolds + slot);
            foresee_driven_impact(tick, (uint2)(a, b), rotate_vec(LOAD4(poses[a].rotation), LOAD3(manifold.normal)),
                                  poses, motions, masses, strains);
        }
        if (!(reads_all || (is_uneven && inverse_a > 0)) || !graph[a].slot) {
            continue;
        }
        float3 velocity = LOAD3(motions[b].velocity) - LOAD3(motions[a].velocity);
        float strain = bounce_strain(tick, velocity, min(poses[a].reach, poses[b].reach));
        strain = strain > 0 && manifolds[slot].restitution >= MIN_REFLECTED ? strain : 0;
        if (inverse_a > 0 && (tick->levels.has_additions || (is_uneven && norm(velocity) >= HEAVY_IMPACT_SPEED))) {
            float ratio = inverse_a / inverse_b;
            Manifold manifold = load_manifold(manifolds + slot);
            float3 normal = rotate_vec(LOAD4(poses[a].rotation), LOAD3(manifold.normal));
            uint light = ratio > 1 ? a : b;
            float heavy_ratio = max(ratio, 1 / ratio);
            bool is_in_heap = max(strains[a].heap_time, strains[b].heap_time) > 0;
            if (!is_in_heap && (!strains[light].is_jointed || heavy_ratio > LIMB_MASS_RATIO)) {
                foresee_impact(tick, strains + light, heavy_ratio, -dot(velocity, normal), poses[light].reach);
            }
            if (tick->levels.has_additions) {
                strain = max(strain, max(weight_strain(tick, ratio, normal, poses[a].reach),
                                         weight_strain(tick, 1 / ratio, -normal, poses[b].reach)));
            }
        }
        if (strain > MAX_STRAIN) {
            atomic_max((global uint *)&strains[b].foreseen_strain, as_uint(strain));
        }
    }
}

// Makes each awake body an island of its own, and finds whether any needs more than level 0.
KERNEL begin_levels(global Tick *tick, const global uint *awake, global BodyStrain *strains, global uint *parents,
                    global IslandDemand *demands) {
    FOR_EACH (i, tick->halt ? 0 : tick->awake_count) {
        global BodyStrain *body = strains + awake[i + 1];
        if (body->trailing_mass + body->next_trailing_mass > 0) {
            body->trailing_mass = body->next_trailing_mass, body->next_trailing_mass = 0;
        }
        parents[i + 1] = i + 1;
        demands[i + 1] = (IslandDemand){0};
        if (body->level || body->foreseen_strain > 0 || (tick->levels.reviews_strain && is_strained(body))) {
            tick->levels.needs_islands = 1;
        }
    }
}

INLINE bool needs_islands(const global Tick *tick) {
    return !tick->halt && tick->levels.needs_islands;
}

// Merges the islands of the two awake bodies of each constraint.
KERNEL join_level_islands(const global Tick *tick, const global Pair *pairs, const global BodyNode *graph,
                          global uint *parents, const global uint *dormant) {
    unite_pairs(tick, needs_islands(tick) ? pair_end(tick) : 0, pairs, dormant, graph, parents);
}

// Gathers each island's demand at its root.
KERNEL sum_demands(const global Tick *tick, const global uint *awake, const global BodyStrain *strains,
                   global uint *parents, global IslandDemand *demands) {
    FOR_EACH (i, needs_islands(tick) ? tick->awake_count : 0) {
        const global BodyStrain *body = strains + awake[i + 1];
        global IslandDemand *island = demands + find_root(parents, i + 1);
        atomic_inc(&island->body_count);
        if (body->jammed_time > 0) {
            atomic_or(&island->is_jammed, 1);
        }
        atomic_max(&island->inertial_force, as_uint(body->inertial_force));
        if (body->applied_force > 0) {
            atomic_max(&island->applied_force, as_uint(body->applied_force));
        }
        if (body->level || body->foreseen_strain > 0 || is_strained(body)) {
            atomic_max(&island->strain, as_uint(body->strain));
            atomic_max(&island->foreseen_strain, as_uint(body->foreseen_strain));
            atomic_max(&island->compliance, as_uint(body->compliance));
            atomic_max(&island->borne_weights, as_uint(body->borne_weights));
            atomic_max(&island->level, body->level);
            atomic_add(&island->level_sum, body->level);
            atomic_max(&island->held_level, body->hold_time > 0 ? body->level : 0);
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
                     const global IslandDemand *demands, const global Pose *poses) {
    FOR_EACH (i, needs_islands(tick) ? tick->awake_count : 0) {
        IslandDemand island = demands[find_root(parents, i + 1)];
        float inertial = island.is_jammed ? 0 : as_float(island.inertial_force);
        float max_load = island.body_count * (inertial + 2 * as_float(island.applied_force));
        float strain = max(min(as_float(island.strain), max_load * as_float(island.compliance)),
                           island.is_jammed ? 0 : as_float(island.foreseen_strain));
        float needed = stiffness_needed(strain, as_float(island.borne_weights), island.body_count);
        // A few bodies that join a heap must not bring their level to all of it.
        if (island.body_count > SMALL_ISLAND) {
            island.level = (island.level_sum + island.body_count / 2) / island.body_count;
        }
        // Hysteresis: a level is kept until the one below it would do with a margin.
        uint level = max(level_for(needed), min(island.level, level_for(2 * needed)));
        // It falls by one at a time, because the warm start of a far stiffer level would be a violent blow.
        level = max(level, max(sub_sat(island.level, 1U), min(island.held_level, island.level)));
        if (level) {
            atomic_or(&tick->levels.wanted, 1U << level);
        }
        level = allowed_level(tick, level);
        global BodyStrain *body = strains + awake[i + 1];
        float spans =
            body->is_jointed ? min(island.body_count / RECOVERING_SPAN, MAX_RECOVERY_TIME / RECOVERY_TIME) : 1;
        body->recovery_time = level > body->level
                                  ? RECOVERY_TIME * max(sqrt(max(poses[awake[i + 1]].reach, 1.0f)), spans)
                                  : max(body->recovery_time - tick->duration, 0.0f);
        body->hold_time = level > body->level && spans > 1 ? LEVEL_HOLD : max(body->hold_time - tick->duration, 0.0f);
        body->level = level, body->max_load = max_load;
        if (island.body_count > SMALL_ISLAND || island.is_jammed) {
            body->heap_time = HEAP_MEMORY, body->impact_leak = 0;
        }
        if (body->impact_leak > 0 && level) {
            tick->levels.any_impact = 1;
        }
        if (level) {
            atomic_or(&tick->levels.raised, 1U << level);
            atomic_max(&tick->levels.first_slot_inverted[level], ~(i + 1));
            atomic_max(&tick->levels.last_slot[level], i + 1);
        }
    }
}
