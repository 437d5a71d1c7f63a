// Access to the JSON document that is safe for any content, and the reader's memory.
#include "asset/import/gltf/gltf_internal.h"

#include <ctype.h>
#include <string.h>

json_object *gltf_get(json_object *object, const char *key) {
    json_object *value = NULL;
    json_object_object_get_ex(object, key, &value);
    return value;
}

json_object *gltf_extension(json_object *object, const char *name) {
    return gltf_get(gltf_get(object, "extensions"), name);
}

static bool is_number(json_object *value) {
    return json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
}

float gltf_number(json_object *object, const char *key, float fallback) {
    return is_number(gltf_get(object, key)) ? (float)json_object_get_double(gltf_get(object, key)) : fallback;
}

const char *gltf_text(json_object *object, const char *key) {
    json_object *value = gltf_get(object, key);
    return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

bool gltf_text_is(json_object *object, const char *key, const char *text) {
    const char *value = gltf_text(object, key);
    return value && strcmp(value, text) == 0;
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

size_t gltf_size(json_object *object, const char *key) {
    return MIN((uint64_t)json_object_get_int64(gltf_get(object, key)), UINT32_MAX);
}

json_object *gltf_follow(const Gltf *gltf, const char *list, json_object *index) {
    return gltf_follow_in(gltf_get(gltf->root, list), list, index);
}

json_object *gltf_follow_in(json_object *items, const char *list, json_object *index) {
    json_object *item = is_number(index) ? gltf_at(items, (size_t)json_object_get_int64(index)) : NULL;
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

char *gltf_name(json_object *object) {
    return text_sanitise(gltf_text(object, "name") ? gltf_text(object, "name") : "");
}

json_object *gltf_node_source(const Gltf *gltf, uint32_t node) {
    return gltf_at(gltf_get(gltf->root, "nodes"), gltf->file_indices[node]);
}

char *gltf_uri_to_path(const char *uri) {
    char *text = text_copy(uri);
    for (char *to = text; to; uri++) {
        if (uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *to++ = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        } else if ((*to++ = *uri) == '\0') {
            break;
        }
    }
    return text;
}

void *gltf_allocate(Allocations *list, size_t count, size_t size) {
    return ARRAY_PUSH(*list, allocate(count, size)) ? list->items[list->count - 1] : NULL;
}

void gltf_release(Allocations *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (Allocations){0};
}
