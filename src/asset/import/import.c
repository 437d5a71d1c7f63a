// An import's warnings, memory limit and side files.
#include "asset/import/import.h"

#include "base/hash.h"
#include "base/limits.h"
#include "io/file.h"
#include "io/path_written.h"
#include "platform/platform.h"

#include <json_object.h>

enum { MAX_IMPORT_GIB = 4, MAX_PLACED_VERTICES = 1 << 30 };

bool import_warn_unbound(Import *import, const ModelClip *clip, uint32_t count) {
    return count == 0 || IMPORT_WARN(import, "clip \"%s\": %u of its channels move nodes that are not in the scene",
                                     clip->name, count);
}

bool import_check_node_count(size_t count) {
    return count <= MAX_MODEL_NODES || FAIL("it has more than the limit of %d nodes", MAX_MODEL_NODES);
}

bool import_charge(Import *import, size_t count, size_t size) {
    if (count > (((uint64_t)MAX_IMPORT_GIB << 30) - import->bytes_charged) / size) {
        return FAIL("the model needs more than the limit of %d GiB to import", MAX_IMPORT_GIB);
    }
    import->bytes_charged += count * size;
    return true;
}

bool import_place_vertices(Import *import, size_t instances, size_t vertices) {
    if (vertices > 0 && instances > (MAX_PLACED_VERTICES - import->vertices_placed) / vertices) {
        return FAIL("the model's instances have more than the limit of %d vertices in all", MAX_PLACED_VERTICES);
    }
    import->vertices_placed += instances * vertices;
    return true;
}

static char *side_file_read(const char *path, size_t *size, uint64_t *hash) {
    char *contents = path && path_require_file(path) ? file_read(path, size) : NULL;
    *hash = contents ? hash_checksum(contents, *size) : 0;
    return contents;
}

char *import_side_file(Import *import, const char *name, size_t *size) {
    SideFile file = {.name = text_copy(name)};
    char *path = path_written(import->path, name);
    bool is_allowed = path && import_charge(import, MIN(platform_file_size(path), MAX_FILE_BYTES), 1);
    platform_helper_add_time(is_allowed ? (double)platform_file_size(path) / IMPORT_BYTES_PER_SECOND : 0);
    char *contents = is_allowed ? side_file_read(path, size, &file.hash) : NULL;
    free(path);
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
        char *side = path_written(path, import->side_files.items[i].name);
        free(side_file_read(side, &size, &hash));
        free(side);
        if (hash != import->side_files.items[i].hash) {
            return false;
        }
    }
    return true;
}

void import_free(Import *import) {
    model_free(import->model);
    text_list_free(&import->warnings);
    for (uint32_t i = 0; i < import->side_files.count; i++) {
        free(import->side_files.items[i].name);
    }
    json_object_put(import->textures);
    free(import->binding_slots);
    free(import->side_files.items);
    *import = (Import){0};
}
