// What the player asks for in one frame, whatever it was asked with. A button counts as held if it was down at any time
// since the last poll.
#pragma once

#include "keel/character.h"

typedef struct Controls {
    float right, forward; // each from -1 to 1; camera_move turns them into a world direction
    keel_gait gait;
    bool jump, crouch, look, rewind;
    const char *action;                // the latest pressed of those that are held, or NULL; it belongs to the map
    bool jump_pressed, action_pressed; // anew, even if it was held at the last poll too
    bool restart, debug, recenter;     // true once for each press
    bool pause, stats, help;           // likewise
    bool quit;                         // the window's close button too
    float turn, tilt;                  // how fast the view turns rightwards and downwards; 1 is a key's speed
    float drag[2];                     // points by which the mouse turned it those ways since the last poll
    float zoom;                        // wheel notches towards the scene since the last poll
    float zoom_rate;                   // from -1 to 1, towards the scene
    bool holds_mouse;                  // the mouse is turning the view, so its pointer is hidden and held
    bool uses_pad;                     // a gamepad was touched more lately than the keyboard or mouse
} Controls;
