// From Assimp's scene to a Model.
#pragma once

#include "asset/import/gltf.h"
#include "asset/import/import.h"

#include <assimp/scene.h>

typedef enum ModelFormat { FORMAT_GLTF, FORMAT_FBX, FORMAT_COLLADA } ModelFormat;

// The most that Assimp splits one FBX node into: its pivots, offsets and rotations, and then the node itself.
enum { MAX_NODE_PARTS = 16 };

// Where a model's node came from. Its transform is the product of its parts, and the last is the node itself.
typedef struct NodeSource {
    const struct aiNode *node;
    const struct aiNode *parts[MAX_NODE_PARTS];
    uint32_t part_count;
    uint32_t file_index; // tells apart nodes of one name
    Affine geometry;     // moves the node's own meshes, but not its children
} NodeSource;

typedef struct Conversion {
    Import *import;
    Model *model;
    const char *path;
    ModelFormat format;
    const struct aiScene *scene;
    const Gltf *gltf;    // empty for other formats
    bool has_loose_clip; // the file names no clips, so its animations were joined into one
    NodeSource *sources; // one a node
} Conversion;

// In this order.
bool convert_nodes(Conversion *conversion);
bool convert_materials(Conversion *conversion);
bool convert_meshes(Conversion *conversion);
bool convert_clips(Conversion *conversion);
bool convert_names(Conversion *conversion);

// The node that a bone or channel means by one of Assimp's names, or -1.
int32_t convert_find_node(const Conversion *conversion, const char *name);
// What an FBX helper node stands for, such as "PreRotation"; NULL for any other node.
const char *convert_helper_kind(const struct aiNode *node);
// The product of a node's parts.
Transform convert_join_parts(const Transform *parts, uint32_t count);
Affine affine_from_assimp(const struct aiMatrix4x4 *matrix);
// A copy in valid UTF-8.
char *convert_text(const char *text);

// Makes one clip of a COLLADA document's animations, in place, unless it has a clip library. Says whether it did.
bool collada_join_animations(char *document);
