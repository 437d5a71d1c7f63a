// The physics debug view as lines, for a renderer of your own.
#ifndef KEEL_DEBUG_H
#define KEEL_DEBUG_H

#include "keel/world.h"

// Bits for what a line shows. The first six are the outlines of shapes.
typedef enum keel_debug_kind {
    KEEL_DEBUG_STATIC = 1,
    KEEL_DEBUG_KINEMATIC = 2,
    KEEL_DEBUG_AWAKE = 4,
    KEEL_DEBUG_ASLEEP = 8,
    KEEL_DEBUG_SENSOR = 16,
    KEEL_DEBUG_CHARACTER = 32,
    KEEL_DEBUG_CONTACT = 64, // a cross at each point that touches, and its normal
    KEEL_DEBUG_JOINT = 128,
    KEEL_DEBUG_ALL = 255
} keel_debug_kind;

// The ends are in the world, in m. The colour is the one that Keel draws the kind in: sRGB as 0xRRGGBBAA.
typedef void keel_debug_line_fn(const keel_vec3 *from, const keel_vec3 *to, keel_debug_kind kind, uint32_t color,
                                void *user);

// Calls `draw` for each line of the kinds whose bits are set. Call it between steps. It costs a read from the device.
KEEL_API bool keel_debug_lines(keel_world *world, uint32_t kinds, keel_debug_line_fn *draw, void *user);

#endif
