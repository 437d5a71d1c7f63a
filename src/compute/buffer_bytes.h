// Copies device buffers to and from a save.
#pragma once

#include "base/bytes.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "compute/buffer.h"

// Writes the start of a buffer as a block.
static inline void buffer_save(Device *device, const Buffer *buffer, size_t size, ByteWriter *writer) {
    size_t opened = bytes_open_block(writer);
    size = MIN(size, buffer->size);
    void *room = bytes_claim(writer, size);
    writer->failed = !room || !buffer_read(device, buffer, 0, room, size);
    bytes_close_block(writer, opened);
}

static inline void buffer_load(Device *device, Buffer *buffer, ByteReader *reader) {
    ByteReader block = bytes_get_block(reader);
    buffer_upload(device, buffer, 0, block.at, block.left);
}

// Saved beside raw buffers, whose layout is valid only for the kernels that wrote them.
static inline uint64_t kernels_fingerprint(const EmbeddedFile *files) {
    uint64_t hash = HASH_START;
    for (; files->name; files++) {
        hash = hash_bytes(hash, files->data, files->size);
    }
    return hash;
}
