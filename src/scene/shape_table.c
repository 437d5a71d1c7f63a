// Deduplicates shape sources, so that bodies with equal geometry share one.
#include "scene/reader.h"

#include "base/hash.h"

#include <linkhash.h>

typedef struct Span {
    const void *bytes;
    size_t size;
} Span;

enum { SPAN_COUNT = 11 };

// Every field that is hashed and compared.
static void list_contents(const SceneShape *source, Span spans[SPAN_COUNT]) {
    const Span contents[SPAN_COUNT] = {
        {&source->kind, sizeof source->kind},
        {&source->scale, sizeof source->scale},
        {source->spacing, sizeof source->spacing},
        {&source->fit_digest, sizeof source->fit_digest},
        {&source->loop, sizeof source->loop},
        {&source->columns, sizeof source->columns},
        {source->model, source->model ? strlen(source->model) : 0},
        {source->points, source->point_count * sizeof(keel_vec3)},
        {source->indices, source->triangle_count * sizeof(uint32_t[3])},
        {source->heights, sizeof(float) * source->columns * source->rows},
        {source->parts, source->part_count * sizeof(keel_part)},
    };
    memcpy(spans, contents, sizeof contents);
}

static uint64_t hash_shape(const SceneShape *source) {
    Span spans[SPAN_COUNT];
    list_contents(source, spans);
    uint64_t hash = HASH_START;
    for (int i = 0; i < SPAN_COUNT; i++) {
        hash = hash_bytes(hash, spans[i].bytes, spans[i].size);
    }
    return hash;
}

static bool shapes_equal(const SceneShape *left, const SceneShape *right) {
    Span a[SPAN_COUNT], b[SPAN_COUNT];
    list_contents(left, a);
    list_contents(right, b);
    for (int i = 0; i < SPAN_COUNT; i++) {
        if (a[i].size != b[i].size || (a[i].size && memcmp(a[i].bytes, b[i].bytes, a[i].size) != 0)) {
            return false;
        }
    }
    return true;
}

// Stores a number in the table's pointer slot. The top bit is cleared because -1 and -2 mark empty entries.
static void *as_entry(uint64_t number) {
    return (void *)(uintptr_t)(number & INTPTR_MAX); // NOLINT(performance-no-int-to-ptr)
}

bool scene_intern_shape(const JsonValue *value, SceneShape *source, keel_shape *shape) {
    SceneReader *reader = json_context(value);
    Scene *scene = reader->scene;
    void *hash = as_entry(hash_shape(source)), *known = NULL;
    if (lh_table_lookup_ex(reader->shape_hashes, hash, &known) &&
        shapes_equal(source, &scene->shapes[(uintptr_t)known])) {
        *shape = (keel_shape){SCENE_SHAPE_SOURCE, .geometry = (uintptr_t)known};
        scene_free_shape(source);
        return true;
    }
    source->place = json_place(value);
    *shape = (keel_shape){SCENE_SHAPE_SOURCE, .geometry = scene->shape_count};
    if (!source->place || !SCENE_APPEND(reader, shapes, shape_count, *source)) {
        scene_free_shape(source);
        return false;
    }
    return lh_table_insert(reader->shape_hashes, hash, as_entry(shape->geometry)) == 0 ||
           JSON_FAIL(value, "out of memory");
}

const SceneShape *scene_shape_source(const Scene *scene, const keel_shape *shape) {
    return shape->kind == SCENE_SHAPE_SOURCE ? &scene->shapes[shape->geometry] : NULL;
}
