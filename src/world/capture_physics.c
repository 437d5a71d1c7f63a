// Copies shapes, poses, joints and contacts into a snapshot.
#include "world/capture_physics.h"

#include "world/world_internal.h"

static SnapshotShapeKind kind_of(const Shape *shape) {
    static const SnapshotShapeKind kinds[] = {
        [SHAPE_NONE] = DRAW_NOTHING, [SHAPE_ROUND] = DRAW_SPHERE, [SHAPE_BOX] = DRAW_BOX,
        [SHAPE_HULL] = DRAW_HULL,    [SHAPE_MESH] = DRAW_MESH,    [SHAPE_CYLINDER] = DRAW_CYLINDER};
    return shape->kind == SHAPE_ROUND && shape->half_size[1] > 0 ? DRAW_CAPSULE : kinds[shape->kind];
}

static SnapshotRole role_of(const Shape *shape) {
    return shape->flags & (SHAPE_KINEMATIC_PROXY | SHAPE_LIMB) ? ROLE_CHARACTER
           : shape->flags & SHAPE_WATER                        ? ROLE_WATER
           : shape->flags & SHAPE_SENSOR                       ? ROLE_SENSOR
                                                               : ROLE_SOLID;
}

static bool describe_shape(PhysicsCapture *capture, keel_world *world, const Shape *shape, SnapshotShape *described) {
    if (shape->kind == SHAPE_NONE) {
        *described = (SnapshotShape){.kind = DRAW_NOTHING};
        return true;
    }
    const float *half = shape->half_size, *at = shape->position, *rotation = shape->rotation;
    const Physics *physics = world->physics;
    BodyLook look = world->looks->items[shape->body];
    *described =
        (SnapshotShape){.kind = kind_of(shape),
                        .body_type = physics_body_type(physics, shape->body),
                        .body = shape->body,
                        .serial = capture->serials.items[shape->body],
                        .color = look.color,
                        .half_size = {half[0], half[1], half[2]},
                        .radius = shape->radius,
                        .role = role_of(shape),
                        .look = look.look,
                        .is_ghost = !shape->collides_with,
                        .has_offset = at[0] != 0 || at[1] != 0 || at[2] != 0 || rotation[0] != 0 || rotation[1] != 0 ||
                                      rotation[2] != 0,
                        .offset = {{at[0], at[1], at[2]}, 0, {rotation[0], rotation[1], rotation[2], rotation[3]}}};
    const ShapeStore *store = physics_shape_store(physics);
    const Surface *surface = shape_store_surface(store, shape);
    if (surface) {
        described->surface_key = shape_store_source(store, shape);
        described->surface =
            shared_surfaces_hold(&world->surfaces, &capture->surfaces, surface, described->surface_key);
    }
    return !surface || described->surface;
}

static bool copy_shapes(PhysicsCapture *capture, keel_world *world) {
    const Physics *physics = world->physics;
    PhysicsView view = physics_view(physics);
    uint32_t bodies = physics_body_end(physics);
    if (!ARRAY_RESERVE(capture->shapes, view.shape_end) || !ARRAY_RESERVE(capture->serials, bodies) ||
        !ARRAY_RESERVE(capture->limbs, bodies)) {
        return false;
    }
    if (capture->shape_revision == view.shape_revision) {
        return true;
    }
    surface_list_release(&capture->surfaces);
    for (uint32_t i = 0; i < bodies; i++) {
        capture->serials.items[i] = i + (uint32_t)(physics_body_id(physics, i).id >> 33 << 24);
    }
    for (uint32_t i = 0; i < view.shape_end; i++) {
        capture->limbs.items[view.host_shapes[i].body] = view.host_shapes[i].flags & SHAPE_LIMB;
        if (!describe_shape(capture, world, &view.host_shapes[i], &capture->shapes.items[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < view.shape_end; i++) {
        if (view.host_shapes[i].kind != SHAPE_NONE && view.host_shapes[i].next) {
            capture->shapes.items[i].is_part = capture->shapes.items[view.host_shapes[i].next].is_part = true;
        }
    }
    shared_surfaces_prune(&world->surfaces, capture->surfaces.count);
    capture->shapes.count = view.shape_end;
    capture->shape_revision = view.shape_revision;
    return true;
}

// Queues a read of `count` rows of a device table into one of the capture's arrays.
#define READ_ROWS(array, buffer, count, row_size)                                                                      \
    (ARRAY_RESERVE(array, count) &&                                                                                    \
     (buffer_read_later(world->device, buffer, (array).items, (count) * (row_size), &capture->fence), true))

bool physics_capture(keel_world *world, Capture *capture, void *memory) {
    PhysicsCapture *own = memory;
    Snapshot *out = &capture->snapshot;
    if (!physics_apply_edits(world->physics) || !copy_shapes(own, world)) {
        return false;
    }
    PhysicsView view = physics_view(world->physics);
    uint32_t bodies = physics_body_end(world->physics);
    // A joint that was added since the last tick may not have its row yet.
    uint32_t joints = MIN(view.joint_end, (uint32_t)(view.joints->size / sizeof(Joint)));
    // There are no manifolds before the first tick.
    uint32_t pairs = MIN(view.pair_end, (uint32_t)(view.manifolds->size / MANIFOLD_SIZE(view.dimensions)));
    if (!READ_ROWS(own->poses, view.poses, bodies, sizeof(Pose)) ||
        !READ_ROWS(own->joints, view.joints, joints, sizeof(Joint))) {
        return false;
    }
    out->shape_count = own->shapes.count;
    out->shapes = own->shapes.items;
    out->pose_count = bodies;
    out->poses = own->poses.items;
    out->serials = own->serials.items;
    out->limbs = own->limbs.items;
    out->joint_count = joints;
    out->joints = own->joints.items;
    if (capture->wants_debug) {
        if (!READ_ROWS(own->graph, view.graph, bodies, sizeof(BodyNode)) ||
            !READ_ROWS(own->pairs, view.pairs, pairs, sizeof(Pair)) ||
            !READ_ROWS(own->manifolds, view.manifolds, pairs, MANIFOLD_SIZE(view.dimensions))) {
            return false;
        }
        out->debug = (SnapshotDebug){true, pairs, own->graph.items, own->pairs.items, own->manifolds.items};
    }
    return true;
}

void physics_capture_free(void *memory) {
    PhysicsCapture *own = memory;
    surface_list_release(&own->surfaces);
    free(own->shapes.items);
    free(own->poses.items);
    free(own->serials.items);
    free(own->limbs.items);
    free(own->joints.items);
    free(own->graph.items);
    free(own->pairs.items);
    free(own->manifolds.items);
}
