// Writes small glTF and GLB files, and poses the models loaded from them.
#include "tests/asset/gltf_writer.h"

#include "asset/import/load.h"
#include "asset/model/pose.h"
#include "base/memory.h"
#include "io/file.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <string.h>

void writer_add(GltfWriter *writer, const char *type, int component, const char *extra, const void *data, size_t size) {
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t element_size = width * (component == FLOAT ? 4 : component >= SHORT ? 2 : 1);
    const char *comma = writer->count > 0 ? "," : "";
    size_t used = strlen(writer->accessors);
    snprintf(writer->accessors + used, WRITER_CAPACITY - used,
             "%s{'bufferView':%d,'type':'%s','componentType':%d,'count':%zu%s}", comma, writer->count++, type,
             component, size / element_size, extra);
    used = strlen(writer->views);
    snprintf(writer->views + used, WRITER_CAPACITY - used, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", comma,
             writer->size, size);
    assert_true(writer->size + size <= WRITER_CAPACITY);
    memcpy(writer->binary + writer->size, data, size);
    writer->size += round_up((uint32_t)size, 4);
}

GltfWriter writer_with_triangle(void) {
    GltfWriter writer = {0};
    ADD_FLOATS(&writer, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return writer;
}

static void save_glb(const GltfWriter *writer, const char *path, const char *json) {
    uint32_t json_size = round_up((uint32_t)strlen(json), 4), binary_size = (uint32_t)writer->size;
    uint32_t header[] = {0x46546C67, 2, 28 + json_size + binary_size, json_size, 0x4E4F534A};
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fwrite(header, sizeof header, 1, file);
    fprintf(file, "%-*s", (int)json_size, json);
    fwrite((uint32_t[]){binary_size, 0x004E4942}, 4, 2, file);
    fwrite(writer->binary, 1, binary_size, file);
    assert_int_equal(fclose(file), 0);
}

const char *writer_save(const GltfWriter *writer, const char *name, const char *body) {
    bool is_glb = strstr(name, ".glb") != NULL;
    const char *path = scratch_path(name);
    char *json =
        text_format("{'asset':{'version':'2.0'},'accessors':[%s],'bufferViews':[%s],\n"
                    "'buffers':[{'byteLength':%zu%s}],%s}",
                    writer->accessors, writer->views, writer->size, is_glb ? "" : ",'uri':'the%20buffer.bin'", body);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    if (is_glb) {
        save_glb(writer, path, json);
    } else {
        assert_ok(file_write(path, json, strlen(json)));
        assert_ok(file_write(scratch_path("the buffer.bin"), writer->binary, writer->size));
    }
    free(json);
    return path;
}

Model *writer_load(const GltfWriter *writer, const char *body) {
    Model *model = model_load(writer_save(writer, "model.glb", body));
    assert_ok(model != NULL);
    return model;
}

uint32_t node_named(const Model *model, const char *name) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (strcmp(model->nodes[i].name, name) == 0) {
            return i;
        }
    }
    fail_msg("there is no node \"%s\"", name);
    return 0;
}

static Affine *worlds_at(const Model *model, int32_t clip, float time) {
    Transform *locals = NEW(Transform, model->node_count);
    Affine *worlds = NEW(Affine, model->node_count);
    model_sample(model, clip, time, locals);
    model_compose(model, locals, worlds);
    free(locals);
    return worlds;
}

Affine world_at(const Model *model, int32_t clip, float time, const char *node) {
    Affine *worlds = worlds_at(model, clip, time), world = worlds[node_named(model, node)];
    free(worlds);
    return world;
}

void assert_bounds(const Model *model, int32_t clip, float time, const float low[3], const float high[3]) {
    Affine *worlds = worlds_at(model, clip, time);
    float actual_low[3], actual_high[3];
    assert_true(model_bounds(model, worlds, NULL, actual_low, actual_high));
    free(worlds);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(actual_low[axis], low[axis], 1e-4);
        assert_near(actual_high[axis], high[axis], 1e-4);
    }
}

void check_floats(const float *actual, const float *expected, size_t count, const char *file, int line) {
    for (size_t i = 0; i < count; i++) {
        check_between(actual[i], expected[i] - 1e-4, expected[i] + 1e-4, "an element", file, line);
    }
}

static char warnings[WRITER_CAPACITY];

static void add_warning(keel_log_level level, const char *message, void *user) {
    (void)level;
    (void)user;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

void collect_warnings(void) {
    keel_set_log(add_warning, NULL);
}

const char *take_warnings(void) {
    static char taken[sizeof warnings];
    memcpy(taken, warnings, sizeof taken);
    warnings[0] = '\0';
    return taken;
}
