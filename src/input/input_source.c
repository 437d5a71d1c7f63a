#include "input/input_source.h"

#include "base/memory.h"
#include "base/suggest.h"

#include <strings.h>

typedef struct NamedSource {
    const char *name;
    Source source;
    const char *label; // NULL if it is the name
} NamedSource;

#define KEY(name)                                                                                                      \
    { #name, GLFW_KEY_##name, NULL }
#define DIGIT(digit)                                                                                                   \
    KEY(digit), {                                                                                                      \
        "Keypad " #digit, GLFW_KEY_KP_##digit, NULL                                                                    \
    }
#define MOUSE(name) (FIRST_MOUSE_BUTTON + GLFW_MOUSE_BUTTON_##name)
#define PAD(name) (FIRST_PAD_BUTTON + GLFW_GAMEPAD_BUTTON_##name)

// A source's first row has its canonical name. Later rows are aliases.
// clang-format off
static const NamedSource SOURCES[] = {
    KEY(A), KEY(B), KEY(C), KEY(D), KEY(E), KEY(F), KEY(G), KEY(H), KEY(I), KEY(J), KEY(K), KEY(L), KEY(M), KEY(N),
    KEY(O), KEY(P), KEY(Q), KEY(R), KEY(S), KEY(T), KEY(U), KEY(V), KEY(W), KEY(X), KEY(Y), KEY(Z), KEY(F1), KEY(F2),
    KEY(F3), KEY(F4), KEY(F5), KEY(F6), KEY(F7), KEY(F8), KEY(F9), KEY(F10), KEY(F11), KEY(F12), DIGIT(0), DIGIT(1),
    DIGIT(2), DIGIT(3), DIGIT(4), DIGIT(5), DIGIT(6), DIGIT(7), DIGIT(8), DIGIT(9), {"Space", GLFW_KEY_SPACE, NULL},
    {"Enter", GLFW_KEY_ENTER, NULL}, {"Tab", GLFW_KEY_TAB, NULL}, {"Backspace", GLFW_KEY_BACKSPACE, NULL},
    {"Insert", GLFW_KEY_INSERT, NULL}, {"Delete", GLFW_KEY_DELETE, NULL}, {"Home", GLFW_KEY_HOME, NULL},
    {"End", GLFW_KEY_END, NULL}, {"Up", GLFW_KEY_UP, NULL}, {"Down", GLFW_KEY_DOWN, NULL},
    {"Left", GLFW_KEY_LEFT, NULL}, {"Right", GLFW_KEY_RIGHT, NULL}, {"Page Up", GLFW_KEY_PAGE_UP, NULL},
    {"Page Down", GLFW_KEY_PAGE_DOWN, NULL}, {"Caps Lock", GLFW_KEY_CAPS_LOCK, NULL},
    {"Scroll Lock", GLFW_KEY_SCROLL_LOCK, NULL}, {"Num Lock", GLFW_KEY_NUM_LOCK, NULL},
    {"Print Screen", GLFW_KEY_PRINT_SCREEN, NULL}, {"Pause", GLFW_KEY_PAUSE, NULL}, {"Menu", GLFW_KEY_MENU, NULL},
    {"Left Shift", GLFW_KEY_LEFT_SHIFT, NULL}, {"Right Shift", GLFW_KEY_RIGHT_SHIFT, NULL},
    {"Left Alt", GLFW_KEY_LEFT_ALT, NULL}, {"Right Alt", GLFW_KEY_RIGHT_ALT, NULL},
    {"Left Super", GLFW_KEY_LEFT_SUPER, NULL}, {"Right Super", GLFW_KEY_RIGHT_SUPER, NULL},
    {"Escape", GLFW_KEY_ESCAPE, "Esc"}, {"Left Ctrl", GLFW_KEY_LEFT_CONTROL, NULL},
    {"Right Ctrl", GLFW_KEY_RIGHT_CONTROL, NULL}, {"Apostrophe", GLFW_KEY_APOSTROPHE, "'"},
    {"Comma", GLFW_KEY_COMMA, ","}, {"Minus", GLFW_KEY_MINUS, "-"}, {"Period", GLFW_KEY_PERIOD, "."},
    {"Slash", GLFW_KEY_SLASH, "/"}, {"Semicolon", GLFW_KEY_SEMICOLON, ";"}, {"Equal", GLFW_KEY_EQUAL, "="},
    {"Left Bracket", GLFW_KEY_LEFT_BRACKET, "["}, {"Right Bracket", GLFW_KEY_RIGHT_BRACKET, "]"},
    {"Backslash", GLFW_KEY_BACKSLASH, "\\"}, {"Grave Accent", GLFW_KEY_GRAVE_ACCENT, "`"},
    {"Keypad Decimal", GLFW_KEY_KP_DECIMAL, NULL}, {"Keypad Divide", GLFW_KEY_KP_DIVIDE, NULL},
    {"Keypad Multiply", GLFW_KEY_KP_MULTIPLY, NULL}, {"Keypad Subtract", GLFW_KEY_KP_SUBTRACT, NULL},
    {"Keypad Add", GLFW_KEY_KP_ADD, NULL}, {"Keypad Enter", GLFW_KEY_KP_ENTER, NULL}, {"Shift", SOURCE_SHIFT, NULL},
    {"Ctrl", SOURCE_CONTROL, NULL}, {"Alt", SOURCE_ALT, NULL}, {"Super", SOURCE_SUPER, NULL},
    {"Mouse Left", MOUSE(LEFT), "Click"}, {"Mouse Right", MOUSE(RIGHT), "Right-click"},
    {"Mouse Middle", MOUSE(MIDDLE), "Middle-click"}, {"Mouse 4", MOUSE(4), NULL}, {"Mouse 5", MOUSE(5), NULL},
    {"Mouse 6", MOUSE(6), NULL}, {"Mouse 7", MOUSE(7), NULL}, {"Mouse 8", MOUSE(8), NULL},
    {"Wheel Up", SOURCE_WHEEL_UP, "Wheel"}, {"Wheel Down", SOURCE_WHEEL_DOWN, "Wheel"}, {"Pad A", PAD(A), "A"},
    {"Pad B", PAD(B), "B"}, {"Pad X", PAD(X), "X"}, {"Pad Y", PAD(Y), "Y"}, {"Pad Back", PAD(BACK), "Back"},
    {"Pad Start", PAD(START), "Start"}, {"Pad Guide", PAD(GUIDE), "Guide"}, {"Dpad Up", PAD(DPAD_UP), "D-pad up"},
    {"Dpad Down", PAD(DPAD_DOWN), "D-pad down"}, {"Dpad Left", PAD(DPAD_LEFT), "D-pad left"},
    {"Dpad Right", PAD(DPAD_RIGHT), "D-pad right"}, {"Left Bumper", PAD(LEFT_BUMPER), "LB"},
    {"Left Trigger", SOURCE_LEFT_TRIGGER, "LT"}, {"Left Stick Click", PAD(LEFT_THUMB), "L3"},
    {"Left Stick Left", FIRST_STICK_SOURCE + 0, "Left stick"},
    {"Left Stick Right", FIRST_STICK_SOURCE + 1, "Left stick"}, {"Left Stick Up", FIRST_STICK_SOURCE + 2, "Left stick"},
    {"Left Stick Down", FIRST_STICK_SOURCE + 3, "Left stick"}, {"Right Bumper", PAD(RIGHT_BUMPER), "RB"},
    {"Right Trigger", SOURCE_RIGHT_TRIGGER, "RT"}, {"Right Stick Click", PAD(RIGHT_THUMB), "R3"},
    {"Right Stick Left", FIRST_STICK_SOURCE + 4, "Right stick"},
    {"Right Stick Right", FIRST_STICK_SOURCE + 5, "Right stick"},
    {"Right Stick Up", FIRST_STICK_SOURCE + 6, "Right stick"},
    {"Right Stick Down", FIRST_STICK_SOURCE + 7, "Right stick"}, {"Return", GLFW_KEY_ENTER, NULL},
    {"Control", SOURCE_CONTROL, NULL}, {"Spacebar", GLFW_KEY_SPACE, NULL},
};
// clang-format on

bool source_find(const char *name, Source *source) {
    Suggestion suggestion = {.given = name};
    for (const NamedSource *row = SOURCES; row < SOURCES + COUNT_OF(SOURCES); row++) {
        suggest_offer(&suggestion, row->name);
        // A key may go by its label too, such as "Esc" or "=". A pad's labels would be mistaken for keys.
        bool is_label = row->label && row->source < FIRST_MOUSE_BUTTON && strcasecmp(name, row->label) == 0;
        if (is_label || suggestion.distance == 0) {
            *source = row->source;
            return true;
        }
    }
    return FAIL("no key or button is named \"%s\"; the nearest is \"%s\"", name, suggestion.nearest);
}

static const NamedSource *row_of(Source source) {
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
        if (SOURCES[i].source == source) {
            return &SOURCES[i];
        }
    }
    return NULL;
}

const char *source_name(Source source) {
    const NamedSource *row = row_of(source);
    return row ? row->name : NULL;
}

const char *source_label(Source source) {
    const NamedSource *row = row_of(source);
    return row && row->label ? row->label : source_name(source);
}

static bool pair_includes(Source pair, Source key) {
    return pair >= SOURCE_SHIFT && (key == source_of_pair(pair, 0) || key == source_of_pair(pair, 1));
}

bool sources_overlap(Source a, Source b) {
    return a == b || pair_includes(a, b) || pair_includes(b, a);
}
