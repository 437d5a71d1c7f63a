// Checks a cache's pairs and joints for what the kernels take for granted.
#include "base/row_check.h"
#include "physics/cache_check.h"
#include "physics/shape/shape_store_internal.h"

static bool is_dynamic(const Physics *physics, uint32_t body) {
    return ((const Mass *)table_row(&physics->masses, body))->inverse_mass > 0;
}

static const Shape *shape_of(const Physics *physics, uint32_t proxy) {
    return shape_at(physics, physics->proxies.items[proxy].shape);
}

static HullHeader features_of(const Physics *physics, const Shape *shape) {
    HullHeader counts = shape->kind == SHAPE_MESH ? (HullHeader){3, 2, 3, 0} : (HullHeader){8, 6, 12, 0};
    if (shape->kind == SHAPE_HULL) {
        memcpy(&counts, shape_store_geometry(physics->store, shape)->rows, sizeof counts);
    }
    return counts;
}

// Only the collision of a hull or a triangle with another polytope reads the cached axis.
static bool has_its_axis(const Physics *physics, const Shape *a, const Shape *b, uint32_t axis) {
    if (physics->dimensions == 2 || !(IS_LISTED_KIND(a->kind) || IS_LISTED_KIND(b->kind)) || axis == 0 ||
        a->kind == SHAPE_ROUND || b->kind == SHAPE_ROUND || a->kind == SHAPE_CYLINDER || b->kind == SHAPE_CYLINDER) {
        return true;
    }
    HullHeader of_a = features_of(physics, a), of_b = features_of(physics, b);
    uint32_t kind = axis >> 16, first = axis >> 8 & 255, second = axis & 255;
    return kind == AXIS_EDGES ? first < of_a.edge_count && second < of_b.edge_count
                              : first < (kind == AXIS_FACE_B ? of_b : of_a).face_count;
}

static bool is_sound_contact(const Physics *physics, const Pair *pair) {
    const Shape *a = shape_of(physics, pair->proxy_a), *b = shape_of(physics, pair->proxy_b);
    if (pair->flags & PAIR_GROUPED) {
        return physics->dimensions == 3 && shape_store_has_meshes(physics->store) && b->body == pair->body_b &&
               is_dynamic(physics, pair->body_b) && !is_dynamic(physics, pair->body_a) &&
               !(pair->flags & PAIR_MOVES_BOTH);
    }
    bool is_sensor = (a->flags | b->flags) & SHAPE_SENSOR;
    if ((pair->flags & PAIR_MOVES_BOTH) == PAIR_KINEMATIC_PROXY && !(a->flags & SHAPE_KINEMATIC_PROXY)) {
        return false;
    }
    return a->body == pair->body_a && b->body == pair->body_b && is_sensor == ((pair->flags & PAIR_SENSOR) != 0) &&
           (is_sensor ? a->flags & SHAPE_SENSOR && pair->point_count == 0 && pair->flags & (PAIR_STALE | PAIR_FILTERED)
                      : is_dynamic(physics, pair->body_b)) &&
           has_its_axis(physics, a, b, pair->flags / PAIR_AXIS);
}

static bool is_sound_joint(const Physics *physics, const Pair *pair, uint32_t slot, const Joint *joint) {
    return joint->pair == slot && MIN(joint->body_a, joint->body_b) == MIN(pair->body_a, pair->body_b) &&
           MAX(joint->body_a, joint->body_b) == MAX(pair->body_a, pair->body_b) && is_dynamic(physics, pair->body_b) &&
           pair->point_count <= 1 && !(pair->flags & PAIR_GROUPED) &&
           (pair->flags & PAIR_MOVES_BOTH) != PAIR_KINEMATIC_PROXY;
}

// Whether the narrow phase will remove the pair before anything else reads it.
static bool is_ending(const Physics *physics, const Pair *pair) {
    const Tick *next = &physics->next;
    bool has_lost_shape = !physics->proxies.items[pair->proxy_b].shape ||
                          (!physics->proxies.items[pair->proxy_a].shape && !(pair->flags & PAIR_GROUPED));
    return (pair->flags & PAIR_STALE || next->review_pairs) &&
           (pair->flags & PAIR_TO_REMOVE || (has_lost_shape && !pair->joint && next->any_moved));
}

static bool is_free(const Pair *pair) {
    return memcmp(pair, &(Pair){0}, sizeof *pair) == 0;
}

static bool is_sound(const Physics *physics, const CachedTables *cached, uint32_t slot) {
    const Pair *pair = &cached->pairs[slot];
    if (!pair->body_b || pair->body_a == pair->body_b || (pair->colour && !pair->point_count) ||
        (pair->flags & (PAIR_REPORTS | PAIR_TOUCHING) && !physics->next.reports)) {
        return false;
    }
    bool are_dynamic = is_dynamic(physics, pair->body_a) && is_dynamic(physics, pair->body_b);
    return is_ending(physics, pair) || (are_dynamic == ((pair->flags & PAIR_BOTH_DYNAMIC) != 0) &&
                                        (pair->joint ? is_sound_joint(physics, pair, slot, &cached->joints[pair->joint])
                                                     : is_sound_contact(physics, pair)));
}

// Two constraints of one colour on a body would take the same place in the solver's list.
static bool take_colour(const Pair *pair, BodyNode *graph) {
    uint32_t bit = pair->colour ? 1U << (pair->colour - 1) : 0, bit_of_a = pair->flags & PAIR_MOVES_BOTH ? bit : 0;
    bool is_taken = graph[pair->body_b].colours & bit || graph[pair->body_a].colours & bit_of_a;
    graph[pair->body_b].colours |= bit;
    graph[pair->body_a].colours |= bit_of_a;
    return !is_taken;
}

static bool free_slots_check(const Tick *next, const CachedTables *cached) {
    bool *is_listed = NEW(bool, next->pair_end), ok = is_listed != NULL;
    for (uint32_t i = 0; ok && i < next->free_count; i++) {
        uint32_t slot = cached->free_slots[i];
        ok = (slot && slot < next->pair_end && !is_listed[slot] && is_free(&cached->pairs[slot])) ||
             FAIL("pair %u is listed as free, but is not", slot);
        is_listed[ok ? slot : 0] = true;
    }
    free(is_listed);
    return ok;
}

// The cache supplies a joint's exact frames, its limits, its pair and its impulses.
static bool joints_check(const Physics *physics, const BuiltTables *built, CachedTables *cached) {
    for (uint32_t index = 1; index < built->joint_end; index++) {
        Joint *row = &cached->joints[index];
        const Joint *wanted = &built->joints[index];
        *row = wanted->kind ? *row : *wanted;
        row->kind = wanted->kind, row->body_a = wanted->body_a, row->body_b = wanted->body_b;
        row->is_broken = false, row->is_idle = wanted->is_idle;
        // A ragdoll widens its limits on the device, to hold the pose that it starts from.
        JointSettings settings = wanted->settings;
        settings.lower = row->settings.lower, settings.upper = row->settings.upper, settings.cone = row->settings.cone;
        row->features = wanted->features, row->settings = settings;
        if (row->pair && (row->pair >= physics->next.pair_end || cached->pairs[row->pair].joint != index)) {
            return FAIL("joint %u: its pair is another's", index);
        }
    }
    return rows_check("joint", cached->joints, built->joint_end, sizeof(Joint),
                      (WordRule[]){ANY_BITS(Joint, features), {0}});
}

bool cache_check_pairs(const Physics *physics, const BuiltTables *built, CachedTables *cached) {
    const Tick *next = &physics->next;
    const WordRule rules[] = {RULE_RUN(Pair, proxy_a, body_a, RULE_BELOW, id_pool_end(&physics->proxy_ids)),
                              RULE_RUN(Pair, body_a, flags, RULE_BELOW, built->body_end),
                              ANY_BITS(Pair, flags),
                              BELOW(Pair, point_count, (physics->dimensions == 3 ? MAX_POINTS : 2) + 1),
                              BELOW(Pair, colour, MAX_COLOURS + 1),
                              BELOW(Pair, joint, built->joint_end),
                              {0}};
    if (!rows_check("pair", cached->pairs, next->pair_end, sizeof(Pair), rules) ||
        !joints_check(physics, built, cached) || !free_slots_check(next, cached)) {
        return false;
    }
    for (uint32_t body = 0; body < built->body_end; body++) {
        cached->graph[body].colours = 0;
    }
    for (uint32_t slot = 1; slot < next->pair_end; slot++) {
        const Pair *pair = &cached->pairs[slot];
        if (!is_free(pair) && !is_sound(physics, cached, slot)) {
            return FAIL("pair %u does not agree with its bodies, its shapes or its joint", slot);
        }
        if (!take_colour(pair, cached->graph)) {
            return FAIL("pair %u has the colour of another pair of its body", slot);
        }
    }
    floats_clear_non_finite(cached->built_at, next->pair_end * sizeof(Pose));
    floats_clear_non_finite(cached->manifolds, next->pair_end * MANIFOLD_SIZE(physics->dimensions));
    return true;
}
