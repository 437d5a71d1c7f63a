// Turns the instances of a shared mesh into meshes of their own.
#include "asset/model/model.h"

#include <string.h>

// A level can place one large mesh many thousands of times.
static const uint64_t MAX_SEPARATED_BYTES = UINT64_C(4) << 30;

static bool separate(Model *model, ModelMesh *mesh, bool shares_binding) {
    ModelVertex *vertices = NEW(ModelVertex, mesh->vertex_count);
    uint32_t *indices = vertices ? NEW(uint32_t, mesh->index_count) : NULL;
    if (!indices) {
        free(vertices);
        return false;
    }
    mesh->vertices = memcpy(vertices, mesh->vertices, mesh->vertex_count * sizeof *vertices);
    mesh->indices = memcpy(indices, mesh->indices, mesh->index_count * sizeof *indices);
    mesh->is_copy = false;
    mesh->original = 0;
    if (!shares_binding) {
        model->bindings[model->binding_count++] = (ModelBinding){mesh->node, mesh->offset};
    }
    for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i++) {
        vertices[i / 4].bindings[i % 4] = (uint16_t)(model->binding_count - 1);
    }
    return true;
}

static bool is_placed_alike(const ModelMesh *a, const ModelMesh *b) {
    bool is_alike = a && a->node == b->node;
    for (int i = 0; is_alike && i < 12; i++) {
        is_alike = a->offset.rows[i / 4][i % 4] == b->offset.rows[i / 4][i % 4];
    }
    return is_alike;
}

bool model_separate_copies(Model *model) {
    uint64_t bytes = 0, bindings = model->binding_count;
    const ModelMesh *previous = NULL;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        if (mesh->is_copy) {
            bytes += mesh->vertex_count * sizeof(ModelVertex) + mesh->index_count * sizeof(uint32_t);
            bindings += !is_placed_alike(previous, mesh);
            previous = mesh;
        }
    }
    if (bytes > MAX_SEPARATED_BYTES || bindings > UINT16_MAX + 1) {
        return FAIL("it has too many instances of its meshes to be posed as one character");
    }
    uint32_t capacity = model->binding_count;
    bool ok = !previous || array_reserve(&model->bindings, &capacity, bindings, sizeof *model->bindings);
    previous = NULL;
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        if (model->meshes[i].is_copy) {
            ok = separate(model, &model->meshes[i], is_placed_alike(previous, &model->meshes[i]));
            previous = &model->meshes[i];
        }
    }
    return ok;
}
