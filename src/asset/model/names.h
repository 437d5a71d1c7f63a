// Looks up a model's clips and nodes by the names that users write. An error suggests the nearest names.
#pragma once

#include "asset/model/model.h"

// By its whole name, or by its name without a prefix.
bool model_find_clip(const Model *model, const char *name, int32_t *clip);
// Likewise, or else by an index from 0; -1 is the rest pose. A name wins, since a clip may be called "2".
bool model_find_clip_or_index(const Model *model, const char *text, int32_t *clip);
// By its whole name, or without a prefix. `kind` is the error's word for it: "bone" or "part".
bool model_find_node(const Model *model, const char *name, const char *kind, int32_t *node);
// Likewise. Several morphs may have one name, and this gives the first.
bool model_find_morph(const Model *model, const char *name, int32_t *morph);

// Skips an exporter's prefix, such as "mixamorig:" or "Armature|".
const char *name_without_prefix(const char *name);
// Whether two names are equal, ignoring prefixes, case and punctuation.
bool names_match(const char *a, const char *b);
// A humanoid's bone by name. Ignores case and punctuation, so "hand.R" is found. Else HUMAN_BONE_COUNT.
HumanBone human_bone_named(const char *name);
