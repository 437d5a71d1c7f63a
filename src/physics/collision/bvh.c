// Lays out the two bounding trees, and decides when each is sorted again.
#include "physics/physics_internal.h"

enum { FANOUT = 8, SPARE_LEAVES = 16 };
// From a level of this many nodes up, one work-group refits the tree.
enum { FEW_NODES = 512 };
// Leaves are sorted again once each has moved this often, on average. A new one at the end counts for many moves.
enum { MOVES_PER_SORT = 8, MOVES_PER_NEW_LEAF = 64 };

uint32_t tree_take_leaf(Tree *tree) {
    tree->is_full |= tree->leaf_count == tree->leaf_capacity;
    if (tree->is_full) {
        return NO_INDEX;
    }
    tree->disorder += MOVES_PER_NEW_LEAF;
    return tree->first_node * FANOUT + tree->leaf_count++;
}

static uint32_t node_end(const Tree *tree) {
    uint32_t count = tree->leaf_capacity / FANOUT, end = tree->first_node + count;
    for (; count > FANOUT; end += count) {
        count = divide_up(count, FANOUT);
    }
    return end;
}

static void refit(Physics *physics, uint32_t which, bool always) {
    const Tree *tree = &physics->trees[which];
    const Buffer *tick = &physics->other.tick, *nodes = &physics->other.nodes;
    uint32_t first = tree->first_node, count = tree->leaf_capacity / FANOUT;
    for (; count > FEW_NODES; first += count, count = divide_up(count, FANOUT)) {
        LAUNCH(physics->program, "refit_levels", count, tick, always, first, count, 1, which, nodes);
    }
    uint32_t levels = 1;
    for (uint32_t reach = FANOUT; reach < count; reach *= FANOUT) {
        levels++;
    }
    LAUNCH(physics->program, "refit_levels", 1, tick, always, first, count, levels, which, nodes);
}

// A tree that is only being sorted again costs the host nothing.
static bool list_members(Physics *physics, uint32_t which) {
    if (physics->listed_tree == &physics->trees[which]) {
        return true;
    }
    if (!ARRAY_RESERVE(physics->tree_members, id_pool_end(&physics->proxy_ids))) {
        return false;
    }
    physics->tree_members.count = 0;
    for (uint32_t id = 1; id < id_pool_end(&physics->proxy_ids); id++) {
        if (physics->proxies.items[id].shape && physics->proxies.items[id].tree == which) {
            physics->tree_members.items[physics->tree_members.count++] = id;
        }
    }
    buffer_upload(physics->device, &physics->proxy.members, 0, physics->tree_members.items,
                  physics->tree_members.count * sizeof(uint32_t));
    physics->listed_tree = &physics->trees[which];
    return true;
}

static bool rebuild(Physics *physics, uint32_t which, uint32_t first_node) {
    if (!list_members(physics, which)) {
        return false;
    }
    Tree *tree = &physics->trees[which];
    ProxyBuffers *proxy = &physics->proxy;
    uint32_t count = physics->tree_members.count;
    uint32_t capacity = tree->is_full ? round_up(count + count / 8 + SPARE_LEAVES, FANOUT) : tree->leaf_capacity;
    *tree = (Tree){.first_node = first_node, .leaf_capacity = capacity, .leaf_count = count, .is_edited = true};
    buffer_reserve(physics->device, &physics->other.nodes, node_end(tree) * sizeof(TreeNode));

    LAUNCH(physics->program, "key_proxies", count, count, &proxy->members, &proxy->proxies, &proxy->keys);
    sorter_sort(&physics->ordering, &proxy->keys, &proxy->members, count);
    LAUNCH(physics->program, "fill_leaves", capacity, first_node * FANOUT, capacity, count, &proxy->members,
           &proxy->proxies, &physics->other.nodes, &proxy->leaf_of);
    return true;
}

bool trees_update(Physics *physics) {
    uint32_t first_node = TREE_COUNT;
    for (uint32_t which = 0; which < TREE_COUNT; which++) {
        Tree *tree = &physics->trees[which];
        bool is_disordered = tree->disorder / MOVES_PER_SORT > tree->leaf_capacity;
        if ((tree->is_full || is_disordered || tree->first_node != first_node) &&
            !rebuild(physics, which, first_node)) {
            return false;
        }
        if (tree->is_edited) {
            refit(physics, which, true);
            physics->static_revision += which == TREE_STATIC;
        }
        tree->is_edited = false;
        first_node = node_end(tree);
    }
    const Tree *moving = &physics->trees[TREE_MOVING];
    physics->next.moving_leaves = (Span){moving->first_node * FANOUT, moving->leaf_count};
    return true;
}

void physics_refit(Physics *physics) {
    refit(physics, TREE_MOVING, false);
}
