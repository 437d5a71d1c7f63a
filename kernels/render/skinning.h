// The inputs of the kernel in skinning.cl.
#pragma once

#include "kernels/compute/shared.h"

// One for each visible character.
typedef struct SkinJob {
    uint32_t first_source, count; // its model's bindings, in the SkinSource table
    uint32_t first_binding;       // where their matrices go
    uint32_t first_bone;          // in the current snapshot
    uint32_t previous_first_bone; // in the previous one, or NO_INDEX
} SkinJob;

// Has the layout of a ModelBinding. The offset is the inverse bind matrix, as three rows.
typedef struct SkinSource {
    uint32_t node;
    float offset[12];
} SkinSource;
