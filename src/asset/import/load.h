// Loads a glTF, FBX, COLLADA or OBJ file as a Model.
#pragma once

#include "asset/model/model.h"
#include "base/text_list.h"

// Errors name the file and the cause.
Model *model_load(const char *path);
// Likewise, and lists the files that the model depends on: itself, its buffers and its textures.
Model *model_load_tracked(const char *path, TextList *files);
// What keel-importer runs: it imports a file's contents, and returns them as the bytes of a cache entry.
char *model_import_job(const char *path, char *contents, size_t contents_size, size_t *size);
