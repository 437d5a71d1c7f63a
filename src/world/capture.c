#include "world/capture.h"

#include "character/figures.h"
#include "compute/gl_interop.h"
#include "physics/body_info.h"
#include "world/state.h"

#include <string.h>

// One block of memory. A restored save may free the world's own surface while a snapshot is being drawn.
typedef struct SurfaceCopy {
    uint64_t key;
    Surface *surface;
} SurfaceCopy;

struct Capture {
    Snapshot snapshot;
    Fence fence;
    uint64_t shape_revision;
    ARRAY(SnapshotShape) shapes;
    ARRAY(Pose) poses;
    ARRAY(SnapshotCharacter) characters;
    ARRAY(Affine) joints;
    Buffer shared_joints;
    ARRAY(SurfaceCopy) surfaces; // by key
    ARRAY(uint32_t) serials;
    ARRAY(bool) limbs;
    ARRAY(Joint) links;
    bool wants_debug;
    ARRAY(BodyNode) graph;
    ARRAY(Pair) pairs;
    ARRAY(Manifold) manifolds;
    SpriteCapture sprites;
};

Capture *capture_create(void) {
    return NEW(Capture, 1);
}

void capture_destroy(Capture *capture) {
    if (capture) {
        fence_wait(&capture->fence);
        fence_free(&capture->fence);
        free(capture->shapes.items);
        free(capture->poses.items);
        free(capture->characters.items);
        free(capture->joints.items);
        buffer_free(&capture->shared_joints);
        for (uint32_t i = 0; i < capture->surfaces.count; i++) {
            free(capture->surfaces.items[i].surface);
        }
        free(capture->surfaces.items);
        free(capture->serials.items);
        free(capture->limbs.items);
        free(capture->links.items);
        free(capture->graph.items);
        free(capture->pairs.items);
        free(capture->manifolds.items);
        sprite_capture_free(&capture->sprites);
        free(capture);
    }
}

void capture_set_debug(Capture *capture, bool is_on) {
    capture->wants_debug = is_on;
}

static Surface *copy_surface(const Surface *source) {
    size_t vertex_bytes = source->vertex_count * sizeof *source->vertices;
    size_t index_bytes = source->index_count * sizeof *source->indices;
    Surface *copy = allocate(1, sizeof *copy + vertex_bytes + index_bytes);
    if (copy) {
        *copy = *source;
        copy->vertices = memcpy(copy + 1, source->vertices, vertex_bytes);
        copy->indices = memcpy(copy->vertices + source->vertex_count, source->indices, index_bytes);
    }
    return copy;
}

static const Surface *keep_surface(Capture *capture, const Surface *source, uint64_t key) {
    uint32_t low = 0, count = capture->surfaces.count;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (capture->surfaces.items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == count || capture->surfaces.items[low].key != key) {
        Surface *copy = ARRAY_RESERVE(capture->surfaces, count + 1) ? copy_surface(source) : NULL;
        if (!copy) {
            return NULL;
        }
        SurfaceCopy *place = capture->surfaces.items + low;
        memmove(place + 1, place, (capture->surfaces.count++ - low) * sizeof *place);
        *place = (SurfaceCopy){key, copy};
    }
    return capture->surfaces.items[low].surface;
}

static SnapshotShapeKind kind_of(const Shape *shape) {
    static const SnapshotShapeKind kinds[] = {[SHAPE_NONE] = DRAW_NOTHING,
                                              [SHAPE_ROUND] = DRAW_SPHERE,
                                              [SHAPE_BOX] = DRAW_BOX,
                                              [SHAPE_HULL] = DRAW_HULL,
                                              [SHAPE_MESH] = DRAW_MESH};
    return shape->kind == SHAPE_ROUND && shape->half_size[1] > 0 ? DRAW_CAPSULE : kinds[shape->kind];
}

static SnapshotRole role_of(const Shape *shape) {
    return shape->flags & (SHAPE_KINEMATIC_PROXY | SHAPE_LIMB) ? ROLE_CHARACTER
           : shape->flags & SHAPE_WATER                        ? ROLE_WATER
           : shape->flags & SHAPE_SENSOR                       ? ROLE_SENSOR
                                                               : ROLE_SOLID;
}

static bool describe_shape(Capture *capture, const Physics *physics, const Shape *shape, SnapshotShape *described) {
    if (shape->kind == SHAPE_NONE) {
        *described = (SnapshotShape){.kind = DRAW_NOTHING};
        return true;
    }
    const float *half = shape->half_size, *at = shape->position, *turn = shape->rotation;
    const keel_body_def *def = physics_body_def(physics, shape->body);
    *described = (SnapshotShape){.kind = kind_of(shape),
                                 .body_type = physics_body_type(physics, shape->body),
                                 .body = shape->body,
                                 .serial = capture->serials.items[shape->body],
                                 .color = def->color,
                                 .half_size = {half[0], half[1], half[2]},
                                 .radius = shape->radius,
                                 .role = role_of(shape),
                                 .look = def->look,
                                 .is_ghost = !def->collides_with,
                                 .has_offset = at[0] != 0 || at[1] != 0 || at[2] != 0 || turn[0] != 0 || turn[1] != 0 ||
                                               turn[2] != 0,
                                 .offset = {{at[0], at[1], at[2]}, 0, {turn[0], turn[1], turn[2], turn[3]}}};
    const ShapeStore *store = physics_shape_store(physics);
    const Surface *surface = shape_store_surface(store, shape);
    if (surface) {
        described->surface_key = shape_store_source(store, shape);
        described->surface = keep_surface(capture, surface, described->surface_key);
    }
    return !surface || described->surface;
}

static bool copy_shapes(Capture *capture, const Physics *physics) {
    PhysicsView view = physics_view(physics);
    uint32_t bodies = physics_body_end(physics);
    if (!ARRAY_RESERVE(capture->shapes, view.shape_end) || !ARRAY_RESERVE(capture->serials, bodies) ||
        !ARRAY_RESERVE(capture->limbs, bodies)) {
        return false;
    }
    if (capture->shape_revision == view.shape_revision) {
        return true;
    }
    for (uint32_t i = 0; i < bodies; i++) {
        capture->serials.items[i] = i + (uint32_t)(physics_body_id(physics, i).id >> 33 << 24);
    }
    for (uint32_t i = 0; i < view.shape_end; i++) {
        capture->limbs.items[view.host_shapes[i].body] = view.host_shapes[i].flags & SHAPE_LIMB;
        if (!describe_shape(capture, physics, &view.host_shapes[i], &capture->shapes.items[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < view.shape_end; i++) {
        if (view.host_shapes[i].kind != SHAPE_NONE && view.host_shapes[i].next) {
            capture->shapes.items[i].is_part = capture->shapes.items[view.host_shapes[i].next].is_part = true;
        }
    }
    capture->shapes.count = view.shape_end;
    capture->shape_revision = view.shape_revision;
    return true;
}

static bool copy_links(Capture *capture, keel_world *world) {
    PhysicsView view = physics_view(world->physics);
    // A joint that was added since the last tick may not have its row yet.
    uint32_t count = MIN(view.joint_end, (uint32_t)(view.joints->size / sizeof(Joint)));
    if (!ARRAY_RESERVE(capture->links, count)) {
        return false;
    }
    buffer_read_later(world->device, view.joints, capture->links.items, count * sizeof(Joint), &capture->fence);
    capture->snapshot.link_count = count;
    capture->snapshot.links = capture->links.items;
    return true;
}

static bool copy_debug(Capture *capture, keel_world *world) {
    PhysicsView view = physics_view(world->physics);
    uint32_t bodies = capture->snapshot.pose_count;
    uint32_t pairs = MIN(view.pair_end, (uint32_t)(view.pairs->size / sizeof(Pair)));
    if (!ARRAY_RESERVE(capture->graph, bodies) || !ARRAY_RESERVE(capture->pairs, pairs) ||
        !ARRAY_RESERVE(capture->manifolds, pairs)) {
        return false;
    }
    Device *device = world->device;
    buffer_read_later(device, view.graph, capture->graph.items, bodies * sizeof(BodyNode), &capture->fence);
    buffer_read_later(device, view.pairs, capture->pairs.items, pairs * sizeof(Pair), &capture->fence);
    buffer_read_later(device, view.manifolds, capture->manifolds.items, pairs * MANIFOLD_SIZE(view.dimensions),
                      &capture->fence);
    capture->snapshot.debug =
        (SnapshotDebug){true, pairs, capture->graph.items, capture->pairs.items, capture->manifolds.items};
    return true;
}

static SnapshotCharacter describe_character(const Character *member, const Animator *animator) {
    if (!member->is_alive) {
        return (SnapshotCharacter){.state.up.y = 1};
    }
    const CharacterAsset *asset = member->asset;
    return (SnapshotCharacter){asset->model, asset->rig.hidden,
                               asset->model ? animator_first_joint(animator, member->fit.instance) : 0,
                               2 * member->statures[0].half_size[1], character_state(member)};
}

static SnapshotCharacter describe_figure(const Figure *figure, const Animator *animator) {
    if (!figure->is_posed) {
        return (SnapshotCharacter){.state.up.y = 1};
    }
    const CharacterAsset *asset = figure->asset;
    const Stand *stand = &figure->stand;
    float height = asset->rig.height * stand->scale * stand->stretch.y;
    // Characters that come later move it along the list, and the count of teleports tells it from them.
    return (SnapshotCharacter){asset->model,
                               asset->rig.hidden,
                               animator_first_joint(animator, stand->instance),
                               height,
                               {.position = stand->position,
                                .up.y = 1,
                                .height = height,
                                .rotation = stand->rotation,
                                .teleports = ~(uint32_t)(stand->id.id ^ stand->id.id >> 12)}};
}

bool capture_begin(Capture *capture, keel_world *world) {
    const Animator *animator = characters_animator(world->characters);
    uint32_t poses = physics_body_end(world->physics), character_count = characters_end(world->characters),
             skinned_count;
    const Figure *figures = figures_all(world->characters, &skinned_count);
    skinned_count += character_count;
    uint32_t joints = animator ? animator_joint_count(animator) : 0;
    fence_wait(&capture->fence);
    if (!physics_apply_edits(world->physics) || !copy_shapes(capture, world->physics) ||
        !ARRAY_RESERVE(capture->poses, poses) || !ARRAY_RESERVE(capture->characters, skinned_count) ||
        !ARRAY_RESERVE(capture->joints, joints)) {
        return false;
    }
    for (uint32_t i = 0; i < skinned_count; i++) {
        capture->characters.items[i] = i < character_count
                                           ? describe_character(characters_at(world->characters, i), animator)
                                           : describe_figure(&figures[i - character_count], animator);
    }
    buffer_read_later(world->device, physics_view(world->physics).poses, capture->poses.items, poses * sizeof(Pose),
                      &capture->fence);
    bool is_shared = animator && device_shares_gl_context(world->device);
    if (is_shared) {
        buffer_reserve(world->device, &capture->shared_joints, joints * sizeof(Affine));
        buffer_copy(world->device, &capture->shared_joints, 0, animator_joints(animator), 0, joints * sizeof(Affine));
    }
    // They are read even so, since sharing may fail at any frame. The fence then covers the copy too.
    if (animator) {
        buffer_read_later(world->device, animator_joints(animator), capture->joints.items, joints * sizeof(Affine),
                          &capture->fence);
    }
    capture->snapshot = (Snapshot){.tick = world->tick_count,
                                   .time = keel_world_time(world),
                                   .player = (int32_t)(uint32_t)world->player.id - 1,
                                   .shape_count = capture->shapes.count,
                                   .pose_count = poses,
                                   .character_count = skinned_count,
                                   .joint_count = joints,
                                   .shapes = capture->shapes.items,
                                   .poses = capture->poses.items,
                                   .characters = capture->characters.items,
                                   .joints = capture->joints.items,
                                   .dimensions = world->def.dimensions,
                                   .serials = capture->serials.items,
                                   .limbs = capture->limbs.items,
                                   .shared_joints = is_shared ? &capture->shared_joints : NULL};
    return sprites_capture(world, &capture->sprites, &capture->snapshot.sprites) && copy_links(capture, world) &&
           (!capture->wants_debug || copy_debug(capture, world)) && device_ok(world->device);
}

const Snapshot *capture_finish(const Capture *capture) {
    fence_wait(&capture->fence);
    return &capture->snapshot;
}
