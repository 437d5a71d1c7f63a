// Carries play over into a level whose files were saved.
#pragma once

#include "window/active_level.h"

// Gives the new round all that has happened in the old one, or only the player's place if the scenery is new.
// Both are halted. A failure leaves the old one as it was.
bool reload_carry_over(const ActiveLevel *old, ActiveLevel *round, bool has_new_scenery);
