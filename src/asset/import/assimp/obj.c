// Serves an OBJ file and its material libraries to Assimp, so that the cache learns which files were read.
#include "asset/import/assimp/assimp_internal.h"
#include "base/path.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <string.h>

// Assimp asks for the second when the library that the file names is missing.
static const char MODEL_NAME[] = "keel model.obj", FALLBACK_NAME[] = "keel model.mtl";

typedef struct Server {
    Conversion *conversion;
    Bytes model;
    char *missing; // the first library that was not found
    bool has_library;
} Server;

typedef struct OpenFile {
    struct aiFile calls;
    Bytes bytes;
    size_t at;
    char *owned;
} OpenFile;

static size_t served_read(struct aiFile *handle, char *out, size_t size, size_t count) {
    OpenFile *file = (OpenFile *)handle;
    count = size > 0 ? MIN(count, (file->bytes.size - file->at) / size) : 0;
    memcpy(out, file->bytes.data + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t served_tell(struct aiFile *handle) {
    return ((const OpenFile *)handle)->at;
}

static size_t served_size(struct aiFile *handle) {
    return ((const OpenFile *)handle)->bytes.size;
}

static enum aiReturn served_seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    OpenFile *file = (OpenFile *)handle;
    size_t at = offset + (origin == aiOrigin_CUR ? file->at : origin == aiOrigin_END ? file->bytes.size : 0);
    file->at = MIN(at, file->bytes.size);
    return at == file->at ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static char *read_library(Server *server, const char *asked, size_t *size) {
    Import *import = server->conversion->import;
    const char *own = path_name(import->path), *dot = strrchr(own, '.');
    char *name = strcmp(path_name(asked), FALLBACK_NAME) == 0
                     ? text_format("%.*s.mtl", (int)(dot ? (size_t)(dot - own) : strlen(own)), own)
                     : text_copy(asked);
    char *bytes = name ? import_side_file(import, name, size) : NULL;
    if (!bytes && !server->missing) {
        server->missing = text_sanitise(asked);
    }
    server->has_library |= bytes != NULL;
    server->conversion->is_from_pbr_blender |= bytes && is_pbr_blender(bytes);
    ByteWriter repaired = {0};
    bool ok = bytes && mtl_repair(bytes, server->conversion->is_from_pbr_blender, &repaired);
    free(bytes);
    free(name);
    if (!ok) {
        free(repaired.bytes.items);
        return NULL;
    }
    *size = repaired.bytes.count;
    return repaired.bytes.items;
}

static struct aiFile *served_open(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    Server *server = (Server *)system->UserData;
    OpenFile opened = {.calls = {.ReadProc = served_read,
                                 .TellProc = served_tell,
                                 .FileSizeProc = served_size,
                                 .SeekProc = served_seek},
                       .bytes = server->model};
    if (strcmp(name, MODEL_NAME) != 0) {
        opened.bytes.data = opened.owned = read_library(server, name, &opened.bytes.size);
    }
    OpenFile *file = opened.bytes.data ? NEW(OpenFile, 1) : NULL;
    if (!file) {
        free(opened.owned);
        return NULL;
    }
    *file = opened;
    return &file->calls;
}

static void served_close(struct aiFileIO *system, struct aiFile *handle) {
    (void)system;
    free(((OpenFile *)handle)->owned);
    free(handle);
}

const struct aiScene *obj_read(Conversion *conversion, Bytes file, unsigned steps,
                               const struct aiPropertyStore *settings) {
    Server server = {.conversion = conversion, .model = file};
    struct aiFileIO system = {served_open, served_close, (aiUserData)&server};
    conversion->is_from_pbr_blender = is_pbr_blender(file.data);
    const struct aiScene *scene = aiImportFileExWithProperties(MODEL_NAME, steps, &system, settings);
    if (server.missing && !server.has_library) {
        (void)IMPORT_WARN(conversion->import, "the material library \"%s\" is missing, so its materials are plain grey",
                          server.missing);
    }
    free(server.missing);
    return scene;
}
