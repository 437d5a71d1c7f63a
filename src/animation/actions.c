// Finds a rig's clips by action and by role.
#include "animation/step.h"
#include "base/memory.h"
#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

enum { NAMES_SUGGESTED = 3 };

const RigClip *rig_action_clip(const Rig *rig, uint32_t action) {
    if (action < FIRST_OWN_ACTION) {
        return &rig->roles[action == 0 ? ROLE_PUNCH : ROLE_INTERACT];
    }
    return action - FIRST_OWN_ACTION < rig->action_count ? &rig->actions[action - FIRST_OWN_ACTION].clip : NULL;
}

RigRole rig_stand_in(const Rig *rig, RigRole role) {
    enum { CHOICES = 3 };
    // A list ends at ROLE_IDLE, which shows through an unset layer anyway.
    static const RigRole choices[ROLE_COUNT][CHOICES] = {
        [ROLE_WALK] = {ROLE_JOG, ROLE_RUN},
        [ROLE_JOG] = {ROLE_RUN, ROLE_WALK},
        [ROLE_RUN] = {ROLE_JOG, ROLE_WALK},
        [ROLE_JUMP] = {ROLE_FALL},
        [ROLE_CROUCH_WALK] = {ROLE_WALK, ROLE_JOG, ROLE_RUN},
        [ROLE_WIND_UP] = {ROLE_JUMP, ROLE_FALL},
        [ROLE_LONG_FALL] = {ROLE_FALL},
        [ROLE_HARD_LAND] = {ROLE_LAND},
        [ROLE_SLIDE] = {ROLE_FALL},
        [ROLE_SWIM] = {ROLE_FLOAT, ROLE_WALK},
        [ROLE_SWIM_UP] = {ROLE_SWIM, ROLE_FLOAT, ROLE_WALK},
        [ROLE_SWIM_DOWN] = {ROLE_SWIM, ROLE_FLOAT, ROLE_WALK},
        [ROLE_GET_UP_FRONT] = {ROLE_GET_UP_BACK, ROLE_HARD_LAND, ROLE_LAND},
        [ROLE_GET_UP_BACK] = {ROLE_GET_UP_FRONT, ROLE_HARD_LAND, ROLE_LAND},
    };
    if (rig->roles[role].clip >= 0) {
        return role;
    }
    for (int i = 0; i < CHOICES && choices[role][i] != ROLE_IDLE; i++) {
        if (rig->roles[choices[role][i]].clip >= 0) {
            return choices[role][i];
        }
    }
    return role == ROLE_FLOAT || role == ROLE_CROUCH ? ROLE_IDLE : role;
}

static const char *action_name(const Rig *rig, uint32_t action) {
    return action == 0 ? "punch" : action == 1 ? "interact" : rig->actions[action - FIRST_OWN_ACTION].name;
}

static const char *next_nearest(const Rig *rig, const char *name, const char *const taken[NAMES_SUGGESTED]) {
    Suggestion suggestion = {.given = name};
    for (uint32_t action = 0; action < FIRST_OWN_ACTION + rig->action_count; action++) {
        const char *known = action_name(rig, action);
        if (known != taken[0] && known != taken[1]) {
            suggest_offer(&suggestion, known);
        }
    }
    return suggestion.nearest;
}

uint32_t layers_find_action(const Rig *rig, const char *name) {
    for (uint32_t action = 0; action < FIRST_OWN_ACTION + rig->action_count; action++) {
        if (strcmp(action_name(rig, action), name) == 0) {
            return action;
        }
    }
    const char *nearest[NAMES_SUGGESTED] = {0};
    char list[NAMES_SUGGESTED * (RIG_NAME_SIZE + 4)];
    int length = 0;
    for (uint32_t i = 0; i < MIN(NAMES_SUGGESTED, FIRST_OWN_ACTION + rig->action_count); i++) {
        nearest[i] = next_nearest(rig, name, nearest);
        length += snprintf(list + length, sizeof list - (size_t)length, "%s\"%s\"", i ? ", " : "", nearest[i]);
    }
    error_set("there is no action \"%s\"; the nearest are %s", name, list);
    return NO_INDEX;
}
