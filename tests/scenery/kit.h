// A small glTF kit whose every measure is known, and ways to ask a snapshot about it.
#pragma once

#include "tests/support/testing.h"
#include "world/capture.h"
#include "world/interpolation.h"

// Writes the kit into the scratch folder, and returns its path. Each node with a mesh is a cube from 0 to 1:
//   "wall", at the origin, scaled to 4 x 3 x 1      "door", at (1, 0, 2), and its child "knob", at (1, 1, 2)
//   "moss-nocol", at (-1, 0, 0)                     "fence-colonly", at (0, 0, -1)
// "lamp" is a point light of 20 candela at (2, 4, 0), and "sun" shines straight down.
const char *write_kit(const char *name);

keel_world *open_world(void);
keel_body add_box(keel_world *world, keel_body_type type, keel_vec3 position);
const Snapshot *take_snapshot(Capture *capture, keel_world *world);
uint64_t hash_of(keel_world *world);

typedef struct SeenProp {
    const SnapshotProp *prop; // NULL if it is not drawn
    Affine placed;
    bool is_still;
} SeenProp;

// It fails if the prop is there twice.
SeenProp find_prop(const Snapshot *snapshot, keel_prop prop);
uint32_t count_props(const Snapshot *snapshot);
uint32_t count_drawn_shapes(const Snapshot *snapshot);
// The top of whatever is solid at x and z, or -1.
float height_at(keel_world *world, float x, float z);

#define assert_vector(actual, x, y, z) check_vector(actual, (vec3s){{x, y, z}}, __FILE__, __LINE__)
void check_vector(vec3s actual, vec3s expected, const char *file, int line);
