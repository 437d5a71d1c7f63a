// Detects what a file holds from its content.
#pragma once

#include "io/json.h"

// An unrecognised file counts as a model, because the model loader's errors identify the most formats.
typedef enum FileKind { FILE_MODEL, FILE_ATLAS, FILE_JSON, FILE_CHARACTER, FILE_SCENE, FILE_NPCS } FileKind;

// From the first few bytes: a model, an atlas, or JSON, which may still be glTF.
bool file_kind_by_start(const char *path, FileKind *kind);
// From the keys of a JSON file; FILE_JSON if they are inconclusive.
FileKind file_kind_of_json(const JsonValue *root);
// Both steps. It fails on JSON that does not parse.
bool file_kind(const char *path, FileKind *kind);
