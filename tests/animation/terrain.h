// Analytic ground and a wall, for answering IK's probes.
#pragma once

#include "base/vector.h"
#include "kernels/animation/types.h"

// Zeros are a level floor at y = 0.
typedef struct Terrain {
    float height, slope_x, slope_z;
    float riser, tread; // stairs that climb along z, with an edge at z = 0
    float wall_x;       // a wall that faces the origin, unless this is 0
    vec3s velocity;     // reported to probes
    versors rotation;   // of the whole terrain, about the origin
} Terrain;

// The height before the rotation is applied.
float terrain_height(const Terrain *terrain, float x, float z);
void terrain_answer(const Terrain *terrain, LimbProbe *probe);
