#include "animation/sockets.h"

#include "animation/animator_internal.h"

bool animator_use_sockets(Animator *animator) {
    return require_program(animator->device, &animator->socket_program, SOCKET_PROGRAM);
}

void animator_write_grips(Animator *animator, Gripper *grippers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t skeleton = animator->instances.items[grippers[i].instance].shared.skeleton;
        grippers[i].limb_set = animator->skeletons.items[skeleton]->limb_set;
    }
    animator->grippers.count = count;
    buffer_reserve(animator->device, &animator->grippers.buffer, count * sizeof *grippers);
    buffer_reserve(animator->device, &animator->arm_turns, count * sizeof(ArmTurns));
    buffer_write(animator->device, &animator->grippers.buffer, 0, grippers, count * sizeof *grippers);
}

const Buffer *animator_arm_turns(const Animator *animator) {
    return &animator->arm_turns;
}

void grips_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements) {
    uint32_t count = animator->grippers.count;
    if (count > 0) {
        LAUNCH(animator->socket_program, "hold_grips", count, halt, count, &animator->grippers.buffer,
               NAMED(instances, &animator->instance_buffer), NAMED(skeletons, &animator->skeleton_buffer),
               &animator->limb_sets.buffer, &animator->parents.buffer, placements, &animator->worlds,
               &animator->arm_turns);
    }
}

void animator_enqueue_sockets(Animator *animator, const Buffer *halt, const Buffer *sockets, uint32_t count,
                              uint32_t dimensions, const Buffer *frames, const Buffer *poses) {
    if (count > 0) {
        LAUNCH(animator->socket_program, "place_sockets", count, halt, count, dimensions, sockets, &animator->worlds,
               frames, poses);
    }
}
