// Saving and restoring a whole world. On the build, device and lane width that saved it, a restored world goes on bit
// for bit as the saved one did. Anywhere else it loads and plays on. Ids stay the same.
#ifndef KEEL_SAVE_H
#define KEEL_SAVE_H

#include "keel/world.h"

#include <stddef.h>

// Returns the bytes of a save, which are the caller's to `free`. It costs several reads from the device.
KEEL_API void *keel_world_save(keel_world *world, size_t *size);
// Replaces everything in the world but its device, capacity and tick callback. Query tickets and body watches expire. A
// refused save changes nothing.
KEEL_API bool keel_world_restore(keel_world *world, const void *bytes, size_t size);

// The same, as a file. Saving replaces it atomically, but never a scene, a model or another input.
KEEL_API bool keel_world_save_file(keel_world *world, const char *path);
KEEL_API bool keel_world_restore_file(keel_world *world, const char *path);

#endif
