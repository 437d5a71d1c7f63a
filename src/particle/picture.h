// The pictures that particles are drawn with. Emitters and snapshots share them by counting references.
#pragma once

#include "base/memory.h"
#include "sprite/pixels.h"

#include <stdatomic.h>

typedef struct ParticlePicture {
    char *path;
    Pixels pixels;
    uint64_t key; // a hash of the pixels; identify it by this, not by address
    atomic_uint references;
} ParticlePicture;

// Starts zeroed. It also keeps a few that nothing uses, so that one-shot emitters read no file.
typedef ARRAY(ParticlePicture *) ParticlePictures;

// These two take NULL, and any thread may call them.
ParticlePicture *particle_picture_retain(ParticlePicture *picture);
void particle_picture_release(ParticlePicture *picture);

// Returns a new reference, or NULL on failure.
ParticlePicture *particle_pictures_load(ParticlePictures *pictures, const char *path);
bool particle_pictures_share(ParticlePictures *to, const ParticlePictures *from);
void particle_pictures_free(ParticlePictures *pictures);
