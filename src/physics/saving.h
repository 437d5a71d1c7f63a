// A world's physics in a save. Its logical part is in the terms of the public API, in id order, and every later build
// reads it. Its cache is the tables as they are, which this build alone reads, to go on bit for bit.
#pragma once

#include "base/bytes.h"
#include "physics/physics.h"

bool physics_save(Physics *physics, ByteWriter *writer);
// Into physics that is new. It also takes on the shapes made in `old`, so that those stay valid.
bool physics_load(Physics *physics, const Physics *old, uint64_t tick_count, ByteReader *reader);

bool physics_save_cache(Physics *physics, ByteWriter *writer);
// After physics_load. A cache from another build is passed over.
bool physics_load_cache(Physics *physics, ByteReader *reader);
