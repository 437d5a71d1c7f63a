// Plays a reaction, such as a flinch, on top of the other layers. It takes the look layer's slot, for which look-at
// needs no clip, so the action underneath goes on.
#include "animation/animator.h"
#include "animation/layers/layers_internal.h"

#define REACTION_BLEND_TIME 0.12f
// Keeps a reaction's starts apart from those of the look layer's own states.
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

void reaction_step(const LayerStep *look) {
    LayerSlot slot = layer_slot_unset();
    LayerStep step = *look;
    step.machine = &look->layers->reaction;
    step.slot = &slot;
    bool has_changed = change_reaction(&step);
    if (step.machine->state) {
        step.layers->striking |= step.machine->in_hit_window;
        clip_play(&step, &reacting);
    }
    if (look->machine->state == LOOK_CLIP || !(step.machine->state || has_changed)) {
        return;
    }
    slot.flags |= look->slot->flags;
    slot.blend_time = step.machine->blend_time;
    slot.start = REACTION_START | (step.machine->start & (REACTION_START - 1));
    *look->slot = slot;
}
