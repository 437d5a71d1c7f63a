#include "asset/image/picture.h"

#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <string.h>
#include <webp/decode.h>
#include <zlib.h>

enum { PNG_SIGNATURE_SIZE = 8, PNG_CHUNK_OVERHEAD = 12 };

static bool has_at(const char *bytes, size_t size, size_t at, const char *text) {
    return size >= at + strlen(text) && memcmp(bytes + at, text, strlen(text)) == 0;
}

static bool is_webp(const char *bytes, size_t size) {
    return has_at(bytes, size, 0, "RIFF") && has_at(bytes, size, 8, "WEBP");
}

bool picture_is_radiance(const char *bytes, size_t size) {
    return has_at(bytes, size, 0, "#?RADIANCE\n") || has_at(bytes, size, 0, "#?RGBE\n");
}

static bool fail_unreadable(const char *cause) {
    return FAIL("it is not a readable image (%s)", cause && cause[0] ? cause : "damaged");
}

bool picture_size(const char *bytes, size_t size, uint32_t *width, uint32_t *height) {
    int across = 0, down = 0;
    bool ok = is_webp(bytes, size)
                  ? WebPGetInfo((const uint8_t *)bytes, size, &across, &down) || fail_unreadable("bad WebP header")
                  : stbi_info_from_memory((const stbi_uc *)bytes, (int)MIN(size, INT_MAX), &across, &down, NULL) ||
                        fail_unreadable(stbi_failure_reason());
    *width = (uint32_t)llabs(across);
    *height = (uint32_t)llabs(down); // negative in a BMP whose top row is first
    return ok && ((*width > 0 && *height > 0) || fail_unreadable("it has no pixels"));
}

// From memory, stb_image pads a file that is cut short with zeros, and so gives half a picture or never returns.
typedef struct Source {
    const char *bytes;
    size_t left;
    const char *buffer; // stb_image's own, which it fills ahead of need; any other read is of pixels
    bool is_padded, is_overrun;
} Source;

static int source_read(void *user, char *out, int wanted) {
    Source *source = user;
    size_t count = MIN((size_t)wanted, source->left);
    source->buffer = source->buffer ? source->buffer : out;
    source->is_overrun |= count == 0 || (count < (size_t)wanted && out != source->buffer);
    if (count == 0 && source->is_padded) { // this byte ends a Radiance header, and is never a run of no pixels
        memset(out, '\n', (size_t)wanted);
        return wanted;
    }
    memcpy(out, source->bytes, count);
    source->bytes += count;
    source->left -= count;
    return (int)count;
}

static void source_skip(void *user, int count) {
    Source *source = user;
    size_t skipped = MIN((size_t)count, source->left);
    source->bytes += skipped;
    source->left -= skipped;
}

static int source_is_over(void *user) {
    return ((const Source *)user)->left == 0;
}

static const stbi_io_callbacks source_calls = {source_read, source_skip, source_is_over};

static void *keep_if_whole(void *pixels, const Source *source) {
    if (pixels && !source->is_overrun) {
        return pixels;
    }
    fail_unreadable(source->is_overrun ? "it is cut short" : stbi_failure_reason());
    free(pixels);
    return NULL;
}

static uint32_t big_endian_at(const char *at) {
    const uint8_t *bytes = (const uint8_t *)at;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// stb_image ignores checksums. As in libpng, only those of the critical chunks count, whose names start with a capital.
static bool check_png(const char *bytes, size_t size) {
    for (size_t at = PNG_SIGNATURE_SIZE; !has_at(bytes, size, at + 4, "IEND");) {
        if (size - at < PNG_CHUNK_OVERHEAD || big_endian_at(bytes + at) > size - at - PNG_CHUNK_OVERHEAD) {
            return fail_unreadable("it is cut short");
        }
        size_t length = big_endian_at(bytes + at);
        const char *name = bytes + at + 4;
        if (name[0] < 'a' && crc32_z(0, (const Bytef *)name, length + 4) != big_endian_at(name + 4 + length)) {
            return fail_unreadable("a checksum is wrong");
        }
        at += length + PNG_CHUNK_OVERHEAD;
    }
    return true;
}

static uint8_t *decode_webp(const char *bytes, size_t size) {
    uint32_t width = 0, height = 0;
    uint8_t *pixels = picture_size(bytes, size, &width, &height) ? allocate((size_t)width * height, 4) : NULL;
    if (pixels &&
        !WebPDecodeRGBAInto((const uint8_t *)bytes, size, pixels, (size_t)width * height * 4, (int)width * 4)) {
        fail_unreadable("bad WebP data");
        free(pixels);
        return NULL;
    }
    return pixels;
}

uint8_t *picture_decode(const char *bytes, size_t size) {
    if (is_webp(bytes, size)) {
        return decode_webp(bytes, size);
    }
    bool is_png = has_at(bytes, size, 0, "\x89PNG\r\n\x1A\n");
    if (is_png && !check_png(bytes, size)) {
        return NULL;
    }
    Source source = {bytes, size, .is_padded = picture_is_radiance(bytes, size)};
    int width = 0, height = 0;
    stbi_set_flip_vertically_on_load_thread(0); // the calling program may have set it
    return keep_if_whole(is_png ? stbi_load_from_memory((const stbi_uc *)bytes, (int)size, &width, &height, NULL, 4)
                                : stbi_load_from_callbacks(&source_calls, &source, &width, &height, NULL, 4),
                         &source);
}

float *picture_decode_radiance(const char *bytes, size_t size) {
    Source source = {bytes, size, .is_padded = true};
    int width = 0, height = 0;
    stbi_set_flip_vertically_on_load_thread(0);
    return keep_if_whole(stbi_loadf_from_callbacks(&source_calls, &source, &width, &height, NULL, 3), &source);
}

const char *picture_foreign_kind(const char *bytes, size_t size) {
    static const struct {
        size_t at;
        const char *mark, *kind;
    } kinds[] = {{0, "DDS ", "DDS"},
                 {0, "\xABKTX", "KTX"},
                 {0, "sB", "Basis Universal"},
                 {0, "II*", "TIFF"},
                 {0, "MM", "TIFF"},
                 {0, "v/1\x01", "OpenEXR"},
                 {0, "8BPS", "Photoshop"},
                 {0, "FOR4", "Maya IFF"},
                 {4, "ftyp", "AVIF, HEIF or a video"},
                 {0, "version https://git-lfs", "a Git LFS pointer"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_at(bytes, size, kinds[i].at, kinds[i].mark)) {
            return kinds[i].kind;
        }
    }
    WebPBitstreamFeatures webp = {0};
    bool is_animated = is_webp(bytes, size) && WebPGetFeatures((const uint8_t *)bytes, size, &webp) == VP8_STATUS_OK &&
                       webp.has_animation;
    return is_animated ? "an animated WebP" : NULL;
}

float linear_from_srgb_byte(uint8_t byte) {
    float value = (float)byte / UINT8_MAX;
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

uint8_t srgb_byte_from_linear(float value) {
    value = fminf(fmaxf(value, 0), 1);
    return (uint8_t)lroundf(UINT8_MAX *
                            (value <= 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F));
}
