// A menu on the left of the window, operated by the arrow keys, the mouse or a gamepad.
#pragma once

#include "keel/window.h"
#include "render/renderer.h"

enum { MAX_MENU_ITEMS = 16, MENU_TEXT_SIZE = 128 };

// Starts zeroed.
typedef struct Menu {
    bool is_shown, was_shown; // in this frame, and in the last
    char title[MENU_TEXT_SIZE], subtitle[MENU_TEXT_SIZE], note[MENU_TEXT_SIZE];
    char items[MAX_MENU_ITEMS][MENU_TEXT_SIZE];
    uint32_t count, selected;
    int stick; // the stick's vertical direction in the last frame: -1, 0 or 1
} Menu;

// Starts a frame. If a menu is open, clears the game controls whose keys operate the menu.
void menu_begin(Menu *menu, const RawInput *input, Controls *controls);
// `chosen` gets the index of the chosen item, or -1.
bool menu_show(Menu *menu, const keel_menu *given, const RawInput *input, CanvasSize size, int *chosen);
void menu_draw(const Menu *menu, const OverlayContext *ui);
