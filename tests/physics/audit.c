// The constraint graph: colours, the awake list and islands.
#include "tests/physics/audit.h"

#include <math.h>

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name.
#define FOR_PAIRS(pair, seen)                                                                                          \
    for (const Pair *pair = (seen)->pairs + 1; pair < (seen)->pairs + (seen)->pair_end; pair++)
// NOLINTEND(bugprone-macro-parentheses)

static const float sleep_time = 0.5F;
enum { MOST_TICKS_OVERDUE = 10 };

// Sleeping pairs hold their colours too.
static void audit_colours(const Inspection *seen) {
    BodyNode *expected = NEW(BodyNode, seen->body_end);
    FOR_PAIRS(pair, seen) {
        assert_true(pair->point_count || !pair->colour);
        const uint32_t bodies[] = {pair->body_a, pair->body_b}, bit = pair->colour ? 1U << (pair->colour - 1) : 0;
        for (int side = 0; side < 2 && pair->point_count; side++) {
            if (inspected_is_dynamic(seen, bodies[side])) {
                assert_false(expected[bodies[side]].colours & bit);
                expected[bodies[side]].colours |= bit;
                expected[bodies[side]].spill_count += !bit && seen->graph[pair->body_b].slot;
            }
        }
    }
    for (uint32_t body = 0; body < seen->body_end; body++) {
        assert_int_equal(seen->graph[body].colours, expected[body].colours);
        assert_int_equal(seen->graph[body].spill_count, expected[body].spill_count);
    }
    free(expected);
}

static uint32_t audit_places(const Inspection *seen) {
    uint32_t *places = NEW(uint32_t, seen->pair_end), width = BLOCK_WIDTH(seen->physics->lanes), end = 0, total = 0;
    for (uint32_t colour = 0; colour <= seen->tick.colour_limit; colour++) {
        bool is_spill = colour == seen->tick.colour_limit;
        Colour span = seen->tick.colours[colour];
        span.count = is_spill ? seen->tick.spill_count : span.count + span.joint_count;
        assert_true(span.count == 0 || (span.first % width == 0 && span.first >= end));
        for (uint32_t i = span.first; i < span.first + span.count; i++, end = i, total++) {
            uint32_t slot = seen->constraint_pairs[i];
            assert_in_range(slot, 1, seen->pair_end - 1);
            assert_int_equal(seen->pairs[slot].colour, is_spill ? 0 : colour + 1);
            places[slot]++;
        }
    }
    FOR_PAIRS(pair, seen) {
        bool is_awake = seen->graph[pair->body_a].slot || seen->graph[pair->body_b].slot;
        assert_int_equal(places[pair - seen->pairs], pair->point_count && is_awake);
    }
    free(places);
    return total;
}

static bool is_fresh(const Inspection *before, const Pair *pair, size_t slot) {
    return slot >= before->pair_end || before->pairs[slot].body_b != pair->body_b ||
           before->pairs[slot].flags & PAIR_STALE;
}

// An island wakes if an edit asked for it, or if something awake or new touches it. Returns how many bodies woke.
static uint32_t audit_awake_list(const Inspection *before, const Inspection *after) {
    const BodyNode *was = before->graph;
    bool *touched = NEW(bool, after->body_end);
    FOR_PAIRS(pair, after) {
        const BodyNode *a = &was[pair->body_a], *b = &was[pair->body_b];
        if (pair->point_count &&
            (a->activity == BODY_AWAKE || b->activity == BODY_AWAKE || is_fresh(before, pair, pair - after->pairs))) {
            touched[a->island] |= a->activity == BODY_ASLEEP;
            touched[b->island] |= b->activity == BODY_ASLEEP;
        }
    }
    uint32_t count = 0, woken = 0;
    for (uint32_t body = 1; body < after->body_end; body++) {
        bool wakes = was[body].activity == BODY_ASLEEP && (touched[was[body].island] || was[was[body].island].wake);
        if (wakes || was[body].activity == BODY_AWAKE) {
            assert_true(physics_body_id(after->physics, body).id);
            assert_int_equal(after->graph[body].slot, ++count);
            assert_int_equal(after->awake[count], body);
        } else {
            assert_int_equal(after->graph[body].slot, 0);
            assert_int_equal(after->graph[body].activity, was[body].activity);
            assert_memory_equal(&after->poses[body], &before->poses[body], sizeof(Pose));
        }
        woken += wakes;
    }
    assert_int_equal(after->tick.awake_count, count);
    free(touched);
    return woken;
}

static uint32_t root_of(const uint32_t *parents, uint32_t body) {
    while (parents[body]) {
        body = parents[body];
    }
    return body;
}

// Each root is the lowest body of its island.
static uint32_t *find_islands(const Inspection *seen) {
    uint32_t *parents = NEW(uint32_t, seen->body_end);
    FOR_PAIRS(pair, seen) {
        uint32_t a = root_of(parents, pair->body_a), b = root_of(parents, pair->body_b);
        if (pair->point_count && seen->graph[pair->body_a].slot && seen->graph[pair->body_b].slot && a != b) {
            parents[MAX(a, b)] = MIN(a, b);
        }
    }
    return parents;
}

static void audit_sleep(const Inspection *seen, Coverage *coverage) {
    uint32_t *parents = find_islands(seen);
    bool is_overdue = false;
    float *least_rest = NEW(float, seen->body_end);
    for (uint32_t body = 1; body < seen->body_end; body++) {
        uint32_t root = root_of(parents, body);
        least_rest[root] = fminf(root == body ? INFINITY : least_rest[root], seen->motions[body].rest_time);
    }
    for (uint32_t slot = 1; slot <= seen->tick.awake_count; slot++) {
        uint32_t body = seen->awake[slot], root = root_of(parents, body);
        bool sleeps = seen->tick.any_slept && least_rest[root] >= sleep_time;
        assert_int_equal(seen->graph[body].activity, sleeps ? BODY_ASLEEP : BODY_AWAKE);
        if (sleeps) {
            assert_int_equal(seen->graph[body].island, root);
            assert_memory_equal(seen->motions[body].velocity, (float[3]){0}, sizeof(float[3]));
            assert_memory_equal(seen->motions[body].angular_velocity, (float[3]){0}, sizeof(float[3]));
        }
        is_overdue |= !sleeps && seen->physics->may_sleep && least_rest[root] >= sleep_time;
        coverage->slept += sleeps;
    }
    coverage->overdue = is_overdue ? coverage->overdue + 1 : 0;
    assert_in_range(coverage->overdue, 0, MOST_TICKS_OVERDUE);
    free(least_rest);
    free(parents);
}

void audit_ticks(keel_world *world, uint32_t ticks, Coverage *coverage) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        Inspection before = inspect(world);
        audit_trees(&before);
        audit_proxies(&before);
        scenery_step(world, 1);
        Inspection after = inspect(world);
        audit_trees(&after);
        audit_proxies(&after);
        audit_pairs(&before, &after);
        audit_colours(&after);
        coverage->placed += audit_places(&after);
        coverage->woken += audit_awake_list(&before, &after);
        audit_sleep(&after, coverage);
        coverage->found += after.tick.found_count;
        coverage->removed += after.tick.removed_count;
        coverage->spilled += after.tick.spill_count;
        inspection_free(&before);
        inspection_free(&after);
    }
}
