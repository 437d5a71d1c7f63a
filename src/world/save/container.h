// The framing of Keel's binary files: a magic number and a format number, the contents, and a checksum.
#pragma once

#include "base/bytes.h"

enum { MAGIC_SIZE = 8 };

typedef struct Container {
    char magic[MAGIC_SIZE + 1];
    const char *noun; // for errors
    uint32_t format;  // the one that is written, and the newest that is read
    uint64_t (*checksum)(const char *bytes, size_t size);
} Container;

void container_begin(const Container *container, ByteWriter *writer);
// False if the writer has failed.
bool container_end(const Container *container, ByteWriter *writer);
// Checks the header and the checksum, and narrows the reader to the contents.
bool container_open(const Container *container, ByteReader *reader, uint32_t *format);
