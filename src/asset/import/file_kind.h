// What a file holds, going by its content.
#pragma once

#include "io/json.h"

// Anything unrecognised is a model, whose importer knows most formats and names the rest.
typedef enum FileKind { FILE_MODEL, FILE_ATLAS, FILE_JSON, FILE_CHARACTER, FILE_SCENE, FILE_NPCS } FileKind;

// From the first few bytes: a model, an atlas, or JSON, which may still be glTF.
bool file_kind_by_start(const char *path, FileKind *kind);
// FILE_JSON if its keys do not say.
FileKind file_kind_of_json(const JsonValue *root);
// Both steps. It fails on JSON that does not parse.
bool file_kind(const char *path, FileKind *kind);
