// The key "blends", and clips that play at another pace than they were made for.
#include "asset/character/reader.h"
#include "asset/model/track.h"
#include "base/suggest.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// The runtime plays a gait at up to twice its pace. A little of that is left in hand, for going downhill.
static const float EASY_PLAYBACK = 1.8F, MOST_HURRY = 1.6F;

static const char *layer_state_name(RigRole role) {
    static const char *const others[ROLE_COUNT] = {
        [ROLE_IDLE] = "stand", [ROLE_JUMP] = "rise", [ROLE_GET_UP_FRONT] = "get_up", [ROLE_GET_UP_BACK] = "get_up"};
    return others[role] ? others[role] : rig_role_name(role);
}

static bool find_state(const Rig *rig, const char *given, char name[RIG_NAME_SIZE]) {
    static const char *const others[] = {"none", "look_at"};
    RigRole role = character_find_role(given);
    Suggestion suggestion = {.given = role == ROLE_COUNT ? given : layer_state_name(role)};
    for (uint32_t i = 0; i < ROLE_COUNT + COUNT_OF(others) + rig->action_count; i++) {
        uint32_t other = i - ROLE_COUNT;
        const char *known = i < ROLE_COUNT             ? layer_state_name((RigRole)i)
                            : other < COUNT_OF(others) ? others[other]
                                                       : rig->actions[other - COUNT_OF(others)].name;
        if (strcmp(known, suggestion.given) == 0) {
            snprintf(name, RIG_NAME_SIZE, "%s", known);
            return true;
        }
        suggest_offer(&suggestion, known);
    }
    return FAIL("there is no state or action \"%s\"; the nearest is \"%s\"", given, suggestion.nearest);
}

static bool read_state(const JsonValue *value, void *out) {
    const CharacterReader *reader = json_context(value);
    char *given = NULL;
    bool ok = json_string(value, &given) &&
              (find_state(&reader->character->rig, given, out) || (json_locate_error(value), false));
    free(given);
    return ok;
}

static bool read_seconds(const JsonValue *value, void *out) {
    float *seconds = out;
    return json_float(value, seconds) && ((*seconds >= 0.05F && *seconds <= 5) ||
                                          JSON_FAIL(value, "must be from 0.05 to 5 seconds, not %g", *seconds));
}

static bool read_blend(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(RigBlend, from, read_state),
                                       JSON_FIELD(RigBlend, to, read_state),
                                       {"seconds", read_seconds, offsetof(RigBlend, seconds), true},
                                       {0}};
    return json_fields(value, fields, out);
}

bool character_read_blends(const JsonValue *value, void *out) {
    Rig *rig = &((CharacterReader *)out)->character->rig;
    return json_list(value, read_blend, sizeof(RigBlend), &rig->blends, &rig->blend_count);
}

static bool copy_track(const ModelTrack *from, TrackKind kind, float pace, ModelTrack *to) {
    if (from->key_count == 0 || !track_allocate(to, kind, from->key_count)) {
        return from->key_count == 0;
    }
    memcpy(to->values, from->values, (size_t)from->key_count * kind * sizeof(float));
    for (uint32_t key = 0; key < from->key_count; key++) {
        to->times[key] = from->times[key] / pace;
    }
    return true;
}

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
        ok = copy_track(&from->translation, TRACK_VECTOR, pace, &to->translation) &&
             copy_track(&from->rotation, TRACK_ROTATION, pace, &to->rotation) &&
             copy_track(&from->scale, TRACK_VECTOR, pace, &to->scale);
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

static float guess_pace(const CharacterFile *character, RigRole role) {
    const keel_controller *controller = &character->controller;
    const float speeds[ROLE_COUNT] = {[ROLE_WALK] = controller->walk_speed,
                                      [ROLE_JOG] = controller->jog_speed,
                                      [ROLE_RUN] = controller->run_speed,
                                      [ROLE_CROUCH_WALK] = controller->crouch_speed};
    float speed = character->rig.roles[role].speed * controller->height / character->rig.height;
    return speed > 0 && speeds[role] > 2 * speed ? fminf(speeds[role] / (EASY_PLAYBACK * speed), MOST_HURRY) : 1;
}

bool character_pace_states(const CharacterReader *reader) {
    CharacterFile *character = reader->character;
    Rig *rig = &character->rig;
    bool ok = true;
    for (RigRole role = 0; ok && role < ROLE_COUNT; role++) {
        float pace = reader->states[role].pace > 0 ? reader->states[role].pace : guess_pace(character, role);
        ok = character_set_pace(character->model, &rig->roles[role], pace);
        rig->hit_begin /= role == ROLE_PUNCH ? pace : 1;
        rig->hit_end /= role == ROLE_PUNCH ? pace : 1;
    }
    return ok;
}
