// Finds the known name that a misspelt one was probably meant to be.
#pragma once

#include <stddef.h>

// Start with {.given = name} and offer every known name. `nearest` stays NULL until one is offered.
typedef struct Suggestion {
    const char *given;
    const char *nearest; // the earliest of equally near names
    unsigned distance;
} Suggestion;

void suggest_offer(Suggestion *suggestion, const char *known);
// The nearest of a list, or NULL if it is empty.
const char *suggest_nearest(const char *given, const char *const *known, size_t count);
