// The order of a frame's passes.
#include "render/renderer.h"

#include "render/bloom.h"
#include "render/debug_view.h"
#include "render/light/lighting.h"
#include "render/model_pass.h"
#include "render/noise.h"
#include "render/particle/chip_pass.h"
#include "render/particle/particle_pass.h"
#include "render/shape_pass.h"
#include "render/sprite/sprite_scene.h"
#include "render/water_pass.h"

// Full-screen passes: one triangle that covers the picture at the far plane.
typedef enum ScreenPass {
    SCREEN_SKY,
    SCREEN_BACKDROP,
    SCREEN_PICTURE,
    SCREEN_DIM,
    SCREEN_SMOOTH,
    SCREEN_PASS_COUNT
} ScreenPass;

static const GfxState OPAQUE = {.depth_test = GFX_DEPTH_LESS_EQUAL, .writes_depth = true};

struct Renderer {
    Canvas *canvas;
    Quality quality;
    GfxBuffer frame_uniforms;
    GfxTexture noise;
    GfxTarget scene;
    LitShader *screen_shaders[SCREEN_PASS_COUNT];
    Lighting lighting;
    uint32_t light_features; // of every frame so far, so that a flash does not change the picture's size to and fro
    Bloom bloom;
    MeshStore meshes;
    ShapePass shapes;
    ModelPass models;
    ChipPass chips;
    ParticlePass particles;
    WaterPass water;
    LinePass lines;
    TextPass text;
    SpriteScene sprites;
};

static bool create_passes(Renderer *renderer) {
    static const char *const screen_shaders[SCREEN_PASS_COUNT] = {"sky.frag", "backdrop.frag", "picture.frag",
                                                                  "dim.frag", "post/smooth.frag"};
    const Quality *quality = &renderer->quality;
    bool ok = text_pass_init(&renderer->text, quality) && noise_create(&renderer->noise) &&
              mesh_store_init(&renderer->meshes) && shape_pass_init(&renderer->shapes, &renderer->meshes, quality) &&
              model_pass_init(&renderer->models, quality, canvas_interop_device(renderer->canvas)) &&
              water_pass_init(&renderer->water, quality) && line_pass_init(&renderer->lines, quality);
    // These wait for a first particle, unless shaders are being edited, whose errors must show here.
    ok = ok && (!quality->shader_folder ||
                (chip_pass_load(&renderer->chips, quality) && particle_pass_load(&renderer->particles, quality)));
    for (ScreenPass pass = 0; ok && pass < SCREEN_PASS_COUNT; pass++) {
        renderer->screen_shaders[pass] =
            lit_shader_create((LitShaderDef){.vertex = "screen.vert", .fragment = screen_shaders[pass]}, quality);
        ok = renderer->screen_shaders[pass];
    }
    return ok && ambient_occlusion_init(&renderer->lighting.occlusion, quality) &&
           bloom_init(&renderer->bloom, quality);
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
    model_pass_free(&renderer->models);
    particle_pass_free(&renderer->particles);
    chip_pass_free(&renderer->chips);
    shape_pass_free(&renderer->shapes);
    mesh_store_free(&renderer->meshes);
    for (ScreenPass pass = 0; pass < SCREEN_PASS_COUNT; pass++) {
        lit_shader_destroy(renderer->screen_shaders[pass]);
    }
    bloom_free(&renderer->bloom);
    lighting_free(&renderer->lighting);
    gfx_target_destroy(&renderer->scene);
    gfx_texture_destroy(renderer->noise);
    gfx_buffer_destroy(renderer->frame_uniforms);
    free(renderer);
}

const char *renderer_problem(const Renderer *renderer) {
    return game_shader_problem(&renderer->models.programs);
}

void renderer_forget_models(Renderer *renderer) {
    model_store_forget_posed(&renderer->models.store);
    lighting_forget(&renderer->lighting);
    renderer->light_features = 0;
    mesh_store_forget(&renderer->meshes);
    sprite_scene_free(&renderer->sprites);
}

LightCounts renderer_light_counts(const Renderer *renderer) {
    return (LightCounts){renderer->lighting.lights.visible.count, renderer->lighting.shadow_maps_drawn};
}

static void draw_screen_pass(const Renderer *renderer, ScreenPass pass, GfxState state) {
    gfx_set_state(state);
    lit_shader_use(renderer->screen_shaders[pass]);
    gfx_draw_triangle();
}

static void draw_solids(Renderer *renderer, Viewer viewer, GfxState state) {
    model_pass_draw(&renderer->models, viewer, state);
    shape_pass_draw(&renderer->shapes, viewer, state);
    chip_pass_draw(&renderer->chips, viewer, state);
}

static void draw_casters(void *user, Viewer viewer, CasterLayer layer, GfxState state) {
    Renderer *renderer = user;
    if (layer != LAYER_STILL) {
        draw_solids(renderer, viewer, state);
        return;
    }
    // Only these two have still casters, and they heed the view's layer.
    prop_pass_draw(&renderer->models.props, viewer, state);
    shape_pass_draw(&renderer->shapes, viewer, state);
}

// Gives characters the dark outline that pixel art has, as four darkened copies, each offset by one art pixel.
static void outline_characters(Renderer *renderer, CanvasSize size) {
    GfxState dark = {GFX_DEPTH_LESS_EQUAL, .blend = GFX_BLEND_CONSTANT_TINT, .blend_color = {0.3f, 0.22f, 0.3f, 1}};
    int step = renderer->sprites.zoom;
    for (int side = 0; step > 0 && side < 4; side++) {
        gfx_set_viewport(step * ((side == 0) - (side == 1)), step * ((side == 2) - (side == 3)), size.width,
                         size.height);
        skin_pass_draw(&renderer->models.skins, VIEWER_CAMERA, dark);
    }
    gfx_set_viewport(0, 0, size.width, size.height);
}

static float bloom_strength(const Snapshot *snapshot) {
    return fmaxf(snapshot_sky_settings(&snapshot->sky).bloom, 0);
}

// A plain background is cleared to its colour instead.
static void draw_sky(const Renderer *renderer, bool is_side) {
    if (renderer->quality.features & FEATURE_PICTURE) {
        gfx_bind_texture(UNIT_IMAGE, renderer->lighting.environment.background);
        draw_screen_pass(renderer, SCREEN_PICTURE, OPAQUE);
    } else if (!(renderer->quality.features & FEATURE_PLAIN_SKY)) {
        draw_screen_pass(renderer, is_side ? SCREEN_BACKDROP : SCREEN_SKY, OPAQUE);
    }
}

static bool draw_scene(Renderer *renderer, const Snapshot *snapshot, CanvasSize size, bool is_side) {
    // Bloom tells the brightest pixels apart, which 8 bits hardly do.
    bool is_deep = renderer->quality.samples && bloom_strength(snapshot) > 0;
    GfxTextureDef color = {size.width, size.height, .format = is_deep ? GFX_RGBA16 : GFX_RGBA8};
    if (!gfx_target_begin(&renderer->scene, color, renderer->quality.samples)) {
        return false;
    }
    gfx_clear_depth();
    if (renderer->quality.features & FEATURE_PLAIN_SKY) {
        gfx_clear_color(gfx_color(snapshot->sky.settings.color | 0xff));
    }
    // The sky is cheapest when drawn last, but it would then cover sprites, which write no depth.
    bool has_sprites_behind = is_side && (renderer->sprites.pass || snapshot_has_pixel_camera(snapshot));
    if (has_sprites_behind && !snapshot_has_pixel_camera(snapshot)) {
        draw_sky(renderer, is_side);
    }
    bool ok = sprite_scene_draw_behind(&renderer->sprites, snapshot);
    outline_characters(renderer, size);
    draw_solids(renderer, VIEWER_CAMERA, OPAQUE);
    if (!has_sprites_behind) {
        draw_sky(renderer, is_side);
    }
    return ok && sprite_scene_draw_in_front(&renderer->sprites, snapshot);
}

static bool draw_translucent(Renderer *renderer, const InterpolatedSnapshot *interpolated, const View *view,
                             const Gizmos *gizmos) {
    bool ok = water_pass_draw(&renderer->water, &renderer->meshes, interpolated, view, &renderer->scene);
    model_pass_draw_blended(&renderer->models);
    shape_pass_draw_faded(&renderer->shapes);
    ok = ok && particle_pass_draw(&renderer->particles, interpolated, view, &renderer->quality, &renderer->scene);
    float bloom = bloom_strength(interpolated->current);
    ok = ok && (bloom == 0 || bloom_draw(&renderer->bloom, &renderer->scene, bloom));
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
static CanvasSize scene_size(const Renderer *renderer, CanvasSize size, bool is_pixel_art) {
    const Quality *quality = &renderer->quality;
    int pixels = renderer->light_features & FEATURE_SHADOWED_LIGHTS ? quality->max_shadowed_pixels
                 : renderer->light_features                         ? quality->max_lit_pixels
                                                                    : quality->max_pixels;
    float scale = sqrtf((float)pixels / ((float)size.width * (float)size.height));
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
    renderer->light_features |= local_lights_features(interpolated->current, &renderer->quality);
    CanvasSize drawn = scene_size(renderer, size, is_pixel_art);
    Camera shown = sprite_scene_camera(camera, interpolated->current, drawn);
    View view = view_make(&shown, drawn, interpolated_time(interpolated));
    if (!lighting_prepare(&renderer->lighting, interpolated, &shown, &view, &renderer->quality)) {
        return false;
    }
    gfx_bind_texture(UNIT_NOISE, renderer->noise);
    gfx_buffer_upload(&renderer->frame_uniforms, GFX_STREAM, &view.uniforms, sizeof view.uniforms);
    gfx_bind_uniform_buffer(FRAME_BINDING, renderer->frame_uniforms);
    mesh_store_begin_frame(&renderer->meshes);
    if (!shape_pass_prepare(&renderer->shapes, interpolated, &view) ||
        !model_pass_prepare(&renderer->models, interpolated, &view) ||
        !chip_pass_prepare(&renderer->chips, interpolated, &view, &renderer->quality) ||
        !sprite_scene_prepare(&renderer->sprites, interpolated, &shown, &view, &renderer->quality)) {
        return false;
    }
    Casters casters = {.draw = draw_casters, .user = renderer};
    if (!lighting_draw_maps(&renderer->lighting, &view, &renderer->quality, casters) ||
        !draw_scene(renderer, interpolated->current, drawn, camera->is_side) ||
        !draw_translucent(renderer, interpolated, &view, overlay ? overlay->gizmos : NULL)) {
        return false;
    }
    resolve(renderer, size, is_pixel_art);
    mat4s to_clip = view.uniforms.to_clip[VIEWER_CAMERA];
    return (!overlay || overlay_draw(&renderer->text, overlay, interpolated->current, size, to_clip)) &&
           gfx_check_error();
}
