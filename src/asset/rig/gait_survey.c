#include "asset/rig/gait_survey.h"

// Fractions of a leg's length.
static const float CONTACT_GAP = 0.03F, MIN_STRIDE = 0.3F, LEG_THICKNESS = 0.13F;
// Of a cycle, for which two clips may disagree on whether a foot is planted.
static const float MAX_MISMATCH = 0.25F;

enum { ANKLE, TOE, FOOT_POINTS };

typedef struct Tracked {
    int32_t nodes[2][FOOT_POINTS];
    float standing_heights[2][FOOT_POINTS];
    vec3s paths[SURVEY_STEPS + 1][2][FOOT_POINTS]; // y is the lift above standing
    vec3s gaze;                                    // ahead, in the head's own space
} Tracked;

// The toe is the ankle's foremost child, or else the ankle again.
static void find_tracked(RigAnalysis *analysis, Tracked *tracked, GaitSurvey *survey) {
    analysis_pose_idle(analysis);
    tracked->gaze = glms_mat3_mulv(glms_mat3_inv(node_basis(analysis, analysis->rig->head)), FORWARD);
    for (int side = 0; side < 2; side++) {
        RigChain leg = analysis->rig->legs[side];
        int32_t toe = leg.end;
        for (int32_t node = leg.end + 1; node < (int32_t)analysis->model->node_count; node++) {
            bool is_ahead = node_position(analysis, node).z > node_position(analysis, toe).z;
            toe = analysis->model->nodes[node].parent == leg.end && is_ahead ? node : toe;
        }
        tracked->nodes[side][ANKLE] = leg.end, tracked->nodes[side][TOE] = toe;
        for (int point = 0; point < FOOT_POINTS; point++) {
            tracked->standing_heights[side][point] = node_position(analysis, tracked->nodes[side][point]).y;
        }
        vec3s knee = node_position(analysis, leg.lower);
        survey->leg_length = glms_vec3_distance(node_position(analysis, leg.upper), knee) +
                             glms_vec3_distance(knee, node_position(analysis, leg.end));
    }
}

// Returns how far the hips travel, which it takes out of the feet's paths.
static vec3s sample_legs(RigAnalysis *analysis, const RigClip *clip, Tracked *tracked, LegSample legs[][2],
                         GaitSurvey *survey) {
    const RigChain *chains = analysis->rig->legs, *arms = analysis->rig->arms;
    vec3s across = {0}, shoulders = {0}, gaze = {0}, first = {0}, hips = {0};
    for (int step = 0; step <= SURVEY_STEPS; step++) {
        analysis_pose(analysis, clip->clip, glm_lerp(clip->start, clip->end, (float)step / SURVEY_STEPS));
        vec3s left = node_position(analysis, chains[0].upper), right = node_position(analysis, chains[1].upper);
        across = glms_vec3_add(across, glms_vec3_sub(left, right));
        if (analysis->rig->arm_count == 2) {
            shoulders = glms_vec3_add(shoulders, glms_vec3_sub(node_position(analysis, arms[0].upper),
                                                               node_position(analysis, arms[1].upper)));
        }
        gaze = glms_vec3_add(gaze, glms_mat3_mulv(node_basis(analysis, analysis->rig->head), tracked->gaze));
        hips = glms_vec3_center(left, right);
        first = step == 0 ? hips : first;
        for (int side = 0; side < 2; side++) {
            legs[step][side] = (LegSample){glms_vec3_sub(node_position(analysis, chains[side].lower), hips),
                                           glms_vec3_sub(node_position(analysis, chains[side].end), hips), false};
            for (int point = 0; point < FOOT_POINTS; point++) {
                tracked->paths[step][side][point] = node_position(analysis, tracked->nodes[side][point]);
                tracked->paths[step][side][point].y -= tracked->standing_heights[side][point];
            }
        }
    }
    survey->hips_yaw = atan2f(-across.z, across.x);
    survey->chest_yaw = atan2f(-shoulders.z, shoulders.x);
    survey->head_yaw = atan2f(gaze.x, gaze.z);
    return (vec3s){{hips.x - first.x, 0, hips.z - first.z}};
}

// How the lower point of a foot moves in one step. Its y is that point's lift.
static vec3s foot_motion(const Tracked *tracked, int step, int side, vec3s travel) {
    const vec3s *from = tracked->paths[step][side], *to = tracked->paths[step + 1][side];
    int point = from[TOE].y + to[TOE].y < from[ANKLE].y + to[ANKLE].y ? TOE : ANKLE;
    vec3s motion = glms_vec3_sub(glms_vec3_sub(to[point], from[point]), glms_vec3_divs(travel, SURVEY_STEPS));
    motion.y = fmaxf(from[point].y, to[point].y);
    return motion;
}

static float quantile(float *values, uint32_t count, uint32_t divisor) {
    qsort(values, count, sizeof *values, compare_floats);
    return count > 0 ? values[count / divisor] : 0;
}

// Marks the steps in which each foot is low and moves against `way`, if that is not zero. Returns the body's travel in
// a cycle, from the median of those steps.
static vec3s find_stances(const Tracked *tracked, vec3s travel, vec3s way, float leg_length, LegSample legs[][2]) {
    float xs[2 * SURVEY_STEPS], zs[2 * SURVEY_STEPS], lifts[SURVEY_STEPS];
    uint32_t count = 0;
    for (int side = 0; side < 2; side++) {
        for (int step = 0; step < SURVEY_STEPS; step++) {
            lifts[step] = foot_motion(tracked, step, side, travel).y;
        }
        float contact = quantile(lifts, SURVEY_STEPS, 10) + CONTACT_GAP * leg_length;
        for (int step = 0; step < SURVEY_STEPS; step++) {
            vec3s motion = foot_motion(tracked, step, side, travel);
            legs[step][side].is_planted = motion.y <= contact && motion.x * way.x + motion.z * way.z <= 0;
            xs[count] = -motion.x, zs[count] = -motion.z;
            count += legs[step][side].is_planted;
        }
    }
    return (vec3s){{quantile(xs, count, 2) * SURVEY_STEPS, 0, quantile(zs, count, 2) * SURVEY_STEPS}};
}

// The circular mean of the left foot's stance, and of the right's half a cycle on.
static float find_mid_stance(LegSample legs[][2]) {
    float sine = 0, cosine = 0;
    for (int step = 0; step < SURVEY_STEPS; step++) {
        float angle = 2 * GLM_PIf * ((float)step + 0.5F) / SURVEY_STEPS;
        float weight = (float)(legs[step][0].is_planted - legs[step][1].is_planted);
        sine += weight * sinf(angle), cosine += weight * cosf(angle);
    }
    float cycles = atan2f(sine, cosine) / (2 * GLM_PIf);
    return cycles - floorf(cycles);
}

// The strongest harmonic of the ankles' swing.
static uint32_t count_cycles(LegSample legs[][2], vec3s way) {
    enum { MAX_CYCLES = 8 };
    uint32_t best = 1;
    float strongest = 0;
    for (uint32_t cycles = 1; cycles <= MAX_CYCLES; cycles++) {
        float sines[2] = {0}, cosines[2] = {0};
        for (int step = 0; step < SURVEY_STEPS; step++) {
            float angle = 2 * GLM_PIf * (float)(cycles * step) / SURVEY_STEPS;
            for (int side = 0; side < 2; side++) {
                sines[side] += glms_vec3_dot(legs[step][side].ankle, way) * sinf(angle);
                cosines[side] += glms_vec3_dot(legs[step][side].ankle, way) * cosf(angle);
            }
        }
        float strength = hypotf(sines[0], cosines[0]) + hypotf(sines[1], cosines[1]);
        best = strength > strongest ? cycles : best;
        strongest = fmaxf(strongest, strength);
    }
    return best;
}

void gait_survey(RigAnalysis *analysis, const RigClip *clip, GaitSurvey *survey) {
    *survey = (GaitSurvey){.has_feet = analysis->rig->leg_count >= 2 && clip->clip >= 0 && clip->end > clip->start};
    if (!survey->has_feet) {
        return;
    }
    Tracked tracked;
    LegSample legs[SURVEY_STEPS + 1][2];
    find_tracked(analysis, &tracked, survey);
    float least = MIN_STRIDE * survey->leg_length;
    vec3s travel = sample_legs(analysis, clip, &tracked, legs, survey);
    float hips_yaw = survey->hips_yaw;
    vec3s stride = find_stances(&tracked, travel, travel, survey->leg_length, legs);
    bool travels = glms_vec3_norm(travel) > least;
    stride = travels ? travel : find_stances(&tracked, travel, stride, survey->leg_length, legs);
    if (!isfinite(glms_vec3_norm(stride) + hips_yaw + survey->chest_yaw + survey->head_yaw) ||
        !(glms_vec3_norm(stride) > least)) {
        survey->hips_yaw = survey->chest_yaw = survey->head_yaw = 0;
        return;
    }
    survey->stride = glms_vec3_norm(stride);
    survey->angle = atan2f(stride.x, stride.z);
    survey->cycles = count_cycles(legs, stride);
    survey->mid_stance = find_mid_stance(legs);
    for (int i = 0; i < 2 * SURVEY_STEPS; i++) {
        LegSample leg = legs[(i / 2 + (int)(survey->mid_stance * SURVEY_STEPS)) % SURVEY_STEPS][i % 2];
        survey->legs[i / 2][i % 2] = (LegSample){glms_vec3_rotate(leg.knee, -hips_yaw, UP),
                                                 glms_vec3_rotate(leg.ankle, -hips_yaw, UP), leg.is_planted};
    }
}

void gait_survey_reverse(const GaitSurvey *forward, GaitSurvey *reversed) {
    *reversed = *forward;
    reversed->angle += GLM_PIf;
    for (int i = 0; i < 2 * SURVEY_STEPS; i++) {
        reversed->legs[i / 2][i % 2] = forward->legs[(SURVEY_STEPS - i / 2) % SURVEY_STEPS][i % 2];
    }
}

// The least distance between the shins over a cycle, with `share` of the second gait.
static float shin_gap(const GaitSurvey *a, const GaitSurvey *b, float share) {
    enum { POINTS = 4 };
    float least = INFINITY;
    for (int step = 0; step < SURVEY_STEPS; step++) {
        vec3s points[2][POINTS];
        for (int i = 0; i < 2 * POINTS; i++) {
            const LegSample *from = &a->legs[step][i / POINTS], *to = &b->legs[step][i / POINTS];
            points[i / POINTS][i % POINTS] =
                glms_vec3_lerp(glms_vec3_lerp(from->knee, to->knee, share),
                               glms_vec3_lerp(from->ankle, to->ankle, share), (float)(i % POINTS) / (POINTS - 1));
        }
        for (int i = 0; i < POINTS * POINTS; i++) {
            least = fminf(least, glms_vec3_distance2(points[0][i / POINTS], points[1][i % POINTS]));
        }
    }
    return sqrtf(least);
}

bool gait_surveys_clash(const GaitSurvey *a, const GaitSurvey *b) {
    // Legs that swing opposite ways under the hips would cancel.
    if (a->stride == 0 || b->stride == 0 || cosf(a->angle - a->hips_yaw - b->angle + b->hips_yaw) < -0.35F) {
        return true;
    }
    uint32_t mismatches = 0;
    for (int i = 0; i < 2 * SURVEY_STEPS; i++) {
        mismatches += a->legs[i / 2][i % 2].is_planted != b->legs[i / 2][i % 2].is_planted;
    }
    if ((float)mismatches > MAX_MISMATCH * 2 * SURVEY_STEPS) {
        return true;
    }
    float allowed = fminf(LEG_THICKNESS * a->leg_length, 0.9F * fminf(shin_gap(a, b, 0), shin_gap(a, b, 1)));
    return shin_gap(a, b, 0.25F) < allowed || shin_gap(a, b, 0.5F) < allowed || shin_gap(a, b, 0.75F) < allowed;
}
