// Files compiled into the binary by keel_embed.
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct EmbeddedFile {
    const char *name; // from the project's root; NULL ends a table
    const char *data; // followed by a zero byte
    size_t size;
} EmbeddedFile;

static inline const EmbeddedFile *embedded_find(const EmbeddedFile *table, const char *name) {
    for (; table && table->name; table++) {
        if (strcmp(table->name, name) == 0) {
            return table;
        }
    }
    return NULL;
}
