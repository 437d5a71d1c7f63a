// The NPC files and user tasks that a world has loaded. Nothing is ever removed, and a restored world shares its
// predecessor's library, so snapshots can point into it and user tasks survive a restore.
#pragma once

#include "ai/npc_type.h"
#include "world/sprite/library.h"

typedef struct LoadedNpcFile {
    char *path;
    NpcFile *file;
    uint32_t first_atlas; // where its atlases start in SpriteLibrary.draw_table
} LoadedNpcFile;

typedef struct NpcLibrary {
    uint32_t references;
    ARRAY(LoadedNpcFile) files;
    ARRAY(void *) user_tasks;
} NpcLibrary;

// Drops a reference, and frees the library with the last.
void npc_library_release(NpcLibrary *library);
// Gives the file's index. A new file is loaded, and its atlases are added to the sprites' draw table.
bool npc_library_add_file(NpcLibrary *library, SpriteLibrary *sprites, const char *path, uint32_t *index);
// Finds a type in the latest file that has it. If none does, NULL, with an error that suggests the nearest name.
NpcType *npc_library_find_type(const NpcLibrary *library, const char *name, uint32_t *file);
