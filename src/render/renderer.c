// The order of a frame's passes.
#include "render/renderer.h"

#include "render/debug_view.h"
#include "render/noise.h"
#include "render/shape_pass.h"
#include "render/skin/skin_pass.h"
#include "render/sprite/sprite_scene.h"
#include "render/water_pass.h"

// Full-screen passes: one triangle that covers the picture at the far plane.
typedef enum ScreenPass { SCREEN_SKY, SCREEN_BACKDROP, SCREEN_DIM, SCREEN_SMOOTH, SCREEN_PASS_COUNT } ScreenPass;

static const GfxState OPAQUE = {.depth_test = GFX_DEPTH_LESS_EQUAL, .writes_depth = true};

struct Renderer {
    Canvas *canvas;
    Quality quality;
    GfxBuffer frame_uniforms, shadow_view;
    GfxTexture noise;
    GfxTarget scene, shadow_map;
    GfxProgram screen_programs[SCREEN_PASS_COUNT];
    MeshStore meshes;
    ShapePass shapes;
    SkinPass skins;
    WaterPass water;
    LinePass lines;
    TextPass text;
    SpriteScene sprites;
};

static bool create_passes(Renderer *renderer) {
    static const char *const screen_shaders[SCREEN_PASS_COUNT] = {"sky.frag", "backdrop.frag", "dim.frag",
                                                                  "smooth.frag"};
    const Quality *quality = &renderer->quality;
    int side = quality->shadow_size;
    GfxTextureDef shadow_map = {side, side, GFX_DEPTH32F, GFX_LINEAR, .is_shadow_map = true};
    if (!gfx_target_begin(&renderer->shadow_map, shadow_map, 0)) {
        return FAIL("the graphics driver cannot make a shadow map of %dx%d. Try KEEL_QUALITY=low", side, side);
    }
    bool ok = text_pass_init(&renderer->text, quality) && noise_create(&renderer->noise) &&
              mesh_store_init(&renderer->meshes) && shape_pass_init(&renderer->shapes, &renderer->meshes, quality) &&
              skin_pass_init(&renderer->skins, quality, canvas_interop_device(renderer->canvas)) &&
              water_pass_init(&renderer->water, quality) && line_pass_init(&renderer->lines, quality);
    for (ScreenPass pass = 0; ok && pass < SCREEN_PASS_COUNT; pass++) {
        ok = (pass == SCREEN_SMOOTH && quality->samples) ||
             shader_build(&renderer->screen_programs[pass], "screen.vert", screen_shaders[pass], "", quality);
    }
    return ok;
}

Renderer *renderer_create(Canvas *canvas) {
    return renderer_create_from(canvas, NULL);
}

Renderer *renderer_create_from(Canvas *canvas, const char *shader_folder) {
    Renderer *renderer = NEW(Renderer, 1);
    if (!renderer) {
        return NULL;
    }
    renderer->canvas = canvas;
    renderer->quality = quality_choose(canvas);
    renderer->quality.shader_folder = shader_folder;
    if (!create_passes(renderer)) {
        renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) {
        return;
    }
    sprite_scene_free(&renderer->sprites);
    text_pass_free(&renderer->text);
    line_pass_free(&renderer->lines);
    water_pass_free(&renderer->water);
    skin_pass_free(&renderer->skins);
    shape_pass_free(&renderer->shapes);
    mesh_store_free(&renderer->meshes);
    for (ScreenPass pass = 0; pass < SCREEN_PASS_COUNT; pass++) {
        gfx_program_destroy(renderer->screen_programs[pass]);
    }
    gfx_target_destroy(&renderer->shadow_map);
    gfx_target_destroy(&renderer->scene);
    gfx_texture_destroy(renderer->noise);
    gfx_buffer_destroy(renderer->frame_uniforms);
    gfx_buffer_destroy(renderer->shadow_view);
    free(renderer);
}

void renderer_forget_models(Renderer *renderer) {
    skin_pass_forget_models(&renderer->skins);
    mesh_store_forget(&renderer->meshes);
    sprite_scene_free(&renderer->sprites);
}

static void draw_screen_pass(const Renderer *renderer, ScreenPass pass, GfxState state) {
    gfx_set_state(state);
    gfx_use_program(renderer->screen_programs[pass]);
    gfx_draw_triangle();
}

static void draw_solids(const Renderer *renderer, Viewer viewer, GfxState state) {
    skin_pass_draw(&renderer->skins, viewer, state);
    shape_pass_draw(&renderer->shapes, viewer, state);
}

static void draw_shadow_map(const Renderer *renderer) {
    // The bias is enough for one bilinear tap on any slope. A normal offset in the shaders covers a wider filter.
    GfxState biased = {.depth_test = GFX_DEPTH_LESS_EQUAL, .writes_depth = true, .slope_bias = 1, .depth_bias = 8};
    gfx_bind_texture(UNIT_SHADOW_MAP, (GfxTexture){0});
    gfx_bind_target(&renderer->shadow_map);
    gfx_clear_depth();
    draw_solids(renderer, VIEWER_SUN, biased);
    gfx_bind_texture(UNIT_SHADOW_MAP, renderer->shadow_map.texture);
}

// Gives characters the dark outline that pixel art has, as four darkened copies, each offset by one art pixel.
static void outline_characters(const Renderer *renderer, CanvasSize size) {
    GfxState dark = {GFX_DEPTH_LESS_EQUAL, .blend = GFX_BLEND_CONSTANT_TINT, .blend_color = {0.3f, 0.22f, 0.3f, 1}};
    int step = renderer->sprites.zoom;
    for (int side = 0; step > 0 && side < 4; side++) {
        gfx_set_viewport(step * ((side == 0) - (side == 1)), step * ((side == 2) - (side == 3)), size.width,
                         size.height);
        skin_pass_draw(&renderer->skins, VIEWER_CAMERA, dark);
    }
    gfx_set_viewport(0, 0, size.width, size.height);
}

static bool draw_scene(Renderer *renderer, const Snapshot *snapshot, CanvasSize size, bool is_side) {
    GfxTextureDef color = {.width = size.width, .height = size.height};
    if (!gfx_target_begin(&renderer->scene, color, renderer->quality.samples)) {
        return false;
    }
    gfx_clear_depth();
    // The sky is cheapest when drawn last, but it would then cover sprites, which write no depth.
    bool has_sprites_behind = is_side && (renderer->sprites.pass || snapshot_has_pixel_camera(snapshot));
    if (has_sprites_behind && !snapshot_has_pixel_camera(snapshot)) {
        draw_screen_pass(renderer, SCREEN_BACKDROP, OPAQUE);
    }
    bool ok = sprite_scene_draw_behind(&renderer->sprites, snapshot);
    outline_characters(renderer, size);
    draw_solids(renderer, VIEWER_CAMERA, OPAQUE);
    if (!has_sprites_behind) {
        draw_screen_pass(renderer, is_side ? SCREEN_BACKDROP : SCREEN_SKY, OPAQUE);
    }
    return ok && sprite_scene_draw_in_front(&renderer->sprites, snapshot);
}

static bool draw_translucent(Renderer *renderer, const InterpolatedSnapshot *interpolated, const View *view,
                             const Gizmos *gizmos) {
    bool ok = water_pass_draw(&renderer->water, &renderer->meshes, interpolated, view, &renderer->scene);
    shape_pass_draw_faded(&renderer->shapes);
    if (ok && interpolated->current->debug.is_on) {
        draw_screen_pass(renderer, SCREEN_DIM, (GfxState){.blend = GFX_BLEND_ALPHA});
        ok =
            debug_view_add(&renderer->lines, &renderer->meshes, interpolated, view) && line_pass_draw(&renderer->lines);
    }
    if (ok && gizmos) {
        gizmos->add_lines(gizmos->user, &renderer->lines);
        ok = line_pass_draw(&renderer->lines);
    }
    return ok;
}

// The size at which the scene is drawn. Pixel art is never scaled down, since it must keep whole pixels.
static CanvasSize scene_size(CanvasSize size, const Quality *quality, bool is_pixel_art) {
    float scale = sqrtf((float)quality->max_pixels / ((float)size.width * (float)size.height));
    if (is_pixel_art || scale == 0 || scale >= 1) {
        return size;
    }
    return (CanvasSize){(int)ceilf(scale * (float)size.width), (int)ceilf(scale * (float)size.height),
                        size.scale * scale};
}

// Copies the scene to the canvas, anti-aliased or upscaled.
static void resolve(const Renderer *renderer, CanvasSize size, bool is_pixel_art) {
    const GfxTarget *scene = &renderer->scene;
    canvas_bind(renderer->canvas);
    if (renderer->quality.samples || is_pixel_art || scene->width != size.width || scene->height != size.height) {
        gfx_blit(scene, GFX_COLOR, size.width, size.height);
        return;
    }
    gfx_bind_texture(UNIT_IMAGE, scene->texture);
    draw_screen_pass(renderer, SCREEN_SMOOTH, (GfxState){0});
    gfx_bind_texture(UNIT_IMAGE, (GfxTexture){0});
}

bool renderer_draw(Renderer *renderer, const InterpolatedSnapshot *interpolated, const Camera *camera,
                   const Overlay *overlay) {
    CanvasSize size = canvas_size(renderer->canvas);
    bool is_pixel_art = snapshot_has_pixel_camera(interpolated->current);
    CanvasSize drawn = scene_size(size, &renderer->quality, is_pixel_art);
    Camera shown = sprite_scene_camera(camera, interpolated->current, drawn);
    View view = view_make(&shown, drawn, &renderer->quality, interpolated_time(interpolated));
    gfx_bind_texture(UNIT_NOISE, renderer->noise);
    gfx_buffer_upload(&renderer->frame_uniforms, GFX_STREAM, &view.uniforms, sizeof view.uniforms);
    gfx_bind_uniform_buffer(FRAME_BINDING, renderer->frame_uniforms);
    gfx_buffer_upload(&renderer->shadow_view, GFX_STREAM, &view.uniforms.to_clip[VIEWER_SUN], sizeof(mat4s));
    gfx_bind_uniform_buffer(SHADOW_VIEW_BINDING, renderer->shadow_view);
    mesh_store_begin_frame(&renderer->meshes);
    if (!shape_pass_prepare(&renderer->shapes, interpolated, &view) ||
        !skin_pass_prepare(&renderer->skins, interpolated, &view) ||
        !sprite_scene_prepare(&renderer->sprites, interpolated, &shown, &view, &renderer->quality)) {
        return false;
    }
    draw_shadow_map(renderer);
    if (!draw_scene(renderer, interpolated->current, drawn, camera->is_side) ||
        !draw_translucent(renderer, interpolated, &view, overlay ? overlay->gizmos : NULL)) {
        return false;
    }
    resolve(renderer, size, is_pixel_art);
    mat4s to_clip = view.uniforms.to_clip[VIEWER_CAMERA];
    return (!overlay || overlay_draw(&renderer->text, overlay, interpolated->current, size, to_clip)) &&
           gfx_check_error();
}
