// Trims a gait that holds several cycles, as motion capture often does, to one. Only then can it share a phase.
#include "asset/rig/gait_survey.h"

enum { STEPS = 192, LIMB_POINTS = 6 };
// The ends of a cycle differ by less than this fraction of a leg, as the root mean square over the limbs.
static const float MAX_SEAM = 0.08F;

typedef struct LimbPose {
    vec3s points[LIMB_POINTS]; // from the hips
} LimbPose;

static LimbPose sample_limbs(RigAnalysis *analysis, int32_t clip, float time) {
    const Rig *rig = analysis->rig;
    LimbPose pose = {0};
    analysis_pose(analysis, clip, time);
    vec3s hips =
        glms_vec3_center(node_position(analysis, rig->legs[0].upper), node_position(analysis, rig->legs[1].upper));
    for (uint32_t i = 0; i < 4 + rig->arm_count; i++) {
        int32_t node = i < 2 ? rig->legs[i].end : i < 4 ? rig->legs[i - 2].lower : rig->arms[i - 4].end;
        pose.points[i] = glms_vec3_sub(node_position(analysis, node), hips);
    }
    return pose;
}

static float difference(const LimbPose *a, const LimbPose *b) {
    float sum = 0;
    for (int i = 0; i < LIMB_POINTS; i++) {
        sum += glms_vec3_distance2(a->points[i], b->points[i]);
    }
    return sqrtf(sum / LIMB_POINTS);
}

void gait_trim_to_cycle(RigAnalysis *analysis, RigRole role, GaitSurvey *survey) {
    RigClip *clip = &analysis->rig->roles[role];
    const RigHints *hints = analysis->hints;
    gait_survey(analysis, clip, survey);
    if (survey->cycles < 2 || hints->roles[role].is_timed || !isnan(hints->roles[role].start) ||
        !isnan(hints->roles[role].end)) {
        return;
    }
    LimbPose poses[STEPS + 1];
    for (int step = 0; step <= STEPS; step++) {
        poses[step] = sample_limbs(analysis, clip->clip, glm_lerp(clip->start, clip->end, (float)step / STEPS));
    }
    int period = STEPS / (int)survey->cycles, first = 0, last = STEPS;
    float least = MAX_SEAM * survey->leg_length;
    for (int from = 0; from < STEPS; from++) {
        for (int to = from + period - period / 6; to <= MIN(from + period + period / 6, STEPS); to++) {
            float seam = difference(&poses[from], &poses[to]);
            if (seam < least) {
                first = from, last = to, least = seam;
            }
        }
    }
    float start = clip->start, end = clip->end;
    clip->start = glm_lerp(start, end, (float)first / STEPS);
    clip->end = fminf(glm_lerp(start, end, (float)last / STEPS), end);
    gait_survey(analysis, clip, survey);
}

void rig_trim_cycles(RigAnalysis *analysis) {
    GaitSurvey survey;
    for (Gait gait = 0; gait < GAIT_COUNT; gait++) {
        gait_trim_to_cycle(analysis, rig_gait_role(gait, WAY_FORWARD), &survey);
    }
}
