#include "render/line_pass.h"

static const float OCCLUDED_OPACITY = 0.16f;

typedef struct Line {
    vec3s from, to;
    float width;
    GfxColor color;
} Line;

static const GfxLayout LAYOUT = {.stride = sizeof(Line),
                                 .attributes = {{3, GFX_FLOAT, offsetof(Line, from)},
                                                {4, GFX_FLOAT, offsetof(Line, to)}, // and the width
                                                {4, GFX_UNORM8, offsetof(Line, color)}}};

bool line_pass_init(LinePass *pass, const Quality *quality) {
    return shader_build(&pass->program, "line.vert", "line.frag", "", quality);
}

void line_pass_free(LinePass *pass) {
    gfx_program_destroy(pass->program);
    gfx_buffer_destroy(pass->buffer);
    free(pass->lines[false].items);
    free(pass->lines[true].items);
}

void line_add(LinePass *pass, LineStyle style, vec3s from, vec3s to) {
    pass->has_failed |=
        !ARRAY_PUSH(pass->lines[style.is_on_top], (Line){from, to, style.width, gfx_color(style.color)});
}

static void draw(const LinePass *pass, uint32_t count, GfxDepthTest depth_test, float opacity) {
    if (count) {
        gfx_set_state((GfxState){.depth_test = depth_test, .blend = GFX_BLEND_ALPHA});
        gfx_set_floats(gfx_uniform(pass->program, "opacity"), &opacity, 1);
        gfx_draw_quads(&LAYOUT, pass->buffer, 0, count);
    }
}

bool line_pass_draw(LinePass *pass) {
    gfx_use_program(pass->program);
    for (int is_on_top = 0; is_on_top < 2; is_on_top++) {
        uint32_t count = pass->lines[is_on_top].count;
        gfx_buffer_upload(&pass->buffer, GFX_STREAM, pass->lines[is_on_top].items, count * sizeof(Line));
        if (!is_on_top) {
            draw(pass, count, GFX_DEPTH_GREATER, OCCLUDED_OPACITY);
        }
        draw(pass, count, is_on_top ? GFX_DEPTH_OFF : GFX_DEPTH_LESS_EQUAL, 1);
        pass->lines[is_on_top].count = 0;
    }
    bool ok = !pass->has_failed;
    pass->has_failed = false;
    return ok;
}
