// Finds the faces of static boxes that static neighbours cover, so that nothing catches on their internal edges.
#include "base/hash.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

// A face that needs more clipping than this counts as not covered.
enum { PATCH_CORNERS = 16, MAX_PATCHES = 64, MAX_CUTS = 1 << 14 };

// A box with more neighbours than this searches the tree for each point, instead of a list of them.
enum { MAX_NEIGHBOURS = 32 };
enum { CACHED_BOXES = 256 };
// When most boxes are marked, this many that lie together share one search of the tree, if it finds few enough.
enum { BOXES_PER_SEARCH = 16, MAX_NEARBY = 96 };

// A solid static box in world space. In 2D it is given a depth, so that the same code serves.
typedef struct StaticBox {
    uint32_t shape; // 0 for none
    uint32_t layers, collides_with, group;
    vec3s centre, half_size, axes[3];
    Aabb bounds; // grown, so that it overlaps the AABB of any box that touches this one
} StaticBox;

// A convex polygon in a face, relative to its box's centre.
typedef struct Patch {
    uint32_t count;
    vec3s corners[PATCH_CORNERS];
} Patch;

// Tests one face of a box. A neighbour covers a point only if it also contains the point `depth` further out. Otherwise
// a ramp that leads down from an edge would hide that edge, which is a real one.
typedef struct CoverTest {
    const Physics *physics;
    const StaticBox *box;
    vec3s depth;
    float tolerance;
    bool has_list;
    uint32_t count;
    const StaticBox *list[MAX_NEIGHBOURS]; // the neighbours that reach past the face
} CoverTest;

static bool is_static_box(const Physics *physics, uint32_t proxy) {
    const ProxyRecord *record = &physics->proxies.items[proxy];
    const Shape *shape = shape_at(physics, record->shape);
    return record->tree == TREE_STATIC && shape->kind == SHAPE_BOX && !(shape->flags & SHAPE_SENSOR);
}

static StaticBox static_box_of(const Physics *physics, uint32_t proxy) {
    uint32_t index = physics->proxies.items[proxy].shape;
    const Shape *shape = shape_at(physics, index);
    Pose body = physics->bodies.items[shape->body].placed;
    mat3s axes = glms_quat_mat3(glms_quat_mul(quat_load(body.rotation), quat_load(shape->rotation)));
    StaticBox box = {.shape = index,
                     .layers = shape->layers,
                     .collides_with = shape->collides_with,
                     .group = shape->group,
                     .centre = pose_apply(body, vec3_load(shape->position)),
                     .half_size = vec3_load(shape->half_size)};
    box.half_size.z = physics->dimensions == 3 ? box.half_size.z : 1;
    vec3s extent = glms_vec3_broadcast(RIM_WIDTH / 2);
    for (int axis = 0; axis < 3; axis++) {
        box.axes[axis] = axes.col[axis];
        extent = glms_vec3_muladds(glms_vec3_abs(axes.col[axis]), box.half_size.raw[axis], extent);
    }
    box.bounds = (Aabb){glms_vec3_sub(box.centre, extent), glms_vec3_add(box.centre, extent)};
    return box;
}

// The points that the neighbour covers are those below all six of these planes.
static vec4s cover_plane(const CoverTest *test, const StaticBox *neighbour, int face) {
    vec3s normal = glms_vec3_scale(neighbour->axes[face / 2], face % 2 ? 1 : -1);
    float centre = glms_vec3_dot(normal, glms_vec3_sub(neighbour->centre, test->box->centre));
    return glms_vec4(normal, centre + neighbour->half_size.raw[face / 2] + test->tolerance -
                                 fmaxf(0, glms_vec3_dot(normal, test->depth)));
}

static float signed_distance(vec4s plane, vec3s point) {
    return glms_vec3_dot(glms_vec3(plane), point) - plane.w;
}

// Whether `other` collides with everything that the box does.
static bool can_stand_in(const StaticBox *box, const StaticBox *other) {
    return !(box->layers & ~other->layers) && !(box->collides_with & ~other->collides_with) &&
           (!other->group || other->group == box->group);
}

// Takes `other` if it covers the point. The lowest shape index wins, so that the result does not depend on the tree's
// order.
static void consider_neighbour(const CoverTest *test, vec3s point, const StaticBox *other, StaticBox *found) {
    bool covers = other->shape != test->box->shape && can_stand_in(test->box, other) &&
                  (!found->shape || other->shape < found->shape);
    for (int face = 0; covers && face < 6; face++) {
        covers = signed_distance(cover_plane(test, other, face), point) <= 0;
    }
    if (covers) {
        *found = *other;
    }
}

static StaticBox covering_neighbour(const CoverTest *test, vec3s point) {
    StaticBox found = {0};
    vec3s outside = glms_vec3_add(glms_vec3_add(test->box->centre, point), test->depth);
    Aabb region = {outside, outside};
    if (test->has_list) {
        for (uint32_t i = 0; i < test->count; i++) {
            if (aabb_overlap(&test->list[i]->bounds, &region)) {
                consider_neighbour(test, point, test->list[i], &found);
            }
        }
        return found;
    }
    BoxQuery query;
    box_query_begin(&query, &test->physics->static_boxes, region);
    for (uint32_t proxy; (proxy = box_query_next(&query));) {
        StaticBox other = static_box_of(test->physics, proxy);
        consider_neighbour(test, point, &other, &found);
    }
    return found;
}

static bool add_corner(Patch *patch, vec3s corner) {
    if (patch->count == PATCH_CORNERS) {
        return false;
    }
    patch->corners[patch->count++] = corner;
    return true;
}

// Sutherland-Hodgman clipping that keeps both halves: `patch` becomes the part below the plane.
static bool split_patch(Patch *patch, vec4s plane, Patch *above) {
    Patch whole = *patch;
    patch->count = above->count = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < whole.count; i++) {
        vec3s from = whole.corners[i], to = whole.corners[(i + 1) % whole.count];
        float start = signed_distance(plane, from), end = signed_distance(plane, to);
        ok = add_corner(start > 0 ? above : patch, from);
        if ((start > 0) != (end > 0)) {
            vec3s crossing = glms_vec3_lerp(from, to, start / (start - end));
            ok = ok && add_corner(above, crossing) && add_corner(patch, crossing);
        }
    }
    return ok;
}

static bool is_below(const Patch *patch, vec4s plane) {
    for (uint32_t i = 0; i < patch->count; i++) {
        if (signed_distance(plane, patch->corners[i]) > 0) {
            return false;
        }
    }
    return true;
}

static vec3s patch_centre(const Patch *patch) {
    vec3s sum = GLMS_VEC3_ZERO_INIT;
    for (uint32_t i = 0; i < patch->count; i++) {
        sum = glms_vec3_add(sum, patch->corners[i]);
    }
    return glms_vec3_divs(sum, (float)patch->count);
}

// Repeatedly subtracts the neighbour that covers the centre of a remaining patch, until none remains or a centre is
// uncovered.
static bool is_covered(const CoverTest *test, const Patch *whole) {
    Patch remaining[MAX_PATCHES];
    remaining[0] = *whole;
    uint32_t count = 1;
    for (int cuts = 0; count > 0 && cuts < MAX_CUTS; cuts++) {
        Patch patch = remaining[--count];
        StaticBox neighbour = covering_neighbour(test, patch_centre(&patch));
        for (int face = 0; face < 6; face++) {
            if (!neighbour.shape || count == MAX_PATCHES) {
                return false;
            }
            // Cut a little more than is covered, so that the centre of a sliver cannot lie in this neighbour again.
            vec4s plane = cover_plane(test, &neighbour, face);
            plane.w += test->tolerance / 4;
            if (is_below(&patch, plane)) {
                continue;
            }
            if (!split_patch(&patch, plane, &remaining[count])) {
                return false;
            }
            count += remaining[count].count > 0;
        }
    }
    return count == 0;
}

// The whole face if `other` is on the same axis, and otherwise the face's rim: the strip along its edge with `other`.
static Patch patch_of(const StaticBox *box, int face, int other) {
    vec3s low = glms_vec3_negate(box->half_size), high = box->half_size;
    (face % 2 ? &low : &high)->raw[face / 2] *= -1;
    if (other / 2 != face / 2) {
        float half = box->half_size.raw[other / 2], inner = fmaxf(half - RIM_WIDTH, -half);
        (other % 2 ? &low : &high)->raw[other / 2] = other % 2 ? inner : -inner;
    }
    Patch patch = {.count = 4};
    for (int corner = 0; corner < 4; corner++) {
        for (int k = 0; k < 3; k++) {
            int axis = (face / 2 + k) % 3;
            float along = ((corner + k) & 2 ? high : low).raw[axis];
            patch.corners[corner] = glms_vec3_muladds(box->axes[axis], along, patch.corners[corner]);
        }
    }
    return patch;
}

static float rounding_error(const StaticBox *box) {
    return 4e-7F * (glms_vec3_norm(box->centre) + glms_vec3_norm(box->half_size));
}

// A neighbour, and how it lies to the box.
typedef struct Neighbour {
    StaticBox box;
    float cosines[3][3];              // between each axis of the box and each of its own
    float along_box[3], along_own[3]; // its centre from the box's, along those axes
    float extents[3];                 // along the box's axes, grown by the tolerance
} Neighbour;

static void measure_neighbour(const CoverTest *test, Neighbour *neighbour) {
    const StaticBox *box = test->box, *other = &neighbour->box;
    vec3s between = glms_vec3_sub(other->centre, box->centre);
    for (int i = 0; i < 3; i++) {
        neighbour->along_box[i] = glms_vec3_dot(box->axes[i], between);
        neighbour->along_own[i] = glms_vec3_dot(other->axes[i], between);
        neighbour->extents[i] = 0;
        for (int k = 0; k < 3; k++) {
            neighbour->cosines[i][k] = glms_vec3_dot(box->axes[i], other->axes[k]);
            neighbour->extents[i] += fabsf(neighbour->cosines[i][k]) * (other->half_size.raw[k] + test->tolerance);
        }
    }
}

// Whether it reaches at least half the depth past the face. Most neighbours do not, so cannot cover any of it.
static bool reaches_past(const StaticBox *box, const Neighbour *neighbour, int face, float depth) {
    float centre = face % 2 ? neighbour->along_box[face / 2] : -neighbour->along_box[face / 2];
    return centre + neighbour->extents[face / 2] >= box->half_size.raw[face / 2] + depth / 2;
}

// Whether it covers the whole face alone, as a flush tile does. That needs no clipping.
static bool covers_face(const CoverTest *test, const Neighbour *neighbour, int face, float depth) {
    const float *half = test->box->half_size.raw;
    int axis = face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
    for (int k = 0; k < 3; k++) {
        float slope = face % 2 ? neighbour->cosines[axis][k] : -neighbour->cosines[axis][k];
        float middle = slope * (half[axis] + depth / 2) - neighbour->along_own[k];
        float spread = fabsf(slope) * depth / 2 + fabsf(neighbour->cosines[u][k]) * half[u] +
                       fabsf(neighbour->cosines[v][k]) * half[v];
        if (fabsf(middle) + spread > neighbour->box.half_size.raw[k] + test->tolerance) {
            return false;
        }
    }
    return true;
}

static uint32_t covered_parts_of_face(const CoverTest *test, int face) {
    Patch patch = patch_of(test->box, face, face);
    if (is_covered(test, &patch)) {
        return INTERNAL_FACE(face);
    }
    uint32_t covered = 0;
    for (int other = 0; other < 2 * (int)test->physics->dimensions; other++) {
        if (other / 2 != face / 2) {
            patch = patch_of(test->box, face, other);
            covered |= is_covered(test, &patch) ? INTERNAL_RIM(face, other) : 0;
        }
    }
    return covered;
}

// Each box is the neighbour of several others.
typedef struct BoxCache {
    uint32_t proxies[CACHED_BOXES];
    StaticBox boxes[CACHED_BOXES];
    uint32_t nearby_count; // 0 if each box must search for itself
    StaticBox nearby[MAX_NEARBY];
} BoxCache;

static const StaticBox *cached_box(const Physics *physics, BoxCache *cache, uint32_t proxy) {
    uint32_t place = (proxy * 0x9e3779b1U >> 16) % CACHED_BOXES;
    if (cache->proxies[place] != proxy) {
        cache->proxies[place] = proxy;
        cache->boxes[place] = static_box_of(physics, proxy);
    }
    return &cache->boxes[place];
}

static void search_for_all(const Physics *physics, BoxCache *cache, const BoxNode *nodes, uint32_t count) {
    Aabb all = nodes[0].bounds;
    for (uint32_t i = 1; i < count; i++) {
        all = (Aabb){glms_vec3_minv(all.low, nodes[i].bounds.low), glms_vec3_maxv(all.high, nodes[i].bounds.high)};
    }
    BoxQuery query;
    box_query_begin(&query, &physics->static_boxes, all);
    uint32_t proxies[MAX_NEARBY + 1], found = 0;
    while (found <= MAX_NEARBY && (proxies[found] = box_query_next(&query))) {
        found++;
    }
    cache->nearby_count = found <= MAX_NEARBY ? found : 0;
    for (uint32_t i = 0; i < cache->nearby_count; i++) {
        cache->nearby[i] = *cached_box(physics, cache, proxies[i]);
    }
}

// Stops at one more than MAX_NEIGHBOURS.
static uint32_t find_neighbours(const CoverTest *test, BoxCache *cache, uint32_t proxy, Neighbour *neighbours) {
    uint32_t count = 0;
    for (uint32_t i = 0; count <= MAX_NEIGHBOURS && i < cache->nearby_count; i++) {
        if (aabb_overlap(&cache->nearby[i].bounds, &test->box->bounds) && cache->nearby[i].shape != test->box->shape) {
            neighbours[count].box = cache->nearby[i];
            measure_neighbour(test, &neighbours[count++]);
        }
    }
    if (cache->nearby_count) {
        return count;
    }
    BoxQuery query;
    box_query_begin(&query, &test->physics->static_boxes, test->box->bounds);
    for (uint32_t other; count <= MAX_NEIGHBOURS && (other = box_query_next(&query));) {
        if (other != proxy) {
            neighbours[count].box = *cached_box(test->physics, cache, other);
            measure_neighbour(test, &neighbours[count++]);
        }
    }
    return count;
}

static uint32_t covered_parts(const Physics *physics, BoxCache *cache, uint32_t proxy) {
    StaticBox box = *cached_box(physics, cache, proxy);
    float depth = fminf(RIM_WIDTH, 2 * glms_vec3_min(box.half_size));
    CoverTest test = {
        .physics = physics, .box = &box, .tolerance = fminf(depth / 40 + rounding_error(&box), depth / 4)};
    Neighbour neighbours[MAX_NEIGHBOURS + 1];
    uint32_t count = find_neighbours(&test, cache, proxy, neighbours), covered = 0;
    test.has_list = count <= MAX_NEIGHBOURS;
    for (int face = 0; face < 2 * (int)physics->dimensions; face++) {
        bool is_hidden = false;
        test.count = 0;
        for (uint32_t i = 0; test.has_list && !is_hidden && i < count; i++) {
            if (reaches_past(&box, &neighbours[i], face, depth) && can_stand_in(&box, &neighbours[i].box)) {
                test.list[test.count++] = &neighbours[i].box;
                is_hidden = covers_face(&test, &neighbours[i], face, depth);
            }
        }
        if (is_hidden) {
            covered |= INTERNAL_FACE(face);
        } else if (test.count || !test.has_list) {
            test.depth = glms_vec3_scale(box.axes[face / 2], face % 2 ? depth : -depth);
            covered |= covered_parts_of_face(&test, face);
        }
    }
    return covered;
}

static void mark_box(Physics *physics, uint32_t proxy) {
    if (!physics->proxies.items[proxy].needs_faces) {
        physics->proxies.items[proxy].needs_faces = true;
        physics->marked_boxes.items[physics->marked_boxes.count++] = proxy;
    }
}

static void mark_boxes_near(Physics *physics, Aabb region) {
    BoxQuery query;
    box_query_begin(&query, &physics->static_boxes, region);
    for (uint32_t proxy; (proxy = box_query_next(&query));) {
        mark_box(physics, proxy);
    }
}

static uint64_t digest_of(const StaticBox *box) {
    return hash_checksum((const char *)box, sizeof *box);
}

// Brings the tree up to date for one proxy, and marks the boxes whose faces that may change.
static void take_edit(Physics *physics, uint32_t proxy) {
    const BoxNode *old = box_tree_find(&physics->static_boxes, proxy);
    StaticBox box = is_static_box(physics, proxy) ? static_box_of(physics, proxy) : (StaticBox){0};
    if (box.shape) {
        mark_box(physics, proxy);
    }
    if (old && old->digest == digest_of(&box)) {
        return;
    }
    if (old) {
        box_tree_remove(&physics->static_boxes, proxy);
        mark_boxes_near(physics, old->bounds);
    }
    if (box.shape) {
        mark_boxes_near(physics, box.bounds);
        box_tree_add(&physics->static_boxes, proxy, box.bounds, digest_of(&box));
    }
}

static void update_if_marked(Physics *physics, BoxCache *cache, uint32_t proxy) {
    ProxyRecord *record = &physics->proxies.items[proxy];
    if (record->needs_faces && box_tree_find(&physics->static_boxes, proxy)) {
        uint32_t covered = covered_parts(physics, cache, proxy);
        if (covered != shape_at(physics, record->shape)->internal) {
            ((Shape *)table_edit(&physics->shapes, record->shape))->internal = covered;
        }
    }
    record->needs_faces = false;
}

static void update_marked_boxes(Physics *physics) {
    const BoxTree *tree = &physics->static_boxes;
    BoxCache cache;
    memset(cache.proxies, 0, sizeof cache.proxies);
    // When most are marked, the tree's order brings neighbours together, whatever order they were added in.
    for (uint32_t i = 0; physics->marked_boxes.count > tree->nodes.count / 4 && i < tree->nodes.count; i++) {
        if (i % BOXES_PER_SEARCH == 0) {
            search_for_all(physics, &cache, tree->nodes.items + i, MIN(BOXES_PER_SEARCH, tree->nodes.count - i));
        }
        update_if_marked(physics, &cache, tree->nodes.items[i].item);
    }
    cache.nearby_count = 0;
    while (physics->marked_boxes.count) {
        update_if_marked(physics, &cache, physics->marked_boxes.items[--physics->marked_boxes.count]);
    }
}

bool internal_faces_update(Physics *physics) {
    if (!physics->trees[TREE_STATIC].is_edited) {
        return true;
    }
    BoxTree *tree = &physics->static_boxes;
    const ProxyEdit *edits = physics->proxy_edits.items;
    uint32_t boxes = 0;
    for (uint32_t i = 0; i < physics->proxy_edits.count; i++) {
        boxes += is_static_box(physics, edits[i].proxy);
    }
    if ((boxes && !box_tree_reserve(tree, boxes, id_pool_end(&physics->proxy_ids))) ||
        !ARRAY_RESERVE(physics->marked_boxes, (size_t)tree->nodes.count + boxes)) {
        return false;
    }
    box_tree_settle(tree); // after internal_faces_reload
    for (uint32_t i = 0; i < physics->proxy_edits.count; i++) {
        if (physics->proxies.items[edits[i].proxy].tree == TREE_STATIC) {
            take_edit(physics, edits[i].proxy);
        }
    }
    box_tree_settle(tree);
    update_marked_boxes(physics);
    return true;
}

bool internal_faces_reload(Physics *physics) {
    uint32_t proxy_end = id_pool_end(&physics->proxy_ids);
    box_tree_free(&physics->static_boxes);
    for (uint32_t proxy = 1; proxy < proxy_end; proxy++) {
        if (is_static_box(physics, proxy)) {
            if (!box_tree_reserve(&physics->static_boxes, 1, proxy_end)) {
                return false;
            }
            StaticBox box = static_box_of(physics, proxy);
            box_tree_add(&physics->static_boxes, proxy, box.bounds, digest_of(&box));
        }
    }
    return true;
}
