// Reads an action's keys "combo", "cancel", "buffer" and "lock", once every action has its number.
#include "asset/character/character_file_internal.h"
#include "base/ascii.h"
#include "base/vector.h"
#include "kernels/compute/shared.h"

static const float SHORTEST_BUFFER = 0.001F, LONGEST_BUFFER = 60;

static const RuleEntry *entry_of(const JsonValue *value) {
    return &((CharacterReader *)json_context(value))->ruled;
}

static const Rig *rig_of(const JsonValue *value) {
    return &((CharacterReader *)json_context(value))->character->rig;
}

static float fraction_of(const RigClip *clip, float time) {
    return clip->end > clip->start ? glm_clamp_zo(glm_percent(clip->start, clip->end, time)) : 0;
}

// From seconds of the model's clip to a fraction of the part that plays.
static bool read_time(const JsonValue *value, void *out) {
    const RuleEntry *entry = entry_of(value);
    float time = 0, start = entry->clip->start * entry->pace, end = entry->clip->end * entry->pace;
    if (!json_float(value, &time)) {
        return false;
    }
    *(float *)out = fraction_of(entry->clip, time / entry->pace);
    return (time >= start - TIME_SLACK && time <= end + TIME_SLACK) ||
           JSON_FAIL(value, "%g s is outside the part of the clip that plays, %g to %g s", time, start, end);
}

// Where the last blow ends, or else the action.
static float recovery_start(const RigClip *clip) {
    float time = clip->end;
    for (const RigEvent *event = clip->events; event < clip->events + clip->event_count; event++) {
        time = strcmp(event->name, "hit_end") == 0 ? event->time : time;
    }
    return time < clip->end ? fraction_of(clip, time) : 1;
}

static bool check_window(const JsonValue *value, ActionWindow window) {
    return window.from <= window.to ||
           JSON_FAIL(value, "\"to\" must not be before \"from\"%s",
                     json_has(value, "from") ? "" : ", which is by default where the last blow ends");
}

static bool read_action_name(const JsonValue *value, void *out) {
    const char *name = json_text(value);
    uint32_t action = name ? rig_find_action(rig_of(value), KIND_ACTION, name) : NO_INDEX;
    *(uint32_t *)out = action;
    if (action == NO_INDEX) {
        return name && JSON_FAIL_AT(value);
    }
    return rig_is_look_action(rig_of(value), action) == rig_is_look_action(rig_of(value), entry_of(value)->action) ||
           JSON_FAIL(value, "\"%s\" plays on another layer", name);
}

static bool read_one_or_each(const JsonValue *value, JsonReader *read, void *out) {
    return json_kind(value) == JSON_LIST ? json_each_item(value, read, out) : read(value, out);
}

static bool read_combo(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"next", read_action_name, offsetof(ActionCombo, next), .required = true},
                                       {"on", read_action_name, .offset = offsetof(ActionCombo, button)},
                                       {"from", read_time, .offset = offsetof(ActionCombo, window.from)},
                                       {"to", read_time, .offset = offsetof(ActionCombo, window.to)},
                                       {0}};
    ActionRules *rules = out;
    if (rules->combo_count == MAX_COMBOS) {
        return JSON_FAIL(value, "an action may lead on in %d ways at most", MAX_COMBOS);
    }
    ActionCombo *combo = &rules->combos[rules->combo_count++];
    *combo = (ActionCombo){{recovery_start(entry_of(value)->clip), 1}, .button = OWN_BUTTON};
    return json_kind(value) == JSON_STRING ? read_action_name(value, &combo->next)
           : json_kind(value) == JSON_OBJECT
               ? json_fields(value, fields, combo) && check_window(value, combo->window)
               : JSON_FAIL(value, "must be the name of the next action, or an object with \"next\"");
}

// An action of the file's own that is called "move" takes precedence.
static bool read_canceller(const JsonValue *value, void *out) {
    ActionCancel *cancel = out;
    const char *name = json_text(value);
    if (name && is_listed(name, strcmp, TEXTS("move", "jump", "actions")) &&
        rig_find_action(rig_of(value), KIND_ACTION, name) == NO_INDEX) {
        *(name[0] == 'm' ? &cancel->by_move : name[0] == 'j' ? &cancel->by_jump : &cancel->by_any_action) = true;
        return true;
    }
    return name &&
           (cancel->action_count < MAX_CANCELLERS ||
            JSON_FAIL(value, "may name %d actions at most; \"actions\" means all of them", MAX_CANCELLERS)) &&
           read_action_name(value, &cancel->actions[cancel->action_count++]);
}

static bool read_cancellers(const JsonValue *value, void *out) {
    ((ActionCancel *)out)->by_any_action = false;
    return read_one_or_each(value, read_canceller, out);
}

static bool read_cancel(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"from", read_time, .offset = offsetof(ActionCancel, window.from)},
                                       {"to", read_time, .offset = offsetof(ActionCancel, window.to)},
                                       {"by", .read = read_cancellers},
                                       {0}};
    ActionRules *rules = out;
    if (rules->cancel_count == MAX_CANCELS) {
        return JSON_FAIL(value, "an action may have %d cancel windows at most", MAX_CANCELS);
    }
    ActionCancel *cancel = &rules->cancels[rules->cancel_count++];
    float recovery = recovery_start(entry_of(value)->clip);
    *cancel = (ActionCancel){{recovery < 1 ? recovery : 0, 1}, .by_any_action = true};
    return json_kind(value) == JSON_OBJECT
               ? json_fields(value, fields, cancel) && check_window(value, cancel->window)
               : JSON_FAIL(value, "must be true, false, or a window such as {\"from\": 0.4, \"by\": [\"move\"]}");
}

static bool read_cancels(const JsonValue *value, ActionRules *rules) {
    bool is_allowed = false;
    rules->has_cancels = true;
    if (json_kind(value) != JSON_BOOL) {
        return read_one_or_each(value, read_cancel, rules);
    }
    json_boolean(value, &is_allowed);
    rules->cancels[0] = (ActionCancel){{0, 1}, .by_any_action = true};
    rules->cancel_count = is_allowed;
    return true;
}

static bool read_allowed(const JsonValue *value, void *out) {
    ActionLock *lock = out;
    uint32_t index = 0;
    bool ok = json_choice(value, TEXTS("turn", "jump"), &index);
    *(index ? &lock->stops_jumping : &lock->stops_turning) = false;
    return ok;
}

static bool read_allows(const JsonValue *value, void *out) {
    return read_one_or_each(value, read_allowed, out);
}

static bool read_speed(const JsonValue *value, void *out) {
    float kept = 0;
    bool ok = json_in_range(value, &kept, 0, 1, ", a fraction of its usual speed");
    ((ActionLock *)out)->slowing = 1 - kept;
    return ok;
}

static bool read_lock(const JsonValue *value, ActionLock *lock) {
    static const JsonField fields[] = {{"from", read_time, .offset = offsetof(ActionLock, window.from)},
                                       {"to", read_time, .offset = offsetof(ActionLock, window.to)},
                                       {"speed", .read = read_speed},
                                       {"allows", .read = read_allows},
                                       {0}};
    bool is_locked = true;
    if (json_kind(value) == JSON_BOOL) {
        json_boolean(value, &is_locked);
    } else if (json_kind(value) != JSON_OBJECT) {
        return JSON_FAIL(value, "must be true, false, or an object such as {\"to\": 0.5, \"allows\": [\"turn\"]}");
    }
    *lock = is_locked ? (ActionLock){{0, 1}, 1, true, true} : (ActionLock){0};
    return json_kind(value) == JSON_BOOL || (json_fields(value, fields, lock) && check_window(value, lock->window));
}

// The blows come first, since the windows' defaults follow them.
static bool read_rules(const JsonValue *entry, CharacterReader *reader) {
    ActionRules *rules = reader->ruled.rules;
    JsonValue member;
    if (json_kind(entry) != JSON_OBJECT) {
        return true;
    }
    bool is_action = reader->ruled.is_action;
    for (const char *const *key = TEXTS("combo", "cancel", "buffer", "lock", "strikes"); !is_action && *key; key++) {
        if (json_find(entry, *key, &member)) {
            json_warn(&member, "\"%s\" is for actions, and is ignored", *key);
        }
    }
    return character_read_blows(entry, reader) &&
           (!is_action || ((!json_find(entry, "combo", &member) || read_one_or_each(&member, read_combo, rules)) &&
                           (!json_find(entry, "cancel", &member) || read_cancels(&member, rules)) &&
                           (!json_find(entry, "lock", &member) || read_lock(&member, &rules->lock)) &&
                           (!json_find(entry, "buffer", &member) ||
                            json_in_range(&member, &rules->buffer, SHORTEST_BUFFER, LONGEST_BUFFER, " seconds"))));
}

bool character_read_state_rules(const JsonValue *value, void *out) {
    CharacterReader *reader = out;
    Rig *rig = &reader->character->rig;
    bool ok = true;
    for (JsonValue member = {0}; ok && json_next(value, &member);) {
        char name[JSON_KEY_SIZE];
        json_key(&member, name);
        RigRole role = character_find_role(name);
        uint32_t action = role == ROLE_INTERACT ? INTERACT_ACTION : PUNCH_ACTION;
        bool is_action = role == ROLE_PUNCH || role == ROLE_INTERACT;
        if (role != ROLE_COUNT) {
            reader->ruled =
                (RuleEntry){action, is_action, &rig->roles[role], is_action ? &rig->rules[action] : NULL, 1};
            ok = read_rules(&member, reader);
        }
    }
    return ok;
}

bool character_read_action_rules(const JsonValue *value, void *out) {
    CharacterReader *reader = out;
    Rig *rig = &reader->character->rig;
    bool ok = true;
    for (JsonValue member = {0}, pace; ok && json_next(value, &member);) {
        char name[JSON_KEY_SIZE];
        json_key(&member, name);
        if (json_kind(&member) == JSON_OBJECT) {
            uint32_t number = rig_find_action(rig, character_kind_of_key(value), name);
            RigAction *action = &rig->actions[number - FIRST_CUSTOM_ACTION];
            reader->ruled = (RuleEntry){number, action->kind == KIND_ACTION, &action->clip, &action->rules, 1};
            ok = (!json_find(&member, "pace", &pace) || json_float(&pace, &reader->ruled.pace)) &&
                 read_rules(&member, reader);
        }
    }
    return ok;
}
