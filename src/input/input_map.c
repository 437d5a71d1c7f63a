// Turns raw input into controls.
#include "input/input_map.h"

#include <math.h>

// Few sticks reach the rim in every direction, so this much counts as full travel.
static const float FULL_TRAVEL = 0.95f;
// Hysteresis for sticks and triggers that are used as buttons, so that a trembling one does not chatter.
static const float PRESS_THRESHOLD = 0.5f, RELEASE_THRESHOLD = 0.35f;
static const float STICK_TURN = 1.5f; // times a key's speed, at full travel
static const float MOUSE_JITTER = 4;  // points per poll; less does not count as using the mouse

typedef struct Reading {
    float amount; // from 0 to 1, or the wheel's notches
    bool is_down, is_pressed;
    bool is_held; // down now, unlike a tap that has ended
} Reading;

typedef struct Readings {
    const InputMap *map;
    Reading sources[SOURCE_COUNT];
    Reading bindings[MAX_INPUT_BINDINGS];
} Readings;

// Rescales the travel to start from 0 at the dead zone's edge, so that the slowest speeds can be reached.
static float past_dead_zone(float travel, float dead_zone) {
    return fminf(fmaxf((travel - dead_zone) / (FULL_TRAVEL - dead_zone), 0), 1);
}

// A radial dead zone: one for each axis would snap the stick's direction to the axes.
static float stick_amount(const InputMap *map, const RawInput *input, int direction) {
    const float *stick = &input->axes[direction < 4 ? GLFW_GAMEPAD_AXIS_LEFT_X : GLFW_GAMEPAD_AXIS_RIGHT_X];
    float length = hypotf(stick[0], stick[1]),
          along = direction & 1 ? stick[direction / 2 % 2] : -stick[direction / 2 % 2];
    return along > 0 ? along / length * past_dead_zone(length, map->dead_zone) : 0;
}

static Reading read_button(const RawInput *input, int button) {
    bool is_down = raw_is_down(input, button);
    return (Reading){is_down ? 1 : 0, is_down, input->pressed[button], input->held[button]};
}

static Reading read_analogue(float amount, bool was_down) {
    bool is_down = amount > (was_down ? RELEASE_THRESHOLD : PRESS_THRESHOLD);
    return (Reading){amount, is_down, is_down && !was_down, is_down};
}

static Reading either(Reading a, Reading b) {
    return (Reading){fmaxf(a.amount, b.amount), a.is_down || b.is_down, a.is_pressed || b.is_pressed,
                     a.is_held || b.is_held};
}

static Reading read_source(const InputMap *map, const RawInput *input, Source source, bool was_down) {
    if (source < BUTTON_COUNT) {
        return read_button(input, source);
    }
    if (source < SOURCE_LEFT_TRIGGER) {
        return read_analogue(stick_amount(map, input, source - FIRST_STICK_SOURCE), was_down);
    }
    if (source <= SOURCE_RIGHT_TRIGGER) {
        float travel = input->axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER + source - SOURCE_LEFT_TRIGGER];
        return read_analogue(past_dead_zone(travel, map->trigger_dead_zone), was_down);
    }
    if (source_is_wheel(source)) {
        float notches = fmaxf(source == SOURCE_WHEEL_UP ? input->wheel : -input->wheel, 0);
        return (Reading){notches, notches > 0, notches > 0, false};
    }
    return either(read_button(input, source_of_pair(source, 0)), read_button(input, source_of_pair(source, 1)));
}

static void read_sources(Readings *readings, const RawInput *input, InputMapState *state) {
    bool on_pad = false, on_keyboard_or_mouse = hypotf(input->motion[0], input->motion[1]) > MOUSE_JITTER;
    for (Source source = 0; source < SOURCE_COUNT; source++) {
        Reading reading = read_source(readings->map, input, source, state->is_down[source]);
        readings->sources[source] = reading;
        state->is_down[source] = reading.is_down;
        *(source_is_on_pad(source) ? &on_pad : &on_keyboard_or_mouse) |= reading.is_pressed;
    }
    state->uses_pad = input->has_pad && (on_pad || (state->uses_pad && !on_keyboard_or_mouse));
}

static void read_bindings(Readings *readings, InputMapState *state) {
    for (uint32_t i = 0; i < readings->map->count; i++) {
        const Binding *binding = &readings->map->bindings[i];
        Reading reading = {0};
        for (uint32_t s = 0; s < binding->source_count; s++) {
            reading = either(reading, readings->sources[binding->sources[s]]);
        }
        if (binding->is_toggle) {
            bool is_on = state->is_toggled[i] ^= reading.is_pressed;
            reading = (Reading){is_on ? 1 : 0, is_on, is_on && reading.is_pressed, is_on};
        }
        readings->bindings[i] = reading;
    }
}

// One control minus its opposite, counting only the sources for which `test` gives `passes`.
static float filtered_axis(const Readings *readings, Control positive, Control negative, bool (*test)(Source),
                           bool passes) {
    float amounts[2] = {0};
    for (int side = 0; side < 2; side++) {
        const Binding *binding = &readings->map->bindings[side ? negative : positive];
        for (const Source *source = binding->sources; source < binding->sources + binding->source_count; source++) {
            amounts[side] = fmaxf(amounts[side], test(*source) == passes ? readings->sources[*source].amount : 0);
        }
    }
    return amounts[0] - amounts[1];
}

static float axis_value(const Readings *readings, Control positive, Control negative) {
    return fminf(readings->bindings[positive].amount, 1) - fminf(readings->bindings[negative].amount, 1);
}

static float look_scale(const LookSettings *settings, int axis) {
    return (axis ? settings->invert_y : settings->invert_x) ? -settings->sensitivity : settings->sensitivity;
}

// A stick's speed goes with the square of its travel, for fine aim near the middle.
static void read_orbit(const Readings *readings, Controls *controls) {
    static const Control directions[2][2] = {{CONTROL_ORBIT_RIGHT, CONTROL_ORBIT_LEFT},
                                             {CONTROL_ORBIT_DOWN, CONTROL_ORBIT_UP}};
    float keys[2], stick[2];
    for (int axis = 0; axis < 2; axis++) {
        keys[axis] = filtered_axis(readings, directions[axis][0], directions[axis][1], source_is_on_pad, false);
        stick[axis] = filtered_axis(readings, directions[axis][0], directions[axis][1], source_is_on_pad, true);
    }
    float gain = STICK_TURN * fminf(hypotf(stick[0], stick[1]), 1);
    controls->turn = keys[0] + gain * stick[0] * look_scale(&readings->map->pad, 0);
    controls->tilt = keys[1] + gain * stick[1] * look_scale(&readings->map->pad, 1);
}

// The mouse motion that turns the view, or NULL. For a mouse button, only the motion while it was down counts.
static const float *turning_motion(const Readings *readings, const RawInput *input) {
    const Binding *drag = &readings->map->bindings[CONTROL_DRAG];
    if (readings->bindings[CONTROL_MOUSE_LOOK].is_down) {
        return input->motion;
    }
    for (uint32_t i = 0; i < drag->source_count; i++) {
        int button = drag->sources[i] - FIRST_MOUSE_BUTTON;
        if (button >= 0 && button < MOUSE_BUTTON_COUNT &&
            (input->drag[button][0] != 0 || input->drag[button][1] != 0)) {
            return input->drag[button];
        }
    }
    return readings->bindings[CONTROL_DRAG].is_down && !readings->bindings[CONTROL_DRAG].is_pressed ? input->motion
                                                                                                    : NULL;
}

static void read_action(const Readings *readings, InputMapState *state, Controls *controls) {
    const Reading *read = readings->bindings;
    for (uint32_t i = FIRST_ACTION; i < readings->map->count; i++) {
        bool has_none = state->action < FIRST_ACTION || !read[state->action].is_down;
        if (read[i].is_pressed || (read[i].is_down && has_none)) {
            state->action = i;
        }
    }
    if (state->action >= FIRST_ACTION && read[state->action].is_down) {
        controls->action = readings->map->bindings[state->action].name;
        controls->action_pressed = read[state->action].is_pressed;
    }
}

Controls input_map_apply(const InputMap *map, const RawInput *input, InputMapState *state) {
    Readings readings = {.map = map};
    if (input->has_lost_focus) {
        *state = (InputMapState){.uses_pad = state->uses_pad};
    }
    read_sources(&readings, input, state);
    read_bindings(&readings, state);
    const Reading *read = readings.bindings;
    Controls controls = {
        .right = axis_value(&readings, CONTROL_RIGHT, CONTROL_LEFT),
        .forward = axis_value(&readings, CONTROL_FORWARD, CONTROL_BACK),
        .gait = read[CONTROL_RUN].is_down ? KEEL_RUN : (read[CONTROL_WALK].is_down ? KEEL_WALK : KEEL_JOG),
        .jump = read[CONTROL_JUMP].is_down,
        .jump_pressed = read[CONTROL_JUMP].is_pressed,
        .crouch = read[CONTROL_CROUCH].is_down,
        .look = read[CONTROL_LOOK].is_down,
        .strafe = read[CONTROL_STRAFE].is_down,
        .aim = read[CONTROL_AIM].is_down,
        .restart = read[CONTROL_RESTART].is_pressed,
        .rewind = read[CONTROL_REWIND].is_down,
        .pause = read[CONTROL_PAUSE].is_pressed,
        .stats = read[CONTROL_STATS].is_pressed,
        .help = read[CONTROL_HELP].is_pressed,
        .debug = read[CONTROL_DEBUG].is_pressed,
        .recenter = read[CONTROL_RECENTER].is_pressed,
        .quit = read[CONTROL_QUIT].is_down || input->should_close,
        .zoom = filtered_axis(&readings, CONTROL_ZOOM_IN, CONTROL_ZOOM_OUT, source_is_wheel, true),
        .zoom_rate = filtered_axis(&readings, CONTROL_ZOOM_IN, CONTROL_ZOOM_OUT, source_is_wheel, false),
        .holds_mouse = read[CONTROL_DRAG].is_held || read[CONTROL_MOUSE_LOOK].is_down,
        .uses_pad = state->uses_pad,
    };
    read_orbit(&readings, &controls);
    read_action(&readings, state, &controls);
    const float *motion = turning_motion(&readings, input);
    for (int axis = 0; motion && axis < 2; axis++) {
        controls.drag[axis] = motion[axis] * look_scale(&map->mouse, axis);
    }
    return controls;
}
