// The program for attachments: it solves two-handed grips, and reports where each socket has got to.
#include "kernels/animation/socket/frame.cl"
#include "kernels/animation/socket/grip.cl"
#include "kernels/physics/pose.h"

// A body of a flat world stays in the plane, and turns to point where the socket's forward axis is seen to.
INLINE SocketFrame carried_flat(const global Socket *socket, SocketFrame frame) {
    float3 seen = rotate_by(frame.rotation, vload3(0, socket->forward)), own = vload3(0, socket->body_forward);
    float half_angle = (atan2(seen.y, seen.x) - atan2(own.y, own.x)) / 2;
    float4 turn = (float4)(0, 0, sin(half_angle), cos(half_angle));
    SocketFrame centre = load_socket_pose(&socket->body_offset);
    float3 lever = rotate_by(turn, rotate_by(rotation_inverse(centre.rotation), centre.position));
    return (SocketFrame){(float3)(frame.position.xy + lever.xy, 0), turn};
}

KERNEL place_sockets(const global uint *halt, uint count, uint dimensions, const global Socket *sockets,
                     const global Matrix *worlds, global SocketPose *frames, global Pose *poses) {
    FOR_EACH (i, *halt ? 0 : count) {
        const global Socket *socket = sockets + i;
        SocketFrame frame = socket_frame(socket, worlds);
        bool is_sound = isfinite(dot(frame.position, frame.position) + dot(frame.rotation, frame.rotation));
        frame = is_sound ? frame : load_socket_pose(&socket->last);
        vstore3(frame.position, 0, frames[i].position);
        vstore4(frame.rotation, 0, frames[i].rotation);
        if (socket->body && is_sound) {
            SocketFrame centre = dimensions == 2 ? carried_flat(socket, frame)
                                                 : socket_frame_combine(frame, load_socket_pose(&socket->body_offset));
            vstore3(centre.position, 0, poses[socket->body].position);
            vstore4(rotation_normalize(centre.rotation), 0, poses[socket->body].rotation);
        }
    }
}
