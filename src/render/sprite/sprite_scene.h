// Draws a snapshot's sprites, tile maps and backdrops, and places the pixel camera.
#pragma once

#include "render/sprite/sprite_pass.h"
#include "render/view.h"

static inline bool snapshot_has_pixel_camera(const Snapshot *snapshot) {
    return snapshot->sprites.camera.size != 0;
}

// The camera to draw a snapshot with. A pixel camera is level, far enough away to be nearly orthographic, within its
// bounds, at a whole zoom and on a whole pixel. Any other camera is returned unchanged.
Camera sprite_scene_camera(const Camera *camera, const Snapshot *snapshot, CanvasSize size);

// Starts zeroed.
typedef struct SpriteScene {
    SpritePass *pass; // made for the first snapshot that has an atlas
    ARRAY(struct PlacedSprite) placed;
    int zoom; // screen pixels per art pixel in this frame; 0 without a pixel camera
} SpriteScene;

void sprite_scene_free(SpriteScene *scene);
// The camera is sprite_scene_camera's, and the view is made from it.
bool sprite_scene_prepare(SpriteScene *scene, const InterpolatedSnapshot *interpolated, const Camera *camera,
                          const View *view, const Quality *quality);
// In 2D, draws the layers below 0, before the solid shapes. It first clears to a pixel camera's background.
bool sprite_scene_draw_behind(SpriteScene *scene, const Snapshot *snapshot);
// Draws the other layers, after the solid shapes.
bool sprite_scene_draw_in_front(SpriteScene *scene, const Snapshot *snapshot);
