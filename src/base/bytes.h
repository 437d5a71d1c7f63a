// Writing and reading binary records. A failure is sticky, so a run of calls needs one check, at its end.
#pragma once

#include "base/memory.h"

// Translates paths on their way into or out of a save. A result lasts as long as the map. NULL refuses a saved path.
typedef struct PathMap {
    const char *(*translate)(struct PathMap *map, const char *path);
} PathMap;

// Starts zeroed. The bytes are the caller's to free.
typedef struct ByteWriter {
    ARRAY(char) bytes;
    bool failed;
    bool is_for_hash;   // the bytes will be hashed and never read, so they must be equal for equal worlds
    bool is_checkpoint; // they will be restored only into the world that wrote them, which keeps its geometry
    bool omits_statics; // and, in a checkpoint, only while that world has the same static bodies
    PathMap *paths;     // or NULL
} ByteWriter;

// Appends `size` bytes for the caller to fill. The pointer lasts until the next call. NULL on failure.
void *bytes_claim(ByteWriter *writer, size_t size);
void bytes_put(ByteWriter *writer, const void *data, size_t size);
#define BYTES_PUT(writer, value) bytes_put(writer, &(value), sizeof(value))

// A block is its length and then its bytes, so a reader can take one that is longer or shorter than it expects.
void bytes_put_block(ByteWriter *writer, const void *data, size_t size);
// NULL is allowed.
void bytes_put_text(ByteWriter *writer, const char *text);
// A text that goes through the writer's map. It is left out of a hash, since one file can have many paths.
void bytes_put_path(ByteWriter *writer, const char *path);
// For a block whose length is not known yet.
size_t bytes_open_block(ByteWriter *writer);
void bytes_close_block(ByteWriter *writer, size_t opened);

typedef struct ByteReader {
    const char *at;
    size_t left;
    bool failed;
} ByteReader;

// Zeroes the data if too little is left.
void bytes_get(ByteReader *reader, void *data, size_t size);
#define BYTES_GET(reader, value) bytes_get(reader, &(value), sizeof(value))
ByteReader bytes_get_block(ByteReader *reader);
// Copies a block over the start of a struct. Fields that it is too short for keep their values.
void bytes_get_record(ByteReader *reader, void *record, size_t size);
// The result points into the reader's bytes.
const char *bytes_get_text(ByteReader *reader);
// The map may be NULL.
const char *bytes_get_path(ByteReader *reader, PathMap *paths);
// Reads a count, and fails unless that many items of `least_size` bytes fit, so damage cannot ask for much memory.
uint32_t bytes_get_count(ByteReader *reader, size_t least_size);
// False, with the last error set, if anything was missing.
bool bytes_ok(const ByteReader *reader);
