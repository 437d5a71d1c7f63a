// The state and result of one import, which the glTF and Assimp importers share and the cache stores.
#pragma once

#include "asset/model/model.h"
#include "base/text_list.h"

enum { MAX_MODEL_NODES = 1 << 15 };

// The child process has this long, and more for the model and for each side file that it reads.
enum { IMPORT_SECONDS = 30, IMPORT_BYTES_PER_SECOND = 1 << 20 };

typedef enum ModelFormat { FORMAT_GLTF, FORMAT_FBX, FORMAT_COLLADA, FORMAT_OBJ, FORMAT_BVH } ModelFormat;

typedef struct Bytes {
    const char *data;
    size_t size;
} Bytes;

// A buffer or texture file that the model names. A missing one is listed too: the cache is stale once it appears.
typedef struct SideFile {
    char *name;    // absolute, or relative to the model
    uint64_t hash; // 0 if it could not be read
} SideFile;

typedef struct Import {
    Model *model;
    TextList warnings; // without the model's path, since copies of a file share one cache entry
    ARRAY(SideFile) side_files;
    // The rest is not cached.
    const char *path;
    struct json_object *textures; // a hash map from a name to its image, or to -1 if it could not be read
    uint32_t *binding_slots;      // a hash table of the model's bindings
    uint32_t image_capacity;
    uint64_t bytes_charged, vertices_placed;
} Import;

// The importers. Errors leave out the path, and the model has yet to pass model_check.
bool gltf_import(Import *import, const char *contents, size_t size);
// For FBX, COLLADA, OBJ and BVH. Run it in a child process. It may alter `contents`.
bool assimp_import(Import *import, ModelFormat format, char *contents, size_t size);
uint32_t assimp_version(void);
void import_free(Import *import);

#define IMPORT_WARN(import, ...) text_list_take(&(import)->warnings, text_format(__VA_ARGS__))
// Warns of a clip's channels whose nodes are not in the model, if there are any.
bool import_warn_unbound(Import *import, const ModelClip *clip, uint32_t count);
bool import_check_node_count(size_t count);
// Counts memory against a limit on the whole import, before it is taken. Freeing gives nothing back, so this also
// bounds the work that a small file can cause, for example by using one large mesh many times.
bool import_charge(Import *import, size_t count, size_t size);
// The same for the vertices of all instances, which cost little memory, but time in whatever measures the model.
bool import_place_vertices(Import *import, size_t instances, size_t vertices);
// Reads a file that the model names, and adds it to the side files.
char *import_side_file(Import *import, const char *name, size_t *size);
// Whether every side file of the model at `path` is unchanged.
bool import_is_current(const Import *import, const char *path);

// A copy that is safe to print: "?" replaces each control character and each byte that is not valid UTF-8.
char *text_sanitise(const char *text);
// Names an unnamed node "nodes[i]", and a duplicate "name#i", where i is from `file_indices` unless that is NULL.
bool model_make_names_unique(Model *model, const uint32_t *file_indices);

// Flat bytes with a checksum, for the cache and for the pipe from Assimp's child process.
char *import_serialise(Import *import, size_t *size);
// Treats the bytes as untrusted, and validates the model.
bool import_deserialise(Import *import, const char *bytes, size_t size);
