// Makes a new world in the background when one of a level's files is saved.
#pragma once

#include "base/file_watch.h"
#include "cli/arguments.h"
#include "cli/loader.h"

// Starts zeroed but for the arguments.
typedef struct Reload {
    const Arguments *arguments;
    FileWatch scenery, cast; // the scene with its shapes' models; and what its characters are made from
    bool has_new_scenery;    // since the last reload that worked
    Scene *scene;            // while the loader works on it
    Loader *loader;
    char *problem; // why the last save was refused, or NULL
} Reload;

// The level as its files are now, for the caller to free.
Scene *reload_read(Reload *reload);
// Call it every frame. It gives a world once one is ready, and the caller then owns that and its scene.
keel_world *reload_poll(Reload *reload, Scene **scene);
// Gives the new world all that has happened in the old one, or only the player's place if the scenery is new.
// Nothing else may be using either. A failure becomes the problem, and leaves the old world as it was.
bool reload_carry_over(Reload *reload, keel_world *old, const Scene *old_scene, keel_world *world, const Scene *scene);
// Makes the last error the problem.
void reload_refuse(Reload *reload);
void reload_free(Reload *reload);
