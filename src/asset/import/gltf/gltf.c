// Reads the container (GLB chunks, JSON, buffers and embedded images), and runs the other steps.
#include "asset/import/gltf/gltf_internal.h"
#include "base/ascii.h"
#include "io/text.h"

#include <ctype.h>

enum {
    GLB_MAGIC = 0x46546C67,
    GLB_JSON = 0x4E4F534A,
    GLB_BINARY = 0x004E4942,
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    JSON_DEPTH = 128
};

static uint32_t word_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool split_glb(Bytes file, Bytes *json, Bytes *binary) {
    if (file.size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE) {
        return FAIL("it is cut short inside its header");
    }
    if (word_at(file.data + 4) != 2) {
        return FAIL("it is GLB version %u: save it as glTF 2.0", word_at(file.data + 4));
    }
    for (size_t at = GLB_HEADER_SIZE; !binary->data && at + CHUNK_HEADER_SIZE <= file.size;) {
        uint32_t type = word_at(file.data + at + 4);
        Bytes chunk = {file.data + at + CHUNK_HEADER_SIZE, word_at(file.data + at)};
        at += CHUNK_HEADER_SIZE + chunk.size;
        if (at > file.size) {
            return FAIL("it is cut short: it has %zu bytes, and needs at least %zu", file.size, at);
        }
        if (type == GLB_JSON) {
            *json = chunk;
        } else if (type == GLB_BINARY) {
            *binary = chunk;
        }
    }
    return json->data || FAIL("it has no JSON chunk");
}

static bool parse_json(Gltf *gltf, Bytes text) {
    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0) {
        text = (Bytes){text.data + 3, text.size - 3};
    }
    if (!gltf_count_text(gltf, text)) {
        return false;
    }
    json_tokener *tokener = json_tokener_new_ex(JSON_DEPTH);
    if (!tokener) {
        return FAIL("out of memory");
    }
    gltf->root = json_tokener_parse_ex(tokener, text.data, (int)text.size);
    enum json_tokener_error error = json_tokener_get_error(tokener);
    const char *end = text.data + MIN(json_tokener_get_parse_end(tokener), text.size);
    json_tokener_free(tokener);
    return gltf->root || FAIL("line %zu of its JSON: %s", text_place(text.data, end).line,
                              error == json_tokener_continue ? "it is cut short" : json_tokener_error_desc(error));
}

static bool check_version(const Gltf *gltf) {
    const char *version = json_object_get_string(gltf_get(gltf_get(gltf->root, "asset"), "version"));
    if (!version) {
        return FAIL("it is JSON, but not glTF: it has no asset.version");
    }
    if (version[0] != '2') {
        return FAIL("it is glTF %.20s: save it as glTF 2.0", version);
    }
    return true;
}

static bool data_uri_decode(Gltf *gltf, const char *uri, Bytes *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = strstr(uri, ";base64,");
    if (!text) {
        return FAIL("its data is not base64");
    }
    char *data = GLTF_NEW(gltf, char, strlen(text));
    *bytes = (Bytes){.data = data};
    uint32_t bits = 0, bit_count = 0;
    for (text += strlen(";base64,"); data && *text && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (digit) {
            bits = bits << 6 | (uint32_t)(digit - digits);
            bit_count += 6;
        } else if (!isspace((unsigned char)*text)) {
            return FAIL("its base64 data is damaged");
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            data[bytes->size++] = (char)(bits >> bit_count);
        }
    }
    return data != NULL;
}

static bool buffer_load(Gltf *gltf, const char *uri, Bytes binary, Bytes *bytes) {
    if (!uri) {
        *bytes = binary;
        return binary.data || FAIL("it has no uri, and there is no binary chunk: the file may be cut short");
    }
    if (starts_with(uri, "data:")) {
        return data_uri_decode(gltf, uri, bytes);
    }
    char *name = gltf_uri_to_path(uri), *data = name ? import_side_file(gltf->import, name, &bytes->size) : NULL;
    free(name);
    if (!data || !ARRAY_PUSH(gltf->kept, data)) {
        free(data);
        return false;
    }
    bytes->data = data;
    gltf->input_size += bytes->size;
    return true;
}

static bool load_buffers(Gltf *gltf, Bytes binary) {
    json_object *buffers = gltf_get(gltf->root, "buffers");
    bool ok = (gltf->buffers = GLTF_NEW(gltf, Bytes, gltf_length(buffers))) != NULL;
    for (uint32_t i = 0; ok && i < gltf_length(buffers); i++) {
        // A fallback holds what the compressed views unpack to, and need not exist.
        json_object *meshopt = gltf_extension(gltf_at(buffers, i), "EXT_meshopt_compression");
        ok = json_object_get_boolean(gltf_get(meshopt, "fallback")) ||
             buffer_load(gltf, gltf_text(gltf_at(buffers, i), "uri"), binary, &gltf->buffers[i]) ||
             FAIL_IN("buffers[%u]", i);
    }
    return ok;
}

static bool load_embedded_images(Gltf *gltf) {
    json_object *images = gltf_get(gltf->root, "images");
    bool ok = (gltf->images = GLTF_NEW(gltf, Bytes, gltf_length(images))) != NULL;
    for (uint32_t i = 0; ok && i < gltf_length(images); i++) {
        const char *uri = gltf_text(gltf_at(images, i), "uri");
        ok = (uri ? !starts_with(uri, "data:") || data_uri_decode(gltf, uri, &gltf->images[i])
                  : gltf_read_view(gltf, gltf_get(gltf_at(images, i), "bufferView"), &gltf->images[i])) ||
             FAIL_IN("images[%u]", i);
    }
    return ok;
}

bool gltf_import(Import *import, const char *contents, size_t size) {
    Gltf gltf = {.import = import, .input_size = size};
    Bytes file = {contents, size}, json = {0}, binary = {0};
    bool is_glb = size >= 4 && word_at(contents) == GLB_MAGIC;
    import->model->upright[3] = 1; // glTF is always y up
    bool ok = (!is_glb || split_glb(file, &json, &binary)) && parse_json(&gltf, is_glb ? json : file) &&
              check_version(&gltf) && gltf_check_extensions(&gltf) && load_buffers(&gltf, binary) &&
              gltf_unpack_views(&gltf) && load_embedded_images(&gltf) && gltf_count_accessors(&gltf) &&
              gltf_read_nodes(&gltf) && gltf_read_vrm_humanoid(&gltf) && gltf_count_instances(&gltf) &&
              gltf_read_lights_and_cameras(&gltf) && gltf_read_vrm_springs(&gltf) && gltf_read_morphs(&gltf) &&
              gltf_read_clips(&gltf) && gltf_read_primitives(&gltf) && gltf_instance_meshes(&gltf) &&
              import_finish_materials(import) && model_make_names_unique(import->model, gltf.file_indices);
    json_object_put(gltf.root);
    gltf_release(&gltf.kept);
    gltf_release(&gltf.scratch);
    return ok;
}
