// Validates the constraint graph: its colouring, the awake list and the islands.
#include "tests/physics/validate.h"

#include <math.h>

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name.
#define FOR_PAIRS(pair, copy)                                                                                          \
    for (const Pair *pair = (copy)->pairs + 1; pair < (copy)->pairs + (copy)->pair_end; pair++)
// NOLINTEND(bugprone-macro-parentheses)

static const float sleep_time = 0.5F;
enum { MAX_TICKS_OVERDUE = 10 };

// No body has two constraints of one colour. Sleeping pairs keep their colours too.
static void validate_colours(const Inspection *copy) {
    BodyNode *expected = NEW(BodyNode, copy->body_end);
    FOR_PAIRS(pair, copy) {
        assert_true(pair->point_count || !pair->colour);
        const uint32_t bodies[] = {pair->body_a, pair->body_b}, bit = pair->colour ? 1U << (pair->colour - 1) : 0;
        for (int side = 0; side < 2 && pair->point_count; side++) {
            if (inspected_is_dynamic(copy, bodies[side])) {
                assert_false(expected[bodies[side]].colours & bit);
                expected[bodies[side]].colours |= bit;
                expected[bodies[side]].overflow_count += !bit && copy->graph[pair->body_b].slot;
            }
        }
    }
    for (uint32_t body = 0; body < copy->body_end; body++) {
        assert_int_equal(copy->graph[body].colours, expected[body].colours);
        assert_int_equal(copy->graph[body].overflow_count, expected[body].overflow_count);
    }
    free(expected);
}

// Each awake, touching pair is listed once, in its colour's range. Returns the number of constraints.
static uint32_t validate_constraint_order(const Inspection *copy) {
    uint32_t *listings = NEW(uint32_t, copy->pair_end), width = BLOCK_WIDTH(copy->physics->lanes), end = 0, total = 0;
    for (uint32_t colour = 0; colour <= copy->tick.colour_limit; colour++) {
        bool is_spill = colour == copy->tick.colour_limit;
        Colour span = copy->tick.colours[colour];
        span.count = is_spill ? copy->tick.overflow_count : span.count + span.joint_count;
        assert_true(span.count == 0 || (span.first % width == 0 && span.first >= end));
        for (uint32_t i = span.first; i < span.first + span.count; i++, end = i, total++) {
            uint32_t slot = copy->constraint_pairs[i];
            assert_in_range(slot, 1, copy->pair_end - 1);
            assert_int_equal(copy->pairs[slot].colour, is_spill ? 0 : colour + 1);
            listings[slot]++;
        }
    }
    FOR_PAIRS(pair, copy) {
        bool is_awake = copy->graph[pair->body_a].slot || copy->graph[pair->body_b].slot;
        assert_int_equal(listings[pair - copy->pairs], pair->point_count && is_awake);
    }
    free(listings);
    return total;
}

static bool is_new_pair(const Inspection *before, const Pair *pair, size_t slot) {
    return slot >= before->pair_end || before->pairs[slot].body_b != pair->body_b ||
           before->pairs[slot].flags & PAIR_STALE;
}

// An island wakes if an edit asked for it, or if an awake body or a new pair touches it. Returns how many bodies woke.
static uint32_t validate_awake_list(const Inspection *before, const Inspection *after) {
    const BodyNode *was = before->graph;
    bool *touched = NEW(bool, after->body_end);
    FOR_PAIRS(pair, after) {
        const BodyNode *a = &was[pair->body_a], *b = &was[pair->body_b];
        if (pair->point_count && (a->activity == BODY_AWAKE || b->activity == BODY_AWAKE ||
                                  is_new_pair(before, pair, pair - after->pairs))) {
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

// Union-find. Each root is the lowest body of its island.
static uint32_t *find_islands(const Inspection *copy) {
    uint32_t *parents = NEW(uint32_t, copy->body_end);
    FOR_PAIRS(pair, copy) {
        uint32_t a = root_of(parents, pair->body_a), b = root_of(parents, pair->body_b);
        if (pair->point_count && copy->graph[pair->body_a].slot && copy->graph[pair->body_b].slot && a != b) {
            parents[MAX(a, b)] = MIN(a, b);
        }
    }
    return parents;
}

static void validate_sleep(const Inspection *copy, Coverage *coverage) {
    uint32_t *parents = find_islands(copy);
    bool is_overdue = false;
    float *min_rest_time = NEW(float, copy->body_end);
    for (uint32_t body = 1; body < copy->body_end; body++) {
        uint32_t root = root_of(parents, body);
        min_rest_time[root] = fminf(root == body ? INFINITY : min_rest_time[root], copy->motions[body].rest_time);
    }
    for (uint32_t slot = 1; slot <= copy->tick.awake_count; slot++) {
        uint32_t body = copy->awake[slot], root = root_of(parents, body);
        bool sleeps = copy->tick.any_slept && min_rest_time[root] >= sleep_time;
        assert_int_equal(copy->graph[body].activity, sleeps ? BODY_ASLEEP : BODY_AWAKE);
        if (sleeps) {
            assert_int_equal(copy->graph[body].island, root);
            assert_memory_equal(copy->motions[body].velocity, (float[3]){0}, sizeof(float[3]));
            assert_memory_equal(copy->motions[body].angular_velocity, (float[3]){0}, sizeof(float[3]));
        }
        is_overdue |= !sleeps && copy->physics->may_sleep && min_rest_time[root] >= sleep_time;
        coverage->slept += sleeps;
    }
    coverage->overdue = is_overdue ? coverage->overdue + 1 : 0;
    assert_in_range(coverage->overdue, 0, MAX_TICKS_OVERDUE);
    free(min_rest_time);
    free(parents);
}

void validate_ticks(keel_world *world, uint32_t ticks, Coverage *coverage) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        Inspection before = inspect(world);
        validate_bvhs(&before);
        validate_proxies(&before);
        fixture_step(world, 1);
        Inspection after = inspect(world);
        validate_bvhs(&after);
        validate_proxies(&after);
        validate_pairs(&before, &after);
        validate_colours(&after);
        coverage->placed += validate_constraint_order(&after);
        coverage->woken += validate_awake_list(&before, &after);
        validate_sleep(&after, coverage);
        coverage->found += after.tick.found_count;
        coverage->removed += after.tick.removed_count;
        coverage->spilled += after.tick.overflow_count;
        inspection_free(&before);
        inspection_free(&after);
    }
}
