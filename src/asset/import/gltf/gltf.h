// Builds a model from a glTF 2.0 or GLB file, in the calling process.
#pragma once

#include "asset/import/import.h"

// Errors give the place in the document and the cause, but not the path. The result has yet to pass model_check.
bool gltf_import(Import *import, const char *contents, size_t size);
