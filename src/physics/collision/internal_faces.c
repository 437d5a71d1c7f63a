#include "physics/collision/internal_faces.h"

#include "physics/physics_internal.h"
#include "physics/shape/geometry_cache.h"

// A face that is cut up more than this stays open.
enum { PATCH_CORNERS = 16, MAX_PATCHES = 64, MAX_CUTS = 1 << 14 };

// A convex part of a face, from its block's centre.
typedef struct Patch {
    uint32_t count;
    vec3s corners[PATCH_CORNERS];
} Patch;

// A neighbour covers a point only if it also holds the point `depth` further out. Otherwise a ramp that leads down from
// an edge would hide that edge, which is a real one.
typedef struct Question {
    const BlockTree *tree;
    const Block *block;
    vec3s depth;
    float tolerance;
} Question;

// The points that the neighbour covers are those below all six of these planes.
static vec4s cover_plane(const Question *question, const Block *neighbour, int face) {
    vec3s normal = glms_vec3_scale(neighbour->axes[face / 2], face % 2 ? 1 : -1);
    float centre = glms_vec3_dot(normal, glms_vec3_sub(neighbour->centre, question->block->centre));
    return glms_vec4(normal, centre + neighbour->half_size.raw[face / 2] + question->tolerance -
                                 fmaxf(0, glms_vec3_dot(normal, question->depth)));
}

static float height_over(vec4s plane, vec3s point) {
    return glms_vec3_dot(glms_vec3(plane), point) - plane.w;
}

// It must stop whatever the block stops. The lowest is chosen, so that the tree's order never shows.
static const Block *neighbour_over(const Question *question, vec3s point) {
    const Block *block = question->block, *found = NULL;
    vec3s outside = glms_vec3_add(glms_vec3_add(block->centre, point), question->depth);
    BlockSearch search;
    block_search_begin(&search, question->tree, (Span3){outside, outside});
    for (const Block *other; (other = block_search_next(&search));) {
        bool covers = other != block && !(block->layers & ~other->layers) &&
                      !(block->collides_with & ~other->collides_with) && (!found || other->shape < found->shape);
        for (int face = 0; covers && face < 6; face++) {
            covers = height_over(cover_plane(question, other, face), point) <= 0;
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

// Leaves in the patch what is below the plane.
static bool split_patch(Patch *patch, vec4s plane, Patch *above) {
    Patch whole = *patch;
    patch->count = above->count = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < whole.count; i++) {
        vec3s from = whole.corners[i], to = whole.corners[(i + 1) % whole.count];
        float start = height_over(plane, from), end = height_over(plane, to);
        ok = add_corner(start > 0 ? above : patch, from);
        if ((start > 0) != (end > 0)) {
            vec3s crossing = glms_vec3_lerp(from, to, start / (start - end));
            ok = ok && add_corner(above, crossing) && add_corner(patch, crossing);
        }
    }
    return ok;
}

static vec3s middle_of(const Patch *patch) {
    vec3s sum = GLMS_VEC3_ZERO_INIT;
    for (uint32_t i = 0; i < patch->count; i++) {
        sum = glms_vec3_add(sum, patch->corners[i]);
    }
    return glms_vec3_divs(sum, (float)patch->count);
}

// Cuts away whichever neighbour covers the middle of what is left, until nothing is left or a middle is bare.
static bool is_covered(const Question *question, const Patch *whole) {
    Patch left[MAX_PATCHES];
    left[0] = *whole;
    uint32_t count = 1;
    for (int cuts = 0; count > 0 && cuts < MAX_CUTS; cuts++) {
        Patch patch = left[--count];
        const Block *neighbour = neighbour_over(question, middle_of(&patch));
        for (int face = 0; face < 6; face++) {
            if (!neighbour || count == MAX_PATCHES) {
                return false;
            }
            // A little more is cut than is covered, so that the middle of a sliver cannot be in this neighbour again.
            vec4s plane = cover_plane(question, neighbour, face);
            plane.w += question->tolerance / 4;
            if (!split_patch(&patch, plane, &left[count])) {
                return false;
            }
            count += left[count].count > 0;
        }
    }
    return count == 0;
}

// A face, or its rim along another face.
static Patch patch_of(const Block *block, int face, int other) {
    vec3s low = glms_vec3_negate(block->half_size), high = block->half_size;
    (face % 2 ? &low : &high)->raw[face / 2] *= -1;
    if (other / 2 != face / 2) {
        float half = block->half_size.raw[other / 2], inner = fmaxf(half - RIM_WIDTH, -half);
        (other % 2 ? &low : &high)->raw[other / 2] = other % 2 ? inner : -inner;
    }
    Patch patch = {.count = 4};
    for (int corner = 0; corner < 4; corner++) {
        for (int k = 0; k < 3; k++) {
            int axis = (face / 2 + k) % 3;
            float along = ((corner + k) & 2 ? high : low).raw[axis];
            patch.corners[corner] = glms_vec3_muladds(block->axes[axis], along, patch.corners[corner]);
        }
    }
    return patch;
}

static float rounding_at(const Block *block) {
    return 4e-7F * (glms_vec3_norm(block->centre) + glms_vec3_norm(block->half_size));
}

static uint32_t covered_parts(const BlockTree *tree, const Block *block, int face_count) {
    float depth = fminf(RIM_WIDTH, 2 * glms_vec3_min(block->half_size));
    Question question = {.tree = tree, .block = block, .tolerance = fminf(depth / 40 + rounding_at(block), depth / 4)};
    uint32_t covered = 0;
    for (int face = 0; face < face_count; face++) {
        question.depth = glms_vec3_scale(block->axes[face / 2], face % 2 ? depth : -depth);
        Patch patch = patch_of(block, face, face);
        covered |= is_covered(&question, &patch) ? COVERED_FACE(face) : 0;
        for (int other = 0; other < face_count && !(covered & COVERED_FACE(face)); other++) {
            if (other / 2 != face / 2) {
                patch = patch_of(block, face, other);
                covered |= is_covered(&question, &patch) ? COVERED_RIM(face, other) : 0;
            }
        }
    }
    return covered;
}

static Block block_of(const Physics *physics, uint32_t index) {
    const Shape *shape = shape_at(physics, index);
    if (shape->kind != SHAPE_BOX || shape->flags & SHAPE_SENSOR ||
        physics->bodies.items[shape->body].def.type != KEEL_STATIC) {
        return (Block){0};
    }
    Pose body = physics->bodies.items[shape->body].placed;
    mat3s axes = glms_quat_mat3(glms_quat_mul(quat_load(body.rotation), quat_load(shape->rotation)));
    Block block = {.shape = index,
                   .layers = shape->layers,
                   .collides_with = shape->collides_with,
                   .centre = pose_apply(body, vec3_load(shape->position)),
                   .half_size = vec3_load(shape->half_size)};
    block.half_size.z = physics->dimensions == 3 ? block.half_size.z : 1;
    vec3s extent = glms_vec3_broadcast(RIM_WIDTH / 2);
    for (int axis = 0; axis < 3; axis++) {
        block.axes[axis] = axes.col[axis];
        extent = glms_vec3_muladds(glms_vec3_abs(axes.col[axis]), block.half_size.raw[axis], extent);
    }
    block.bounds = (Span3){glms_vec3_sub(block.centre, extent), glms_vec3_add(block.centre, extent)};
    return block;
}

typedef ARRAY(Span3) SpanList;

// Brings the blocks up to date, and lists where each that changed was and is.
static bool find_changes(const Physics *physics, BlockList *blocks, SpanList *changes) {
    blocks->count = MAX(blocks->count, physics->shapes.count);
    for (uint32_t i = 1; i < physics->shapes.count; i++) {
        Block now = block_of(physics, i), *was = &blocks->items[i];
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

// Holds the blocks that touch a change, so that their neighbours all overlap it.
static Span3 region_round(const BlockList *blocks, const SpanList *changes) {
    Span3 changed = EMPTY_SPAN, region = EMPTY_SPAN;
    for (uint32_t i = 0; i < changes->count; i++) {
        changed = spans_joined(changed, changes->items[i]);
    }
    for (uint32_t i = 0; i < blocks->count; i++) {
        if (blocks->items[i].shape && spans_overlap(&blocks->items[i].bounds, &changed)) {
            region = spans_joined(region, blocks->items[i].bounds);
        }
    }
    return region;
}

static bool cover_changes(Physics *physics, const BlockList *blocks, const SpanList *changes) {
    BlockTree tree = {0};
    bool *is_done = NEW(bool, blocks->count);
    bool ok = is_done && block_tree_build(&tree, blocks, region_round(blocks, changes));
    for (uint32_t i = 0; ok && i < changes->count; i++) {
        BlockSearch search;
        block_search_begin(&search, &tree, changes->items[i]);
        for (const Block *block; (block = block_search_next(&search));) {
            if (is_done[block->shape]) {
                continue;
            }
            is_done[block->shape] = true;
            uint32_t covered = covered_parts(&tree, block, 2 * (int)physics->dimensions);
            if (covered != shape_at(physics, block->shape)->covered) {
                ((Shape *)table_edit(&physics->shapes, block->shape))->covered = covered;
            }
        }
    }
    free(is_done);
    free(tree.items);
    return ok;
}

bool covers_update(Physics *physics) {
    if (!physics->trees[TREE_STATIC].is_edited) {
        return true;
    }
    BlockList *blocks = &physics->store->blocks;
    SpanList changes = {0};
    bool ok = ARRAY_RESERVE(*blocks, physics->shapes.count) && find_changes(physics, blocks, &changes) &&
              (changes.count == 0 || cover_changes(physics, blocks, &changes));
    free(changes.items);
    if (!ok) {
        shape_store_forget_blocks(physics->store);
    }
    return ok;
}
