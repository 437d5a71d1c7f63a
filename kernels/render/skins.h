// What the kernel that poses skins for a frame is told.
#pragma once

#include "kernels/compute/shared.h"

// One for each character in sight.
typedef struct SkinJob {
    uint32_t first_source, count; // its model's bindings, in the table
    uint32_t first_binding;       // where their matrices go
    uint32_t first_joint;         // in the current snapshot
    uint32_t earlier_first_joint; // in the previous one, or NO_INDEX
} SkinJob;

// A ModelBinding. The matrix is the rows of an Affine.
typedef struct SkinSource {
    uint32_t node;
    float offset[12];
} SkinSource;
