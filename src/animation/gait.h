// Mixes the walk, jog and run by speed, on one phase.
#pragma once

#include "animation/layers.h"

// Eases the gait's speed and blend towards the ground speed's; at once, unless a gait is on screen.
void gait_follow_speed(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, bool on_screen);
// Advances the phase, and fills the slot's clips and mix. A model with no gait clip leaves the slot as it is.
void gait_play(Layers *layers, const LayerSetup *setup, const LayerFacts *facts, LayerSlot *slot);
