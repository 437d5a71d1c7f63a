// Fits the trunk and the legs.
#include "asset/humanoid/fit.h"

// In leg lengths: a foot counts as planted below the first height, and as free above the second.
static const float PLANTED = 0.06F, FREE = 0.4F;
// A leg is not straightened beyond this share of its length, unless the source's is: a knee snaps as it locks.
static const float MOST_EXTENSION = 0.99F;
// The shortest that IK makes a limb, as a multiple of the difference between its two bones.
static const float DEEPEST_FOLD = 2.2F;
// A foot up to this many times as long as the source's, for its leg, rolls just as far.
static const float LONGEST_FOOT = 1.4F;
// How far along the source's spine a body with no spine takes its one rotation from.
static const float RIGID_TRUNK = 0.7F;
// The share of its radius to which the trunk may sink into the floor.
static const float FLOOR_SOFTNESS = 0.9F;
// Radians that a head is raised in one round.
static const float HEAD_STEP = 0.1F;

enum { HEAD_ROUNDS = 7 };

static versors trunk_turn(const Fit *fit, float along) {
    const Body *from = fit->from;
    uint32_t below = 0;
    for (uint32_t i = 1; i < from->trunk_count; i++) {
        const Link *link = &from->links[from->trunk[i]];
        if (link->node < 0 && from->trunk[i] != HUMAN_CHEST && from->trunk[i] != HUMAN_HEAD) {
            continue;
        }
        float start = from->links[from->trunk[below]].along;
        if (link->along >= along && link->along > start) {
            return rotation_mix(fit->source->turns[from->trunk[below]], fit->source->turns[from->trunk[i]],
                                glm_clamp_zo((along - start) / (link->along - start)));
        }
        below = i;
    }
    return fit->source->turns[HUMAN_HEAD];
}

static void copy_turns(const Fit *fit) {
    const Body *to = fit->to;
    versors *turns = fit->pose->turns;
    for (uint32_t i = 0; i < to->link_count; i++) {
        int index = to->order[i];
        const Link *link = &to->links[index];
        bool is_between = index == HUMAN_SPINE || index == HUMAN_NECK || index >= HUMAN_BONE_COUNT;
        if (link->node < 0) {
            turns[index] = turns[link->parent];
        } else if (index == HUMAN_HIPS && to->links[HUMAN_CHEST].node < 0 && to->links[HUMAN_SPINE].node < 0) {
            turns[index] = trunk_turn(fit, RIGID_TRUNK);
        } else {
            turns[index] = is_between ? trunk_turn(fit, link->along) : fit->source->turns[index];
        }
    }
}

static void move_body(const Fit *fit, vec3s by) {
    for (uint32_t i = 0; i < fit->to->link_count; i++) {
        fit->pose->joints[i] = glms_vec3_add(fit->pose->joints[i], by);
    }
}

static void place_limb(const Fit *fit, int upper) {
    for (int link = upper + 1; link <= upper + 2; link++) {
        fit->pose->joints[link] = body_carry(fit->to, fit->pose, link - 1, fit->to->links[link].joint);
    }
    if (fit->to->links[upper + 2].node < 0) {
        fit->pose->turns[upper + 2] = fit->pose->turns[upper + 1];
    }
}

void fit_turn_limb(const Fit *fit, int upper, versors rotation) {
    for (int link = upper; link <= upper + 2; link++) {
        fit->pose->turns[link] = glms_quat_normalize(glms_quat_mul(rotation, fit->pose->turns[link]));
    }
    place_limb(fit, upper);
}

static bool is_leg(int upper) {
    return upper == HUMAN_THIGH || upper == (int)human_sided(HUMAN_THIGH, HUMAN_RIGHT);
}

static float longest_reach(const Fit *fit, int upper) {
    float length = glms_vec3_norm(body_offset(fit->to, upper, upper + 2));
    return fmaxf(MOST_EXTENSION * length, glms_vec3_distance(fit->pose->joints[upper], fit->pose->joints[upper + 2]));
}

void fit_reach(const Fit *fit, int upper, vec3s goal) {
    versors *turns = &fit->pose->turns[upper];
    const vec3s *joints = &fit->pose->joints[upper];
    vec3s first = glms_vec3_sub(joints[1], joints[0]), second = glms_vec3_sub(joints[2], joints[1]);
    vec3s line = unit(glms_vec3_add(first, second)), to_goal = glms_vec3_sub(goal, joints[0]);
    versors aim = swing(line, to_goal), upper_bend = glms_quat_identity(), lower_bend = upper_bend;
    float a = glms_vec3_norm(first), b = glms_vec3_norm(second);
    if (fit->to->links[upper + 1].node >= 0 && a > 0 && b > 0) {
        // A straight limb has no plane of its own, so it bends the way that its hinge does.
        vec3s hinged = glms_quat_rotatev(turns[0], glms_vec3_scale(Z_AXIS, is_leg(upper) ? 1 : -1));
        vec3s pole = perpendicular_part(first, line);
        hinged = perpendicular_part(hinged, line);
        float straightness = 1 - glm_smoothstep(0.1F * a, 0.3F * a, glms_vec3_norm(pole));
        pole = unit(add_scaled(pole, hinged, straightness * (0.1F * a + fmaxf(-glms_vec3_dot(pole, hinged), 0))));
        float length =
            glm_clamp(glms_vec3_norm(to_goal),
                      fmaxf(fminf(glms_vec3_distance(joints[0], joints[2]), DEEPEST_FOLD * fabsf(a - b)), 0.05F * a),
                      longest_reach(fit, upper));
        float along = glm_clamp((a * a - b * b + length * length) / (2 * length), -a, a);
        vec3s middle = add_scaled(glms_vec3_scale(line, along), pole, sqrtf(a * a - along * along));
        upper_bend = swing(first, middle);
        lower_bend = swing(second, glms_vec3_sub(glms_vec3_scale(line, length), middle));
    }
    turns[0] = glms_quat_normalize(glms_quat_mul(aim, glms_quat_mul(upper_bend, turns[0])));
    turns[1] = glms_quat_normalize(glms_quat_mul(aim, glms_quat_mul(lower_bend, turns[1])));
    place_limb(fit, upper);
}

static float planted_share(const Fit *fit, int side) {
    return fit->style.is_afloat || fit->style.is_falling
               ? 0
               : 1 - glm_smoothstep(PLANTED, FREE, pose_sole_height(fit->from, fit->source, side));
}

// A foot that is long for its leg would lift the body as it rolled, so it rolls less while it bears weight.
static void level_long_foot(const Fit *fit, int side) {
    HumanBone foot = human_sided(HUMAN_FOOT, side);
    float share = glm_clamp(LONGEST_FOOT * fit->from->shape.ball.z / fmaxf(fit->to->shape.ball.z, 1e-3F), 0.3F, 1);
    if (share < 1 && fit->from->shape.ball.z > 0) {
        versors turn = fit->pose->turns[foot];
        versors flat = glms_quatv(
            angle_about(X_AXIS, perpendicular_part(glms_quat_rotatev(turn, X_AXIS), Y_AXIS), Y_AXIS), Y_AXIS);
        float upright = glm_smoothstep(0.2F, 0.6F, glms_quat_rotatev(fit->source->turns[HUMAN_HIPS], Y_AXIS).y) *
                        glm_smoothstep(-0.4F, 0.3F, glms_quat_rotatev(turn, Y_AXIS).y);
        float levelling = (1 - share * share) * upright * planted_share(fit, side);
        fit->pose->turns[foot] = rotation_mix(turn, flat, levelling);
        fit->pose->turns[foot + 1] = rotation_mix(fit->pose->turns[foot + 1], flat, levelling);
    }
}

// The source's ankle, moved so that a foot of another size rolls about its own heel and ball without sliding.
static vec3s ankle_goal(const Fit *fit, int side) {
    const BodyShape *from = &fit->from->shape, *to = &fit->to->shape;
    HumanBone foot = human_sided(HUMAN_FOOT, side);
    versors turn = fit->source->turns[foot];
    vec3s left = perpendicular_part(glms_quat_rotatev(turn, X_AXIS), Y_AXIS), goal = fit->source->joints[foot];
    goal = add_scaled(goal, left, side_sign(side) * (to->foot_spacing - from->foot_spacing));
    goal.y += to->ankle_height - from->ankle_height;
    float on_heel = glm_smoothstep(-0.03F, 0.03F, glms_quat_rotatev(turn, Z_AXIS).y);
    vec3s source_pivot = glms_vec3_lerp(from->ball, from->heel, on_heel),
          pivot = glms_vec3_lerp(to->ball, to->heel, on_heel);
    vec3s extra = glms_vec3_sub(pivot, source_pivot);
    vec3s shift = add_scaled(glms_vec3_scale(Y_AXIS, extra.y), glms_vec3_cross(left, Y_AXIS), extra.z);
    shift = glms_vec3_add(shift, glms_quat_rotatev(turn, source_pivot));
    // A leg that has no foot stands on its end.
    bool has_foot = fit->to->links[foot].node >= 0;
    shift = glms_vec3_sub(
        shift, has_foot ? glms_quat_rotatev(fit->pose->turns[foot], pivot)
                        : add_scaled(glms_vec3_scale(Y_AXIS, pivot.y), glms_vec3_cross(left, Y_AXIS), pivot.z));
    return add_scaled(goal, shift, planted_share(fit, side));
}

// How far the hips must come down for a planted foot to reach its goal.
static float needed_drop(const Fit *fit, int side, vec3s goal) {
    int thigh = human_sided(HUMAN_THIGH, side);
    vec3s to_hip = glms_vec3_sub(fit->pose->joints[thigh], goal);
    float reach = longest_reach(fit, thigh), aside = fminf(hypotf(to_hip.x, to_hip.z), 0.8F * reach);
    return planted_share(fit, side) * fmaxf(to_hip.y - sqrtf(reach * reach - aside * aside), 0);
}

// How far they must come up for a planted leg to fold little more than the source's. A leg of unequal bones would
// otherwise double back on itself in a squat.
static float needed_rise(const Fit *fit, int side, vec3s goal) {
    int thigh = human_sided(HUMAN_THIGH, side);
    vec3s to_hip = glms_vec3_sub(fit->pose->joints[thigh], goal);
    float a = glms_vec3_norm(body_offset(fit->to, thigh, thigh + 1)),
          b = glms_vec3_norm(body_offset(fit->to, thigh + 1, thigh + 2));
    float least = fminf(glms_vec3_distance(fit->pose->joints[thigh], fit->pose->joints[thigh + 2]) + fabsf(a - b) / 2,
                        DEEPEST_FOLD * fabsf(a - b));
    float shortfall = fmaxf(least - glms_vec3_norm(to_hip), 0);
    // A long foot on its toes lifts the ankle, which must still pass under the hip as the leg is drawn in.
    vec3s source = glms_vec3_sub(fit->source->joints[thigh], fit->source->joints[thigh + 2]);
    float tucked =
        (1 - glm_smoothstep(0.7F, 1.3F, glms_vec3_norm(source))) * (1 - glm_smoothstep(0.7F, 1, unit(source).y));
    return planted_share(fit, side) *
           fmaxf(shortfall * glm_smoothstep(0, 0.5F, unit(to_hip).y), tucked * (source.y - to_hip.y));
}

// The lowest point of the head, if it is deeper under the floor than the source's, with that extra depth as its y.
static vec3s sunken_head(const Fit *fit) {
    vec3s lowest = body_lowest_point(fit->to, fit->pose, HUMAN_HEAD, (vec3s){0});
    lowest.y = fminf(lowest.y - body_lowest_point(fit->from, fit->source, HUMAN_HEAD, (vec3s){0}).y, 0);
    return lowest;
}

// A big head is held up off the floor, as far as a neck bends.
static void raise_head(const Fit *fit) {
    versors *turn = &fit->pose->turns[HUMAN_HEAD];
    for (int round = 0; round < HEAD_ROUNDS && fit->to->links[HUMAN_HEAD].node >= 0; round++) {
        vec3s lowest = sunken_head(fit), spin = glms_vec3_cross(glms_quat_rotatev(*turn, Y_AXIS), Y_AXIS);
        if (!(lowest.y < 0)) {
            return;
        }
        float angle = fminf(-lowest.y / glms_vec3_distance(lowest, fit->pose->joints[HUMAN_HEAD]), HEAD_STEP);
        *turn = glms_quat_mul(glms_quatv(angle * glms_vec3_norm(spin), unit(spin)), *turn);
    }
}

// How far a big head or a stout body, lying down, is under the floor.
static float sunken_depth(const Fit *fit) {
    const BodyShape *shape = &fit->to->shape;
    float depth = -sunken_head(fit).y;
    for (const Blob *blob = shape->blobs; blob < shape->blobs + shape->blob_count; blob++) {
        vec3s up = glms_quat_rotatev(glms_quat_conjugate(fit->pose->turns[blob->link]), Y_AXIS);
        float radius = FLOOR_SOFTNESS * glms_vec3_norm(glms_vec3_mul(up, blob->radii));
        float weight = is_leg(blob->link) || blob->link == HUMAN_HEAD ? 0 : 1 - glm_smoothstep(0.5F, 0.9F, up.y);
        depth = fmaxf(depth, weight * (radius - body_carry(fit->to, fit->pose, blob->link, blob->center).y));
    }
    return depth;
}

static void fit_legs(const Fit *fit) {
    level_long_foot(fit, HUMAN_LEFT);
    level_long_foot(fit, HUMAN_RIGHT);
    vec3s goals[2] = {ankle_goal(fit, HUMAN_LEFT), ankle_goal(fit, HUMAN_RIGHT)};
    float drop = fmaxf(needed_drop(fit, HUMAN_LEFT, goals[0]), needed_drop(fit, HUMAN_RIGHT, goals[1]));
    float rise = fmaxf(needed_rise(fit, HUMAN_LEFT, goals[0]), needed_rise(fit, HUMAN_RIGHT, goals[1]));
    move_body(fit, glms_vec3_scale(Y_AXIS, rise - drop));
    if (!fit->style.is_afloat) {
        raise_head(fit);
        move_body(fit, glms_vec3_scale(Y_AXIS, sunken_depth(fit)));
    }
    float sunk = 0;
    for (int side = 0; side < 2; side++) {
        int thigh = human_sided(HUMAN_THIGH, side);
        // A leg in the air keeps the source's angles.
        fit_reach(fit, thigh, glms_vec3_lerp(fit->pose->joints[thigh + 2], goals[side], planted_share(fit, side)));
        if (fit->to->links[thigh + 1].node < 0) { // a leg with no knee cannot shorten, so it lifts the body
            sunk = fmaxf(sunk, fminf(goals[side].y, fit->to->shape.ankle_height) - fit->pose->joints[thigh + 2].y);
        }
    }
    move_body(fit, glms_vec3_scale(Y_AXIS, sunk));
}

void fit_body(const Fit *fit) {
    const BodyShape *from = &fit->from->shape, *to = &fit->to->shape;
    copy_turns(fit);
    fit->pose->joints[HUMAN_HIPS] = (vec3s){0};
    body_place_joints(fit->to, fit->pose);
    vec3s pelvis = add_scaled(pose_midpoint(fit->source, HUMAN_THIGH), Y_AXIS, to->ankle_height - from->ankle_height);
    move_body(fit, glms_vec3_sub(pelvis, pose_midpoint(fit->pose, HUMAN_THIGH)));
    fit_legs(fit);
    if (fit->style.is_afloat) {
        float height = pose_midpoint(fit->source, HUMAN_UPPER_ARM).y * to->height / from->height;
        move_body(fit, glms_vec3_scale(Y_AXIS, height - pose_midpoint(fit->pose, HUMAN_UPPER_ARM).y));
    }
    for (int side = 0; side < 2; side++) {
        int upper = human_sided(HUMAN_UPPER_ARM, side);
        if (fit->to->links[upper + 1].node < 0) { // an arm of one bone points where the source's hand is
            vec3s line = glms_vec3_sub(fit->source->joints[upper + 2], fit->source->joints[upper]);
            fit_reach(fit, upper, glms_vec3_add(fit->pose->joints[upper], line));
        }
    }
}
