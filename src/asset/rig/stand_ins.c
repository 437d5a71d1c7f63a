// Clips that play a role which their names do not claim.
#include "asset/rig/analysis.h"

void rig_borrow(Rig *rig, const RigRole pairs[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        RigRole role = pairs[i][0], lender = pairs[i][1];
        if (rig->roles[role].clip < 0 && rig->roles[lender].clip >= 0) {
            rig->roles[role] = rig->roles[lender];
            rig->origins[role] = ORIGIN_STAND_IN;
        }
    }
}

void rig_fill_stand_ins(Rig *rig) {
    static const RigRole pairs[][2] = {{ROLE_JUMP, ROLE_FALL},
                                       {ROLE_WIND_UP, ROLE_JUMP},
                                       {ROLE_LONG_FALL, ROLE_FALL},
                                       {ROLE_LAND, ROLE_HARD_LAND},
                                       {ROLE_HARD_LAND, ROLE_LAND},
                                       {ROLE_SLIDE, ROLE_CROUCH},
                                       {ROLE_SLIDE, ROLE_FALL},
                                       {ROLE_INTERACT, ROLE_PUNCH},
                                       {ROLE_CROUCH, ROLE_IDLE},
                                       {ROLE_CROUCH_WALK, ROLE_WALK},
                                       {ROLE_FLOAT, ROLE_SWIM},
                                       {ROLE_SWIM, ROLE_FLOAT},
                                       {ROLE_FLOAT, ROLE_IDLE},
                                       {ROLE_SWIM, ROLE_WALK},
                                       {ROLE_SWIM_UP, ROLE_SWIM},
                                       {ROLE_SWIM_DOWN, ROLE_SWIM},
                                       {ROLE_GET_UP_FRONT, ROLE_GET_UP_BACK},
                                       {ROLE_GET_UP_BACK, ROLE_GET_UP_FRONT}};
    rig_borrow(rig, pairs, COUNT_OF(pairs));
}
