// Matches names token by token, so that one table serves both "mixamorig:LeftForeArm" and "DEF-forearm.L".
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Counts a name's tokens that match any of the space-separated patterns: "walk*" is a prefix, "*arm" a suffix, and "*"
// any token. A name is split at punctuation, at changes of case, and between letters and digits, and put in lower case.
uint32_t name_count_tokens(const char *name, const char *patterns);

static inline bool name_has_token(const char *name, const char *patterns) {
    return name_count_tokens(name, patterns) > 0;
}
