#include "world/capture.h"

#include "world/state.h"

struct Capture {
    Snapshot snapshot;
    Fence fence;
    uint64_t shape_revision;
    ARRAY(SnapshotShape) shapes;
    ARRAY(Pose) poses;
    ARRAY(SnapshotCharacter) characters;
    ARRAY(Affine) joints;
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
        free(capture);
    }
}

static SnapshotShape describe_shape(const Physics *physics, const Shape *shape) {
    if (shape->kind == SHAPE_NONE || shape->flags & SHAPE_PUPPET) {
        return (SnapshotShape){.kind = DRAW_NOTHING};
    }
    const float *half = shape->half_size;
    return (SnapshotShape){.kind = shape->kind == SHAPE_BOX ? DRAW_BOX
                                   : half[1] > 0            ? DRAW_CAPSULE
                                                            : DRAW_SPHERE,
                           .body_type = physics_body_type(physics, shape->body),
                           .body = shape->body,
                           .serial = shape->body + (uint32_t)(physics_body_id(physics, shape->body).id >> 33 << 24),
                           .color = shape->color,
                           .half_size = {half[0], half[1], half[2]},
                           .radius = shape->radius};
}

static bool copy_shapes(Capture *capture, const Physics *physics) {
    PhysicsView view = physics_view(physics);
    if (capture->shape_revision == view.shape_revision) {
        return true;
    }
    if (!ARRAY_RESERVE(capture->shapes, view.shape_end)) {
        return false;
    }
    for (uint32_t i = 0; i < view.shape_end; i++) {
        capture->shapes.items[i] = describe_shape(physics, &view.host_shapes[i]);
    }
    capture->shapes.count = view.shape_end;
    capture->shape_revision = view.shape_revision;
    return true;
}

bool capture_begin(Capture *capture, keel_world *world) {
    const Animator *animator = crowd_animator(world->crowd);
    uint32_t poses = physics_body_end(world->physics), characters = crowd_count(world->crowd);
    uint32_t joints = animator ? animator_joint_count(animator) : 0;
    fence_wait(&capture->fence);
    if (!physics_apply_edits(world->physics) || !copy_shapes(capture, world->physics) ||
        !ARRAY_RESERVE(capture->poses, poses) || !ARRAY_RESERVE(capture->characters, characters) ||
        !ARRAY_RESERVE(capture->joints, joints)) {
        return false;
    }
    for (uint32_t i = 0; i < characters; i++) {
        CharacterLook look = crowd_look(world->crowd, i);
        capture->characters.items[i] =
            (SnapshotCharacter){look.model, look.hidden, look.first_joint, look.height, crowd_state(world->crowd, i)};
    }
    buffer_read_later(world->device, physics_view(world->physics).poses, capture->poses.items, poses * sizeof(Pose),
                      &capture->fence);
    if (animator) {
        buffer_read_later(world->device, animator_joints(animator), capture->joints.items, joints * sizeof(Affine),
                          &capture->fence);
    }
    capture->snapshot = (Snapshot){.tick = world->tick_count,
                                   .time = keel_world_time(world),
                                   .player = (int32_t)world->player.id - 1,
                                   .shape_count = capture->shapes.count,
                                   .pose_count = poses,
                                   .character_count = characters,
                                   .joint_count = joints,
                                   .shapes = capture->shapes.items,
                                   .poses = capture->poses.items,
                                   .characters = capture->characters.items,
                                   .joints = capture->joints.items};
    return device_ok(world->device);
}

const Snapshot *capture_finish(const Capture *capture) {
    fence_wait(&capture->fence);
    return &capture->snapshot;
}
