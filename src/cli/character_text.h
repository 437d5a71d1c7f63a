// Writes the character file that `keel import` makes from a detected rig.
#pragma once

#include "asset/character/character_file.h"

#include <stdio.h>

// `model_path` is written to the file as it is.
void character_text_write(FILE *file, const CharacterFile *character, const char *model_path);
// The model file's axis that the rig maps to x, y or z (0 to 2), such as "-y".
const char *rig_axis_name(const Rig *rig, int axis);
// A gait's own speed in m/s, at the character's height; 0 if it is unknown.
float character_clip_speed(const CharacterFile *character, const RigClip *clip);
// Whether this is its node's first mesh. A node's meshes form one part.
bool model_starts_part(const Model *model, uint32_t mesh);
// Whether a node's affinity or weight differs from what it would inherit.
bool rig_starts_layer(const Model *model, const Rig *rig, uint32_t node);
