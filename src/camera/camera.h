// A third-person camera as plain state and a pure step. It knows nothing of OpenGL.
#pragma once

#include "input/controls.h"
#include "world/interpolation.h"

// What spring_arm_step has done to keep the eye out of walls. While it is all zero, only `floor` holds the eye back.
typedef struct Arm {
    float clearance;       // m round the eye in which there is nothing solid
    float length;          // m from the eye to the focus
    float duck;            // radians taken off the pitch
    float wait, duck_wait; // s until those two ease back
    bool is_drawn_in, hides_player;
} Arm;

typedef struct Camera {
    keel_vec3 focus;       // m: the point in the middle of the picture
    float yaw;             // radians about its up, like a heading: 0 looks along +z
    float pitch;           // radians by which it looks down
    float distance;        // m from the eye to the focus, if nothing is in the way
    float wanted_distance; // where the zoom is heading
    float floor;           // the eye stays above this height
    float field_of_view;   // radians, from bottom to top
    keel_vec3 target;      // what the focus was following at the last step
    bool is_side;          // for two dimensions: it looks along -z through a long lens, and never orbits
    bool follows;          // the player; clear it to place the focus by hand
    float lean[4];         // a quaternion that turns +y to its up; zero does not turn
    float swing;           // radians of yaw still to go, to get behind the player
    float carried_turn;    // these two are the player's, at the last step
    uint32_t teleports;
    Arm arm;
} Camera;

// Two dimensions are drawn as slabs that reach back from about this z, so that their faces are the true shapes and a
// character at z = 0 stands on them.
static const float SLAB_FRONT = 0.4f;

// Behind the player and a little above, or beside it in two dimensions; with no player, far enough back to see the
// bodies that can move.
Camera camera_start(const Snapshot *snapshot);
// Orbits, zooms and follows the player over `seconds` of wall time. The controls may be NULL. See boom.h for walls.
Camera camera_step(Camera camera, const InterpolatedSnapshot *interpolated, const Controls *controls, float seconds);
// At once, within its limits. What is not finite is left as it is, and a side view takes only the distance.
void camera_aim(Camera *camera, float yaw, float pitch, float distance);

keel_vec3 camera_eye(const Camera *camera);
// These two are of length 1.
keel_vec3 camera_direction(const Camera *camera);
keel_vec3 camera_right(const Camera *camera);
// For keel_input's move: the controls' direction over the ground as this camera sees it, at most 1 long.
keel_vec3 camera_move(const Camera *camera, const Controls *controls);
// For keel_input's look_at: a far point in the direction that the camera looks; in a side view, the camera.
keel_vec3 camera_look_point(const Camera *camera);
