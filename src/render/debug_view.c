#include "render/debug_view.h"

#include "render/appearance.h"

// In pixels.
static const float MESH_WIDTH = 1;
static const float WIDTHS[] = {[MARK_OUTLINE] = 2, [MARK_NORMAL] = 1.5f, [MARK_ARM] = 1.2f,           [MARK_JOINT] = 3,
                               [MARK_ANCHOR] = 9,  [MARK_POINT] = 6,     [MARK_SPECULATIVE_POINT] = 3};

typedef struct DebugDraw {
    LinePass *lines;
    const View *view;
    bool is_flat;
    bool is_dense; // the shape being outlined is a triangle mesh
} DebugDraw;

static void add_line(void *user, DebugLine line) {
    const DebugDraw *draw = user;
    bool is_outline = line.mark == MARK_OUTLINE;
    LineStyle style = {DEBUG_LEGEND[line.kind].color, is_outline && draw->is_dense ? MESH_WIDTH : WIDTHS[line.mark],
                       !is_outline || draw->is_flat};
    if (draw->is_flat) {
        line.from.z = line.to.z = SLAB_FRONT + 0.03f;
    }
    if (view_sees(draw->view, VIEWER_CAMERA, line.from, glms_vec3_distance(line.from, line.to))) {
        line_add(draw->lines, style, line.from, line.to);
    }
}

// Hulls and meshes use the edges that the mesh store has already found.
static bool outline_shape(DebugDraw *draw, MeshStore *meshes, DebugOutline outline) {
    const SnapshotShape *shape = outline.shape;
    vec3s half = glms_vec3_adds(vec3_load(shape->half_size), shape->radius), at = vec3_load(outline.pose.position);
    if (!view_sees(draw->view, VIEWER_CAMERA, at, glms_vec3_norm(half) + SLAB_FRONT)) {
        return true;
    }
    draw->is_dense = shape->kind == DRAW_MESH && !draw->is_flat;
    if (!shape->surface) {
        float radius = half.x, distance = glms_vec3_distance(at, glms_vec3(draw->view->uniforms.eye));
        outline.half_circle_steps =
            (int)glm_clamp(2 * sqrtf(radius * draw->view->pixels_per_radian / (distance + radius)), 4, 24);
        debug_outline_draw(&outline);
        return true;
    }
    uint32_t mesh = 0;
    if (!mesh_store_find(meshes, shape, draw->is_flat, &mesh)) {
        return false;
    }
    const StoredMesh *stored = &meshes->meshes.items[mesh];
    for (uint32_t i = 0; i < stored->edge_count; i++) {
        debug_outline_edge(&outline, stored->outline[i].from, stored->outline[i].to);
    }
    return true;
}

bool debug_view_add(LinePass *lines, MeshStore *meshes, const InterpolatedSnapshot *interpolated, const View *view) {
    const Snapshot *snapshot = interpolated->current;
    DebugDraw draw = {lines, view, snapshot_is_flat(snapshot), false};
    for (uint32_t index = 0; index < snapshot_section_count(snapshot); index++) {
        InterpolatedSnapshot section = interpolated_section(interpolated, index);
        DebugPen pen = {&section, add_line, &draw};
        for (uint32_t i = 0; i < section.current->shape_count; i++) {
            if (snapshot_shape_exists(section.current, i) &&
                !outline_shape(&draw, meshes, debug_outline_begin(&pen, i))) {
                return false;
            }
        }
    }
    debug_draw_contacts_and_joints(&(DebugPen){interpolated, add_line, &draw});
    return true;
}
