// The text that a game adds to one frame.
#pragma once

#include "base/memory.h"
#include "keel/window.h"
#include "render/renderer.h"

typedef struct Label {
    keel_text style; // without its pointers
    uint32_t start;  // the offset of its text in `characters`
    keel_vec3 point;
    bool has_point;
} Label;

// Starts zeroed.
typedef struct Labels {
    ARRAY(Label) labels;
    ARRAY(char) characters;
} Labels;

bool labels_add(Labels *labels, const keel_text *given);
// Also empties the list.
void labels_draw(Labels *labels, const OverlayContext *ui);
void labels_free(Labels *labels);

// Draws one line, with a drop shadow so that it reads on any background.
void label_add_line(const OverlayContext *ui, float left, float top, const char *text, uint32_t color, float line);
