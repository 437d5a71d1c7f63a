// Weapons that a file leaves beside a hand, on a bone of their own at the root.
#pragma once

#include "asset/model/model.h"

// Makes each the hand's child, unless a clip moves it. It fails only when out of memory.
bool human_take_loose_props(Model *model, const HumanMap *map);
