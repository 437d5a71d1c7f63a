// Finds the floor and the heading of a humanoid's clips, and samples them.
#include "asset/humanoid/motion.h"

// In leg lengths.
static const float FLOOR_TOLERANCE = 0.15F, HIGHEST_FLOOR = 0.3F, LEAST_TRAVEL = 1, FURTHEST_START = 0.75F;
// Radians: between a forward gait's travel and its facing; of a clip that faces backwards; of a calibration frame's
// jump.
static const float GAIT_TOLERANCE = 0.5F, FACING_BACK = 2.4F, CALIBRATION_JUMP = 0.7F;

enum { HEADING_SAMPLES = 16, FEW_CLIPS = 2 };

static void read_pose(const Motion *motion, const Affine *stage, BodyPose *pose) {
    const Body *body = motion->body;
    for (uint32_t i = 0; i < body->link_count; i++) {
        int index = body->order[i];
        const Link *link = &body->links[index];
        if (link->node >= 0) {
            Affine world = affine_multiply(stage, &motion->worlds[link->node]);
            pose->turns[index] = rotation_between(&body->t_pose[link->node], &world);
            pose->joints[index] = matrix_origin(&world);
        } else {
            pose->turns[index] = pose->turns[link->parent];
            pose->joints[index] = body_carry(body, pose, link->parent, link->joint);
        }
    }
}

void motion_read(const Motion *motion, float time, BodyPose *pose) {
    const Stance *stance = &motion->body->stance;
    model_sample(stance->model, motion->clip, fmaxf(time, motion->start), stance->locals);
    model_compose(stance->model, stance->locals, motion->worlds);
    read_pose(motion, &motion->placement, pose);
}

float pose_sole_height(const Body *body, const BodyPose *pose, int side) {
    HumanBone foot = human_sided(HUMAN_FOOT, side);
    const BodyShape *shape = &body->shape;
    float heel = glms_quat_rotatev(pose->turns[foot], shape->heel).y;
    float ball = glms_quat_rotatev(pose->turns[foot], shape->ball).y - (shape->ankle_height + shape->ball.y);
    return pose->joints[foot].y + fminf(heel, ball);
}

// Clips usually stand as the rest pose does, but an exporter may have turned only one of the two.
static mat3s find_axes(const Motion *motion, bool *is_as_at_rest) {
    const Stance *stance = &motion->body->stance;
    vec3s file_up = snap_to_axis(glms_quat_rotatev(glms_quat_conjugate(quat_load(stance->model->upright)), Y_AXIS));
    vec3s up = {0}, left = {0}, feet = {0};
    for (int i = 0; i < STANCE_FRAMES && stance_pose_frame(stance, i, motion->worlds); i++) {
        vec3s ankles = stance_midpoint(stance, motion->worlds, HUMAN_FOOT);
        up = glms_vec3_add(up, unit(glms_vec3_sub(stance_midpoint(stance, motion->worlds, HUMAN_UPPER_ARM), ankles)));
        left = glms_vec3_add(left, unit(stance_across(stance, motion->worlds, HUMAN_UPPER_ARM)));
        feet = add_scaled(feet, ankles, 1.0F / STANCE_FRAMES / stance->leg_length);
    }
    up = snap_to_axis(up);
    mat3s rest = glms_mat3_transpose(stance->frame);
    *is_as_at_rest = stance->is_rest && stance->is_neutral &&
                     (glms_vec3_dot(rest.col[1], file_up) > 0.9F || glms_vec3_dot(up, file_up) < 0.9F);
    if (*is_as_at_rest) {
        return frame_into(snap_to_axis(rest.col[0]), snap_to_axis(rest.col[1]));
    }
    // A body that lies along an axis with its feet off the origin is swimming or asleep, and not standing along it.
    bool stands = fabsf(glms_vec3_dot(feet, up)) < HIGHEST_FLOOR && glms_vec3_dot(feet, file_up) < FLOOR_TOLERANCE;
    up = stands ? up : file_up;
    left = perpendicular_part(left, up);
    // A lone clip may be a side-step, so it can tell only the front from the back.
    if (stance->model->clip_count <= FEW_CLIPS && fabsf(up.x) < 0.5F) {
        left = (vec3s){{unit(left).x < -0.5F ? -1 : 1, 0, 0}};
    }
    return frame_into(glms_vec3_norm(left) > 0 ? snap_to_axis(left) : glms_vec3_ortho(up), up);
}

// A low percentile of the soles' heights, since a captured foot sometimes dips through the floor.
static float find_floor_in_clips(const Motion *motion) {
    float heights[STANCE_FRAMES] = {0};
    BodyPose pose;
    for (int i = 0; i < STANCE_FRAMES && stance_pose_frame(&motion->body->stance, i, motion->worlds); i++) {
        read_pose(motion, &motion->stage, &pose);
        heights[i] = fminf(pose_sole_height(motion->body, &pose, 0), pose_sole_height(motion->body, &pose, 1));
    }
    qsort(heights, STANCE_FRAMES, sizeof *heights, compare_floats);
    return heights[STANCE_FRAMES / 5];
}

bool motion_create(const Body *body, Motion *motion) {
    const Stance *stance = &body->stance;
    *motion = (Motion){body, .worlds = NEW(Affine, stance->model->node_count)};
    if (!motion->worlds) {
        return false;
    }
    bool is_as_at_rest = false;
    motion->stage = matrix_make(glms_mat3_scale(find_axes(motion, &is_as_at_rest), 1 / stance->leg_length), (vec3s){0});
    vec3s origin = matrix_apply(&motion->stage, stance_midpoint(stance, stance->worlds, HUMAN_FOOT));
    origin.y -= body->shape.ankle_height;
    bool lacks_floor = stance->model->is_capture || !is_as_at_rest ||
                       (stance->model->mesh_count == 0 && fabsf(origin.y) > FLOOR_TOLERANCE);
    if (lacks_floor) {
        float floor = find_floor_in_clips(motion);
        origin = (vec3s){{0, floor > HIGHEST_FLOOR && !stance->model->is_capture ? 0 : floor, 0}};
    }
    motion->stage = matrix_make(matrix_linear(&motion->stage), glms_vec3_negate(origin));
    return true;
}

void motion_free(Motion *motion) {
    free(motion->worlds);
    motion->worlds = NULL;
}

// Blender's clips start at frame 1, and many captures with one frame of a T-pose.
static float find_start(Motion *motion, bool *is_capture) {
    const ModelClip *clip = &motion->body->stance.model->clips[motion->clip];
    float first = clip->duration, second = clip->duration;
    for (const ModelChannel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        const ModelTrack *tracks[] = {&channel->rotation, &channel->translation};
        for (size_t i = 0; i < COUNT_OF(tracks); i++) {
            first = tracks[i]->key_count > 1 ? fminf(first, tracks[i]->times[0]) : first;
            second = tracks[i]->key_count > 1 ? fminf(second, tracks[i]->times[1]) : second;
        }
    }
    first = first < clip->duration ? fmaxf(first, 0) : 0;
    BodyPose a, b;
    motion_read(motion, first, &a);
    motion_read(motion, second, &b);
    float jump = 2 * acosf(fminf(fabsf(glms_quat_dot(a.turns[HUMAN_UPPER_ARM], b.turns[HUMAN_UPPER_ARM])), 1));
    bool calibrates = jump > CALIBRATION_JUMP && second - first < 0.05F &&
                      fabsf(glms_quat_rotatev(a.turns[HUMAN_UPPER_ARM], X_AXIS).y) < 0.25F;
    *is_capture = *is_capture || calibrates;
    return calibrates ? second : first;
}

// From the shoulders' line and not the chest's front, which faces the floor in a crawl.
static vec3s facing_of(const BodyPose *pose) {
    vec3s left = glms_vec3_add(glms_quat_rotatev(pose->turns[HUMAN_CHEST], X_AXIS),
                               glms_quat_rotatev(pose->turns[HUMAN_HEAD], X_AXIS));
    return glms_vec3_cross(left, Y_AXIS);
}

// A capture may head anywhere. An authored clip is turned only if it faces backwards throughout, because a
// side-step or a fighting stance rightly faces away from its heading.
void motion_select(Motion *motion, int32_t clip) {
    motion->clip = clip;
    motion->start = 0;
    motion->placement = motion->stage;
    const Model *model = motion->body->stance.model;
    bool is_capture = model->is_capture;
    motion->start = find_start(motion, &is_capture);
    vec3s facing = {0}, first_facing = {0}, start = {0}, travel = {0};
    float nearest_ahead = GLM_PIf;
    for (int i = 0; i <= HEADING_SAMPLES; i++) {
        BodyPose pose;
        motion_read(motion, glm_lerp(motion->start, model->clips[clip].duration, (float)i / HEADING_SAMPLES), &pose);
        vec3s at = perpendicular_part(pose_midpoint(&pose, HUMAN_THIGH), Y_AXIS);
        start = i == 0 ? at : start;
        first_facing = i == 0 ? facing_of(&pose) : first_facing;
        travel = glms_vec3_sub(at, start);
        facing = glms_vec3_add(facing, facing_of(&pose));
        nearest_ahead = fminf(nearest_ahead, angle_of(facing_of(&pose), Z_AXIS));
    }
    bool is_gait = glms_vec3_norm(travel) > LEAST_TRAVEL && angle_of(travel, facing) < GAIT_TOLERANCE;
    vec3s heading = is_gait ? travel : first_facing;
    if (!is_capture) {
        heading = glms_vec3_scale(Z_AXIS, nearest_ahead > FACING_BACK ? -1 : 1);
    }
    mat3s turn = glms_quat_mat3(glms_quatv(angle_about(heading, Z_AXIS, Y_AXIS), Y_AXIS));
    bool recentres = is_capture || glms_vec3_norm(start) > FURTHEST_START;
    Affine change = matrix_make(turn, recentres ? glms_vec3_negate(glms_mat3_mulv(turn, start)) : (vec3s){0});
    motion->placement = affine_multiply(&change, &motion->stage);
}
