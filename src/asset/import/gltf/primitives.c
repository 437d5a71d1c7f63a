// Reads each mesh primitive as a triangle list, with one set of UVs and the four largest skin weights.
#include "asset/import/gltf/gltf_internal.h"
#include "asset/import/mesh.h"

#include <math.h>
#include <stdio.h>

enum { KEY_SIZE = 32 };

typedef struct Primitive {
    Gltf *gltf;
    json_object *source, *attributes, *morph_weights;
    uint32_t vertex_count;
} Primitive;

static bool read_attribute(const Primitive *primitive, json_object *attributes, const char *key, uint32_t width,
                           Numbers *numbers) {
    return (gltf_read_accessor(primitive->gltf, gltf_get(attributes, key), width, numbers) &&
            (numbers->count == primitive->vertex_count ||
             FAIL("it has %u elements for %u vertices", numbers->count, primitive->vertex_count))) ||
           FAIL_IN("%s", key);
}

// Morph targets are not animated, but the mesh's default weights are applied.
static bool add_morphs(const Primitive *primitive, const char *key, Numbers *numbers) {
    bool ok = true;
    json_object *targets = gltf_get(primitive->source, "targets");
    for (uint32_t t = 0; ok && t < gltf_length(targets); t++) {
        json_object *target = gltf_at(targets, t);
        double weight = json_object_get_double(gltf_at(primitive->morph_weights, t));
        if (weight == 0 || !gltf_get(target, key)) {
            continue;
        }
        Numbers offsets;
        ok = read_attribute(primitive, target, key, numbers->width, &offsets);
        for (size_t i = 0; ok && i < (size_t)numbers->count * numbers->width; i++) {
            numbers->values[i] += weight * offsets.values[i];
        }
    }
    return ok;
}

// Leaves `numbers` alone if the attribute is absent.
static bool read_morphed(const Primitive *primitive, const char *key, uint32_t width, Numbers *numbers) {
    return !gltf_get(primitive->attributes, key) ||
           (read_attribute(primitive, primitive->attributes, key, width, numbers) &&
            add_morphs(primitive, key, numbers));
}

static void transform_uvs(json_object *transform, Numbers *uvs) {
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    gltf_floats(gltf_get(transform, "offset"), offset, 2);
    gltf_floats(gltf_get(transform, "scale"), scale, 2);
    double angle = json_object_get_double(gltf_get(transform, "rotation")), cosine = cos(angle), sine = sin(angle);
    for (size_t i = 0; i < uvs->count; i++) {
        double *uv = &uvs->values[2 * i], u = uv[0] * scale[0], v = uv[1] * scale[1];
        uv[0] = offset[0] + cosine * u + sine * v;
        uv[1] = offset[1] - sine * u + cosine * v;
    }
}

static bool read_uvs(const Primitive *primitive, json_object *material, Numbers *uvs) {
    json_object *texture = gltf_color_texture(material);
    json_object *transform = gltf_get(gltf_get(texture, "extensions"), "KHR_texture_transform");
    json_object *set = gltf_get(gltf_get(transform, "texCoord") ? transform : texture, "texCoord");
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "TEXCOORD_%d", json_object_get_int(set));
    bool ok = !gltf_get(primitive->attributes, key) || read_attribute(primitive, primitive->attributes, key, 2, uvs);
    if (ok) {
        transform_uvs(transform, uvs);
    }
    return ok;
}

static bool read_vertices(const Primitive *primitive, json_object *material, ModelMesh *mesh) {
    Numbers positions = {0}, normals = {0}, colors = {0}, uvs = {0};
    bool ok = read_morphed(primitive, "POSITION", 3, &positions) && read_morphed(primitive, "NORMAL", 3, &normals) &&
              read_morphed(primitive, "COLOR_0", 4, &colors) && read_uvs(primitive, material, &uvs) &&
              (mesh->vertices = GLTF_NEW(primitive->gltf, ModelVertex, positions.count));
    mesh->vertex_count = positions.count;
    for (size_t i = 0; ok && i < positions.count; i++) {
        ModelVertex *vertex = &mesh->vertices[i];
        for (size_t c = 0; c < 3; c++) {
            vertex->position[c] = (float)positions.values[3 * i + c];
            vertex->normal[c] = normals.values ? (float)normals.values[3 * i + c] : 0;
        }
        for (size_t c = 0; c < 4; c++) {
            vertex->color[c] = color_byte(colors.values ? (float)colors.values[4 * i + c] : 1);
        }
        if (uvs.values) {
            vertex->uv[0] = (float)uvs.values[2 * i];
            vertex->uv[1] = (float)uvs.values[2 * i + 1];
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

static bool read_triangles(const Primitive *primitive, ModelMesh *mesh) {
    Numbers indices = {.count = primitive->vertex_count};
    json_object *accessor = gltf_get(primitive->source, "indices");
    bool ok = !accessor || gltf_read_accessor(primitive->gltf, accessor, 1, &indices);
    for (uint32_t i = 0; ok && accessor && i < indices.count; i++) {
        ok = (indices.values[i] >= 0 && indices.values[i] < primitive->vertex_count) ||
             FAIL("index %.0f is out of range for %u vertices", indices.values[i], primitive->vertex_count);
    }
    if (!ok) {
        return FAIL_IN("indices");
    }
    size_t mode = gltf_get(primitive->source, "mode") ? gltf_size(primitive->source, "mode") : MODE_TRIANGLES;
    if (mode > MODE_FAN) {
        return FAIL("its mode, %zu, is not one of glTF's", mode);
    }
    uint32_t triangles = mode == MODE_TRIANGLES ? indices.count / 3 : MAX(indices.count, 2) - 2;
    mesh->index_count = mode < MODE_TRIANGLES ? 0 : 3 * triangles;
    mesh->indices = GLTF_NEW(primitive->gltf, uint32_t, mesh->index_count);
    for (uint32_t i = 0; mesh->indices && i < mesh->index_count; i++) {
        uint32_t at = corner_index(mode, i / 3, i % 3);
        mesh->indices[i] = accessor ? (uint32_t)indices.values[at] : at;
    }
    return mesh->indices != NULL;
}

static bool read_primitive(Gltf *gltf, json_object *source, json_object *morph_weights, ModelMesh *mesh) {
    Primitive primitive = {gltf, source, gltf_get(source, "attributes"), .morph_weights = morph_weights};
    json_object *positions = gltf_follow(gltf, "accessors", gltf_get(primitive.attributes, "POSITION"));
    if (!positions) {
        return FAIL_IN("POSITION");
    }
    primitive.vertex_count = (uint32_t)gltf_size(positions, "count");
    json_object *index = gltf_get(source, "material"), *material = index ? gltf_follow(gltf, "materials", index) : NULL;
    *mesh = (ModelMesh){.material = index ? (uint32_t)json_object_get_int(index)
                                          : gltf_length(gltf_get(gltf->root, "materials"))};
    return (material || !index) && read_vertices(&primitive, material, mesh) && read_weights(&primitive, mesh) &&
           read_triangles(&primitive, mesh) &&
           (gltf_get(primitive.attributes, "NORMAL") || mesh_generate_normals(mesh));
}

bool gltf_read_primitives(Gltf *gltf) {
    json_object *meshes = gltf_get(gltf->root, "meshes");
    bool ok = true;
    for (uint32_t m = 0; ok && m < gltf_length(meshes); m++) {
        json_object *source = gltf_at(meshes, m), *primitives = gltf_get(source, "primitives");
        GltfMesh *mesh = &gltf->meshes[m];
        ok = (mesh->primitives = GLTF_NEW(gltf, ModelMesh, gltf_length(primitives))) != NULL;
        for (uint32_t p = 0; ok && p < gltf_length(primitives); p++) {
            ModelMesh *primitive = &mesh->primitives[mesh->primitive_count];
            ok = read_primitive(gltf, gltf_at(primitives, p), gltf_get(source, "weights"), primitive) ||
                 FAIL_IN("meshes[%u].primitives[%u]", m, p);
            mesh->primitive_count += primitive->index_count > 0;
            gltf_release(&gltf->scratch);
        }
    }
    return ok;
}
