// Which keys, buttons and sticks mean what: read from files, and applied to raw input by a pure step.
#pragma once

#include "input/controls.h"
#include "input/input_source.h"

typedef enum Control {
    CONTROL_FORWARD,
    CONTROL_LEFT,
    CONTROL_BACK,
    CONTROL_RIGHT,
    CONTROL_JUMP,
    CONTROL_RUN,
    CONTROL_WALK,
    CONTROL_CROUCH,
    CONTROL_LOOK,
    CONTROL_ORBIT_LEFT,
    CONTROL_ORBIT_RIGHT,
    CONTROL_ORBIT_UP,
    CONTROL_ORBIT_DOWN,
    CONTROL_DRAG,
    CONTROL_MOUSE_LOOK,
    CONTROL_RECENTER,
    CONTROL_ZOOM_IN,
    CONTROL_ZOOM_OUT,
    CONTROL_DEBUG,
    CONTROL_RESTART,
    CONTROL_REWIND,
    CONTROL_PAUSE,
    CONTROL_STATS,
    CONTROL_HELP,
    CONTROL_QUIT,
    FIRST_ACTION
} Control;

enum { MOST_SOURCES = 8, MOST_ACTIONS = 64, MOST_BINDINGS = FIRST_ACTION + MOST_ACTIONS, BINDING_NAME_SIZE = 64 };

typedef struct Binding {
    char name[BINDING_NAME_SIZE];
    uint32_t source_count;
    Source sources[MOST_SOURCES];
    bool is_toggle; // a press turns it on, and the next turns it off
} Binding;

// How a device turns the view.
typedef struct Aiming {
    float sensitivity;
    bool invert_x, invert_y;
} Aiming;

// It owns nothing, so it can be copied.
typedef struct InputMap {
    uint32_t format, count;
    Binding bindings[MOST_BINDINGS]; // by Control, and then the actions
    Aiming mouse, pad;
    float dead_zone, trigger_dead_zone; // parts of the whole travel
} InputMap;

// The shipped map, read at the first call. NULL if it cannot be read. Call on the main thread.
const InputMap *input_map_defaults(void);
// Lays a file over the map, which is left as it was if the file is bad.
bool input_map_read(InputMap *map, const char *path);
// The shipped map under `path`; for NULL, under the user's own file if there is one.
bool input_map_load(InputMap *map, const char *path);

// What one poll leaves for the next. It starts as zero.
typedef struct InputMemory {
    bool is_down[SOURCE_COUNT];
    bool is_toggled[MOST_BINDINGS];
    uint32_t action; // the latest to be pressed
    bool uses_pad;
} InputMemory;

Controls input_map_apply(const InputMap *map, const RawInput *input, InputMemory *memory);
