// The trees, the proxies and the set of pairs.
#include "base/vector.h"
#include "tests/physics/audit.h"

static Proxy child_bounds(const TreeNode *node, int child) {
    Proxy bounds = {0};
    for (int axis = 0; axis < 3; axis++) {
        bounds.low[axis] = node->low[axis][child];
        bounds.high[axis] = node->high[axis][child];
    }
    return bounds;
}

static bool overlap(const Inspection *seen, const Proxy *a, const Proxy *b) {
    for (uint32_t axis = 0; axis < seen->physics->dimensions; axis++) {
        if (a->low[axis] > b->high[axis] || b->low[axis] > a->high[axis]) {
            return false;
        }
    }
    return true;
}

static bool is_empty(const Proxy *bounds) {
    return bounds->low[0] > bounds->high[0];
}

// Returns the tightest bounds of everything under the node, which is what its parent must hold.
static Proxy audit_node(const Inspection *seen, uint32_t tree, uint32_t index, uint32_t *visits) {
    Proxy all = {.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (int child = 0; child < 8; child++) {
        Proxy held = child_bounds(&seen->nodes[index], child);
        if (is_empty(&held)) {
            continue;
        }
        uint32_t entry = seen->nodes[index].children[child], proxy = entry & ~TREE_LEAF;
        if (entry & TREE_LEAF) {
            assert_in_range(proxy, 1, seen->proxy_end - 1);
            assert_int_equal(seen->leaf_of[proxy], 8 * index + child);
            bool is_static = physics_body_type(seen->physics, inspected_body(seen, proxy)) == KEEL_STATIC;
            assert_int_equal(tree, is_static ? TREE_STATIC : TREE_MOVING);
            visits[proxy]++;
        }
        Proxy expected = entry & TREE_LEAF ? seen->proxies[proxy] : audit_node(seen, tree, entry, visits);
        for (uint32_t axis = 0; axis < seen->physics->dimensions; axis++) {
            assert_true(held.low[axis] == expected.low[axis] && held.high[axis] == expected.high[axis]);
            all.low[axis] = fminf(all.low[axis], held.low[axis]);
            all.high[axis] = fmaxf(all.high[axis], held.high[axis]);
        }
    }
    return all;
}

void audit_trees(const Inspection *seen) {
    uint32_t *visits = NEW(uint32_t, seen->proxy_end);
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++) {
        audit_node(seen, tree, tree, visits);
    }
    for (uint32_t proxy = 1; proxy < seen->proxy_end; proxy++) {
        assert_int_equal(visits[proxy], inspected_is_live(seen, proxy));
    }
    free(visits);
}

static uint32_t nodes_opened(const Inspection *seen, uint32_t index, const Proxy *query) {
    uint32_t count = 1;
    for (int child = 0; child < 8; child++) {
        Proxy held = child_bounds(&seen->nodes[index], child);
        uint32_t entry = seen->nodes[index].children[child];
        count += !(entry & TREE_LEAF) && overlap(seen, &held, query) ? nodes_opened(seen, entry, query) : 0;
    }
    return count;
}

uint32_t audit_search_cost(const Inspection *seen, uint32_t proxy) {
    return nodes_opened(seen, TREE_STATIC, &seen->proxies[proxy]) +
           nodes_opened(seen, TREE_MOVING, &seen->proxies[proxy]);
}

// A box or a round shape is the corners of its core, grown by its radius.
static void audit_proxy(const Inspection *seen, const Proxy *proxy) {
    const Shape *shape = &seen->shapes[proxy->shape];
    const Pose *pose = &seen->poses[shape->body];
    for (int corner = 0; corner < 8; corner++) {
        vec3s signs = {{corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1}};
        vec3s point = glms_quat_rotatev(quat_load(shape->rotation), glms_vec3_mul(signs, vec3_load(shape->half_size)));
        point = glms_quat_rotatev(quat_load(pose->rotation), glms_vec3_add(point, vec3_load(shape->position)));
        for (uint32_t axis = 0; axis < seen->physics->dimensions; axis++) {
            assert_between(point.raw[axis] + pose->position[axis], proxy->low[axis] + shape->radius,
                           proxy->high[axis] - shape->radius);
        }
    }
}

void audit_proxies(const Inspection *seen) {
    for (uint32_t proxy = 1; proxy < seen->proxy_end; proxy++) {
        if (inspected_is_live(seen, proxy)) {
            assert_int_equal(seen->proxies[proxy].shape, seen->physics->proxies.items[proxy].shape);
            audit_proxy(seen, &seen->proxies[proxy]);
        } else {
            assert_true(is_empty(&seen->proxies[proxy]));
        }
    }
}

static bool should_pair(const Inspection *seen, uint32_t a, uint32_t b) {
    if (!overlap(seen, &seen->proxies[a], &seen->proxies[b]) || !inspected_is_live(seen, a) ||
        !inspected_is_live(seen, b)) {
        return false;
    }
    uint32_t body_a = inspected_body(seen, a), body_b = inspected_body(seen, b);
    return body_a != body_b && (inspected_is_dynamic(seen, body_a) || inspected_is_dynamic(seen, body_b));
}

static float inner_radius(const Inspection *seen, uint32_t proxy) {
    const Shape *shape = &seen->shapes[seen->proxies[proxy].shape];
    return shape->radius + glms_vec3_min(vec3_load(shape->half_size));
}

static void audit_pair(const Inspection *before, const Pair *pair) {
    assert_true(should_pair(before, pair->proxy_a, pair->proxy_b));
    assert_int_equal(pair->body_a, inspected_body(before, pair->proxy_a));
    assert_int_equal(pair->body_b, inspected_body(before, pair->proxy_b));
    assert_true(inspected_is_dynamic(before, pair->body_b));
    assert_int_equal((pair->flags & PAIR_BOTH_DYNAMIC) != 0, inspected_is_dynamic(before, pair->body_a));
    assert_false(pair->flags & PAIR_STALE);
    // However stale a manifold may get, bodies whose inner spheres overlap are touching.
    float distance = glms_vec3_distance(vec3_load(before->poses[pair->body_a].position),
                                        vec3_load(before->poses[pair->body_b].position));
    bool must_touch = distance < inner_radius(before, pair->proxy_a) + inner_radius(before, pair->proxy_b);
    assert_between(pair->point_count, must_touch, MAX_POINTS);
}

static void audit_free_slots(const Inspection *seen, uint32_t pair_count) {
    bool *listed = NEW(bool, seen->pair_end);
    for (uint32_t i = 0; i < seen->free_count; i++) {
        uint32_t slot = seen->free_slots[i];
        assert_in_range(slot, 1, seen->pair_end - 1);
        assert_false(listed[slot]);
        assert_memory_equal(&seen->pairs[slot], &(Pair){0}, sizeof(Pair));
        listed[slot] = true;
    }
    assert_int_equal(1 + pair_count + seen->free_count, seen->pair_end);
    assert_memory_equal(&seen->pairs[0], &(Pair){0}, sizeof(Pair));
    free(listed);
}

// A tick pairs the proxies as they were at its start.
void audit_pairs(const Inspection *before, const Inspection *after) {
    uint32_t end = before->proxy_end, count = 0;
    bool *paired = NEW(bool, (size_t)end *end);
    for (const Pair *pair = after->pairs + 1; pair < after->pairs + after->pair_end; pair++) {
        if (pair->body_b) {
            audit_pair(before, pair);
            bool *mark = &paired[MIN(pair->proxy_a, pair->proxy_b) * end + MAX(pair->proxy_a, pair->proxy_b)];
            assert_false(*mark);
            *mark = true;
            count++;
        }
    }
    for (uint32_t a = 1; a < end; a++) {
        for (uint32_t b = a + 1; b < end; b++) {
            if (!paired[a * end + b] && should_pair(before, a, b)) {
                fail_msg("proxies %u and %u overlap, and have no pair", a, b);
            }
        }
    }
    audit_free_slots(after, count);
    free(paired);
}
