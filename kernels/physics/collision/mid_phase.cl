// The mid-phase: collides a shape with the fine triangles in its fat AABB, and fills its mesh group with the reduced
// manifolds. A work-item that finds too many triangles splits its cell instead, for the next launch to search, and
// later launches merge the results back up. Whether a cell splits depends only on its triangles.
#pragma once

#include "kernels/physics/collision/mesh_cells.h"
#include "kernels/physics/collision/mesh_search.cl"

#if DIMENSIONS == 3

// What a new manifold takes over from the old ones.
typedef struct ClusterWarmStart {
    float impulses[MAX_POINTS];
    float4 friction_impulse;
    uint colour;
} ClusterWarmStart;

// The index of the nearest point, and its squared distance.
INLINE uint nearest_point(const Cluster *cluster, float3 point, float *least) {
    uint nearest = 0;
    *least = HUGE_LENGTH;
    for (uint i = 0; i < cluster->count; i++) {
        float3 away = cluster->points[i].xyz - point;
        nearest = dot(away, away) < *least ? i : nearest, *least = min(*least, dot(away, away));
    }
    return nearest;
}

// Passes an old manifold's impulses to the cluster that is most like it, and its colour with them: the overflow could
// not take back the warm start of an impact. Returns the colour if that is left over.
INLINE uint match_warm_start(ClusterWarmStart *warm_starts, const Clusters *clusters, const global Pair *pair,
                             const global Manifold *old) {
    uint loaded = 0, match = NO_INDEX;
    for (uint i = 1; i < pair->point_count; i++) {
        loaded = old->impulses[i] > old->impulses[loaded] ? i : loaded;
    }
    float least = HUGE_LENGTH, distance;
    for (uint k = 0; k < clusters->count && pair->point_count && old->impulses[loaded] > 0; k++) {
        float unlike = 1 - dot(clusters->list[k].normal, LOAD3(old->normal));
        nearest_point(clusters->list + k, LOAD3(old->points[loaded]), &distance);
        float cost = (distance + clusters->motion * clusters->motion) * (unlike + 1e-3f);
        if (clusters->list[k].body == pair->body_a && unlike < 0.2f && cost < least) {
            match = k, least = cost;
        }
    }
    if (match == NO_INDEX) {
        return pair->colour;
    }
    for (uint i = 0; i < pair->point_count; i++) {
        warm_starts[match].impulses[nearest_point(clusters->list + match, LOAD3(old->points[i]), &distance)] +=
            old->impulses[i];
    }
    warm_starts[match].friction_impulse += LOAD4(old->friction_impulse);
    uint spare = warm_starts[match].colour ? pair->colour : 0;
    warm_starts[match].colour = warm_starts[match].colour ? warm_starts[match].colour : pair->colour;
    return spare;
}

// A group's slots all have the same dynamic body, so they can trade colours. Those that none needs are released.
// Intel's GPU compiler overflows its own stack if this is inlined.
OUTLINE void transfer_warm_starts(const NarrowPhase *narrow, const uint *slots, const Clusters *clusters, uint body,
                                  ClusterWarmStart *warm_starts) {
    uint spare = 0;
    for (uint rank = 0; rank < GROUP_SLOTS; rank++) {
        spare |= 1U << match_warm_start(warm_starts, clusters, narrow->pairs + slots[rank],
                                        narrow->manifolds + slots[rank]) >>
                 1;
    }
    for (uint k = 0; k < clusters->count && spare; k++) {
        if (!warm_starts[k].colour) {
            warm_starts[k].colour = lowest_bit(spare) + 1, spare &= spare - 1;
        }
    }
    if (spare) {
        atomic_and(&narrow->graph[body].colours, ~spare);
    }
}

INLINE void store_cluster(const NarrowPhase *narrow, uint slot, const Cluster *cluster, Collider b,
                          const ClusterWarmStart *match) {
    const global Shape *mesh = narrow->world.shapes + narrow->world.proxies[cluster->proxy].shape;
    Manifold manifold = manifold_between(mesh, b.shape, cluster->normal, cluster->shift);
    for (uint i = 0; i < cluster->count; i++) {
        vstore4(cluster->points[i], 0, manifold.points[i]);
        manifold.impulses[i] = match->impulses[i];
    }
    vstore4(match->friction_impulse, 0, manifold.friction_impulse);
    narrow->manifolds[slot] = manifold;
    narrow->pairs[slot].flags |= (mesh->flags | b.shape->flags) & SHAPE_REPORTS ? PAIR_REPORTS | PAIR_TO_REPORT : 0;
}

// Gives a slot a cluster's triangle and body, or with NULL none. Returns whether the constraint graph changed.
INLINE bool assign_slot(const NarrowPhase *narrow, uint slot, const Cluster *cluster, uint colour,
                        const MeshSearch *search) {
    global Pair *pair = narrow->pairs + slot;
    uint old_class = constraint_class(pair), old_colour = pair->colour, body = cluster ? cluster->body : 0;
    if (body != pair->body_a) {
        end_touch(narrow, pair);
        pair->flags &= ~(PAIR_TOUCHING | PAIR_REPORTS);
    }
    pair->flags &= ~PAIR_STALE;
    pair->proxy_a = cluster ? cluster->proxy : 0, pair->body_a = body, pair->point_count = cluster ? cluster->count : 0;
    pair->colour = colour;
    if (cluster || pair->flags / PAIR_GROUP_RANK == 0) {
        Frame b_in_a = frame_inv_mul(frame_of_body(narrow->world.poses, body), FRAME_OF(*search->b.pose));
        store_built_at(narrow->built_at + slot, b_in_a, search->reach);
    }
    return constraint_class(pair) != old_class || colour != old_colour;
}

// Returns whether the constraint graph changed.
OUTLINE bool fill_group(const NarrowPhase *narrow, const MeshSearch *search, Clusters *clusters,
                        global uint *free_slots) {
    uint proxy = search->b.proxy;
    global MeshGroup *group = narrow->mesh_groups + narrow->world.proxies[proxy].shape;
    group->is_listed = 0;
    uint slots[GROUP_SLOTS];
    for (uint rank = 0; rank < GROUP_SLOTS; rank++) {
        slots[rank] = group_slot(group, narrow->pairs, proxy, rank);
    }
    for (uint k = 0; k < clusters->count; k++) {
        reduce_cluster(clusters, clusters->list + k, MAX_POINTS);
    }
    ClusterWarmStart warm_starts[GROUP_SLOTS] = {0};
    transfer_warm_starts(narrow, slots, clusters, search->b.shape->body, warm_starts);
    bool changed = false;
    // A group lacks slots only after it has lost all its triangles.
    for (uint rank = 0; rank < GROUP_SLOTS; rank++) {
        const Cluster *cluster = rank < clusters->count ? clusters->list + rank : 0;
        if (!slots[rank]) {
            continue;
        }
        changed |= assign_slot(narrow, slots[rank], cluster, warm_starts[rank].colour, search);
        if (cluster) {
            store_cluster(narrow, slots[rank], cluster, search->b, warm_starts + rank);
        } else if (!search->any_fine) {
            remove_pair(narrow, slots[rank]);
            freed_slots(narrow->tick, free_slots)[atomic_inc(&narrow->tick->removed_count)] = slots[rank];
        }
    }
    if (clusters->count) {
        wake_touching(narrow, 0, search->b.shape->body);
    }
    return changed;
}

INLINE void store_cell(global CellSplit *splits, uint cell, const MeshSearch *search, Clusters *clusters) {
    global CellResult *result = splits[cell / CELLS_PER_SPLIT].results + cell % CELLS_PER_SPLIT;
    result->reach = search->reach, result->any_fine = search->any_fine, result->cluster_count = clusters->count;
    for (uint k = 0; k < clusters->count; k++) {
        Cluster *cluster = clusters->list + k;
        global StoredCluster *stored = result->clusters + k;
        if (cluster->count > STORED_CLUSTER_POINTS) {
            reduce_cluster(clusters, cluster, STORED_CLUSTER_POINTS);
        }
        vstore3(cluster->normal, 0, stored->normal);
        vstore3(cluster->shift, 0, stored->shift);
        stored->deepest = cluster->deepest, stored->proxy = cluster->proxy;
        stored->body = cluster->body, stored->count = cluster->count;
        for (uint i = 0; i < cluster->count; i++) {
            vstore4(cluster->points[i], 0, stored->points[i]);
        }
    }
}

INLINE void merge_cell(const NarrowPhase *narrow, const global CellResult *result, MeshSearch *search,
                       Clusters *clusters) {
    search->reach = min(search->reach, result->reach), search->any_fine |= result->any_fine;
    for (uint k = 0; k < result->cluster_count; k++) {
        const global StoredCluster *stored = result->clusters + k;
        Cluster *added = clusters->list + clusters->count;
        added->normal = LOAD3(stored->normal), added->shift = LOAD3(stored->shift), added->deepest = stored->deepest;
        added->proxy = stored->proxy, added->body = stored->body, added->count = stored->count;
        for (uint i = 0; i < stored->count; i++) {
            added->points[i] = LOAD4(stored->points[i]);
        }
        StaticPair shape = shape_beside(narrow, search, stored->body);
        add_cluster(clusters, &shape);
    }
}

// Where the splits that were made at a level start in their table.
INLINE uint first_split(const global Tick *tick, uint level) {
    uint first = 0;
    for (uint i = 0; i < level; i++) {
        first += tick->split_counts[i];
    }
    return first;
}

#define MID_PHASE_PARAMETERS                                                                                           \
    global Tick *tick, global Pair *pairs, global Pose *built_at, global StoredManifold *manifolds,                    \
        global BodyNode *graph, COLLISION_WORLD_PARAMETERS, const global ulong *filtered,                              \
        global AppendBufferHeader *device_events, global MeshGroup *mesh_groups, global StaleWork *stale_work,         \
        global uint *free_slots, global CellSplit *splits
#define MID_PHASE                                                                                                      \
    { tick, pairs, built_at, manifolds, graph, COLLISION_WORLD, filtered, device_events, mesh_groups, stale_work }

// Level 0 searches the groups that update_pairs has listed, and each later one the cells of the last one's splits. A
// split that has no room, or no launch to come, halts the tick. That resumes here, for the groups that are still
// listed.
KERNEL update_mesh_groups(MID_PHASE_PARAMETERS, uint level, uint last_level, uint split_room) {
    NarrowPhase narrow = MID_PHASE;
    uint first = level ? first_split(tick, level - 1) : 0, end = first_split(tick, level);
    bool changed = false;
    FOR_EACH (i, level ? sub_sat(min(end, split_room), first) * CELLS_PER_SPLIT : tick->stale_group_count) {
        uint cell = first * CELLS_PER_SPLIT + i;
        const global CellSplit *parent = splits + (level ? cell / CELLS_PER_SPLIT : 0);
        uint proxy = level ? parent->proxy : stale_work[i].group;
        if (!mesh_groups[proxies[proxy].shape].is_listed) {
            continue;
        }
        ulong path = level ? upsample(parent->path[1], parent->path[0]) * CELLS_PER_SPLIT + cell % CELLS_PER_SPLIT : 0;
        MeshSearch search;
        Clusters clusters;
        begin_search(&narrow, proxy, &search, &clusters);
        if (!find_near_triangles(&narrow, &search, path, level * HALVINGS_PER_SPLIT)) {
            uint place = end + atomic_inc(tick->split_counts + level);
            if (place < split_room && level < last_level) {
                splits[place].proxy = proxy, splits[place].cell = cell;
                splits[place].path[0] = (uint)path, splits[place].path[1] = (uint)(path >> 32);
            } else {
                tick->halt = HALT_FOR_CELLS;
            }
            continue;
        }
        collide_near_triangles(&narrow, &search, &clusters);
        if (level) {
            store_cell(splits, cell, &search, &clusters);
        } else {
            changed |= fill_group(&narrow, &search, &clusters, free_slots);
        }
    }
    if (changed) {
        tick->graph_changed = 1;
    }
}

// Merges the cells of each split that was made at a level. The deepest level goes first.
KERNEL merge_mesh_cells(MID_PHASE_PARAMETERS, uint level) {
    NarrowPhase narrow = MID_PHASE;
    bool changed = false;
    FOR_EACH (i, tick->halt ? 0 : tick->split_counts[level]) {
        const global CellSplit *split = splits + first_split(tick, level) + i;
        MeshSearch search;
        Clusters clusters;
        begin_search(&narrow, split->proxy, &search, &clusters);
        for (uint k = 0; k < CELLS_PER_SPLIT; k++) {
            merge_cell(&narrow, split->results + k, &search, &clusters);
        }
        if (level) {
            store_cell(splits, split->cell, &search, &clusters);
        } else {
            changed |= fill_group(&narrow, &search, &clusters, free_slots);
        }
    }
    if (changed) {
        tick->graph_changed = 1;
    }
}

#endif
