// Counts what a glTF asks for before any of it is decoded, so that a small file cannot cause much work and then be
// refused. Every later step takes time in proportion to what is counted here.
#include "asset/import/gltf/gltf_internal.h"

#include <string.h>

// Roughly what json-c allocates for an object and for any other value.
enum { JSON_OBJECT_BYTES = 1024, JSON_VALUE_BYTES = 128 };
// With its name, and its place among the channels of the clip that is being read.
enum { MORPH_BYTES = 128 };

// The index of the quote that closes the string at `at`.
static size_t string_end(Bytes text, size_t at) {
    for (at++; at < text.size && text.data[at] != '"'; at++) {
        at += text.data[at] == '\\';
    }
    return at;
}

bool gltf_count_text(Gltf *gltf, Bytes text) {
    static const char NODES[] = "\"nodes\"";
    size_t bytes = 0, nodes = 0;
    int depth = 0;
    bool is_in_nodes = false;
    for (size_t at = 0; at < text.size; at++) {
        char letter = text.data[at];
        if (letter == '"') {
            if (depth == 1) {
                is_in_nodes = text.size - at >= strlen(NODES) && memcmp(text.data + at, NODES, strlen(NODES)) == 0;
            }
            at = string_end(text, at);
        }
        nodes += is_in_nodes && depth == 2 && letter == '{';
        depth += (letter == '{' || letter == '[') - (letter == '}' || letter == ']');
        bytes += letter == '{' ? JSON_OBJECT_BYTES : letter == '[' || letter == ',' ? JSON_VALUE_BYTES : 0;
    }
    return import_check_node_count(nodes) && import_charge(gltf->import, bytes, 1);
}

// A count that the input cannot hold is taken as 0: reading that accessor fails at once, with a better error.
static size_t element_count(const Gltf *gltf, json_object *accessor) {
    size_t count = gltf_size(accessor, "count");
    return count <= gltf->input_size ? count : 0;
}

static json_object *accessor_at(const Gltf *gltf, json_object *index) {
    return index ? gltf_at(gltf_get(gltf->root, "accessors"), (size_t)json_object_get_int64(index)) : NULL;
}

static bool count_accessor(Gltf *gltf, json_object *index, size_t times) {
    json_object *accessor = accessor_at(gltf, index);
    size_t count = element_count(gltf, accessor) + element_count(gltf, gltf_get(accessor, "sparse"));
    size_t width = gltf_text_is(accessor, "type", "SCALAR") ? 1
                   : gltf_text_is(accessor, "type", "VEC2") ? 2
                   : gltf_text_is(accessor, "type", "VEC3") ? 3
                   : gltf_text_is(accessor, "type", "VEC4") ? 4
                                                            : 16;
    return import_charge(gltf->import, count * times, width * sizeof(double));
}

static bool count_attributes(Gltf *gltf, json_object *attributes) {
    if (json_object_is_type(attributes, json_type_object)) {
        json_object_iter member;
        json_object_object_foreachC(attributes, member) {
            if (!count_accessor(gltf, member.val, 1)) {
                return false;
            }
        }
    }
    return true;
}

// Adds the size of one copy of the primitive to the mesh's.
static bool count_primitive(Gltf *gltf, json_object *primitive, GltfMesh *mesh) {
    json_object *attributes = gltf_get(primitive, "attributes"), *targets = gltf_get(primitive, "targets");
    json_object *indices = gltf_get(primitive, "indices");
    size_t vertices = element_count(gltf, accessor_at(gltf, gltf_get(attributes, "POSITION")));
    size_t corners = indices ? element_count(gltf, accessor_at(gltf, indices)) : vertices;
    corners *= gltf_size(primitive, "mode") > MODE_TRIANGLES ? 3 : 1;
    size_t stored = gltf_get(attributes, "NORMAL") ? vertices : MAX(vertices, corners); // flat normals split vertices
    mesh->vertex_count += vertices;
    size_t bytes = stored * sizeof(ModelVertex) + corners * sizeof(uint32_t) +
                   vertices * mesh->target_count * sizeof(ModelMorphDelta);
    mesh->bytes += bytes;
    bool ok =
        import_charge(gltf->import, bytes, 1) && count_attributes(gltf, attributes) && count_accessor(gltf, indices, 1);
    for (uint32_t i = 0; ok && i < gltf_length(targets); i++) {
        ok = count_attributes(gltf, gltf_at(targets, i));
    }
    return ok;
}

static bool count_mesh(Gltf *gltf, json_object *source, GltfMesh *mesh) {
    json_object *primitives = gltf_get(source, "primitives");
    bool ok = true;
    mesh->source = source;
    for (uint32_t i = 0; i < gltf_length(primitives); i++) {
        uint32_t count = gltf_length(gltf_get(gltf_at(primitives, i), "targets"));
        mesh->target_count = MAX(mesh->target_count, count);
    }
    for (uint32_t i = 0; ok && i < gltf_length(primitives); i++) {
        ok = count_primitive(gltf, gltf_at(primitives, i), mesh);
    }
    return ok;
}

// A step is read once and becomes two keys. The keys that a cubic becomes depend on its values: see gltf_read_clips.
static bool count_animation(Gltf *gltf, json_object *animation) {
    json_object *channels = gltf_get(animation, "channels");
    bool ok = true;
    for (uint32_t i = 0; ok && i < gltf_length(channels); i++) {
        json_object *channel = gltf_at(channels, i);
        json_object *sampler = gltf_at(gltf_get(animation, "samplers"), gltf_size(channel, "sampler"));
        size_t times = gltf_text_is(sampler, "interpolation", "STEP") ? 3 : 1;
        ok = count_accessor(gltf, gltf_get(sampler, "input"), times) &&
             count_accessor(gltf, gltf_get(sampler, "output"), times);
    }
    return ok;
}

bool gltf_count_accessors(Gltf *gltf) {
    json_object *meshes = gltf_get(gltf->root, "meshes"), *skins = gltf_get(gltf->root, "skins");
    json_object *animations = gltf_get(gltf->root, "animations");
    bool ok = (gltf->meshes = GLTF_NEW(gltf, GltfMesh, gltf_length(meshes))) != NULL;
    for (uint32_t i = 0; ok && i < gltf_length(meshes); i++) {
        ok = count_mesh(gltf, gltf_at(meshes, i), &gltf->meshes[i]) || FAIL_IN("meshes[%u]", i);
    }
    for (uint32_t i = 0; ok && i < gltf_length(skins); i++) {
        ok = count_accessor(gltf, gltf_get(gltf_at(skins, i), "inverseBindMatrices"), 1) || FAIL_IN("skins[%u]", i);
    }
    for (uint32_t i = 0; ok && i < gltf_length(animations); i++) {
        ok = count_animation(gltf, gltf_at(animations, i)) || FAIL_IN("animations[%u]", i);
    }
    return ok;
}

size_t gltf_instance_count(const Gltf *gltf, json_object *node) {
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    json_object *attributes = gltf_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (gltf_get(attributes, keys[i])) {
            return gltf_size(accessor_at(gltf, gltf_get(attributes, keys[i])), "count");
        }
    }
    return 1;
}

// The instances of a rigid mesh share their arrays.
static bool count_instances(Gltf *gltf, json_object *source, const GltfNode *node) {
    GltfMesh *mesh = node->mesh;
    size_t count = gltf_instance_count(gltf, source),
           own = node->skin || mesh->target_count > 0 ? count : !mesh->is_in_scene;
    size_t primitive_count = gltf_length(gltf_get(mesh->source, "primitives"));
    mesh->is_in_scene = true;
    return import_charge(gltf->import, own, mesh->bytes + 1) &&
           import_charge(gltf->import, count, primitive_count * sizeof(ModelMesh) + sizeof(double[10])) &&
           import_charge(gltf->import, mesh->target_count, MORPH_BYTES) &&
           import_place_vertices(gltf->import, count, mesh->vertex_count);
}

bool gltf_count_instances(Gltf *gltf) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < gltf->import->model->node_count; i++) {
        const GltfNode *node = &gltf->nodes[gltf->file_indices[i]];
        ok = !node->mesh || count_instances(gltf, gltf_node_source(gltf, i), node) ||
             FAIL_IN("nodes[%u]", gltf->file_indices[i]);
    }
    return ok;
}
