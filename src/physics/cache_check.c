// Checks a cache's header, id pools, bodies and shapes against what the save's state built.
#include "physics/cache_check.h"

#include "base/row_check.h"

#include <float.h>

static void *copy_of(const void *rows, size_t count, size_t row_size) {
    void *copy = allocate(count, row_size);
    return copy ? memcpy(copy, rows, count * row_size) : NULL;
}

bool built_tables_copy(Physics *physics, BuiltTables *built) {
    uint32_t body_end = physics_body_end(physics), joint_end = id_pool_end(&physics->joints.ids);
    *built = (BuiltTables){physics->next,
                           body_end,
                           joint_end,
                           copy_of(physics->bodies.items, body_end, sizeof(BodyRecord)),
                           copy_of(physics->masses.rows, body_end, sizeof(Mass)),
                           copy_of(physics->shapes.rows, physics->shapes.count, sizeof(Shape)),
                           NEW(Joint, joint_end)};
    return built->bodies && built->masses && built->shapes && built->joints &&
           buffer_read(physics->device, &physics->other.joints, 0, built->joints, joint_end * sizeof(Joint));
}

void built_tables_free(BuiltTables *built) {
    free(built->bodies);
    free(built->masses);
    free(built->shapes);
    free(built->joints);
}

static bool headers_check(Physics *physics, const Tick *built) {
    Tick *next = &physics->next;
    memcpy(next, built, offsetof(Tick, body_count));
    next->joint_count = built->joint_count;
    next->filtered_count = built->filtered_count;
    next->levels.substeps = built->levels.substeps;
    next->reports |= built->reports;
    next->has_locks |= built->has_locks;
    // The host sends the kernels' counters as zeros. The ranges of the colours are rebuilt before they are used.
    const WordRule next_rules[] = {
        {"a counter", offsetof(Tick, found_count), sizeof(Tick) - offsetof(Tick, found_count), RULE_BELOW, 1},
        ANY_BITS(Tick, bodies_to_list),
        ANY_BITS(Tick, graph_changed),
        RULE_RUN(Tick, levels.substeps, levels.needs_islands, RULE_WITHIN, FLT_MAX),
        BELOW(Tick, levels.planned, 1 << SUBSTEP_LEVELS),
        BELOW(Tick, awake_count, physics_body_end(physics)),
        BELOW(Tick, colour_limit, MAX_COLOURS + 1),
        {0}};
    // The last header only sizes launches.
    const WordRule last_rules[] = {RULE_RUN(Tick, awake_count, levels, RULE_BELOW, 1 << 29),
                                   ANY_BITS(Tick, levels),
                                   BELOW(Tick, levels.wanted, 1 << SUBSTEP_LEVELS),
                                   {0}};
    return rows_check("the next tick", next, 1, sizeof *next, next_rules) &&
           rows_check("the last tick", &physics->last, 1, sizeof(Tick), last_rules) &&
           ((next->colour_limit && next->pair_end) || FAIL("the next tick has no colours, or no null pair"));
}

// A flag for each index of an id pool. Every index must be claimed once: by what uses it, or by the pool's free list.
typedef struct Claims {
    const char *noun;
    const IdPool *pool;
    bool *is_claimed;
} Claims;

static bool claim(Claims *claims, uint64_t index) {
    if (index == 0 || index > claims->pool->highest || claims->is_claimed[index]) {
        return FAIL("%s %llu does not exist, or is used twice", claims->noun, (unsigned long long)index);
    }
    claims->is_claimed[index] = true;
    return true;
}

static bool claims_begin(Claims *claims, const char *noun, const IdPool *pool, uint64_t used_count) {
    *claims = (Claims){noun, pool, NULL};
    if (used_count + pool->returned.count != pool->highest || pool->ready > pool->returned.count) {
        return FAIL("the free %s ids do not add up", noun);
    }
    claims->is_claimed = NEW(bool, id_pool_end(pool));
    bool ok = claims->is_claimed != NULL;
    for (uint32_t i = 0; ok && i < pool->returned.count; i++) {
        ok = claim(claims, pool->returned.items[i]);
    }
    return ok;
}

// For bodies and joints, whose generations say which are in use.
static bool pool_check(const char *noun, const IdPool *pool, uint32_t end, const void *records, size_t record_size) {
    _Static_assert(offsetof(BodyRecord, generation) == 0 && offsetof(JointRecord, generation) == 0, "they come first");
    uint32_t alive = 0;
    for (uint32_t index = 1; index < end; index++) {
        alive += *(const uint32_t *)((const char *)records + index * record_size) % 2;
    }
    Claims claims = {0};
    bool ok = (id_pool_end(pool) == end || FAIL("it has another number of %s ids", noun)) &&
              claims_begin(&claims, noun, pool, alive);
    for (uint32_t index = 1; ok && index < end; index++) {
        ok = *(const uint32_t *)((const char *)records + index * record_size) % 2 == 0 || claim(&claims, index);
    }
    free(claims.is_claimed);
    return ok;
}

// The cache supplies a body's shapes' indices, their proxies and their numbers.
static bool body_shapes_check(Physics *physics, const BuiltTables *built, uint32_t body, Claims *shapes,
                              Claims *proxies) {
    uint32_t index = first_shape_of(physics, body);
    for (uint32_t own = built->masses[body].first_shape; own; own = built->shapes[own].next) {
        const Shape *wanted = &built->shapes[own];
        if (!claim(shapes, index)) {
            return false;
        }
        Shape *row = table_edit(&physics->shapes, index);
        row->kind = wanted->kind, row->body = body;
        // A limb that was given another shape or type is no longer marked as one.
        row->flags = row->flags & SHAPE_LIMB ? wanted->flags : wanted->flags % SHAPE_LIMB;
        row->first_row = wanted->first_row, row->piece_count = wanted->piece_count;
        for (uint32_t piece = 0; piece < row->piece_count; piece++) {
            if (!claim(proxies, (uint64_t)row->first_proxy + piece)) {
                return false;
            }
        }
        index = row->next;
    }
    return index == 0 || FAIL("it has too many shapes");
}

static bool shapes_check(Physics *physics, const BuiltTables *built) {
    uint64_t shape_count = 0, piece_count = 0;
    for (uint32_t body = 1; body < built->body_end; body++) {
        for (uint32_t own = built->masses[body].first_shape; own; own = built->shapes[own].next) {
            shape_count++, piece_count += built->shapes[own].piece_count;
        }
    }
    const IdPool *ids = &physics->shape_ids;
    Claims shapes = {0}, proxies = {0};
    bool ok = claims_begin(&shapes, "shape", ids, shape_count) &&
              claims_begin(&proxies, "proxy", &physics->proxy_ids, piece_count) &&
              (physics->shapes.count >= id_pool_end(ids) || FAIL("its table of shapes is short"));
    for (uint32_t body = 1; ok && body < built->body_end; body++) {
        ok = body_shapes_check(physics, built, body, &shapes, &proxies) || FAIL_IN("body %u", body);
    }
    for (uint32_t i = 0; ok && i < ids->returned.count; i++) {
        *(Shape *)table_edit(&physics->shapes, ids->returned.items[i]) = (Shape){0};
    }
    for (uint32_t index = 0; ok && index < physics->shapes.count; index = MAX(index, ids->highest) + 1) {
        *(Shape *)table_edit(&physics->shapes, index) = (Shape){0};
    }
    free(shapes.is_claimed);
    free(proxies.is_claimed);
    const WordRule rules[] = {
        RULE_RUN(Shape, flags, core_radius, RULE_ANY, 0), ANY_BITS(Shape, internal), ANY_BITS(Shape, group), {0}};
    return ok && rows_check("shape", physics->shapes.rows, physics->shapes.count, sizeof(Shape), rules);
}

static bool records_check(Physics *physics, const BuiltTables *built, const BodyNode *graph) {
    if (physics->masses.count < built->body_end) {
        return FAIL("its table of masses is short");
    }
    for (uint32_t body = 0; body < physics->bodies.capacity; body++) {
        BodyRecord *record = &physics->bodies.items[body], saved = *record;
        *record = body < built->body_end ? built->bodies[body] : (BodyRecord){0};
        if (record->generation % 2) {
            record->centre = saved.centre, record->placed = saved.placed;
        }
    }
    for (uint32_t body = 0; body < physics->masses.count; body++) {
        Mass *mass = table_edit(&physics->masses, body);
        bool is_alive = physics_body_id(physics, body).id;
        *mass = is_alive ? *mass : (Mass){0};
        if (is_alive &&
            (mass->inverse_mass < 0 || (mass->inverse_mass > 0) != (built->masses[body].inverse_mass > 0))) {
            return FAIL("body %u: its mass does not suit its type", body);
        }
        bool can_move = is_alive && physics_body_type(physics, body) != KEEL_STATIC;
        if (body && body < built->body_end && !can_move && (graph[body].activity != BODY_STILL || graph[body].slot)) {
            return FAIL("body %u: it is awake or asleep, but cannot move", body);
        }
    }
    const WordRule rules[] = {
        ANY_BITS(BodyRecord, generation),
        {"user_data", offsetof(BodyRecord, placed) + sizeof(Pose), sizeof(BodyRecord), RULE_ANY, 0},
        {0}};
    return rows_check("body", physics->bodies.items, built->body_end, sizeof(BodyRecord), rules) &&
           rows_check("mass", physics->masses.rows, built->body_end, sizeof(Mass), NULL);
}

bool cache_check_bodies(Physics *physics, const BuiltTables *built, CachedTables *cached) {
    uint32_t end = built->body_end;
    const WordRule node_rules[] = {BELOW(BodyNode, activity, BODY_AWAKE + 1),
                                   BELOW(BodyNode, slot, end),
                                   ANY_BITS(BodyNode, claims),
                                   BELOW(BodyNode, island, end),
                                   {0}};
    if (!pool_check("body", &physics->body_ids, end, built->bodies, sizeof(BodyRecord)) ||
        !pool_check("joint", &physics->joints.ids, built->joint_end, physics->joints.records.items,
                    sizeof(JointRecord))) {
        return false;
    }
    // A body that was lost keeps its pose, but these may hold what it was lost to.
    floats_clear_non_finite(cached->rests, end * sizeof(Rest));
    floats_clear_non_finite(cached->strains, end * sizeof(BodyStrain));
    return headers_check(physics, &built->next) && records_check(physics, built, cached->graph) &&
           shapes_check(physics, built) && rows_check("pose", cached->poses, end, sizeof(Pose), NULL) &&
           rows_check("motion", cached->motions, end, sizeof(Motion), NULL) &&
           rows_check("load", cached->loads, end, sizeof(Load), (WordRule[]){BELOW(Load, locks, 64), {0}}) &&
           rows_check("node", cached->graph, end, sizeof(BodyNode), node_rules) &&
           rows_check("strain", cached->strains, end, sizeof(BodyStrain),
                      (WordRule[]){BELOW(BodyStrain, level, SUBSTEP_LEVELS), {0}});
}
