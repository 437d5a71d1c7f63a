#include "render/light/ambient_occlusion.h"

#include "render/shader.h"

void ambient_occlusion_free(AmbientOcclusion *occlusion) {
    gfx_program_destroy(occlusion->estimate);
    gfx_program_destroy(occlusion->blur);
    gfx_target_destroy(&occlusion->depth);
    gfx_target_destroy(&occlusion->noisy);
    gfx_target_destroy(&occlusion->smooth);
}

bool ambient_occlusion_init(AmbientOcclusion *occlusion, const Quality *quality) {
    return !quality->has_ambient_occlusion ||
           (shader_build(&occlusion->estimate, "screen.vert", "post/occlusion.frag", "", quality) &&
            shader_build(&occlusion->blur, "screen.vert", "post/occlusion_blur.frag", "", quality));
}

static bool filter(const AmbientOcclusion *occlusion, GfxProgram program, const GfxTarget *from, GfxTarget *to) {
    if (!gfx_target_begin(to, (GfxTextureDef){from->width, from->height, .format = GFX_RG32F}, GFX_NO_DEPTH)) {
        return false;
    }
    gfx_set_state((GfxState){0});
    gfx_use_program(program);
    gfx_set_floats(gfx_uniform(program, "strength"), &occlusion->strength, 1);
    gfx_bind_texture(UNIT_IMAGE, from->texture);
    gfx_draw_triangle();
    gfx_bind_texture(UNIT_IMAGE, (GfxTexture){0});
    return true;
}

bool ambient_occlusion_draw(AmbientOcclusion *occlusion, const View *view, const Casters *casters) {
    vec2s size = view->uniforms.resolution;
    if (!gfx_target_begin(&occlusion->depth, (GfxTextureDef){(int)size.x, (int)size.y, .format = GFX_DEPTH24}, 0)) {
        return false;
    }
    gfx_clear_depth();
    casters_draw(casters, view, occlusion->viewer, (GfxState){GFX_DEPTH_LESS_EQUAL, .writes_depth = true});
    gfx_bind_texture(UNIT_AMBIENT_OCCLUSION, (GfxTexture){0});
    bool ok = filter(occlusion, occlusion->estimate, &occlusion->depth, &occlusion->noisy) &&
              filter(occlusion, occlusion->blur, &occlusion->noisy, &occlusion->smooth);
    gfx_bind_texture(UNIT_AMBIENT_OCCLUSION, occlusion->smooth.texture);
    return ok;
}
