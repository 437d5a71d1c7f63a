// Gives each node in the scene its own copy of its mesh's primitives, bound to its skin.
#include "asset/import/gltf/gltf_internal.h"
#include "asset/import/mesh.h"
#include "asset/model/pose.h"

#include <string.h>

static int by_value(const void *a, const void *b) {
    return *(const uint16_t *)a - *(const uint16_t *)b;
}

// Adds a binding for each joint that the mesh is the first to use, in the skin's order.
static bool bind_joints(Gltf *gltf, const GltfSkin *skin, const ModelMesh *mesh) {
    ARRAY(uint16_t) used = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < (size_t)mesh->vertex_count * 4; i++) {
        uint16_t joint = mesh->vertices[i / 4].bindings[i % 4];
        if (mesh->vertices[i / 4].weights[i % 4] > 0 && joint < skin->joint_count && !skin->joints[joint].is_used) {
            skin->joints[joint].is_used = true;
            ok = ARRAY_PUSH(used, joint);
        }
    }
    if (used.count > 1) {
        qsort(used.items, used.count, sizeof *used.items, by_value);
    }
    for (uint32_t i = 0; ok && i < used.count; i++) {
        GltfJoint *joint = &skin->joints[used.items[i]];
        ModelBinding binding = {(uint32_t)gltf->nodes[joint->node].model_node, joint->inverse_bind};
        ok = import_intern_binding(gltf->import, binding, &joint->binding);
    }
    free(used.items);
    return ok;
}

// Replaces joint indices by bindings, and drops those that the skin lacks. Equal weights end up in order of joint.
static void bind_vertex(const GltfSkin *skin, ModelVertex *vertex) {
    ModelVertex given = *vertex;
    memset(vertex->weights, 0, sizeof vertex->weights);
    for (int round = 0; skin && round < 4; round++) {
        int first = 0;
        for (int slot = 1; slot < 4; slot++) {
            first = given.bindings[slot] < given.bindings[first] ? slot : first;
        }
        if (given.bindings[first] < skin->joint_count) {
            vertex_add_weight(vertex, skin->joints[given.bindings[first]].binding, given.weights[first]);
        }
        given.bindings[first] = UINT16_MAX;
        given.weights[first] = 0;
    }
}

static void *copy_items(const void *items, size_t count, size_t size) {
    void *copy = allocate(count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static bool add_mesh(Gltf *gltf, const GltfNode *node, const ModelMesh *primitive) {
    Model *model = gltf->import->model;
    ModelMesh *mesh = &model->meshes[model->mesh_count++];
    *mesh = *primitive;
    mesh->node = (uint32_t)node->model_node;
    mesh->vertices = copy_items(primitive->vertices, mesh->vertex_count, sizeof *mesh->vertices);
    mesh->indices = copy_items(primitive->indices, mesh->index_count, sizeof *mesh->indices);
    bool ok = mesh->vertices && mesh->indices && (!node->skin || bind_joints(gltf, node->skin, mesh));
    for (uint32_t i = 0; ok && i < mesh->vertex_count; i++) {
        bind_vertex(node->skin, &mesh->vertices[i]);
        mesh->is_skinned = mesh->is_skinned || mesh->vertices[i].weights[0] > 0;
    }
    return (ok && mesh_finish(gltf->import, mesh, AFFINE_IDENTITY)) ||
           FAIL_IN("mesh \"%s\"", model->nodes[mesh->node].name);
}

// Only the materials that the scene uses are read, so that no other texture is decoded.
static bool read_used_materials(Gltf *gltf) {
    Model *model = gltf->import->model;
    model->material_count = gltf_length(gltf_get(gltf->root, "materials")) + 1;
    model->materials = NEW(ModelMaterial, model->material_count);
    model->images = NEW(ModelImage, model->material_count);
    bool *is_used = GLTF_NEW(gltf, bool, model->material_count), ok = model->materials && model->images && is_used;
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        is_used[model->meshes[i].material] = true;
    }
    for (uint32_t i = 0; ok && i < model->material_count; i++) {
        model->materials[i] = model_plain_material();
        ok = !is_used[i] || gltf_read_material(gltf, i);
    }
    return ok;
}

bool gltf_instance_meshes(Gltf *gltf) {
    Model *model = gltf->import->model;
    if (model->node_count == 0) {
        return FAIL("it has no nodes, so there is nothing in it to show");
    }
    size_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const GltfMesh *mesh = gltf->nodes[gltf->file_indices[i]].mesh;
        count += mesh ? mesh->primitive_count : 0;
    }
    bool ok = import_allocate_meshes(gltf->import, count);
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        const GltfNode *node = &gltf->nodes[gltf->file_indices[i]];
        for (uint32_t p = 0; ok && node->mesh && p < node->mesh->primitive_count; p++) {
            ok = add_mesh(gltf, node, &node->mesh->primitives[p]);
        }
    }
    return ok && read_used_materials(gltf);
}
