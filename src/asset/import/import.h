// One model's import: what comes out of it, and what the cache keeps.
#pragma once

#include "asset/model/model.h"
#include "base/memory.h"

// Raise this whenever the same file would give another result, so that caches are renewed.
enum { IMPORTER_VERSION = 2 };

// A buffer or texture that was looked for. One that was absent counts too, since it may turn up.
typedef struct SideFile {
    char *name;    // absolute, or relative to the model
    uint64_t hash; // 0 if it could not be read
} SideFile;

typedef struct Import {
    Model *model;
    ARRAY(char *) warnings; // without the model's path, which a copy of the file does not share
    ARRAY(SideFile) side_files;
} Import;

// Runs Assimp, so it belongs in a child process. Errors leave out the path, and `contents` may be altered.
bool import_run(Import *import, const char *path, char *contents, size_t size);
void import_free(Import *import);

// Takes the text.
bool import_warn(Import *import, char *text);
// Reads a file that the model at `path` names, and notes it in the import.
char *import_side_file(Import *import, const char *path, const char *name, size_t *size);
bool import_is_current(const Import *import, const char *path);

// As flat bytes with a checksum. Unpacking trusts nothing, and checks the model.
char *import_pack(Import *import, size_t *size);
bool import_unpack(Import *import, const char *bytes, size_t size);

// Whether every index is in range and every number finite.
bool model_check(const Model *model);
