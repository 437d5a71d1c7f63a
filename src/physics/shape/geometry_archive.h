// Geometry that a world has evicted, kept on disk. A keel_shape is a plain value that is never released, so the program
// may still have one, and use it again.
#pragma once

#include "physics/shape/geometry.h"

typedef struct GeometryArchive GeometryArchive;

// It makes no file until it is first written. Once it has taken `volume_size` bytes since a geometry was last put in,
// it may forget that geometry, so it holds about twice that at most.
GeometryArchive *geometry_archive_create(uint64_t volume_size);
// Adds a reference, and returns the archive.
GeometryArchive *geometry_archive_share(GeometryArchive *archive);
void geometry_archive_release(GeometryArchive *archive);

bool geometry_archive_put(GeometryArchive *archive, const Geometry *geometry);
// Sets `*geometry` to a copy for the caller to free, or to NULL if there is none. False if it cannot be read.
bool geometry_archive_get(const GeometryArchive *archive, uint64_t hash, Geometry **geometry);
