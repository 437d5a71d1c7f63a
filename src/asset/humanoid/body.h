// A humanoid in standard form: in a T-pose with straight limbs, palms down and feet flat, with y up, facing +z, and
// with legs of length 1. A pose is each bone's rotation away from that, so it means the same on any body.
#pragma once

#include "asset/humanoid/stance.h"

enum { MAX_TRUNK = 20, MAX_LINKS = HUMAN_BONE_COUNT + MAX_TRUNK, NO_LINK = UINT8_MAX, TRUNK_SLICES = 7 };
enum { MAX_BLOBS = TRUNK_SLICES + 3, HULL_POINTS = 26 };

// A bone of the humanoid, whether or not the model has a node for it. The first are the HumanBones, and the rest are
// the spine's and the neck's further bones.
typedef struct Link {
    int32_t node;   // or -1
    int32_t parent; // a link, whatever the node's parent is; or -1
    vec3s joint;
    float along; // of the trunk: 0 at the hips, 1 at the chest and 2 at the head
} Link;

// An ellipsoid that a link carries, and that arms stay out of.
typedef struct Blob {
    int32_t link;
    vec3s center, radii;
} Blob;

// The vertices of a link's flesh that are furthest towards the faces, edges and corners of a cube.
typedef struct LinkHull {
    uint32_t count; // 0 for a link with no flesh
    vec3s points[HULL_POINTS];
} LinkHull;

// The left side's measures serve for both. Points of the foot are relative to the ankle.
typedef struct BodyShape {
    float ankle_height, foot_spacing; // the second is from the midline
    vec3s heel, ball;                 // what the foot rolls about
    float arm_length, arm_radius, hand_length, hand_radius;
    float height;
    uint32_t blob_count;
    Blob blobs[MAX_BLOBS];
    LinkHull hulls[HUMAN_BONE_COUNT]; // of the head and the arms
} BodyShape;

typedef struct BodyNode {
    uint8_t link;   // the one that it moves with, or NO_LINK
    bool is_placed; // it gets keys; otherwise it follows its parent node
    float twist;    // of a twist bone: the share that it takes of its limb's twist
} BodyNode;

typedef struct Body {
    Stance stance;
    uint32_t link_count, trunk_count;
    Link links[MAX_LINKS];
    uint8_t order[MAX_LINKS]; // parents first
    uint8_t trunk[MAX_TRUNK]; // from the hips to the head
    BodyNode *nodes;          // per node
    Affine *t_pose;           // per node
    BodyShape shape;
} Body;

typedef struct BodyPose {
    versors turns[MAX_LINKS];
    vec3s joints[MAX_LINKS];
} BodyPose;

// The map must be a humanoid's. `hidden` is per mesh, or NULL. For `twin`, see stance_find.
bool body_create(const Model *model, const HumanMap *map, const bool *hidden, const Stance *twin, Body *body);
void body_free(Body *body);
// Sets every joint from the turns and the hips' joint.
void body_place_joints(const Body *body, BodyPose *pose);

static inline vec3s body_offset(const Body *body, int from, int to) {
    return glms_vec3_sub(body->links[to].joint, body->links[from].joint);
}

// Where a point of the T-pose is when it follows a link.
static inline vec3s body_carry(const Body *body, const BodyPose *pose, int link, vec3s point) {
    return glms_vec3_add(pose->joints[link],
                         glms_quat_rotatev(pose->turns[link], glms_vec3_sub(point, body->links[link].joint)));
}

// The lower of `lowest` and the lowest point of a link's hull.
vec3s body_lowest_point(const Body *body, const BodyPose *pose, int link, vec3s lowest);

static inline vec3s pose_midpoint(const BodyPose *pose, HumanBone left_bone) {
    return glms_vec3_center(pose->joints[left_bone], pose->joints[human_sided(left_bone, HUMAN_RIGHT)]);
}

// The way that a straight thumb points in the T-pose.
static inline vec3s thumb_direction(int side) {
    return unit((vec3s){{0.72F * side_sign(side), -0.3F, 0.62F}});
}

// The steps of body_create that follow the links.
bool body_make_t_pose(Body *body);
bool body_measure(Body *body, const bool *hidden);
