// The order of a frame's passes.
#include "render/renderer.h"

#include "base/memory.h"
#include "gfx/canvas_internal.h"
#include "gfx/target.h"
#include "render/debug_view.h"
#include "render/noise.h"
#include "render/overlay.h"
#include "render/screen_pass.h"
#include "render/shadow_map.h"
#include "render/shape_pass.h"
#include "render/skin/skin_pass.h"
#include "render/sprite/sprite_scene.h"
#include "render/water_pass.h"

struct Renderer {
    Canvas *canvas;
    Quality quality;
    GLuint frame_uniforms, noise;
    Target scene;
    ShadowMap shadows;
    ShapePass *shapes;
    SkinPass *skins;
    MeshStore *meshes;
    WaterPass *water;
    LinePass *lines;
    ScreenPass sky, backdrop, dimming, smoothing;
    TextPass *text;
    SpriteScene sprites;
};

static bool create_passes(Renderer *renderer) {
    const Quality *quality = &renderer->quality;
    renderer->meshes = mesh_store_create();
    renderer->shapes = shape_pass_create(renderer->meshes, quality);
    renderer->water = water_pass_create(renderer->meshes, quality);
    renderer->lines = line_pass_create(quality);
    renderer->skins = skin_pass_create(quality, renderer->canvas->sharer);
    renderer->text = text_pass_create(quality);
    renderer->noise = noise_create();
    return renderer->noise && renderer->meshes && renderer->water && renderer->lines && renderer->shapes &&
           renderer->skins && renderer->text && shadow_map_create(&renderer->shadows, quality->shadow_size) &&
           screen_pass_create(&renderer->sky, "sky.frag", quality) &&
           screen_pass_create(&renderer->backdrop, "backdrop.frag", quality) &&
           screen_pass_create(&renderer->dimming, "dim.frag", quality) &&
           (quality->samples || screen_pass_create(&renderer->smoothing, "smooth.frag", quality));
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
    glGenBuffers(1, &renderer->frame_uniforms);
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
    text_pass_destroy(renderer->text);
    screen_pass_destroy(&renderer->smoothing);
    screen_pass_destroy(&renderer->sky);
    screen_pass_destroy(&renderer->backdrop);
    screen_pass_destroy(&renderer->dimming);
    line_pass_destroy(renderer->lines);
    water_pass_destroy(renderer->water);
    skin_pass_destroy(renderer->skins);
    shape_pass_destroy(renderer->shapes);
    mesh_store_destroy(renderer->meshes);
    shadow_map_destroy(&renderer->shadows);
    target_destroy(&renderer->scene);
    glDeleteTextures(1, &renderer->noise);
    glDeleteBuffers(1, &renderer->frame_uniforms);
    free(renderer);
}

void renderer_forget_models(Renderer *renderer) {
    skin_pass_forget_models(renderer->skins);
    mesh_store_forget(renderer->meshes);
    sprite_scene_free(&renderer->sprites);
}

static void draw_solids(const Renderer *renderer, Viewer viewer) {
    skin_pass_draw(renderer->skins, viewer);
    shape_pass_draw(renderer->shapes, viewer);
}

// Pixel art has dark outlines, and a character without one is lost in it. These are dimmed copies, one pixel aside.
static void outline_characters(const Renderer *renderer, CanvasSize size) {
    int step = renderer->sprites.zoom;
    glEnable(GL_BLEND);
    glBlendColor(0.3f, 0.22f, 0.3f, 1);
    glBlendFunc(GL_CONSTANT_COLOR, GL_ZERO);
    glDepthMask(GL_FALSE);
    for (int side = 0; step > 0 && side < 4; side++) {
        glViewport(step * ((side == 0) - (side == 1)), step * ((side == 2) - (side == 3)), size.width, size.height);
        skin_pass_draw(renderer->skins, VIEWER_CAMERA);
    }
    glViewport(0, 0, size.width, size.height);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

static bool draw_scene(Renderer *renderer, const Snapshot *snapshot, CanvasSize size, bool is_side) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    shadow_map_begin(&renderer->shadows);
    draw_solids(renderer, VIEWER_SUN);
    shadow_map_end(&renderer->shadows);

    if (!target_resize(&renderer->scene, size.width, size.height, renderer->quality.samples)) {
        return false;
    }
    glViewport(0, 0, size.width, size.height);
    glClear(GL_DEPTH_BUFFER_BIT);
    // The sky is cheapest last, but sprites write no depth to keep it out.
    bool has_sprites_behind = is_side && (renderer->sprites.pass || snapshot_has_pixel_camera(snapshot));
    if (has_sprites_behind && !snapshot_has_pixel_camera(snapshot)) {
        screen_pass_draw(&renderer->backdrop);
    }
    bool ok = sprite_scene_draw_behind(&renderer->sprites, snapshot);
    outline_characters(renderer, size);
    draw_solids(renderer, VIEWER_CAMERA);
    if (!has_sprites_behind) {
        screen_pass_draw(is_side ? &renderer->backdrop : &renderer->sky);
    }
    return ok && sprite_scene_draw_in_front(&renderer->sprites, snapshot);
}

static bool draw_debug(Renderer *renderer, const InterpolatedSnapshot *interpolated, const View *view) {
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_DEPTH_TEST);
    screen_pass_draw(&renderer->dimming);
    return debug_view_add(renderer->lines, renderer->meshes, interpolated, view) && line_pass_draw(renderer->lines);
}

static bool draw_marked_lines(Renderer *renderer, const Marks *marks) {
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    marks->add_lines(marks->user, renderer->lines);
    return line_pass_draw(renderer->lines);
}

static bool draw_translucent(Renderer *renderer, const InterpolatedSnapshot *interpolated, const View *view,
                             const Marks *marks) {
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    bool ok = water_pass_draw(renderer->water, interpolated, view, &renderer->scene);
    glEnable(GL_DEPTH_TEST);
    shape_pass_draw_faded(renderer->shapes);
    ok = ok && (!interpolated->current->debug.is_on || draw_debug(renderer, interpolated, view)) &&
         (!marks || draw_marked_lines(renderer, marks));
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    return ok;
}

// Pixel art must keep whole pixels.
static CanvasSize scene_size(CanvasSize size, const Quality *quality, bool is_pixel_art) {
    float share = sqrtf((float)quality->most_pixels / ((float)size.width * (float)size.height));
    if (is_pixel_art || share == 0 || share >= 1) {
        return size;
    }
    return (CanvasSize){(int)ceilf(share * (float)size.width), (int)ceilf(share * (float)size.height),
                        size.scale * share};
}

static void resolve(const Renderer *renderer, CanvasSize size, bool is_pixel_art) {
    const Target *scene = &renderer->scene;
    bool is_stretched = scene->width != size.width || scene->height != size.height;
    canvas_bind(renderer->canvas);
    if (!renderer->quality.samples && !is_pixel_art && !is_stretched) {
        glBindTexture(GL_TEXTURE_2D, renderer->scene.texture);
        screen_pass_draw(&renderer->smoothing);
        glBindTexture(GL_TEXTURE_2D, 0);
        return;
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->scene.framebuffer);
    glBlitFramebuffer(0, 0, scene->width, scene->height, 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT,
                      is_stretched ? GL_LINEAR : GL_NEAREST);
}

static bool draw_frame(Renderer *renderer, const InterpolatedSnapshot *interpolated, const Camera *camera,
                       const Overlay *overlay, const Marks *marks) {
    CanvasSize size = canvas_size(renderer->canvas);
    bool is_pixel_art = snapshot_has_pixel_camera(interpolated->current);
    CanvasSize drawn = scene_size(size, &renderer->quality, is_pixel_art);
    Camera shown = sprite_scene_camera(camera, interpolated->current, drawn);
    View view = view_make(&shown, drawn, &renderer->quality, interpolated_time(interpolated));
    noise_bind(renderer->noise);
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BINDING, renderer->frame_uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof view.uniforms, &view.uniforms, GL_STREAM_DRAW);
    if (!shape_pass_prepare(renderer->shapes, interpolated, &view) ||
        !skin_pass_prepare(renderer->skins, interpolated, &view) ||
        !sprite_scene_prepare(&renderer->sprites, interpolated, &shown, &view, &renderer->quality) ||
        !draw_scene(renderer, interpolated->current, drawn, camera->is_side) ||
        !draw_translucent(renderer, interpolated, &view, marks)) {
        return false;
    }
    resolve(renderer, size, is_pixel_art);
    if (overlay &&
        !overlay_draw(renderer->text, overlay, interpolated->current, size, view.uniforms.to_clip[VIEWER_CAMERA])) {
        return false;
    }
    if (marks && !marks->draw_text(marks->user, renderer->text, size)) {
        return false;
    }
    GLenum error = glGetError();
    return error == GL_NO_ERROR || FAIL("the graphics driver could not draw the frame (OpenGL error 0x%04x%s)", error,
                                        error == GL_OUT_OF_MEMORY ? ": out of memory" : "");
}

bool renderer_draw(Renderer *renderer, const InterpolatedSnapshot *interpolated, const Camera *camera,
                   const Overlay *overlay) {
    return draw_frame(renderer, interpolated, camera, overlay, NULL);
}

bool renderer_draw_marked(Renderer *renderer, const InterpolatedSnapshot *interpolated, const Camera *camera,
                          const Marks *marks) {
    return draw_frame(renderer, interpolated, camera, NULL, marks);
}
