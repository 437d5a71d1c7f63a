// Finds and reads a level's scene. Returned text is the caller's to free.
#pragma once

#include "base/text_list.h"
#include "scene/scene.h"

// A name for the scene that works from any folder: a shipped scene's bare name, else the absolute path.
char *level_lasting_name(const char *path);

// Takes a path or a shipped scene's bare name. `character` may be NULL, or replaces the player's model. Every model is
// checked, so that a bad one is refused before any kernel is compiled.
Scene *level_load(const char *name, const char *character);
// Also lists the files that it read or tried to read: those of characters, and all the rest.
Scene *level_load_listing_files(const char *name, const char *character, TextList *scene_files,
                                TextList *character_files);
// NULL if the scene has no player.
SceneCharacter *level_player(const Scene *scene);
// The device may be NULL.
keel_world *level_start(const Scene *scene, const char *device);
