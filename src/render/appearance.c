#include "render/appearance.h"

#include "camera/camera.h"

#include <string.h>

static const uint32_t STEEL = 0x4a525eff, BRASS = 0xe2b451ff, ROPE = 0x6b5138ff;
static const float ROD_RADIUS = 0.025f, PIN_RADIUS = 0.065f; // m
static const float GROUND_DEPTH = 2.2f, BODY_DEPTH = 0.9f;   // m, of slabs

// Wood and stone are drawn only on boxes.
static Look chosen_look(const SnapshotShape *shape) {
    if (shape->look == KEEL_LOOK_LAND || shape->look == KEEL_LOOK_GLOW) {
        return shape->look == KEEL_LOOK_LAND ? LOOK_LAND : LOOK_GLOW;
    }
    if (shape->kind != DRAW_BOX || shape->look == KEEL_LOOK_PLAIN) {
        return shape->surface ? LOOK_PLAIN : LOOK_PAINTED;
    }
    return shape->look == KEEL_LOOK_WOOD ? LOOK_WOOD : LOOK_STONE;
}

static Look look_of(const SnapshotShape *shape, bool is_flat) {
    if (shape->look != KEEL_LOOK_AUTO) {
        return chosen_look(shape);
    }
    if (shape->body_type == KEEL_STATIC || shape->kind == DRAW_MESH) {
        return shape->surface ? LOOK_TERRAIN : LOOK_GRID;
    }
    if (shape->kind != DRAW_BOX) {
        return shape->surface ? LOOK_FACETED : is_flat ? LOOK_WHEEL : LOOK_STRIPED;
    }
    return shape->body_type == KEEL_DYNAMIC && !shape->color && !shape->is_part ? LOOK_CRATE : LOOK_PAINTED;
}

static uint32_t default_color(const SnapshotShape *shape, Look look, uint32_t seed) {
    static const uint32_t palette[] = {0xe8503aff, 0x2f8fe0ff, 0xf6b92bff, 0x35b679ff,
                                       0x9a62d8ff, 0xf2802eff, 0x22b5c0ff, 0xec6a9cff};
    static const uint32_t woods[] = {0xd39c5cff, 0xc98f52ff, 0xdaa869ff, 0xc4874eff, 0xcf9a62ff};
    if (shape->role == ROLE_WATER) {
        return 0x1c86b8ff;
    }
    if (shape->look > KEEL_LOOK_PLAIN) {
        static const uint32_t materials[] = {[KEEL_LOOK_WOOD] = 0xb98a58ff,
                                             [KEEL_LOOK_STONE] = 0xb9b0a2ff,
                                             [KEEL_LOOK_LAND] = 0x6aa548ff,
                                             [KEEL_LOOK_GLOW] = 0xffc83dff};
        return materials[shape->look];
    }
    if (look == LOOK_GRID || look == LOOK_TERRAIN) {
        return shape->kind == DRAW_MESH ? 0x93b384ff : 0xa6afb0ff;
    }
    if (look == LOOK_CRATE) {
        return woods[seed % COUNT_OF(woods)];
    }
    return look == LOOK_PAINTED && shape->body_type == KEEL_KINEMATIC ? 0x3f8fb0ff : palette[seed % COUNT_OF(palette)];
}

static GfxColor seeded_color(uint32_t color, uint32_t seed) {
    return gfx_color((color & ~0xffU) | seed);
}

// Staggers the front faces of 2D slabs against z-fighting. Back to front: moving shapes, circles, water, static shapes.
static float slab_front(const SnapshotShape *shape, uint32_t index) {
    if (shape->role == ROLE_WATER) {
        return SLAB_FRONT + 0.04f;
    }
    uint32_t layer = shape->body_type == KEEL_STATIC ? 3 : shape->kind == DRAW_SPHERE;
    return SLAB_FRONT + 0.001f * (float)(16 * layer + index % 16);
}

static void make_slab(Appearance *appearance, const SnapshotShape *shape, uint32_t index) {
    float width = 2 * (fmaxf(shape->half_size[0], shape->half_size[1]) + shape->radius);
    float depth = shape->body_type == KEEL_STATIC ? fminf(GROUND_DEPTH, 2 * width)
                                                  : fminf(BODY_DEPTH, (shape->kind == DRAW_BOX ? 1 : 0.7f) * width);
    appearance->instance.half_size[2] = depth / 2;
    appearance->instance.position[2] = slab_front(shape, index) - depth / 2;
    appearance->bounding_radius += depth;
}

Appearance appearance_of_shape(const InterpolatedSnapshot *interpolated, uint32_t index) {
    const SnapshotShape *shape = &interpolated->current->shapes[index];
    bool is_flat = snapshot_is_flat(interpolated->current), is_round = shape->kind != DRAW_BOX && !shape->surface;
    Pose pose = interpolated_shape_pose(interpolated, index);
    vec3s half_size = glms_vec3_adds(vec3_load(shape->half_size), is_round ? 0 : shape->radius);
    Appearance appearance = {.instance.radius = is_round ? shape->radius : 0,
                             .look = look_of(shape, is_flat),
                             .mesh = !is_round ? MESH_BOX
                                     : is_flat ? MESH_DISC
                                               : MESH_ROUND};
    ShapeInstance *instance = &appearance.instance;
    appearance.is_two_sided = shape->kind == DRAW_MESH;
    appearance.bounding_radius = glms_vec3_norm(half_size) + instance->radius;
    // A serial may count a slot's reuses or all bodies. Mixing in the body makes neighbours differ in both cases.
    // A static shape's index and body are its still group's, and change when the group does.
    bool is_static = shape->body_type == KEEL_STATIC;
    uint32_t seed = (uint8_t)(shape->serial * 38 + (is_static ? shape->serial : shape->body) * 87);
    instance->color = seeded_color(shape->color ? shape->color : default_color(shape, appearance.look, seed), seed);
    memcpy(instance->position, pose.position, sizeof instance->position);
    memcpy(instance->rotation, pose.rotation, sizeof instance->rotation);
    vec3_store(instance->half_size, shape->surface ? glms_vec3_one() : half_size);
    if (shape->kind == DRAW_CYLINDER) {
        appearance.mesh = MESH_CYLINDER;
        instance->radius = half_size.x;
    }
    if (is_flat) {
        make_slab(&appearance, shape, is_static && !shape->is_part ? shape->serial : index);
    }
    return appearance;
}

static Appearance rod(vec3s from, vec3s to, float radius, uint32_t color) {
    vec3s along = glms_vec3_sub(to, from);
    float length = glms_vec3_norm(along);
    Appearance piece = {
        {.radius = radius, .half_size = {0, length / 2, 0}}, LOOK_PAINTED, MESH_ROUND, length / 2 + radius, false};
    // A rod is symmetric, so point it upwards. That avoids the singular half turn from +y to -y.
    along = glms_vec3_scale(along, along.y < 0 ? -1 : 1);
    versors rotation = glms_quat_normalize((versors){{along.z, 0, -along.x, along.y + length}});
    memcpy(piece.instance.rotation, rotation.raw, sizeof piece.instance.rotation);
    vec3_store(piece.instance.position, glms_vec3_center(from, to));
    piece.instance.color = seeded_color(color, 0);
    return piece;
}

static vec3s at_depth(vec3s point, bool is_flat, float in_front) {
    return (vec3s){{point.x, point.y, is_flat ? SLAB_FRONT + in_front : point.z}};
}

typedef struct JointStyle {
    float pin_half_length; // m along the axis; with 0 the pin is a ball
    uint32_t span_color;   // of a rod between the two anchors; 0 for no rod
} JointStyle;

static JointStyle joint_style(uint32_t kind) {
    const JointStyle styles[] = {[JOINT_DISTANCE] = {.span_color = ROPE},
                                 [JOINT_HINGE] = {.pin_half_length = 0.12f},
                                 [JOINT_SLIDER] = {.span_color = STEEL},
                                 [JOINT_WELD] = {0},
                                 [JOINT_BALL] = {0},
                                 [JOINT_WHEEL] = {.span_color = STEEL}};
    _Static_assert(COUNT_OF(styles) == JOINT_KIND_COUNT, "every joint type needs a style");
    return kind < COUNT_OF(styles) ? styles[kind] : (JointStyle){0};
}

uint32_t appearance_of_joint(const JointAnchors *link, bool is_flat, Appearance pieces[MAX_JOINT_PIECES]) {
    const float pin_front = 0.05f, arm_front = -0.05f;
    JointStyle style = joint_style(link->kind);
    uint32_t count = 0;
    for (int i = 0; i < 2; i++) {
        if (link->is_apart[i]) {
            pieces[count++] = rod(at_depth(link->centers[i], is_flat, arm_front),
                                  at_depth(link->anchors[i], is_flat, arm_front), ROD_RADIUS, STEEL);
        }
        if (i == 0 || style.span_color) {
            vec3s at = at_depth(link->anchors[i], is_flat, pin_front);
            vec3s half = glms_vec3_scale(link->axis, is_flat ? 0 : style.pin_half_length);
            pieces[count++] = rod(glms_vec3_sub(at, half), glms_vec3_add(at, half), PIN_RADIUS, BRASS);
        }
    }
    if (style.span_color) {
        pieces[count++] = rod(at_depth(link->anchors[0], is_flat, pin_front),
                              at_depth(link->anchors[1], is_flat, pin_front), ROD_RADIUS, style.span_color);
    }
    return count;
}
