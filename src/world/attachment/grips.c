// When a figure's second hand takes hold of an attachment and lets go. kernels/animation/socket/grip.cl moves the arms.
#include "physics/pose.h"
#include "world/attachment/attachments.h"

static const float grip_seconds = 0.3F;

static HandGrip *grip_on(const WorldAttachment *attachment) {
    Holder *holder = attachment->holder;
    for (HandGrip *grip = holder->grips; grip < holder->grips + holder->grip_count; grip++) {
        if (grip->attachment == attachment->slot.id) {
            return grip;
        }
    }
    return NULL;
}

void grips_release(const WorldAttachment *attachment) {
    HandGrip *grip = grip_on(attachment);
    if (grip) {
        grip->attachment = 0;
    }
}

float grip_weight(const WorldAttachment *attachment) {
    const HandGrip *grip = grip_on(attachment);
    return grip ? glm_smooth(grip->progress) : 0;
}

static bool needs_both_arms(const keel_world *world, const Holder *holder) {
    keel_character id = figure_character(holder->figure);
    keel_character_state state = id.id ? character_state(characters_find(world->characters, id)) : KEEL_CHARACTER_STATE;
    return state.ragdoll || state.getting_up || state.swimming;
}

static void follow(keel_world *world, Holder *holder, const WorldAttachment *attachment, float step) {
    HandGrip *grip = grip_on(attachment);
    bool is_wanted = attachment->settings.two_handed && !needs_both_arms(world, holder);
    // With no room, it waits for an earlier grip to end.
    if (!grip && is_wanted && holder->grip_count < MAX_GRIPS) {
        grip = &holder->grips[holder->grip_count++];
        *grip = (HandGrip){.attachment = attachment->slot.id};
    }
    if (grip) {
        vec3s point = pose_apply(attachment->state.offset, vec3_from_keel(attachment->state.grip));
        grip->node = attachment->node;
        grip->point = keel_vec3_load(glms_vec3_scale(point, holder_growth(world, holder)).raw);
        grip->next = is_wanted ? fminf(grip->progress + step, 1) : grip->next;
    }
}

bool grips_update(keel_world *world, Holder *holder) {
    const SkeletonInstance *instance = holder_instance(world, holder);
    CharacterAsset *asset = instance->asset;
    // A figure that has yet to be posed has no pose to fade from.
    float step = instance->is_posed ? world->skeletons->dt / grip_seconds : 1;
    for (HandGrip *grip = holder->grips; grip < holder->grips + holder->grip_count; grip++) {
        grip->next = fmaxf(grip->progress - step, 0);
    }
    FOR_ATTACHMENTS (attachment, world->attachments, holder) {
        follow(world, holder, attachment, step);
    }
    bool ok = true;
    for (const HandGrip *grip = holder->grips; ok && grip < holder->grips + holder->grip_count; grip++) {
        uint32_t holding = arm_of_node(asset->model, &asset->rig, grip->node);
        Grip row = {holder->instance, .node = grip->node, .arm = holding == 0, .is_shared = holding != NO_INDEX,
                    .weight = glm_smooth(grip->next)};
        vec3_store(row.point, vec3_from_keel(grip->point));
        ok = character_asset_palm(asset, row.arm, row.palm) &&
             (grip->next == 0 || ARRAY_PUSH(world->attachments->grips, row));
    }
    return ok;
}

void grips_conclude(Holder *holder) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < holder->grip_count; i++) {
        holder->grips[kept] = holder->grips[i];
        holder->grips[kept].progress = holder->grips[kept].next;
        kept += holder->grips[kept].progress > 0;
    }
    holder->grip_count = kept;
}
