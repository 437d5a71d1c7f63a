// The steps of converting Assimp's scene to a Model.
#pragma once

#include "asset/import/assimp/fbx_rewrite.h"
#include "asset/import/material.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

// Assimp splits an FBX node into parts: a helper node for each pivot, offset and rotation, and then the node itself.
enum { MAX_NODE_PARTS = 16 };

// The Assimp nodes that one of the model's nodes is made of. Its transform is the product of the parts'.
typedef struct NodeSource {
    const struct aiNode *node;
    const struct aiNode *parts[MAX_NODE_PARTS];
    uint32_t part_count;
    Affine geometry; // FBX's geometric transform, which moves the node's meshes but not its children
    Affine shear;    // what the node's Transform cannot hold, and so is left to its meshes and children
    uint32_t first_morph, morph_count;
    bool has_several_deformers;
} NodeSource;

// The bind matrix of each of an FBX file's skin clusters.
typedef ARRAY(Affine) FbxClusters;

// One of an FBX file's blend shapes. A channel has a weight, and moves through its in-betweens to its last shape.
typedef struct FbxShape {
    char *name, *channel_name, *node_name;
    int64_t id, channel, deformer;
    size_t prefix_length;       // Maya puts the deformer's name in front of each channel's
    const struct aiNode *taker; // the last node that found it among its targets
    float weight;
    bool is_in_between;
} FbxShape;

typedef ARRAY(FbxShape) FbxShapes;

// A bone, which may have the name of an earlier one.
typedef struct FbxTwin {
    Bytes name;     // in the file, where a mark may have replaced its first letter
    char letter;    // that letter
    uint32_t first; // the first bone of this name
    uint32_t uses;  // of that one: how many nodes have been given the name
} FbxTwin;

typedef ARRAY(FbxTwin) FbxTwins;

typedef struct MorphSource {
    uint32_t first_target, target_count; // among the aiAnimMeshes of its node's meshes
    uint32_t channel;                    // as Assimp's keys number it
} MorphSource;

typedef struct Conversion {
    Import *import;
    Model *model;
    ModelFormat format;
    const struct aiScene *scene;
    bool has_merged_clip; // a COLLADA file with no clip library
    NodeSource *sources;  // one per node
    FbxClusters clusters;
    FbxShapes shapes;
    FbxTwins twins;
    bool is_from_pbr_blender;
    UvPlan *uv_plans;                 // one per material
    ARRAY(MorphSource) morph_sources; // one per morph
    uint32_t morph_capacity;
} Conversion;

// In this order.
bool convert_nodes(Conversion *conversion);
bool convert_materials(Conversion *conversion);
bool convert_meshes(Conversion *conversion);
bool convert_clips(Conversion *conversion);

// The material's factors must have been read.
bool convert_maps(const Conversion *conversion, const struct aiMaterial *source, ModelMaterial *material);
// Adds a node's morphs to the model, before its meshes take their deltas.
bool convert_node_morphs(Conversion *conversion, uint32_t node);
bool convert_deltas(const Conversion *conversion, const struct aiMesh *source, ModelMesh *mesh);
bool convert_morph_channels(const Conversion *conversion, const struct aiAnimation *animation, double ticks_per_second,
                            ModelClip *clip);
// Whether a file's first line, or its creator's name, is that of Blender 2.8 or later, whose materials are not Phong's.
bool is_pbr_blender(const char *text);

// The model's node for the name in an Assimp bone or channel, or -1.
int32_t convert_find_node(const Conversion *conversion, const char *name);
// The kind of an FBX helper node, such as "PreRotation"; NULL for any other node.
const char *convert_helper_kind(const struct aiNode *node);
// The product of a node's parts.
Transform convert_join_parts(const Transform *parts, uint32_t count);
Affine affine_from_assimp(const struct aiMatrix4x4 *matrix);
// From the mesh node's space to the bone's, when they were bound.
Affine convert_bone_offset(const Conversion *conversion, const struct aiBone *bone);

FbxEditor fbx_cluster_editor(FbxClusters *clusters);
FbxEditor fbx_curve_editor(Import *import);
FbxEditor fbx_shape_editor(FbxShapes *shapes);
// In order of id.
bool fbx_mark_twins(char *contents, size_t size, FbxTwins *twins);
// A copy of the name of one of Assimp's nodes that is safe to print, and has no mark.
char *fbx_node_name(const FbxTwins *twins, const char *name);
bool fbx_read_shapes(Bytes file, FbxShapes *shapes);
void fbx_shapes_free(FbxShapes *shapes);

// How a texture lies on a mesh, with v upwards as these formats have it.
typedef struct MapOptions {
    float offset[2], scale[2], bump;
    bool is_clamped;
} MapOptions;

// Copies what Keel uses of an MTL file, and alters the text.
bool mtl_repair(char *text, bool is_from_blender, ByteWriter *out);
// Takes the options off the name of a repaired file's map, and gives the rest.
const char *mtl_read_options(const char *text, MapOptions *options);
const struct aiScene *obj_read(Conversion *conversion, Bytes file, unsigned steps,
                               const struct aiPropertyStore *settings);

// In place: the spaces in a joint's name become underscores, and "End site" becomes "End Site".
void bvh_repair(char *text);
// For a capture that Assimp has read: fails if its frames do not fit its header, and warns of any that are left out.
bool bvh_check_motion(Import *import, const char *text, double frames_per_second);

// Copies a COLLADA document, with linear keys in place of its cubic and stepped ones.
bool collada_resample_curves(Import *import, Bytes document, ByteWriter *out);
// Makes one clip of a COLLADA document's animations, in place, unless it has a clip library. Returns whether it did.
bool collada_merge_animations(char *document);
// Removes the space before each colour's numbers, in place. Godot's exporter writes it, and Assimp fails on it.
void collada_trim_colors(char *document);
