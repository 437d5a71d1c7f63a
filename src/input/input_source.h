// Input sources: the keys, buttons, stick directions and triggers that a control can be bound to, and their names.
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
    SOURCE_SHIFT, // the left or the right key, as are the next three
    SOURCE_CONTROL,
    SOURCE_ALT,
    SOURCE_SUPER,
    SOURCE_COUNT
};

// Case, spaces, dashes and underscores do not matter. The error gives the nearest name.
bool source_find(const char *name, Source *source);
// The name that a file uses; NULL for a number that is not a source.
const char *source_name(Source source);
// A short name for the screen. The four directions of a stick share one.
const char *source_label(Source source);
// Whether one press can trigger both.
bool sources_overlap(Source a, Source b);

static inline bool source_is_on_pad(Source source) {
    return source >= FIRST_PAD_BUTTON && source <= SOURCE_RIGHT_TRIGGER;
}

static inline bool source_is_wheel(Source source) {
    return source == SOURCE_WHEEL_UP || source == SOURCE_WHEEL_DOWN;
}

// The left key (side 0) or the right key of a pair such as SOURCE_SHIFT.
static inline Source source_of_pair(Source pair, int side) {
    return (side ? GLFW_KEY_RIGHT_SHIFT : GLFW_KEY_LEFT_SHIFT) + pair - SOURCE_SHIFT;
}
