// The contents of a save: a chunk for each saved system. docs/saves.md describes them.
#pragma once

#include "world/save/container.h"
#include "world/system.h"

extern const Container save_container;

typedef struct Chunk {
    uint32_t version; // 0 if the save has none
    ByteReader state, cache;
} Chunk;

// Two blocks must follow it: the state and the cache.
void save_put_chunk_header(ByteWriter *writer, const char *tag, uint32_t version);
// Finds each system's chunk. It refuses an unknown, repeated, newer or missing one.
bool save_find_chunks(ByteReader reader, const WorldSystem *const *systems, uint32_t count, Chunk *chunks);

// The migration from format 1, which Keel 0.1.0 writes: rewrites what lies between the header and checksum as chunks.
bool format1_migrate(ByteReader save, ByteWriter *chunks);
