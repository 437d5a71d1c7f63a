// A socket is an attachment as the device knows it: a rigid frame on a bone, in metres whatever the bone's scale.
#ifndef KERNELS_ANIMATION_SOCKET_SOCKET_H
#define KERNELS_ANIMATION_SOCKET_SOCKET_H

#include "kernels/compute/shared.h"

#define MAX_SOCKET_BOXES 4

typedef struct SocketPose {
    float position[3], rotation[4];
} SocketPose;

// In its socket's frame.
typedef struct SocketBox {
    float centre[3], rotation[4], half_size[3];
} SocketBox;

// The host writes every row on every tick, so a tick can be run again from them.
typedef struct Socket {
    uint32_t bone;     // among the bones of all instances
    SocketPose offset; // from the bone's origin, along the axes of its matrix_rotation
    SocketPose last;   // in the world, after the last tick; it stays there while its bone is not finite
    float forward[3];  // of length 1, in its own frame: the way that it points
    uint32_t box_count;
    SocketBox boxes[MAX_SOCKET_BOXES]; // its shape, in slices along its length

    uint32_t body;          // that it carries, or 0
    SocketPose body_offset; // that body's centre of mass, in the socket's frame
    float body_forward[3];  // `forward`, in the frame of that centre
} Socket;

#endif
