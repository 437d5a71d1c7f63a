#include "cli/atlas_easel.h"

#include <glad/gl.h>
#include <stdio.h>

enum { BACKGROUND = 0x262C38, CARD = 0x66748A, LINE_POINTS = 20 };

bool easel_open(Easel *easel, const Atlas *atlas, Canvas *canvas) {
    *easel = (Easel){.atlas = atlas, .canvas = canvas};
    if (!canvas) {
        return false;
    }
    Quality quality = quality_choose(canvas);
    easel->sprites = sprite_pass_create(&quality);
    easel->text = easel->sprites ? text_pass_create(&quality) : NULL;
    return easel->text != NULL;
}

void easel_close(Easel *easel) {
    text_pass_destroy(easel->text);
    sprite_pass_destroy(easel->sprites);
    canvas_close(easel->canvas);
}

void easel_fill(const Easel *easel, EaselBox box, uint32_t color) {
    glEnable(GL_SCISSOR_TEST);
    glScissor((int)box.left, canvas_size(easel->canvas).height - (int)(box.top + box.height), (int)MAX(box.width, 0),
              (int)MAX(box.height, 0));
    glClearColor((float)(color >> 16) / 255, (float)(color >> 8 & 255) / 255, (float)(color & 255) / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

bool easel_begin(Easel *easel) {
    CanvasSize size = canvas_size(easel->canvas);
    float width = (float)size.width, height = (float)size.height;
    canvas_bind(easel->canvas);
    easel_fill(easel, (EaselBox){0, 0, width, height}, BACKGROUND);
    SpriteView view = sprite_view_pixel_exact(width / 2, -height / 2, 1, size.width, size.height);
    view.filter = SPRITE_FILTER_SHARP;
    sprite_pass_begin(easel->sprites, &view, &easel->atlas, 1);
    easel->line = roundf(LINE_POINTS * size.scale);
    return text_begin(easel->text, (int)easel->line);
}

bool easel_add_frame(Easel *easel, EaselBox box, uint32_t animation, uint32_t frame) {
    const Atlas *atlas = easel->atlas;
    float zoom = INFINITY;
    for (uint32_t i = 0; i < atlas->animations.items[animation].count; i++) {
        const AtlasRegion *each = &atlas->regions.items[atlas_frame(atlas, animation, i)];
        zoom = fminf(zoom, fminf(box.width / (float)each->full_width, box.height / (float)each->full_height));
    }
    zoom = zoom > 1 ? floorf(zoom) : fmaxf(zoom, 0);
    Sprite sprite = {.anchor = {0, 1}, .region = atlas_frame(atlas, animation, frame), .tint = SPRITE_WHITE};
    const AtlasRegion *region = &atlas->regions.items[sprite.region];
    sprite.size[0] = zoom * (float)region->full_width;
    sprite.size[1] = zoom * (float)region->full_height;
    sprite.position[0] = floorf(box.left + (box.width - sprite.size[0]) / 2);
    sprite.position[1] = -floorf(box.top + (box.height - sprite.size[1]) / 2);
    easel_fill(easel, (EaselBox){sprite.position[0], -sprite.position[1], sprite.size[0], sprite.size[1]}, CARD);
    return sprite_pass_add(easel->sprites, &sprite, 1);
}

void easel_add_label(Easel *easel, EaselBox box, const char *name, uint32_t color) {
    char text[256];
    snprintf(text, sizeof text, "%s", name);
    while (*name && text_width(easel->text, text) > box.width) {
        do {
            name++;
        } while ((*name & 0xC0) == 0x80);
        snprintf(text, sizeof text, "..%s", name);
    }
    text_add(easel->text, box.left, box.top, text, color);
}

bool easel_end(Easel *easel) {
    return sprite_pass_draw(easel->sprites, INT16_MIN, INT16_MAX) && text_draw(easel->text, canvas_size(easel->canvas));
}
