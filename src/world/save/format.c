// Writes the headers of chunks, and finds and checks the chunks of a save.
#include "world/save/format.h"

#include "base/hash.h"

#include <ctype.h>

const Container save_container = {"KEELSAVE", "save", 2, hash_checksum};

void save_put_chunk_header(ByteWriter *writer, const char *tag, uint32_t version) {
    bytes_put(writer, tag, CHUNK_TAG_SIZE);
    BYTES_PUT(writer, version);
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
