#include "asset/image/hdr_image.h"

#include "asset/image/picture.h"
#include "base/limits.h"
#include "io/file.h"

static float *decode_srgb(const char *bytes, size_t size, size_t pixel_count) {
    float linear[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) {
        linear[i] = linear_from_srgb_byte((uint8_t)i);
    }
    uint8_t *rgba = picture_decode(bytes, size);
    float *pixels = rgba ? NEW(float, 3 * pixel_count) : NULL;
    for (size_t i = 0; pixels && i < 3 * pixel_count; i++) {
        pixels[i] = linear[rgba[i / 3 * 4 + i % 3]];
    }
    free(rgba);
    return pixels;
}

static bool decode(const char *bytes, size_t size, HdrImage *image) {
    if (!picture_size(bytes, size, &image->width, &image->height)) {
        const char *kind = picture_foreign_kind(bytes, size);
        return kind && FAIL("it is %s, which is not supported: save it as a Radiance .hdr file", kind);
    }
    if (MAX(image->width, image->height) > MAX_IMAGE_SIDE) {
        return FAIL("it is %u by %u pixels, and the limit is %d a side", image->width, image->height, MAX_IMAGE_SIDE);
    }
    image->pixels = picture_is_radiance(bytes, size) ? picture_decode_radiance(bytes, size)
                                                     : decode_srgb(bytes, size, (size_t)image->width * image->height);
    return image->pixels != NULL;
}

bool hdr_image_load(const char *path, HdrImage *image) {
    size_t size = 0;
    char *bytes = file_read(path, &size);
    *image = (HdrImage){0};
    bool ok = bytes && (decode(bytes, size, image) || FAIL_IN("%s", path));
    free(bytes);
    return ok;
}
