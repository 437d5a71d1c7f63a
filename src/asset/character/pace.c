// Applies "pace", a clip's playback rate, by adding a retimed copy of the clip to the model.
#include "asset/character/character_file_internal.h"
#include "asset/model/track.h"

#include <math.h>

// The runtime plays a gait at up to twice its own rate. Aiming lower leaves a margin for going downhill.
static const float TARGET_PLAYBACK_RATE = 1.8F, MAX_AUTO_PACE = 1.6F;

static bool add_paced_clip(Model *model, ModelClip source, float pace) {
    ModelClip *copy = model_add_clip(model, text_format("%s x%.2g", source.name, pace));
    if (!copy || !(copy->channels = NEW(ModelChannel, source.channel_count))) {
        return false;
    }
    copy->duration = source.duration / pace;
    bool ok = true;
    for (const ModelChannel *from = source.channels; ok && copy->channel_count < source.channel_count; from++) {
        ModelChannel *to = &copy->channels[copy->channel_count++];
        to->node = from->node;
        ok = track_copy(&from->translation, TRACK_VECTOR, pace, &to->translation) &&
             track_copy(&from->rotation, TRACK_ROTATION, pace, &to->rotation) &&
             track_copy(&from->scale, TRACK_VECTOR, pace, &to->scale);
    }
    ok = ok && (copy->morph_channels = NEW(ModelMorphChannel, source.morph_channel_count));
    for (uint32_t i = 0; ok && i < source.morph_channel_count; i++) {
        copy->morph_channels[copy->morph_channel_count++].morph = source.morph_channels[i].morph;
        ok = track_copy(&source.morph_channels[i].weight, TRACK_WEIGHT, pace, &copy->morph_channels[i].weight);
    }
    return ok;
}

bool character_set_pace(Model *model, RigClip *clip, float pace) {
    if (pace == 1 || !add_paced_clip(model, model->clips[clip->clip], pace)) {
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
    const float speeds[ROLE_COUNT] = {[ROLE_WALK] = controller->walk_speed,
                                      [ROLE_JOG] = controller->jog_speed,
                                      [ROLE_RUN] = controller->run_speed,
                                      [ROLE_CROUCH_WALK] = controller->crouch_speed};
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
