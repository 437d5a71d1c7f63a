// A second hand's hold on something that rides on a bone.
#ifndef KERNELS_ANIMATION_SOCKET_GRIP_H
#define KERNELS_ANIMATION_SOCKET_GRIP_H

#include "kernels/compute/shared.h"

// An instance's rows are consecutive, and are applied in order. It has several while its hand moves between grips.
typedef struct Grip {
    uint32_t instance, limb_set;
    uint32_t node;      // that the held thing rides on
    float point[3];     // metres from that node's origin, along the axes of its matrix_rotation
    uint32_t arm;       // that reaches for the point: 0 or 1
    uint32_t is_shared; // the other arm holds the thing, and can bring it nearer
    float palm[3];      // in the reaching hand's own space
    float weight;
} Grip;

#endif
