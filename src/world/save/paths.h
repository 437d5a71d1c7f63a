// How a save names files, so that it still finds them after a move or in another install. docs/saves.md has the rules.
#pragma once

#include "base/bytes.h"
#include "keel/world.h"

typedef struct MappedPath {
    char *from, *to;
} MappedPath;

// Lasts for one save or one restore.
typedef struct SavePaths {
    PathMap map;
    const keel_world *world; // that is saved, or that is being replaced
    const char *save_file;   // that is being restored, or NULL
    const char *saved_base;  // what save_paths_base gave when it was saved, or NULL
    const char *irregular;   // a pipe, a device or a folder that the save names, or NULL
    ARRAY(MappedPath) mapped;
} SavePaths;

SavePaths save_paths_for_saving(const keel_world *world);
SavePaths save_paths_for_restoring(const keel_world *world, const char *save_file);
// If the file that the save names is nowhere, `substitute` is read in its place.
bool save_paths_offer(SavePaths *paths, const char *saved, const char *substitute);
void save_paths_free(SavePaths *paths);
// The absolute path that a save's relative ones start beside: the scene, or else a name in the working folder. The
// caller frees it. NULL if that folder is gone.
char *save_paths_base(const keel_world *world);
