// Loads a world's NPC files, and finds types in them.
#include "world/npc/library.h"

#include "base/suggest.h"

#include <string.h>

void npc_library_release(NpcLibrary *library) {
    if (!library || --library->references) {
        return;
    }
    for (uint32_t i = 0; i < library->files.count; i++) {
        free(library->files.items[i].path);
        npc_file_destroy(library->files.items[i].file);
    }
    for (uint32_t i = 0; i < library->user_tasks.count; i++) {
        free(library->user_tasks.items[i]);
    }
    free(library->files.items);
    free(library->user_tasks.items);
    free(library);
}

bool npc_library_add_file(NpcLibrary *library, SpriteLibrary *sprites, const char *path, uint32_t *index) {
    if (!path) {
        return FAIL("the NPC file's path is NULL");
    }
    for (*index = 0; *index < library->files.count; ++*index) {
        if (strcmp(library->files.items[*index].path, path) == 0) {
            return true;
        }
    }
    LoadedNpcFile loaded = {text_copy(path), npc_file_load(path), sprites->draw_table.count};
    if (!loaded.path || !loaded.file ||
        !ARRAY_RESERVE(sprites->draw_table, loaded.first_atlas + loaded.file->atlases.count) ||
        !ARRAY_PUSH(library->files, loaded)) {
        free(loaded.path);
        npc_file_destroy(loaded.file);
        return false;
    }
    for (uint32_t i = 0; i < loaded.file->atlases.count; i++) {
        sprites->draw_table.items[sprites->draw_table.count++] = loaded.file->atlases.items[i];
    }
    return true;
}

NpcType *npc_library_find_type(const NpcLibrary *library, const char *name, uint32_t *file) {
    Suggestion suggestion = {.given = name ? name : ""};
    for (*file = library->files.count; (*file)-- > 0;) {
        const NpcFile *types = library->files.items[*file].file;
        for (NpcType *type = types->types.items; type < types->types.items + types->types.count; type++) {
            if (strcmp(type->name, suggestion.given) == 0) {
                return type;
            }
        }
    }
    for (uint32_t i = 0; i < library->files.count; i++) {
        const NpcFile *types = library->files.items[i].file;
        for (uint32_t k = 0; k < types->types.count; k++) {
            suggest_offer(&suggestion, types->types.items[k].name);
        }
    }
    if (suggestion.nearest) {
        error_set("there is no type of NPC called \"%s\"; the nearest is \"%s\"", suggestion.given, suggestion.nearest);
    } else {
        error_set("there is no type of NPC called \"%s\": call keel_npc_types_load first", suggestion.given);
    }
    return NULL;
}
