// Gathers the state of chosen bodies, for the host to read.
#pragma once

#include "kernels/compute/kernel.cl"
#include "kernels/physics/query/query.h"

// Copies each watched body's pose, motion and activity into one buffer.
KERNEL gather_watched(uint count, const global uint *bodies, const global Pose *poses, const global Motion *motions,
                      const global BodyNode *graph, global WatchedBody *watched) {
    FOR_EACH (i, count) {
        uint body = bodies[i];
        watched[i].pose = poses[body];
        watched[i].motion = motions[body];
        watched[i].activity = graph[body].activity;
    }
}
