// Writes and checks the container of a save.
#include "world/save/format.h"

#include "base/hash.h"

#include <ctype.h>

static const char magic[8] = {'K', 'E', 'E', 'L', 'S', 'A', 'V', 'E'};

void save_put_header(ByteWriter *writer) {
    const uint32_t format = SAVE_FORMAT;
    BYTES_PUT(writer, magic);
    BYTES_PUT(writer, format);
}

void save_put_chunk_header(ByteWriter *writer, const char *tag, uint32_t version) {
    bytes_put(writer, tag, CHUNK_TAG_SIZE);
    BYTES_PUT(writer, version);
}

bool save_put_checksum(ByteWriter *writer) {
    uint64_t sum = writer->failed ? 0 : hash_checksum(writer->bytes.items, writer->bytes.count);
    BYTES_PUT(writer, sum);
    return !writer->failed;
}

bool save_open(ByteReader *reader, uint32_t *format) {
    uint64_t sum;
    if (reader->left < sizeof magic + sizeof *format + sizeof sum || memcmp(reader->at, magic, sizeof magic) != 0) {
        return FAIL("it is not a Keel save");
    }
    const char *start = reader->at;
    size_t size = reader->left - sizeof sum;
    memcpy(&sum, start + size, sizeof sum);
    *reader = (ByteReader){start + sizeof magic, size - sizeof magic, false};
    BYTES_GET(reader, *format);
    return (*format <= SAVE_FORMAT ||
            FAIL("its format is %u, and this Keel reads up to %d: use a newer Keel", *format, SAVE_FORMAT)) &&
           (sum == hash_checksum(start, size) || FAIL("it is cut short or damaged: its checksum does not match")) &&
           (*format > 0 || FAIL("it is damaged: its format is 0"));
}

static bool read_chunk(ByteReader *reader, const WorldSystem *const *systems, uint32_t count, Chunk *chunks) {
    char tag[CHUNK_TAG_SIZE + 1] = "";
    Chunk chunk;
    bytes_get(reader, tag, CHUNK_TAG_SIZE);
    BYTES_GET(reader, chunk.version);
    chunk.state = bytes_get_block(reader);
    chunk.cache = bytes_get_block(reader);
    for (int i = 0; i < CHUNK_TAG_SIZE; i++) {
        tag[i] = isascii(tag[i]) && isprint(tag[i]) ? tag[i] : '?';
    }
    if (reader->failed) {
        return FAIL("it is cut short: its chunk \"%s\" runs past its end", tag);
    }
    uint32_t row = 0;
    while (row < count && strcmp(systems[row]->tag, tag) != 0) {
        row++;
    }
    if (row == count) {
        return FAIL("its chunk \"%s\" is unknown: use a newer Keel", tag);
    }
    if (chunks[row].version || !chunk.version) {
        return FAIL("it is damaged: its chunk \"%s\" %s", tag, chunk.version ? "is repeated" : "has version 0");
    }
    chunks[row] = chunk;
    return chunk.version <= systems[row]->version ||
           FAIL("its chunk \"%s\" (%s) has version %u, and this Keel reads up to %u: use a newer Keel", tag,
                systems[row]->name, chunk.version, systems[row]->version);
}

bool save_find_chunks(ByteReader reader, const WorldSystem *const *systems, uint32_t count, Chunk *chunks) {
    memset(chunks, 0, count * sizeof *chunks);
    while (reader.left > 0) {
        if (!read_chunk(&reader, systems, count, chunks)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (systems[i]->save && !systems[i]->is_optional && !chunks[i].version) {
            return FAIL("it is damaged: its chunk \"%s\" (%s) is missing", systems[i]->tag, systems[i]->name);
        }
    }
    return true;
}
