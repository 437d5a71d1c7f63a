// Collects the library's warnings for a test to look at.
#pragma once

#include "keel/base.h"

#include <stdio.h>
#include <string.h>

typedef struct Warnings {
    int count;
    char text[1 << 15]; // one a line
} Warnings;

static inline void warnings_append(keel_log_level level, const char *message, void *user) {
    Warnings *warnings = user;
    if (level == KEEL_LOG_WARNING) {
        size_t used = strlen(warnings->text);
        snprintf(warnings->text + used, sizeof warnings->text - used, "%s\n", message);
        warnings->count++;
    }
}

// Starts again from none.
static inline const Warnings *warnings_collect(void) {
    static Warnings warnings;
    warnings.count = 0;
    warnings.text[0] = '\0';
    keel_set_log(warnings_append, &warnings);
    return &warnings;
}
