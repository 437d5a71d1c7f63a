// Takes pictures of a world with no display.
#pragma once

#include "render/renderer.h"

typedef struct Photographer Photographer;

Photographer *photographer_create(void);
// Before the world is destroyed. It may be NULL.
void photographer_destroy(Photographer *photographer);

// Whether it shows the debug view, from the next look on.
void photographer_set_debug(Photographer *photographer, bool debug);
// Copies the world as it is now, for the pictures that follow.
const Snapshot *photographer_look(Photographer *photographer, keel_world *world);
// The overlay may be NULL.
bool photographer_save(Photographer *photographer, const Camera *camera, const Overlay *overlay, const char *path);
