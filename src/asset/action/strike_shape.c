// Fits boxes to triangles: bounds them in thin slices, and joins the slices into the runs of least volume.
#include "asset/action/strike_shape.h"

#include "asset/model/pose.h"
#include "base/vector.h"

enum { SLICES = 24 };

// As fractions of the whole shape: a box's least half thickness, and the volume that another box must save.
static const float THINNEST = 0.004F, BOX_COST = 0.04F;

typedef ARRAY(vec3s) Corners; // three for each triangle

typedef struct Bounds {
    vec3s low, high;
} Bounds;

#define NO_BOUNDS ((Bounds){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}})

static Bounds bounds_join(Bounds a, Bounds b) {
    return (Bounds){glms_vec3_minv(a.low, b.low), glms_vec3_maxv(a.high, b.high)};
}

static vec3s half_size_of(Bounds bounds, float least) {
    return glms_vec3_maxv(glms_vec3_scale(glms_vec3_sub(bounds.high, bounds.low), 0.5F), glms_vec3_broadcast(least));
}

static float volume_of(Bounds bounds, float least) {
    vec3s half = half_size_of(bounds, least);
    return bounds.low.y <= bounds.high.y ? half.x * half.y * half.z : 0;
}

static bool gather_corners(const Model *model, const Affine *worlds, StrikeFilter *filter, const void *user,
                           Corners *corners) {
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ModelMesh *mesh = &model->meshes[m];
        for (uint32_t first = 0; first + 2 < mesh->index_count; first += 3) {
            const uint32_t *index = &mesh->indices[first];
            bool passes = !filter || (filter(model, m, index[0], user) && filter(model, m, index[1], user) &&
                                      filter(model, m, index[2], user));
            for (int i = 0; passes && i < 3; i++) {
                vec3s point;
                model_place_vertex(model, worlds, NULL, mesh, index[i], point.raw);
                if (!ARRAY_PUSH(*corners, point)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static vec3s along_axes(mat3s axes, vec3s point) {
    return glms_mat3_mulv(glms_mat3_transpose(axes), point);
}

static Bounds bounds_along(const Corners *corners, mat3s axes) {
    Bounds bounds = NO_BOUNDS;
    for (uint32_t i = 0; i < corners->count; i++) {
        vec3s point = along_axes(axes, corners->items[i]);
        bounds = bounds_join(bounds, (Bounds){point, point});
    }
    return bounds;
}

// The eigenvector of the largest eigenvalue, by repeated squaring; zero for a zero matrix.
static vec3s dominant_axis(mat3s matrix) {
    for (int i = 0; i < 12 && glms_mat3_trace(matrix) > 0; i++) {
        matrix = glms_mat3_scale(matrix, 1 / glms_mat3_trace(matrix));
        matrix = glms_mat3_mul(matrix, matrix);
    }
    vec3s best = matrix.col[0];
    for (int i = 1; i < 3; i++) {
        best = glms_vec3_norm2(matrix.col[i]) > glms_vec3_norm2(best) ? matrix.col[i] : best;
    }
    return glms_vec3_normalize(best);
}

// The direction of the corners' greatest spread at right angles to `except`, which is zero or of length 1.
static vec3s principal_axis(const Corners *corners, vec3s except) {
    vec3s mean = {0};
    mat3s covariance = {0};
    for (uint32_t i = 0; i < corners->count; i++) {
        mean = glms_vec3_muladds(corners->items[i], 1 / (float)corners->count, mean);
    }
    for (uint32_t i = 0; i < corners->count; i++) {
        vec3s offset = glms_vec3_sub(corners->items[i], mean);
        offset = glms_vec3_muladds(except, -glms_vec3_dot(offset, except), offset);
        for (int column = 0; column < 3; column++) {
            covariance.col[column] = glms_vec3_muladds(offset, offset.raw[column], covariance.col[column]);
        }
    }
    return dominant_axis(covariance);
}

// Most weapons are modelled along an axis, which fits them better than the principal axes of their uneven vertices.
static mat3s choose_axes(const Corners *corners) {
    Bounds bounds = bounds_along(corners, glms_mat3_identity());
    vec3s half = half_size_of(bounds, 0);
    int longest = half.y >= half.x && half.y >= half.z ? 1 : half.x >= half.z ? 0 : 2;
    mat3s own = {0}, principal;
    for (int column = 0; column < 3; column++) {
        own.col[column].raw[(longest + column + 2) % 3] = 1;
    }
    principal.col[1] = principal_axis(corners, GLMS_VEC3_ZERO);
    principal.col[2] = glms_vec3_crossn(principal_axis(corners, principal.col[1]), principal.col[1]);
    principal.col[0] = glms_vec3_cross(principal.col[1], principal.col[2]);
    float least = 2 * THINNEST * glms_vec3_max(half);
    bool is_better = glms_mat3_det(principal) > 0.5F &&
                     volume_of(bounds_along(corners, principal), least) < 0.7F * volume_of(bounds, least);
    return is_better ? principal : own;
}

// Edges are clipped to each slice, since a low-poly blade has vertices only at its ends.
static void bound_slices(const Corners *corners, mat3s axes, Bounds whole, Bounds slices[SLICES]) {
    float thickness = (whole.high.y - whole.low.y) / SLICES;
    for (uint32_t i = 0; i < corners->count; i++) {
        vec3s a = along_axes(axes, corners->items[i]), b = along_axes(axes, corners->items[i - i % 3 + (i + 1) % 3]);
        vec3s low = a.y < b.y ? a : b, high = a.y < b.y ? b : a;
        int first = (int)glm_clamp((low.y - whole.low.y) / thickness, 0, SLICES - 1);
        int last = (int)glm_clamp((high.y - whole.low.y) / thickness, 0, SLICES - 1);
        for (int slice = first; slice <= last; slice++) {
            float top = whole.low.y + thickness * (float)(slice + 1);
            vec3s end = slice == last ? high : glms_vec3_lerpc(low, high, (top - low.y) / (high.y - low.y));
            slices[slice] = bounds_join(slices[slice], (Bounds){glms_vec3_minv(low, end), glms_vec3_maxv(low, end)});
            low = end;
        }
    }
}

static Affine box_of(Bounds bounds, mat3s axes, float least) {
    vec3s half = half_size_of(bounds, least), middle = glms_mat3_mulv(axes, glms_vec3_center(bounds.low, bounds.high));
    Affine box;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            box.rows[row][column] = axes.col[column].raw[row] * half.raw[column];
        }
        box.rows[row][3] = middle.raw[row];
    }
    return box;
}

// The cheapest way to cover the first so many slices with at most so many boxes.
typedef struct Cover {
    float cost;
    int first; // the first slice of its last box
    Bounds last;
} Cover;

static void join_slices(const Bounds slices[SLICES], mat3s axes, Bounds whole, StrikeShape *shape) {
    float least = THINNEST * (whole.high.y - whole.low.y), box_cost = BOX_COST * volume_of(whole, least);
    Cover covers[MAX_STRIKE_BOXES + 1][SLICES + 1] = {0};
    for (int boxes = 0; boxes <= MAX_STRIKE_BOXES; boxes++) {
        for (int end = 1; end <= SLICES; end++) {
            Cover *best = &covers[boxes][end];
            *best = (Cover){.cost = INFINITY, .last = whole};
            Bounds run = NO_BOUNDS;
            for (int first = end - 1; boxes > 0 && first >= 0; first--) {
                run = bounds_join(run, slices[first]);
                float cost = covers[boxes - 1][first].cost + volume_of(run, least) + box_cost;
                *best = cost <= best->cost ? (Cover){cost, first, run} : *best;
            }
        }
    }
    for (int boxes = MAX_STRIKE_BOXES, end = SLICES; end > 0; end = covers[boxes--][end].first) {
        if (covers[boxes][end].last.low.y <= covers[boxes][end].last.high.y) {
            shape->boxes[shape->count++] = box_of(covers[boxes][end].last, axes, least);
        }
    }
}

bool strike_shape_fit(const Model *model, const Affine *worlds, StrikeFilter *filter, const void *user,
                      StrikeShape *shape) {
    *shape = (StrikeShape){0};
    Corners corners = {0};
    bool ok = gather_corners(model, worlds, filter, user, &corners);
    mat3s axes = choose_axes(&corners);
    Bounds whole = bounds_along(&corners, axes), slices[SLICES];
    float length = whole.high.y - whole.low.y;
    if (ok && length > 0 && isnormal(volume_of(whole, THINNEST * length))) {
        for (int slice = 0; slice < SLICES; slice++) {
            slices[slice] = NO_BOUNDS;
        }
        bound_slices(&corners, axes, whole, slices);
        join_slices(slices, axes, whole, shape);
    }
    free(corners.items);
    return ok;
}
