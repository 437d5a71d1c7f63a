// Finds and reads a level's scene. Returned text is the caller's to free.
#pragma once

#include "io/path_list.h"
#include "scene/scene.h"

// What finds this scene file from any folder: a shipped scene's bare name, else the whole path.
char *level_lasting_name(const char *path);

// Takes a path or a shipped scene's bare name. `character` may be NULL, or replaces the player's model. Every model is
// checked, so that a bad one is refused before any kernel is compiled.
Scene *level_load(const char *name, const char *character);
// Likewise, and lists the files that it read or tried to: its characters' in `cast`, and the rest in `scenery`.
Scene *level_load_noting(const char *name, const char *character, PathList *scenery, PathList *cast);
// NULL if it has none.
SceneCharacter *level_player(const Scene *scene);
// The device may be NULL.
keel_world *level_start(const Scene *scene, const char *device);
