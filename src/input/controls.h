// The player's intent for one frame, on any device. A button is held if it was down at any time since the last poll.
#pragma once

#include "keel/character.h"

typedef struct Controls {
    float right, forward; // each from -1 to 1; camera_move turns them into a world direction
    keel_gait gait;
    bool jump, crouch, look, strafe, aim, rewind;
    const char *action;                // the held action that was pressed last, or NULL; the map owns the name
    bool jump_pressed, action_pressed; // a new press, even if the button was also down at the last poll
    bool restart, debug, recenter;     // true once for each press
    bool pause, stats, help;           // likewise
    bool quit;                         // the window's close button too
    float turn, tilt;                  // how fast the view turns rightwards and downwards; 1 is a key's speed
    float drag[2];                     // points of mouse motion that turn it, likewise, since the last poll
    float zoom;                        // wheel notches towards the scene since the last poll
    float zoom_rate;                   // from -1 to 1, towards the scene
    bool holds_mouse;                  // the mouse is turning the view, so its pointer is captured
    bool uses_pad;                     // a gamepad was used more recently than the keyboard or mouse
} Controls;
