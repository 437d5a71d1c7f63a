// Leaves each primitive with only what is drawn, as floats: one set of UVs, and the four strongest joints.
#include "asset/import/gltf.h"

#include <math.h>
#include <stdio.h>

enum { KEY_SIZE = 32 };

typedef struct Primitive {
    Gltf *gltf;
    json_object *source, *attributes; // the file's
    json_object *result;              // the new attributes
    json_object *morph_weights;
    uint32_t vertex_count;
} Primitive;

static bool read_attribute(const Primitive *primitive, json_object *attributes, const char *key, uint32_t width,
                           Numbers *numbers) {
    return (gltf_read(primitive->gltf, gltf_get(attributes, key), width, numbers) &&
            (numbers->count == primitive->vertex_count ||
             FAIL("it has %u elements for %u vertices", numbers->count, primitive->vertex_count))) ||
           FAIL_IN("%s", key);
}

// Morph targets are not animated, but the mesh keeps the shape that it was saved in.
static bool add_morphs(const Primitive *primitive, const char *key, Numbers *numbers) {
    bool ok = true;
    for (uint32_t t = 0; ok && t < gltf_length(primitive->morph_weights); t++) {
        json_object *target = gltf_at(gltf_get(primitive->source, "targets"), t);
        double weight = json_object_get_double(gltf_at(primitive->morph_weights, t));
        if (weight == 0 || !gltf_get(target, key)) {
            continue;
        }
        Numbers offsets;
        ok = read_attribute(primitive, target, key, numbers->width, &offsets);
        for (size_t i = 0; ok && i < (size_t)numbers->count * numbers->width; i++) {
            numbers->values[i] += weight * offsets.values[i];
        }
        free(offsets.values);
    }
    return ok;
}

static bool copy_attribute(const Primitive *primitive, const char *key, uint32_t width) {
    if (!gltf_get(primitive->attributes, key)) {
        return true;
    }
    Numbers numbers;
    bool ok = read_attribute(primitive, primitive->attributes, key, width, &numbers) &&
              add_morphs(primitive, key, &numbers) &&
              gltf_write(primitive->gltf, &numbers, GLTF_FLOAT, primitive->result, key);
    free(numbers.values);
    return ok;
}

static json_object *color_texture(const Primitive *primitive) {
    json_object *material = gltf_follow(primitive->gltf, "materials", gltf_get(primitive->source, "material"));
    json_object *texture = gltf_get(gltf_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    json_object *older = gltf_get(gltf_get(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
    return texture ? texture : gltf_get(older, "diffuseTexture");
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

static bool copy_uvs(const Primitive *primitive) {
    json_object *texture = color_texture(primitive);
    json_object *transform = gltf_get(gltf_get(texture, "extensions"), "KHR_texture_transform");
    json_object *set = gltf_get(gltf_get(transform, "texCoord") ? transform : texture, "texCoord");
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "TEXCOORD_%d", json_object_get_int(set));
    if (!gltf_get(primitive->attributes, key)) {
        return true;
    }
    Numbers uvs;
    bool ok = read_attribute(primitive, primitive->attributes, key, 2, &uvs);
    if (ok) {
        transform_uvs(transform, &uvs);
        ok = gltf_write(primitive->gltf, &uvs, GLTF_FLOAT, primitive->result, "TEXCOORD_0");
    }
    free(uvs.values);
    return ok;
}

static void keep_strongest(Numbers *joints, Numbers *weights, const Numbers *more_joints, const Numbers *more_weights) {
    for (size_t i = 0; i < (size_t)weights->count * 4; i++) {
        size_t first = i - i % 4, weakest = first;
        for (size_t slot = first; slot < first + 4; slot++) {
            weakest = weights->values[slot] < weights->values[weakest] ? slot : weakest;
        }
        if (more_weights->values[i] > weights->values[weakest]) {
            weights->values[weakest] = more_weights->values[i];
            joints->values[weakest] = more_joints->values[i];
        }
    }
}

static bool copy_influences(const Primitive *primitive) {
    if (!gltf_get(primitive->attributes, "JOINTS_0")) {
        return true;
    }
    Numbers joints = {0}, weights = {0};
    bool ok =
        numbers_allocate(&joints, primitive->vertex_count, 4) && numbers_allocate(&weights, primitive->vertex_count, 4);
    for (int set = 0; ok; set++) {
        char joints_key[KEY_SIZE], weights_key[KEY_SIZE];
        snprintf(joints_key, sizeof joints_key, "JOINTS_%d", set);
        snprintf(weights_key, sizeof weights_key, "WEIGHTS_%d", set);
        if (!gltf_get(primitive->attributes, joints_key)) {
            break;
        }
        Numbers more_joints = {0}, more_weights = {0};
        ok = read_attribute(primitive, primitive->attributes, joints_key, 4, &more_joints) &&
             read_attribute(primitive, primitive->attributes, weights_key, 4, &more_weights);
        if (ok) {
            keep_strongest(&joints, &weights, &more_joints, &more_weights);
        }
        free(more_joints.values);
        free(more_weights.values);
    }
    ok = ok && gltf_write(primitive->gltf, &joints, GLTF_UNSIGNED_SHORT, primitive->result, "JOINTS_0") &&
         gltf_write(primitive->gltf, &weights, GLTF_FLOAT, primitive->result, "WEIGHTS_0");
    free(joints.values);
    free(weights.values);
    return ok;
}

static bool copy_indices(const Primitive *primitive) {
    if (!gltf_get(primitive->source, "indices")) {
        return true;
    }
    Numbers indices;
    bool ok = gltf_read(primitive->gltf, gltf_get(primitive->source, "indices"), 1, &indices);
    for (uint32_t i = 0; ok && i < indices.count; i++) {
        ok = (indices.values[i] >= 0 && indices.values[i] < primitive->vertex_count) ||
             FAIL("index %.0f is out of range for %u vertices", indices.values[i], primitive->vertex_count);
    }
    ok = ok && gltf_write(primitive->gltf, &indices, GLTF_UNSIGNED_INT, primitive->source, "indices");
    free(indices.values);
    return ok || FAIL_IN("indices");
}

static bool primitive_normalise(Gltf *gltf, json_object *source, json_object *morph_weights) {
    Primitive primitive = {gltf, source, gltf_get(source, "attributes"), .morph_weights = morph_weights};
    json_object *positions = gltf_follow(gltf, "accessors", gltf_get(primitive.attributes, "POSITION"));
    if (!positions) {
        return FAIL_IN("POSITION");
    }
    primitive.vertex_count = (uint32_t)json_object_get_int64(gltf_get(positions, "count"));
    primitive.result = json_object_new_object();
    bool ok = copy_attribute(&primitive, "POSITION", 3) && copy_attribute(&primitive, "NORMAL", 3) &&
              copy_attribute(&primitive, "COLOR_0", 4) && copy_uvs(&primitive) && copy_influences(&primitive) &&
              copy_indices(&primitive);
    gltf_set(source, "attributes", primitive.result);
    gltf_set(source, "targets", NULL);
    gltf_set(source, "extensions", NULL);
    return ok;
}

bool gltf_normalise_meshes(Gltf *gltf) {
    json_object *meshes = gltf_get(gltf->root, "meshes");
    for (uint32_t m = 0; m < gltf_length(meshes); m++) {
        json_object *mesh = gltf_at(meshes, m), *primitives = gltf_get(mesh, "primitives");
        for (uint32_t p = 0; p < gltf_length(primitives); p++) {
            if (!primitive_normalise(gltf, gltf_at(primitives, p), gltf_get(mesh, "weights"))) {
                return FAIL_IN("meshes[%u].primitives[%u]", m, p);
            }
        }
        gltf_set(mesh, "weights", NULL);
        gltf_set(mesh, "extras", NULL);
    }
    return true;
}
