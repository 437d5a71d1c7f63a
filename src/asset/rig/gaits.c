// Speed and phase, from the paths of the soles.
#include "asset/rig/analysis.h"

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

// The height below which a sole is planted. Toes often dip through the floor, and some runs never quite reach it.
static float contact_height(const Study *study, const bool *among) {
    float heights[STUDY_STEPS];
    for (uint32_t step = 0; step < STUDY_STEPS; step++) {
        heights[step] = study->paths[step][lowest_sole(study, step, among)].y;
    }
    qsort(heights, STUDY_STEPS, sizeof *heights, by_value);
    return fmaxf(heights[STUDY_STEPS / 8], study->rig->floor) + CONTACT_GAP * study->rig->height;
}

// How the planted soles carry the body in one step, on average. Those that drag against `direction` are left out.
static vec3s planted_push(const Study *study, uint32_t step, float contact, vec3s direction) {
    vec3s sum = {0};
    uint32_t count = 0;
    for (uint32_t s = 0; s < study->sole_count; s++) {
        vec3s from = study->paths[step][s], to = study->paths[step + 1][s], push = level(glms_vec3_sub(from, to));
        if (from.y <= contact && to.y <= contact && glms_vec3_dot(push, direction) >= 0) {
            sum = glms_vec3_add(sum, push);
            count++;
        }
    }
    return glms_vec3_divs(sum, (float)MAX(count, 1));
}

// The ground covered in a cycle. It goes by the median push, so the moments when a foot settles or peels off are lost.
static float planted_stride(const Study *study) {
    float contact = contact_height(study, NULL), pushes[STUDY_STEPS] = {0};
    uint32_t count = 0;
    for (uint32_t step = 0; step < STUDY_STEPS; step++) {
        pushes[count] = planted_push(study, step, contact, (vec3s){{0, 0, 1}}).z;
        count += pushes[count] > 0;
    }
    qsort(pushes, count, sizeof *pushes, by_value);
    return count > 0 ? pushes[count / 2] * STUDY_STEPS : 0;
}

vec3s rig_gait_heading(Study *study, const RigClip *clip) {
    vec3s sum = {0};
    if (!can_trace(study, clip)) {
        return sum;
    }
    vec3s travel = trace_soles(study, clip);
    if (glms_vec3_norm(travel) > 0) {
        return travel;
    }
    float contact = contact_height(study, NULL), distance = 0;
    for (uint32_t step = 0; step < STUDY_STEPS; step++) {
        vec3s push = planted_push(study, step, contact, (vec3s){0});
        sum = glms_vec3_add(sum, push);
        distance += glms_vec3_norm(push);
    }
    bool is_clear = glms_vec3_norm(sum) > fmaxf(LEAST_AGREEMENT * distance, LEAST_TRAVEL * study->rig->height);
    return is_clear ? sum : (vec3s){0};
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

// The soles of one foot, going by where each is on average. Feet are numbered as a rig's legs are.
static bool find_foot(const Study *study, uint32_t foot, bool is_of_foot[MAX_SOLES]) {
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
    bool any = false;
    for (uint32_t s = 0; s < study->sole_count; s++) {
        bool is_right = homes[s].x < (leftmost + rightmost) / 2;
        bool is_fore = homes[s].z > rearmost + FOOT_LENGTH * study->rig->height;
        is_of_foot[s] = is_right + 2U * is_fore == foot;
        any = any || is_of_foot[s];
    }
    return any;
}

// A foot lands at its first contact after it has swung furthest forward.
static uint32_t landing_step(const Study *study, const bool *foot) {
    uint32_t front = 0;
    for (uint32_t step = 1; step < STUDY_STEPS; step++) {
        front = mean_z(study, step, foot) > mean_z(study, front, foot) ? step : front;
    }
    uint32_t landing = front;
    float contact = contact_height(study, foot);
    for (uint32_t later = STUDY_STEPS / 4; later-- > 0;) {
        uint32_t step = (front + later) % STUDY_STEPS;
        landing = study->paths[step][lowest_sole(study, step, foot)].y <= contact ? step : landing;
    }
    return landing;
}

static void measure_gait(Study *study, RigClip *clip) {
    if (!can_trace(study, clip)) {
        return;
    }
    float travel = trace_soles(study, clip).z, stride = travel > 0 ? travel : planted_stride(study);
    bool strides = isfinite(stride) && stride > LEAST_TRAVEL * study->rig->height;
    clip->speed = strides ? stride / (clip->end - clip->start) : 0;
    clip->event_count = 0;
    for (uint32_t foot = 0; foot < MAX(study->rig->leg_count, 2); foot++) {
        bool soles[MAX_SOLES] = {0};
        if (find_foot(study, foot, soles)) {
            uint32_t landing = landing_step(study, soles);
            clip->phase = foot == 0 ? (float)landing / STUDY_STEPS : clip->phase;
            rig_add_event(clip, "footstep", study_step_time(clip, landing));
        }
    }
}

void rig_measure_gaits(Study *study) {
    static const RigRole gaits[] = {ROLE_WALK, ROLE_JOG, ROLE_RUN, ROLE_CROUCH_WALK};
    for (size_t i = 0; i < COUNT_OF(gaits); i++) {
        measure_gait(study, &study->rig->roles[gaits[i]]);
    }
}

float rig_leaping_time(Study *study, const RigClip *clip) {
    if (!can_trace(study, clip)) {
        return clip->start;
    }
    trace_soles(study, clip);
    uint32_t best = 0;
    for (uint32_t step = 1; step < STUDY_STEPS; step++) {
        float height = study->paths[step][lowest_sole(study, step, NULL)].y;
        best = height > study->paths[best][lowest_sole(study, best, NULL)].y ? step : best;
    }
    return study_step_time(clip, best);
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
