// Numbers in the names of frames.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct FrameNumber {
    size_t stem_length; // of the name without the number and its separator
    int32_t value;      // -1 if the name ends in none
    bool is_explicit;   // it follows an underscore, as libGDX asks; "clock3" may be only a name
} FrameNumber;

// Reads the end of "walk_1", "blast-01", "run 2", "run (2)" or "tile003".
FrameNumber frame_number(const char *name);
// Like strcmp, but runs of digits compare by value, so "f2" comes before "f10".
int natural_compare(const char *a, const char *b);
bool name_ends_with(const char *name, const char *ending);
