#include "cli/view/atlas_painter.h"

#include "gfx/gfx.h"

enum { BACKGROUND = 0x262C38, FRAME_BACKING = 0x66748A, LINE_POINTS = 20 };

bool painter_open(AtlasPainter *painter, const Atlas *atlas, Canvas *canvas) {
    *painter = (AtlasPainter){.atlas = atlas, .canvas = canvas};
    if (!canvas) {
        return false;
    }
    Quality quality = quality_choose(canvas);
    painter->sprites = sprite_pass_create(&quality);
    return painter->sprites && text_pass_init(&painter->text, &quality);
}

void painter_close(AtlasPainter *painter) {
    if (painter->canvas) { // or else OpenGL is not loaded
        text_pass_free(&painter->text);
    }
    sprite_pass_destroy(painter->sprites);
    canvas_close(painter->canvas);
}

void painter_fill(const AtlasPainter *painter, OverlayRect box, uint32_t color) {
    int bottom = canvas_size(painter->canvas).height - (int)(box.top + box.height);
    gfx_clear_rect((int)box.left, bottom, (int)box.width, (int)box.height, gfx_color(color << 8 | 0xff));
}

void painter_begin(AtlasPainter *painter) {
    CanvasSize size = canvas_size(painter->canvas);
    float width = (float)size.width, height = (float)size.height;
    canvas_bind(painter->canvas);
    painter_fill(painter, (OverlayRect){0, 0, width, height}, BACKGROUND);
    SpriteView view = sprite_view_pixel_exact(width / 2, -height / 2, 1, size.width, size.height);
    view.filter = SPRITE_FILTER_SHARP;
    sprite_pass_begin(painter->sprites, &view, &painter->atlas, 1);
    painter->line = roundf(LINE_POINTS * size.scale);
    text_begin(&painter->text, (int)painter->line);
}

bool painter_add_frame(AtlasPainter *painter, OverlayRect box, uint32_t animation, uint32_t frame) {
    const Atlas *atlas = painter->atlas;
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
    painter_fill(painter, (OverlayRect){sprite.position[0], -sprite.position[1], sprite.size[0], sprite.size[1]},
                 FRAME_BACKING);
    return sprite_pass_add(painter->sprites, &sprite, 1);
}

bool painter_end(AtlasPainter *painter) {
    return sprite_pass_draw(painter->sprites, INT16_MIN, INT16_MAX) &&
           text_draw(&painter->text, canvas_size(painter->canvas));
}
