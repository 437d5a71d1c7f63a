// The viewer's state, how the keys and mouse change it, and the panels that show it.
#pragma once

#include "cli/exhibit.h"

typedef struct Desk {
    Playing playing;
    Camera camera;
    float top_row; // of the list
    bool is_paused, is_scrubbing, is_slow, hides_skeleton;
    const char *title;
    const char *problem; // why the last save could not be loaded, or NULL
} Desk;

typedef struct Box {
    float left, top, width, height; // pixels
} Box;

typedef struct DeskLayout {
    float line;
    Box list;  // whole rows
    Box track; // the timeline's
} DeskLayout;

DeskLayout desk_layout(CanvasSize size);
// The list has a heading before each kind of entry. A heading, or a row past the end, gives NO_INDEX.
uint32_t desk_entry_at(const Exhibit *exhibit, uint32_t row);
uint32_t desk_row_of(const Exhibit *exhibit, uint32_t entry);

// Scrolls the list to what is playing.
void desk_reveal(Desk *desk, const Exhibit *exhibit, CanvasSize size);
void desk_step(Desk *desk, const Exhibit *exhibit, const RawInput *input, CanvasSize size, float seconds);
// For a Showing whose user is the desk.
bool desk_add_text(const Showing *showing, TextPass *text, CanvasSize size);
