// The row for attachments. The rest of the system is in world/attachment.
#include "world/attachment/attachments.h"

static bool create(keel_world *world) {
    world->attachments = NEW(AttachmentSystem, 1);
    if (world->attachments) {
        world->attachments->list = (Slots){"attachment", .item_size = sizeof(WorldAttachment)};
    }
    return world->attachments != NULL;
}

static void destroy(keel_world *world) {
    AttachmentSystem *system = world->attachments;
    if (!system) {
        return;
    }
    // A failed tick can leave the upload of the grips queued.
    if (system->grippers.items) {
        device_finish(world->device);
    }
    for (uint32_t i = 0; i < system->holders.capacity; i++) {
        if (system->holders.items[i]) {
            holder_free(system, system->holders.items[i]);
        }
    }
    for (uint32_t i = 0; i < system->equipment.count; i++) {
        scene_free(system->equipment.items[i].scene);
    }
    buffer_free(&system->frames);
    free(system->list.items);
    free(system->holders.items);
    free(system->dropped.items);
    free(system->equipment.items);
    free(system->warned.items);
    free(system->grippers.items);
    free(system);
}

static bool decide(keel_world *world) {
    if (!world->attachments->is_equipped) {
        world->attachments->is_equipped = true;
        equipment_renew(world);
    }
    return bodies_update(world) && sockets_update(world);
}

static bool gather(keel_world *world) {
    AttachmentSystem *system = world->attachments;
    size_t size = world->skeletons->sockets.rows.count * sizeof(SocketPose);
    system->frames_offset = size ? readback_add(&world->readback, &system->frames, size) : 0;
    size = system->grippers.count * sizeof(ArmTurns);
    system->turns_offset =
        size ? readback_add(&world->readback, animator_arm_turns(world->skeletons->animator), size) : 0;
    return true;
}

static void take_pose(WorldAttachment *attachment, const SocketPose *pose, float dt) {
    AttachmentState *state = &attachment->state;
    state->poses[1] = state->poses[0];
    memcpy(state->poses[0].position, pose->position, sizeof pose->position);
    memcpy(state->poses[0].rotation, pose->rotation, sizeof pose->rotation);
    state->pose_count = MIN(state->pose_count + 1, COUNT_OF(state->poses));
    state->elapsed = fminf(state->elapsed + dt, attachment->settings.blend_time);
}

static bool conclude(keel_world *world) {
    AttachmentSystem *system = world->attachments;
    const SocketPose *frames = readback_at(&world->readback, system->frames_offset);
    const ArmTurns *turns = readback_at(&world->readback, system->turns_offset);
    for (uint32_t i = 0; i < system->holders.capacity; i++) {
        Holder *holder = system->holders.items[i];
        if (holder) {
            FOR_ATTACHMENTS (attachment, system, holder) {
                take_pose(attachment, frames++, world->skeletons->dt);
            }
            grips_conclude(holder, &turns);
        }
    }
    return true;
}

const WorldSystem attachment_system = {"attachments",
                                       create,
                                       destroy,
                                       .decide = decide,
                                       .gather = gather,
                                       .conclude = conclude,
                                       .tag = "ATCH",
                                       .version = 1,
                                       .is_optional = true,
                                       .save = attachments_save,
                                       .restore = attachments_restore};
