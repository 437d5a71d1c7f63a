// Draws snapshots. A frame is:
//
//     Controls controls = canvas_poll(canvas);
//     camera = camera_step(camera, &interpolated, &controls, seconds);
//     spring_arm_step(spring_arm, &camera, &interpolated, seconds); // optional: see camera/spring_arm.h
//     renderer_draw(renderer, &interpolated, &camera, &(Overlay){.controls = true, .layers = true});
//     canvas_present(canvas);
#pragma once

#include "camera/camera.h"
#include "gfx/canvas.h"
#include "render/overlay.h"

typedef struct Renderer Renderer;

// The canvas must outlive the renderer.
Renderer *renderer_create(Canvas *canvas);
// Shaders in the folder replace the embedded ones of the same names. The path must outlive the renderer too.
Renderer *renderer_create_from(Canvas *canvas, const char *shader_folder);
void renderer_destroy(Renderer *renderer);

// The overlay may be NULL. A snapshot that holds the debug tables is drawn with the debug view over it.
bool renderer_draw(Renderer *renderer, const InterpolatedSnapshot *interpolated, const Camera *camera,
                   const Overlay *overlay);

typedef struct LightCounts {
    uint32_t lights, shadow_maps; // the lights in sight, and the maps that had to be redrawn
} LightCounts;

// Of the last frame.
LightCounts renderer_light_counts(const Renderer *renderer);

// Why a game's shader in the last frame was not the one in its file, or NULL. The text lasts until the next frame.
const char *renderer_problem(const Renderer *renderer);

// Models and atlases are cached by address, so call this after destroying or restoring a world whose snapshots were
// drawn. It frees hulls and meshes too, though those are cached by content hash and are never stale.
void renderer_forget_models(Renderer *renderer);
