// Decodes the buffer views that EXT_meshopt_compression has packed.
#include "asset/import/gltf/gltf_internal.h"

#include <meshoptimizer.h>

enum { MAX_VERTEX_SIZE = 256 };

typedef int Decoder(void *out, size_t count, size_t stride, const unsigned char *packed, size_t size);
typedef void Filter(void *items, size_t count, size_t stride);

// The library asserts that the sizes suit, so they are checked here.
static Decoder *decoder_for(json_object *source, size_t count, size_t stride) {
    bool holds_indices = stride == 2 || stride == 4;
    if (gltf_text_is(source, "mode", "ATTRIBUTES")) {
        return stride > 0 && stride % 4 == 0 && stride <= MAX_VERTEX_SIZE ? meshopt_decodeVertexBuffer : NULL;
    }
    if (gltf_text_is(source, "mode", "TRIANGLES")) {
        return holds_indices && count % 3 == 0 ? meshopt_decodeIndexBuffer : NULL;
    }
    return gltf_text_is(source, "mode", "INDICES") && holds_indices ? meshopt_decodeIndexSequence : NULL;
}

static Filter *filter_for(json_object *source, size_t stride) {
    if (gltf_text_is(source, "filter", "OCTAHEDRAL")) {
        return stride == 4 || stride == 8 ? meshopt_decodeFilterOct : NULL;
    }
    if (gltf_text_is(source, "filter", "QUATERNION")) {
        return stride == 8 ? meshopt_decodeFilterQuat : NULL;
    }
    return gltf_text_is(source, "filter", "EXPONENTIAL") && stride % 4 == 0 ? meshopt_decodeFilterExp : NULL;
}

static bool unpack_view(Gltf *gltf, json_object *source, Bytes *view) {
    size_t count = gltf_size(source, "count"), stride = gltf_size(source, "byteStride");
    Decoder *decode = decoder_for(source, count, stride);
    Filter *filter = filter_for(source, stride);
    if (!decode) {
        return FAIL("its mode is unknown, or does not take %zu elements of %zu bytes", count, stride);
    }
    if (!filter && gltf_get(source, "filter") && !gltf_text_is(source, "filter", "NONE")) {
        return FAIL("its filter is unknown, or does not take elements of %zu bytes", stride);
    }
    Bytes packed;
    char *items = gltf_read_range(gltf, source, "its data", &packed) && import_charge(gltf->import, count, stride)
                      ? gltf_allocate(&gltf->kept, count, stride)
                      : NULL;
    if (!items) {
        return false;
    }
    if (decode(items, count, stride, (const unsigned char *)packed.data, packed.size) != 0) {
        return FAIL("its data is damaged");
    }
    if (filter) {
        filter(items, count, stride);
    }
    *view = (Bytes){items, count * stride};
    gltf->input_size += view->size;
    return true;
}

bool gltf_unpack_views(Gltf *gltf) {
    json_object *views = gltf_get(gltf->root, "bufferViews");
    bool ok = (gltf->unpacked_views = GLTF_NEW(gltf, Bytes, gltf_length(views))) != NULL;
    for (uint32_t i = 0; ok && i < gltf_length(views); i++) {
        json_object *source = gltf_extension(gltf_at(views, i), "EXT_meshopt_compression");
        ok = !source || unpack_view(gltf, source, &gltf->unpacked_views[i]) ||
             FAIL_IN("bufferViews[%u]: EXT_meshopt_compression", i);
    }
    return ok;
}
