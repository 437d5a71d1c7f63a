// Parses and compares the numbers in frame names.
#pragma once

#include "base/ascii.h"

#include <stdint.h>

typedef struct FrameNumber {
    size_t stem_length; // of the name without the number and its separator
    int32_t value;      // -1 if the name ends in none
    bool is_explicit;   // it follows an underscore, as in libGDX; the 3 of "clock3" may be only part of a name
} FrameNumber;

// Parses the trailing number of "walk_1", "blast-01", "run 2", "run (2)" or "tile003".
FrameNumber frame_number(const char *name);
// Natural sort order: like strcmp, but runs of digits compare by value, so "f2" comes before "f10". Case only breaks
// ties, and the locale plays no part, so an atlas is packed in the same order everywhere.
int natural_compare(const char *a, const char *b);
