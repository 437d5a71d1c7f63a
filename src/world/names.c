// A list of names, with hash indices by name and by id.
#include "world/names.h"

#include "base/hash.h"

static uint64_t hash_of(const char *name) {
    return hash_text(HASH_START, name);
}

static void index_new_entries(Names *names) {
    for (uint32_t i = names->by_name.count; i < names->list.count; i++) {
        hash_index_add(&names->by_name, names->list.items[i].name ? hash_of(names->list.items[i].name) : i);
    }
    for (uint32_t i = names->by_id.count; i < names->list.count; i++) {
        hash_index_add(&names->by_id, names->list.items[i].id);
    }
}

static void close_gaps(Names *names) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < names->list.count; i++) {
        names->list.items[kept] = names->list.items[i];
        kept += names->list.items[i].name != NULL;
    }
    names->list.count = kept;
    names->gap_count = 0;
    hash_index_clear(&names->by_name);
    hash_index_clear(&names->by_id);
    index_new_entries(names);
}

bool names_prepare(Names *names, const char *name, char **copy) {
    *copy = NULL;
    if (!name) {
        return true;
    }
    if (names->list.count == names->by_id.capacity && names->gap_count > names->list.count / 2) {
        close_gaps(names);
    }
    uint32_t count = names->list.count + 1;
    bool has_room = ARRAY_RESERVE(names->list, count) && hash_index_reserve(&names->by_name, count) &&
                    hash_index_reserve(&names->by_id, count);
    index_new_entries(names);
    *copy = has_room ? text_copy(name) : NULL;
    return *copy != NULL;
}

void names_add(Names *names, char *copy, uint64_t id) {
    if (id && copy) {
        names->list.items[names->list.count++] = (Named){copy, id};
        index_new_entries(names);
    } else {
        free(copy);
    }
}

static Named *entry_of(const Names *names, uint64_t id) {
    for (uint32_t item = hash_index_first(&names->by_id, id); item; item = hash_index_next(&names->by_id, item)) {
        Named *named = &names->list.items[item - 1];
        if (named->id == id && named->name) {
            return named;
        }
    }
    return NULL;
}

void names_remove(Names *names, uint64_t id) {
    Named *named = entry_of(names, id);
    if (!named) {
        return;
    }
    uint64_t hash = hash_of(named->name);
    free(named->name);
    named->name = NULL;
    names->gap_count++;
    // Many objects may share a name, and a search for it must not pass all those that were removed.
    for (uint32_t item; (item = hash_index_first(&names->by_name, hash)) && !names->list.items[item - 1].name;) {
        hash_index_drop_first(&names->by_name, hash);
    }
}

const Named *names_next(const Names *names, const char *name, const Named *after) {
    uint32_t item = after  ? hash_index_next(&names->by_name, (uint32_t)(after - names->list.items) + 1)
                    : name ? hash_index_first(&names->by_name, hash_of(name))
                           : 0;
    for (; item; item = hash_index_next(&names->by_name, item)) {
        const Named *named = &names->list.items[item - 1];
        if (named->name && strcmp(named->name, name) == 0) {
            return named;
        }
    }
    return NULL;
}

uint64_t names_find(const Names *names, const char *name, const char *kind) {
    const Named *named = names_next(names, name, NULL);
    if (!named) {
        error_set("no %s is named \"%s\"", kind, name ? name : "");
    }
    return named ? named->id : 0;
}

const char *names_of(const Names *names, uint64_t id) {
    const Named *named = entry_of(names, id);
    return named ? named->name : NULL;
}

const Named *names_list(Names *names, uint32_t *count) {
    if (names->gap_count) {
        close_gaps(names);
    }
    *count = names->list.count;
    return names->list.items;
}

void names_save(Names *names, ByteWriter *writer) {
    uint32_t count;
    const Named *list = names_list(names, &count);
    BYTES_PUT(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        BYTES_PUT(writer, list[i].id);
        bytes_put_text(writer, list[i].name);
    }
}

bool names_load(Names *names, ByteReader *reader) {
    for (uint32_t count = bytes_get_count(reader, sizeof(uint64_t)); count > 0; count--) {
        Named named;
        BYTES_GET(reader, named.id);
        if (!names_prepare(names, bytes_get_text(reader), &named.name)) {
            return false;
        }
        names_add(names, named.name, named.id);
    }
    return bytes_ok(reader);
}

void names_free(Names *names) {
    for (uint32_t i = 0; i < names->list.count; i++) {
        free(names->list.items[i].name);
    }
    free(names->list.items);
    free(names->by_name.slots);
    free(names->by_id.slots);
}
