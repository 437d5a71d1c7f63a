// Lays out the static and the moving BVH, and decides when each is rebuilt and when it is only refitted.
#include "physics/physics_internal.h"

enum { FANOUT = 8, SPARE_LEAVES = 16, MANY_LEAVES = 1 << 16 };
// One work-group refits all the levels that have at most this many nodes.
enum { FEW_NODES = 512 };
// One work-group refits the paths above this many edits at most, and only if the tree has this many leaves for each.
enum { MAX_PATHS = 4096, LEAVES_PER_PATH = 32 };
// A tree is rebuilt once its leaves have moved this often on average. A new leaf is appended out of order, so it counts
// as many moves.
enum { MOVES_PER_REBUILD = 8, MOVES_PER_NEW_LEAF = 64 };

uint32_t bvh_take_leaf(Bvh *tree) {
    tree->is_full |= tree->leaf_count == tree->leaf_capacity;
    if (tree->is_full) {
        return NO_INDEX;
    }
    tree->disorder += MOVES_PER_NEW_LEAF;
    return tree->first_node * FANOUT + tree->leaf_count++;
}

static uint32_t node_end(const Bvh *tree) {
    uint32_t count = tree->leaf_capacity / FANOUT, end = tree->first_node + count;
    for (; count > FANOUT; end += count) {
        count = divide_up(count, FANOUT);
    }
    return end;
}

static void refit(Physics *physics, uint32_t tree_index, bool always) {
    const Bvh *tree = &physics->trees[tree_index];
    const Buffer *tick = &physics->other.tick, *nodes = &physics->other.nodes;
    uint32_t first = tree->first_node, count = tree->leaf_capacity / FANOUT;
    bool is_likely = always || physics->next.awake_count || physics->next.bodies_to_list;
    for (; count > FEW_NODES; first += count, count = divide_up(count, FANOUT)) {
        LAUNCH(physics->program, "refit_levels", is_likely ? count : count / 16, tick, always,
               NAMED(first_child, first), NAMED(child_count, count), NAMED(levels, 1), NAMED(root, tree_index), nodes);
    }
    uint32_t levels = 1;
    for (uint32_t covered_nodes = FANOUT; covered_nodes < count; covered_nodes *= FANOUT) {
        levels++;
    }
    LAUNCH(physics->program, "refit_levels", 1, tick, always, NAMED(first_child, first), NAMED(child_count, count),
           levels, NAMED(root, tree_index), nodes);
}

void bvh_refit_edited(Physics *physics, uint32_t edit_count) {
    for (uint32_t tree_index = 0; tree_index < TREE_COUNT; tree_index++) {
        Bvh *tree = &physics->trees[tree_index];
        if (tree->is_edited && !tree->is_full && edit_count <= MIN(MAX_PATHS, tree->leaf_capacity / LEAVES_PER_PATH)) {
            LAUNCH(physics->program, "refit_paths", 1, edit_count, &physics->other.proxy_edits, &physics->proxy.leaf_of,
                   tree->first_node, NAMED(node_count, tree->leaf_capacity / FANOUT), NAMED(root, tree_index),
                   &physics->other.nodes);
            physics->static_revision += tree_index == TREE_STATIC;
            tree->is_edited = false;
        }
    }
}

Span bvh_moving_subtrees(const Physics *physics) {
    const Bvh *tree = &physics->trees[TREE_MOVING];
    Span level = {tree->first_node, tree->leaf_capacity / FANOUT};
    for (int height = 0; height < 2; height++) {
        if (level.count <= FANOUT) {
            return (Span){TREE_MOVING, 1};
        }
        level = (Span){level.first + level.count, divide_up(level.count, FANOUT)};
    }
    return level;
}

static void list_static_proxies(Physics *physics) {
    for (uint32_t id = 1; id < id_pool_end(&physics->proxy_ids); id++) {
        if (physics->proxies.items[id].shape && physics->proxies.items[id].tree == TREE_STATIC) {
            physics->tree_members.items[physics->tree_members.count++] = id;
        }
    }
}

static void list_moving_proxies(Physics *physics) {
    for (uint32_t i = 0; i < physics->moving.count; i++) {
        uint32_t body = physics->moving.list.items[i];
        for (uint32_t shape = first_shape_of(physics, body); shape; shape = shape_at(physics, shape)->next) {
            physics->tree_members.items[physics->tree_members.count++] = shape_at(physics, shape)->first_proxy;
        }
    }
}

bool bvh_list_proxies(Physics *physics, uint32_t tree_index) {
    if (!ARRAY_RESERVE(physics->tree_members, id_pool_end(&physics->proxy_ids)) || !moving_bodies_update(physics)) {
        return false;
    }
    physics->listed_tree = NULL;
    physics->tree_members.count = 0;
    (tree_index == TREE_STATIC ? list_static_proxies : list_moving_proxies)(physics);
    return true;
}

// Uploads the list of a tree's proxies, unless it is still on the device from the last rebuild.
static bool list_members(Physics *physics, uint32_t tree_index) {
    if (physics->listed_tree == &physics->trees[tree_index]) {
        return true;
    }
    if (!bvh_list_proxies(physics, tree_index)) {
        return false;
    }
    buffer_upload(physics->device, &physics->proxy.members, 0, physics->tree_members.items,
                  physics->tree_members.count * sizeof(uint32_t));
    physics->listed_tree = &physics->trees[tree_index];
    return true;
}

// A large static tree is seldom rebuilt, and what its sort used would be a twentieth of the world's memory.
static void release_scratch(Physics *physics) {
    buffer_free(&physics->proxy.keys);
    sorter_release_scratch(&physics->sorter);
    device_finish(physics->device);
}

static bool rebuild(Physics *physics, uint32_t tree_index, uint32_t first_node) {
    if (!list_members(physics, tree_index)) {
        return false;
    }
    Bvh *tree = &physics->trees[tree_index];
    ProxyBuffers *proxy = &physics->proxy;
    uint32_t count = physics->tree_members.count;
    uint32_t capacity = tree->is_full ? round_up(count + count / 8 + SPARE_LEAVES, FANOUT) : tree->leaf_capacity;
    *tree = (Bvh){.first_node = first_node, .leaf_capacity = capacity, .leaf_count = count, .is_edited = true};
    // The moving tree follows the static one, and should grow for a long time before that has to be copied.
    uint32_t spare_nodes = tree_index == TREE_STATIC ? node_end(tree) / 16 : 0;
    buffer_reserve(physics->device, &proxy->keys, count * sizeof(uint64_t));

    LAUNCH(physics->program, "compute_hilbert_keys", count, count, &proxy->members, &proxy->proxies, &proxy->keys);
    sorter_sort(&physics->sorter, &proxy->keys, &proxy->members, count);
    if (tree_index == TREE_STATIC && count > MANY_LEAVES) {
        release_scratch(physics);
    }
    buffer_reserve(physics->device, &physics->other.nodes, (node_end(tree) + spare_nodes) * sizeof(BvhNode));
    LAUNCH(physics->program, "fill_leaves", capacity, NAMED(first_leaf, first_node * FANOUT),
           NAMED(leaf_capacity, capacity), count, &proxy->members, &proxy->proxies, &physics->other.nodes,
           &proxy->leaf_of);
    return true;
}

bool bvh_update(Physics *physics) {
    uint32_t first_node = TREE_COUNT;
    for (uint32_t tree_index = 0; tree_index < TREE_COUNT; tree_index++) {
        Bvh *tree = &physics->trees[tree_index];
        bool is_degraded = tree->disorder / MOVES_PER_REBUILD > tree->leaf_capacity;
        if ((tree->is_full || is_degraded || tree->first_node != first_node) &&
            !rebuild(physics, tree_index, first_node)) {
            return false;
        }
        if (tree->is_edited) {
            refit(physics, tree_index, true);
            physics->static_revision += tree_index == TREE_STATIC;
        }
        tree->is_edited = false;
        first_node = node_end(tree);
    }
    const Bvh *moving = &physics->trees[TREE_MOVING];
    physics->next.moving_leaves = (Span){moving->first_node * FANOUT, moving->leaf_count};
    return true;
}

uint32_t physics_static_revision(const Physics *physics) {
    return physics->static_revision;
}

void physics_refit(Physics *physics) {
    refit(physics, TREE_MOVING, false);
}
