// Copies the moving shapes, poses, joints and contacts into a snapshot, and shares the still groups with it.
#include "world/capture_physics.h"

#include "world/scenery/scenery.h"

// Poses are read in at most this many runs, which skip the longest stretches of static bodies.
enum { MAX_POSE_RUNS = 16, SHORTEST_GAP = 256 };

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

uint32_t capture_body_serial(const Physics *physics, uint32_t body) {
    return body + (uint32_t)(physics_body_id(physics, body).id >> 33 << 24);
}

static bool describe_shape(keel_world *world, const Shape *shape, SnapshotShape *described, SurfaceList *surfaces) {
    const float *half = shape->half_size, *at = shape->position, *rotation = shape->rotation;
    const Physics *physics = world->physics;
    BodyLook look = world->looks->items[shape->body];
    *described =
        (SnapshotShape){.kind = kind_of(shape),
                        .body_type = physics_body_type(physics, shape->body),
                        .body = shape->body,
                        .serial = capture_body_serial(physics, shape->body),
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
        described->surface = shared_surfaces_hold(&world->surfaces, surfaces, surface, described->surface_key);
    }
    return !surface || described->surface;
}

bool capture_body_shapes(keel_world *world, uint32_t body, ShapeList *shapes, SurfaceList *surfaces) {
    const Shape *rows = physics_view(world->physics).host_shapes;
    uint32_t first = physics_first_shape(world->physics, body);
    bool is_covered = body_worn_prop(world->scenery, body) != NULL;
    for (uint32_t shape = first; shape; shape = rows[shape].next) {
        SnapshotShape described;
        if (!describe_shape(world, &rows[shape], &described, surfaces)) {
            return false;
        }
        described.is_part = rows[first].next != 0;
        described.is_covered = is_covered;
        if (!ARRAY_PUSH(*shapes, described)) {
            return false;
        }
    }
    return true;
}

static void release_groups(PhysicsCapture *own, uint32_t kept) {
    for (; own->still.count > kept; own->still.count--) {
        still_group_release(own->still.items[own->still.count - 1]);
    }
}

// Only the groups that this capture did not hold already write their bodies' poses.
static bool share_still_groups(PhysicsCapture *own, const StillSet *set) {
    if (own->still_revision == set->revision) {
        return true;
    }
    if (!array_reserve(&own->still.items, &own->still.capacity, set->groups.count, sizeof(StillGroup *))) {
        return false;
    }
    release_groups(own, set->groups.count);
    for (uint32_t i = 0; i < set->groups.count; i++) {
        SharedGroup *group = set->groups.items[i];
        const StillGroup *held = i < own->still.count ? own->still.items[i] : NULL;
        if (held == &group->shown) {
            continue;
        }
        still_group_release(held);
        group->users++;
        own->still.items[i] = &group->shown;
        for (uint32_t pose = 0; pose < group->shown.contents.pose_count; pose++) {
            own->poses.items[group->bodies[pose]] = group->shown.contents.poses[pose];
            own->serials.items[group->bodies[pose]] = group->serials[pose];
        }
    }
    own->still.count = set->groups.count;
    own->still_revision = set->revision;
    return true;
}

static bool find_pose_runs(PhysicsCapture *own, const uint32_t *moving, uint32_t count) {
    bool ok = ARRAY_RESERVE(own->runs, MAX_POSE_RUNS + 1);
    for (uint32_t gap = SHORTEST_GAP; ok && (gap == SHORTEST_GAP || own->runs.count > MAX_POSE_RUNS); gap *= 2) {
        own->runs.count = 0;
        for (uint32_t i = 0; i < count && own->runs.count <= MAX_POSE_RUNS; i++) {
            if (i == 0 || moving[i] - moving[i - 1] > gap) {
                own->runs.items[own->runs.count++].first = moving[i];
            }
            own->runs.items[own->runs.count - 1].end = moving[i] + 1;
        }
    }
    return ok;
}

static bool copy_moving_shapes(PhysicsCapture *own, keel_world *world) {
    const StillSet *set = &world->scenery->still;
    uint32_t count;
    const uint32_t *moving = physics_moving_bodies(world->physics, &count);
    bool ok = moving && find_pose_runs(own, moving + 1, count - 1);
    for (uint32_t i = 1; ok && i < count; i++) {
        uint32_t body = moving[i];
        own->serials.items[body] = capture_body_serial(world->physics, body);
        ok = capture_body_shapes(world, body, &own->shapes, &own->surfaces);
    }
    for (uint32_t body = 0; ok && slot_set_next(&set->waters, &body); body++) {
        ok = capture_body_shapes(world, body, &own->shapes, &own->surfaces);
    }
    own->shape_revision = physics_view(world->physics).shape_revision;
    own->body_serial = ok ? set->body_serial : 0;
    return ok;
}

// A body that is gone must not leave its serial, since a rewind can give the same one out again.
static void forget_moving_shapes(PhysicsCapture *own) {
    for (const SnapshotShape *shape = own->shapes.items; shape < own->shapes.items + own->shapes.count; shape++) {
        own->serials.items[shape->body] = shape->body_type == KEEL_STATIC ? own->serials.items[shape->body] : 0;
    }
    surface_list_release(&own->surfaces);
    own->shapes.count = 0;
    own->body_serial = 0;
}

static bool copy_shapes(PhysicsCapture *own, keel_world *world) {
    const StillSet *set = &world->scenery->still;
    uint32_t bodies = physics_body_end(world->physics);
    if (!ARRAY_RESERVE(own->poses, bodies) || !ARRAY_RESERVE(own->serials, bodies) || !still_set_update(world)) {
        return false;
    }
    if (own->shape_revision == physics_view(world->physics).shape_revision && own->body_serial == set->body_serial) {
        return share_still_groups(own, set);
    }
    forget_moving_shapes(own);
    bool ok = share_still_groups(own, set) && copy_moving_shapes(own, world);
    shared_surfaces_prune(&world->surfaces);
    return ok;
}

// The null body, which stands for the world, counts as one.
static bool has_built_in_look(const keel_world *world, uint32_t body) {
    const Shape *shapes = physics_view(world->physics).host_shapes;
    return !body || (role_of(&shapes[physics_first_shape(world->physics, body)]) == ROLE_SOLID &&
                     world->looks->items[body].color != KEEL_INVISIBLE && !body_worn_prop(world->scenery, body));
}

// A pin or a rope would float beside an invisible body, and spoil a model or a sprite that has its own hinge.
static bool hide_joints(PhysicsCapture *own, const keel_world *world, uint32_t count) {
    bool ok = ARRAY_RESERVE(own->hidden_joints, count);
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t bodies[2];
        own->hidden_joints.items[i] = !physics_joint_bodies(world->physics, i, bodies) ||
                                      !has_built_in_look(world, bodies[0]) || !has_built_in_look(world, bodies[1]);
    }
    return ok;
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
    for (const PoseRun *run = own->runs.items; run < own->runs.items + own->runs.count; run++) {
        buffer_read_range_later(world->device, view.poses, run->first * sizeof(Pose), own->poses.items + run->first,
                                (run->end - run->first) * sizeof(Pose), &capture->fence);
    }
    if (!READ_ROWS(own->joints, view.joints, joints, sizeof(Joint)) || !hide_joints(own, world, joints)) {
        return false;
    }
    out->still_count = own->still.count;
    out->still = own->still.items;
    out->still_revision = own->still_revision;
    out->shape_count = own->shapes.count;
    out->shapes = own->shapes.items;
    out->pose_count = bodies;
    out->poses = own->poses.items;
    out->serials = own->serials.items;
    out->hidden_joints = own->hidden_joints.items;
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
    release_groups(own, 0);
    free(own->still.items);
    free(own->runs.items);
    free(own->shapes.items);
    free(own->poses.items);
    free(own->serials.items);
    free(own->hidden_joints.items);
    free(own->joints.items);
    free(own->graph.items);
    free(own->pairs.items);
    free(own->manifolds.items);
}
