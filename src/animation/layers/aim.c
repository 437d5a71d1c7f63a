// Decides what aiming points at the target, and holds a weapon up while no action plays.
#include "animation/layers/layers_internal.h"

#include <math.h>
#include <string.h>

#define POSE_BLEND_TIME 0.25f

// A blow must swing its weapon, and not point it.
static bool is_blow(const RigClip *clip) {
    for (uint32_t i = 0; i < clip->event_count; i++) {
        if (strcmp(clip->events[i].name, "hit_begin") == 0) {
            return true;
        }
    }
    return false;
}

// The slot's `start` is one that no action near it has, so each change between them fades.
static void hold_pose(Layers *layers, const Rig *rig, float dt, LayerSlot *slot) {
    const RigClip *clip = &rig->roles[ROLE_AIM];
    float length = clip->end - clip->start, *time = &layers->steering.aim_pose_time;
    *time = length > 0 && layers->steering.holds_aim_pose ? fmodf(*time + dt, length) : 0;
    slot->clips[0] = (SlotClip){ROLE_AIM, *time, 1};
    slot->flags = SLOT_LOOPS;
    slot->start = ~slot->start;
}

static AimControl choose_aim(const Layers *layers, const Rig *rig, const LayerInput *input, bool is_armed, bool acts) {
    // Holding the chest to the target would cancel an action or a flinch, and straighten a crouch.
    AimControl aim = {.mode = acts || layers->reaction.state || input->crouching ? AIM_POSE : AIM_CHEST};
    memcpy(aim.target, input->facing.aim_target, sizeof aim.target);
    const RigClip *action = acts ? rig_action_clip(rig, layers->machines[KEEL_LAYER_ACTION].action) : NULL;
    if (is_armed && !(action && (is_blow(action) || action->whole_body))) {
        aim.mode = AIM_WEAPON;
        aim.weapon = input->facing.weapon;
        aim.pivot = input->facing.pivot;
    }
    return aim;
}

void aim_fill(Layers *layers, const Rig *rig, const LayerInput *input, PoseControl *control) {
    const float *direction = input->facing.weapon.direction;
    LayerSlot *slot = &control->slots[KEEL_LAYER_ACTION];
    bool aims = input->facing.aims && !input->is_ragdoll && !input->swimming && !layers_getting_up(layers);
    bool is_armed = direction[0] != 0 || direction[1] != 0 || direction[2] != 0,
         acts = slot->clips[0].index != NO_INDEX;
    bool poses = aims && is_armed && !acts && rig->roles[ROLE_AIM].clip >= 0;
    if (poses) {
        hold_pose(layers, rig, input->dt, slot);
    }
    if (!acts && (poses || layers->steering.holds_aim_pose)) {
        slot->blend_time = POSE_BLEND_TIME;
    }
    layers->steering.holds_aim_pose = poses;
    // Otherwise the upper body would follow the hips, which a sideways clip turns.
    if (input->facing.is_set && (acts || poses) && !(slot->flags & SLOT_WHOLE_BODY)) {
        slot->flags |= SLOT_MODEL_SPACE;
    }
    if (aims) {
        control->aim = choose_aim(layers, rig, input, is_armed, acts);
        control->flags = (control->flags | POSE_AIMS) & ~POSE_HAND_IK;
    }
}
