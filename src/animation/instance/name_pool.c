#include "animation/instance/name_pool.h"

#include "base/hash.h"

#include <string.h>

char *name_pool_add(NamePool *pool, const char *name) {
    uint64_t key = hash_text(HASH_START, name);
    for (const KeyMapEntry *entry; (entry = key_map_find(&pool->by_hash, key)); key++) {
        if (strcmp(pool->names.items[entry->index], name) == 0) {
            return pool->names.items[entry->index];
        }
    }
    uint32_t index = pool->names.count;
    bool ok = text_list_take(&pool->names, text_copy(name)) && key_map_add(&pool->by_hash, key, index);
    return ok ? pool->names.items[index] : NULL;
}

void name_pool_free(NamePool *pool) {
    text_list_free(&pool->names);
    free(pool->by_hash.items);
}
