// The solver sums a body's rotation over a tick as one vector. Past half a turn a tick, a correction to that vector
// tilts the body the wrong way, and a wheel shakes itself off its axle. So the joint of a fast wheel composes the
// wheel's rotation substep by substep, and that replaces the one which the tick's integration gives it.
#pragma once

#include "kernels/physics/joint/joint.h"
#include "kernels/physics/math.cl"
#include "kernels/physics/space.cl"
#include "kernels/physics/tick.h"

// Radians a tick.
#define FAST_WHEEL_TURN 1.0f

// Gives each fast wheel the rotation that its joint composed, and the spin that the solver left it with.
KERNEL turn_fast_wheels(const global Tick *tick, uint joint_end, const global BodyNode *graph,
                        const global TwistRow *velocities, global Joint *joints, global Pose *poses,
                        global Motion *motions) {
    FOR_EACH (i, tick->halt ? 0 : joint_end) {
        global Joint *joint = joints + i;
        uint wheel = joint->body_b;
        if (joint->is_fast_wheel && graph[wheel].activity == BODY_AWAKE) {
            vstore4(LOAD4(joint->wheel_rotation), 0, poses[wheel].rotation);
            vstore3(ROW_ANGULAR(velocities[graph[wheel].slot]), 0, motions[wheel].angular_velocity);
        }
        joint->is_fast_wheel = false;
    }
}
