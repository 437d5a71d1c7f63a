// Reads a humanoid's clips as poses of its standard body, on a floor at y = 0 and heading along +z.
#pragma once

#include "asset/humanoid/body.h"

typedef struct Motion {
    const Body *body;
    Affine *worlds; // per node: the last pose that was read, in the model's space
    Affine stage;   // from the model's space, for all its clips
    int32_t clip;
    float start;      // the clip's first key
    Affine placement; // the stage, turned and moved to suit the clip
} Motion;

bool motion_create(const Body *body, Motion *motion);
void motion_free(Motion *motion);
void motion_select(Motion *motion, int32_t clip);
// Leaves the nodes' local transforms in the stance's scratch.
void motion_read(const Motion *motion, float time, BodyPose *pose);
// The height of the lowest point of a foot.
float pose_sole_height(const Body *body, const BodyPose *pose, int side);
