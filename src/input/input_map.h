// An input map binds keys, buttons and sticks to controls. It is read from files, and applied by a pure function.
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
    CONTROL_STRAFE,
    CONTROL_AIM,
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

enum {
    MAX_BINDING_SOURCES = 8,
    MAX_INPUT_ACTIONS = 64,
    MAX_INPUT_BINDINGS = FIRST_ACTION + MAX_INPUT_ACTIONS,
    BINDING_NAME_SIZE = 64
};

typedef struct Binding {
    char name[BINDING_NAME_SIZE];
    uint32_t source_count;
    Source sources[MAX_BINDING_SOURCES];
    bool is_toggle; // a press turns it on, and the next turns it off
} Binding;

// How a device turns the view.
typedef struct LookSettings {
    float sensitivity;
    bool invert_x, invert_y;
} LookSettings;

// It holds no pointers, so it can be copied.
typedef struct InputMap {
    uint32_t count;
    Binding bindings[MAX_INPUT_BINDINGS]; // indexed by Control, and then the actions
    LookSettings mouse, pad;
    float dead_zone, trigger_dead_zone; // fractions of the full travel
} InputMap;

// The default map, read at the first call. NULL if it cannot be read. Call on the main thread.
const InputMap *input_map_defaults(void);
// Overrides the map with a file's settings. A bad file leaves the map as it was.
bool input_map_read(InputMap *map, const char *path);
// The default map, overridden by the file at `path`; for NULL, by the user's own file if there is one.
bool input_map_load(InputMap *map, const char *path);

// The state that is carried from one poll to the next. Starts zeroed.
typedef struct InputMapState {
    bool is_down[SOURCE_COUNT];
    bool is_toggled[MAX_INPUT_BINDINGS];
    uint32_t action; // the binding of the action that was pressed last
    bool uses_pad;
} InputMapState;

Controls input_map_apply(const InputMap *map, const RawInput *input, InputMapState *state);
