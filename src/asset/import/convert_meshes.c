#include "asset/import/convert.h"
#include "base/hash.h"
#include "base/vector.h"

#include <math.h>

enum { MAX_BINDINGS = UINT16_MAX + 1 };

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool find_binding(Model *model, ModelBinding binding, uint16_t *index) {
    uint32_t i = 0;
    while (i < model->binding_count && !same_bits(&model->bindings[i], &binding, sizeof binding)) {
        i++;
    }
    if (i == MAX_BINDINGS) {
        return FAIL("the model has more than the limit of %d bind matrices", MAX_BINDINGS);
    }
    model->bindings[i] = binding;
    model->binding_count = MAX(model->binding_count, i + 1);
    *index = (uint16_t)i;
    return true;
}

static uint8_t color_byte(float value) {
    return (uint8_t)lroundf(fminf(fmaxf(value, 0), 1) * UINT8_MAX);
}

static ModelVertex vertex_from_assimp(const struct aiMesh *source, unsigned i) {
    struct aiVector3D position = source->mVertices[i];
    struct aiVector3D given = source->mNormals ? source->mNormals[i] : (struct aiVector3D){0};
    struct aiVector3D uv = source->mTextureCoords[0] ? source->mTextureCoords[0][i] : (struct aiVector3D){0};
    struct aiColor4D color = source->mColors[0] ? source->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
    ModelVertex vertex = {
        .position = {position.x, position.y, position.z},
        .normal = {0, 1, 0},
        .uv = {isfinite(uv.x) ? uv.x : 0, isfinite(uv.y) ? uv.y : 0},
        .color = {color_byte(color.r), color_byte(color.g), color_byte(color.b), color_byte(color.a)}};
    vec3s normal = {{given.x, given.y, given.z}};
    if (isnormal(glms_vec3_norm(normal))) { // a triangle with no area has none
        vec3_store(vertex.normal, glms_vec3_normalize(normal));
    }
    return vertex;
}

// Keeps the four largest weights, largest first.
static void add_weight(ModelVertex *vertex, uint16_t binding, float weight) {
    for (int slot = 3; slot >= 0 && weight > vertex->weights[slot]; slot--) {
        if (slot < 3) {
            vertex->weights[slot + 1] = vertex->weights[slot];
            vertex->bindings[slot + 1] = vertex->bindings[slot];
        }
        vertex->weights[slot] = weight;
        vertex->bindings[slot] = binding;
    }
}

static bool add_bone(const Conversion *conversion, const struct aiBone *bone, ModelMesh *mesh) {
    int32_t node = convert_find_node(conversion, bone->mName.data);
    if (node < 0) {
        return import_warn(conversion->import,
                           text_format("the bone \"%s\" is not in the scene, so it moves nothing", bone->mName.data));
    }
    conversion->model->nodes[node].is_joint = true;
    ModelBinding binding = {(uint32_t)node, affine_from_assimp(&bone->mOffsetMatrix)};
    uint16_t index = 0;
    bool is_bound = false;
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        struct aiVertexWeight weight = bone->mWeights[i];
        if (weight.mWeight > 0 && weight.mVertexId < mesh->vertex_count) {
            if (!is_bound && !find_binding(conversion->model, binding, &index)) {
                return false;
            }
            is_bound = mesh->is_skinned = true;
            add_weight(&mesh->vertices[weight.mVertexId], index, weight.mWeight);
        }
    }
    return true;
}

// A vertex with no weight follows the mesh's own node.
static bool normalise_weights(const Conversion *conversion, ModelMesh *mesh) {
    ModelBinding own = {mesh->node, conversion->sources[mesh->node].geometry};
    uint16_t own_index = 0;
    bool is_bound = false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        ModelVertex *vertex = &mesh->vertices[i];
        if (vertex->weights[0] == 0) {
            if (!is_bound && !find_binding(conversion->model, own, &own_index)) {
                return false;
            }
            is_bound = true;
            add_weight(vertex, own_index, 1);
        }
        float sum = vertex->weights[0] + vertex->weights[1] + vertex->weights[2] + vertex->weights[3];
        for (int slot = 0; slot < 4; slot++) {
            vertex->weights[slot] /= sum;
            vertex->bindings[slot] = vertex->bindings[vertex->weights[slot] > 0 ? slot : 0];
        }
    }
    return true;
}

// FBX and COLLADA arrive with a vertex for each corner. Unlike Assimp's own step, this compares the weights too.
static bool weld(ModelMesh *mesh) {
    size_t slot_count = 2 * (size_t)mesh->vertex_count + 1;
    uint32_t *slots = NEW(uint32_t, slot_count); // a kept vertex's index plus one
    uint32_t *new_index = NEW(uint32_t, mesh->vertex_count);
    bool ok = slots && new_index;
    uint32_t kept = 0;
    for (uint32_t i = 0; ok && i < mesh->vertex_count; i++) {
        ModelVertex vertex = mesh->vertices[i];
        size_t slot = HASH_VALUE(HASH_START, vertex) % slot_count;
        while (slots[slot] && !same_bits(&mesh->vertices[slots[slot] - 1], &vertex, sizeof vertex)) {
            slot = (slot + 1) % slot_count;
        }
        if (!slots[slot]) {
            mesh->vertices[kept++] = vertex;
            slots[slot] = kept;
        }
        new_index[i] = slots[slot] - 1;
    }
    for (uint32_t i = 0; ok && i < mesh->index_count; i++) {
        ok = mesh->indices[i] < mesh->vertex_count || FAIL("triangle %u has a vertex that does not exist", i / 3);
        mesh->indices[i] = ok ? new_index[mesh->indices[i]] : 0;
    }
    mesh->vertex_count = kept;
    free(slots);
    free(new_index);
    return ok;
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
    return ok && normalise_weights(conversion, mesh) && weld(mesh);
}

bool convert_meshes(Conversion *conversion) {
    Model *model = conversion->model;
    size_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        count += conversion->sources[i].node->mNumMeshes;
    }
    model->meshes = NEW(ModelMesh, count);
    model->bindings = NEW(ModelBinding, MAX_BINDINGS);
    bool ok = model->meshes && model->bindings;
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        const struct aiNode *node = conversion->sources[i].node;
        for (unsigned m = 0; ok && m < node->mNumMeshes; m++) {
            ok = add_mesh(conversion, i, conversion->scene->mMeshes[node->mMeshes[m]]) ||
                 FAIL_IN("mesh \"%s\"", model->nodes[i].name);
        }
    }
    return ok;
}
