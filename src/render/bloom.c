#include "render/bloom.h"

#include "base/memory.h"

// The smallest level is about this many pixels high, so that the glow's size does not depend on the picture's.
enum { LEAST_HEIGHT = 10 };

bool bloom_init(Bloom *bloom, const Quality *quality) {
    bloom->first_divisor = quality->bloom_divisor;
    bloom->extract =
        lit_shader_create((LitShaderDef){"screen.vert", "post/bloom.frag", .defines = "#define EXTRACT"}, quality);
    return bloom->extract && shader_build(&bloom->down, "screen.vert", "post/bloom.frag", "#define DOWN", quality) &&
           shader_build(&bloom->up, "screen.vert", "post/bloom.frag", "#define UP", quality) &&
           shader_build(&bloom->encode, "screen.vert", "post/bloom.frag", "#define ENCODE", quality) &&
           shader_build(&bloom->copy, "screen.vert", "post/bloom.frag", "", quality);
}

void bloom_free(Bloom *bloom) {
    lit_shader_destroy(bloom->extract);
    gfx_program_destroy(bloom->down);
    gfx_program_destroy(bloom->up);
    gfx_program_destroy(bloom->encode);
    gfx_program_destroy(bloom->copy);
    gfx_target_destroy(&bloom->glow);
    gfx_target_destroy(&bloom->resolved);
    for (int i = 0; i < BLOOM_LEVELS; i++) {
        gfx_target_destroy(&bloom->levels[i]);
    }
}

static void filter(GfxProgram program, const GfxTarget *from, const GfxTarget *to, float texels, GfxBlend blend) {
    const GfxTarget *smaller = from->width < to->width ? from : to;
    gfx_bind_target(to);
    gfx_set_state((GfxState){.blend = blend});
    gfx_use_program(program);
    gfx_set_floats(gfx_uniform(program, "texel"),
                   (float[]){texels / (float)smaller->width, texels / (float)smaller->height}, 2);
    gfx_bind_texture(UNIT_IMAGE, from->texture);
    gfx_draw_triangle();
}

// Returns how many levels there are, or 0 on failure.
static int make_levels(Bloom *bloom, const GfxTarget *scene) {
    int count = 0, divisor = bloom->first_divisor;
    do {
        GfxTextureDef def = {MAX(scene->width / divisor, 1), MAX(scene->height / divisor, 1), GFX_RGBA16F,
                             .filter = GFX_LINEAR};
        if (!gfx_target_begin(&bloom->levels[count++], def, GFX_NO_DEPTH)) {
            return 0;
        }
        divisor *= 2;
    } while (count < BLOOM_LEVELS && scene->height / divisor >= LEAST_HEIGHT);
    return count;
}

bool bloom_draw(Bloom *bloom, const GfxTarget *scene, float strength) {
    const GfxTarget *source = scene;
    if (!scene->texture.id) {
        GfxTextureDef def = {scene->width, scene->height, .format = scene->format};
        if (!gfx_target_begin(&bloom->resolved, def, GFX_NO_DEPTH)) {
            return false;
        }
        gfx_blit(scene, GFX_COLOR, scene->width, scene->height);
        source = &bloom->resolved;
    }
    int count = make_levels(bloom, scene);
    const GfxTarget *levels = bloom->levels;
    GfxTextureDef glow = {levels[0].width, levels[0].height, .filter = GFX_LINEAR};
    if (!count || !gfx_target_begin(&bloom->glow, glow, GFX_NO_DEPTH)) {
        return false;
    }
    filter(lit_shader_use(bloom->extract), source, &levels[0], 0.5f, GFX_BLEND_OFF);
    for (int i = 1; i < count; i++) {
        filter(bloom->down, &levels[i - 1], &levels[i], 0.5f, GFX_BLEND_OFF);
    }
    for (int i = count - 1; i > 0; i--) {
        filter(bloom->up, &levels[i], &levels[i - 1], 0.5f, GFX_BLEND_PREMULTIPLIED);
    }
    gfx_use_program(bloom->encode);
    gfx_set_floats(gfx_uniform(bloom->encode, "strength"), (float[]){strength / (float)count}, 1);
    filter(bloom->encode, &levels[0], &bloom->glow, 0, GFX_BLEND_OFF);
    filter(bloom->copy, &bloom->glow, scene, 0, GFX_BLEND_SCREEN); // which leaves a pixel with no glow as it is
    gfx_bind_texture(UNIT_IMAGE, (GfxTexture){0});
    return true;
}
