// Reads the keys "states", "actions", "reactions", "idle_states" and "locomotion_states", and their clip entries.
#include "asset/character/character_file_internal.h"
#include "asset/model/names.h"
#include "base/ascii.h"
#include "base/suggest.h"

#include <math.h>

#define LARGEST_AMOUNT 1e6F

static CharacterFile *character_of(const JsonValue *value) {
    return ((CharacterReader *)json_context(value))->character;
}

static bool read_clip_name(const JsonValue *value, void *out) {
    const Model *model = character_of(value)->model;
    uint32_t index = 0;
    if (json_kind(value) == JSON_NUMBER) {
        bool ok = json_whole(value, &index) &&
                  (index < model->clip_count ||
                   JSON_FAIL(value, "there is no clip %u: the model has %u, counted from 0", index, model->clip_count));
        *(int32_t *)out = (int32_t)index;
        return ok;
    }
    const char *name = json_text(value);
    return name && (character_find_clip(json_context(value), name, out) || JSON_FAIL_AT(value));
}

static bool read_name(const JsonValue *member, char name[JSON_KEY_SIZE]) {
    json_key(member, name);
    return (name[0] && strlen(name) < RIG_NAME_SIZE) ||
           JSON_FAIL(member, "a name must be 1 to %d bytes long", RIG_NAME_SIZE - 1);
}

static bool read_event(const JsonValue *value, const char *name, RigClip *clip) {
    float time = 0;
    return json_in_range(value, &time, 0, LARGEST_AMOUNT, "") &&
           (rig_add_event(clip, name, time) || JSON_FAIL(value, "a clip may have %d events", MAX_CLIP_EVENTS));
}

static uint32_t detected_event_bit(const char *name) {
    static const char *const detected[] = {"footstep", "hit_begin", "hit_end"};
    uint32_t bit = 0;
    for (uint32_t i = 0; i < COUNT_OF(detected); i++) {
        bit |= (uint32_t)(strcmp(name, detected[i]) == 0) << i;
    }
    return bit;
}

// {"hit_begin": 0.2, "footstep": [0, 0.5]}
static bool read_events(const JsonValue *value, void *out) {
    ClipEntry *entry = out;
    bool ok = json_expect_map(value);
    for (JsonValue member = {0}; ok && json_next(value, &member);) {
        char name[JSON_KEY_SIZE];
        bool is_list = json_kind(&member) == JSON_LIST;
        ok = read_name(&member, name) && (is_list || read_event(&member, name, &entry->events));
        entry->replaced |= detected_event_bit(name);
        for (JsonValue item = {0}; ok && is_list && json_next(&member, &item);) {
            ok = read_event(&item, name, &entry->events);
        }
    }
    return ok;
}

static const JsonField entry_fields[] = {
    JSON_FIELD(ClipEntry, clip, read_clip_name),
    JSON_RANGE(ClipEntry, start, 0, LARGEST_AMOUNT),
    JSON_RANGE(ClipEntry, end, 0, LARGEST_AMOUNT),
    JSON_RANGE(ClipEntry, speed, 0, LARGEST_AMOUNT),
    JSON_RANGE(ClipEntry, phase, 0, 1),
    JSON_RANGE(ClipEntry, duration, 0, LARGEST_AMOUNT),
    JSON_RANGE(ClipEntry, pace, 0.05F, 20),
    JSON_FIELD(ClipEntry, root_motion, json_flag),
    JSON_FIELD(ClipEntry, additive, json_flag),
    JSON_FIELD(ClipEntry, model_space, json_flag),
    JSON_FIELD(ClipEntry, whole_body, json_flag),
    JSON_FIELD(ClipEntry, loops, json_flag),
    {"layer", .offset = offsetof(ClipEntry, is_look), .choices = TEXTS("action", "look")},
    {"events", .read = read_events},
    JSON_CHOICE(ClipEntry, along, TEXTS("any", "forward", "up", "left")),
    // rules.c and strikes.c read these later.
    {.key = "combo"},
    {.key = "cancel"},
    {.key = "buffer"},
    {.key = "lock"},
    {.key = "strikes"},
    {0},
};

static bool read_entry(const JsonValue *value, ClipEntry *entry) {
    *entry =
        (ClipEntry){RIG_DETECTED, NAN, NAN, NAN, NAN, NAN, NAN, NOT_SET, NOT_SET, NOT_SET, NOT_SET, .loops = NOT_SET};
    if (json_kind(value) == JSON_OBJECT) {
        return json_fields(value, entry_fields, entry) &&
               (!(entry->end < entry->start) ||
                (error_set("end: must not be before \"start\", %g", entry->start), json_blame(value)));
    }
    return json_kind(value) == JSON_STRING || json_kind(value) == JSON_NUMBER
               ? read_clip_name(value, &entry->clip)
               : JSON_FAIL(value, "must be a clip's name or index, or an object with \"clip\"");
}

// A user's event outside the played part is an error. A detected one is clamped, since the user only trimmed the clip.
static bool merge_events(const ClipEntry *entry, RigClip *clip) {
    const RigClip original = *clip, *given = &entry->events;
    clip->event_count = 0;
    for (uint32_t i = 0; i < original.event_count + given->event_count; i++) {
        bool is_given = i >= original.event_count;
        const RigEvent *event = is_given ? &given->events[i - original.event_count] : &original.events[i];
        float time = fminf(fmaxf(event->time, clip->start), clip->end);
        if (is_given && fabsf(time - event->time) > TIME_SLACK) {
            return FAIL("events: \"%s\" at %g s is outside the part that plays, %g to %g s", event->name, event->time,
                        clip->start, clip->end);
        }
        if ((is_given || !(entry->replaced & detected_event_bit(event->name))) &&
            !rig_add_event(clip, event->name, time)) {
            return FAIL("events: a clip may have %d, counting those that are guessed", MAX_CLIP_EVENTS);
        }
    }
    return true;
}

static bool overlay_flag(uint32_t given, bool detected) {
    return given == NOT_SET ? detected : given;
}

// Errors start with the key.
static bool apply_entry(const CharacterFile *character, const ClipEntry *entry, RigClip *clip) {
    if (clip->clip < 0) {
        return FAIL("clip: must be given, since no clip of the model suits");
    }
    const ModelClip *source = &character->model->clips[clip->clip];
    if (fmaxf(entry->start, entry->end) > source->duration + TIME_SLACK) {
        return FAIL("%s: clip \"%s\" ends at %g s", isnan(entry->end) ? "start" : "end", source->name,
                    source->duration);
    }
    clip->start = isnan(entry->start) ? fminf(clip->start, entry->end) : fminf(entry->start, source->duration);
    clip->end = fmaxf(isnan(entry->end) ? clip->end : fminf(entry->end, source->duration), clip->start);
    clip->speed =
        isnan(entry->speed) ? clip->speed : entry->speed * character->rig.height / character->controller.height;
    clip->phase = isnan(entry->phase) ? clip->phase : entry->phase;
    clip->duration = isnan(entry->duration) ? clip->duration : entry->duration;
    clip->root_motion = overlay_flag(entry->root_motion, clip->root_motion);
    clip->additive = overlay_flag(entry->additive, clip->additive);
    clip->model_space = overlay_flag(entry->model_space, clip->model_space);
    clip->whole_body = overlay_flag(entry->whole_body, clip->whole_body);
    clip->loops = overlay_flag(entry->loops, clip->loops);
    return merge_events(entry, clip);
}

// The trace calls the idle "stand" and the jump "rise".
RigRole character_find_role(const char *name) {
    RigRole role = strcmp(name, "stand") == 0 ? ROLE_IDLE : strcmp(name, "rise") == 0 ? ROLE_JUMP : ROLE_COUNT;
    for (RigRole each = 0; each < ROLE_COUNT; each++) {
        role = strcmp(name, rig_role_name(each)) == 0 ? each : role;
    }
    return role;
}

static void warn_of_state(const JsonValue *member, const char *name) {
    Suggestion suggestion = {.given = name};
    for (RigRole role = 0; role < ROLE_COUNT; role++) {
        suggest_offer(&suggestion, rig_role_name(role));
    }
    json_warn(member,
              "unknown state \"%s\" is ignored; the nearest known one is \"%s\", and your own go under \"actions\", "
              "\"idle_states\" or \"locomotion_states\"",
              name, suggestion.nearest);
}

bool character_read_states(const JsonValue *value, void *out) {
    CharacterReader *reader = out;
    bool ok = json_expect_map(value);
    for (JsonValue member = {0}; ok && json_next(value, &member);) {
        char name[JSON_KEY_SIZE];
        json_key(&member, name);
        RigRole role = character_find_role(name);
        if (role == ROLE_COUNT) {
            warn_of_state(&member, name);
            continue;
        }
        if (role >= FIRST_OPTIONAL_ROLE && json_kind(&member) == JSON_NULL) {
            reader->hints.roles[role].clip = -1;
            continue;
        }
        ClipEntry *entry = &reader->states[role];
        ok = read_entry(&member, entry) &&
             (!entry->is_look || JSON_FAIL(&member, "only an action can choose its layer"));
        reader->hints.roles[role].clip = entry->clip;
        reader->hints.roles[role].start = entry->start;
        reader->hints.roles[role].end = entry->end;
        reader->hints.roles[role].is_timed = entry->events.event_count > 0 || !isnan(entry->phase);
    }
    return ok;
}

bool character_apply_states(const JsonValue *value, void *out) {
    CharacterReader *reader = out;
    Rig *rig = &reader->character->rig;
    for (JsonValue member = {0}; json_next(value, &member);) {
        char name[JSON_KEY_SIZE];
        json_key(&member, name);
        RigRole role = character_find_role(name);
        if (role != ROLE_COUNT && json_kind(&member) != JSON_NULL &&
            !apply_entry(reader->character, &reader->states[role], &rig->roles[role])) {
            return json_blame(&member);
        }
    }
    rig_copy_hit_times(rig);
    return true;
}

// Warns of likely mistakes that are not errors.
static void warn_of_action(const JsonValue *member, const ClipEntry *entry, ActionKind kind) {
    bool is_state = kind == KIND_IDLE_STATE || kind == KIND_LOCOMOTION_STATE;
    if (entry->along != ALONG_ANY && !(is_state && entry->speed > 0)) {
        json_warn(member, "\"along\" is for your own states that have a \"speed\", and is ignored");
    }
    if (is_state && !isnan(entry->duration)) {
        json_warn(member, "\"duration\" is for actions and reactions, and is ignored; \"pace\" makes a state faster");
    }
    if (!is_state && !isnan(entry->speed)) {
        json_warn(member, "\"speed\" is for gaits, and is ignored; \"pace\" makes an action faster");
    }
    float begin = INFINITY, end = INFINITY;
    for (const RigEvent *event = entry->events.events; event < entry->events.events + entry->events.event_count;
         event++) {
        begin = strcmp(event->name, "hit_begin") == 0 ? fminf(begin, event->time) : begin;
        end = strcmp(event->name, "hit_end") == 0 ? fminf(end, event->time) : end;
    }
    if (end < begin) {
        json_warn(member, "\"hit_end\" at %g s has no \"hit_begin\" before it, so it ends no blow", end);
    }
}

ActionKind character_kind_of_key(const JsonValue *member) {
    char key[JSON_KEY_SIZE];
    json_key(member, key);
    ActionKind kind = KIND_COUNT - 1;
    while (kind > KIND_ACTION && strcmp(key, ACTION_KIND_KEYS[kind]) != 0) {
        kind--;
    }
    return kind;
}

static bool read_action(const JsonValue *member, void *out) {
    CharacterReader *reader = out;
    CharacterFile *character = reader->character;
    ActionKind kind = character_kind_of_key(member->parent);
    char name[JSON_KEY_SIZE];
    ClipEntry entry;
    if (!read_name(member, name)) {
        return false;
    }
    bool is_flinch = kind == KIND_REACTION && strcmp(name, DEFAULT_REACTION) == 0;
    reader->knows_flinch |= is_flinch;
    if (is_flinch && json_kind(member) == JSON_NULL) {
        return true;
    }
    if (!read_entry(member, &entry)) {
        return false;
    }
    if (character_find_role(name) < FIRST_OPTIONAL_ROLE ||
        is_listed(name, strcmp, TEXTS("none", "get_up", "look_at"))) {
        return JSON_FAIL(
            member, "\"%s\" is one of the engine's states: give it a clip under \"states\", or use another name", name);
    }
    if (entry.clip == RIG_DETECTED && !character_find_clip(json_context(member), name, &entry.clip)) {
        return JSON_FAIL(member, "needs the key \"clip\": %s", keel_last_error());
    }
    if (kind != KIND_ACTION && entry.is_look) {
        return JSON_FAIL(member, "only an action can choose its layer");
    }
    if (kind == KIND_REACTION && entry.loops == 1) {
        return JSON_FAIL(member, "a reaction plays once, so it cannot loop");
    }
    warn_of_action(member, &entry, kind);
    RigAction *action = rig_add_action(&character->rig, kind, name, rig_whole_clip(character->model, entry.clip));
    if (!action) {
        return false;
    }
    action->is_look = entry.is_look;
    action->along = entry.along;
    return (apply_entry(character, &entry, &action->clip) || json_blame(member)) &&
           (isnan(entry.pace) || character_set_pace(character->model, &action->clip, entry.pace));
}

bool character_read_actions(const JsonValue *value, void *out) {
    return json_each_member(value, read_action, out);
}
