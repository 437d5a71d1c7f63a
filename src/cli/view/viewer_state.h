// The viewer's state, how the keys and mouse change it, and the panels that show it.
#pragma once

#include "cli/view/preview.h"

typedef struct ViewerState {
    Selection selection;
    Camera camera;
    float top_row; // of the list
    bool is_paused, is_scrubbing, is_slow, hides_skeleton, toggles_map;
    const char *title;
    const char *problem; // why the last save could not be loaded, or NULL
} ViewerState;

typedef struct ViewerLayout {
    float line;
    OverlayRect list;  // whole rows
    OverlayRect track; // of the timeline
} ViewerLayout;

ViewerLayout viewer_layout(CanvasSize size);
// The list has a heading before each kind of entry. A heading, or a row past the end, gives NO_INDEX.
uint32_t viewer_entry_at(const Preview *preview, uint32_t row);

// Scrolls the list to what is playing.
void viewer_scroll_to_current(ViewerState *state, const Preview *preview, CanvasSize size);
void viewer_step(ViewerState *state, const Preview *preview, const RawInput *input, CanvasSize size, float seconds);
// The add_text callback of a PreviewFrame whose `user` is the ViewerState.
bool viewer_add_text(const PreviewFrame *shown, TextPass *text, CanvasSize size);
