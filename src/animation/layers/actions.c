// Finds a rig's clips by action and by role.
#include "animation/layers/layers_internal.h"
#include "base/memory.h"
#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

enum { NAMES_SUGGESTED = 3 };

const RigClip *rig_action_clip(const Rig *rig, uint32_t action) {
    if (action < FIRST_CUSTOM_ACTION) {
        return &rig->roles[action == PUNCH_ACTION ? ROLE_PUNCH : ROLE_INTERACT];
    }
    return action - FIRST_CUSTOM_ACTION < rig->action_count ? &rig->actions[action - FIRST_CUSTOM_ACTION].clip : NULL;
}

RigRole rig_fallback_role(const Rig *rig, RigRole role) {
    enum { MAX_FALLBACKS = 3 };
    // Each list ends at ROLE_IDLE (zero), which needs no fallback entry: it shows through an unset layer.
    static const RigRole fallbacks[ROLE_COUNT][MAX_FALLBACKS] = {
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
    for (int i = 0; i < MAX_FALLBACKS && fallbacks[role][i] != ROLE_IDLE; i++) {
        if (rig->roles[fallbacks[role][i]].clip >= 0) {
            return fallbacks[role][i];
        }
    }
    return role == ROLE_FLOAT || role == ROLE_CROUCH ? ROLE_IDLE : role;
}

const char *rig_action_name(const Rig *rig, uint32_t action) {
    return action == PUNCH_ACTION      ? "punch"
           : action == INTERACT_ACTION ? "interact"
                                       : rig->actions[action - FIRST_CUSTOM_ACTION].name;
}

uint32_t layers_find_action(const Rig *rig, const char *name) {
    uint32_t count = FIRST_CUSTOM_ACTION + rig->action_count;
    for (uint32_t action = 0; action < count; action++) {
        if (strcmp(rig_action_name(rig, action), name) == 0) {
            return action;
        }
    }
    const char *nearest[NAMES_SUGGESTED] = {0};
    char list[NAMES_SUGGESTED * (RIG_NAME_SIZE + 4)];
    int length = 0;
    for (uint32_t i = 0; i < MIN(NAMES_SUGGESTED, count); i++) {
        Suggestion suggestion = {.given = name};
        for (uint32_t action = 0; action < count; action++) {
            const char *known = rig_action_name(rig, action);
            if (known != nearest[0] && known != nearest[1]) {
                suggest_offer(&suggestion, known);
            }
        }
        nearest[i] = suggestion.nearest;
        length += snprintf(list + length, sizeof list - (size_t)length, "%s\"%s\"", i ? ", " : "", nearest[i]);
    }
    error_set("there is no action \"%s\"; the nearest are %s", name, list);
    return NO_INDEX;
}
