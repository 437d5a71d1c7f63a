// Loading a model: from the cache, or else by importing it in a child process.
#include "asset/model/model.h"

#include "asset/import/import.h"
#include "asset/model/track.h"
#include "base/hash.h"
#include "io/file.h"
#include "io/path_written.h"
#include "platform/platform.h"

#include <assimp/version.h>
#include <inttypes.h>
#include <string.h>

enum { IMPORT_SECONDS = 30, IMPORT_BYTES_A_SECOND = 1 << 20 };

typedef struct ModelFile {
    const char *path;
    char *contents;
    size_t size;
} ModelFile;

// Side files are only known after an import, so the entry lists them rather than its name.
static char *cache_entry_path(const ModelFile *file) {
    char *versions =
        text_format("%d %u.%u.%u", IMPORTER_VERSION, aiGetVersionMajor(), aiGetVersionMinor(), aiGetVersionPatch());
    uint64_t key = versions ? hash_bytes(hash_text(HASH_START, versions), file->contents, file->size) : 0;
    char *folder = platform_cache_folder("models");
    char *path = versions && folder ? text_format("%s/%016" PRIx64 ".model", folder, key) : NULL;
    free(versions);
    free(folder);
    return path;
}

static bool load_cached(Import *import, const ModelFile *file, const char *entry) {
    size_t size = 0;
    char *bytes = entry && platform_is_file(entry) ? file_read(entry, &size) : NULL;
    bool ok = bytes && import_unpack(import, bytes, size) && import_is_current(import, file->path);
    free(bytes);
    if (!ok) {
        import_free(import);
    }
    return ok;
}

static char *import_job(void *user, size_t *size) {
    ModelFile *file = user;
    Import import = {0};
    char *bytes = import_run(&import, file->path, file->contents, file->size) ? import_pack(&import, size) : NULL;
    import_free(&import);
    return bytes;
}

static bool load_afresh(Import *import, ModelFile *file, const char *entry) {
    size_t size = 0;
    unsigned seconds = IMPORT_SECONDS + (unsigned)(file->size / IMPORT_BYTES_A_SECOND);
    char *bytes = platform_run_isolated("the file may be damaged: its importer", import_job, file, seconds, &size);
    bool ok = bytes && import_unpack(import, bytes, size);
    if (ok && entry && !platform_is_special_file(entry)) {
        (void)file_write(entry, bytes, size); // a cache that cannot be written only costs time
    }
    free(bytes);
    return ok;
}

static bool note_side_files(const Import *import, const char *path, PathList *files) {
    bool ok = true;
    for (uint32_t i = 0; ok && files && i < import->side_files.count; i++) {
        char *side = path_written(path, import->side_files.items[i].name);
        ok = side && path_list_add(files, side);
        free(side);
    }
    return ok;
}

Model *model_load(const char *path) {
    return model_load_noting(path, NULL);
}

Model *model_load_noting(const char *path, PathList *files) {
    ModelFile file = {.path = path};
    file.contents = !files || path_list_add(files, path) ? file_read(path, &file.size) : NULL;
    if (!file.contents) {
        return NULL;
    }
    char *entry = cache_entry_path(&file);
    Import import = {0};
    Model *model = NULL;
    bool ok = load_cached(&import, &file, entry) || load_afresh(&import, &file, entry) || FAIL_IN("%s", path);
    if (ok && note_side_files(&import, path, files)) {
        for (uint32_t i = 0; i < import.warnings.count; i++) {
            log_warning("%s: %s", path, import.warnings.items[i]);
        }
        model = import.model;
        import.model = NULL;
    }
    import_free(&import);
    free(entry);
    free(file.contents);
    return model;
}

ModelClip *model_add_clip(Model *model, char *name) {
    uint32_t capacity = model->clip_count;
    if (!name || !array_reserve(&model->clips, &capacity, (size_t)model->clip_count + 1, sizeof *model->clips)) {
        free(name);
        return NULL;
    }
    model->clips[model->clip_count] = (ModelClip){.name = name};
    return &model->clips[model->clip_count++];
}

void model_free(Model *model) {
    if (!model) {
        return;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        free(model->nodes[i].name);
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        free(model->meshes[i].vertices);
        free(model->meshes[i].indices);
    }
    for (uint32_t i = 0; i < model->image_count; i++) {
        free(model->images[i].pixels);
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        clip_free_channels(&model->clips[i]);
        free(model->clips[i].name);
    }
    free(model->nodes);
    free(model->bindings);
    free(model->meshes);
    free(model->materials);
    free(model->images);
    free(model->clips);
    free(model);
}
