// The container of a save: a header, chunks and a checksum. docs/saves.md describes it.
#pragma once

#include "world/system.h"

enum { SAVE_FORMAT = 2 };

typedef struct Chunk {
    uint32_t version; // 0 if the save has none
    ByteReader state, cache;
} Chunk;

// Writing: the header, then for each chunk its header and two blocks, the state and the cache, then the checksum.
void save_put_header(ByteWriter *writer);
void save_put_chunk_header(ByteWriter *writer, const char *tag, uint32_t version);
bool save_put_checksum(ByteWriter *writer);

// Checks the header and the checksum, and narrows the reader to what lies between them.
bool save_open(ByteReader *reader, uint32_t *format);
// Finds each system's chunk. It refuses an unknown, repeated, newer or missing one.
bool save_find_chunks(ByteReader reader, const WorldSystem *const *systems, uint32_t count, Chunk *chunks);
