#include "asset/humanoid/palm.h"

#include "asset/humanoid/body.h"

// A fist closes round a point this far along the way to the knuckles, and this share of that way below it.
static const float FIST_ALONG = 0.85F, FIST_BELOW = 0.28F;

// From the wrist, in the T-pose.
static vec3s fist_centre(const Body *body, int side, vec3s outwards) {
    HumanBone hand = human_sided(HUMAN_HAND, side);
    if (body->links[hand].node < 0) { // the wrist is made up, at the arm's tip
        return glms_vec3_scale(outwards, -0.1F * body->shape.arm_length);
    }
    vec3s knuckles = {0};
    float count = 0;
    for (int finger = 1; finger < HUMAN_FINGERS; finger++) {
        int link = human_sided(HUMAN_THUMB + finger * HUMAN_FINGER_BONES, side);
        if (body->links[link].node >= 0) {
            knuckles = glms_vec3_add(knuckles, body_offset(body, hand, link));
            count++;
        }
    }
    if (count == 0) {
        return glms_vec3_scale(outwards, body->shape.hand_length / 2);
    }
    knuckles = glms_vec3_divs(knuckles, count);
    knuckles.z = count > 1 ? knuckles.z : 0; // a lone finger may be the index
    return add_scaled(glms_vec3_scale(knuckles, FIST_ALONG), Y_AXIS, -FIST_BELOW * glms_vec3_norm(knuckles));
}

static Palm measure(const Body *body, int side) {
    const Affine *bone = &body->t_pose[human_arm_end(&body->stance.map, side)];
    // As for any rigid frame on a bone, z follows from x and y even if the bone is mirrored.
    mat3s own = matrix_axes(bone);
    own.col[2] = unit(glms_vec3_cross(own.col[0], own.col[1]));
    own.col[1] = glms_vec3_cross(own.col[2], own.col[0]);
    mat3s into_bone = glms_mat3_transpose(own);
    vec3s outwards = glms_vec3_scale(X_AXIS, side_sign(side));
    mat3s axes = {.col = {glms_vec3_cross(Z_AXIS, outwards), Z_AXIS, outwards}};
    vec3s centre = glms_vec3_add(glms_vec3_sub(body->links[human_sided(HUMAN_HAND, side)].joint, matrix_origin(bone)),
                                 fist_centre(body, side, outwards));
    return (Palm){glms_vec3_scale(glms_mat3_mulv(into_bone, centre), body->stance.leg_length),
                  rotation_of(glms_mat3_mul(into_bone, axes))};
}

bool palms_measure(Palms *palms, const Model *model, const HumanMap *map, const bool *hidden) {
    Body body;
    if (!palms->is_known && body_create(model, map, hidden, NULL, &body)) {
        *palms = (Palms){true, {measure(&body, HUMAN_LEFT), measure(&body, HUMAN_RIGHT)}};
        body_free(&body);
    }
    return palms->is_known;
}
