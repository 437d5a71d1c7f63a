// Applies "pace", a clip's playback rate, by adding a retimed copy of the clip to the model.
#include "asset/character/character_file_internal.h"
#include "asset/model/track.h"

#include <math.h>

// The runtime plays a gait at up to twice its own rate. Aiming lower leaves a margin for going downhill.
static const float TARGET_PLAYBACK_RATE = 1.8F, MAX_AUTO_PACE = 1.6F;

bool character_set_pace(Model *model, RigClip *clip, float pace) {
    if (pace == 1 ||
        !model_copy_clip(model, clip->clip, text_format("%s x%.2g", model->clips[clip->clip].name, pace), pace)) {
        return pace == 1;
    }
    clip->clip = (int32_t)model->clip_count - 1;
    clip->start /= pace;
    clip->end /= pace;
    clip->speed *= pace;
    for (uint32_t i = 0; i < clip->event_count; i++) {
        clip->events[i].time /= pace;
    }
    return true;
}

static float auto_pace(const CharacterFile *character, RigRole role) {
    const keel_controller *controller = &character->controller;
    const float by_gait[] = {controller->walk_speed, controller->jog_speed, controller->run_speed,
                             controller->crouch_speed};
    float speeds[ROLE_COUNT] = {0};
    for (int i = 0; i < GAIT_COUNT * WAY_COUNT; i++) {
        speeds[rig_gait_role(i / WAY_COUNT, i % WAY_COUNT)] = by_gait[i / WAY_COUNT];
    }
    float speed = character->rig.roles[role].speed * controller->height / character->rig.height;
    return speed > 0 && speeds[role] > 2 * speed ? fminf(speeds[role] / (TARGET_PLAYBACK_RATE * speed), MAX_AUTO_PACE)
                                                 : 1;
}

bool character_pace_states(const CharacterReader *reader) {
    CharacterFile *character = reader->character;
    Rig *rig = &character->rig;
    bool ok = true;
    for (RigRole role = 0; ok && role < ROLE_COUNT; role++) {
        float pace = reader->states[role].pace > 0 ? reader->states[role].pace : auto_pace(character, role);
        ok = character_set_pace(character->model, &rig->roles[role], pace);
        rig->hit_begin /= role == ROLE_PUNCH ? pace : 1;
        rig->hit_end /= role == ROLE_PUNCH ? pace : 1;
    }
    return ok;
}
