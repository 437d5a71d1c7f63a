// Creates and frees the animator, and queues the kernels that pose its instances.
#include "animation/animator_internal.h"

#define SHARED_BUFFERS(a)                                                                                              \
    &(a)->skeleton_buffer, &(a)->parents.buffer, &(a)->clips.buffer, &(a)->times.buffer, &(a)->limb_sets.buffer,       \
        &(a)->baked.buffer
#define INSTANCE_BUFFERS(a)                                                                                            \
    &(a)->instance_buffer, &(a)->controls, &(a)->playbacks, &(a)->fades, &(a)->worlds, &(a)->owners, &(a)->locals,     \
        &(a)->ik_states.buffer, &(a)->probes, &(a)->grippers.buffer, &(a)->arm_turns, &(a)->ragdolls.buffer,           \
        &(a)->ragdoll_bones.buffer, &(a)->driven.buffer, &(a)->morphs.buffer, &(a)->morph_holds, &(a)->morph_weights

bool require_program(Device *device, Program **program, const char *title, const char *main) {
    if (!*program) {
        *program = program_load(device, &(ProgramDef){.title = title, .files = animation_kernels, .main = main});
    }
    return *program;
}

bool animator_compile(Device *device) {
    return require_program(device, &(Program *){0}, ANIMATION_PROGRAM) &&
           require_program(device, &(Program *){0}, IK_PROGRAM) &&
           require_program(device, &(Program *){0}, SOCKET_PROGRAM) &&
           require_program(device, &(Program *){0}, SECONDARY_PROGRAM) &&
           require_program(device, &(Program *){0}, RAGDOLL_PROGRAM);
}

Animator *animator_create(Device *device) {
    Program *program = NULL;
    bool ok = require_program(device, &program, ANIMATION_PROGRAM);
    Animator *animator = ok ? NEW(Animator, 1) : NULL;
    if (animator) {
        *animator = (Animator){.device = device, .program = program, .secondary.gravity.y = -9.81F};
    }
    return animator;
}

void animator_free(Animator *animator) {
    if (!animator) {
        return;
    }
    Buffer *buffers[] = {SHARED_BUFFERS(animator), INSTANCE_BUFFERS(animator)};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    for (uint32_t i = 0; i < animator->skeletons.count; i++) {
        skeleton_free(animator->skeletons.items[i]);
    }
    const Table *tables[] = {&animator->parents, &animator->clips,         &animator->times,  &animator->limb_sets,
                             &animator->baked,   &animator->ragdoll_bones, &animator->driven, &animator->morphs};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        free(tables[i]->spare.gaps.items);
    }
    secondary_free(&animator->secondary);
    free(animator->skeletons.items);
    free(animator->instances.items);
    free(animator);
}

void animator_write_controls(Animator *animator, const PoseControl *controls) {
    buffer_write(animator->device, &animator->controls, 0, controls, animator->instances.count * sizeof *controls);
}

static void enqueue_bone_by_bone(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    uint32_t count = animator->instances.count, bone_count = animator->bone_count;
    const Buffer *instances = &animator->instance_buffer, *skeletons = &animator->skeleton_buffer;
    const Buffer *parents = &animator->parents.buffer, *baked = &animator->baked.buffer;
    LAUNCH(animator->program, "advance_playbacks", count, halt, count, dt, instances, skeletons,
           &animator->clips.buffer, &animator->times.buffer, &animator->controls, &animator->playbacks);
    LAUNCH(animator->program, "blend_bones", bone_count, halt, bone_count, dt, &animator->owners, instances, skeletons,
           baked, &animator->playbacks, &animator->fades, &animator->locals);
    LAUNCH(animator->program, "adjust_poses", count, halt, count, dt, instances, skeletons, parents, baked,
           &animator->controls, placements, &animator->playbacks, &animator->locals);
    LAUNCH(animator->program, "compose_bones", bone_count, halt, bone_count, &animator->owners, instances, skeletons,
           parents, placements, &animator->locals, &animator->worlds);
}

void animator_enqueue_pose(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    uint32_t count = animator->instances.count;
    if (count == 0) {
        return;
    }
    if (device_lanes(animator->device) == 1) {
        enqueue_bone_by_bone(animator, halt, placements, dt);
    } else {
        LAUNCH(animator->program, "pose_instances", count, halt, count, dt,
               NAMED(instances, &animator->instance_buffer), NAMED(skeletons, &animator->skeleton_buffer),
               &animator->parents.buffer, &animator->clips.buffer, &animator->times.buffer, &animator->baked.buffer,
               &animator->controls, placements, &animator->playbacks, &animator->fades, &animator->worlds);
    }
    morphs_enqueue(animator, halt, dt);
    turns_enqueue(animator, halt, placements);
    ik_enqueue_probes(animator, halt, placements);
}

void animator_enqueue_ik(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    ik_enqueue(animator, halt, placements, dt);
    grips_enqueue(animator, halt, placements);
}

void animator_enqueue_secondary(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    ragdoll_enqueue(animator, halt, dt);
    springs_enqueue(animator, halt, placements, dt);
}

void animator_enqueue_finish(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    animator_enqueue_ik(animator, halt, placements, dt);
    animator_enqueue_secondary(animator, halt, placements, dt);
}

void animator_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements, float dt) {
    animator_enqueue_pose(animator, halt, placements, dt);
    animator_enqueue_finish(animator, halt, placements, dt);
}

const Buffer *animator_bones(const Animator *animator) {
    return &animator->worlds;
}

uint32_t animator_bone_count(const Animator *animator) {
    return animator->bone_count;
}

size_t animator_instance_bytes(const Animator *animator) {
    const Buffer *buffers[] = {INSTANCE_BUFFERS(animator)};
    size_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        sum += buffers[i]->size;
    }
    return sum;
}
