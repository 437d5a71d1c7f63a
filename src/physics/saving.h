// Saves and loads a world's physics, in two parts. The logical part uses the public API's terms, in id order, and every
// later build reads it. The cache holds the raw tables, which only the same build reads, to continue bit for bit.
#pragma once

#include "base/bytes.h"
#include "physics/physics.h"

bool physics_save(Physics *physics, ByteWriter *writer);
// Loads into a newly created Physics. It also copies the geometry of `old`, so that existing keel_shapes stay valid.
bool physics_load(Physics *physics, const Physics *old, uint64_t tick_count, bool is_checkpoint, ByteReader *reader,
                  ByteReader cache);

bool physics_save_cache(Physics *physics, ByteWriter *writer);
// Whether this build wrote it.
bool physics_can_load_cache(ByteReader cache);
// Call it after physics_load. A cache from another build is skipped. Any but a checkpoint's is checked.
// But for a checkpoint, `old` may be NULL, and then physics_take_over takes nothing from it.
bool physics_load_cache(Physics *physics, const Physics *old, bool is_checkpoint, ByteReader *reader);
// Ends a restore that can no longer be refused, by taking the geometry and the static proxies that `old` has in common
// with it. After this, `old` can only be destroyed.
void physics_take_over(Physics *physics, Physics *old);
