// The steps of converting Assimp's scene to a Model.
#pragma once

#include "asset/import/assimp/fbx_rewrite.h"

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
} NodeSource;

// The bind matrix of each of an FBX file's skin clusters.
typedef ARRAY(Affine) FbxClusters;

typedef struct Conversion {
    Import *import;
    Model *model;
    ModelFormat format;
    const struct aiScene *scene;
    bool has_merged_clip; // a COLLADA file with no clip library
    NodeSource *sources;  // one per node
    FbxClusters clusters;
} Conversion;

// In this order.
bool convert_nodes(Conversion *conversion);
bool convert_materials(Conversion *conversion);
bool convert_meshes(Conversion *conversion);
bool convert_clips(Conversion *conversion);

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

// Copies a COLLADA document, with linear keys in place of its cubic and stepped ones.
bool collada_resample_curves(Import *import, Bytes document, ByteWriter *out);
// Makes one clip of a COLLADA document's animations, in place, unless it has a clip library. Returns whether it did.
bool collada_merge_animations(char *document);
