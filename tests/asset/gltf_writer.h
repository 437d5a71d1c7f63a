// Small glTF files for tests. JSON is written with single quotes, and accessors are numbered from 0 as they are added.
#pragma once

#include "asset/model/model.h"

#include <stddef.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, FLOAT = 5126, WRITER_CAPACITY = 8192 };

typedef struct GltfWriter {
    char accessors[WRITER_CAPACITY], views[WRITER_CAPACITY], binary[WRITER_CAPACITY];
    size_t size;
    int count;
} GltfWriter;

// `extra` is more of the accessor's JSON, such as ",'normalized':true".
void writer_add(GltfWriter *writer, const char *type, int component, const char *extra, const void *data, size_t size);
#define ADD_FLOATS(writer, type, ...)                                                                                  \
    writer_add(writer, type, FLOAT, "", (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))
// Accessor 0 becomes the corners (0, 0, 0), (1, 0, 0) and (0, 1, 0).
GltfWriter writer_with_triangle(void);

// `body` is the document's members other than asset, accessors and buffers. A name that ends in .glb gives one file,
// and any other gives its buffer as "the buffer.bin". The path lasts as long as the test.
const char *writer_save(const GltfWriter *writer, const char *name, const char *body);
// Saves and loads a GLB, and fails the test if it does not load.
Model *writer_load(const GltfWriter *writer, const char *body);

// These fail the test if there is no such node.
uint32_t node_named(const Model *model, const char *name);
Affine world_at(const Model *model, int32_t clip, float time, const char *node);
void assert_bounds(const Model *model, int32_t clip, float time, const float low[3], const float high[3]);
// To within 0.0001.
#define assert_floats(actual, ...)                                                                                     \
    check_floats(actual, (const float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float), __FILE__,       \
                 __LINE__)
void check_floats(const float *actual, const float *expected, size_t count, const char *file, int line);

// Keeps the log's lines. Taking them gives those since they were last taken.
void collect_warnings(void);
const char *take_warnings(void);

#define POINT(x, y, z) ((const float[]){x, y, z})
