// The hero's clips, which are built into the library and which any humanoid may borrow.
#pragma once

#include "asset/rig/rig.h"

typedef struct RetargetTarget RetargetTarget;

// What the name of a borrowed clip starts with.
#define HERO_PREFIX "hero:"

// Where clips that are retargeted to a humanoid's model go.
bool rig_retarget_target(Model *model, const Rig *rig, RetargetTarget *target);
// Adds the hero's clips of these names to a humanoid's model, unless it has borrowed them already. Each of `clips` is
// set, to -1 if the hero has no such clip.
bool rig_borrow_clips(Model *model, const Rig *rig, const char *const *names, uint32_t count, int32_t *clips);
