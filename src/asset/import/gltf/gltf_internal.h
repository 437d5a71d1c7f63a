// What the steps of reading a glTF share. Lists are in the file's order.
#pragma once

#include "asset/import/material.h"

#include <json.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN }; // the lower modes are points and lines

// The triangle primitives of a mesh. Until a node uses one, its vertices' bindings are indices into a skin's joints.
typedef struct GltfMesh {
    json_object *source;
    uint32_t primitive_count, target_count;
    ModelMesh *primitives;
    size_t bytes, vertex_count; // of one instance
    bool is_in_scene;
    bool is_shared;    // an instance is in the model, and later ones can be copies of it
    uint32_t original; // that instance's first mesh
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
    GltfMesh *mesh;       // or NULL
    GltfSkin *skin;       // or NULL
    uint32_t first_morph; // in the model
} GltfNode;

typedef ARRAY(void *) Allocations;

typedef struct Gltf {
    Import *import;
    json_object *root;
    size_t input_size;       // of the file and its buffers
    Bytes *buffers, *images; // an image in a file of its own has no data
    Bytes *unpacked_views;   // a view that was not compressed has no data
    UvPlan *uv_plans;        // one per material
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
bool gltf_check_extensions(Gltf *gltf);
bool gltf_unpack_views(Gltf *gltf);
bool gltf_count_accessors(Gltf *gltf);
bool gltf_read_nodes(Gltf *gltf);
bool gltf_read_vrm_humanoid(Gltf *gltf);
bool gltf_count_instances(Gltf *gltf);
bool gltf_read_lights_and_cameras(Gltf *gltf);
bool gltf_read_vrm_springs(Gltf *gltf);
bool gltf_read_morphs(Gltf *gltf);
bool gltf_read_clips(Gltf *gltf);
bool gltf_read_primitives(Gltf *gltf);
bool gltf_instance_meshes(Gltf *gltf);

// The model's materials are the file's, and then one for the primitives that have none.
bool gltf_allocate_materials(Gltf *gltf);
// Reads a material and its UV plan, unless that has been done.
bool gltf_use_material(Gltf *gltf, uint32_t index);

typedef struct SpecularGlossiness {
    float diffuse[3], specular[3], glossiness;
} SpecularGlossiness;

// The material's colour map must be the diffuse texture, and its metallic-roughness map the specular-glossiness one.
bool gltf_convert_specular_glossiness(Import *import, const SpecularGlossiness *factors, ModelMaterial *material);
// How many times a node shows its mesh: once, or as EXT_mesh_gpu_instancing says.
size_t gltf_instance_count(const Gltf *gltf, json_object *node);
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
// Leaves `out` alone if there are no values.
void numbers_copy_element(const Numbers *numbers, size_t index, float *out);
// Elements get `width` numbers: an RGB colour gets an alpha of 1.
bool gltf_read_accessor(Gltf *gltf, json_object *index, uint32_t width, Numbers *numbers);
bool gltf_read_view(const Gltf *gltf, json_object *index, Bytes *bytes);
// The part of a buffer that an object gives as a view does. An error calls the object `name`.
bool gltf_read_range(const Gltf *gltf, json_object *source, const char *name, Bytes *bytes);
// What an accessor's integers are divided by: 1 unless it is normalised.
double gltf_normalising_divisor(json_object *accessor);

// These accept NULL and any JSON type, and give NULL, 0 or no change where the value is missing or of the wrong type.
json_object *gltf_get(json_object *object, const char *key);
json_object *gltf_extension(json_object *object, const char *name);
float gltf_number(json_object *object, const char *key, float fallback);
const char *gltf_text(json_object *object, const char *key);
bool gltf_text_is(json_object *object, const char *key, const char *text);
uint32_t gltf_length(json_object *array);
json_object *gltf_at(json_object *array, size_t index);
void gltf_floats(json_object *array, float *values, uint32_t count);
// A negative size becomes too large to pass any check, without being large enough to overflow one.
size_t gltf_size(json_object *object, const char *key);
// The object at an index in one of the document's lists; an error names the list.
json_object *gltf_follow(const Gltf *gltf, const char *list, json_object *index);
json_object *gltf_follow_in(json_object *items, const char *list, json_object *index);
// A copy of an object's name that is safe to print; "" if it has none.
char *gltf_name(json_object *object);
// The document's object for one of the model's nodes.
json_object *gltf_node_source(const Gltf *gltf, uint32_t node);
