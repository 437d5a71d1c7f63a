// A list of names by id, searched linearly.
#include "world/names.h"

#include <string.h>

bool names_prepare(Names *names, const char *name, char **copy) {
    bool has_room = ARRAY_RESERVE(*names, names->count + 1);
    *copy = has_room && name ? text_copy(name) : NULL;
    return has_room && (!name || *copy);
}

void names_add(Names *names, char *copy, uint64_t id) {
    if (id && copy) {
        names->items[names->count++] = (Named){copy, id};
    } else {
        free(copy);
    }
}

static uint32_t index_of(const Names *names, uint64_t id) {
    uint32_t index = 0;
    while (index < names->count && names->items[index].id != id) {
        index++;
    }
    return index;
}

void names_remove(Names *names, uint64_t id) {
    uint32_t index = index_of(names, id);
    if (index < names->count) {
        free(names->items[index].name);
        memmove(&names->items[index], &names->items[index + 1], (--names->count - index) * sizeof(Named));
    }
}

uint64_t names_find(const Names *names, const char *name, const char *kind) {
    for (uint32_t i = 0; name && i < names->count; i++) {
        if (names->items[i].name && strcmp(names->items[i].name, name) == 0) {
            return names->items[i].id;
        }
    }
    error_set("no %s is named \"%s\"", kind, name ? name : "");
    return 0;
}

const char *names_of(const Names *names, uint64_t id) {
    uint32_t index = index_of(names, id);
    return index < names->count ? names->items[index].name : NULL;
}

void names_save(const Names *names, ByteWriter *writer) {
    BYTES_PUT(writer, names->count);
    for (uint32_t i = 0; i < names->count; i++) {
        BYTES_PUT(writer, names->items[i].id);
        bytes_put_text(writer, names->items[i].name);
    }
}

bool names_load(Names *names, ByteReader *reader) {
    for (uint32_t count = bytes_get_count(reader, sizeof(uint64_t)); count > 0; count--) {
        Named named;
        BYTES_GET(reader, named.id);
        if (!names_prepare(names, bytes_get_text(reader), &named.name)) {
            return false;
        }
        names->items[names->count++] = named;
    }
    return bytes_ok(reader);
}

void names_free(Names *names) {
    for (uint32_t i = 0; i < names->count; i++) {
        free(names->items[i].name);
    }
    free(names->items);
}
