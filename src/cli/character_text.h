// The text of a character file that spells out a guess.
#pragma once

#include "asset/character/character_file.h"

#include <stdio.h>

// `model_path` is as the file should give it.
void character_text_write(FILE *file, const CharacterFile *character, const char *model_path);
// Which axis of the model's file the rig turns to x, y or z (0 to 2), such as "-y".
const char *rig_axis_name(const Rig *rig, int axis);
// A gait's own speed in m/s, at the character's height; 0 if it is unknown.
float character_clip_speed(const CharacterFile *character, const RigClip *clip);
// The first mesh of each node is a part.
bool model_starts_part(const Model *model, uint32_t mesh);
// Whether a node has another layer than it would inherit.
bool rig_starts_layer(const Model *model, const Rig *rig, uint32_t node);

static const char *const LAYER_NAMES[] = {"idle", "locomotion", "action", "look"};
