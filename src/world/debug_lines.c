// Turns a snapshot's shapes, contacts and joints into lines.
#include "world/debug_lines.h"

#include "base/memory.h"

static const float NORMAL_LENGTH = 0.2f, AXIS_LENGTH = 0.4f; // m
// Speculative contact points, which are further apart than this many metres and carry no impulse, are drawn small.
static const float TOUCHING_GAP = 0.01f;

const LegendEntry DEBUG_LEGEND[DEBUG_KIND_COUNT] = {
    {"static", 0xdfe6eeff}, {"kinematic", 0x2fe0e0ff}, {"awake", 0x52f05aff},   {"asleep", 0x5c86ffff},
    {"sensor", 0xffe03aff}, {"character", 0xff6ee6ff}, {"contact", 0xff3b30ff}, {"joint", 0xff9d26ff}};

static bool is_flat(const DebugOutline *outline) {
    return snapshot_is_flat(outline->pen->interpolated->current);
}

void debug_outline_edge(const DebugOutline *outline, vec3s from, vec3s to) {
    if (is_flat(outline)) {
        from.z = to.z = 0;
    }
    outline->pen->draw(outline->pen->user, (DebugLine){outline->kind, MARK_OUTLINE, placed_point(&outline->pose, from),
                                                       placed_point(&outline->pose, to)});
}

static void outline_box(const DebugOutline *outline, vec3s half) {
    int axes = is_flat(outline) ? 2 : 3;
    for (int corner = 0; corner < 1 << axes; corner++) {
        vec3s from = {{corner & 1 ? half.x : -half.x, corner & 2 ? half.y : -half.y, corner & 4 ? half.z : -half.z}};
        for (int axis = 0; axis < axes; axis++) {
            if (!(corner & 1 << axis)) {
                vec3s to = from;
                to.raw[axis] = half.raw[axis];
                debug_outline_edge(outline, from, to);
            }
        }
    }
}

// A capsule's cross-section: a circle whose halves are each moved `half_length` apart along `v`.
static void add_stadium(const DebugOutline *outline, vec3s center, vec3s u, vec3s v, float radius, float half_length) {
    int half_steps = outline->half_circle_steps;
    vec3s last = glms_vec3_muladds(v, -half_length, glms_vec3_muladds(u, radius, center));
    for (int step = 0; step < 2 * half_steps + 2; step++) {
        bool is_upper = step <= half_steps;
        float angle = GLM_PIf * (float)(is_upper ? step : step - 1) / (float)half_steps;
        vec3s next = glms_vec3_muladds(u, radius * cosf(angle), center);
        next = glms_vec3_muladds(v, radius * sinf(angle) + (is_upper ? half_length : -half_length), next);
        debug_outline_edge(outline, last, next);
        last = next;
    }
}

static void outline_round(const DebugOutline *outline, float radius, float half_length) {
    const vec3s origin = {{0, 0, 0}}, x = {{1, 0, 0}}, y = {{0, 1, 0}}, z = {{0, 0, 1}};
    add_stadium(outline, origin, x, y, radius, half_length);
    if (is_flat(outline)) {
        debug_outline_edge(outline, (vec3s){{0, -half_length, 0}},
                           (vec3s){{half_length > 0 ? 0 : radius, half_length, 0}});
        return;
    }
    add_stadium(outline, origin, z, y, radius, half_length);
    add_stadium(outline, glms_vec3_scale(y, half_length), x, z, radius, 0);
    if (half_length > 0) {
        add_stadium(outline, glms_vec3_scale(y, -half_length), x, z, radius, 0);
    }
}

static void outline_cylinder(const DebugOutline *outline, vec3s half) {
    const vec3s x = {{1, 0, 0}}, z = {{0, 0, 1}};
    for (int end = 0; end < 2; end++) {
        float side = end ? 1 : -1;
        add_stadium(outline, (vec3s){{0, side * half.y, 0}}, x, z, half.x, 0);
        debug_outline_edge(outline, (vec3s){{side * half.x, -half.y, 0}}, (vec3s){{side * half.x, half.y, 0}});
        debug_outline_edge(outline, (vec3s){{0, -half.y, side * half.z}}, (vec3s){{0, half.y, side * half.z}});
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

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static vec3s corner_point(const Surface *surface, uint32_t corner) {
    return vec3_load(surface->vertices[surface->indices[corner]]);
}

static vec3s triangle_normal(const Surface *surface, uint32_t corner) {
    vec3s a = corner_point(surface, corner), b = corner_point(surface, next_corner(corner));
    vec3s normal =
        glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(corner_point(surface, next_corner(next_corner(corner))), a));
    return glms_vec3_divs(normal, fmaxf(glms_vec3_norm(normal), FLT_MIN));
}

// Each edge once, without the diagonals of flat faces.
static void outline_hull(const DebugOutline *outline, const Surface *surface) {
    uint16_t corner_of[KEEL_HULL_VERTICES][KEEL_HULL_VERTICES] = {0}; // where the edge between two vertices starts
    for (uint32_t i = 0; i < surface->index_count; i++) {
        corner_of[surface->indices[i]][surface->indices[next_corner(i)]] = (uint16_t)i;
    }
    for (uint32_t i = 0; i < surface->index_count; i++) {
        uint32_t from = surface->indices[i], to = surface->indices[next_corner(i)];
        if (from < to &&
            glms_vec3_dot(triangle_normal(surface, i), triangle_normal(surface, corner_of[to][from])) < 0.99999f) {
            debug_outline_edge(outline, corner_point(surface, i), corner_point(surface, next_corner(i)));
        }
    }
}

static void outline_pieces(const DebugOutline *outline, const Surface *surface) {
    for (uint32_t i = 0; i < surface->index_count; i += is_flat(outline) ? 2 : 1) {
        debug_outline_edge(outline, corner_point(surface, i),
                           corner_point(surface, is_flat(outline) ? i + 1 : next_corner(i)));
    }
}

DebugOutline debug_outline_begin(const DebugPen *pen, uint32_t shape) {
    const Snapshot *snapshot = pen->interpolated->current;
    return (DebugOutline){pen, &snapshot->shapes[shape], kind_of(snapshot, &snapshot->shapes[shape]),
                          interpolated_shape_pose(pen->interpolated, shape), 12};
}

void debug_outline_draw(const DebugOutline *outline) {
    const SnapshotShape *shape = outline->shape;
    vec3s half = glms_vec3_adds(vec3_load(shape->half_size), shape->radius);
    switch (shape->kind) {
    case DRAW_BOX:
        outline_box(outline, half);
        break;
    case DRAW_SPHERE:
    case DRAW_CAPSULE:
        outline_round(outline, shape->radius, shape->half_size[1]);
        break;
    case DRAW_CYLINDER:
        outline_cylinder(outline, half);
        break;
    case DRAW_HULL:
    case DRAW_MESH:
        (shape->kind == DRAW_HULL && !is_flat(outline) ? outline_hull : outline_pieces)(outline, shape->surface);
        break;
    case DRAW_NOTHING:
        break;
    }
}

static void add_contacts(const DebugPen *pen, const Pair *pair, const Manifold *manifold) {
    uint32_t end = pen->interpolated->current->pose_count;
    if (pair->joint || !pair->point_count || pair->body_a >= end || pair->body_b >= end) {
        return;
    }
    Pose a = interpolated_body_pose(pen->interpolated, pair->body_a),
         b = interpolated_body_pose(pen->interpolated, pair->body_b);
    vec3s normal = placed_direction(&a, vec3_load(manifold->normal));
    for (uint32_t i = 0; i < MIN(pair->point_count, MAX_POINTS); i++) {
        vec3s point = glms_vec3_add(vec3_load(b.position), placed_direction(&a, vec3_load(manifold->points[i])));
        float separation = manifold->points[i][POINT_SEPARATION];
        bool touches = separation < TOUCHING_GAP || manifold->impulses[i] > 0;
        pen->draw(pen->user, (DebugLine){DEBUG_CONTACT, touches ? MARK_POINT : MARK_SPECULATIVE_POINT, point, point});
        if (touches) {
            pen->draw(pen->user,
                      (DebugLine){DEBUG_CONTACT, MARK_NORMAL, point, glms_vec3_muladds(normal, NORMAL_LENGTH, point)});
        }
    }
}

static void add_joint(const DebugPen *pen, const JointAnchors *link) {
    for (int i = 0; i < 2; i++) {
        pen->draw(pen->user, (DebugLine){DEBUG_JOINT, MARK_ARM, link->centers[i], link->anchors[i]});
        pen->draw(pen->user, (DebugLine){DEBUG_JOINT, MARK_ANCHOR, link->anchors[i], link->anchors[i]});
    }
    pen->draw(pen->user, (DebugLine){DEBUG_JOINT, MARK_JOINT, link->anchors[0], link->anchors[1]});
    if (link->kind != JOINT_DISTANCE && link->kind != JOINT_WELD) {
        pen->draw(pen->user, (DebugLine){DEBUG_JOINT, MARK_JOINT,
                                         glms_vec3_muladds(link->axis, -AXIS_LENGTH / 2, link->anchors[0]),
                                         glms_vec3_muladds(link->axis, AXIS_LENGTH, link->anchors[0])});
    }
}

void debug_draw_contacts_and_joints(const DebugPen *pen) {
    const Snapshot *snapshot = pen->interpolated->current;
    for (uint32_t i = 0; i < snapshot->debug.pair_count; i++) {
        Manifold manifold = manifold_at(snapshot->debug.manifolds, snapshot_is_flat(snapshot) ? 2 : 3, i);
        add_contacts(pen, &snapshot->debug.pairs[i], &manifold);
    }
    for (uint32_t i = 0; i < snapshot->joint_count; i++) {
        JointAnchors link;
        if (interpolated_joint(pen->interpolated, i, &link)) {
            add_joint(pen, &link);
        }
    }
}
