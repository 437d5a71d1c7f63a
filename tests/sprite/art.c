// Makes small images and atlases for tests.
#include "tests/sprite/art.h"

#include "io/output.h"

#include <stdio.h>
#include <string.h>

Pixels art_blank(int width, int height, uint32_t color) {
    Pixels picture;
    assert_ok(pixels_create(&picture, width, height));
    art_fill(&picture, 0, 0, width, height, color);
    return picture;
}

void art_fill(Pixels *picture, int left, int top, int width, int height, uint32_t color) {
    for (int i = 0; i < 4 * width * height; i++) {
        pixel_at(picture, left + i / 4 % width, top + i / 4 / width)[i % 4] = (uint8_t)(color >> (24 - i % 4 * 8));
    }
}

uint32_t art_color(const Pixels *picture, int x, int y) {
    const uint8_t *pixel = pixel_at(picture, x, y);
    return (uint32_t)pixel[0] << 24 | (uint32_t)pixel[1] << 16 | (uint32_t)pixel[2] << 8 | pixel[3];
}

const char *art_save(Pixels picture, const char *name) {
    const char *path = scratch_path(name);
    remove(path);
    assert_ok(output_make_folders(path) && pixels_save(&picture, path));
    free(picture.rgba);
    return path;
}

Pixels art_load(const char *name) {
    Pixels picture;
    assert_ok(pixels_load(&picture, scratch_path(name)));
    return picture;
}

Atlas *art_atlas(const char *text) {
    Atlas *atlas = atlas_load(scratch_file("art.atlas", text), false);
    assert_ok(atlas != NULL);
    return atlas;
}

void art_beast(const char *words) {
    char text[4096] = "beast.png\n";
    for (const char *word = words; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        for (int frame = 0; frame < 2; frame++) {
            size_t used = strlen(text);
            snprintf(text + used, sizeof text - used, "%.*s\nbounds: %d,0,8,8\nindex: %d\n", length, word, 8 * frame,
                     frame);
        }
        word += length;
    }
    Pixels page = art_blank(16, 8, 0xff00ffff);
    art_fill(&page, 8, 0, 8, 8, 0x00ffffff);
    art_save(page, "beast.png");
    scratch_file("beast.atlas", text);
}
