// Decodes a model's textures, each once.
#pragma once

#include "asset/import/import.h"

// Gives the index of a texture among the model's images, which must have room for one more. With no `embedded` data,
// `name` is a path. A texture that cannot be read gives a warning and -1.
bool import_texture(Import *import, const char *name, Bytes embedded, int32_t *image);
void use_forward_slashes(char *path);
