// An attachment's shape, as convex pieces that a strike can sweep.
#pragma once

#include "kernels/animation/socket/frame.cl"
#include "kernels/physics/shape/convex.cl"

typedef struct WeaponPiece {
    Convex convex;
    Frame frame; // in the world
} WeaponPiece;

// One of a socket's boxes, when the socket is at a frame. In 2D it is the box round its shadow on the plane, aligned
// with its longest side there.
INLINE WeaponPiece weapon_piece(const global SocketBox *box, SocketFrame at) {
    float3 centre = at.position + rotate_by(at.rotation, vload3(0, box->centre)), half_size = vload3(0, box->half_size);
    if (DIMENSIONS == 3) {
        return (WeaponPiece){{half_size, 0, SHAPE_BOX, 0}, {centre, at.rotation}};
    }
    Matrix axes = matrix_from_rotation(at.rotation, 1);
    float3 xs = axes.x.xyz * half_size, ys = axes.y.xyz * half_size, squares = xs * xs + ys * ys;
    float angle = squares.x >= max(squares.y, squares.z) ? atan2(ys.x, xs.x)
                  : squares.y >= squares.z               ? atan2(ys.y, xs.y)
                                                         : atan2(ys.z, xs.z);
    float3 along = fabs(xs * cos(angle) + ys * sin(angle)), across = fabs(ys * cos(angle) - xs * sin(angle));
    return (WeaponPiece){{(float3)(along.x + along.y + along.z, across.x + across.y + across.z, 0), 0, SHAPE_BOX, 0},
                         {(float3)(centre.xy, 0), (float4)(0, 0, sin(angle / 2), cos(angle / 2))}};
}
