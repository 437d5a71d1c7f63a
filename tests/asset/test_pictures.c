// Textures and HDR pictures in each format, whole and damaged.
#include "asset/image/hdr_image.h"
#include "asset/import/load.h"
#include "base/bytes.h"
#include "io/file.h"
#include "tests/asset/gltf_writer.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stb_image_write.h>
#include <webp/encode.h>

enum { WIDTH = 24, HEIGHT = 16, PIXELS = WIDTH * HEIGHT };
typedef enum Format { PNG, WEBP, TGA, BMP, JPEG, FORMAT_COUNT } Format;

static uint8_t pixels[PIXELS][4];

static void append(void *out, void *data, int size) {
    bytes_put(out, data, (size_t)size);
}

static ByteWriter encode(Format format) {
    ByteWriter out = {0};
    uint8_t *webp = NULL;
    if (format == WEBP) {
        size_t size = WebPEncodeLosslessRGBA(pixels[0], WIDTH, HEIGHT, 4 * WIDTH, &webp);
        bytes_put(&out, webp, size);
        WebPFree(webp);
    }
    assert_true(format == WEBP ||
                (format == PNG    ? stbi_write_png_to_func(append, &out, WIDTH, HEIGHT, 4, pixels, 0)
                 : format == JPEG ? stbi_write_jpg_to_func(append, &out, WIDTH, HEIGHT, 4, pixels, 100)
                                  : (format == TGA ? stbi_write_tga_to_func
                                                   : stbi_write_bmp_to_func)(append, &out, WIDTH, HEIGHT, 4, pixels)));
    return out;
}

static Model *load_textured(Format format, const void *bytes, size_t size) {
    assert_ok(file_write(scratch_path("skin.picture"), bytes, size));
    GltfWriter writer = writer_with_triangle();
    char *body =
        text_format("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0}}]}],"
                    "'materials':[{'emissiveTexture':{'index':0}}],'images':[{'uri':'skin.picture'}],'textures':[{%s}]",
                    format == WEBP ? "'extensions':{'EXT_texture_webp':{'source':0}}" : "'source':0");
    Model *model = model_load(writer_save(&writer, "textured.glb", body));
    free(body);
    return model;
}

static void assert_damaged(Format format, const void *bytes, size_t size) {
    assert_null(load_textured(format, bytes, size));
    assert_contains(keel_last_error(), "textured.glb");
    assert_contains(keel_last_error(), "texture \"skin.picture\": it is not a readable image");
}

static void a_texture_is_read_whole_or_is_an_error(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i / 4][i % 4] = (uint8_t)(1 + random_next(&seed) % 255);
    }
    for (Format format = 0; format < FORMAT_COUNT; format++) {
        ByteWriter file = encode(format);
        Model *model = load_textured(format, file.bytes.items, file.bytes.count);
        assert_ok(model && model->image_count == 1 && model->images[0].width == WIDTH &&
                  model->images[0].height == HEIGHT);
        for (size_t i = 0; i < sizeof pixels; i++) {
            assert_near(model->images[0].pixels[i], format == JPEG && i % 4 == 3 ? 255 : pixels[i / 4][i % 4],
                        format == JPEG ? 5 : 0);
        }
        model_free(model);
        assert_damaged(format, file.bytes.items, 0);
        for (int round = 0; round < 12; round++) {
            assert_damaged(format, file.bytes.items, round ? random_next(&seed) % (file.bytes.count - 16) : 60);
        }
        for (int round = 0; format == PNG && round < 12; round++) {
            size_t place = random_next(&seed) % (file.bytes.count - 12);
            file.bytes.items[place] ^= 4;
            assert_damaged(format, file.bytes.items, file.bytes.count);
            file.bytes.items[place] ^= 4;
        }
        free(file.bytes.items);
    }
}

static void a_texture_in_another_format_gets_a_warning(void **state) {
    (void)state;
    Model *model = load_textured(PNG, "DDS |abcdefghijklmnopqrstuvwxyz", 31);
    assert_ok(model && model->image_count == 0);
    assert_contains(take_warnings(), "texture \"skin.picture\": it is DDS, which is not supported");
    model_free(model);
}

static void a_radiance_picture_keeps_its_range(void **state) {
    (void)state;
    uint64_t seed = 4;
    float light[3 * PIXELS];
    for (int i = 0; i < 3 * PIXELS; i++) {
        light[i] = random_between(&seed, 0.5F, 1) * exp2f((float)(i / 3 % 30 - 12));
    }
    const char *path = scratch_path("sky.hdr");
    for (int width = 4; width <= WIDTH; width *= 6) { // only rows of 8 or more are run-length encoded
        ByteWriter file = {0};
        assert_true(stbi_write_hdr_to_func(append, &file, width, PIXELS / width, 3, light));
        assert_ok(file_write(path, file.bytes.items, file.bytes.count));
        HdrImage image;
        assert_ok(hdr_image_load(path, &image) && (int)image.width == width && image.width * image.height == PIXELS);
        for (int i = 0; i < 3 * PIXELS; i++) {
            assert_near(image.pixels[i] / light[i], 1, 1.0 / 64);
        }
        free(image.pixels);
        for (uint32_t cut = 1; cut <= file.bytes.count; cut += 13) {
            assert_ok(file_write(path, file.bytes.items, file.bytes.count - cut));
            assert_false(hdr_image_load(path, &image));
            assert_contains(keel_last_error(), "sky.hdr: it is not a readable image");
        }
        free(file.bytes.items);
    }
}

static void an_ordinary_picture_is_made_linear(void **state) {
    (void)state;
    HdrImage image;
    assert_ok(hdr_image_load(scratch_file("sky.ppm", "P6 1 1 255 \xFF\x80\x05"), &image));
    assert_floats(image.pixels, 1, 0.21586F, 0.001518F);
    free(image.pixels);
    assert_false(hdr_image_load(scratch_file("sky.exr", "v/1\x01\x02"), &image));
    assert_contains(keel_last_error(), "sky.exr: it is OpenEXR, which is not supported");
    assert_false(hdr_image_load(scratch_path("absent.hdr"), &image));
    assert_contains(keel_last_error(), "absent.hdr");
}

int main(void) {
    setenv("KEEL_CACHE", scratch_path("cache"), 1);
    collect_warnings();
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_texture_is_read_whole_or_is_an_error),
                                       cmocka_unit_test(a_texture_in_another_format_gets_a_warning),
                                       cmocka_unit_test(a_radiance_picture_keeps_its_range),
                                       cmocka_unit_test(an_ordinary_picture_is_made_linear)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
