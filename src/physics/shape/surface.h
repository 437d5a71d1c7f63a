// The vertices and indices of a hull or a mesh, in its shape's frame.
#pragma once

#include <stdint.h>

// In three dimensions the indices are triangles, anticlockwise from outside. In two they are segments, anticlockwise
// round a polygon.
typedef struct Surface {
    uint32_t vertex_count, index_count;
    float (*vertices)[3];
    uint32_t *indices;
} Surface;
