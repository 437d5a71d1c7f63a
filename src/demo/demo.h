// The demo: a small game on Keel's public API alone.
#pragma once

#include "keel/keel.h"

// Gives a level the rules that go with its name, which is a shipped scene's. Any other name gets only sounds.
void demo_give_rules(keel_level *level);

// Plays the level, with a menu that leads to the others. With `opens_menu`, the menu lies over it at first.
bool demo_play(const keel_window_def *def, const keel_level *first, bool opens_menu);
