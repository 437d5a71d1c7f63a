// Converts Assimp's node tree to one skeleton, and folds its FBX helper nodes back into the nodes that they belong to.
#include "asset/import/assimp/assimp_internal.h"
#include "asset/model/pose.h"
#include "base/vector.h"

#include <string.h>

static const char HELPER_MARK[] = "_$AssimpFbx$_";

const char *convert_helper_kind(const struct aiNode *node) {
    const char *mark = strstr(node->mName.data, HELPER_MARK);
    return mark && node->mNumMeshes == 0 ? mark + strlen(HELPER_MARK) : NULL;
}

Affine affine_from_assimp(const struct aiMatrix4x4 *m) {
    return (Affine){{{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

// FBX scales after every rotation, so the product has no shear.
Transform convert_join_parts(const Transform *parts, uint32_t count) {
    Transform whole = parts[0];
    for (uint32_t i = 1; i < count; i++) {
        Affine so_far = affine_from_transform(&whole);
        affine_apply(&so_far, parts[i].translation, whole.translation);
        versors rotation = glms_quat_mul(quat_load(whole.rotation), quat_load(parts[i].rotation));
        memcpy(whole.rotation, rotation.raw, sizeof whole.rotation);
        vec3_store(whole.scale, glms_vec3_mul(vec3_load(whole.scale), vec3_load(parts[i].scale)));
    }
    return whole;
}

int32_t convert_find_node(const Conversion *conversion, const char *name) {
    int32_t found = -1;
    for (uint32_t i = 0; i < conversion->model->node_count; i++) {
        const struct aiNode *node = conversion->sources[i].node;
        if (strcmp(node->mName.data, name) == 0) {
            if (node->mNumMeshes == 0) { // a bone, rather than a mesh of the same name
                return (int32_t)i;
            }
            found = found < 0 ? (int32_t)i : found;
        }
    }
    return found;
}

// Assimp marks a node as a bone only if it has skin weights, so any node with no mesh, camera or light counts as one.
static bool is_empty_node(const struct aiScene *scene, const struct aiNode *node) {
    bool holds = node->mNumMeshes > 0 || node == scene->mRootNode;
    for (unsigned i = 0; i < scene->mNumCameras; i++) {
        holds = holds || strcmp(scene->mCameras[i]->mName.data, node->mName.data) == 0;
    }
    for (unsigned i = 0; i < scene->mNumLights; i++) {
        holds = holds || strcmp(scene->mLights[i]->mName.data, node->mName.data) == 0;
    }
    return !holds;
}

static bool is_animated(const struct aiScene *scene, const struct aiNode *node) {
    for (unsigned i = 0; i < scene->mNumAnimations; i++) {
        for (unsigned k = 0; k < scene->mAnimations[i]->mNumChannels; k++) {
            if (strcmp(scene->mAnimations[i]->mChannels[k]->mNodeName.data, node->mName.data) == 0) {
                return true;
            }
        }
    }
    return false;
}

// Finds S in matrix = transform * S. False if it is the identity but for rounding, or the matrix is flat.
static bool find_shear(const Affine *matrix, const Transform *transform, Affine *shear) {
    static const float rounding = 1e-4F;
    versors back = glms_quat_conjugate(quat_load(transform->rotation));
    bool is_sheared = false, is_finite = true;
    *shear = AFFINE_IDENTITY;
    for (int column = 0; column < 3; column++) {
        vec3s axis = {{matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]}};
        axis = glms_vec3_div(glms_quat_rotatev(back, axis), vec3_load(transform->scale));
        for (int row = 0; row < 3; row++) {
            shear->rows[row][column] = axis.raw[row];
            is_finite &= isfinite(axis.raw[row]) != 0;
            is_sheared |= row != column &&
                          fabsf(axis.raw[row] * transform->scale[row]) > rounding * fabsf(transform->scale[column]);
        }
    }
    return is_sheared && is_finite;
}

// Only COLLADA gives a node as a matrix. A clip's keys replace the node's transform, so they would undo this.
static bool keep_shear(const Conversion *conversion, NodeSource *source, ModelNode *node) {
    Affine own = affine_from_assimp(&source->node->mTransformation), shear;
    Affine matrix = node->parent < 0 ? own : affine_multiply(&conversion->sources[node->parent].shear, &own);
    Transform rest = transform_from_affine(&matrix);
    bool is_sheared = find_shear(&matrix, &rest, &shear);
    if (is_sheared && is_animated(conversion->scene, source->node)) {
        return IMPORT_WARN(conversion->import, "node \"%s\" is both sheared and animated, so its shear is dropped",
                           node->name);
    }
    node->rest = rest;
    source->shear = is_sheared ? shear : AFFINE_IDENTITY;
    return true;
}

static bool convert_node(const Conversion *conversion, NodeSource *source, ModelNode *node) {
    Transform parts[MAX_NODE_PARTS] = {0};
    for (uint32_t i = 0; i < source->part_count; i++) {
        Affine matrix = affine_from_assimp(&source->parts[i]->mTransformation);
        parts[i] = transform_from_affine(&matrix);
    }
    node->name = fbx_node_name(&conversion->twins, source->node->mName.data);
    node->is_bone = conversion->format != FORMAT_OBJ && is_empty_node(conversion->scene, source->node);
    node->rest = convert_join_parts(parts, source->part_count);
    source->shear = AFFINE_IDENTITY;
    return node->name && (conversion->format != FORMAT_COLLADA || keep_shear(conversion, source, node));
}

static bool add_tree(Conversion *conversion, const struct aiNode *node, int32_t parent, NodeSource *above);

// `above` holds the helper nodes between the parent and this node.
static bool add_children(Conversion *conversion, const struct aiNode *node, int32_t parent, const NodeSource *above) {
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        NodeSource source = above ? *above : (NodeSource){.geometry = AFFINE_IDENTITY};
        if (!add_tree(conversion, node->mChildren[i], parent, &source)) {
            return false;
        }
    }
    return true;
}

static bool add_tree(Conversion *conversion, const struct aiNode *node, int32_t parent, NodeSource *above) {
    const char *kind = conversion->format == FORMAT_FBX ? convert_helper_kind(node) : NULL;
    if (kind && strncmp(kind, "Geometric", strlen("Geometric")) == 0) {
        if (!strstr(kind, "Inverse")) { // an inverse helper only cancels the transform for the children
            Affine matrix = affine_from_assimp(&node->mTransformation);
            above->geometry = affine_multiply(&above->geometry, &matrix);
        }
        return add_children(conversion, node, parent, above);
    }
    above->parts[above->part_count++] = node;
    if (kind && above->part_count < MAX_NODE_PARTS) {
        return add_children(conversion, node, parent, above);
    }
    if (!import_check_node_count(conversion->model->node_count + 1)) {
        return false;
    }
    uint32_t index = conversion->model->node_count++;
    NodeSource *source = &conversion->sources[index];
    ModelNode *added = &conversion->model->nodes[index];
    *source = *above;
    source->node = node;
    added->parent = parent;
    return convert_node(conversion, source, added) && add_children(conversion, node, (int32_t)index, NULL);
}

bool convert_nodes(Conversion *conversion) {
    conversion->model->nodes = NEW(ModelNode, MAX_MODEL_NODES);
    conversion->sources = NEW(NodeSource, MAX_MODEL_NODES);
    if (!conversion->model->nodes || !conversion->sources) {
        return false;
    }
    // Assimp's root is kept only for COLLADA, where it holds the file's unit and up axis, and for BVH.
    const struct aiNode *root = conversion->scene->mRootNode;
    return conversion->format == FORMAT_COLLADA || conversion->format == FORMAT_BVH
               ? add_tree(conversion, root, -1, &(NodeSource){.geometry = AFFINE_IDENTITY})
               : add_children(conversion, root, -1, NULL);
}
