// Converts Assimp's triangle meshes and their skin weights.
#include "asset/image/picture.h"
#include "asset/import/assimp/assimp_internal.h"
#include "asset/import/mesh.h"
#include "asset/model/pose.h"
#include "base/vector.h"

static vec3s vector_at(const struct aiVector3D *vectors, unsigned i) {
    return vectors ? (vec3s){{vectors[i].x, vectors[i].y, vectors[i].z}} : (vec3s){0};
}

// A mesh that lacks the set that its material names gives its first.
static vec3s uv_at(const struct aiMesh *source, uint8_t set, unsigned i) {
    return vector_at(source->mTextureCoords[source->mTextureCoords[set] ? set : 0], i);
}

static ModelVertex vertex_from_assimp(const Conversion *conversion, const struct aiMesh *source, unsigned i) {
    const UvPlan *plan = &conversion->uv_plans[source->mMaterialIndex];
    struct aiColor4D color = source->mColors[0] ? source->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
    ModelVertex vertex = {
        .color = {color_byte(color.r), color_byte(color.g), color_byte(color.b), color_byte(color.a)}};
    for (int c = 0; conversion->format == FORMAT_OBJ && source->mColors[0] && c < 3; c++) {
        vertex.color[c] = color_byte(linear_from_srgb_byte(vertex.color[c]));
    }
    vec3s normal = vector_at(source->mNormals, i), uv = uv_at(source, plan->sets[0], i);
    vec3_store(vertex.position, vector_at(source->mVertices, i));
    vec3_store(vertex.normal, normal);
    uv_plan_apply(plan, uv.x, uv.y, vertex.uv);
    if (plan->has_second) {
        memcpy(vertex.uv2, uv_at(source, plan->sets[1], i).raw, sizeof vertex.uv2);
    }
    if (conversion->model->materials[source->mMaterialIndex].maps[MAP_NORMAL].image >= 0) {
        vec3s tangent = vector_at(source->mTangents, i);
        vec3_store(vertex.tangent, tangent);
        vertex.tangent[3] = glms_vec3_dot(glms_vec3_cross(normal, tangent), vector_at(source->mBitangents, i));
    }
    return vertex;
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

static bool add_mesh(const Conversion *conversion, uint32_t node, const struct aiMesh *source, Affine offset) {
    ModelMesh *mesh = &conversion->model->meshes[conversion->model->mesh_count++];
    *mesh = (ModelMesh){.node = node,
                        .material = source->mMaterialIndex,
                        .vertex_count = source->mNumVertices,
                        .vertices = NEW(ModelVertex, source->mNumVertices),
                        .indices = NEW(uint32_t, (size_t)source->mNumFaces * 3)};
    bool ok = mesh->vertices && mesh->indices;
    for (unsigned i = 0; ok && i < source->mNumVertices; i++) {
        mesh->vertices[i] = vertex_from_assimp(conversion, source, i);
    }
    for (unsigned i = 0; ok && i < source->mNumFaces; i++) {
        for (int corner = 0; source->mFaces[i].mNumIndices == 3 && corner < 3; corner++) {
            mesh->indices[mesh->index_count++] = source->mFaces[i].mIndices[corner];
        }
    }
    for (unsigned i = 0; ok && i < source->mNumBones; i++) {
        ok = add_bone(conversion, source->mBones[i], mesh);
    }
    return ok && convert_deltas(conversion, source, mesh) && mesh_finish(conversion->import, mesh, offset);
}

// `original` is the place in the model of an instance that can be shared, plus one.
static bool add_instance(const Conversion *conversion, uint32_t node, const struct aiMesh *source, uint32_t *original) {
    Model *model = conversion->model;
    if (!(source->mPrimitiveTypes & aiPrimitiveType_TRIANGLE)) {
        return true;
    }
    if (!import_place_vertices(conversion->import, 1, source->mNumVertices)) {
        return false;
    }
    Affine offset = affine_multiply(&conversion->sources[node].shear, &conversion->sources[node].geometry);
    if (*original > 0) {
        model->meshes[model->mesh_count++] = mesh_instance(model, *original - 1, node, offset);
        return true;
    }
    *original = source->mNumBones == 0 && source->mNumAnimMeshes == 0 ? model->mesh_count + 1 : 0;
    return add_mesh(conversion, node, source, offset);
}

bool convert_meshes(Conversion *conversion) {
    Model *model = conversion->model;
    size_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        count += conversion->sources[i].node->mNumMeshes;
    }
    uint32_t *originals = NEW(uint32_t, conversion->scene->mNumMeshes);
    bool ok = originals && import_allocate_meshes(conversion->import, count);
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        const struct aiNode *node = conversion->sources[i].node;
        ok = convert_node_morphs(conversion, i);
        for (unsigned m = 0; ok && m < node->mNumMeshes; m++) {
            ok = add_instance(conversion, i, conversion->scene->mMeshes[node->mMeshes[m]],
                              &originals[node->mMeshes[m]]) ||
                 FAIL_IN("mesh \"%s\"", model->nodes[i].name);
        }
    }
    free(originals);
    return ok;
}
