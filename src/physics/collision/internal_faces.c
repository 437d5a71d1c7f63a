// Finds the faces of static boxes that static neighbours cover, so that nothing catches on their internal edges.
#include "physics/collision/box_tree.h"
#include "physics/physics_internal.h"
#include "physics/pose.h"

// A face that needs more clipping than this counts as not covered.
enum { PATCH_CORNERS = 16, MAX_PATCHES = 64, MAX_CUTS = 1 << 14 };

// A convex polygon in a face, relative to its box's centre.
typedef struct Patch {
    uint32_t count;
    vec3s corners[PATCH_CORNERS];
} Patch;

// Tests one face of a box. A neighbour covers a point only if it also contains the point `depth` further out. Otherwise
// a ramp that leads down from an edge would hide that edge, which is a real one.
typedef struct CoverTest {
    const BoxTree *tree;
    const StaticBox *box;
    vec3s depth;
    float tolerance;
} CoverTest;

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

// A neighbour that covers the point, and collides with everything that the box does. The lowest shape index wins, so
// that the result does not depend on the tree's order.
static const StaticBox *covering_neighbour(const CoverTest *test, vec3s point) {
    const StaticBox *box = test->box, *found = NULL;
    vec3s outside = glms_vec3_add(glms_vec3_add(box->centre, point), test->depth);
    BoxQuery query;
    box_query_begin(&query, test->tree, (Aabb){outside, outside});
    for (const StaticBox *other; (other = box_query_next(&query));) {
        bool covers = other != box && !(box->layers & ~other->layers) &&
                      !(box->collides_with & ~other->collides_with) && (!other->group || other->group == box->group) &&
                      (!found || other->shape < found->shape);
        for (int face = 0; covers && face < 6; face++) {
            covers = signed_distance(cover_plane(test, other, face), point) <= 0;
        }
        found = covers ? other : found;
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
        const StaticBox *neighbour = covering_neighbour(test, patch_centre(&patch));
        for (int face = 0; face < 6; face++) {
            if (!neighbour || count == MAX_PATCHES) {
                return false;
            }
            // Cut a little more than is covered, so that the centre of a sliver cannot lie in this neighbour again.
            vec4s plane = cover_plane(test, neighbour, face);
            plane.w += test->tolerance / 4;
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

static uint32_t covered_parts(const BoxTree *tree, const StaticBox *box, int face_count) {
    float depth = fminf(RIM_WIDTH, 2 * glms_vec3_min(box->half_size));
    CoverTest test = {.tree = tree, .box = box, .tolerance = fminf(depth / 40 + rounding_error(box), depth / 4)};
    uint32_t covered = 0;
    for (int face = 0; face < face_count; face++) {
        test.depth = glms_vec3_scale(box->axes[face / 2], face % 2 ? depth : -depth);
        Patch patch = patch_of(box, face, face);
        covered |= is_covered(&test, &patch) ? INTERNAL_FACE(face) : 0;
        for (int other = 0; other < face_count && !(covered & INTERNAL_FACE(face)); other++) {
            if (other / 2 != face / 2) {
                patch = patch_of(box, face, other);
                covered |= is_covered(&test, &patch) ? INTERNAL_RIM(face, other) : 0;
            }
        }
    }
    return covered;
}

static StaticBox static_box_of(const Physics *physics, uint32_t index) {
    const Shape *shape = shape_at(physics, index);
    if (shape->kind != SHAPE_BOX || shape->flags & SHAPE_SENSOR ||
        physics->bodies.items[shape->body].def.type != KEEL_STATIC) {
        return (StaticBox){0};
    }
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

typedef ARRAY(Aabb) AabbList;

// Updates the static boxes, and lists the old and the new AABB of each that changed.
static bool find_changes(Physics *physics, AabbList *changes) {
    for (uint32_t i = 1; i < physics->shapes.count; i++) {
        StaticBox now = static_box_of(physics, i), *was = &physics->static_boxes.items[i];
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): there is no padding, and -0 may count as a change
        if (memcmp(&now, was, sizeof now) != 0) {
            if ((was->shape && !ARRAY_PUSH(*changes, was->bounds)) ||
                (now.shape && !ARRAY_PUSH(*changes, now.bounds))) {
                return false;
            }
            *was = now;
        }
    }
    return true;
}

// The AABB of the boxes near a change. All their neighbours overlap it.
static Aabb affected_region(const StaticBox *boxes, uint32_t count, const AabbList *changes) {
    Aabb changed = EMPTY_AABB, region = EMPTY_AABB;
    for (uint32_t i = 0; i < changes->count; i++) {
        changed = aabb_union(changed, changes->items[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (boxes[i].shape && aabb_overlap(&boxes[i].bounds, &changed)) {
            region = aabb_union(region, boxes[i].bounds);
        }
    }
    return region;
}

static bool update_near_changes(Physics *physics, const AabbList *changes) {
    const StaticBox *boxes = physics->static_boxes.items;
    uint32_t count = physics->static_boxes.count;
    BoxTree tree = {0};
    bool *is_done = NEW(bool, count);
    bool ok = is_done && box_tree_build(&tree, boxes, count, affected_region(boxes, count, changes));
    for (uint32_t i = 0; ok && i < changes->count; i++) {
        BoxQuery query;
        box_query_begin(&query, &tree, changes->items[i]);
        for (const StaticBox *box; (box = box_query_next(&query));) {
            if (is_done[box->shape]) {
                continue;
            }
            is_done[box->shape] = true;
            uint32_t covered = covered_parts(&tree, box, 2 * (int)physics->dimensions);
            if (covered != shape_at(physics, box->shape)->internal) {
                ((Shape *)table_edit(&physics->shapes, box->shape))->internal = covered;
            }
        }
    }
    free(is_done);
    free(tree.items);
    return ok;
}

bool internal_faces_update(Physics *physics) {
    if (!physics->trees[TREE_STATIC].is_edited) {
        return true;
    }
    AabbList changes = {0};
    physics->static_boxes.count = MAX(physics->static_boxes.count, physics->shapes.count);
    bool ok = ARRAY_RESERVE(physics->static_boxes, physics->static_boxes.count) && find_changes(physics, &changes) &&
              (changes.count == 0 || update_near_changes(physics, &changes));
    free(changes.items);
    if (!ok) { // the next update then looks at every box
        free(physics->static_boxes.items);
        memset(&physics->static_boxes, 0, sizeof physics->static_boxes);
    }
    return ok;
}
