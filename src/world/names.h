// The names that users gave to bodies, joints or characters, in the order given.
#pragma once

#include "base/bytes.h"
#include "base/hash_index.h"

typedef struct Named {
    char *name;
    uint64_t id; // a body's, a joint's or a character's
} Named;

// Starts zeroed.
typedef struct Names {
    ARRAY(Named) list; // a removed entry leaves a gap, whose name is NULL
    uint32_t gap_count;
    HashIndex by_name, by_id;
} Names;

// Reserves room and copies the name, so that nothing can fail once the object exists. A NULL name gives a NULL copy.
bool names_prepare(Names *names, const char *name, char **copy);
// Takes ownership of the copy. Nothing is added for an id of 0 or a NULL copy.
void names_add(Names *names, char *copy, uint64_t id);
void names_remove(Names *names, uint64_t id);
// The first id with the name, else 0 and an error that names the `kind` of object.
uint64_t names_find(const Names *names, const char *name, const char *kind);
// The next entry with the name, or the first if `after` is NULL. NULL if there is none.
const Named *names_next(const Names *names, const char *name, const Named *after);
// NULL if the id has no name.
const char *names_of(const Names *names, uint64_t id);
// The entries, with no gaps.
const Named *names_list(Names *names, uint32_t *count);
void names_save(Names *names, ByteWriter *writer);
bool names_load(Names *names, ByteReader *reader);
void names_free(Names *names);
