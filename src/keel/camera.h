// The camera through which a window or a screenshot sees a world.
#ifndef KEEL_CAMERA_H
#define KEEL_CAMERA_H

#include "keel/prop.h"

typedef struct keel_camera {
    uint32_t size;
    // With 1 it stands at `position`. With 0 it follows the player, and takes only the lens: the last four fields.
    uint32_t placed;
    keel_parent parent;
    keel_vec3 position, look_at; // m
    keel_vec3 up;
    float fov;                   // radians, from bottom to top; 0 leaves it to Keel
    float orthographic;          // above 0 there is no perspective, and the picture is this many metres high
    float near_plane, far_plane; // m; 0 leaves them to Keel
    uint32_t reserved;
} keel_camera;

#define KEEL_CAMERA_DEFAULTS ((keel_camera){.size = sizeof(keel_camera), .up = {0, 1, 0}})

// It is saved and rewound with the world, and interpolated from tick to tick. NULL goes back to the defaults.
KEEL_API bool keel_world_set_camera(keel_world *world, const keel_camera *camera);
// Fills a camera that started as KEEL_CAMERA_DEFAULTS. The bone's name lasts until it changes or the world is restored.
KEEL_API bool keel_world_get_camera(const keel_world *world, keel_camera *camera);
// Places the camera with no parent, and keeps its lens.
KEEL_API bool keel_world_look_at(keel_world *world, keel_vec3 position, keel_vec3 look_at);

#endif
