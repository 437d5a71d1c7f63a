// Loads a glTF, VRM, FBX, COLLADA, OBJ or BVH file as a Model.
#pragma once

#include "asset/model/model.h"
#include "base/embedded.h"
#include "base/text_list.h"

// Errors name the file and the cause.
Model *model_load(const char *path);
// Likewise, and lists the files that the model depends on: itself, its buffers and its textures.
Model *model_load_tracked(const char *path, TextList *files);
// A glTF that is built into the library, and so is trusted.
Model *model_load_embedded(const EmbeddedFile *file);
// It changes whenever the layout of a cache entry does.
uint32_t model_importer_version(void);
// Writes an entry, unless its path is NULL, and keeps its folder under `limit` bytes.
void model_cache_write(const char *entry, const char *bytes, size_t size, uint64_t limit);
// What keel-importer runs: it imports a file's contents, and returns them as the bytes of a cache entry.
char *model_import_job(const char *path, char *contents, size_t contents_size, size_t *size);
