// Lays out the text over the picture: the help line, animation layers, debug legend, status and error notice.
#pragma once

#include "input/input_map.h"
#include "render/line_pass.h"
#include "render/text/text_pass.h"
#include "world/snapshot.h"

typedef struct OverlayRect {
    float left, top, width, height;
} OverlayRect;

// The panels placed so far, which later ones avoid. Those that do not fit here are not recorded.
typedef struct OverlayPanels {
    uint32_t count;
    OverlayRect areas[16];
} OverlayPanels;

// The layout of one frame's overlay. Lengths are in pixels.
typedef struct OverlayContext {
    TextPass *text;
    float width, height;
    float line, margin; // the margin is both outside a panel and inside it
    mat4s to_clip;      // from world space
    OverlayPanels *panels;
} OverlayContext;

// A tool's own lines in the world, and its own text. draw_text calls text_begin and text_draw itself.
typedef struct Gizmos {
    void (*add_lines)(const void *user, LinePass *lines);
    bool (*draw_text)(const void *user, TextPass *text, CanvasSize size);
    const void *user;
} Gizmos;

typedef struct Overlay {
    bool controls;       // the help line: which key does what
    bool layers;         // the player's four layer states, if there is a player
    const char *status;  // optional UTF-8 lines for the top right corner, such as a frame rate
    const char *notice;  // optional UTF-8 text, such as an error, which is word-wrapped and centred
    const InputMap *map; // for the help line; NULL is the default map
    bool uses_pad;       // the help line shows gamepad buttons
    bool can_rewind, has_placed_camera;
    void (*add_more)(const OverlayContext *ui, void *user); // optional; what it adds is drawn under the notice
    void *user;
    const Gizmos *gizmos; // optional
} Overlay;

// Adds a panel around a block of text.
void overlay_add_panel(const OverlayContext *ui, OverlayRect block, uint32_t color);
// The top at which a block's panel would overlap no earlier panel. The block moves towards the middle of the picture,
// or stays if there is no room.
float overlay_clear_top(const OverlayContext *ui, OverlayRect block);

// In pixels.
float overlay_line_height(CanvasSize size);
bool overlay_draw(TextPass *text, const Overlay *overlay, const Snapshot *snapshot, CanvasSize size, mat4s to_clip);
