#pragma once

#include "kernels/compute/shared.h"

// A scan splits its values into at most this many ranges, one for each work-group.
#define MAX_SCAN_RANGES 256
// Values that one work-item takes at a time: a run for a CPU's prefetcher, one 16-byte load on a GPU.
#define SCAN_RUN(lanes) ((lanes) == 1 ? 4U : 64U)

// Each work-item of a sort counts the digits of one chunk of keys in private memory, which a GPU has little of.
#define SORT_DIGIT_BITS(lanes) ((lanes) == 1 ? 4U : 8U)
#define SORT_CHUNK(lanes) ((lanes) == 1 ? 32U : 512U)

// The runs that one pass of the merge sort joins.
#define MERGE_WAYS 16U
