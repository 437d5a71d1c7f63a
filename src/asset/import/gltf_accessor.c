// Accessors of every layout in, tightly packed ones out. Assimp reads normalised integers as if they were floats.
#include "asset/import/gltf.h"

#include <math.h>
#include <string.h>

enum { MAX_ELEMENTS = 1 << 26 };

static const char *const type_of_width[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

typedef struct ComponentInfo {
    uint32_t size;
    double largest; // what a normalised one divides by
} ComponentInfo;

static const ComponentInfo component_infos[] = {{1, INT8_MAX}, {1, UINT8_MAX},  {2, INT16_MAX}, {2, UINT16_MAX},
                                                {0, 0},        {4, UINT32_MAX}, {4, 1}};

typedef union Component {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    uint32_t u32;
    float f32;
} Component;

static double component_read(const char *bytes, GltfComponent type) {
    Component value = {0};
    memcpy(&value, bytes, component_infos[type - GLTF_BYTE].size);
    switch (type) {
    case GLTF_BYTE:
        return value.i8;
    case GLTF_UNSIGNED_BYTE:
        return value.u8;
    case GLTF_SHORT:
        return value.i16;
    case GLTF_UNSIGNED_SHORT:
        return value.u16;
    case GLTF_UNSIGNED_INT:
        return value.u32;
    default:
        return value.f32;
    }
}

// A negative size becomes too large to pass any check, without being large enough to overflow one.
static size_t size_field(json_object *object, const char *key) {
    return MIN((uint64_t)json_object_get_int64(gltf_get(object, key)), UINT32_MAX);
}

bool numbers_allocate(Numbers *numbers, size_t count, uint32_t width) {
    if (count > MAX_ELEMENTS) {
        return FAIL("its %zu elements are more than the limit of %d", count, MAX_ELEMENTS);
    }
    *numbers = (Numbers){NEW(double, count *width), (uint32_t)count, width};
    return numbers->values != NULL;
}

bool gltf_read_view(const Gltf *gltf, json_object *view_index, Bytes *bytes) {
    json_object *view = gltf_follow(gltf, "bufferViews", view_index);
    if (!view) {
        return false;
    }
    if (!gltf_follow(gltf, "buffers", gltf_get(view, "buffer"))) {
        return FAIL_IN("bufferViews[%d]", json_object_get_int(view_index));
    }
    Bytes buffer = gltf->buffers.items[size_field(view, "buffer")];
    size_t offset = size_field(view, "byteOffset"), size = size_field(view, "byteLength");
    if (offset + size > buffer.size) {
        return FAIL("bufferViews[%d] ends at byte %zu of a buffer of %zu: the buffer may be cut short",
                    json_object_get_int(view_index), offset + size, buffer.size);
    }
    *bytes = (Bytes){buffer.data + offset, size};
    return true;
}

// Fills the first `width` numbers of each element. `place` says where they lie, and `format` what they are.
static bool read_elements(const Gltf *gltf, json_object *place, json_object *format, uint32_t width, Numbers *numbers) {
    size_t type = size_field(format, "componentType");
    if (type < GLTF_BYTE || type > GLTF_FLOAT || component_infos[type - GLTF_BYTE].size == 0) {
        return FAIL("its componentType, %zu, is not one of glTF's", type);
    }
    ComponentInfo info = component_infos[type - GLTF_BYTE];
    Bytes view;
    if (!gltf_read_view(gltf, gltf_get(place, "bufferView"), &view)) {
        return false;
    }
    size_t offset = size_field(place, "byteOffset"), element_size = (size_t)width * info.size;
    size_t stride = size_field(gltf_follow(gltf, "bufferViews", gltf_get(place, "bufferView")), "byteStride");
    stride = stride ? stride : element_size;
    if (numbers->count > 0 && offset + (numbers->count - 1) * stride + element_size > view.size) {
        return FAIL("its %u elements run past the end of their bufferView", numbers->count);
    }
    bool is_normalised = type != GLTF_FLOAT && json_object_get_boolean(gltf_get(format, "normalized"));
    for (size_t i = 0; i < numbers->count; i++) {
        for (size_t c = 0; c < width; c++) {
            double value = component_read(view.data + offset + i * stride + c * info.size, (GltfComponent)type);
            numbers->values[i * numbers->width + c] = is_normalised ? fmax(value / info.largest, -1) : value;
        }
    }
    return true;
}

static bool read_sparse(const Gltf *gltf, json_object *accessor, uint32_t width, Numbers *numbers) {
    json_object *sparse = gltf_get(accessor, "sparse");
    Numbers places = {0}, values = {0};
    bool ok = numbers_allocate(&places, size_field(sparse, "count"), 1) &&
              numbers_allocate(&values, places.count, width) &&
              read_elements(gltf, gltf_get(sparse, "indices"), gltf_get(sparse, "indices"), 1, &places) &&
              read_elements(gltf, gltf_get(sparse, "values"), accessor, width, &values);
    for (size_t i = 0; ok && i < places.count; i++) {
        double place = places.values[i];
        ok = (place >= 0 && place < numbers->count) || FAIL("index %g is out of range", place);
        if (ok) {
            memcpy(&numbers->values[(size_t)place * numbers->width], &values.values[i * width], width * sizeof(double));
        }
    }
    free(places.values);
    free(values.values);
    return ok || FAIL_IN("sparse");
}

static bool read_accessor(const Gltf *gltf, json_object *accessor, uint32_t width, Numbers *numbers) {
    const char *type = gltf_text(accessor, "type");
    uint32_t stored_width = width == 4 && type && strcmp(type, "VEC3") == 0 ? 3 : width;
    if (!type || strcmp(type, type_of_width[stored_width]) != 0) {
        return FAIL("its type must be %s", type_of_width[width]);
    }
    if (!numbers_allocate(numbers, size_field(accessor, "count"), width)) {
        return false;
    }
    for (size_t i = 0; stored_width < width && i < numbers->count; i++) {
        numbers->values[i * width + stored_width] = 1;
    }
    return (!gltf_get(accessor, "bufferView") || read_elements(gltf, accessor, accessor, stored_width, numbers)) &&
           (!gltf_get(accessor, "sparse") || read_sparse(gltf, accessor, stored_width, numbers));
}

bool gltf_read(const Gltf *gltf, json_object *accessor_index, uint32_t width, Numbers *numbers) {
    *numbers = (Numbers){0};
    json_object *accessor = gltf_follow(gltf, "accessors", accessor_index);
    return accessor && (read_accessor(gltf, accessor, width, numbers) ||
                        FAIL_IN("accessors[%d]", json_object_get_int(accessor_index)));
}

static char *add_view(Gltf *gltf, size_t size, json_object *owner) {
    size_t offset = round_up(gltf->binary.count, 4);
    if (!ARRAY_RESERVE(gltf->binary, offset + size + 1)) {
        return NULL;
    }
    gltf->binary.count = (uint32_t)(offset + size);
    json_object *view = json_object_new_object();
    gltf_set(view, "buffer", json_object_new_int(0));
    gltf_set(view, "byteOffset", json_object_new_uint64(offset));
    gltf_set(view, "byteLength", json_object_new_uint64(size));
    gltf_set(owner, "bufferView", json_object_new_int64(gltf_length(gltf->views)));
    json_object_array_add(gltf->views, view);
    return gltf->binary.items + offset;
}

bool gltf_write_view(Gltf *gltf, Bytes bytes, json_object *owner) {
    char *room = add_view(gltf, bytes.size, owner);
    return room && memcpy(room, bytes.data, bytes.size);
}

bool gltf_write(Gltf *gltf, const Numbers *numbers, GltfComponent component, json_object *owner, const char *key) {
    json_object *accessor = json_object_new_object();
    gltf_set(accessor, "componentType", json_object_new_int((int)component));
    gltf_set(accessor, "count", json_object_new_int64(numbers->count));
    gltf_set(accessor, "type", json_object_new_string(type_of_width[numbers->width]));
    gltf_set(owner, key, json_object_new_int64(gltf_length(gltf->accessors)));
    json_object_array_add(gltf->accessors, accessor);
    size_t size = component_infos[component - GLTF_BYTE].size, count = (size_t)numbers->count * numbers->width;
    char *room = add_view(gltf, count * size, accessor);
    for (size_t i = 0; room && i < count; i++) {
        Component value = {.f32 = (float)numbers->values[i]};
        if (component == GLTF_UNSIGNED_SHORT) {
            value.u16 = (uint16_t)fmin(fmax(numbers->values[i], 0), UINT16_MAX);
        } else if (component == GLTF_UNSIGNED_INT) {
            value.u32 = (uint32_t)fmin(fmax(numbers->values[i], 0), UINT32_MAX);
        }
        memcpy(room + i * size, &value, size);
    }
    return room != NULL;
}
