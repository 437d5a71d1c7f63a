#include "asset/model/springs.h"

#include "base/row_check.h"

bool springs_set(ModelSprings *springs, uint32_t node_count, uint32_t node, const ModelSpring *spring) {
    if (!ARRAY_RESERVE(springs->bones, node_count)) {
        return false;
    }
    springs->bones.count = node_count;
    springs->bones.items[node] = *spring;
    return true;
}

bool springs_check(const ModelSprings *springs, uint32_t node_count) {
    const WordRule bone_rules[] = {ANY_BITS(ModelSpring, center), {0}};
    const WordRule collider_rules[] = {BELOW(ModelCollider, nodes, node_count), {0}};
    const WordRule link_rules[] = {{"collider", 0, sizeof(uint32_t), RULE_BELOW, springs->colliders.count}, {0}};
    for (uint32_t node = 0; node < springs->bones.count; node++) {
        const ModelSpring *spring = &springs->bones.items[node];
        if (spring->center < -1 || spring->center >= (int64_t)node_count ||
            spring->link_count > MAX_COLLIDERS_PER_SPRING ||
            (uint64_t)spring->first_link + spring->link_count > springs->links.count) {
            return FAIL("spring bone %u: its center or its colliders do not exist", node);
        }
    }
    return (springs->bones.count == 0 || springs->bones.count == node_count || FAIL("its spring bones are damaged")) &&
           rows_check("spring bone", springs->bones.items, springs->bones.count, sizeof(ModelSpring), bone_rules) &&
           rows_check("spring collider", springs->colliders.items, springs->colliders.count, sizeof(ModelCollider),
                      collider_rules) &&
           rows_check("spring link", springs->links.items, springs->links.count, sizeof(uint32_t), link_rules);
}

void springs_free(ModelSprings *springs) {
    free(springs->bones.items);
    free(springs->colliders.items);
    free(springs->links.items);
    *springs = (ModelSprings){0};
}
