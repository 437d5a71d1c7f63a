// Copies clips between models whose bones have the same names. Humanoids that differ are retargeted instead.
#pragma once

#include "asset/model/model.h"

// Adds a source's clips, whatever its bones' prefixes and axes, and its units, up axis and facing. A lone clip is named
// `only_name`, and a clip replaces one of the same name. Channels that match no bone get a warning, or an error if
// they are most.
bool model_borrow_clips(Model *model, const Model *source, const char *only_name);
// Whether two humanoids' bones have the same names and rest in the same places.
bool model_has_same_skeleton(const Model *model, const Model *source, const HumanMap *map, const HumanMap *source_map,
                             bool *is_same);
// Gives a clip of the model the source clip's weights for the morphs that both have.
bool model_borrow_morphs(const Model *model, const Model *source, const ModelClip *from, ModelClip *to);
// The name that a source's clip gets, or NULL if it is empty and is left out.
const char *borrowed_clip_name(const Model *source, const ModelClip *clip, const char *only_name);
ModelClip *model_add_or_clear_clip(Model *model, const char *name);
