// An import as flat bytes with a checksum, for the cache and for the pipe from Assimp's child process.
#pragma once

#include "asset/import/import.h"

char *import_serialise(Import *import, size_t *size);
// Treats the bytes as untrusted, and validates the model.
bool import_deserialise(Import *import, const char *bytes, size_t size);
