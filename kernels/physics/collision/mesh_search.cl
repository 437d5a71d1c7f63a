// Finds the fine triangles in one cell of a shape's fat AABB, and gathers their contacts with it into clusters. Smooth
// ground is collided in SIMD lanes. Any other triangle that is not culled is collided as a pair would be.
#pragma once

#include "kernels/physics/collision/narrow_phase.cl"
#include "kernels/physics/collision/smooth_triangles.cl"

#if DIMENSIONS == 3

// The most triangles that one work-item culls, and collides.
#define MAX_CULLED_TRIANGLES 2048
#define MAX_NEAR_TRIANGLES 128
// A cell is halved this many times in space. After that it is halved by the bits of its triangles' proxies.
#define SPATIAL_SPLITS 20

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

INLINE Triangles triangles_of(const TriangleBatch *batch, const global float4 *geometry) {
    Index proxies = LANE_NUMBERS < batch->count ? batch->proxies.all : (Index)batch->proxies.lane[0];
    return triangles_seen_from(batch->at, geometry,
                               batch->mesh->first_row + (proxies - batch->mesh->first_proxy) * TRIANGLE_ROWS);
}

// Returns false if too many triangles are near.
OUTLINE bool cull_batch(MeshSearch *search, TriangleBatch *batch, const global float4 *geometry) {
    Triangles triangles = triangles_of(batch, geometry);
    Cull cull = cull_triangles(&triangles, &search->b.convex,
                               (Range){search->range.motion, search->range.margin + batch->margin});
    Indices gaps = {as_index(cull.gap)}, far_gaps = {as_index(cull.is_out ? cull.gap : (Real)HUGE_LENGTH)};
    float least = HUGE_LENGTH;
    UNROLL FOR_EACH_LANE (lane) {
        least = min(least, as_float(far_gaps.lane[lane]));
    }
    search->reach = min(search->reach, reach_when_apart(least, batch->margin));
    uint bits = lane_bits(!cull.is_out) & ((1U << batch->count) - 1);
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

// A CPU waits on memory here, so it asks for several nodes, and many triangles, before it reads any.
#define NODES_AHEAD (ON_CPU ? 8 : 1)
#define TRIANGLES_AHEAD (ON_CPU ? 128 : 1)

typedef struct MeshWalk {
    Aabb bounds;
    uint top, taken, queued;
    uint queue[NODES_AHEAD];
    uint stack[NODES_AHEAD * BVH_STACK];
} MeshWalk;

// Walks the static BVH to the next node with triangles that overlap the bounds and are shorter than `size`. Returns
// their bits.
INLINE uint next_small_triangles(MeshWalk *walk, const global BvhNode *nodes, float size,
                                 const global BvhNode **found) {
    for (;;) {
        while (walk->top > 0 && walk->queued - walk->taken < NODES_AHEAD) {
            fetch_range(nodes + walk->stack[--walk->top], sizeof(BvhNode));
            walk->queue[walk->queued++ % NODES_AHEAD] = walk->stack[walk->top];
        }
        if (walk->taken == walk->queued) {
            return 0;
        }
        const global BvhNode *node = *found = nodes + walk->queue[walk->taken++ % NODES_AHEAD];
        uint hits = children_overlapping(node, walk->bounds),
             leaves = eight_bits(vload8(0, (const global int *)node->children) < 0);
        for (uint bits = hits & ~leaves; bits; bits &= bits - 1) {
            walk->stack[walk->top++] = node->children[lowest_bit(bits)];
        }
        int8 is_fine = vload8(0, node->meshes) != 0;
        UNROLL for (int axis = 0; axis < 3; axis++) {
            is_fine &= NODE_ROW(node->high[axis]) - NODE_ROW(node->low[axis]) < size;
        }
        if (hits & leaves & eight_bits(is_fine)) {
            return hits & leaves & eight_bits(is_fine);
        }
    }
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

INLINE bool cell_owns(const SearchCell *cell, const global BvhNode *node, uint child, Aabb fat) {
    float3 corner = max((float3)(node->low[0][child], node->low[1][child], node->low[2][child]), fat.low);
    return (node->children[child] & cell->proxy_mask) == cell->proxy_bits && all(corner >= cell->owned.low) &&
           all(corner < cell->owned.high);
}

// Culls triangles of the batch's mesh. Returns false if too many are near.
INLINE bool cull_listed(MeshSearch *search, TriangleBatch *batch, const uint *proxies, uint count,
                        const global float4 *geometry) {
    FOR_LANE_GROUPS (first, count) {
        batch->count = min(count - first, (uint)LANES);
        FOR_EACH_LANE (lane) {
            batch->proxies.lane[lane] = proxies[first + lane];
        }
        if (!cull_batch(search, batch, geometry)) {
            return false;
        }
    }
    return true;
}

// Lists the cell's triangles that the shape is near. Returns false if they are too many.
INLINE bool find_near_triangles(const NarrowPhase *narrow, MeshSearch *search, ulong path, uint depth) {
    const CollisionWorld *world = &narrow->world;
    Aabb fat = AABB_OF(world->proxies[search->b.proxy]);
    float fine_size = FINE_FRACTION * longest_side(world->proxies + search->b.proxy);
    SearchCell cell = cell_at(fat, path, depth);
    TriangleBatch batch = {0};
    uint listed[TRIANGLES_AHEAD], count = 0, culled = 0;
    search->near_count = 0;
    MeshWalk walk;
    walk.bounds = aabb(max(fat.low, cell.owned.low), min(fat.high, cell.owned.high));
    walk.stack[0] = TREE_STATIC, walk.top = 1, walk.taken = walk.queued = 0;
    const global BvhNode *node;
    for (uint bits = 0; bits || (bits = next_small_triangles(&walk, world->nodes, fine_size, &node));
         bits &= bits - 1) {
        uint child = lowest_bit(bits), proxy = node->children[child] & ~BVH_LEAF;
        if (depth && !cell_owns(&cell, node, child, fat)) {
            continue;
        }
        if (++culled > MAX_CULLED_TRIANGLES) {
            return false;
        }
        bool is_other_mesh = proxy - batch.fine.first >= batch.fine.count;
        if (is_other_mesh || count == TRIANGLES_AHEAD) {
            if (!cull_listed(search, &batch, listed, count, world->geometry)) {
                return false;
            }
            count = 0;
        }
        if (is_other_mesh) {
            begin_mesh(narrow, search, world->shapes + node->meshes[child], &batch);
        }
        const global float4 *rows =
            world->geometry + batch.mesh->first_row + (proxy - batch.mesh->first_proxy) * TRIANGLE_ROWS;
        fetch_early(rows);
        fetch_early(rows + TRIANGLE_FRONT_ROW);
        listed[count] = proxy, count += batch.collides;
    }
    return cull_listed(search, &batch, listed, count, world->geometry);
}

// The shape as merge_clusters takes it, for clusters with this body.
INLINE StaticPair shape_beside(const NarrowPhase *narrow, const MeshSearch *search, uint body) {
    float4 rotation =
        rotation_mul(inverse_rotation(LOAD4(narrow->world.poses[body].rotation)), LOAD4(search->b.pose->rotation));
    return (StaticPair){.b = &search->b.convex, .at = shape_frame(frame(0, rotation), search->b.shape)};
}

// Returns the bits of the triangles that it has collided.
OUTLINE uint collide_smooth_batch(const NarrowPhase *narrow, MeshSearch *search, const TriangleBatch *batch,
                                  Clusters *clusters) {
    float drift = DRIFT_FRACTION * batch->margin;
    GroundedShape shape = {.range = {search->range.motion, search->range.margin + batch->margin},
                           .up = inv_rotate_vec(search->frame.rotation, normalize_or(-LOAD3(narrow->tick->gravity), 0)),
                           .core_radius = search->b.shape->core_radius,
                           .max_error = drift};
    polytope_of(&search->b.convex, &shape.polytope);
    SurfacePoints list;
    list.clusters = clusters, list.body = batch->mesh->body, list.shape = shape_beside(narrow, search, list.body);
    list.proxies = batch->proxies, list.motion = search->range.motion, list.any_shifted = false, list.count = 0;
    Triangles triangles = triangles_of(batch, narrow->world.geometry);
    uint taken = collide_smooth_triangles(&list, &triangles, &search->b.convex, &shape, LANE_NUMBERS < batch->count);
    search->reach = taken ? min(search->reach, list.any_shifted ? 0 : drift) : search->reach;
    return taken;
}

OUTLINE void collide_triangle(const NarrowPhase *narrow, MeshSearch *search, uint proxy, uint body,
                              Clusters *clusters) {
    BuiltManifold built;
    build_manifold(&built, collider_of(narrow, proxy, body), search->b, true, 0, narrow->tick, &narrow->world);
    // A contact that was left to a neighbour has no reach, which would have the whole group collided in every tick.
    search->reach = min(search->reach, built.point_count ? built.reach : max(built.reach, 0.25f * clusters->tolerance));
    if (built.point_count) {
        StaticPair shape = shape_beside(narrow, search, body);
        add_to_clusters(clusters, &shape, &built.manifold, built.point_count, proxy, body);
    }
}

INLINE void collide_near_triangles(const NarrowPhase *narrow, MeshSearch *search, Clusters *clusters) {
    const CollisionWorld *world = &narrow->world;
    bool is_polytope = search->b.convex.kind == SHAPE_BOX || search->b.convex.kind == SHAPE_HULL;
    TriangleBatch batch = {0};
    for (uint i = 0; i < search->near_count;) {
        if (search->near[i] - batch.fine.first >= batch.fine.count) {
            begin_mesh(narrow, search, world->shapes + world->proxies[search->near[i]].shape, &batch);
        }
        batch.count = 0;
        do {
            batch.proxies.lane[batch.count++] = search->near[i++];
        } while (batch.count < LANES && i < search->near_count &&
                 search->near[i] - batch.fine.first < batch.fine.count);
        uint taken = is_polytope ? collide_smooth_batch(narrow, search, &batch, clusters) : 0;
        for (uint bits = ((1U << batch.count) - 1) & ~taken; bits; bits &= bits - 1) {
            collide_triangle(narrow, search, batch.proxies.lane[lowest_bit(bits)], batch.mesh->body, clusters);
        }
    }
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

#endif
