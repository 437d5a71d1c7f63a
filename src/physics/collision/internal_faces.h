// Works out which faces of static boxes their static neighbours hide, so that nothing catches on them.
#pragma once

#include "physics/physics.h"

// Sets `covered` in the table of shapes, round the static boxes that have changed. Call it before the table is sent.
bool covers_update(Physics *physics);
