// Reads each mesh primitive as a triangle list, with its morph targets and the four largest skin weights.
#include "asset/import/gltf/draco_mesh.h"
#include "asset/import/gltf/gltf_internal.h"
#include "asset/import/mesh.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { KEY_SIZE = 32 };

typedef struct Primitive {
    Gltf *gltf;
    const GltfMesh *owner;
    json_object *source, *attributes;
    uint32_t vertex_count;
    DracoMesh *draco; // or NULL
    json_object *draco_ids;
    uint32_t draco_index_count;
} Primitive;

// The accessor still says what the numbers mean.
static bool read_draco_attribute(const Primitive *primitive, const char *key, uint32_t width, Numbers *numbers) {
    json_object *accessor = gltf_follow(primitive->gltf, "accessors", gltf_get(primitive->attributes, key));
    uint32_t stored_width = width == 4 && gltf_text_is(accessor, "type", "VEC3") ? 3 : width;
    bool is_integer = false;
    bool ok = accessor && gltf_allocate_numbers(primitive->gltf, primitive->vertex_count, width, numbers) &&
              (draco_mesh_attribute(primitive->draco, (uint32_t)gltf_size(primitive->draco_ids, key), stored_width,
                                    width, numbers->values, &is_integer) ||
               FAIL("the Draco data lacks it"));
    double divisor = is_integer ? gltf_normalising_divisor(accessor) : 1;
    for (size_t i = 0; ok && i < (size_t)numbers->count * width; i++) {
        double value = i % width < stored_width ? numbers->values[i] / divisor : 1;
        numbers->values[i] = divisor > 1 ? fmax(value, -1) : value;
    }
    return ok;
}

static bool read_attribute(const Primitive *primitive, json_object *attributes, const char *key, uint32_t width,
                           Numbers *numbers) {
    bool is_packed = attributes == primitive->attributes && gltf_get(primitive->draco_ids, key);
    return ((is_packed ? read_draco_attribute(primitive, key, width, numbers)
                       : gltf_read_accessor(primitive->gltf, gltf_get(attributes, key), width, numbers)) &&
            (numbers->count == primitive->vertex_count ||
             FAIL("it has %u elements for %u vertices", numbers->count, primitive->vertex_count))) ||
           FAIL_IN("%s", key);
}

// Leaves `numbers` alone if the attribute is absent.
static bool read_optional(const Primitive *primitive, const char *key, uint32_t width, Numbers *numbers) {
    return !gltf_get(primitive->attributes, key) ||
           read_attribute(primitive, primitive->attributes, key, width, numbers);
}

static void keep_deltas(const Numbers *offsets, bool are_normals, ModelMorphDelta *deltas) {
    for (size_t i = 0; i < (size_t)offsets->count * 3; i++) {
        (are_normals ? deltas[i / 3].normal : deltas[i / 3].position)[i % 3] = (float)offsets->values[i];
    }
}

// Applies the mesh's default weights. The targets' positions and normals are kept too.
static bool read_morphed(const Primitive *primitive, const char *key, uint32_t width, ModelMesh *mesh,
                         Numbers *numbers) {
    json_object *targets = gltf_get(primitive->source, "targets");
    bool ok = read_optional(primitive, key, width, numbers);
    for (size_t t = 0; ok && numbers->values && t < gltf_length(targets); t++) {
        double weight = json_object_get_double(gltf_at(gltf_get(primitive->owner->source, "weights"), t));
        Numbers offsets = {0};
        ok = !gltf_get(gltf_at(targets, t), key) ||
             read_attribute(primitive, gltf_at(targets, t), key, width, &offsets) || FAIL_IN("targets[%zu]", t);
        for (size_t i = 0; ok && weight != 0 && i < (size_t)offsets.count * width; i++) {
            numbers->values[i] += weight * offsets.values[i];
        }
        if (ok && width == 3) {
            keep_deltas(&offsets, strcmp(key, "NORMAL") == 0, &mesh->deltas[t * primitive->vertex_count]);
        }
    }
    return ok;
}

static bool read_uvs(const Primitive *primitive, uint8_t set, Numbers *uvs) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "TEXCOORD_%u", set);
    return read_optional(primitive, key, 2, uvs);
}

static bool read_vertices(const Primitive *primitive, ModelMesh *mesh) {
    Gltf *gltf = primitive->gltf;
    const UvPlan *plan = &gltf->uv_plans[mesh->material];
    bool needs_tangents = gltf->import->model->materials[mesh->material].maps[MAP_NORMAL].image >= 0 &&
                          gltf_get(primitive->attributes, "NORMAL");
    Numbers positions = {0}, normals = {0}, colors = {0}, uvs = {0}, second_uvs = {0}, tangents = {0};
    mesh->vertex_count = primitive->vertex_count;
    mesh->morph_count = primitive->owner->target_count;
    // The count is only known to be sound once an accessor has been read.
    bool ok = (mesh->morph_count == 0 || read_optional(primitive, "POSITION", 3, &positions)) &&
              (mesh->deltas = GLTF_NEW(gltf, ModelMorphDelta, (size_t)mesh->morph_count * positions.count)) &&
              read_morphed(primitive, "POSITION", 3, mesh, &positions) &&
              read_morphed(primitive, "NORMAL", 3, mesh, &normals) &&
              read_morphed(primitive, "COLOR_0", 4, mesh, &colors) && read_uvs(primitive, plan->sets[0], &uvs) &&
              (!plan->has_second || read_uvs(primitive, plan->sets[1], &second_uvs)) &&
              (!needs_tangents || read_optional(primitive, "TANGENT", 4, &tangents)) &&
              (mesh->vertices = GLTF_NEW(gltf, ModelVertex, positions.count));
    for (size_t i = 0; ok && i < positions.count; i++) {
        ModelVertex *vertex = &mesh->vertices[i];
        float color[4] = {1, 1, 1, 1};
        numbers_copy_element(&positions, i, vertex->position);
        numbers_copy_element(&normals, i, vertex->normal);
        numbers_copy_element(&second_uvs, i, vertex->uv2);
        numbers_copy_element(&tangents, i, vertex->tangent);
        numbers_copy_element(&colors, i, color);
        for (size_t c = 0; c < 4; c++) {
            vertex->color[c] = color_byte(color[c]);
        }
        if (uvs.values) {
            uv_plan_apply(plan, uvs.values[2 * i], uvs.values[2 * i + 1], vertex->uv);
        }
    }
    return ok;
}

static void replace_smallest_weight(ModelVertex *vertex, double joint, float weight) {
    int smallest = 0;
    for (int slot = 1; slot < 4; slot++) {
        smallest = vertex->weights[slot] < vertex->weights[smallest] ? slot : smallest;
    }
    if (weight > vertex->weights[smallest]) {
        vertex->weights[smallest] = weight;
        vertex->bindings[smallest] = (uint16_t)fmin(fmax(joint, 0), UINT16_MAX);
    }
}

static bool read_weights(const Primitive *primitive, ModelMesh *mesh) {
    for (int set = 0;; set++) {
        char joints_key[KEY_SIZE], weights_key[KEY_SIZE];
        snprintf(joints_key, sizeof joints_key, "JOINTS_%d", set);
        snprintf(weights_key, sizeof weights_key, "WEIGHTS_%d", set);
        if (!gltf_get(primitive->attributes, joints_key)) {
            return true;
        }
        Numbers joints, weights;
        if (!read_attribute(primitive, primitive->attributes, joints_key, 4, &joints) ||
            !read_attribute(primitive, primitive->attributes, weights_key, 4, &weights)) {
            return false;
        }
        for (size_t i = 0; i < (size_t)weights.count * 4; i++) {
            replace_smallest_weight(&mesh->vertices[i / 4], joints.values[i], (float)weights.values[i]);
        }
    }
}

// The position in the primitive's indices of one corner of a triangle.
static uint32_t corner_index(size_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_STRIP) { // every second triangle is flipped, to keep the winding
        return triangle + (triangle % 2 && corner < 2 ? 1 - corner : corner);
    }
    if (mode == MODE_FAN) {
        return corner == 0 ? 0 : triangle + corner;
    }
    return 3 * triangle + corner;
}

// Leaves the values NULL if the vertices are simply in order.
static bool read_indices(const Primitive *primitive, Numbers *indices) {
    json_object *accessor = gltf_get(primitive->source, "indices");
    *indices = (Numbers){.count = primitive->vertex_count};
    bool ok = primitive->draco ? gltf_allocate_numbers(primitive->gltf, primitive->draco_index_count, 1, indices)
                               : !accessor || gltf_read_accessor(primitive->gltf, accessor, 1, indices);
    if (ok && primitive->draco) {
        draco_mesh_indices(primitive->draco, indices->values);
    }
    for (uint32_t i = 0; ok && indices->values && i < indices->count; i++) {
        ok = (indices->values[i] >= 0 && indices->values[i] < primitive->vertex_count) ||
             FAIL("index %.0f is out of range for %u vertices", indices->values[i], primitive->vertex_count);
    }
    return ok || FAIL_IN("indices");
}

static bool read_triangles(const Primitive *primitive, ModelMesh *mesh) {
    Numbers indices;
    if (!read_indices(primitive, &indices)) {
        return false;
    }
    bool has_mode = gltf_get(primitive->source, "mode") && !primitive->draco;
    size_t mode = has_mode ? gltf_size(primitive->source, "mode") : MODE_TRIANGLES;
    if (mode > MODE_FAN) {
        return FAIL("its mode, %zu, is not one of glTF's", mode);
    }
    uint32_t triangles = mode == MODE_TRIANGLES ? indices.count / 3 : MAX(indices.count, 2) - 2;
    mesh->index_count = mode < MODE_TRIANGLES ? 0 : 3 * triangles;
    mesh->indices = GLTF_NEW(primitive->gltf, uint32_t, mesh->index_count);
    for (uint32_t i = 0; mesh->indices && i < mesh->index_count; i++) {
        uint32_t at = corner_index(mode, i / 3, i % 3);
        mesh->indices[i] = indices.values ? (uint32_t)indices.values[at] : at;
    }
    return mesh->indices != NULL;
}

// Flat, as glTF asks, with a vertex for each corner until they are welded. A skin would tear their shading apart.
static bool generate_normals(const Primitive *primitive, ModelMesh *mesh) {
    if (gltf_get(primitive->attributes, "JOINTS_0") || mesh->morph_count > 0) {
        return mesh_generate_normals(mesh);
    }
    ModelVertex *corners = GLTF_NEW(primitive->gltf, ModelVertex, mesh->index_count);
    if (!corners) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        corners[i] = mesh->vertices[mesh->indices[i]];
        mesh->indices[i] = i;
    }
    mesh->vertices = corners;
    mesh->vertex_count = mesh->index_count;
    mesh_set_face_normals(mesh);
    return true;
}

// The accessors' counts were charged for, but it is the data that says how large the mesh is.
static bool unpack_draco(Primitive *primitive, json_object *extension) {
    Gltf *gltf = primitive->gltf;
    Bytes packed;
    if (!gltf_read_view(gltf, gltf_get(extension, "bufferView"), &packed)) {
        return false;
    }
    primitive->draco_ids = gltf_get(extension, "attributes");
    primitive->draco =
        draco_mesh_decode(packed.data, packed.size, &primitive->vertex_count, &primitive->draco_index_count);
    gltf->input_size += primitive->vertex_count;
    return (primitive->draco || FAIL("its data is damaged")) &&
           import_charge(gltf->import, primitive->vertex_count, sizeof(ModelVertex)) &&
           import_charge(gltf->import, primitive->draco_index_count, sizeof(uint32_t));
}

static bool read_primitive(Gltf *gltf, const GltfMesh *owner, json_object *source, ModelMesh *mesh) {
    Primitive primitive = {gltf, owner, source, .attributes = gltf_get(source, "attributes")};
    json_object *positions = gltf_follow(gltf, "accessors", gltf_get(primitive.attributes, "POSITION"));
    if (!positions) {
        return FAIL_IN("POSITION");
    }
    primitive.vertex_count = (uint32_t)gltf_size(positions, "count");
    json_object *draco = gltf_extension(source, "KHR_draco_mesh_compression"), *material = gltf_get(source, "material");
    *mesh = (ModelMesh){.material = material ? (uint32_t)json_object_get_int(material)
                                             : gltf_length(gltf_get(gltf->root, "materials"))};
    // Only the materials that the scene uses are read, so that no other texture is decoded.
    bool ok = (!material || gltf_follow(gltf, "materials", material)) &&
              (!owner->is_in_scene || gltf_use_material(gltf, mesh->material)) &&
              (!draco || unpack_draco(&primitive, draco) || FAIL_IN("KHR_draco_mesh_compression")) &&
              read_vertices(&primitive, mesh) && read_weights(&primitive, mesh) && read_triangles(&primitive, mesh) &&
              (gltf_get(primitive.attributes, "NORMAL") || generate_normals(&primitive, mesh));
    draco_mesh_free(primitive.draco);
    return ok;
}

bool gltf_read_primitives(Gltf *gltf) {
    bool ok = gltf_allocate_materials(gltf);
    for (uint32_t m = 0; ok && m < gltf_length(gltf_get(gltf->root, "meshes")); m++) {
        GltfMesh *mesh = &gltf->meshes[m];
        json_object *primitives = gltf_get(mesh->source, "primitives");
        ok = (mesh->primitives = GLTF_NEW(gltf, ModelMesh, gltf_length(primitives))) != NULL;
        for (uint32_t p = 0; ok && p < gltf_length(primitives); p++) {
            ModelMesh *primitive = &mesh->primitives[mesh->primitive_count];
            ok = read_primitive(gltf, mesh, gltf_at(primitives, p), primitive) ||
                 FAIL_IN("meshes[%u].primitives[%u]", m, p);
            mesh->primitive_count += primitive->index_count > 0;
            gltf_release(&gltf->scratch);
        }
    }
    return ok;
}
