// Reads accessors of every component type and layout, including normalised, interleaved and sparse ones.
#include "asset/import/gltf/gltf_internal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_ELEMENTS = 1 << 26 };

typedef enum GltfComponent {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT
} GltfComponent;

static const char *const type_of_width[] = {[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

typedef struct ComponentInfo {
    uint32_t size;
    double largest; // the divisor of a normalised value
} ComponentInfo;

static const ComponentInfo component_infos[] = {{1, INT8_MAX}, {1, UINT8_MAX},  {2, INT16_MAX}, {2, UINT16_MAX},
                                                {0, 0},        {4, UINT32_MAX}, {4, 1}};

typedef union Component {
    int8_t i8;
    int16_t i16;
    uint32_t u32;
    float f32;
} Component;

static double component_read(const char *bytes, GltfComponent type) {
    Component value = {0};
    memcpy(&value, bytes, component_infos[type - GLTF_BYTE].size);
    switch (type) {
    case GLTF_BYTE:
        return value.i8;
    case GLTF_SHORT:
        return value.i16;
    case GLTF_FLOAT:
        return value.f32;
    default: // unsigned, and little-endian
        return value.u32;
    }
}

bool gltf_allocate_numbers(Gltf *gltf, size_t count, uint32_t width, Numbers *numbers) {
    if (count > MAX_ELEMENTS) {
        return FAIL("its %zu elements are more than the limit of %d", count, MAX_ELEMENTS);
    }
    *numbers = (Numbers){gltf_allocate(&gltf->scratch, count, width * sizeof(double)), (uint32_t)count, width};
    return numbers->values != NULL;
}

void numbers_copy_element(const Numbers *numbers, size_t index, float *out) {
    for (size_t c = 0; numbers->values && c < numbers->width; c++) {
        out[c] = (float)numbers->values[index * numbers->width + c];
    }
}

bool gltf_read_range(const Gltf *gltf, json_object *source, const char *name, Bytes *bytes) {
    if (!gltf_follow(gltf, "buffers", gltf_get(source, "buffer"))) {
        return FAIL_IN("%s", name);
    }
    Bytes buffer = gltf->buffers[gltf_size(source, "buffer")];
    size_t offset = gltf_size(source, "byteOffset"), size = gltf_size(source, "byteLength");
    if (!buffer.data || offset + size > buffer.size) {
        return FAIL("%s ends at byte %zu of a buffer of %zu: the buffer may be cut short", name, offset + size,
                    buffer.size);
    }
    *bytes = (Bytes){buffer.data + offset, size};
    return true;
}

bool gltf_read_view(const Gltf *gltf, json_object *index, Bytes *bytes) {
    json_object *view = gltf_follow(gltf, "bufferViews", index);
    if (!view) {
        return false;
    }
    char name[sizeof "bufferViews[-2147483648]"];
    snprintf(name, sizeof name, "bufferViews[%d]", json_object_get_int(index));
    *bytes = gltf->unpacked_views[json_object_get_int(index)];
    return bytes->data || gltf_read_range(gltf, view, name, bytes);
}

double gltf_normalising_divisor(json_object *accessor) {
    size_t type = gltf_size(accessor, "componentType");
    bool is_normalised =
        type >= GLTF_BYTE && type < GLTF_FLOAT && json_object_get_boolean(gltf_get(accessor, "normalized"));
    return is_normalised ? fmax(component_infos[type - GLTF_BYTE].largest, 1) : 1;
}

// Allocates `count` elements of `numbers->width`, once they are known to fit their bufferView, and fills the first
// `width` numbers of each. `source` has the bufferView and the offset, and `format` the component type.
static bool read_elements(Gltf *gltf, json_object *source, json_object *format, size_t count, uint32_t width,
                          Numbers *numbers) {
    size_t type = gltf_size(format, "componentType");
    if (type < GLTF_BYTE || type > GLTF_FLOAT || component_infos[type - GLTF_BYTE].size == 0) {
        return FAIL("its componentType, %zu, is not one of glTF's", type);
    }
    ComponentInfo info = component_infos[type - GLTF_BYTE];
    Bytes view = {0};
    if (!gltf_read_view(gltf, gltf_get(source, "bufferView"), &view)) {
        return false;
    }
    size_t offset = gltf_size(source, "byteOffset"), element_size = (size_t)width * info.size;
    size_t stride = gltf_size(gltf_follow(gltf, "bufferViews", gltf_get(source, "bufferView")), "byteStride");
    stride = stride ? stride : element_size;
    if (count > 0 && offset + (count - 1) * stride + element_size > view.size) {
        return FAIL("its %zu elements run past the end of their bufferView", count);
    }
    if (!gltf_allocate_numbers(gltf, count, numbers->width, numbers)) {
        return false;
    }
    double divisor = gltf_normalising_divisor(format);
    for (size_t i = 0; i < numbers->count; i++) {
        for (size_t c = 0; c < width; c++) {
            double value = component_read(view.data + offset + i * stride + c * info.size, (GltfComponent)type);
            numbers->values[i * numbers->width + c] = divisor > 1 ? fmax(value / divisor, -1) : value;
        }
    }
    return true;
}

static bool read_sparse(Gltf *gltf, json_object *accessor, uint32_t width, Numbers *numbers) {
    json_object *sparse = gltf_get(accessor, "sparse");
    size_t count = gltf_size(sparse, "count");
    Numbers indices = {.width = 1}, values = {.width = width};
    bool ok = read_elements(gltf, gltf_get(sparse, "indices"), gltf_get(sparse, "indices"), count, 1, &indices) &&
              read_elements(gltf, gltf_get(sparse, "values"), accessor, count, width, &values);
    for (size_t i = 0; ok && i < indices.count; i++) {
        double index = indices.values[i];
        ok = (index >= 0 && index < numbers->count) || FAIL("index %g is out of range", index);
        if (ok) {
            memcpy(&numbers->values[(size_t)index * numbers->width], &values.values[i * width], width * sizeof(double));
        }
    }
    return ok || FAIL_IN("sparse");
}

// An accessor with no bufferView starts as zeros. Nothing else bounds its count, so the size of the input does.
static bool read_zeros(Gltf *gltf, size_t count, Numbers *numbers) {
    return (count <= gltf->input_size || FAIL("it has %zu elements but no bufferView", count)) &&
           gltf_allocate_numbers(gltf, count, numbers->width, numbers);
}

static bool read_accessor(Gltf *gltf, json_object *accessor, Numbers *numbers) {
    uint32_t width = numbers->width, stored_width = width == 4 && gltf_text_is(accessor, "type", "VEC3") ? 3 : width;
    if (!gltf_text_is(accessor, "type", type_of_width[stored_width])) {
        return FAIL("its type must be %s", type_of_width[width]);
    }
    size_t count = gltf_size(accessor, "count");
    bool ok = gltf_get(accessor, "bufferView") ? read_elements(gltf, accessor, accessor, count, stored_width, numbers)
                                               : read_zeros(gltf, count, numbers);
    for (size_t i = 0; ok && stored_width < width && i < count; i++) {
        numbers->values[i * width + stored_width] = 1;
    }
    return ok && (!gltf_get(accessor, "sparse") || read_sparse(gltf, accessor, stored_width, numbers));
}

bool gltf_read_accessor(Gltf *gltf, json_object *index, uint32_t width, Numbers *numbers) {
    *numbers = (Numbers){.width = width};
    json_object *accessor = gltf_follow(gltf, "accessors", index);
    return accessor && (read_accessor(gltf, accessor, numbers) || FAIL_IN("accessors[%d]", json_object_get_int(index)));
}
