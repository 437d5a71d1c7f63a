// A snapshot's sprites in a frame, and the pixel camera.
#pragma once

#include "render/sprite/sprite_pass.h"
#include "render/view.h"

static inline bool snapshot_has_pixel_camera(const Snapshot *snapshot) {
    return snapshot->sprites.camera.size != 0;
}

// The camera to draw a snapshot with. For a pixel camera it is level, so far off that its view is flat, within its
// bounds, at a whole zoom and on a whole pixel. Any other is left as it is.
Camera sprite_scene_camera(const Camera *camera, const Snapshot *snapshot, CanvasSize size);

// Starts zeroed.
typedef struct SpriteScene {
    SpritePass *pass; // made for the first snapshot that has an atlas
    ARRAY(struct PlacedSprite) placed;
    int zoom; // pixels to one of the art's, in the frame being drawn; 0 without a pixel camera
} SpriteScene;

void sprite_scene_free(SpriteScene *scene);
// The camera is sprite_scene_camera's, and the view is made from it.
bool sprite_scene_prepare(SpriteScene *scene, const InterpolatedSnapshot *interpolated, const Camera *camera,
                          const View *view, const Quality *quality);
// In two dimensions, the layers below 0, which come before anything solid. A pixel camera's background is under them.
bool sprite_scene_draw_behind(SpriteScene *scene, const Snapshot *snapshot);
// The rest, after all that is solid.
bool sprite_scene_draw_in_front(SpriteScene *scene, const Snapshot *snapshot);
