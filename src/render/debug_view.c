#include "render/debug_view.h"

static const float OUTLINE_WIDTH = 2, MESH_WIDTH = 1, DOT_WIDTH = 6; // pixels
static const float NORMAL_LENGTH = 0.2f, AXIS_LENGTH = 0.4f;         // m
// The solver keeps points that are not touching yet. Those further apart than this, in m, are drawn small.
static const float TOUCHING = 0.01f;

LegendEntry debug_legend(Mark mark) {
    static const LegendEntry legend[MARK_COUNT] = {
        {"static", 0xdfe6eeff}, {"kinematic", 0x2fe0e0ff}, {"awake", 0x52f05aff},   {"asleep", 0x5c86ffff},
        {"sensor", 0xffe03aff}, {"character", 0xff6ee6ff}, {"contact", 0xff3b30ff}, {"joint", 0xff9d26ff}};
    return legend[mark];
}

typedef struct Sketch {
    LinePass *lines;
    const InterpolatedSnapshot *interpolated;
    const View *view;
    bool is_flat;
    Pen pen;
    Pose pose; // of the shape being outlined
} Sketch;

static Pen pen_for(Mark mark, float width, bool is_on_top) {
    return (Pen){debug_legend(mark).color, width, is_on_top};
}

static void add_line(const Sketch *sketch, Pen pen, vec3s from, vec3s to) {
    if (sketch->is_flat) {
        from.z = to.z = SLAB_FRONT + 0.03f;
        pen.is_on_top = true;
    }
    if (view_sees(sketch->view, VIEWER_CAMERA, from, glms_vec3_distance(from, to))) {
        line_add(sketch->lines, pen, from, to);
    }
}

static void add_edge(const Sketch *sketch, vec3s from, vec3s to) {
    add_line(sketch, sketch->pen, placed_point(&sketch->pose, from), placed_point(&sketch->pose, to));
}

static void outline_box(const Sketch *sketch, vec3s half) {
    int axes = sketch->is_flat ? 2 : 3;
    for (int corner = 0; corner < 1 << axes; corner++) {
        vec3s from = {{corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y, corner & 4 ? half.z : -half.z}};
        for (int axis = 0; axis < axes; axis++) {
            if (!(corner & 1 << axis)) {
                vec3s to = from;
                to.raw[axis] = half.raw[axis];
                add_edge(sketch, from, to);
            }
        }
    }
}

// A circle whose two halves are pulled apart along `v`.
static void add_loop(const Sketch *sketch, vec3s center, vec3s u, vec3s v, float radius, float stretch) {
    float distance = glms_vec3_distance(vec3_load(sketch->pose.position), glms_vec3(sketch->view->uniforms.eye));
    int half_steps = (int)glm_clamp(2 * sqrtf(radius * sketch->view->pixels_per_radian / (distance + radius)), 4, 24);
    vec3s last = glms_vec3_muladds(v, -stretch, glms_vec3_muladds(u, radius, center));
    for (int step = 0; step < 2 * half_steps + 2; step++) {
        bool is_upper = step <= half_steps;
        float angle = GLM_PIf * (float)(is_upper ? step : step - 1) / (float)half_steps;
        vec3s next = glms_vec3_muladds(u, radius * cosf(angle), center);
        next = glms_vec3_muladds(v, radius * sinf(angle) + (is_upper ? stretch : -stretch), next);
        add_edge(sketch, last, next);
        last = next;
    }
}

static void outline_round(const Sketch *sketch, float radius, float stretch) {
    const vec3s origin = {{0, 0, 0}}, x = {{1, 0, 0}}, y = {{0, 1, 0}}, z = {{0, 0, 1}};
    add_loop(sketch, origin, x, y, radius, stretch);
    if (sketch->is_flat) {
        add_edge(sketch, (vec3s){{0, -stretch, 0}}, (vec3s){{stretch > 0 ? 0 : radius, stretch, 0}});
        return;
    }
    add_loop(sketch, origin, z, y, radius, stretch);
    add_loop(sketch, glms_vec3_scale(y, stretch), x, z, radius, 0);
    if (stretch > 0) {
        add_loop(sketch, glms_vec3_scale(y, -stretch), x, z, radius, 0);
    }
}

static Mark mark_of(const Snapshot *snapshot, const SnapshotShape *shape) {
    if (shape->role != ROLE_SOLID) {
        return shape->role == ROLE_CHARACTER ? MARK_CHARACTER : MARK_SENSOR;
    }
    if (shape->body_type != KEEL_DYNAMIC) {
        return shape->body_type == KEEL_STATIC ? MARK_STATIC : MARK_KINEMATIC;
    }
    return snapshot->debug.graph[shape->body].activity == BODY_ASLEEP ? MARK_ASLEEP : MARK_AWAKE;
}

static bool outline_shape(Sketch *sketch, MeshStore *meshes, uint32_t index) {
    const SnapshotShape *shape = &sketch->interpolated->current->shapes[index];
    bool is_dense = shape->kind == DRAW_MESH && !sketch->is_flat;
    sketch->pose = interpolated_shape_pose(sketch->interpolated, index);
    sketch->pen = pen_for(mark_of(sketch->interpolated->current, shape), is_dense ? MESH_WIDTH : OUTLINE_WIDTH, false);
    vec3s half = glms_vec3_adds(vec3_load(shape->half_size), shape->radius);
    if (!view_sees(sketch->view, VIEWER_CAMERA, vec3_load(sketch->pose.position), glms_vec3_norm(half) + SLAB_FRONT)) {
        return true;
    }
    if (shape->surface) {
        uint32_t mesh = 0;
        if (!mesh_store_find(meshes, shape, sketch->is_flat, &mesh)) {
            return false;
        }
        const StoredMesh *stored = &meshes->meshes.items[mesh];
        for (uint32_t i = 0; i < stored->edge_count; i++) {
            add_edge(sketch, stored->outline[i].from, stored->outline[i].to);
        }
    } else if (shape->kind == DRAW_BOX) {
        outline_box(sketch, half);
    } else {
        outline_round(sketch, shape->radius, shape->half_size[1]);
    }
    return true;
}

static void add_contacts(const Sketch *sketch, const Pair *pair, const Manifold *manifold) {
    uint32_t end = sketch->interpolated->current->pose_count;
    if (pair->joint || !pair->point_count || pair->body_a >= end || pair->body_b >= end) {
        return;
    }
    Pose a = interpolated_body_pose(sketch->interpolated, pair->body_a),
         b = interpolated_body_pose(sketch->interpolated, pair->body_b);
    vec3s normal = placed_direction(&a, vec3_load(manifold->normal));
    for (uint32_t i = 0; i < MIN(pair->point_count, MAX_POINTS); i++) {
        vec3s point = glms_vec3_add(vec3_load(b.position), placed_direction(&a, vec3_load(manifold->points[i])));
        bool touches = manifold->points[i][3] < TOUCHING || manifold->impulses[i] > 0;
        add_line(sketch, pen_for(MARK_CONTACT, touches ? DOT_WIDTH : DOT_WIDTH / 2, true), point, point);
        if (touches) {
            add_line(sketch, pen_for(MARK_CONTACT, 1.5f, true), point, glms_vec3_muladds(normal, NORMAL_LENGTH, point));
        }
    }
}

static void add_link(const Sketch *sketch, const Link *link) {
    Pen thin = pen_for(MARK_JOINT, 1.2f, true), thick = pen_for(MARK_JOINT, 3, true);
    for (int i = 0; i < 2; i++) {
        add_line(sketch, thin, link->centers[i], link->anchors[i]);
        add_line(sketch, pen_for(MARK_JOINT, 1.5f * DOT_WIDTH, true), link->anchors[i], link->anchors[i]);
    }
    add_line(sketch, thick, link->anchors[0], link->anchors[1]);
    if (link->kind != JOINT_DISTANCE && link->kind != JOINT_WELD) {
        add_line(sketch, thick, glms_vec3_muladds(link->axis, -AXIS_LENGTH / 2, link->anchors[0]),
                 glms_vec3_muladds(link->axis, AXIS_LENGTH, link->anchors[0]));
    }
}

bool debug_view_add(LinePass *lines, MeshStore *meshes, const InterpolatedSnapshot *interpolated, const View *view) {
    const Snapshot *snapshot = interpolated->current;
    Sketch sketch = {.lines = lines, .interpolated = interpolated, .view = view, .is_flat = snapshot_is_flat(snapshot)};
    for (uint32_t i = 0; i < snapshot->shape_count; i++) {
        if (snapshot_shape_exists(snapshot, i) && !outline_shape(&sketch, meshes, i)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < snapshot->debug.pair_count; i++) {
        Manifold manifold = manifold_at(snapshot->debug.manifolds, sketch.is_flat ? 2 : 3, i);
        add_contacts(&sketch, &snapshot->debug.pairs[i], &manifold);
    }
    for (uint32_t i = 0; i < snapshot->link_count; i++) {
        Link link;
        if (interpolated_link(interpolated, i, &link)) {
            add_link(&sketch, &link);
        }
    }
    return true;
}
