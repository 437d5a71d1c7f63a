// The mid-phase: collides a shape with the fine triangles in its fat AABB, and fills its mesh group with the reduced
// manifolds. Each triangle that is not culled is collided as a pair would be, with the same corrections.
#pragma once

#include "kernels/physics/collision/contact_clusters.cl"
#include "kernels/physics/collision/narrow_phase.cl"
#include "kernels/physics/collision/triangle_cull.cl"

#if DIMENSIONS == 3

#define MAX_NEAR_TRIANGLES 96
// A cell is halved this many times in space. After that it is halved by the bits of its triangles' proxies.
#define SPATIAL_SPLITS 18

// One shape's search. The triangles that it is near are sorted, since the BVH's order must not reach a result.
typedef struct MeshSearch {
    Collider b;
    Frame frame; // the shape's, in the world
    Range range; // in that frame
    float reach; // how far it may drift before any triangle so far must be collided again
    bool any_fine;
    uint near_count;
    float near_gaps[MAX_NEAR_TRIANGLES];
    uint near[MAX_NEAR_TRIANGLES];
} MeshSearch;

// Triangles of one mesh that wait to be culled together.
typedef struct TriangleBatch {
    const global Shape *mesh;
    Frame at; // the shape's frame in the mesh's
    float margin;
    Span fine; // the proxies of its triangles that can be fine
    bool collides;
    uint count;
    Indices proxies;
} TriangleBatch;

INLINE void insert_near(MeshSearch *search, float gap, uint proxy) {
    uint i = search->near_count++;
    for (;
         i > 0 && (search->near_gaps[i - 1] > gap || (search->near_gaps[i - 1] == gap && search->near[i - 1] > proxy));
         i--) {
        search->near_gaps[i] = search->near_gaps[i - 1], search->near[i] = search->near[i - 1];
    }
    search->near_gaps[i] = gap, search->near[i] = proxy;
}

// Empties the batch. Returns false if too many triangles are near.
OUTLINE bool cull_batch(MeshSearch *search, TriangleBatch *batch, const global float4 *geometry) {
    Index proxies = LANE_NUMBERS < batch->count ? batch->proxies.all : (Index)batch->proxies.lane[0];
    Triangles triangles = triangles_seen_from(
        batch->at, geometry, batch->mesh->first_row + (proxies - batch->mesh->first_proxy) * TRIANGLE_ROWS);
    Cull cull = cull_triangles(&triangles, &search->b.convex,
                               (Range){search->range.motion, search->range.margin + batch->margin});
    Indices gaps = {as_index(cull.gap)}, far_gaps = {as_index(cull.is_out ? cull.gap : (Real)HUGE_LENGTH)};
    float least = HUGE_LENGTH;
    UNROLL FOR_EACH_LANE (lane) {
        least = min(least, as_float(far_gaps.lane[lane]));
    }
    search->reach = min(search->reach, reach_when_apart(least, batch->margin));
    uint bits = lane_bits(!cull.is_out) & ((1U << batch->count) - 1);
    batch->count = 0;
    if (search->near_count + popcount(bits) > MAX_NEAR_TRIANGLES) {
        return false;
    }
    for (; bits; bits &= bits - 1) {
        insert_near(search, as_float(gaps.lane[lowest_bit(bits)]), batch->proxies.lane[lowest_bit(bits)]);
    }
    return true;
}

// A share of the triangles: those whose AABBs, cut to the shape's, have their low corner in a box, and whose proxies
// end in certain bits.
typedef struct SearchCell {
    Aabb owned;
    uint proxy_mask, proxy_bits;
} SearchCell;

// The cell that `depth` halvings lead to. The bits of `path` choose the halves, from the highest.
INLINE SearchCell cell_at(Aabb bounds, ulong path, uint depth) {
    SearchCell cell = {aabb(-HUGE_LENGTH, HUGE_LENGTH), 0, 0};
    for (uint split = 0; split < depth; split++) {
        uint is_upper = path >> (depth - 1 - split) & 1;
        int3 is_cut = largest_axis(bounds.high - bounds.low) != 0;
        float3 middle = 0.5f * (bounds.low + bounds.high);
        if (split >= SPATIAL_SPLITS) {
            cell.proxy_mask |= 1U << (split - SPATIAL_SPLITS), cell.proxy_bits |= is_upper << (split - SPATIAL_SPLITS);
        } else if (is_upper) {
            bounds.low = is_cut ? middle : bounds.low, cell.owned.low = is_cut ? middle : cell.owned.low;
        } else {
            bounds.high = is_cut ? middle : bounds.high, cell.owned.high = is_cut ? middle : cell.owned.high;
        }
    }
    return cell;
}

// Walks the BVH to the next node with leaves that overlap the query and are shorter than `size`. Returns their bits.
INLINE uint next_small_leaves(BvhQuery *walk, const global BvhNode *nodes, float size, const global BvhNode **found) {
    float low[3], high[3];
    vstore3(walk->bounds.low, 0, low);
    vstore3(walk->bounds.high, 0, high);
    while (walk->top > 0) {
        const global BvhNode *node = *found = nodes + walk->stack[--walk->top];
        int8 overlaps = -1, is_small = -1;
        UNROLL for (int axis = 0; axis < 3; axis++) {
            overlaps &= (NODE_ROW(node->low[axis]) <= high[axis]) & (NODE_ROW(node->high[axis]) >= low[axis]);
            is_small &= NODE_ROW(node->high[axis]) - NODE_ROW(node->low[axis]) < size;
        }
        uint hits = eight_bits(overlaps), leaves = eight_bits(vload8(0, (const global int *)node->children) < 0);
        for (uint bits = hits & ~leaves; bits; bits &= bits - 1) {
            fetch_range(nodes + node->children[lowest_bit(bits)], sizeof(BvhNode));
            walk->stack[walk->top++] = node->children[lowest_bit(bits)];
        }
        if (hits & leaves & eight_bits(is_small)) {
            return hits & leaves & eight_bits(is_small);
        }
    }
    return 0;
}

// Starts an empty batch on another mesh.
OUTLINE void begin_mesh(const NarrowPhase *narrow, MeshSearch *search, const global Shape *mesh, TriangleBatch *batch) {
    const global Pose *pose = narrow->world.poses + mesh->body;
    const global Shape *shape = search->b.shape;
    batch->mesh = mesh, batch->at = frame_inv_mul(shape_frame(FRAME_OF(*pose), mesh), search->frame);
    batch->margin = speculative_margin(pose->reach) + speculative_margin(search->b.pose->reach);
    batch->fine = (Span){mesh->first_proxy + 1, mesh->piece_count - 1}; // see can_be_fine
    batch->collides =
        can_touch((PairFilter){narrow->filtered, narrow->tick->filtered_count}, mesh, shape, narrow->world.masses);
    search->any_fine |= !(mesh->flags & SHAPE_SENSOR) && should_collide(mesh, shape, narrow->world.masses);
}

INLINE bool cell_owns(const SearchCell *cell, const global Proxy *proxies, uint proxy, Aabb fat) {
    float3 corner = max(LOAD3(proxies[proxy].low), fat.low);
    return (proxy & cell->proxy_mask) == cell->proxy_bits && all(corner >= cell->owned.low) &&
           all(corner < cell->owned.high);
}

// Lists the cell's triangles that the shape is near. Returns false if they are too many.
INLINE bool find_near_triangles(const NarrowPhase *narrow, MeshSearch *search, ulong path, uint depth) {
    const CollisionWorld *world = &narrow->world;
    Aabb fat = AABB_OF(world->proxies[search->b.proxy]);
    float fine_size = FINE_FRACTION * longest_side(world->proxies + search->b.proxy);
    SearchCell cell = cell_at(fat, path, depth);
    TriangleBatch batch = {0};
    search->near_count = 0;
    BvhQuery walk;
    bvh_begin(&walk, aabb(max(fat.low, cell.owned.low), min(fat.high, cell.owned.high)), false);
    const global BvhNode *node;
    for (uint bits = 0; bits || (bits = next_small_leaves(&walk, world->nodes, fine_size, &node)); bits &= bits - 1) {
        uint proxy = node->children[lowest_bit(bits)] & ~BVH_LEAF;
        bool is_other_mesh = proxy - batch.fine.first >= batch.fine.count;
        if ((is_other_mesh && !can_be_fine(world->proxies + proxy)) ||
            (depth && !cell_owns(&cell, world->proxies, proxy, fat))) {
            continue;
        }
        if ((is_other_mesh || batch.count == LANES) && batch.count && !cull_batch(search, &batch, world->geometry)) {
            return false;
        }
        if (is_other_mesh) {
            begin_mesh(narrow, search, world->shapes + world->proxies[proxy].shape, &batch);
        }
        fetch_range(world->geometry + batch.mesh->first_row + (proxy - batch.mesh->first_proxy) * TRIANGLE_ROWS, 128);
        batch.proxies.lane[batch.count] = proxy;
        batch.count += batch.collides;
    }
    return !batch.count || cull_batch(search, &batch, world->geometry);
}

OUTLINE void collide_near_triangles(const NarrowPhase *narrow, MeshSearch *search, Clusters *clusters) {
    for (uint i = 0; i < search->near_count; i++) {
        uint proxy = search->near[i], body = narrow->world.shapes[narrow->world.proxies[proxy].shape].body;
        Collider a = collider_of(narrow, proxy, body);
        BuiltManifold built;
        build_manifold(&built, a, search->b, true, 0, narrow->tick, &narrow->world);
        search->reach = min(search->reach, built.reach);
        if (built.point_count) {
            Frame at = shape_frame(frame(0, built.b_in_a.rotation), search->b.shape);
            StaticPair shape = {.b = &search->b.convex, .at = at};
            add_to_clusters(clusters, &shape, &built.manifold, built.point_count, proxy, body);
        }
    }
}

// A cell with too many triangles is halved, so the work stays about linear in their number, with no list of them all.
INLINE void collide_fine_triangles(const NarrowPhase *narrow, MeshSearch *search, Clusters *clusters) {
    ulong path = 0;
    for (uint depth = 0;;) {
        if (!find_near_triangles(narrow, search, path, depth)) {
            depth++, path <<= 1;
            continue;
        }
        collide_near_triangles(narrow, search, clusters);
        for (; path & 1; path >>= 1) {
            depth--;
        }
        if (depth == 0) {
            return;
        }
        path |= 1;
    }
}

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

INLINE void begin_search(const NarrowPhase *narrow, uint proxy, MeshSearch *search, Clusters *clusters) {
    Collider b = collider_of(narrow, proxy, narrow->world.shapes[narrow->world.proxies[proxy].shape].body);
    SpinSweep sweep = sweep_of(b, narrow->tick->duration);
    search->b = b, search->frame = shape_frame(FRAME_OF(*b.pose), b.shape);
    search->range = (Range){inv_rotate_vec(search->frame.rotation, sweep.travel), sweep.spread};
    search->reach = HUGE_LENGTH, search->any_fine = false;
    clusters->count = 0;
    clusters->tolerance = 0.1f * speculative_margin(b.pose->reach);
    clusters->depth_scale = clusters->tolerance + sweep.spread;
    clusters->motion = norm(sweep.travel) + sweep.spread + 2 * speculative_margin(b.pose->reach);
}

// Returns whether the constraint graph changed.
OUTLINE bool refresh_group(const NarrowPhase *narrow, uint proxy, global uint *free_slots) {
    global MeshGroup *group = narrow->mesh_groups + narrow->world.proxies[proxy].shape;
    MeshSearch search;
    Clusters clusters;
    group->is_listed = 0;
    begin_search(narrow, proxy, &search, &clusters);
    collide_fine_triangles(narrow, &search, &clusters);
    uint slots[GROUP_SLOTS];
    for (uint rank = 0; rank < GROUP_SLOTS; rank++) {
        slots[rank] = group_slot(group, narrow->pairs, proxy, rank);
    }
    for (uint k = 0; k < clusters.count; k++) {
        reduce_cluster(&clusters, clusters.list + k, MAX_POINTS);
    }
    ClusterWarmStart warm_starts[GROUP_SLOTS] = {0};
    transfer_warm_starts(narrow, slots, &clusters, search.b.shape->body, warm_starts);
    bool changed = false;
    // A group lacks slots only after it has lost all its triangles.
    for (uint rank = 0; rank < GROUP_SLOTS; rank++) {
        const Cluster *cluster = rank < clusters.count ? clusters.list + rank : 0;
        if (!slots[rank]) {
            continue;
        }
        changed |= assign_slot(narrow, slots[rank], cluster, warm_starts[rank].colour, &search);
        if (cluster) {
            store_cluster(narrow, slots[rank], cluster, search.b, warm_starts + rank);
        } else if (!search.any_fine) {
            remove_pair(narrow, slots[rank], free_slots);
        }
    }
    if (clusters.count) {
        wake_touching(narrow, 0, search.b.shape->body);
    }
    return changed;
}

// Refreshes the groups that update_pairs has listed.
KERNEL update_mesh_groups(global Tick *tick, global Pair *pairs, global Pose *built_at,
                          global StoredManifold *manifolds, global BodyNode *graph, COLLISION_WORLD_PARAMETERS,
                          const global ulong *filtered, global AppendBufferHeader *device_events,
                          global MeshGroup *mesh_groups, global StaleWork *stale_work, global uint *free_slots) {
    NarrowPhase narrow = {tick,     pairs,         built_at,    manifolds, graph, COLLISION_WORLD,
                          filtered, device_events, mesh_groups, stale_work};
    bool changed = false;
    FOR_EACH (i, tick->stale_group_count) {
        changed |= refresh_group(&narrow, stale_work[i].group, free_slots);
    }
    if (changed) {
        tick->graph_changed = 1;
    }
}

#endif
