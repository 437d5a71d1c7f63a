// Hot reloading: continues play in a level whose files have changed.
#pragma once

#include "window/active_level.h"

// Copies the old level's whole state to the new one, or only the player's position if the scene changed. Both must be
// halted. A failure leaves the old level unchanged.
bool reload_carry_over(const ActiveLevel *old, ActiveLevel *active, bool has_new_scene);
