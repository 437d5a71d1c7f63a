// Speed and phase, from the paths of the soles.
#include "asset/rig_study.h"

// As shares of the model's height.
static const float CONTACT_GAP = 0.012F, LEAST_TRAVEL = 0.15F, FOOT_LENGTH = 0.25F;
// How much of the planted soles' motion must be one way. Legs that only swing, with no lift, give about none.
static const float LEAST_AGREEMENT = 0.6F;

static vec3s level(vec3s vector) {
    return (vec3s){{vector.x, 0, vector.z}};
}

static bool can_trace(const Study *study, const RigClip *clip) {
    return clip->clip >= 0 && clip->end > clip->start && study->sole_count > 0;
}

// Fills the paths as if the clip ran on the spot, and gives how far it really carries the body.
static vec3s trace_soles(Study *study, const RigClip *clip) {
    for (uint32_t step = 0; step <= STUDY_STEPS; step++) {
        study_pose(study, clip->clip, study_step_time(clip, step));
        for (uint32_t s = 0; s < study->sole_count; s++) {
            study->paths[step][s] = study_sole(study, s);
        }
    }
    vec3s travel = {0};
    for (uint32_t s = 0; s < study->sole_count; s++) {
        vec3s moved = level(glms_vec3_sub(study->paths[STUDY_STEPS][s], study->paths[0][s]));
        travel = glms_vec3_add(travel, glms_vec3_divs(moved, (float)study->sole_count));
    }
    if (!(glms_vec3_norm(travel) > LEAST_TRAVEL * study->rig->height) || !isfinite(glms_vec3_norm(travel))) {
        return (vec3s){0};
    }
    for (uint32_t step = 0; step <= STUDY_STEPS; step++) {
        for (uint32_t s = 0; s < study->sole_count; s++) {
            study->paths[step][s] =
                glms_vec3_sub(study->paths[step][s], glms_vec3_scale(travel, (float)step / STUDY_STEPS));
        }
    }
    return travel;
}

// `among` may be NULL for all of them.
static uint32_t lowest_sole(const Study *study, uint32_t step, const bool *among) {
    uint32_t lowest = 0;
    for (uint32_t s = 0; s < study->sole_count; s++) {
        bool is_first = among && !among[lowest];
        if ((!among || among[s]) && (is_first || study->paths[step][s].y < study->paths[step][lowest].y)) {
            lowest = s;
        }
    }
    return lowest;
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float ranked(float *values, uint32_t count, uint32_t rank) {
    qsort(values, count, sizeof *values, by_value);
    return values[rank];
}

// The height below which a sole is planted. It goes by the lowest steps but a few, as feet often dip through the floor.
static float contact_height(const Study *study, const bool *among) {
    float heights[STUDY_STEPS];
    for (uint32_t step = 0; step < STUDY_STEPS; step++) {
        heights[step] = study->paths[step][lowest_sole(study, step, among)].y;
    }
    return ranked(heights, STUDY_STEPS, STUDY_STEPS / 8) + CONTACT_GAP * study->rig->height;
}

// The median motion over one step of whichever sole is planted, reversed.
static vec3s planted_step(const Study *study) {
    float contact = contact_height(study, NULL), distance = 0;
    vec3s moves[STUDY_STEPS], sum = {0};
    uint32_t count = 0;
    for (uint32_t step = 0; step < STUDY_STEPS; step++) {
        uint32_t sole = lowest_sole(study, step, NULL);
        if (study->paths[step][sole].y <= contact && study->paths[step + 1][sole].y <= contact) {
            moves[count] = level(glms_vec3_sub(study->paths[step][sole], study->paths[step + 1][sole]));
            sum = glms_vec3_add(sum, moves[count]);
            distance += glms_vec3_norm(moves[count++]);
        }
    }
    if (count == 0 || !(glms_vec3_norm(sum) > LEAST_AGREEMENT * distance)) {
        return (vec3s){0};
    }
    vec3s direction = glms_vec3_normalize(sum);
    float lengths[STUDY_STEPS];
    for (uint32_t i = 0; i < count; i++) {
        lengths[i] = glms_vec3_dot(moves[i], direction);
    }
    return glms_vec3_scale(direction, ranked(lengths, count, count / 2));
}

vec3s rig_gait_velocity(Study *study, const RigClip *clip) {
    if (!can_trace(study, clip)) {
        return (vec3s){0};
    }
    vec3s travel = trace_soles(study, clip);
    vec3s cycle = glms_vec3_norm(travel) > 0 ? travel : glms_vec3_scale(planted_step(study), STUDY_STEPS);
    bool is_moving = glms_vec3_norm(cycle) > LEAST_TRAVEL * study->rig->height;
    return is_moving ? glms_vec3_divs(cycle, clip->end - clip->start) : (vec3s){0};
}

static float mean_z(const Study *study, uint32_t step, const bool *among) {
    float sum = 0;
    uint32_t count = 0;
    for (uint32_t s = 0; s < study->sole_count; s++) {
        sum += among[s] ? study->paths[step][s].z : 0;
        count += among[s];
    }
    return sum / (float)MAX(count, 1);
}

// The left foot, or an animal's left hind foot, going by where each sole is on average.
static void find_left_foot(const Study *study, bool is_left_foot[MAX_SOLES]) {
    vec3s homes[MAX_SOLES] = {0};
    float leftmost = -INFINITY, rightmost = INFINITY, rearmost = INFINITY;
    for (uint32_t s = 0; s < study->sole_count; s++) {
        for (uint32_t step = 0; step < STUDY_STEPS; step++) {
            homes[s] = glms_vec3_add(homes[s], glms_vec3_divs(study->paths[step][s], STUDY_STEPS));
        }
        leftmost = fmaxf(leftmost, homes[s].x);
        rightmost = fminf(rightmost, homes[s].x);
        rearmost = fminf(rearmost, homes[s].z);
    }
    for (uint32_t s = 0; s < study->sole_count; s++) {
        is_left_foot[s] =
            homes[s].x >= (leftmost + rightmost) / 2 && homes[s].z <= rearmost + FOOT_LENGTH * study->rig->height;
    }
}

// The left foot lands at its first contact after it has swung furthest forward.
static void measure_gait(Study *study, RigClip *clip) {
    clip->speed = rig_gait_velocity(study, clip).z; // which also traces the soles

    bool foot[MAX_SOLES] = {0};
    find_left_foot(study, foot);
    uint32_t front = 0, back = 0;
    for (uint32_t step = 1; step < STUDY_STEPS; step++) {
        front = mean_z(study, step, foot) > mean_z(study, front, foot) ? step : front;
        back = mean_z(study, step, foot) < mean_z(study, back, foot) ? step : back;
    }
    uint32_t landing = front;
    float contact = contact_height(study, foot), swing = mean_z(study, front, foot) - mean_z(study, back, foot);
    for (uint32_t later = STUDY_STEPS / 4; clip->speed > 0 && later-- > 0;) {
        uint32_t step = (front + later) % STUDY_STEPS;
        landing = study->paths[step][lowest_sole(study, step, foot)].y <= contact ? step : landing;
    }
    clip->phase = (float)landing / STUDY_STEPS;
    if (!(clip->speed > 0)) { // each foot's swing is one pace
        clip->speed = 2 * swing > LEAST_TRAVEL * study->rig->height ? 2 * swing / (clip->end - clip->start) : 0;
    }
    clip->speed = isfinite(clip->speed) ? clip->speed : 0;
}

void rig_measure_gaits(Study *study) {
    for (int role = ROLE_WALK; role <= ROLE_RUN; role++) {
        if (can_trace(study, &study->rig->roles[role])) {
            measure_gait(study, &study->rig->roles[role]);
        }
    }
}

float rig_passing_time(Study *study, const RigClip *clip) {
    if (!can_trace(study, clip)) {
        return clip->start;
    }
    // The soles were found in mid-stride, and may all be of one foot; so the legs' bones count too.
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t step = 0; step <= STUDY_STEPS / 2; step++) {
        study_pose(study, clip->clip, study_step_time(clip, step));
        float front = -INFINITY, back = INFINITY;
        for (uint32_t i = 0; i < study->sole_count + study->model->node_count; i++) {
            uint32_t node = i - study->sole_count;
            if (i < study->sole_count || study->bones[node].part == PART_LEG) {
                float z = i < study->sole_count ? study_sole(study, i).z : study_node(study, node).z;
                front = fmaxf(front, z);
                back = fminf(back, z);
            }
        }
        best = front - back < least ? step : best;
        least = fminf(least, front - back);
    }
    return study_step_time(clip, best);
}
