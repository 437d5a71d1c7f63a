// Where a socket is. It follows from its bone's matrix, so it is right at any stage after the bones are composed.
#pragma once

#include "kernels/animation/matrix.cl"
#include "kernels/animation/socket/socket.h"

typedef struct SocketFrame {
    float3 position;
    float4 rotation;
} SocketFrame;

INLINE SocketFrame load_socket_pose(const global SocketPose *pose) {
    return (SocketFrame){vload3(0, pose->position), vload4(0, pose->rotation)};
}

INLINE SocketFrame socket_frame_combine(SocketFrame outer, SocketFrame inner) {
    return (SocketFrame){outer.position + rotate_by(outer.rotation, inner.position),
                         rotation_multiply(outer.rotation, inner.rotation)};
}

INLINE SocketFrame frame_on_bone(Matrix bone, const global SocketPose *offset) {
    return socket_frame_combine((SocketFrame){matrix_origin(bone), matrix_rotation(bone)}, load_socket_pose(offset));
}

// In the world. `bones` holds the matrices of all instances.
INLINE SocketFrame socket_frame(const global Socket *socket, const global Matrix *bones) {
    return frame_on_bone(bones[socket->bone], &socket->offset);
}
