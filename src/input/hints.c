#include "input/hints.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct HintList {
    const InputMap *map;
    bool uses_pad;
    Hint *hints;
    uint32_t count;
} HintList;

// Keys are bound by physical position, so the key that a file calls W is shown as Z on a French keyboard.
static const char *printed_label(Source source, char letter[2]) {
    bool is_printed = source > GLFW_KEY_SPACE && source <= GLFW_KEY_GRAVE_ACCENT;
    const char *printed = is_printed ? glfwGetKeyName(source, 0) : NULL;
    if (!printed || !printed[0] || printed[1]) {
        return source_label(source);
    }
    letter[0] = (char)toupper((unsigned char)printed[0]);
    letter[1] = '\0';
    return letter;
}

// The control's first source on the device in use, or -1.
static Source first_source(const HintList *list, uint32_t control) {
    const Binding *binding = &list->map->bindings[control];
    for (uint32_t i = 0; i < binding->source_count; i++) {
        if (source_is_on_pad(binding->sources[i]) == list->uses_pad) {
            return binding->sources[i];
        }
    }
    return -1;
}

// One hint for every `step`th control from the first to the last: "WASD", "Q/E", or "Left stick" once.
static void add_group(HintList *list, const char *meaning, uint32_t first, uint32_t last, uint32_t step) {
    char separated[HINT_SIZE] = "", joined[HINT_SIZE] = "", letter[2];
    const char *previous = "";
    size_t count = 0;
    for (uint32_t control = first; control <= last; control += step) {
        Source source = first_source(list, control);
        if (source < 0 || strcmp(source_label(source), previous) == 0) {
            continue;
        }
        bool is_drag = control == CONTROL_DRAG && source == FIRST_MOUSE_BUTTON + GLFW_MOUSE_BUTTON_RIGHT;
        const char *label = is_drag ? "Right-drag" : printed_label(source, letter);
        snprintf(separated + strlen(separated), HINT_SIZE - strlen(separated), "%s%s", count++ ? "/" : "", label);
        snprintf(joined + strlen(joined), HINT_SIZE - strlen(joined), "%s", label);
        previous = source_label(source);
    }
    if (count) {
        Hint *hint = &list->hints[list->count++];
        memcpy(hint->keys, count == 4 && strlen(joined) == 4 ? joined : separated, HINT_SIZE);
        hint->meaning = meaning;
    }
}

static void add(HintList *list, const char *meaning, uint32_t control) {
    add_group(list, meaning, control, control, 1);
}

static void add_player(HintList *list, HintScene scene) {
    add_group(list, "move", scene.is_flat ? CONTROL_LEFT : CONTROL_FORWARD, CONTROL_RIGHT, scene.is_flat ? 2 : 1);
    add(list, scene.is_swimming ? "rise" : "jump", CONTROL_JUMP);
    add(list, "run", CONTROL_RUN);
    add(list, "walk", CONTROL_WALK);
    add(list, scene.is_swimming ? "dive" : "crouch", CONTROL_CROUCH);
    for (uint32_t i = FIRST_ACTION; i < list->map->count; i++) {
        add(list, list->map->bindings[i].name, i);
    }
    add(list, "look", CONTROL_LOOK);
    add(list, "strafe", CONTROL_STRAFE);
    add(list, "aim", CONTROL_AIM);
}

static void add_camera(HintList *list, HintScene scene) {
    if (!scene.has_player) {
        add_group(list, "pan", CONTROL_FORWARD, CONTROL_RIGHT, 1);
    }
    if (!scene.is_flat) {
        add_group(list, "turn", CONTROL_ORBIT_LEFT, CONTROL_ORBIT_RIGHT, 1);
        add(list, "orbit", CONTROL_DRAG);
        add(list, "mouse look", CONTROL_MOUSE_LOOK);
    }
    if (!scene.is_flat && scene.has_player) {
        add(list, "recentre", CONTROL_RECENTER);
    }
    add_group(list, "zoom", CONTROL_ZOOM_IN, CONTROL_ZOOM_OUT, 1);
}

uint32_t hints_make(const InputMap *map, HintScene scene, Hint hints[MAX_INPUT_BINDINGS]) {
    HintList list = {map, scene.uses_pad, hints, 0};
    if (scene.has_player) {
        add_player(&list, scene);
    }
    if (!scene.has_placed_camera) {
        add_camera(&list, scene);
    }
    if (scene.can_rewind) {
        add(&list, "rewind", CONTROL_REWIND);
    }
    add(&list, "debug", CONTROL_DEBUG);
    add(&list, "restart", CONTROL_RESTART);
    add(&list, "stats", CONTROL_STATS);
    add(&list, "hide this", CONTROL_HELP);
    add(&list, "menu", CONTROL_PAUSE);
    return list.count;
}
