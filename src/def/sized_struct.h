// Public structs start with their own size, so a program built with an older, shorter one still works.
#pragma once

#include "keel/base.h"

// Copies the caller's struct over `defaults`. Fields that it lacks keep their default values.
bool definition_read(void *defaults, const void *given, const char *type_name);
// Copies as much of `result` as the caller's struct has room for.
bool definition_write(void *given, const void *result, const char *type_name);
// Writes up to `capacity` results into the caller's array, whose first item gives the size of each.
bool definitions_write(void *given, uint32_t capacity, const void *results, uint32_t count, const char *type_name);
