// Loads and saves images with stb, and converts their alpha.
#include "sprite/pixels.h"

#include "io/file.h"
#include "io/output.h"
#include "io/png_seal.h"
#include "platform/platform.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

// A complete tEXt chunk, CRC included. It is inserted after the PNG's signature and IHDR chunk.
static const char PAGE_TAG[] = "\0\0\0\x12tEXtSoftware\0keel pack\xb0\xfb\x20\xf8";
enum { PAGE_TAG_SIZE = sizeof PAGE_TAG - 1 };

bool pixels_create(Pixels *pixels, int width, int height) {
    *pixels = (Pixels){allocate((size_t)width * (size_t)height, 4), width, height};
    return pixels->rgba != NULL;
}

static bool unreadable(const char *path) {
    return FAIL("%s: it is not a readable picture (%s)", path, stbi_failure_reason());
}

static bool read_picture(Pixels *pixels, const char *path, bool decodes) {
    *pixels = (Pixels){0};
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)file_read(path, &size);
    bool ok = bytes &&
              (stbi_info_from_memory(bytes, (int)size, &pixels->width, &pixels->height, NULL) || unreadable(path)) &&
              ((MIN(pixels->width, pixels->height) > 0 && MAX(pixels->width, pixels->height) <= MAX_IMAGE_SIDE) ||
               FAIL("%s: it is %dx%d pixels, and a side must be from 1 to %d", path, pixels->width, pixels->height,
                    MAX_IMAGE_SIDE));
    if (ok && decodes) {
        stbi_set_flip_vertically_on_load_thread(0); // the calling program may have set it
        pixels->rgba = stbi_load_from_memory(bytes, (int)size, &pixels->width, &pixels->height, NULL, 4);
        ok = pixels->rgba || unreadable(path);
    }
    free(bytes);
    return ok;
}

bool pixels_load(Pixels *pixels, const char *path) {
    return read_picture(pixels, path, true);
}

bool pixels_measure(Pixels *pixels, const char *path) {
    return read_picture(pixels, path, false);
}

// The offset after a GIF's colour table, if the flags say that one follows.
static size_t skip_palette(size_t at, uint8_t flags) {
    return at + (flags & 0x80 ? (size_t)6 << (flags & 7) : 0);
}

// Counts image descriptors (','), skipping extension blocks ('!').
static bool gif_is_animated(const uint8_t *bytes, size_t size) {
    int frames = 0;
    for (size_t at = skip_palette(13, bytes[10]); at + 10 < size && (bytes[at] == ',' || bytes[at] == '!'); at++) {
        frames += bytes[at] == ',';
        at = bytes[at] == ',' ? skip_palette(at + 11, bytes[at + 9]) : at + 2;
        while (at < size && bytes[at]) {
            at += bytes[at] + 1;
        }
    }
    return frames > 1;
}

static size_t big_endian(const uint8_t *bytes) {
    return (size_t)bytes[0] << 24 | (size_t)bytes[1] << 16 | (size_t)bytes[2] << 8 | bytes[3];
}

// Reads the frame count in APNG's acTL chunk.
static bool png_is_animated(const uint8_t *bytes, size_t size) {
    for (size_t at = 8; at + 12 <= size; at += 12 + MIN(big_endian(bytes + at), size)) {
        if (memcmp(bytes + at + 4, "acTL", 4) == 0) {
            return big_endian(bytes + at + 8) > 1;
        }
    }
    return false;
}

bool pixels_is_animated(const char *path) {
    size_t size = 0;
    uint8_t *bytes = (uint8_t *)file_read(path, &size);
    bool is_animated =
        bytes && size > 13 &&
        (memcmp(bytes, "GIF8", 4) == 0 ? gif_is_animated(bytes, size)
                                       : memcmp(bytes, "\x89PNG", 4) == 0 && png_is_animated(bytes, size));
    free(bytes);
    return is_animated;
}

typedef struct Encoding {
    ByteWriter writer;
    bool is_page;
} Encoding;

// stb passes the whole PNG in one call.
static void append_png(void *context, void *data, int size) {
    Encoding *encoding = context;
    bytes_put(&encoding->writer, data, PNG_HEADER_SIZE);
    bytes_put(&encoding->writer, PAGE_TAG, encoding->is_page ? PAGE_TAG_SIZE : 0);
    bytes_put(&encoding->writer, (char *)data + PNG_HEADER_SIZE, (size_t)size - PNG_HEADER_SIZE);
}

static bool encode(const Pixels *pixels, const char *path, Encoding *encoding) {
    return (stbi_write_png_to_func(append_png, encoding, pixels->width, pixels->height, 4, pixels->rgba, 0) &&
            !encoding->writer.failed) ||
           FAIL("%s: there is not enough memory to encode the picture", path);
}

static bool file_holds(const char *path, const ByteWriter *png) {
    size_t size = 0;
    char *old = platform_file_size(path) == png->bytes.count ? file_peek(path, &size) : NULL;
    bool holds = old && size == png->bytes.count && memcmp(old, png->bytes.items, size) == 0;
    free(old);
    return holds;
}

bool pixels_save(const Pixels *pixels, const char *path) {
    Encoding encoding = {0};
    const ByteWriter *png = &encoding.writer;
    bool ok = encode(pixels, path, &encoding) &&
              (file_holds(path, png) ||
               ((platform_file_size(path) == 0 || output_allow_edited(path, "differs from the atlas's picture")) &&
                output_write(path, OUTPUT_CHECKED, png->bytes.items, png->bytes.count)));
    free(encoding.writer.bytes.items);
    return ok;
}

bool pixels_save_page(const Pixels *pixels, const char *path, uint64_t atlas_hash) {
    Encoding encoding = {.is_page = true};
    uint64_t old_hash;
    // Keel 0.1 wrote the same bytes, with no seal.
    bool ok =
        encode(pixels, path, &encoding) &&
        (!platform_is_file(path) || pixels_page_is_sealed(path, &old_hash) || file_holds(path, &encoding.writer) ||
         output_allow_edited(path, "is not as keel pack left it, or is from Keel 0.1")) &&
        png_seal(&encoding.writer, atlas_hash) &&
        output_write(path, OUTPUT_CHECKED, encoding.writer.bytes.items, encoding.writer.bytes.count);
    free(encoding.writer.bytes.items);
    return ok;
}

bool pixels_is_page(const char *path) {
    char start[PNG_HEADER_SIZE + PAGE_TAG_SIZE];
    return file_peek_start(path, start, sizeof start) == sizeof start &&
           memcmp(start + PNG_HEADER_SIZE, PAGE_TAG, PAGE_TAG_SIZE) == 0;
}

bool pixels_page_is_sealed(const char *path, uint64_t *atlas_hash) {
    size_t size = 0;
    char *png = pixels_is_page(path) ? file_peek(path, &size) : NULL;
    bool is_sealed = png && png_is_sealed(png, size, atlas_hash);
    free(png);
    return is_sealed;
}

void pixels_premultiply(Pixels *pixels) {
    for (uint8_t *pixel = pixels->rgba, *end = pixel + pixels_bytes(pixels); pixel < end; pixel += 4) {
        for (int i = 0; i < 3; i++) {
            pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
        }
    }
}

void pixels_unpremultiply(Pixels *pixels) {
    for (uint8_t *pixel = pixels->rgba, *end = pixel + pixels_bytes(pixels); pixel < end; pixel += 4) {
        for (int i = 0; i < 3 && pixel[3]; i++) {
            pixel[i] = (uint8_t)MIN((pixel[i] * 255 + pixel[3] / 2) / pixel[3], 255);
        }
    }
}

void pixels_clear_transparent(Pixels *pixels) {
    for (uint8_t *pixel = pixels->rgba, *end = pixel + pixels_bytes(pixels); pixel < end; pixel += 4) {
        if (!pixel[3]) {
            memset(pixel, 0, 4);
        }
    }
}
