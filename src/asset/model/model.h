// A model as plain data, in any source format: one skeleton built from the node tree, with meshes and clips.
#pragma once

#include "base/memory.h"

// Composed as T * R * S.
typedef struct Transform {
    float translation[3];
    float rotation[4]; // x, y, z, w
    float scale[3];
} Transform;

// The top three rows of a 4x4 matrix that acts on column vectors; the last column is the translation.
typedef struct Affine {
    float rows[3][4];
} Affine;

typedef struct ModelNode {
    char *name;     // unique in the model
    int32_t parent; // -1, or an earlier node
    bool is_bone;   // skinned to, or animated; `keel pose` and traces report these as "joints"
    Transform rest; // relative to the parent
} ModelNode;

// A node and its inverse bind matrix: a vertex that is bound to this is skinned by world(node) * offset.
typedef struct ModelBinding {
    uint32_t node;
    Affine offset;
} ModelBinding;

typedef struct ModelVertex {
    float position[3];
    float normal[3];
    float uv[2];          // (0, 0) is the image's top left
    uint8_t color[4];     // linear; white if the file has none
    uint16_t bindings[4]; // into the model's bindings
    float weights[4];     // they sum to 1
} ModelVertex;

// A rigid mesh is stored like a skinned one, with every vertex bound to the mesh's own node.
typedef struct ModelMesh {
    uint32_t node; // its name is the mesh's "part" name in character files
    uint32_t material;
    bool is_skinned;
    uint32_t vertex_count, index_count;
    ModelVertex *vertices;
    uint32_t *indices; // triangles
} ModelMesh;

typedef struct ModelImage {
    uint32_t width, height;
    uint8_t *pixels; // sRGB with alpha, top row first
} ModelImage;

typedef struct ModelMaterial {
    float color[4]; // linear
    int32_t image;  // -1 for none
} ModelMaterial;

// Keys are interpolated linearly, rotations by slerp, and clamped at both ends.
// Times never decrease. Two equal times are a step, and at exactly that time the later key applies.
typedef struct ModelTrack {
    uint32_t key_count; // 0 leaves the rest value
    float *times;       // seconds
    float *values;      // three per key, or four for rotations
} ModelTrack;

typedef struct ModelChannel {
    uint32_t node;
    ModelTrack translation, rotation, scale;
} ModelChannel;

typedef struct ModelClip {
    char *name;     // "" if it has none
    float duration; // seconds; may be 0
    uint32_t channel_count;
    ModelChannel *channels; // at most one per node
} ModelClip;

typedef struct Model {
    uint32_t node_count, binding_count, mesh_count, material_count, image_count, clip_count;
    ModelNode *nodes;
    ModelBinding *bindings;
    ModelMesh *meshes; // a node's are consecutive
    ModelMaterial *materials;
    ModelImage *images;
    ModelClip *clips;
    float upright[4]; // the rotation that makes y the file's up axis; poses do not include it
} Model;

// Whether every index is in range and every number finite. The error names the place.
bool model_check(const Model *model);
// Appends an empty clip, which takes ownership of `name`. NULL if that is NULL or memory is short.
ModelClip *model_add_clip(Model *model, char *name);
// Adds the clips of a model with the same skeleton, matching bones by name whatever their prefixes, units and up axes.
// A lone clip is named `only_name`. A clip replaces one of the same name. Channels that match no bone get a warning.
bool model_retarget_clips(Model *model, const Model *source, const char *only_name);

void model_free(Model *model);
void channel_free(ModelChannel *channel);
// Keeps the clip's name.
void clip_free_channels(ModelClip *clip);
