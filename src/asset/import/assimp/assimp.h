// Imports FBX and COLLADA through Assimp.
#pragma once

#include "asset/import/import.h"

// Run it in a child process. Errors leave out the path, and `contents` may be altered.
bool assimp_import(Import *import, ModelFormat format, char *contents, size_t size);
uint32_t assimp_version(void);
