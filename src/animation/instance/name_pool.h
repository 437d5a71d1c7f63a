// One copy of each bone's, clip's and action's name. Programs may keep those after the model has been freed.
#pragma once

#include "base/key_map.h"
#include "base/text_list.h"

// Starts zeroed.
typedef struct NamePool {
    TextList names;
    KeyMap by_hash;
} NamePool;

// The pool's copy, or NULL on failure.
char *name_pool_add(NamePool *pool, const char *name);
void name_pool_free(NamePool *pool);
