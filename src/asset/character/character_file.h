// Loads a character from a shipped name ("hero"), a character file or a model. What a file leaves out is detected.
#pragma once

#include "asset/rig/rig.h"
#include "base/text_list.h"
#include "keel/controller.h"

typedef struct CharacterFile {
    Model *model;
    uint32_t file_clip_count; // the model's first clips come from files; the rest are procedural or retimed
    Rig rig;
    keel_controller controller;
    bool has_attachments; // scene_load_attachments reads them
} CharacterFile;

// Errors name the file, the line and the cause. A failure leaves the character zeroed.
bool character_file_load(const char *name_or_path, CharacterFile *out);
// Likewise, and adds to a list every file that it read or tried to, the named one first.
bool character_file_load_tracked(const char *name_or_path, CharacterFile *out, TextList *files);
// The same from a model that has been loaded. It takes ownership of the model, even if it fails.
bool character_from_model(Model *model, CharacterFile *out);
void character_file_free(CharacterFile *character);

// The default controller with the character's own settings applied. It loads no model.
bool character_read_controller(const char *name_or_path, keel_controller *out);
// The path for a name, for the caller to free. A file of that name takes precedence over a shipped character.
char *character_file_path(const char *name_or_path);
