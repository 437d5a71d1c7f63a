// Runs a script's cues on a character. One that its model cannot take is ignored, since `--character` may swap that.
#include "world/script_runner.h"
#include "world/world_internal.h"

static bool push(keel_world *world, keel_character character, const LimbCue *cue) {
    const Character *found = characters_find(world->characters, character);
    const CharacterAsset *asset = found->asset;
    if (cue->bone && asset->model && !rig_find_bone(asset->model, &asset->rig, cue->bone, &(int32_t){0})) {
        return false;
    }
    keel_body limb = cue->bone ? keel_character_limb(world, character, cue->bone) : (keel_body){0};
    return limb.id ? keel_body_apply_impulse(world, limb, cue->impulse, NULL, (keel_vec3){0})
                   : keel_character_apply_impulse(world, character, cue->impulse);
}

static bool run_cue(keel_world *world, keel_character character, const LimbCue *cue) {
    if (cue->kind == CUE_POWER) {
        return cue->releases ? keel_character_release_ragdoll(world, character, cue->bone, cue->power.blend_time)
                             : keel_character_power_ragdoll(world, character, cue->bone, &cue->power);
    }
    if (cue->kind == CUE_TURN) {
        keel_figure figure = keel_character_figure(world, character);
        return figure.id && (cue->releases ? keel_figure_release_bone(world, figure, cue->bone, cue->turn.blend_time)
                                           : keel_figure_turn_bone(world, figure, cue->bone, &cue->turn));
    }
    return push(world, character, cue);
}

void script_run_limb_cue(keel_world *world, keel_character character, const LimbCue *cue) {
    if (character.id && !run_cue(world, character, cue)) {
        log_warning("%s: it is ignored: %s", cue->place, keel_last_error());
    }
}
