// Gives each node whose mesh has morph targets a named weight for each.
#include "asset/import/gltf/gltf_internal.h"

#include <string.h>

// glTF has no place for the names. By convention they are among the extras of the mesh, or of its first primitive.
static char *target_name(json_object *mesh, uint32_t target) {
    json_object *names = gltf_get(gltf_get(mesh, "extras"), "targetNames");
    names = names ? names : gltf_get(gltf_get(gltf_at(gltf_get(mesh, "primitives"), 0), "extras"), "targetNames");
    json_object *name = gltf_at(names, target);
    return json_object_is_type(name, json_type_string) && json_object_get_string_len(name) > 0
               ? text_sanitise(json_object_get_string(name))
               : text_format("targets[%u]", target);
}

static bool add_morphs(Gltf *gltf, uint32_t index, uint32_t *capacity) {
    Model *model = gltf->import->model;
    GltfNode *node = &gltf->nodes[gltf->file_indices[index]];
    json_object *weights = gltf_get(gltf_node_source(gltf, index), "weights");
    weights = weights ? weights : gltf_get(node->mesh->source, "weights");
    node->first_morph = model->morph_count;
    bool ok = array_reserve(&model->morphs, capacity, (size_t)model->morph_count + node->mesh->target_count,
                            sizeof *model->morphs);
    for (uint32_t i = 0; ok && i < node->mesh->target_count; i++) {
        char *name = target_name(node->mesh->source, i);
        model->morphs[model->morph_count++] =
            (ModelMorph){name, index, (float)json_object_get_double(gltf_at(weights, i))};
        ok = name && import_charge(gltf->import, strlen(name), 1);
    }
    return ok;
}

bool gltf_read_morphs(Gltf *gltf) {
    uint32_t capacity = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < gltf->import->model->node_count; i++) {
        const GltfMesh *mesh = gltf->nodes[gltf->file_indices[i]].mesh;
        ok = !mesh || mesh->target_count == 0 || add_morphs(gltf, i, &capacity);
    }
    return ok;
}
