// Whatever a control can be bound to, by number and by name.
#pragma once

#include "base/error.h"
#include "input/raw_input.h"

// A source is one of RawInput's buttons, or one of these.
typedef int Source;
enum {
    FIRST_STICK_SOURCE = BUTTON_COUNT, // the left stick's left, right, up and down, and then the right stick's
    SOURCE_LEFT_TRIGGER = FIRST_STICK_SOURCE + 8,
    SOURCE_RIGHT_TRIGGER,
    SOURCE_WHEEL_UP,
    SOURCE_WHEEL_DOWN,
    SOURCE_SHIFT, // either of the two
    SOURCE_CONTROL,
    SOURCE_ALT,
    SOURCE_SUPER,
    SOURCE_COUNT
};

// Case, spaces, dashes and underscores do not matter. The error gives the nearest name.
bool source_find(const char *name, Source *source);
// As a file would write it; NULL for a number that is no source.
const char *source_name(Source source);
// Short, for the screen. The four ways of a stick have one label.
const char *source_label(Source source);
// Whether some press would set off both.
bool sources_overlap(Source a, Source b);

static inline bool source_is_on_pad(Source source) {
    return source >= FIRST_PAD_BUTTON && source <= SOURCE_RIGHT_TRIGGER;
}

static inline bool source_is_wheel(Source source) {
    return source == SOURCE_WHEEL_UP || source == SOURCE_WHEEL_DOWN;
}

// The left one of a pair such as SOURCE_SHIFT, on side 0, or the right one.
static inline Source source_of_pair(Source pair, int side) {
    return (side ? GLFW_KEY_RIGHT_SHIFT : GLFW_KEY_LEFT_SHIFT) + pair - SOURCE_SHIFT;
}
