// Bends a humanoid's stance into the standard T-pose. This is what makes bone axes and rest poses irrelevant.
#include "asset/humanoid/body.h"

#include <string.h>

// Radians. An elbow or knee that is bent further than the first shows its hinge, and by the second surely so.
static const float SLIGHT_BEND = 0.2F, CLEAR_BEND = 0.45F;
// Radians. A modelled elbow that seems to bend further than this from forwards is only shaped so.
static const float MOST_HINGE_ERROR = 0.9F;
// The cosines within which a posed bone's axes are taken to have been the body's, and its parent's.
static const float SNAP_COSINE = 0.88F, SHARED_AXES_COSINE = 0.5F;
// As a fraction of the leg's length.
static const float SHORTEST_BONE = 0.004F;

// The body's `t_pose` and joints hold the stance until the end, and `turns` take each link from there.
typedef struct Straightener {
    Body *body;
    BodyPose pose;
} Straightener;

static void turn_by(Straightener *s, int link, versors rotation) {
    s->pose.turns[link] = glms_quat_mul(rotation, s->pose.turns[link]);
}

static vec3s turned(const Straightener *s, int link, vec3s direction) {
    return glms_quat_rotatev(s->pose.turns[link], direction);
}

// Starts from the parent's turn, and swings a direction of the stance onto one of the T-pose.
static void aim(Straightener *s, int link, vec3s from, vec3s to) {
    s->pose.turns[link] = s->pose.turns[s->body->links[link].parent];
    if (glms_vec3_norm(from) > SHORTEST_BONE) {
        turn_by(s, link, swing(turned(s, link, from), to));
    }
}

static void straighten_limb(Straightener *s, int upper, vec3s direction, vec3s bends_to) {
    vec3s first = body_offset(s->body, upper, upper + 1), second = body_offset(s->body, upper + 1, upper + 2);
    aim(s, upper, first, direction);
    float twist = angle_about(turned(s, upper, second), bends_to, direction);
    if (!s->body->stance.is_neutral || (direction.y == 0 && fabsf(twist) < MOST_HINGE_ERROR)) {
        turn_by(s, upper,
                glms_quatv(twist * glm_smoothstep(SLIGHT_BEND, CLEAR_BEND, angle_of(first, second)), direction));
    }
    aim(s, upper + 1, second, direction);
}

static vec3s to_first_child(const Body *body, int32_t node) {
    const Model *model = body->stance.model;
    for (int32_t i = node + 1; node >= 0 && i < (int32_t)model->node_count; i++) {
        if (model->nodes[i].parent == node && model->nodes[i].is_bone) {
            return glms_vec3_sub(matrix_origin(&body->t_pose[i]), matrix_origin(&body->t_pose[node]));
        }
    }
    return (vec3s){0};
}

// The knuckles give the hand's direction, and which way its palm faces.
static void straighten_hand(Straightener *s, int side, vec3s outwards) {
    const Body *body = s->body;
    int hand = human_sided(HUMAN_HAND, side), first = -1, last = -1;
    vec3s knuckles = {0};
    for (int finger = 1; finger < HUMAN_FINGERS; finger++) {
        int link = human_sided(HUMAN_THUMB + finger * HUMAN_FINGER_BONES, side);
        if (body->links[link].node >= 0) {
            knuckles = glms_vec3_add(knuckles, body_offset(body, hand, link));
            first = first < 0 ? link : first;
            last = link;
        }
    }
    bool has_palm = first != last && glms_vec3_norm(body_offset(body, last, first)) > SHORTEST_BONE;
    aim(s, hand, has_palm ? knuckles : (vec3s){0}, outwards);
    if (has_palm) {
        float twist = angle_about(turned(s, hand, body_offset(body, last, first)), Z_AXIS, outwards);
        turn_by(s, hand, glms_quatv(twist, outwards));
        turn_by(s, hand - 1, glms_quatv(twist / 2, outwards));
    }
    for (int i = 0; i < HUMAN_FINGERS * HUMAN_FINGER_BONES; i++) {
        int link = human_sided(HUMAN_THUMB + i, side);
        bool has_next = (i + 1) % HUMAN_FINGER_BONES != 0 && body->links[link + 1].node >= 0;
        aim(s, link, has_next ? body_offset(body, link, link + 1) : to_first_child(body, body->links[link].node),
            i < HUMAN_FINGER_BONES ? thumb_direction(side) : outwards);
    }
}

// A modelled foot is flat already. A bare skeleton's may have been swung out with its leg.
static void straighten_foot(Straightener *s, int side) {
    const Body *body = s->body;
    int foot = human_sided(HUMAN_FOOT, side);
    s->pose.turns[foot] = body->links[foot].node < 0 ? s->pose.turns[foot - 1] : glms_quat_identity();
    if (body->stance.is_neutral && body->stance.model->mesh_count == 0) {
        float spread = angle_about(body_offset(body, foot - 2, foot), glms_vec3_negate(Y_AXIS), Z_AXIS);
        s->pose.turns[foot] = glms_quatv(spread * glm_smoothstep(0.1F, 0.2F, fabsf(spread)), Z_AXIS);
    }
    vec3s toe = turned(s, foot, body_offset(body, foot, foot + 1));
    if (hypotf(toe.x, toe.z) > 10 * SHORTEST_BONE) {
        turn_by(s, foot, glms_quatv(angle_about(toe, Z_AXIS, Y_AXIS), Y_AXIS));
    }
    s->pose.turns[foot + 1] = s->pose.turns[foot];
}

static float least_agreement(mat3s a, mat3s b) {
    return fminf(fminf(glms_vec3_dot(a.col[0], b.col[0]), glms_vec3_dot(a.col[1], b.col[1])),
                 glms_vec3_dot(a.col[2], b.col[2]));
}

// In a posed stance, a bone whose axes are near the body's is taken to have started exactly there. One that is turned
// further, as a head often is, may still have started with the axes of the bone below it.
static versors snap_to_body(const Straightener *s, int link) {
    const Body *body = s->body;
    int parent = body->links[link].parent;
    versors below = parent < 0 ? glms_quat_identity() : s->pose.turns[parent];
    if (body->stance.is_neutral || body->links[link].node < 0) {
        return below;
    }
    while (parent >= 0 && body->links[parent].node < 0) {
        parent = body->links[parent].parent;
    }
    mat3s axes = matrix_axes(&body->t_pose[body->links[link].node]), start;
    for (int i = 0; i < 3; i++) {
        start.col[i] = snap_to_axis(axes.col[i]);
    }
    bool is_near = least_agreement(axes, start) > SNAP_COSINE;
    if (!is_near && parent >= 0 && link != HUMAN_SHOULDER && link != (int)human_sided(HUMAN_SHOULDER, HUMAN_RIGHT)) {
        start = glms_mat3_mul(glms_quat_mat3(below), matrix_axes(&body->t_pose[body->links[parent].node]));
        is_near = least_agreement(axes, start) > SHARED_AXES_COSINE;
    }
    return is_near ? rotation_of(glms_mat3_mul(start, glms_mat3_transpose(axes))) : below;
}

static void into_standard_space(const Stance *stance, mat3s frame, Affine *worlds) {
    frame = glms_mat3_scale(frame, 1 / stance->leg_length);
    Affine change =
        matrix_make(frame, glms_vec3_negate(glms_mat3_mulv(frame, stance_midpoint(stance, worlds, HUMAN_THIGH))));
    for (uint32_t i = 0; i < stance->model->node_count; i++) {
        worlds[i] = affine_multiply(&change, &worlds[i]);
    }
}

// A posed stance takes each foot from the frame in which it is lowest, since it is flat on the floor there.
static void flatten_foot(Body *body, int side, Affine *worlds) {
    const Stance *stance = &body->stance;
    HumanBone foot = human_sided(HUMAN_FOOT, side), toe = body->links[foot + 1].node < 0 ? foot : foot + 1;
    vec3s up = glms_mat3_transpose(stance->frame).col[1];
    int lowest = -1;
    float least = INFINITY;
    for (int i = 0; i < STANCE_FRAMES && stance_pose_frame(stance, i, worlds); i++) {
        float height =
            glms_vec3_dot(glms_vec3_add(stance_joint(stance, worlds, foot), stance_joint(stance, worlds, toe)), up);
        lowest = height < least ? i : lowest;
        least = fminf(least, height);
    }
    if (lowest < 0 || !stance_pose_frame(stance, lowest, worlds)) {
        return;
    }
    into_standard_space(stance, frame_into(stance_across(stance, worlds, HUMAN_THIGH), up), worlds);
    vec3s shift = glms_vec3_sub(stance_joint(stance, body->t_pose, foot), stance_joint(stance, worlds, foot));
    for (uint32_t i = 0; i < stance->model->node_count; i++) {
        if (body->nodes[i].link == foot || body->nodes[i].link == toe) {
            body->t_pose[i] = matrix_make(matrix_linear(&worlds[i]), glms_vec3_add(matrix_origin(&worlds[i]), shift));
        }
    }
}

static void read_joints(Body *body) {
    for (uint32_t i = 0; i < body->link_count; i++) {
        int index = body->order[i],
            left = index >= HUMAN_SHOULDER + HUMAN_SIDE_BONES ? index - HUMAN_SIDE_BONES : index;
        Link *link = &body->links[index];
        if (link->node >= 0) {
            link->joint = matrix_origin(&body->t_pose[link->node]);
        } else if (left >= HUMAN_FOREARM && left <= HUMAN_FOOT) {
            link->joint = stance_joint(&body->stance, body->t_pose, (HumanBone)index);
        } else {
            link->joint = body->links[link->parent].joint;
        }
        // A leg with no foot bone is modelled upright, though the foot that it includes sticks out.
        if (body->stance.is_neutral && link->node < 0 &&
            (left == HUMAN_FOOT || (left == HUMAN_SHIN && link[1].node < 0))) {
            link->joint = (vec3s){{link[-1].joint.x, link->joint.y, link[-1].joint.z}};
        }
    }
}

bool body_make_t_pose(Body *body) {
    uint32_t count = body->stance.model->node_count;
    Affine *scratch = NEW(Affine, count);
    if (!scratch) {
        return false;
    }
    memcpy(body->t_pose, body->stance.worlds, count * sizeof(Affine));
    into_standard_space(&body->stance, body->stance.frame, body->t_pose);
    for (int side = 0; side < 2 && !body->stance.is_neutral; side++) {
        flatten_foot(body, side, scratch);
    }
    free(scratch);
    read_joints(body);

    Straightener s = {body, .pose.joints[HUMAN_HIPS] = body->links[HUMAN_HIPS].joint};
    for (uint32_t i = 0; i < body->trunk_count; i++) {
        s.pose.turns[body->trunk[i]] = snap_to_body(&s, body->trunk[i]);
    }
    for (int side = 0; side < 2; side++) {
        vec3s outwards = glms_vec3_scale(X_AXIS, side_sign(side));
        int shoulder = human_sided(HUMAN_SHOULDER, side);
        s.pose.turns[shoulder] = snap_to_body(&s, shoulder);
        straighten_limb(&s, shoulder + 1, outwards, Z_AXIS);
        straighten_hand(&s, side, outwards);
        straighten_limb(&s, human_sided(HUMAN_THIGH, side), glms_vec3_negate(Y_AXIS), glms_vec3_negate(Z_AXIS));
        straighten_foot(&s, side);
    }
    body_place_joints(body, &s.pose);
    for (uint32_t i = 0; i < count; i++) {
        int link = body->nodes[i].link;
        if (link != NO_LINK) {
            body->t_pose[i] =
                matrix_make(glms_mat3_mul(glms_quat_mat3(s.pose.turns[link]), matrix_linear(&body->t_pose[i])),
                            body_carry(body, &s.pose, link, matrix_origin(&body->t_pose[i])));
        }
    }
    for (uint32_t i = 0; i < body->link_count; i++) {
        body->links[i].joint = s.pose.joints[i];
    }
    return true;
}
