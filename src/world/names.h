// The names that users gave to things, in the order given.
#pragma once

#include "base/bytes.h"

typedef struct Named {
    char *name;
    uint64_t id; // a body's, a joint's or a character's
} Named;

typedef ARRAY(Named) Names;

// Does all that can fail before the thing is made. A NULL name gives a NULL copy.
bool names_prepare(Names *names, const char *name, char **copy);
// Takes the copy. Nothing is added for an id of 0, or without a name.
void names_add(Names *names, char *copy, uint64_t id);
void names_remove(Names *names, uint64_t id);
// The first id with the name. Else 0, with an error that calls the thing by `kind`.
uint64_t names_find(const Names *names, const char *name, const char *kind);
// NULL if it has none.
const char *names_of(const Names *names, uint64_t id);
void names_save(const Names *names, ByteWriter *writer);
bool names_load(Names *names, ByteReader *reader);
void names_free(Names *names);
