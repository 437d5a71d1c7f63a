// Rewrites a glTF in memory as a plain GLB that Assimp reads correctly, and keeps what Assimp would lose.
#pragma once

#include "asset/import/import.h"

#include <json.h>

typedef struct Bytes {
    char *data;
    size_t size;
} Bytes;

typedef struct GltfNode {
    const char *name; // NULL if it has none
    int32_t parent;
    bool is_joint;
    Transform rest;
} GltfNode;

typedef struct Gltf {
    json_object *root;
    ARRAY(Bytes) buffers;
    json_object *old_nodes;         // they own the names below
    ARRAY(GltfNode) nodes;          // in the GLB, each node's name is its index here
    ARRAY(float) clip_durations;    // seconds
    json_object *accessors, *views; // the GLB's, which replace the file's
    ARRAY(char) binary;
    Bytes glb;
} Gltf;

bool gltf_normalise(Gltf *gltf, Import *import, const char *path, const char *contents, size_t size);
void gltf_free(Gltf *gltf);

// The rest is shared by the steps of normalising.

typedef enum GltfComponent {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT
} GltfComponent;

// An accessor's elements, whatever their type and layout. Doubles hold every index and float exactly.
typedef struct Numbers {
    double *values;
    uint32_t count, width;
} Numbers;

bool numbers_allocate(Numbers *numbers, size_t count, uint32_t width);
// Elements get `width` numbers: a colour of three gets an alpha of 1. The caller frees the values, even on failure.
bool gltf_read(const Gltf *gltf, json_object *accessor_index, uint32_t width, Numbers *numbers);
// Adds an accessor to the GLB, and sets `key` of `owner` to it.
bool gltf_write(Gltf *gltf, const Numbers *numbers, GltfComponent component, json_object *owner, const char *key);
bool gltf_read_view(const Gltf *gltf, json_object *view_index, Bytes *bytes);
bool gltf_write_view(Gltf *gltf, Bytes bytes, json_object *owner);

bool gltf_normalise_meshes(Gltf *gltf);
bool gltf_normalise_nodes(Gltf *gltf);
bool gltf_normalise_clips(Gltf *gltf);

// These take NULL and any type, and give nothing where the document has nothing of the right type.
json_object *gltf_get(json_object *object, const char *key);
const char *gltf_text(json_object *object, const char *key);
uint32_t gltf_length(json_object *array);
json_object *gltf_at(json_object *array, size_t index);
void gltf_floats(json_object *array, float *values, uint32_t count);
// Sets a key, if the owner is an object. NULL removes it.
void gltf_set(json_object *owner, const char *key, json_object *value);
// Follows an index into one of the document's lists; an error names the list.
json_object *gltf_follow(const Gltf *gltf, const char *list, json_object *index);
