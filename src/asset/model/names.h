// Finds what a user named in a model. A failure's error gives the nearest names.
#pragma once

#include "asset/model/model.h"

// By its whole name, or by what follows the "Armature|" that exporters add.
bool model_find_clip(const Model *model, const char *name, int32_t *clip);
// Likewise, or else by an index from 0; -1 is the rest pose. A name wins, since a clip may be called "2".
bool model_find_clip_or_index(const Model *model, const char *text, int32_t *clip);
// By its whole name, or by its bare one. `kind` words the error: "bone" or "part".
bool model_find_node(const Model *model, const char *name, const char *kind, int32_t *node);

// Without a prefix such as "mixamorig:" or "Armature|".
const char *name_bare(const char *name);
// Whether bare names differ only in case and punctuation.
bool names_agree(const char *a, const char *b);
