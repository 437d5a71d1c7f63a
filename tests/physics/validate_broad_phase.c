// Validates the broad phase: the BVHs, the proxies' AABBs and the set of pairs.
#include "base/vector.h"
#include "physics/pose.h"
#include "tests/physics/validate.h"

static Proxy child_bounds(const BvhNode *node, int child) {
    Proxy bounds = {0};
    for (int axis = 0; axis < 3; axis++) {
        bounds.low[axis] = node->low[axis][child];
        bounds.high[axis] = node->high[axis][child];
    }
    return bounds;
}

static bool overlap(const Inspection *copy, const Proxy *a, const Proxy *b) {
    for (uint32_t axis = 0; axis < copy->physics->dimensions; axis++) {
        if (a->low[axis] > b->high[axis] || b->low[axis] > a->high[axis]) {
            return false;
        }
    }
    return true;
}

static bool is_empty(const Proxy *bounds) {
    return bounds->low[0] > bounds->high[0];
}

// Returns the tight AABB of everything under the node, which its parent must store.
static Proxy validate_node(const Inspection *copy, uint32_t tree, uint32_t index, uint32_t *visits) {
    Proxy all = {.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (int child = 0; child < 8; child++) {
        Proxy stored = child_bounds(&copy->nodes[index], child);
        if (is_empty(&stored)) {
            continue;
        }
        uint32_t entry = copy->nodes[index].children[child], proxy = entry & ~BVH_LEAF;
        if (entry & BVH_LEAF) {
            assert_in_range(proxy, 1, copy->proxy_end - 1);
            assert_int_equal(copy->leaf_of[proxy], 8 * index + child);
            bool is_static = physics_body_type(copy->physics, inspected_body(copy, proxy)) == KEEL_STATIC;
            assert_int_equal(tree, is_static ? TREE_STATIC : TREE_MOVING);
            visits[proxy]++;
        }
        if (entry & BVH_LEAF) {
            bool is_triangle = copy->physics->dimensions == 3 && copy->proxies[proxy].piece;
            assert_int_equal(copy->nodes[index].meshes[child], is_triangle ? copy->proxies[proxy].shape : 0);
        }
        Proxy expected = entry & BVH_LEAF ? copy->proxies[proxy] : validate_node(copy, tree, entry, visits);
        for (uint32_t axis = 0; axis < copy->physics->dimensions; axis++) {
            assert_true(stored.low[axis] == expected.low[axis] && stored.high[axis] == expected.high[axis]);
            all.low[axis] = fminf(all.low[axis], stored.low[axis]);
            all.high[axis] = fmaxf(all.high[axis], stored.high[axis]);
        }
    }
    return all;
}

void validate_bvhs(const Inspection *copy) {
    uint32_t *visits = NEW(uint32_t, copy->proxy_end);
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++) {
        validate_node(copy, tree, tree, visits);
    }
    for (uint32_t proxy = 1; proxy < copy->proxy_end; proxy++) {
        assert_int_equal(visits[proxy], inspected_is_live(copy, proxy));
    }
    free(visits);
}

static uint32_t nodes_visited(const Inspection *copy, uint32_t index, const Proxy *query) {
    uint32_t count = 1;
    for (int child = 0; child < 8; child++) {
        Proxy stored = child_bounds(&copy->nodes[index], child);
        uint32_t entry = copy->nodes[index].children[child];
        count += !(entry & BVH_LEAF) && overlap(copy, &stored, query) ? nodes_visited(copy, entry, query) : 0;
    }
    return count;
}

uint32_t bvh_query_cost(const Inspection *copy, uint32_t proxy) {
    return nodes_visited(copy, TREE_STATIC, &copy->proxies[proxy]) +
           nodes_visited(copy, TREE_MOVING, &copy->proxies[proxy]);
}

// The proxy must contain its shape: the corners of the shape's core, grown by its radius.
static void validate_proxy(const Inspection *copy, const Proxy *proxy) {
    const Shape *shape = &copy->shapes[proxy->shape];
    const Pose *pose = &copy->poses[shape->body];
    for (int corner = 0; corner < 8; corner++) {
        vec3s signs = {{corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1}};
        vec3s point = glms_quat_rotatev(quat_load(shape->rotation), glms_vec3_mul(signs, vec3_load(shape->half_size)));
        point = glms_quat_rotatev(quat_load(pose->rotation), glms_vec3_add(point, vec3_load(shape->position)));
        for (uint32_t axis = 0; axis < copy->physics->dimensions; axis++) {
            assert_between(point.raw[axis] + pose->position[axis], proxy->low[axis] + shape->radius,
                           proxy->high[axis] - shape->radius);
        }
    }
}

void validate_proxies(const Inspection *copy) {
    for (uint32_t proxy = 1; proxy < copy->proxy_end; proxy++) {
        if (inspected_is_live(copy, proxy)) {
            assert_int_equal(copy->proxies[proxy].shape, copy->physics->proxies.items[proxy].shape);
            validate_proxy(copy, &copy->proxies[proxy]);
        } else {
            assert_true(is_empty(&copy->proxies[proxy]));
        }
    }
}

static bool should_pair(const Inspection *copy, uint32_t a, uint32_t b) {
    if (!overlap(copy, &copy->proxies[a], &copy->proxies[b]) || !inspected_is_live(copy, a) ||
        !inspected_is_live(copy, b)) {
        return false;
    }
    uint32_t body_a = inspected_body(copy, a), body_b = inspected_body(copy, b);
    uint32_t group = copy->shapes[copy->proxies[a].shape].group;
    bool share_group = group && group == copy->shapes[copy->proxies[b].shape].group;
    return body_a != body_b && !share_group &&
           (inspected_is_dynamic(copy, body_a) || inspected_is_dynamic(copy, body_b));
}

static float inner_radius(const Inspection *copy, uint32_t proxy) {
    const Shape *shape = &copy->shapes[copy->proxies[proxy].shape];
    return shape->radius + glms_vec3_min(vec3_load(shape->half_size));
}

static vec3s shape_centre(const Inspection *copy, uint32_t proxy) {
    const Shape *shape = &copy->shapes[copy->proxies[proxy].shape];
    return pose_apply(copy->poses[shape->body], vec3_load(shape->position));
}

static void validate_pair(const Inspection *before, const Pair *pair) {
    assert_true(pair->joint || should_pair(before, pair->proxy_a, pair->proxy_b));
    assert_int_equal(pair->body_a, inspected_body(before, pair->proxy_a));
    assert_int_equal(pair->body_b, inspected_body(before, pair->proxy_b));
    assert_true(inspected_is_dynamic(before, pair->body_b));
    assert_int_equal((pair->flags & PAIR_BOTH_DYNAMIC) != 0, inspected_is_dynamic(before, pair->body_a));
    assert_false(pair->flags & PAIR_STALE);
    // However stale a manifold may get, bodies whose inscribed spheres overlap must have a contact point.
    float distance = glms_vec3_distance(shape_centre(before, pair->proxy_a), shape_centre(before, pair->proxy_b));
    bool must_touch = !(pair->flags & PAIR_FILTERED) &&
                      distance < inner_radius(before, pair->proxy_a) + inner_radius(before, pair->proxy_b);
    assert_between(pair->point_count, must_touch, MAX_POINTS);
}

static void validate_free_slots(const Inspection *copy, uint32_t pair_count) {
    bool *listed = NEW(bool, copy->pair_end);
    for (uint32_t i = 0; i < copy->free_count; i++) {
        uint32_t slot = copy->free_slots[i];
        assert_in_range(slot, 1, copy->pair_end - 1);
        assert_false(listed[slot]);
        assert_memory_equal(&copy->pairs[slot], &(Pair){0}, sizeof(Pair));
        listed[slot] = true;
    }
    assert_int_equal(1 + pair_count + copy->free_count, copy->pair_end);
    assert_memory_equal(&copy->pairs[0], &(Pair){0}, sizeof(Pair));
    free(listed);
}

// A tick finds its pairs from the proxies as they were at its start.
void validate_pairs(const Inspection *before, const Inspection *after) {
    uint32_t end = before->proxy_end, count = 0;
    bool *paired = NEW(bool, (size_t)end *end);
    for (const Pair *pair = after->pairs + 1; pair < after->pairs + after->pair_end; pair++) {
        if (pair->body_b) {
            validate_pair(before, pair);
            bool *mark = &paired[MIN(pair->proxy_a, pair->proxy_b) * end + MAX(pair->proxy_a, pair->proxy_b)];
            assert_false(*mark && !pair->joint);
            *mark |= !pair->joint;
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
    validate_free_slots(after, count);
    free(paired);
}
