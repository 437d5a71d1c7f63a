// Writes and checks the header and checksum of a save or a recording.
#include "world/save/container.h"

#include <string.h>

void container_begin(const Container *container, ByteWriter *writer) {
    bytes_put(writer, container->magic, MAGIC_SIZE);
    BYTES_PUT(writer, container->format);
}

bool container_end(const Container *container, ByteWriter *writer) {
    uint64_t sum = writer->failed ? 0 : container->checksum(writer->bytes.items, writer->bytes.count);
    BYTES_PUT(writer, sum);
    return !writer->failed;
}

bool container_open(const Container *container, ByteReader *reader, uint32_t *format) {
    uint64_t sum;
    const char *start = reader->at;
    if (reader->left < MAGIC_SIZE + sizeof *format + sizeof sum || memcmp(start, container->magic, MAGIC_SIZE) != 0) {
        return FAIL("it is not a Keel %s", container->noun);
    }
    size_t size = reader->left - sizeof sum;
    memcpy(&sum, start + size, sizeof sum);
    *reader = (ByteReader){start + MAGIC_SIZE, size - MAGIC_SIZE, false};
    bytes_get(reader, format, sizeof *format);
    return (*format <= container->format ||
            FAIL("its format is %u, and this Keel reads up to %u: use a newer Keel", *format, container->format)) &&
           (sum == container->checksum(start, size) ||
            FAIL("it is cut short or damaged: its checksum does not match")) &&
           (*format > 0 || FAIL("it is damaged: its format is 0"));
}
