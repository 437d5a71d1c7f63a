// Fits the arms and the fingers: hands that meet each other or the floor still do, and none goes through the body.
#include "asset/humanoid/fit.h"

// In arm lengths: between hands that work together, and those that do not.
static const float TOGETHER = 0.65F, APART = 1;
// In leg lengths: the height of a wrist that rests on the floor, and of one that is clear of it.
static const float ON_FLOOR = 0.12F, OFF_FLOOR = 0.4F;
// The share of an arm's radius that is kept clear of the body. Flesh and cloth give a little.
static const float CLEARANCE = 0.8F;
// Radians that an elbow is swung out in one round.
static const float LARGEST_SWING = 0.15F;
// As a fraction of the height: how far smoothing may take an arm into the floor.
static const float SMOOTHING_SLACK = 0.02F;

enum { PUSH_ROUNDS = 6, LIFT_ROUNDS = 12 };

static vec3s hand_goal(const Fit *fit, int side) {
    const BodyShape *from = &fit->from->shape, *to = &fit->to->shape;
    HumanBone hand = human_sided(HUMAN_HAND, side);
    const vec3s *source = fit->source->joints;
    float gap = glms_vec3_distance(source[HUMAN_HAND], source[human_sided(HUMAN_HAND, HUMAN_RIGHT)]) / from->arm_length;
    vec3s shared = add_scaled(pose_midpoint(fit->pose, HUMAN_UPPER_ARM),
                              glms_vec3_sub(source[hand], pose_midpoint(fit->source, HUMAN_UPPER_ARM)),
                              to->arm_length / from->arm_length);
    // Hands that hang beside narrow hips are near each other too, but only those in front work together.
    vec3s ahead = glms_quat_rotatev(fit->source->turns[HUMAN_CHEST], Z_AXIS);
    float lead = glms_vec3_dot(
        glms_vec3_sub(pose_midpoint(fit->source, HUMAN_HAND), pose_midpoint(fit->source, HUMAN_UPPER_ARM)), ahead);
    float together = (1 - glm_smoothstep(TOGETHER, APART, gap)) * glm_smoothstep(0.2F, 0.5F, lead / from->arm_length);
    vec3s goal = glms_vec3_lerp(fit->pose->joints[hand], shared, isfinite(together) ? together : 0);
    if (!fit->style.is_afloat) {
        float resting = 1 - glm_smoothstep(ON_FLOOR, OFF_FLOOR, source[hand].y);
        float height = source[hand].y + (from->hand_radius > 0 ? fmaxf(to->hand_radius - from->hand_radius, 0) : 0);
        goal.y = fmaxf(glm_lerp(goal.y, height, resting), fminf(height, to->hand_radius));
    }
    return goal;
}

// The move that takes a sphere out of the blob that it is deepest in. It leans to the arm's own side and to the front,
// so that a hand which passes near a blob's centre does not jump from one side of it to the other.
static vec3s push_out(const Fit *fit, int side, vec3s point, float radius) {
    const BodyShape *shape = &fit->to->shape;
    vec3s sum = {0};
    float deepest = 0;
    for (const Blob *blob = shape->blobs; blob < shape->blobs + shape->blob_count; blob++) {
        versors turn = fit->pose->turns[blob->link];
        vec3s radii = glms_vec3_adds(blob->radii, CLEARANCE * radius);
        vec3s inside = glms_vec3_sub(point, body_carry(fit->to, fit->pose, blob->link, blob->center));
        inside = glms_vec3_div(glms_quat_rotatev(glms_quat_conjugate(turn), inside), radii);
        float depth = 1 - glms_vec3_norm(inside);
        if (depth > 0) {
            inside.y *= blob->link == HUMAN_HEAD ? 0.5F : 0; // the slices above and below are in the way
            vec3s way = unit(add_scaled(inside, (vec3s){{side_sign(side), 0, 1}}, depth));
            depth *= glms_vec3_norm(glms_vec3_mul(way, radii));
            sum = add_scaled(sum, glms_quat_rotatev(turn, unit(glms_vec3_div(way, radii))), depth);
            deepest = fmaxf(deepest, depth);
        }
    }
    float length = glms_vec3_norm(sum);
    return length > deepest ? glms_vec3_scale(sum, deepest / length) : sum;
}

static void push_arm_out(const Fit *fit, int side) {
    const BodyShape *shape = &fit->to->shape;
    int upper = human_sided(HUMAN_UPPER_ARM, side);
    const vec3s *joints = &fit->pose->joints[upper];
    vec3s arm = glms_vec3_sub(joints[1], joints[0]);
    // An elbow may press into the side, as a real one does.
    vec3s spin = glms_vec3_cross(arm, push_out(fit, side, joints[1], shape->arm_radius / 2));
    float angle = glms_vec3_norm(spin) / glms_vec3_norm2(arm);
    if (isnormal(angle)) {
        fit_turn_limb(fit, upper, glms_quatv(fminf(angle, LARGEST_SWING), unit(spin)));
    }
    vec3s fingers = glms_quat_rotatev(fit->pose->turns[upper + 2], glms_vec3_scale(X_AXIS, side_sign(side)));
    vec3s push = push_out(fit, side, glms_vec3_center(joints[1], joints[2]), shape->arm_radius);
    push = glms_vec3_add(push, push_out(fit, side, glms_vec3_add(joints[2], push), shape->arm_radius));
    vec3s palm = add_scaled(glms_vec3_add(joints[2], push), fingers, 0.55F * shape->hand_length);
    push = glms_vec3_add(push, push_out(fit, side, palm, shape->hand_radius));
    if (glms_vec3_norm2(push) > 0) {
        versors before = fit->pose->turns[upper + 1], hand = fit->pose->turns[upper + 2];
        fit_reach(fit, upper, glms_vec3_add(joints[2], push));
        fit->pose->turns[upper + 2] =
            glms_quat_mul(glms_quat_mul(fit->pose->turns[upper + 1], glms_quat_conjugate(before)), hand);
    }
}

// A hand that would dig into the floor bends back at the wrist until it lies on it.
static void rest_hand_on_floor(const Fit *fit, int side) {
    HumanBone hand = human_sided(HUMAN_HAND, side);
    versors *turn = &fit->pose->turns[hand];
    vec3s fingers = glms_quat_rotatev(*turn, glms_vec3_scale(X_AXIS, side_sign(side)));
    bool can_close = fit->to->links[human_sided(HUMAN_THUMB + 2 * HUMAN_FINGER_BONES - 1, side)].node >= 0;
    float length = fit->to->shape.hand_length * (can_close ? 1 - 0.45F * fit->style.grip : 1);
    float lowest = -fmaxf(fit->pose->joints[hand].y - 0.1F * length, 0) / length;
    if (fit->to->links[hand].node >= 0 && !fit->style.is_afloat && fingers.y < lowest) {
        vec3s way = add_scaled(fingers, glms_quat_rotatev(*turn, Y_AXIS),
                               fingers.y * fingers.y * glm_smoothstep(0, 0.3F, lowest - fingers.y));
        way = glms_vec3_scale(unit(perpendicular_part(way, Y_AXIS)), sqrtf(1 - lowest * lowest));
        *turn = glms_quat_mul(swing(fingers, add_scaled(way, Y_AXIS, lowest)), *turn);
    }
}

static void fit_arm(const Fit *fit, int side) {
    int upper = human_sided(HUMAN_UPPER_ARM, side);
    vec3s goal = hand_goal(fit, side);
    if (glms_vec3_distance(goal, fit->pose->joints[upper + 2]) > 0) {
        fit_reach(fit, upper, goal);
    }
    for (int round = 0; round < PUSH_ROUNDS; round++) {
        push_arm_out(fit, side);
    }
    rest_hand_on_floor(fit, side);
}

// The finger of the source that one of the target's copies: itself, or the nearest that has two bones. -1 for none.
static int source_finger(const Fit *fit, int side, int finger) {
    int best = -1;
    for (int other = finger > 0; other < (finger > 0 ? HUMAN_FINGERS : 1); other++) {
        bool has_two = fit->from->links[human_sided(HUMAN_THUMB + other * HUMAN_FINGER_BONES + 1, side)].node >= 0;
        best = has_two && (best < 0 || abs(other - finger) < abs(best - finger)) ? other : best;
    }
    return best;
}

// A finger bone's rotation from the hand, for a source that has no fingers.
static versors gripping_turn(int side, int finger, int bone, float grip) {
    static const float fist[HUMAN_FINGER_BONES] = {1.4F, 3.05F, 4};
    // The ways that a left thumb's bones point: beside an open hand, and across the fingers of a fist.
    static const vec3s open[] = {{{0.75F, -0.3F, 0.58F}}, {{0.82F, -0.3F, 0.48F}}, {{0.88F, -0.3F, 0.35F}}},
                       closed[] = {{{0.72F, -0.55F, 0.42F}}, {{0.8F, -0.5F, -0.3F}}, {{0.4F, -0.1F, -0.9F}}};
    if (finger == 0) {
        versors turn = bone > 0 ? gripping_turn(side, finger, bone - 1, grip) : glms_quat_identity();
        vec3s way = glms_vec3_lerp(open[bone], closed[bone], grip);
        way.x *= side_sign(side);
        return glms_quat_mul(swing(glms_quat_rotatev(turn, thumb_direction(side)), way), turn);
    }
    float curl = grip + 0.2F * grip * (1 - grip) * ((float)finger - 2); // a relaxed little finger curls the most
    return glms_quatv(-side_sign(side) * curl * fist[bone], Z_AXIS);
}

static void fit_fingers(const Fit *fit, int side) {
    HumanBone hand = human_sided(HUMAN_HAND, side), thumb = human_sided(HUMAN_THUMB, side);
    versors from_hand = glms_quat_conjugate(fit->source->turns[hand]);
    for (int finger = 0; finger < HUMAN_FINGERS; finger++) {
        int source = source_finger(fit, side, finger);
        for (int bone = 0; bone < HUMAN_FINGER_BONES; bone++) {
            versors turn =
                source < 0 ? gripping_turn(side, finger, bone, fit->style.grip)
                           : glms_quat_mul(from_hand, fit->source->turns[thumb + source * HUMAN_FINGER_BONES + bone]);
            fit->pose->turns[thumb + finger * HUMAN_FINGER_BONES + bone] = glms_quat_mul(fit->pose->turns[hand], turn);
        }
    }
}

// The lowest point of the forearm, the hand and the fingers, if it is under the floor; or else the origin.
static vec3s sunken_point(const Body *body, const BodyPose *pose, int side) {
    int first = body->links[human_sided(HUMAN_FOREARM, side)].node >= 0 ? HUMAN_FOREARM : HUMAN_UPPER_ARM;
    vec3s lowest = {0};
    for (int left = first; left < HUMAN_SHOULDER + HUMAN_SIDE_BONES; left++) {
        if (left <= HUMAN_HAND || left >= HUMAN_THUMB) {
            lowest = body_lowest_point(body, pose, human_sided(left, side), lowest);
        }
    }
    return lowest;
}

// An arm that is long or thick for the body swings up and out, until it is at most `slack` deeper than the
// source's.
static void lift_arm_off_floor(const Fit *fit, int side, float slack) {
    int upper = human_sided(HUMAN_UPPER_ARM, side);
    float floor = sunken_point(fit->from, fit->source, side).y - slack;
    vec3s out = glms_quat_rotatev(fit->pose->turns[HUMAN_CHEST], glms_vec3_scale(X_AXIS, side_sign(side)));
    for (int round = 0; round < LIFT_ROUNDS && !fit->style.is_afloat; round++) {
        fit_fingers(fit, side);
        body_place_joints(fit->to, fit->pose);
        vec3s lowest = sunken_point(fit->to, fit->pose, side);
        if (!(lowest.y < floor)) {
            return;
        }
        // The lowest point may be on either side of the shoulder, so the hand and the arm's own side choose the way.
        vec3s arm = glms_vec3_sub(fit->pose->joints[upper + 2], fit->pose->joints[upper]);
        vec3s axis = unit(glms_vec3_cross(add_scaled(unit(arm), out, 0.5F), Y_AXIS));
        float reach = glms_vec3_distance(lowest, fit->pose->joints[upper]);
        fit_turn_limb(fit, upper, glms_quatv(fminf((floor - lowest.y) / reach, LARGEST_SWING), axis));
    }
}

ArmCorrections fit_find_corrections(const Fit *fit) {
    ArmCorrections corrections;
    for (int side = 0; side < 2; side++) {
        const versors *turns = &fit->pose->turns[human_sided(HUMAN_UPPER_ARM, side)];
        const versors before[] = {turns[0], turns[1], turns[2]};
        fit_arm(fit, side);
        lift_arm_off_floor(fit, side, 0);
        for (int i = 0; i < 3; i++) {
            corrections.turns[side][i] = glms_quat_mul(turns[i], glms_quat_conjugate(before[i]));
        }
    }
    return corrections;
}

void fit_finish(const Fit *fit, const ArmCorrections *corrections) {
    for (int side = 0; side < 2; side++) {
        versors *turns = &fit->pose->turns[human_sided(HUMAN_UPPER_ARM, side)];
        for (int i = 0; i < 3; i++) {
            turns[i] = glms_quat_mul(corrections->turns[side][i], turns[i]);
        }
        lift_arm_off_floor(fit, side, SMOOTHING_SLACK * fit->to->shape.height);
        fit_fingers(fit, side);
    }
    body_place_joints(fit->to, fit->pose);
}
