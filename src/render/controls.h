// The keyboard and mouse as plain data. A button counts as held if it was down at any time since the last poll.
#pragma once

#include "keel/character.h"

typedef struct Controls {
    float right, forward; // WASD or the arrows, each from -1 to 1; camera_move turns them into a world direction
    keel_gait gait;       // Shift runs and Ctrl walks
    bool jump;            // Space
    bool punch;           // the left button or F
    bool look;            // the middle button or L
    bool restart;         // R; true once for each press
    bool debug;           // Tab or F1; true once for each press
    bool quit;            // Esc, or the window's close button
    float turn;           // Q is -1 and E is 1
    float drag[2];        // points moved right and down since the last poll, with the right button held
    float zoom;           // wheel notches towards the scene since the last poll
} Controls;
