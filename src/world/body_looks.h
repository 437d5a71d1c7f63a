// How each body is drawn. The world keeps this part of a keel_body_def, so that physics knows nothing of it.
#pragma once

#include "base/memory.h"
#include "physics/physics.h"

typedef struct BodyLook {
    uint32_t color;
    keel_look look;
} BodyLook;

// By body index. Starts zeroed.
typedef ARRAY(BodyLook) BodyLooks;

// The hooks through which physics fills the table, and gets the looks back for a save.
BodyDefHooks body_looks_hooks(BodyLooks *looks);
