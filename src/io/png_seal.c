#include "io/png_seal.h"

#include "base/hash.h"
#include "io/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <zlib.h>

#define SEAL_START "\0\0\0\x25tEXtKeel" // the chunk's length, type and keyword
static const char END_CHUNK[] = "\0\0\0\0IEND\xae\x42\x60\x82";

enum { END_SIZE = sizeof END_CHUNK - 1, DIGITS = 16 };
enum { SEAL_SIZE = sizeof SEAL_START + DIGITS + DIGITS + 4 };

static void put_big_endian(char *at, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        at[i] = (char)(value >> (24 - 8 * i));
    }
}

// The seal and the last chunk, for a file that has `size` bytes before them.
static void make_ending(const char *png, size_t size, uint64_t note, char ending[SEAL_SIZE + END_SIZE]) {
    memcpy(ending, SEAL_START, sizeof SEAL_START);
    snprintf(ending + sizeof SEAL_START, DIGITS + DIGITS + 1, "%016" PRIx64 "%016" PRIx64, note,
             hash_checksum(png, size));
    put_big_endian(ending + SEAL_SIZE - 4, (uint32_t)crc32(0, (const Bytef *)ending + 4, SEAL_SIZE - 8));
    memcpy(ending + SEAL_SIZE, END_CHUNK, END_SIZE);
}

bool png_seal(ByteWriter *png, uint64_t note) {
    if (png->failed) {
        return false;
    }
    char ending[SEAL_SIZE + END_SIZE];
    png->bytes.count -= END_SIZE;
    make_ending(png->bytes.items, png->bytes.count, note, ending);
    bytes_put(png, ending, sizeof ending);
    return !png->failed;
}

bool png_is_sealed(const char *png, size_t size, uint64_t *note) {
    char ending[SEAL_SIZE + END_SIZE], digits[DIGITS + 1] = "";
    if (size < PNG_HEADER_SIZE + sizeof ending) {
        return false;
    }
    size -= sizeof ending;
    memcpy(digits, png + size + sizeof SEAL_START, DIGITS);
    *note = strtoull(digits, NULL, 16);
    make_ending(png, size, *note, ending);
    return memcmp(png + size, ending, sizeof ending) == 0;
}

bool png_file_is_sealed(const char *path, uint64_t note) {
    size_t size = 0;
    uint64_t found = 0;
    char *png = file_peek(path, &size);
    bool is_sealed = png && png_is_sealed(png, size, &found) && found == note;
    free(png);
    return is_sealed;
}
