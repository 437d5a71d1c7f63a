// What the steps of reading a glTF share. Lists are in the file's order.
#pragma once

#include "asset/import/import.h"

#include <json.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN }; // the lower modes are points and lines

// The triangle primitives of a mesh. Until a node uses one, its vertices' bindings are indices into a skin's joints.
typedef struct GltfMesh {
    uint32_t primitive_count;
    ModelMesh *primitives;
    size_t bytes; // of one copy
} GltfMesh;

typedef struct GltfJoint {
    uint32_t node; // the file's
    Affine inverse_bind;
    bool is_used; // some vertex is weighted to it, so `binding` is set
    uint16_t binding;
} GltfJoint;

typedef struct GltfSkin {
    uint32_t joint_count;
    GltfJoint *joints;
    bool is_in_scene;
} GltfSkin;

typedef struct GltfNode {
    int32_t parent;
    int32_t root;       // while the tree is being linked, any ancestor
    int32_t model_node; // -1 if it is not in the scene
    bool is_bone;
    bool is_in_scene;     // set on roots only
    int32_t next_in_tree; // a list of a tree's nodes, which starts at its root and ends with -1
    const GltfMesh *mesh; // or NULL
    GltfSkin *skin;       // or NULL
} GltfNode;

typedef ARRAY(void *) Allocations;

typedef struct Gltf {
    Import *import;
    json_object *root;
    size_t input_size;       // of the file and its buffers
    Bytes *buffers, *images; // an image in a file of its own has no data
    GltfMesh *meshes;
    GltfSkin *skins;
    uint32_t node_count;
    GltfNode *nodes;
    uint32_t *file_indices; // for each of the model's nodes
    Allocations kept;       // freed when the import ends
    Allocations scratch;    // freed after each primitive, skin and channel
} Gltf;

// The steps, in order.
bool gltf_count_text(Gltf *gltf, Bytes text);
bool gltf_count_accessors(Gltf *gltf);
bool gltf_read_nodes(Gltf *gltf);
bool gltf_count_instances(Gltf *gltf);
bool gltf_read_clips(Gltf *gltf);
bool gltf_read_primitives(Gltf *gltf);
bool gltf_instance_meshes(Gltf *gltf);

// The base colour's textureInfo, which says how a primitive's UVs are read; or NULL.
json_object *gltf_color_texture(json_object *material);
// Fills the model's material of that index. The one after the file's last is the default.
bool gltf_read_material(Gltf *gltf, uint32_t index);
// A copy of a URI with its percent escapes decoded.
char *gltf_uri_to_path(const char *uri);

// Zeroed, and freed with the list.
void *gltf_allocate(Allocations *list, size_t count, size_t size);
#define GLTF_NEW(gltf, Type, count) ((Type *)gltf_allocate(&(gltf)->kept, count, sizeof(Type)))
void gltf_release(Allocations *list);

// An accessor's elements of any type and layout, in scratch memory. Doubles hold every index and float exactly.
typedef struct Numbers {
    double *values;
    uint32_t count, width;
} Numbers;

bool gltf_allocate_numbers(Gltf *gltf, size_t count, uint32_t width, Numbers *numbers);
// Elements get `width` numbers: an RGB colour gets an alpha of 1.
bool gltf_read_accessor(Gltf *gltf, json_object *index, uint32_t width, Numbers *numbers);
bool gltf_read_view(const Gltf *gltf, json_object *index, Bytes *bytes);

// These accept NULL and any JSON type, and give NULL, 0 or no change where the value is missing or of the wrong type.
json_object *gltf_get(json_object *object, const char *key);
const char *gltf_text(json_object *object, const char *key);
bool gltf_text_is(json_object *object, const char *key, const char *text);
uint32_t gltf_length(json_object *array);
json_object *gltf_at(json_object *array, size_t index);
void gltf_floats(json_object *array, float *values, uint32_t count);
// A negative size becomes too large to pass any check, without being large enough to overflow one.
size_t gltf_size(json_object *object, const char *key);
// The object at an index in one of the document's lists; an error names the list.
json_object *gltf_follow(const Gltf *gltf, const char *list, json_object *index);
