// A menu down the left of the window, worked by arrows, the mouse or a gamepad.
#pragma once

#include "keel/window.h"
#include "render/renderer.h"

enum { MOST_MENU_ITEMS = 16, MENU_TEXT_SIZE = 128 };

// Starts zeroed.
typedef struct Menu {
    bool is_shown, was_shown; // in this frame, and in the last
    char title[MENU_TEXT_SIZE], subtitle[MENU_TEXT_SIZE], note[MENU_TEXT_SIZE];
    char items[MOST_MENU_ITEMS][MENU_TEXT_SIZE];
    uint32_t count, selected;
    int stick; // which way it leaned in the last frame
} Menu;

// Starts a frame. If a menu is open, takes out of the controls what works it.
void menu_begin(Menu *menu, const RawInput *input, Controls *controls);
// `chosen` gets an item, or -1.
bool menu_show(Menu *menu, const keel_menu *given, const RawInput *input, CanvasSize size, int *chosen);
void menu_draw(const Menu *menu, const Sheet *sheet);
