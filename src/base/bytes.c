#include "base/bytes.h"

#include <string.h>

void *bytes_claim(ByteWriter *writer, size_t size) {
    writer->failed = writer->failed || !ARRAY_RESERVE(writer->bytes, writer->bytes.count + size + 1);
    if (writer->failed) {
        return NULL;
    }
    writer->bytes.count += (uint32_t)size;
    return writer->bytes.items + writer->bytes.count - size;
}

void bytes_put(ByteWriter *writer, const void *data, size_t size) {
    void *room = bytes_claim(writer, size);
    if (room && size) {
        memcpy(room, data, size);
    }
}

size_t bytes_open_block(ByteWriter *writer) {
    bytes_claim(writer, sizeof(uint32_t));
    return writer->bytes.count;
}

void bytes_close_block(ByteWriter *writer, size_t opened) {
    uint32_t size = writer->bytes.count - (uint32_t)opened;
    if (!writer->failed) {
        memcpy(writer->bytes.items + opened - sizeof size, &size, sizeof size);
    }
}

void bytes_put_block(ByteWriter *writer, const void *data, size_t size) {
    size_t opened = bytes_open_block(writer);
    bytes_put(writer, data, size);
    bytes_close_block(writer, opened);
}

void bytes_put_text(ByteWriter *writer, const char *text) {
    bytes_put_block(writer, text, text ? strlen(text) + 1 : 0);
}

static const char *translated(PathMap *paths, const char *path) {
    return paths && path ? paths->translate(paths, path) : path;
}

void bytes_put_path(ByteWriter *writer, const char *path) {
    bytes_put_text(writer, writer->is_for_hash ? NULL : translated(writer->paths, path));
}

static ByteReader take(ByteReader *reader, size_t size) {
    reader->failed |= size > reader->left;
    if (reader->failed) {
        return (ByteReader){.failed = true};
    }
    reader->at += size;
    reader->left -= size;
    return (ByteReader){reader->at - size, size, false};
}

void bytes_get(ByteReader *reader, void *data, size_t size) {
    ByteReader taken = take(reader, size);
    if (taken.failed) {
        memset(data, 0, size);
    } else if (size) {
        memcpy(data, taken.at, size);
    }
}

ByteReader bytes_get_block(ByteReader *reader) {
    uint32_t size;
    BYTES_GET(reader, size);
    return take(reader, size);
}

void bytes_get_record(ByteReader *reader, void *record, size_t size) {
    ByteReader block = bytes_get_block(reader);
    bytes_get(&block, record, MIN(size, block.left));
}

const char *bytes_get_text(ByteReader *reader) {
    ByteReader block = bytes_get_block(reader);
    reader->failed |= block.left > 0 && block.at[block.left - 1] != '\0';
    return block.left > 0 && !reader->failed ? block.at : NULL;
}

const char *bytes_get_path(ByteReader *reader, PathMap *paths) {
    const char *saved = bytes_get_text(reader), *path = translated(paths, saved);
    reader->failed |= saved && !path;
    return path;
}

uint32_t bytes_get_count(ByteReader *reader, size_t least_size) {
    uint32_t count;
    BYTES_GET(reader, count);
    reader->failed |= count > reader->left / least_size;
    return reader->failed ? 0 : count;
}

bool bytes_ok(const ByteReader *reader) {
    return !reader->failed || FAIL("it is damaged: a record runs past its end");
}
