// Places each node's mesh in the model. A rigid mesh is stored once; a skin or a morph needs vertices of its own.
#include "asset/import/gltf/gltf_internal.h"
#include "asset/import/mesh.h"
#include "asset/model/pose.h"
#include "asset/model/track.h"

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

// The primitive holds its mesh's default weights, which a node may replace.
static bool add_morphs(const Gltf *gltf, const GltfNode *node, const ModelMesh *primitive, ModelMesh *mesh) {
    mesh->first_morph = node->first_morph;
    mesh->deltas = copy_items(primitive->deltas, (size_t)mesh->morph_count * mesh->vertex_count, sizeof *mesh->deltas);
    for (uint32_t i = 0; mesh->deltas && i < mesh->morph_count; i++) {
        float held = (float)json_object_get_double(gltf_at(gltf_get(node->mesh->source, "weights"), i));
        mesh_apply_morph(mesh, i, gltf->import->model->morphs[node->first_morph + i].default_weight - held);
    }
    return mesh->deltas != NULL;
}

static bool add_mesh(Gltf *gltf, const GltfNode *node, const ModelMesh *primitive, Affine offset) {
    Model *model = gltf->import->model;
    ModelMesh *mesh = &model->meshes[model->mesh_count++];
    *mesh = *primitive;
    mesh->node = (uint32_t)node->model_node;
    mesh->vertices = copy_items(primitive->vertices, mesh->vertex_count, sizeof *mesh->vertices);
    mesh->indices = copy_items(primitive->indices, mesh->index_count, sizeof *mesh->indices);
    mesh->deltas = NULL;
    bool ok = mesh->vertices && mesh->indices && add_morphs(gltf, node, primitive, mesh) &&
              (!node->skin || bind_joints(gltf, node->skin, mesh));
    for (uint32_t i = 0; ok && i < mesh->vertex_count; i++) {
        bind_vertex(node->skin, &mesh->vertices[i]);
        mesh->is_skinned = mesh->is_skinned || mesh->vertices[i].weights[0] > 0;
    }
    return (ok && mesh_finish(gltf->import, mesh, offset)) || FAIL_IN("mesh \"%s\"", model->nodes[mesh->node].name);
}

static bool add_instance(Gltf *gltf, const GltfNode *node, Affine offset) {
    Model *model = gltf->import->model;
    GltfMesh *mesh = node->mesh;
    bool is_rigid = !node->skin && mesh->target_count == 0, is_copy = is_rigid && mesh->is_shared, ok = true;
    if (is_rigid && !is_copy) {
        mesh->is_shared = true;
        mesh->original = model->mesh_count;
    }
    for (uint32_t i = 0; ok && i < mesh->primitive_count; i++) {
        if (is_copy) {
            model->meshes[model->mesh_count++] =
                mesh_instance(model, mesh->original + i, (uint32_t)node->model_node, offset);
        } else {
            ok = add_mesh(gltf, node, &mesh->primitives[i], offset);
        }
    }
    return ok;
}

// Leaves `numbers` alone if the attribute is absent.
static bool read_placements(Gltf *gltf, json_object *source, const char *key, uint32_t width, Numbers *numbers) {
    json_object *index = gltf_get(gltf_get(gltf_extension(source, "EXT_mesh_gpu_instancing"), "attributes"), key);
    size_t count = gltf_instance_count(gltf, source);
    return !index ||
           (gltf_read_accessor(gltf, index, width, numbers) &&
            (numbers->count == count || FAIL("it has %u elements for %zu instances", numbers->count, count))) ||
           FAIL_IN("EXT_mesh_gpu_instancing: %s", key);
}

static bool add_instances(Gltf *gltf, const GltfNode *node, json_object *source) {
    Numbers translations = {0}, rotations = {0}, scales = {0};
    bool ok = read_placements(gltf, source, "TRANSLATION", 3, &translations) &&
              read_placements(gltf, source, "ROTATION", 4, &rotations) &&
              read_placements(gltf, source, "SCALE", 3, &scales);
    for (size_t i = 0, count = gltf_instance_count(gltf, source); ok && i < count; i++) {
        Transform placement = TRANSFORM_IDENTITY;
        numbers_copy_element(&translations, i, placement.translation);
        numbers_copy_element(&rotations, i, placement.rotation);
        numbers_copy_element(&scales, i, placement.scale);
        rotation_normalise(placement.rotation);
        ok = add_instance(gltf, node, affine_from_transform(&placement));
    }
    gltf_release(&gltf->scratch);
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
        count += mesh ? mesh->primitive_count * gltf_instance_count(gltf, gltf_node_source(gltf, i)) : 0;
    }
    bool ok = import_allocate_meshes(gltf->import, count);
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        const GltfNode *node = &gltf->nodes[gltf->file_indices[i]];
        ok = !node->mesh || add_instances(gltf, node, gltf_node_source(gltf, i)) ||
             FAIL_IN("nodes[%u]", gltf->file_indices[i]);
    }
    return ok;
}
