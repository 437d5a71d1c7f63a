// The container: JSON, buffers and images in, and one GLB out.
#include "asset/import/gltf.h"

#include <ctype.h>
#include <string.h>

enum {
    GLB_MAGIC = 0x46546C67,
    GLB_JSON = 0x4E4F534A,
    GLB_BINARY = 0x004E4942,
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    JSON_DEPTH = 128
};

typedef struct Chunk {
    const char *data;
    size_t size;
} Chunk;

static uint32_t word_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool split_glb(Chunk file, Chunk *json, Chunk *binary) {
    if (file.size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE) {
        return FAIL("it is cut short inside its header");
    }
    if (word_at(file.data + 4) != 2) {
        return FAIL("it is GLB version %u: save it as glTF 2.0", word_at(file.data + 4));
    }
    for (size_t at = GLB_HEADER_SIZE; !binary->data && at + CHUNK_HEADER_SIZE <= file.size;) {
        uint32_t type = word_at(file.data + at + 4);
        Chunk chunk = {file.data + at + CHUNK_HEADER_SIZE, word_at(file.data + at)};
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

static bool parse_json(Gltf *gltf, Chunk text) {
    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0) {
        text = (Chunk){text.data + 3, text.size - 3};
    }
    json_tokener *tokener = json_tokener_new_ex(JSON_DEPTH);
    gltf->root = json_tokener_parse_ex(tokener, text.data, (int)text.size);
    enum json_tokener_error error = json_tokener_get_error(tokener);
    size_t line = 1, end = MIN(json_tokener_get_parse_end(tokener), text.size);
    json_tokener_free(tokener);
    if (gltf->root) {
        return true;
    }
    for (size_t i = 0; i < end; i++) {
        line += text.data[i] == '\n';
    }
    return FAIL("line %zu of its JSON: %s", line,
                error == json_tokener_continue ? "it is cut short" : json_tokener_error_desc(error));
}

static bool extension_is_supported(const char *name) {
    // Materials and lights beyond the base colour change nothing that is drawn.
    static const char *const prefixes[] = {"KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_",
                                           "KHR_lights_punctual"};
    for (size_t i = 0; name && i < COUNT_OF(prefixes); i++) {
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_support(const Gltf *gltf) {
    const char *version = json_object_get_string(gltf_get(gltf_get(gltf->root, "asset"), "version"));
    if (!version) {
        return FAIL("it is JSON, but not glTF: it has no asset.version");
    }
    if (version[0] != '2') {
        return FAIL("it is glTF %.20s: save it as glTF 2.0", version);
    }
    json_object *required = gltf_get(gltf->root, "extensionsRequired");
    for (uint32_t i = 0; i < gltf_length(required); i++) {
        const char *name = json_object_get_string(gltf_at(required, i));
        if (!extension_is_supported(name)) {
            return FAIL("it requires %s, which is not supported: export it without that extension",
                        name ? name : "null");
        }
    }
    return true;
}

static char *percent_decode(const char *uri) {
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

static bool is_data_uri(const char *uri) {
    return strncmp(uri, "data:", strlen("data:")) == 0;
}

static bool data_uri_decode(const char *uri, Bytes *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = strstr(uri, ";base64,");
    if (!text) {
        return FAIL("its data is not base64");
    }
    *bytes = (Bytes){.data = allocate(strlen(text), 1)};
    uint32_t bits = 0, bit_count = 0;
    for (text += strlen(";base64,"); bytes->data && *text && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (digit) {
            bits = bits << 6 | (uint32_t)(digit - digits);
            bit_count += 6;
        } else if (!isspace((unsigned char)*text)) {
            return FAIL("its base64 data is damaged");
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes->data[bytes->size++] = (char)(bits >> bit_count);
        }
    }
    return bytes->data != NULL;
}

static bool buffer_load(Import *import, const char *path, const char *uri, Chunk binary, Bytes *bytes) {
    if (!uri) {
        if (!binary.data) {
            return FAIL("it has no uri, and there is no binary chunk: the file may be cut short");
        }
        *bytes = (Bytes){allocate(binary.size, 1), binary.size};
        return bytes->data && memcpy(bytes->data, binary.data, binary.size);
    }
    if (is_data_uri(uri)) {
        return data_uri_decode(uri, bytes);
    }
    char *name = percent_decode(uri);
    bytes->data = name ? import_side_file(import, path, name, &bytes->size) : NULL;
    free(name);
    return bytes->data != NULL;
}

static bool load_buffers(Gltf *gltf, Import *import, const char *path, Chunk binary) {
    json_object *buffers = gltf_get(gltf->root, "buffers");
    bool ok = ARRAY_RESERVE(gltf->buffers, gltf_length(buffers));
    for (uint32_t i = 0; ok && i < gltf_length(buffers); i++) {
        Bytes *bytes = &gltf->buffers.items[gltf->buffers.count++];
        ok = buffer_load(import, path, gltf_text(gltf_at(buffers, i), "uri"), binary, bytes) ||
             FAIL_IN("buffers[%u]", i);
    }
    return ok;
}

static bool image_normalise(Gltf *gltf, json_object *image) {
    const char *uri = gltf_text(image, "uri");
    if (uri && !is_data_uri(uri)) {
        char *name = percent_decode(uri);
        bool decoded = name != NULL;
        gltf_set(image, "uri", decoded ? json_object_new_string(name) : NULL);
        free(name);
        return decoded;
    }
    Bytes bytes = {0};
    bool is_decoded = uri != NULL;
    bool ok =
        (is_decoded ? data_uri_decode(uri, &bytes) : gltf_read_view(gltf, gltf_get(image, "bufferView"), &bytes)) &&
        gltf_write_view(gltf, bytes, image);
    free(is_decoded ? bytes.data : NULL);
    gltf_set(image, "uri", NULL);
    gltf_set(image, "mimeType", json_object_new_string("image/png")); // Assimp needs one; decoding goes by content
    return ok;
}

static bool normalise_images(Gltf *gltf) {
    json_object *images = gltf_get(gltf->root, "images");
    for (uint32_t i = 0; i < gltf_length(images); i++) {
        if (!image_normalise(gltf, gltf_at(images, i))) {
            return FAIL_IN("images[%u]", i);
        }
    }
    return true;
}

static char *put_chunk(char *at, uint32_t type, Chunk chunk, char padding) {
    uint32_t header[] = {round_up((uint32_t)chunk.size, 4), type};
    memcpy(at, header, sizeof header);
    memset(at + sizeof header, padding, header[0]);
    memcpy(at + sizeof header, chunk.data, chunk.size);
    return at + sizeof header + header[0];
}

static bool write_glb(Gltf *gltf) {
    if (!ARRAY_PUSH(gltf->binary, '\0')) { // a buffer may not be empty
        return false;
    }
    json_object *buffers = json_tokener_parse("[{}]");
    gltf_set(gltf_at(buffers, 0), "byteLength", json_object_new_int64(gltf->binary.count));
    gltf_set(gltf->root, "buffers", buffers);
    gltf_set(gltf->root, "bufferViews", json_object_get(gltf->views));
    gltf_set(gltf->root, "accessors", json_object_get(gltf->accessors));
    gltf_set(gltf->root, "asset", json_tokener_parse("{\"version\": \"2.0\"}"));
    gltf_set(gltf->root, "extensionsRequired", NULL);
    Chunk json = {0};
    json.data = json_object_to_json_string_length(gltf->root, JSON_C_TO_STRING_PLAIN, &json.size);
    char *glb = allocate(GLB_HEADER_SIZE + 2 * (CHUNK_HEADER_SIZE + 3) + json.size + gltf->binary.count, 1);
    gltf->glb.data = glb;
    if (!glb || !json.data) {
        return FAIL("out of memory");
    }
    char *end = put_chunk(glb + GLB_HEADER_SIZE, GLB_JSON, json, ' ');
    end = put_chunk(end, GLB_BINARY, (Chunk){gltf->binary.items, gltf->binary.count}, '\0');
    gltf->glb.size = (size_t)(end - glb);
    memcpy(glb, (uint32_t[]){GLB_MAGIC, 2, (uint32_t)gltf->glb.size}, GLB_HEADER_SIZE);
    return true;
}

bool gltf_normalise(Gltf *gltf, Import *import, const char *path, const char *contents, size_t size) {
    *gltf = (Gltf){.accessors = json_object_new_array(), .views = json_object_new_array()};
    Chunk file = {contents, size}, json = {0}, binary = {0};
    bool is_glb = size >= 4 && word_at(contents) == GLB_MAGIC;
    return (!is_glb || split_glb(file, &json, &binary)) && parse_json(gltf, is_glb ? json : file) &&
           check_support(gltf) && load_buffers(gltf, import, path, binary) && normalise_images(gltf) &&
           gltf_normalise_meshes(gltf) && gltf_normalise_nodes(gltf) && gltf_normalise_clips(gltf) && write_glb(gltf);
}

void gltf_free(Gltf *gltf) {
    for (uint32_t i = 0; i < gltf->buffers.count; i++) {
        free(gltf->buffers.items[i].data);
    }
    json_object_put(gltf->root);
    json_object_put(gltf->old_nodes);
    json_object_put(gltf->accessors);
    json_object_put(gltf->views);
    free(gltf->buffers.items);
    free(gltf->nodes.items);
    free(gltf->clip_durations.items);
    free(gltf->binary.items);
    free(gltf->glb.data);
}
