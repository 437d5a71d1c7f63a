#include "render/debug_view.h"

#include "render/appearance.h"

static const float OUTLINE_WIDTH = 2, MESH_WIDTH = 1, DOT_WIDTH = 6; // pixels
static const float NORMAL_LENGTH = 0.2f, AXIS_LENGTH = 0.4f;         // m
// Speculative contact points, which are further apart than this many metres and carry no impulse, are drawn small.
static const float TOUCHING_GAP = 0.01f;

const LegendEntry DEBUG_LEGEND[DEBUG_KIND_COUNT] = {
    {"static", 0xdfe6eeff}, {"kinematic", 0x2fe0e0ff}, {"awake", 0x52f05aff},   {"asleep", 0x5c86ffff},
    {"sensor", 0xffe03aff}, {"character", 0xff6ee6ff}, {"contact", 0xff3b30ff}, {"joint", 0xff9d26ff}};

typedef struct DebugDraw {
    LinePass *lines;
    const InterpolatedSnapshot *interpolated;
    const View *view;
    bool is_flat;
    LineStyle style;
    Pose pose; // of the shape being outlined
} DebugDraw;

static LineStyle style_for(DebugKind kind, float width, bool is_on_top) {
    return (LineStyle){DEBUG_LEGEND[kind].color, width, is_on_top};
}

static void add_line(const DebugDraw *draw, LineStyle style, vec3s from, vec3s to) {
    if (draw->is_flat) {
        from.z = to.z = SLAB_FRONT + 0.03f;
        style.is_on_top = true;
    }
    if (view_sees(draw->view, VIEWER_CAMERA, from, glms_vec3_distance(from, to))) {
        line_add(draw->lines, style, from, to);
    }
}

static void add_edge(const DebugDraw *draw, vec3s from, vec3s to) {
    add_line(draw, draw->style, placed_point(&draw->pose, from), placed_point(&draw->pose, to));
}

static void outline_box(const DebugDraw *draw, vec3s half) {
    int axes = draw->is_flat ? 2 : 3;
    for (int corner = 0; corner < 1 << axes; corner++) {
        vec3s from = {{corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y, corner & 4 ? half.z : -half.z}};
        for (int axis = 0; axis < axes; axis++) {
            if (!(corner & 1 << axis)) {
                vec3s to = from;
                to.raw[axis] = half.raw[axis];
                add_edge(draw, from, to);
            }
        }
    }
}

// A capsule's cross-section: a circle whose halves are each moved `half_length` apart along `v`.
static void add_stadium(const DebugDraw *draw, vec3s center, vec3s u, vec3s v, float radius, float half_length) {
    float distance = glms_vec3_distance(vec3_load(draw->pose.position), glms_vec3(draw->view->uniforms.eye));
    int half_steps = (int)glm_clamp(2 * sqrtf(radius * draw->view->pixels_per_radian / (distance + radius)), 4, 24);
    vec3s last = glms_vec3_muladds(v, -half_length, glms_vec3_muladds(u, radius, center));
    for (int step = 0; step < 2 * half_steps + 2; step++) {
        bool is_upper = step <= half_steps;
        float angle = GLM_PIf * (float)(is_upper ? step : step - 1) / (float)half_steps;
        vec3s next = glms_vec3_muladds(u, radius * cosf(angle), center);
        next = glms_vec3_muladds(v, radius * sinf(angle) + (is_upper ? half_length : -half_length), next);
        add_edge(draw, last, next);
        last = next;
    }
}

static void outline_round(const DebugDraw *draw, float radius, float half_length) {
    const vec3s origin = {{0, 0, 0}}, x = {{1, 0, 0}}, y = {{0, 1, 0}}, z = {{0, 0, 1}};
    add_stadium(draw, origin, x, y, radius, half_length);
    if (draw->is_flat) {
        add_edge(draw, (vec3s){{0, -half_length, 0}}, (vec3s){{half_length > 0 ? 0 : radius, half_length, 0}});
        return;
    }
    add_stadium(draw, origin, z, y, radius, half_length);
    add_stadium(draw, glms_vec3_scale(y, half_length), x, z, radius, 0);
    if (half_length > 0) {
        add_stadium(draw, glms_vec3_scale(y, -half_length), x, z, radius, 0);
    }
}

static void outline_cylinder(const DebugDraw *draw, vec3s half) {
    const vec3s x = {{1, 0, 0}}, z = {{0, 0, 1}};
    for (int end = 0; end < 2; end++) {
        float side = end ? 1 : -1;
        add_stadium(draw, (vec3s){{0, side * half.y, 0}}, x, z, half.x, 0);
        add_edge(draw, (vec3s){{side * half.x, -half.y, 0}}, (vec3s){{side * half.x, half.y, 0}});
        add_edge(draw, (vec3s){{0, -half.y, side * half.z}}, (vec3s){{0, half.y, side * half.z}});
    }
}

static DebugKind kind_of(const Snapshot *snapshot, const SnapshotShape *shape) {
    if (shape->role != ROLE_SOLID) {
        return shape->role == ROLE_CHARACTER ? DEBUG_CHARACTER : DEBUG_SENSOR;
    }
    if (shape->body_type != KEEL_DYNAMIC) {
        return shape->body_type == KEEL_STATIC ? DEBUG_STATIC : DEBUG_KINEMATIC;
    }
    return snapshot->debug.graph[shape->body].activity == BODY_ASLEEP ? DEBUG_ASLEEP : DEBUG_AWAKE;
}

static bool outline_shape(DebugDraw *draw, MeshStore *meshes, uint32_t index) {
    const SnapshotShape *shape = &draw->interpolated->current->shapes[index];
    bool is_dense = shape->kind == DRAW_MESH && !draw->is_flat;
    draw->pose = interpolated_shape_pose(draw->interpolated, index);
    draw->style = style_for(kind_of(draw->interpolated->current, shape), is_dense ? MESH_WIDTH : OUTLINE_WIDTH, false);
    vec3s half = glms_vec3_adds(vec3_load(shape->half_size), shape->radius);
    if (!view_sees(draw->view, VIEWER_CAMERA, vec3_load(draw->pose.position), glms_vec3_norm(half) + SLAB_FRONT)) {
        return true;
    }
    if (shape->surface) {
        uint32_t mesh = 0;
        if (!mesh_store_find(meshes, shape, draw->is_flat, &mesh)) {
            return false;
        }
        const StoredMesh *stored = &meshes->meshes.items[mesh];
        for (uint32_t i = 0; i < stored->edge_count; i++) {
            add_edge(draw, stored->outline[i].from, stored->outline[i].to);
        }
    } else if (shape->kind == DRAW_BOX) {
        outline_box(draw, half);
    } else if (shape->kind == DRAW_CYLINDER) {
        outline_cylinder(draw, half);
    } else {
        outline_round(draw, shape->radius, shape->half_size[1]);
    }
    return true;
}

static void add_contacts(const DebugDraw *draw, const Pair *pair, const Manifold *manifold) {
    uint32_t end = draw->interpolated->current->pose_count;
    if (pair->joint || !pair->point_count || pair->body_a >= end || pair->body_b >= end) {
        return;
    }
    Pose a = interpolated_body_pose(draw->interpolated, pair->body_a),
         b = interpolated_body_pose(draw->interpolated, pair->body_b);
    vec3s normal = placed_direction(&a, vec3_load(manifold->normal));
    for (uint32_t i = 0; i < MIN(pair->point_count, MAX_POINTS); i++) {
        vec3s point = glms_vec3_add(vec3_load(b.position), placed_direction(&a, vec3_load(manifold->points[i])));
        float separation = manifold->points[i][POINT_SEPARATION];
        bool touches = separation < TOUCHING_GAP || manifold->impulses[i] > 0;
        add_line(draw, style_for(DEBUG_CONTACT, touches ? DOT_WIDTH : DOT_WIDTH / 2, true), point, point);
        if (touches) {
            add_line(draw, style_for(DEBUG_CONTACT, 1.5f, true), point,
                     glms_vec3_muladds(normal, NORMAL_LENGTH, point));
        }
    }
}

static void add_joint(const DebugDraw *draw, const JointAnchors *link) {
    LineStyle thin = style_for(DEBUG_JOINT, 1.2f, true), thick = style_for(DEBUG_JOINT, 3, true);
    for (int i = 0; i < 2; i++) {
        add_line(draw, thin, link->centers[i], link->anchors[i]);
        add_line(draw, style_for(DEBUG_JOINT, 1.5f * DOT_WIDTH, true), link->anchors[i], link->anchors[i]);
    }
    add_line(draw, thick, link->anchors[0], link->anchors[1]);
    if (joint_style(link->kind).has_axis) {
        add_line(draw, thick, glms_vec3_muladds(link->axis, -AXIS_LENGTH / 2, link->anchors[0]),
                 glms_vec3_muladds(link->axis, AXIS_LENGTH, link->anchors[0]));
    }
}

bool debug_view_add(LinePass *lines, MeshStore *meshes, const InterpolatedSnapshot *interpolated, const View *view) {
    const Snapshot *snapshot = interpolated->current;
    DebugDraw draw = {
        .lines = lines, .interpolated = interpolated, .view = view, .is_flat = snapshot_is_flat(snapshot)};
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        if (snapshot_shape_exists(snapshot, i) && !outline_shape(&draw, meshes, i)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < snapshot->debug.pair_count; i++) {
        Manifold manifold = manifold_at(snapshot->debug.manifolds, draw.is_flat ? 2 : 3, i);
        add_contacts(&draw, &snapshot->debug.pairs[i], &manifold);
    }
    for (uint32_t i = 0; i < snapshot->joint_count; i++) {
        JointAnchors link;
        if (interpolated_joint(interpolated, i, &link)) {
            add_joint(&draw, &link);
        }
    }
    return true;
}
