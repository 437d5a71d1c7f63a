// Converts Assimp's triangle meshes and their skin weights.
#include "asset/import/assimp/assimp_internal.h"
#include "asset/import/mesh.h"
#include "asset/model/pose.h"

static ModelVertex vertex_from_assimp(const struct aiMesh *source, unsigned i) {
    struct aiVector3D position = source->mVertices[i];
    struct aiVector3D normal = source->mNormals ? source->mNormals[i] : (struct aiVector3D){0};
    struct aiVector3D uv = source->mTextureCoords[0] ? source->mTextureCoords[0][i] : (struct aiVector3D){0};
    struct aiColor4D color = source->mColors[0] ? source->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
    return (ModelVertex){.position = {position.x, position.y, position.z},
                         .normal = {normal.x, normal.y, normal.z},
                         .uv = {uv.x, uv.y},
                         .color = {color_byte(color.r), color_byte(color.g), color_byte(color.b), color_byte(color.a)}};
}

static bool add_bone(const Conversion *conversion, const struct aiBone *bone, ModelMesh *mesh) {
    int32_t node = convert_find_node(conversion, bone->mName.data);
    if (node < 0) {
        return IMPORT_WARN(conversion->import, "the bone \"%s\" is not in the scene, so it moves nothing",
                           bone->mName.data);
    }
    conversion->model->nodes[node].is_bone = true;
    Affine offset = convert_bone_offset(conversion, bone);
    offset = affine_multiply(&conversion->sources[node].shear, &offset);
    ModelBinding binding = {(uint32_t)node, affine_multiply(&offset, &conversion->sources[mesh->node].geometry)};
    uint16_t index = 0;
    bool is_bound = false;
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        struct aiVertexWeight weight = bone->mWeights[i];
        if (weight.mWeight > 0 && weight.mVertexId < mesh->vertex_count) {
            if (!is_bound && !import_intern_binding(conversion->import, binding, &index)) {
                return false;
            }
            is_bound = mesh->is_skinned = true;
            vertex_add_weight(&mesh->vertices[weight.mVertexId], index, weight.mWeight);
        }
    }
    return true;
}

static bool add_mesh(const Conversion *conversion, uint32_t node, const struct aiMesh *source) {
    if (!(source->mPrimitiveTypes & aiPrimitiveType_TRIANGLE)) {
        return true;
    }
    ModelMesh *mesh = &conversion->model->meshes[conversion->model->mesh_count++];
    *mesh = (ModelMesh){.node = node,
                        .material = source->mMaterialIndex,
                        .vertex_count = source->mNumVertices,
                        .vertices = NEW(ModelVertex, source->mNumVertices),
                        .indices = NEW(uint32_t, (size_t)source->mNumFaces * 3)};
    bool ok = mesh->vertices && mesh->indices;
    for (unsigned i = 0; ok && i < source->mNumVertices; i++) {
        mesh->vertices[i] = vertex_from_assimp(source, i);
    }
    for (unsigned i = 0; ok && i < source->mNumFaces; i++) {
        for (int corner = 0; source->mFaces[i].mNumIndices == 3 && corner < 3; corner++) {
            mesh->indices[mesh->index_count++] = source->mFaces[i].mIndices[corner];
        }
    }
    for (unsigned i = 0; ok && i < source->mNumBones; i++) {
        ok = add_bone(conversion, source->mBones[i], mesh);
    }
    const NodeSource *holder = &conversion->sources[node];
    return ok && mesh_finish(conversion->import, mesh, affine_multiply(&holder->shear, &holder->geometry));
}

bool convert_meshes(Conversion *conversion) {
    Model *model = conversion->model;
    size_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        count += conversion->sources[i].node->mNumMeshes;
    }
    bool ok = import_allocate_meshes(conversion->import, count);
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        const struct aiNode *node = conversion->sources[i].node;
        for (unsigned m = 0; ok && m < node->mNumMeshes; m++) {
            ok = add_mesh(conversion, i, conversion->scene->mMeshes[node->mMeshes[m]]) ||
                 FAIL_IN("mesh \"%s\"", model->nodes[i].name);
        }
    }
    return ok;
}
