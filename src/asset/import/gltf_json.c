#include "asset/import/gltf.h"

json_object *gltf_get(json_object *object, const char *key) {
    json_object *value = NULL;
    json_object_object_get_ex(object, key, &value);
    return value;
}

const char *gltf_text(json_object *object, const char *key) {
    json_object *value = gltf_get(object, key);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

uint32_t gltf_length(json_object *array) {
    return json_object_is_type(array, json_type_array) ? (uint32_t)json_object_array_length(array) : 0;
}

json_object *gltf_at(json_object *array, size_t index) {
    return index < gltf_length(array) ? json_object_array_get_idx(array, index) : NULL;
}

void gltf_floats(json_object *array, float *values, uint32_t count) {
    for (uint32_t i = 0; i < MIN(count, gltf_length(array)); i++) {
        values[i] = (float)json_object_get_double(gltf_at(array, i));
    }
}

void gltf_set(json_object *owner, const char *key, json_object *value) {
    if (!json_object_is_type(owner, json_type_object)) {
        json_object_put(value);
    } else if (value) {
        json_object_object_add(owner, key, value);
    } else {
        json_object_object_del(owner, key);
    }
}

json_object *gltf_follow(const Gltf *gltf, const char *list, json_object *index) {
    bool is_number = json_object_is_type(index, json_type_int) || json_object_is_type(index, json_type_double);
    json_object *item = is_number ? gltf_at(gltf_get(gltf->root, list), (size_t)json_object_get_int64(index)) : NULL;
    if (json_object_is_type(item, json_type_object)) {
        return item;
    }
    if (index) {
        error_set("it refers to %s[%.20s], which does not exist", list, json_object_to_json_string(index));
    } else {
        error_set("it lacks an index into \"%s\"", list);
    }
    return NULL;
}
