#include "animation/sockets.h"

#include "animation/animator_internal.h"

bool animator_use_sockets(Animator *animator) {
    return require_program(animator->device, &animator->socket_program, SOCKET_PROGRAM);
}

void animator_write_grips(Animator *animator, Grip *grips, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t skeleton = animator->instances.items[grips[i].instance].shared.skeleton;
        grips[i].limb_set = animator->skeletons.items[skeleton]->limb_set;
    }
    animator->grips.count = count;
    buffer_reserve(animator->device, &animator->grips.buffer, count * sizeof *grips);
    buffer_write(animator->device, &animator->grips.buffer, 0, grips, count * sizeof *grips);
}

void grips_enqueue(Animator *animator, const Buffer *halt, const Buffer *placements) {
    uint32_t count = animator->grips.count;
    if (count > 0) {
        LAUNCH(animator->socket_program, "hold_grips", count, halt, count, &animator->grips.buffer,
               NAMED(instances, &animator->instance_buffer), NAMED(skeletons, &animator->skeleton_buffer),
               &animator->limb_sets.buffer, &animator->parents.buffer, placements, &animator->worlds);
    }
}

void animator_enqueue_sockets(Animator *animator, const Buffer *halt, const Buffer *sockets, uint32_t count,
                              uint32_t dimensions, const Buffer *frames, const Buffer *poses) {
    if (count > 0) {
        LAUNCH(animator->socket_program, "place_sockets", count, halt, count, dimensions, sockets, &animator->worlds,
               frames, poses);
    }
}
