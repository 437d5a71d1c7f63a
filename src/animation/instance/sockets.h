// The sockets of a world's skeleton instances, one for each attachment. The world lists them afresh on each tick,
// before characters decide. kernels/animation/socket/frame.cl gives a socket's frame on the device.
#pragma once

#include "base/memory.h"
#include "compute/buffer.h"
#include "kernels/animation/socket/socket.h"

// What the host knows of a socket besides its row.
typedef struct SocketLabel {
    const char *name;
    uint32_t node; // its bone, among its instance's
} SocketLabel;

// An instance's run of rows. It starts zeroed.
typedef struct SocketRange {
    uint32_t first, count;
    uint32_t aimed;     // 1 plus the row of the weapon that aiming points at its target; 0 for none
    uint32_t busy_arms; // a bit for each of the rig's arms that holds something
} SocketRange;

// Starts zeroed. The three have the same indices.
typedef struct Sockets {
    ARRAY(Socket) rows;
    ARRAY(SocketLabel) labels;
    Buffer buffer; // of the rows, queued before any kernel of the tick
} Sockets;

void sockets_free(Sockets *sockets);
