// The state and result of one import, which the glTF and Assimp importers share and the cache stores.
#pragma once

#include "asset/model/model.h"
#include "base/memory.h"

enum { MAX_MODEL_NODES = 1 << 15 };

typedef enum ModelFormat { FORMAT_GLTF, FORMAT_FBX, FORMAT_COLLADA } ModelFormat;

typedef struct Bytes {
    const char *data;
    size_t size;
} Bytes;

// A buffer or texture file that the model names. A missing one is listed too: the cache is stale once it appears.
typedef struct SideFile {
    char *name;    // absolute, or relative to the model
    uint64_t hash; // 0 if it could not be read
} SideFile;

typedef struct ImportedTexture {
    char *name;
    int32_t image; // -1 if it could not be read
} ImportedTexture;

typedef struct Import {
    Model *model;
    ARRAY(char *) warnings; // without the model's path, since copies of a file share one cache entry
    ARRAY(SideFile) side_files;
    // The rest is not cached.
    const char *path;
    ARRAY(ImportedTexture) textures;
    uint64_t bytes_charged;
} Import;

void import_free(Import *import);

// Takes ownership of the text.
bool import_warn(Import *import, char *text);
// Warns of a clip's channels whose nodes are not in the model, if there are any.
bool import_warn_unbound(Import *import, const ModelClip *clip, uint32_t count);
// Counts memory against a limit on the whole import, before it is taken. Freeing gives nothing back, so this also
// bounds the work that a small file can cause, for example by using one large mesh many times.
bool import_charge(Import *import, size_t count, size_t size);
// Reads a file that the model names, and adds it to the side files.
char *import_side_file(Import *import, const char *name, size_t *size);
// Whether every side file of the model at `path` is unchanged.
bool import_is_current(const Import *import, const char *path);
