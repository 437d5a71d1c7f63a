// Plays a reaction, such as a flinch, on top of the layers. It borrows a slot whose own clip would not be seen, so that
// everything underneath goes on.
#include "animation/animator.h"
#include "animation/layers/layers_internal.h"

#define REACTION_BLEND_TIME 0.12f
// Keeps a reaction's starts apart from those of the layers' own states.
#define REACTION_START 0x40000000U

static const State reacting = {.name = "reaction", .play = PLAY_ACTION, .whole_body = true};

const char *layers_reaction_name(const Layers *layers, const Rig *rig) {
    return layers->reaction.state ? rig_action_name(rig, layers->reaction.action) : NULL;
}

// Returns whether it has ended or started.
static bool change_reaction(const LayerStep *step) {
    const Rig *rig = step->setup->rig;
    LayerMachine *machine = step->machine;
    bool is_down = step->input->is_ragdoll || layers_getting_up(step->layers);
    bool starts = !is_down && rig_has_action(rig, KIND_REACTION, step->input->reaction);
    bool ends =
        machine->state && (is_down || machine->time + TIME_TOLERANCE >= state_duration(rig, machine, &reacting));
    if (starts || ends) {
        events_close_hit(step);
        const char *old_name = layers_reaction_name(step->layers, rig);
        *machine =
            (LayerMachine){.state = starts, .action = starts ? step->input->reaction : 0, .start = machine->start + 1};
        machine->blend_time =
            rig_blend_time(rig, old_name, layers_reaction_name(step->layers, rig), REACTION_BLEND_TIME);
    }
    return starts || ends;
}

// Whether the locomotion layer leaves nothing of the idle layer's pose.
static bool hides_idle(const Rig *rig, const LayerSlot *locomotion) {
    uint32_t index = locomotion->clips[0].index;
    const RigClip *clip = index < ROLE_COUNT ? &rig->roles[index] : &rig->actions[index - ROLE_COUNT].clip;
    return !clip->additive && (locomotion->flags & SLOT_WHOLE_BODY || !rig->has_idle_bones);
}

// An additive clip gives the same pose from any slot. Returns NULL if none can be spared.
static LayerSlot *spare_slot(const LayerStep *step) {
    const Rig *rig = step->setup->rig;
    LayerSlot *slots = step->control->slots, *locomotion = &slots[KEEL_LAYER_LOCOMOTION];
    if (slots[KEEL_LAYER_LOOK].clips[0].index == NO_INDEX || !rig_action_clip(rig, step->machine->action)->additive) {
        return &slots[KEEL_LAYER_LOOK];
    }
    return locomotion->clips[0].index == NO_INDEX ? locomotion
           : hides_idle(rig, locomotion)          ? &slots[KEEL_LAYER_IDLE]
                                                  : NULL;
}

void reaction_step(Layers *layers, const LayerSetup *setup, const LayerInput *input, PoseControl *control,
                   LayerOutput *output) {
    LayerSlot slot = layer_slot_unset();
    const LayerStep step = {layers, setup, input, output, KEEL_LAYER_LOOK, &layers->reaction, &slot, control};
    bool has_changed = change_reaction(&step);
    slot.blend_time = layers->reaction.blend_time;
    if (!layers->reaction.state) {
        for (keel_layer layer = 0; has_changed && layer < LAYER_COUNT; layer++) { // it fades from whichever it had
            control->slots[layer].blend_time = MAX(control->slots[layer].blend_time, slot.blend_time);
        }
        return;
    }
    layers->striking |= layers->reaction.in_hit_window;
    clip_play(&step, &reacting);
    slot.start = REACTION_START | (layers->reaction.start & (REACTION_START - 1));
    LayerSlot *spare = spare_slot(&step);
    if (spare) {
        slot.flags |= spare->flags & SLOT_AIMS;
        *spare = slot;
    }
    // Holding the chest on the target would cancel the flinch.
    if (control->flags & POSE_AIMS && control->aim.mode == AIM_CHEST) {
        control->aim.mode = AIM_POSE;
    }
}
