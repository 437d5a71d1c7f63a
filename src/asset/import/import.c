#include "asset/import/import.h"

#include "base/hash.h"
#include "io/file.h"
#include "io/path_written.h"

bool import_warn(Import *import, char *text) {
    if (text && ARRAY_PUSH(import->warnings, text)) {
        return true;
    }
    free(text);
    return false;
}

static char *side_file_read(const char *path, const char *name, size_t *size, uint64_t *hash) {
    char *full_path = path_written(path, name);
    bool exists = full_path && path_require_file(full_path);
    char *contents = exists ? file_read(full_path, size) : NULL;
    *hash = contents ? hash_bytes(HASH_START, contents, *size) : 0;
    free(full_path);
    return contents;
}

char *import_side_file(Import *import, const char *path, const char *name, size_t *size) {
    SideFile file = {.name = text_copy(name)};
    char *contents = side_file_read(path, name, size, &file.hash);
    if (file.name && ARRAY_PUSH(import->side_files, file)) {
        return contents;
    }
    free(file.name);
    free(contents);
    return NULL;
}

bool import_is_current(const Import *import, const char *path) {
    for (uint32_t i = 0; i < import->side_files.count; i++) {
        size_t size = 0;
        uint64_t hash = 0;
        free(side_file_read(path, import->side_files.items[i].name, &size, &hash));
        if (hash != import->side_files.items[i].hash) {
            return false;
        }
    }
    return true;
}

void import_free(Import *import) {
    model_free(import->model);
    for (uint32_t i = 0; i < import->warnings.count; i++) {
        free(import->warnings.items[i]);
    }
    for (uint32_t i = 0; i < import->side_files.count; i++) {
        free(import->side_files.items[i].name);
    }
    free(import->warnings.items);
    free(import->side_files.items);
    *import = (Import){0};
}
