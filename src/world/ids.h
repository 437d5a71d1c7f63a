// Tells one world's ids from another's. Each live world has its own tag, which flips high bits of the generation in
// every id that passes through the public API, so that to any other world the id is that of a removed object. Inside
// the engine ids are plain, so the tag is in no hash and affects no result.
#pragma once

#include "base/id_mask.h"

#include <stdbool.h>

enum { ID_TAG_BITS = 11, ID_TAG_COUNT = 1 << ID_TAG_BITS, ID_TAG_SHIFT = 52 };

typedef struct WorldIds {
    // A restore takes the save's tag, so that saved ids stay valid. Ids with the world's first tag stay valid too.
    uint32_t tag, first_tag;
    uint64_t mask, first_mask;
    bool is_plain; // the engine itself is making public calls
} WorldIds;

// Takes the lowest tag that no live world has. So a program with one world at a time always gets the same ids.
WorldIds world_ids_open(void);
void world_ids_close(const WorldIds *ids);
// The tag is below ID_TAG_COUNT.
void world_ids_adopt(WorldIds *ids, uint32_t tag);

// Returns the former value, to be set again afterwards.
static inline bool world_ids_set_plain(WorldIds *ids, bool is_plain) {
    bool was_plain = ids->is_plain;
    ids->is_plain = is_plain;
    return was_plain;
}

static inline uint64_t id_export(const WorldIds *ids, uint64_t id) {
    return ids->is_plain ? id : id_masked(id, ids->mask);
}

static inline uint64_t id_import(const WorldIds *ids, uint64_t id) {
    bool has_first_tag = ((id ^ ids->first_mask) >> ID_TAG_SHIFT) % ID_TAG_COUNT == 0;
    return ids->is_plain ? id : id_masked(id, has_first_tag ? ids->first_mask : ids->mask);
}

// These give a keel_body, or any other such struct, as the program or the engine knows it.
#define EXPORTED(world, handle) ((__typeof__(handle)){id_export(&(world)->ids, (handle).id)})
#define IMPORTED(world, handle) ((__typeof__(handle)){id_import(&(world)->ids, (handle).id)})
