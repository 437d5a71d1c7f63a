// Measures a gait's ground speed, phase and footsteps from the paths of the soles.
#include "asset/rig/analysis.h"

// As fractions of the model's height.
static const float CONTACT_GAP = 0.012F, MIN_TRAVEL = 0.15F, FOOT_LENGTH = 0.25F;
// The share of the planted soles' motion that must go one way. Legs that swing without lifting give about 0.
static const float MIN_AGREEMENT = 0.6F;

static vec3s horizontal(vec3s vector) {
    return (vec3s){{vector.x, 0, vector.z}};
}

static bool can_sample(const RigAnalysis *analysis, const RigClip *clip) {
    return clip->clip >= 0 && clip->end > clip->start && analysis->sole_count > 0;
}

// Fills `paths` with the clip's root motion removed, and returns that motion.
static vec3s sample_soles(RigAnalysis *analysis, const RigClip *clip) {
    for (uint32_t step = 0; step <= SAMPLE_STEPS; step++) {
        analysis_pose(analysis, clip->clip, rig_step_time(clip, step));
        for (uint32_t s = 0; s < analysis->sole_count; s++) {
            analysis->paths[step][s] = sole_position(analysis, s);
        }
    }
    vec3s travel = {0};
    for (uint32_t s = 0; s < analysis->sole_count; s++) {
        vec3s moved = horizontal(glms_vec3_sub(analysis->paths[SAMPLE_STEPS][s], analysis->paths[0][s]));
        travel = glms_vec3_add(travel, glms_vec3_divs(moved, (float)analysis->sole_count));
    }
    if (!(glms_vec3_norm(travel) > MIN_TRAVEL * analysis->rig->height) || !isfinite(glms_vec3_norm(travel))) {
        return (vec3s){0};
    }
    for (uint32_t step = 0; step <= SAMPLE_STEPS; step++) {
        for (uint32_t s = 0; s < analysis->sole_count; s++) {
            analysis->paths[step][s] =
                glms_vec3_sub(analysis->paths[step][s], glms_vec3_scale(travel, (float)step / SAMPLE_STEPS));
        }
    }
    return travel;
}

// `subset` may be NULL for all soles.
static uint32_t lowest_sole(const RigAnalysis *analysis, uint32_t step, const bool *subset) {
    uint32_t lowest = 0;
    for (uint32_t s = 0; s < analysis->sole_count; s++) {
        bool is_first = subset && !subset[lowest];
        if ((!subset || subset[s]) && (is_first || analysis->paths[step][s].y < analysis->paths[step][lowest].y)) {
            lowest = s;
        }
    }
    return lowest;
}

// The height below which a sole is planted. Toes often dip through the floor, and some runs never quite reach it.
static float contact_height(const RigAnalysis *analysis, const bool *subset) {
    float heights[SAMPLE_STEPS];
    for (uint32_t step = 0; step < SAMPLE_STEPS; step++) {
        heights[step] = analysis->paths[step][lowest_sole(analysis, step, subset)].y;
    }
    qsort(heights, SAMPLE_STEPS, sizeof *heights, compare_floats);
    return fmaxf(heights[SAMPLE_STEPS / 8], analysis->rig->floor) + CONTACT_GAP * analysis->rig->height;
}

// The body's displacement in one step, averaged over the planted soles. Those that oppose `direction` are left out.
static vec3s planted_motion(const RigAnalysis *analysis, uint32_t step, float contact, vec3s direction) {
    vec3s sum = {0};
    uint32_t count = 0;
    for (uint32_t s = 0; s < analysis->sole_count; s++) {
        vec3s from = analysis->paths[step][s], to = analysis->paths[step + 1][s],
              motion = horizontal(glms_vec3_sub(from, to));
        if (from.y <= contact && to.y <= contact && glms_vec3_dot(motion, direction) >= 0) {
            sum = glms_vec3_add(sum, motion);
            count++;
        }
    }
    return glms_vec3_divs(sum, (float)MAX(count, 1));
}

// The distance covered in a cycle. Using the median step ignores heel strike and toe-off.
static float planted_stride(const RigAnalysis *analysis) {
    float contact = contact_height(analysis, NULL), motions[SAMPLE_STEPS] = {0};
    uint32_t count = 0;
    for (uint32_t step = 0; step < SAMPLE_STEPS; step++) {
        motions[count] = planted_motion(analysis, step, contact, FORWARD).z;
        count += motions[count] > 0;
    }
    qsort(motions, count, sizeof *motions, compare_floats);
    return count > 0 ? motions[count / 2] * SAMPLE_STEPS : 0;
}

vec3s rig_gait_heading(RigAnalysis *analysis, const RigClip *clip) {
    vec3s sum = {0};
    if (!can_sample(analysis, clip)) {
        return sum;
    }
    vec3s travel = sample_soles(analysis, clip);
    if (glms_vec3_norm(travel) > 0) {
        return travel;
    }
    float contact = contact_height(analysis, NULL), distance = 0;
    for (uint32_t step = 0; step < SAMPLE_STEPS; step++) {
        vec3s motion = planted_motion(analysis, step, contact, (vec3s){0});
        sum = glms_vec3_add(sum, motion);
        distance += glms_vec3_norm(motion);
    }
    bool is_clear = glms_vec3_norm(sum) > fmaxf(MIN_AGREEMENT * distance, MIN_TRAVEL * analysis->rig->height);
    return is_clear ? sum : (vec3s){0};
}

static float mean_z(const RigAnalysis *analysis, uint32_t step, const bool *subset) {
    float sum = 0;
    uint32_t count = 0;
    for (uint32_t s = 0; s < analysis->sole_count; s++) {
        sum += subset[s] ? analysis->paths[step][s].z : 0;
        count += subset[s];
    }
    return sum / (float)MAX(count, 1);
}

// Selects one foot's soles by their mean positions. Feet are numbered as a rig's legs are.
static bool find_foot(const RigAnalysis *analysis, uint32_t foot, bool is_of_foot[MAX_SOLES]) {
    vec3s means[MAX_SOLES] = {0};
    float leftmost = -INFINITY, rightmost = INFINITY, rearmost = INFINITY;
    for (uint32_t s = 0; s < analysis->sole_count; s++) {
        for (uint32_t step = 0; step < SAMPLE_STEPS; step++) {
            means[s] = glms_vec3_add(means[s], glms_vec3_divs(analysis->paths[step][s], SAMPLE_STEPS));
        }
        leftmost = fmaxf(leftmost, means[s].x);
        rightmost = fminf(rightmost, means[s].x);
        rearmost = fminf(rearmost, means[s].z);
    }
    bool any = false;
    for (uint32_t s = 0; s < analysis->sole_count; s++) {
        bool is_right = means[s].x < (leftmost + rightmost) / 2;
        bool is_fore = means[s].z > rearmost + FOOT_LENGTH * analysis->rig->height;
        is_of_foot[s] = is_right + 2U * is_fore == foot;
        any = any || is_of_foot[s];
    }
    return any;
}

// A foot lands at its first contact after it has swung furthest forward.
static uint32_t landing_step(const RigAnalysis *analysis, const bool *foot) {
    uint32_t front = 0;
    for (uint32_t step = 1; step < SAMPLE_STEPS; step++) {
        front = mean_z(analysis, step, foot) > mean_z(analysis, front, foot) ? step : front;
    }
    uint32_t landing = front;
    float contact = contact_height(analysis, foot);
    for (uint32_t later = SAMPLE_STEPS / 4; later-- > 0;) {
        uint32_t step = (front + later) % SAMPLE_STEPS;
        landing = analysis->paths[step][lowest_sole(analysis, step, foot)].y <= contact ? step : landing;
    }
    return landing;
}

static void measure_gait(RigAnalysis *analysis, RigClip *clip) {
    if (!can_sample(analysis, clip)) {
        return;
    }
    float travel = sample_soles(analysis, clip).z, stride = travel > 0 ? travel : planted_stride(analysis);
    bool strides = isfinite(stride) && stride > MIN_TRAVEL * analysis->rig->height;
    clip->speed = strides ? stride / (clip->end - clip->start) : 0;
    clip->event_count = 0;
    for (uint32_t foot = 0; foot < MAX(analysis->rig->leg_count, 2); foot++) {
        bool soles[MAX_SOLES] = {0};
        if (find_foot(analysis, foot, soles)) {
            uint32_t landing = landing_step(analysis, soles);
            clip->phase = foot == 0 ? (float)landing / SAMPLE_STEPS : clip->phase;
            rig_add_event(clip, "footstep", rig_step_time(clip, landing));
        }
    }
}

void rig_measure_gaits(RigAnalysis *analysis) {
    static const RigRole gaits[] = {ROLE_WALK, ROLE_JOG, ROLE_RUN, ROLE_CROUCH_WALK};
    for (size_t i = 0; i < COUNT_OF(gaits); i++) {
        measure_gait(analysis, &analysis->rig->roles[gaits[i]]);
    }
}

float rig_airborne_time(RigAnalysis *analysis, const RigClip *clip) {
    if (!can_sample(analysis, clip)) {
        return clip->start;
    }
    sample_soles(analysis, clip);
    uint32_t best = 0;
    for (uint32_t step = 1; step < SAMPLE_STEPS; step++) {
        float height = analysis->paths[step][lowest_sole(analysis, step, NULL)].y;
        best = height > analysis->paths[best][lowest_sole(analysis, best, NULL)].y ? step : best;
    }
    return rig_step_time(clip, best);
}

float rig_passing_time(RigAnalysis *analysis, const RigClip *clip) {
    if (!can_sample(analysis, clip)) {
        return clip->start;
    }
    // The soles were found in mid-stride and may all belong to one foot, so the leg bones are measured too.
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t step = 0; step <= SAMPLE_STEPS / 2; step++) {
        analysis_pose(analysis, clip->clip, rig_step_time(clip, step));
        float front = -INFINITY, back = INFINITY;
        for (uint32_t i = 0; i < analysis->sole_count + analysis->model->node_count; i++) {
            uint32_t node = i - analysis->sole_count;
            if (i < analysis->sole_count || analysis->bones[node].part == PART_LEG) {
                float z = i < analysis->sole_count ? sole_position(analysis, i).z : node_position(analysis, node).z;
                front = fmaxf(front, z);
                back = fminf(back, z);
            }
        }
        best = front - back < least ? step : best;
        least = fminf(least, front - back);
    }
    return rig_step_time(clip, best);
}
