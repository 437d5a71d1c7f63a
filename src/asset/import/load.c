// Takes a model from the cache, or else detects the file's format, runs its importer and caches the result.
#include "asset/import/load.h"

#include "asset/import/import.h"
#include "base/ascii.h"
#include "base/hash.h"
#include "io/file.h"
#include "io/path_written.h"
#include "platform/cache_folder.h"
#include "platform/platform.h"

// Raise this whenever the same file would give another result, so that caches are renewed.
enum { IMPORTER_VERSION = 71 };
enum { FBX_VERSION_OFFSET = 23, OLDEST_FBX = 7100, GLB_JSON_OFFSET = 20 };

static const uint64_t cache_limit = UINT64_C(1) << 30; // bytes

typedef struct ModelFile {
    const char *path;
    char *contents;
    size_t size;
    ModelFormat format;
} ModelFile;

static bool fbx_version_check(unsigned long version) {
    return version >= OLDEST_FBX ||
           FAIL("it is FBX version %lu, which is too old: export it as FBX 2011 or later, or as glTF", version);
}

// OBJ has no mark of its own, so this looks for a line that gives a vertex.
static bool is_obj(const char *text) {
    for (; *text; text += strcspn(text, "\r\n"), text += strspn(text, " \t\r\n")) {
        if (text[0] == 'v' && strspn(text + 1, " \t") > 0 &&
            strspn(text + 1 + strspn(text + 1, " \t"), "0123456789+-.") > 0) {
            return true;
        }
    }
    return false;
}

static bool detect_format(const char *contents, size_t size, ModelFormat *format) {
    if (size == 0) {
        return FAIL("the file is empty");
    }
    const char *text = contents + (starts_with(contents, "\xEF\xBB\xBF") ? 3 : 0);
    text += strspn(text, " \t\r\n");
    if (starts_with(contents, "glTF") || text[0] == '{') {
        *format = FORMAT_GLTF;
        return true;
    }
    if (text[0] == '<' && strstr(text, "<COLLADA")) {
        *format = FORMAT_COLLADA;
        return true;
    }
    if (starts_with(text, "HIERARCHY")) {
        *format = FORMAT_BVH;
        return true;
    }
    *format = FORMAT_FBX;
    if (starts_with(contents, "Kaydara FBX Binary")) {
        uint32_t version = 0;
        return (size >= FBX_VERSION_OFFSET + sizeof version || FAIL("it is cut short inside its header")) &&
               memcpy(&version, contents + FBX_VERSION_OFFSET, sizeof version) && fbx_version_check(version);
    }
    const char *version = strstr(text, "FBXVersion:");
    if (version) {
        return fbx_version_check(strtoul(version + strlen("FBXVersion:"), NULL, 10));
    }
    if (starts_with(contents, "INTERQUAKEMODEL")) {
        return FAIL("it is IQM, whose bones cannot be imported: convert it to glTF");
    }
    if (starts_with(text, "version https://git-lfs")) {
        return FAIL("it is only a Git LFS pointer: fetch the model with `git lfs pull`");
    }
    *format = FORMAT_OBJ;
    return is_obj(text) || FAIL("it is not a glTF, GLB, FBX, COLLADA or OBJ model, nor a BVH capture");
}

// Side files are known only after an import, so they are listed inside the entry and are no part of its key.
static char *cache_entry_path(const ModelFile *file) {
    uint64_t parts[] = {IMPORTER_VERSION, assimp_version(), hash_checksum(file->contents, file->size)};
    return platform_cache_path("models", HASH_VALUE(HASH_START, parts), "model");
}

static bool load_cached(Import *import, const ModelFile *file, const char *entry) {
    size_t size = 0;
    char *bytes = entry && platform_is_file(entry) ? file_peek(entry, &size) : NULL;
    bool ok = bytes && import_deserialise(import, bytes, size) && import_is_current(import, file->path);
    free(bytes);
    if (ok) {
        cache_folder_note_use(entry);
    } else {
        import_free(import);
    }
    return ok;
}

static char *import_job(const ModelFile *file, size_t *size) {
    Import import = {.model = NEW(Model, 1), .path = file->path};
    bool ok = import.model &&
              (file->format == FORMAT_GLTF ? gltf_import(&import, file->contents, file->size)
                                           : assimp_import(&import, file->format, file->contents, file->size));
    char *bytes = ok ? import_serialise(&import, size) : NULL;
    import_free(&import);
    return bytes;
}

char *model_import_job(const char *path, char *contents, size_t contents_size, size_t *size) {
    ModelFile file = {.path = path, .contents = contents, .size = contents_size};
    return detect_format(contents, contents_size, &file.format) ? import_job(&file, size) : NULL;
}

// A GLB's JSON follows its header, and ends at a zero byte if not before.
static bool names_draco(const ModelFile *file) {
    size_t start = starts_with(file->contents, "glTF") ? MIN(GLB_JSON_OFFSET, file->size) : 0;
    return strstr(file->contents + start, "KHR_draco_mesh_compression") != NULL;
}

// Assimp and Draco can crash or hang on a damaged file, so they run in a child process.
static char *run_importer(ModelFile *file, size_t *size) {
    unsigned seconds = IMPORT_SECONDS + (unsigned)(file->size / IMPORT_BYTES_PER_SECOND);
    if (file->format == FORMAT_GLTF && !names_draco(file)) {
        return import_job(file, size);
    }
    const char *name = "the file may be damaged: its importer";
    char *program = platform_helper_path("keel-importer");
    const HelperCall call = {program, file->path, file->contents, file->size};
    char *bytes = platform_run_helper(name, &call, seconds, size);
    free(program);
    return bytes;
}

void model_cache_write(const char *entry, const char *bytes, size_t size, uint64_t limit) {
    if (entry && !platform_is_special_file(entry)) {
        (void)file_write(entry, bytes, size); // a cache that cannot be written only costs time
        cache_folder_trim(entry, limit);
    }
}

// A new import is read back from its cache entry's bytes, so that the first load and later ones give the same model.
static bool load_uncached(Import *import, ModelFile *file, const char *entry) {
    size_t size = 0;
    char *bytes = detect_format(file->contents, file->size, &file->format) ? run_importer(file, &size) : NULL;
    bool ok = bytes && import_deserialise(import, bytes, size);
    if (ok) {
        model_cache_write(entry, bytes, size, cache_limit);
    }
    free(bytes);
    return ok;
}

// A model may name thousands of files, so each is looked for only among those that were listed before this model's.
static bool list_side_files(const Import *import, const char *path, TextList *files) {
    uint32_t earlier = files ? files->count : 0;
    bool ok = true;
    for (uint32_t i = 0; ok && files && i < import->side_files.count; i++) {
        char *side = path_written(path, import->side_files.items[i].name);
        ok = side && (text_list_has(&(TextList){.items = files->items, .count = earlier}, side) ||
                      text_list_take(files, text_copy(side)));
        free(side);
    }
    return ok;
}

uint32_t model_importer_version(void) {
    return IMPORTER_VERSION;
}

Model *model_load_embedded(const EmbeddedFile *file) {
    Import import = {.model = NEW(Model, 1), .path = file->name};
    Model *model = import.model && gltf_import(&import, file->data, file->size) ? import.model : NULL;
    import.model = model ? NULL : import.model;
    import_free(&import);
    return model;
}

Model *model_load(const char *path) {
    return model_load_tracked(path, NULL);
}

Model *model_load_tracked(const char *path, TextList *files) {
    ModelFile file = {.path = path};
    file.contents = !files || text_list_add(files, path) ? file_read(path, &file.size) : NULL;
    if (!file.contents) {
        return NULL;
    }
    char *entry = cache_entry_path(&file);
    Import import = {0};
    Model *model = NULL;
    bool ok = load_cached(&import, &file, entry) || load_uncached(&import, &file, entry) || FAIL_IN("%s", path);
    if (ok && list_side_files(&import, path, files)) {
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
