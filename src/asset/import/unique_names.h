// Makes a model's names unique, and safe to print or to put in JSON.
#pragma once

#include "asset/model/model.h"

// A copy in which "?" replaces each control character and each byte that is not valid UTF-8.
char *text_sanitise(const char *text);
// Names an unnamed node "nodes[i]", and a duplicate "name#i". Each i is from `file_indices`, or for NULL the node's
// own.
bool model_make_names_unique(Model *model, const uint32_t *file_indices);
