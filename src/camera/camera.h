// A third-person orbit camera, as plain state and a pure step function.
#pragma once

#include "input/controls.h"
#include "world/interpolation.h"

// What spring_arm_step has done to keep the eye out of walls. While it is all zero, only `floor` limits the eye.
typedef struct SpringArmState {
    float clearance;              // m around the eye that are free of obstacles
    float length;                 // m from the eye to the focus
    float pitch_cut;              // radians taken off the pitch, to pass under a low roof
    float delay, pitch_cut_delay; // s until the length and the pitch cut start to ease back
    bool is_retracted, hides_player;
} SpringArmState;

typedef struct Camera {
    keel_vec3 focus;       // m: the point in the middle of the picture
    float yaw;             // radians about its up, like a heading: 0 looks along +z
    float pitch;           // radians by which it looks down
    float distance;        // m from the eye to the focus, if nothing is in the way
    float wanted_distance; // what the zoom is easing towards
    float floor;           // the eye stays above this height
    float field_of_view;   // radians, from bottom to top
    keel_vec3 target;      // what the focus was following at the last step
    bool is_side;          // for 2D: it looks along -z with a narrow field of view, and never orbits
    bool follows;          // it follows the player; clear this to place the focus by hand
    float up_rotation[4];  // a quaternion from +y to the camera's up; all zero is no rotation
    float recenter_yaw;    // radians of yaw still to turn, to get behind the player
    float carried_turn;    // this and `teleports` are the player's, at the last step
    uint32_t teleports;
    SpringArmState arm;
    float orthographic;          // above 0 there is no perspective, and the picture is this many metres high
    float near_plane, far_plane; // m; 0 leaves them to the renderer
    bool is_placed;              // by the scene or the program, so the controls do not move it
    bool has_lens;               // they have set its field of view
} Camera;

// 2D shapes are drawn as slabs that extend back from about this z, so that their front faces are the true shapes and a
// character at z = 0 stands on them.
static const float SLAB_FRONT = 0.4f;

// Where the snapshot places it. Otherwise behind the player and a little above, or beside it in two dimensions; with no
// player, far enough back to see the bodies that can move.
Camera camera_start(const Snapshot *snapshot);
// Unless it is placed, it orbits, zooms and follows the player for `seconds` of wall time. The controls may be NULL.
// Walls: see spring_arm.h.
Camera camera_step(Camera camera, const InterpolatedSnapshot *interpolated, const Controls *controls, float seconds);
// The same, with these settings in place of the snapshot's. They are in world space.
Camera camera_step_with(Camera camera, const keel_camera *settings, const InterpolatedSnapshot *interpolated,
                        const Controls *controls, float seconds);
// Sets the view at once, within its limits. Non-finite values are ignored, and a side view takes only the distance.
void camera_aim(Camera *camera, float yaw, float pitch, float distance);

// The view as it is now, in world space.
keel_camera camera_settings(const Camera *camera);
keel_vec3 camera_eye(const Camera *camera);
// These two are unit vectors.
keel_vec3 camera_direction(const Camera *camera);
keel_vec3 camera_right(const Camera *camera);
// For keel_input's move: the controls' direction over the ground as this camera sees it, at most 1 long.
keel_vec3 camera_move(const Camera *camera, const Controls *controls);
// For keel_input's look_at: a far point in the direction that the camera looks; in a side view, the camera.
keel_vec3 camera_look_point(const Camera *camera);
