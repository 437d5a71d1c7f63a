// A model as plain data, in any source format: one skeleton built from the node tree, with meshes, materials, clips,
// lights and cameras.
#pragma once

#include "asset/model/human_bones.h"
#include "asset/model/springs.h"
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
    float uv2[2];         // a second set, if the material uses one
    // Zero unless the file has them and the material has a normal map. The bitangent is w * cross(normal, xyz), as in
    // glTF.
    float tangent[4];
} ModelVertex;

// What a morph target adds to one vertex at a weight of 1.
typedef struct ModelMorphDelta {
    float position[3];
    float normal[3];
} ModelMorphDelta;

// The weight of one morph target of one node's meshes. Several nodes may each have a morph of the same name.
// Vertices already hold the default weight, so a weight of w adds (w - default_weight) * delta, before skinning.
typedef struct ModelMorph {
    char *name;
    uint32_t node;
    float default_weight;
} ModelMorph;

// A rigid mesh is stored like a skinned one, with every vertex bound to the mesh's own node.
typedef struct ModelMesh {
    uint32_t node; // its name is the mesh's "part" name in character files
    uint32_t material;
    bool is_skinned;
    uint32_t vertex_count, index_count;
    ModelVertex *vertices;
    uint32_t *indices; // triangles, anticlockwise unless the mesh's matrix mirrors them
    Affine offset;     // unless it is skinned, world(node) * offset places all of its vertices
    // A copy is another instance of the earlier mesh `original`, and points to its vertices and indices. Their bindings
    // are the original's, so only `node` and `offset` place a copy. Neither of the two is skinned or has morphs.
    // A character's or a figure's model has no copies: see model_separate_copies.
    bool is_copy;
    uint32_t original;
    uint32_t first_morph, morph_count; // in the model's morphs
    ModelMorphDelta *deltas;           // vertex_count for its first morph, then as many for the next
} ModelMesh;

typedef struct ModelImage {
    uint32_t width, height;
    uint8_t *pixels; // RGBA, not premultiplied, top row first
    bool is_linear;  // it holds data and not sRGB colours; no image is used as both
} ModelImage;

typedef enum ModelWrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } ModelWrap;
typedef enum ModelMipmaps { MIPMAPS_LINEAR, MIPMAPS_NEAREST, MIPMAPS_NONE } ModelMipmaps;

// All zero is trilinear and repeating.
typedef struct ModelSampler {
    uint8_t wrap_u, wrap_v;                      // ModelWrap
    uint8_t magnifies_nearest, minifies_nearest; // 0 or 1
    uint8_t mipmaps;                             // ModelMipmaps
} ModelSampler;

typedef struct ModelTexture {
    int32_t image; // -1 for none
    ModelSampler sampler;
    uint8_t uv_set;        // 0 for `uv`, 1 for `uv2`
    float transform[2][3]; // rows that act on (u, v, 1); nearly always the identity
} ModelTexture;

// Each multiplies its factor in the material, with glTF's channels.
typedef enum ModelMap {
    MAP_COLOR,
    MAP_METALLIC_ROUGHNESS, // roughness in green, metallic in blue
    MAP_NORMAL,             // in tangent space, with green up
    MAP_OCCLUSION,          // in red
    MAP_EMISSIVE,
    MAP_COUNT
} ModelMap;

typedef enum ModelAlpha { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } ModelAlpha;

// glTF's metallic-roughness model. Colours are linear.
typedef struct ModelMaterial {
    char *name; // "" if it has none
    float color[4];
    float metallic, roughness;
    float emissive[3]; // times the emissive strength, so it may exceed 1
    float normal_scale, occlusion_strength;
    ModelAlpha alpha_mode;
    float alpha_cutoff; // for ALPHA_MASK
    bool is_double_sided, is_unlit;
    ModelTexture maps[MAP_COUNT];
} ModelMaterial;

typedef enum ModelLightKind { MODEL_LIGHT_POINT, MODEL_LIGHT_SPOT, MODEL_LIGHT_DIRECTIONAL } ModelLightKind;

// At its node's origin, shining along the node's -z. The node's scale changes none of these.
typedef struct ModelLight {
    uint32_t node;
    ModelLightKind kind;
    float color[3];                 // linear
    float intensity;                // candela, or lux if it is directional
    float range;                    // 0 if the file sets no limit
    float inner_angle, outer_angle; // of a spot, in radians from its axis
} ModelLight;

// At its node's origin, looking along the node's -z with y up.
typedef struct ModelCamera {
    uint32_t node;
    float fov;    // vertical, in radians; 0 if it is orthographic
    float height; // of an orthographic view
} ModelCamera;

// Keys are interpolated linearly, rotations by slerp, and clamped at both ends.
// Times never decrease. Two equal times are a step, and at exactly that time the later key applies.
typedef struct ModelTrack {
    uint32_t key_count; // 0 leaves the rest value
    float *times;       // seconds
    float *values;      // three per key, four for rotations, or one for weights
} ModelTrack;

typedef struct ModelChannel {
    uint32_t node;
    ModelTrack translation, rotation, scale;
} ModelChannel;

typedef struct ModelMorphChannel {
    uint32_t morph;
    ModelTrack weight;
} ModelMorphChannel;

typedef struct ModelClip {
    char *name;     // "" if it has none
    float duration; // seconds; may be 0
    uint32_t channel_count;
    ModelChannel *channels; // at most one per node
    uint32_t morph_channel_count;
    ModelMorphChannel *morph_channels; // at most one per morph
} ModelClip;

typedef struct Model {
    uint32_t node_count, binding_count, mesh_count, material_count, image_count, clip_count;
    ModelNode *nodes;
    ModelBinding *bindings;
    ModelMesh *meshes; // a node's are consecutive
    ModelMaterial *materials;
    ModelImage *images;
    ModelClip *clips;
    HumanMap human;   // the file's own map, as a VRM has
    bool is_capture;  // its clips may start anywhere and head any way, as a BVH's do
    float upright[4]; // the rotation that makes y the file's up axis; poses do not include it
    uint32_t morph_count, light_count, camera_count;
    ModelMorph *morphs; // a node's are consecutive
    ModelLight *lights;
    ModelCamera *cameras;
    ModelSprings springs;
} Model;

// White, opaque, rough and not metallic, with no maps and a NULL name.
ModelMaterial model_plain_material(void);
// Gives each copy vertices and a binding of its own, so that every vertex can be skinned without knowing its mesh.
bool model_separate_copies(Model *model);

// Whether every index is in range and every number finite. The error names the place.
bool model_check(const Model *model);
// Appends an empty clip, which takes ownership of `name`. NULL if that is NULL or memory is short.
ModelClip *model_add_clip(Model *model, char *name);

void model_free(Model *model);
void channel_free(ModelChannel *channel);
// Keeps the clip's name.
void clip_free_channels(ModelClip *clip);
