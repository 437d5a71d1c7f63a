// The clip that plays for a state that has none.
#include "animation/layers/layers_internal.h"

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
