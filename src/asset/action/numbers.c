// Adds and finds a rig's actions, reactions and own states.
#include "asset/rig/rig.h"
#include "base/error.h"
#include "base/suggest.h"
#include "kernels/compute/shared.h"

#include <stdio.h>
#include <string.h>

enum { NAMES_SUGGESTED = 3 };

RigAction *rig_add_action(Rig *rig, ActionKind kind, const char *name, RigClip clip) {
    if (!array_reserve(&rig->actions, &rig->action_capacity, rig->action_count + 1, sizeof(RigAction))) {
        return NULL;
    }
    RigAction *action = &rig->actions[rig->action_count++];
    *action = (RigAction){.clip = clip, .kind = kind};
    snprintf(action->name, sizeof action->name, "%s", name);
    action->clip.additive = action->clip.whole_body = kind == KIND_REACTION;
    action->clip.loops = kind == KIND_IDLE_STATE || kind == KIND_LOCOMOTION_STATE;
    return action;
}

const RigClip *rig_action_clip(const Rig *rig, uint32_t action) {
    if (action < FIRST_CUSTOM_ACTION) {
        return &rig->roles[action == PUNCH_ACTION ? ROLE_PUNCH : ROLE_INTERACT];
    }
    return action - FIRST_CUSTOM_ACTION < rig->action_count ? &rig->actions[action - FIRST_CUSTOM_ACTION].clip : NULL;
}

const char *rig_action_name(const Rig *rig, uint32_t action) {
    if (action < FIRST_CUSTOM_ACTION) {
        return action == PUNCH_ACTION ? "punch" : "interact";
    }
    const RigAction *custom = &rig->actions[action - FIRST_CUSTOM_ACTION];
    return custom->lasting_name ? custom->lasting_name : custom->name;
}

bool rig_has_action(const Rig *rig, ActionKind kind, uint32_t action) {
    return action < FIRST_CUSTOM_ACTION
               ? kind == KIND_ACTION
               : rig_action_clip(rig, action) && rig->actions[action - FIRST_CUSTOM_ACTION].kind == kind;
}

static void suggest_names(const Rig *rig, ActionKind kind, const char *name) {
    static const char *const nouns[KIND_COUNT] = {"action", "reaction", "idle state", "locomotion state"};
    const char *nearest[NAMES_SUGGESTED] = {0};
    char list[NAMES_SUGGESTED * (RIG_NAME_SIZE + 4)];
    int length = 0;
    for (uint32_t i = 0; i < NAMES_SUGGESTED; i++) {
        Suggestion suggestion = {.given = name};
        for (uint32_t action = 0; action < FIRST_CUSTOM_ACTION + rig->action_count; action++) {
            const char *known = rig_action_name(rig, action);
            if (rig_has_action(rig, kind, action) && known != nearest[0] && known != nearest[1]) {
                suggest_offer(&suggestion, known);
            }
        }
        nearest[i] = suggestion.nearest;
        if (nearest[i]) {
            length += snprintf(list + length, sizeof list - (size_t)length, "%s\"%s\"", i ? ", " : "", nearest[i]);
        }
    }
    if (length) {
        error_set("there is no %s \"%s\"; the nearest are %s", nouns[kind], name, list);
    } else {
        error_set("there is no %s \"%s\": a character file lists them under \"%s\"", nouns[kind], name,
                  ACTION_KIND_KEYS[kind]);
    }
}

uint32_t rig_match_action(const Rig *rig, ActionKind kind, const char *name) {
    for (uint32_t action = 0; action < FIRST_CUSTOM_ACTION + rig->action_count; action++) {
        if (rig_has_action(rig, kind, action) && strcmp(rig_action_name(rig, action), name) == 0) {
            return action;
        }
    }
    return NO_INDEX;
}

uint32_t rig_find_action(const Rig *rig, ActionKind kind, const char *name) {
    uint32_t action = rig_match_action(rig, kind, name);
    if (action == NO_INDEX) {
        suggest_names(rig, kind, name);
    }
    return action;
}

void rig_copy_hit_times(Rig *rig) {
    const RigClip *punch = &rig->roles[ROLE_PUNCH];
    for (const RigEvent *event = punch->events; event < punch->events + punch->event_count; event++) {
        rig->hit_begin = strcmp(event->name, "hit_begin") == 0 ? event->time : rig->hit_begin;
        rig->hit_end = strcmp(event->name, "hit_end") == 0 ? event->time : rig->hit_end;
    }
}
