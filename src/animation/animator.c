#include "animation/internal.h"

extern const EmbeddedFile animation_kernels[];

Animator *animator_create(Device *device) {
    const ProgramDef def = {.title = "animation", .files = animation_kernels, .main = "kernels/animation/animation.cl"};
    Program *program = program_load(device, &def);
    Animator *animator = program ? NEW(Animator, 1) : NULL;
    if (animator) {
        animator->device = device;
        animator->program = program;
    }
    return animator;
}

void animator_free(Animator *animator) {
    if (!animator) {
        return;
    }
    Buffer *buffers[] = {&animator->skeleton_buffer, &animator->parents.buffer, &animator->clips.buffer,
                         &animator->times.buffer,    &animator->baked.buffer,   &animator->instance_buffer,
                         &animator->controls,        &animator->playbacks,      &animator->owners,
                         &animator->fades,           &animator->joints};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    free(animator->skeletons.items);
    free(animator->instances.items);
    free(animator);
}

uint32_t animator_add_instance(Animator *animator, uint32_t skeleton) {
    if (skeleton >= animator->skeletons.count) {
        error_set("there is no skeleton %u", skeleton);
        return NO_INDEX;
    }
    Device *device = animator->device;
    const Skeleton *shared = &animator->skeletons.items[skeleton];
    Instance instance = {skeleton, animator->joint_count, animator->group_count};
    uint32_t index = animator->instances.count;
    size_t joints = (size_t)instance.first_joint + shared->node_count;
    size_t groups = (size_t)instance.first_group + shared->group_count;

    buffer_reserve(device, &animator->controls, (index + 1) * sizeof(PoseControl));
    buffer_reserve(device, &animator->playbacks, (index + 1) * sizeof(Playback));
    buffer_reserve(device, &animator->fades, groups * FADE_ROWS * device_lanes(device) * sizeof(float));
    buffer_reserve(device, &animator->joints, joints * sizeof(Affine));
    buffer_reserve(device, &animator->owners, groups * sizeof index);
    buffer_fill(device, &animator->owners, instance.first_group * sizeof index, index,
                shared->group_count * sizeof index);
    buffer_upload(device, &animator->instance_buffer, index * sizeof instance, &instance, sizeof instance);
    if (!device_ok(device) || !ARRAY_PUSH(animator->instances, instance)) {
        return NO_INDEX;
    }
    animator->joint_count += shared->node_count;
    animator->group_count += shared->group_count;
    return index;
}

void animator_write_controls(Animator *animator, const PoseControl *controls) {
    buffer_write(animator->device, &animator->controls, 0, controls, animator->instances.count * sizeof *controls);
}

void animator_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    uint32_t count = animator->instances.count, groups = animator->group_count;
    if (count == 0) {
        return;
    }
    const Buffer *instances = &animator->instance_buffer, *skeletons = &animator->skeleton_buffer;
    LAUNCH(animator->program, "advance_playbacks", count, halt, count, dt, instances, skeletons,
           &animator->clips.buffer, &animator->times.buffer, &animator->controls, &animator->playbacks);
    LAUNCH(animator->program, "blend_bones", groups, halt, groups, dt, &animator->owners, instances, skeletons,
           &animator->baked.buffer, &animator->playbacks, &animator->fades, &animator->joints);
    LAUNCH(animator->program, "compose_joints", count, halt, count, dt, instances, skeletons, &animator->parents.buffer,
           &animator->controls, placements, &animator->playbacks, &animator->joints);
}

const Buffer *animator_joints(const Animator *animator) {
    return &animator->joints;
}

uint32_t animator_first_joint(const Animator *animator, uint32_t instance) {
    return animator->instances.items[instance].first_joint;
}

uint32_t animator_joint_count(const Animator *animator) {
    return animator->joint_count;
}

PoseControl pose_control_unset(void) {
    PoseControl control = {0};
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        control.slots[layer] = (LayerSlot){.clips = {{.index = NO_INDEX}, {.index = NO_INDEX}}, .weight = 1};
    }
    return control;
}
