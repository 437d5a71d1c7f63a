// Draws snapshots. A frame is:
//
//     Controls controls = canvas_poll(canvas);
//     camera = camera_step(camera, &moment, &controls, seconds);
//     spring_arm_step(boom, &camera, &moment, seconds); // optional: see boom.h
//     renderer_draw(renderer, &moment, &camera, &(Overlay){.controls = true, .layers = true});
//     canvas_present(canvas);
#pragma once

#include "camera/camera.h"
#include "gfx/canvas.h"
#include "render/line_pass.h"
#include "render/text/text_pass.h"

typedef struct Renderer Renderer;

typedef struct SheetArea {
    float left, top, width, height;
} SheetArea;

// Where panels lie so far. Any more are not noted.
typedef struct SheetPanels {
    uint32_t count;
    SheetArea areas[16];
} SheetPanels;

// What an overlay is laid out on. Lengths are in pixels.
typedef struct Sheet {
    TextPass *text;
    float width, height;
    float line, margin; // the margin is both outside a panel and inside it
    mat4s to_clip;      // from the world
    SheetPanels *panels;
} Sheet;

// The text over the picture.
typedef struct Overlay {
    bool controls;       // which key does what
    bool layers;         // the player's four layer states, if there is a player
    const char *status;  // optional UTF-8 lines for the top right corner, such as a frame rate
    const char *notice;  // optional UTF-8 text that must be read, such as an error; wrapped, in the middle
    const InputMap *map; // for the controls; NULL is the shipped one
    bool uses_pad;       // the controls are shown as a gamepad's
    bool can_rewind;
    void (*add_more)(const Sheet *sheet, void *user); // optional; what it adds lies under the notice
    void *user;
} Overlay;

// The canvas must outlive it.
Renderer *renderer_create(Canvas *canvas);
// Shaders in the folder replace the built-in ones of their names. Its path must outlive the renderer too.
Renderer *renderer_create_from(Canvas *canvas, const char *shader_folder);
void renderer_destroy(Renderer *renderer);

// The overlay may be NULL. A snapshot that holds the debug tables is drawn with the debug view over it.
bool renderer_draw(Renderer *renderer, const InterpolatedSnapshot *interpolated, const Camera *camera,
                   const Overlay *overlay);

// A tool's own lines in the world, and its own text, which it begins and draws.
typedef struct Marks {
    void (*add_lines)(const void *user, LinePass *lines);
    bool (*draw_text)(const void *user, TextPass *text, CanvasSize size);
    const void *user;
} Marks;

bool renderer_draw_marked(Renderer *renderer, const InterpolatedSnapshot *interpolated, const Camera *camera,
                          const Marks *marks);

// Characters' models are uploaded once and known by address, so call this after destroying or restoring a world whose
// snapshots were drawn. It frees hulls and meshes too, though those are known by what they hold and are never stale.
void renderer_forget_models(Renderer *renderer);
