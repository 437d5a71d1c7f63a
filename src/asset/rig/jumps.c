// Trims jumps to start at take-off, and landings at touch-down, since the controller decides when those happen.
#include "asset/rig/analysis.h"

// As fractions of the model's height.
static const float AIR_GAP = 0.02F, MIN_CROUCH = 0.02F, MOST_STRETCH = 0.04F;
// The falling pose is taken at this fraction of the way from a jump's apex to its landing.
static const float FALL_FRACTION = 0.5F;
// Seconds.
static const float LONGEST_WIND_UP = 0.12F, SHORTEST_LANDING = 0.15F;

// Heights at each step, relative to the idle pose, as fractions of the model's height.
typedef struct HeightCurves {
    float body[SAMPLE_STEPS + 1], feet[SAMPLE_STEPS + 1];
} HeightCurves;

// The height of the base of the spine, which follows the hips but not the swing of the limbs.
static float body_height(const RigAnalysis *analysis) {
    uint32_t body = analysis->soles[0].node;
    for (uint32_t i = analysis->model->node_count; i-- > 0;) {
        body = PART_BIT(analysis->bones[i].part) & (PART_BIT(PART_SPINE) | HEAD_BITS) ? i : body;
    }
    return node_position(analysis, body).y;
}

static float feet_height(const RigAnalysis *analysis) {
    float lowest = INFINITY;
    for (uint32_t s = 0; s < analysis->sole_count; s++) {
        lowest = fminf(lowest, sole_position(analysis, s).y);
    }
    return lowest;
}

static HeightCurves sample_heights(RigAnalysis *analysis, const RigClip *clip) {
    HeightCurves heights;
    analysis_pose_idle(analysis);
    float body = body_height(analysis), feet = feet_height(analysis);
    for (uint32_t step = 0; step <= SAMPLE_STEPS; step++) {
        analysis_pose(analysis, clip->clip, rig_step_time(clip, step));
        heights.body[step] = (body_height(analysis) - body) / analysis->rig->height;
        heights.feet[step] = (feet_height(analysis) - feet) / analysis->rig->height;
    }
    return heights;
}

// Feet that are only tucked up, or a body that only stretches, do not make a clip one that lifts. In one that does, the
// legs' push is lift too: the controller has left the ground before it.
float rig_measure_lift(RigAnalysis *analysis, const RigClip *clip, float lifts[SAMPLE_STEPS + 1]) {
    HeightCurves heights = sample_heights(analysis, clip);
    float most = 0;
    for (uint32_t step = 0; step <= SAMPLE_STEPS; step++) {
        float whole = fminf(heights.body[step], heights.feet[step]);
        float lift = fmaxf(whole, heights.body[step] - MOST_STRETCH) * analysis->rig->height;
        lifts[step] = isfinite(lift) ? fmaxf(lift, 0) : 0;
        most = fmaxf(most, whole * analysis->rig->height);
    }
    return most;
}

static uint32_t first_on_ground(const HeightCurves *heights, uint32_t step) {
    while (step <= SAMPLE_STEPS && heights->feet[step] > AIR_GAP) {
        step++;
    }
    return step;
}

// Take-off is the first step after the deepest crouch in which the legs are straight or the feet leave the ground.
static uint32_t find_take_off(const HeightCurves *heights, uint32_t apex) {
    uint32_t step = 0;
    for (uint32_t i = 0; i < apex && heights->feet[i] <= AIR_GAP; i++) {
        step = heights->body[i] < heights->body[step] ? i : step;
    }
    if (heights->body[step] > heights->body[0] - MIN_CROUCH) {
        return 0; // the clip has no crouch before take-off
    }
    while (step < apex && heights->body[step] < 0 && heights->feet[step] <= AIR_GAP) {
        step++;
    }
    return step;
}

static void set_fallback(Rig *rig, RigRole role, int32_t clip, float start, float end) {
    if (rig->roles[role].clip < 0 && clip >= 0) {
        rig->roles[role] = (RigClip){.clip = clip, .start = start, .end = end};
        rig->origins[role] = ORIGIN_FALLBACK;
    }
}

// Keeps the rise. The other parts of a whole jump are the fallbacks for the wind-up, the fall and the landing.
static void split_jump(RigAnalysis *analysis, RigClip *jump) {
    HeightCurves heights = sample_heights(analysis, jump);
    uint32_t apex = 0, highest_body = 0;
    for (uint32_t step = 0; step <= SAMPLE_STEPS; step++) {
        apex = heights.feet[step] > heights.feet[apex] ? step : apex;
        highest_body = heights.body[step] > heights.body[highest_body] ? step : highest_body;
    }
    bool leaves_ground = heights.feet[apex] > AIR_GAP;
    apex = !leaves_ground && heights.body[highest_body] > AIR_GAP ? highest_body : apex;
    uint32_t landing = leaves_ground ? first_on_ground(&heights, apex) : apex;
    uint32_t falling =
        landing > SAMPLE_STEPS ? SAMPLE_STEPS : apex + (uint32_t)(FALL_FRACTION * (float)(landing - apex));
    RigClip whole = *jump;
    jump->start = rig_step_time(&whole, find_take_off(&heights, leaves_ground ? apex : highest_body));
    jump->end = leaves_ground ? rig_step_time(&whole, falling) : whole.end;
    float fall = rig_step_time(&whole, falling), touch = rig_step_time(&whole, landing);
    set_fallback(analysis->rig, ROLE_WIND_UP, whole.clip, fmaxf(jump->start - LONGEST_WIND_UP, whole.start),
                 jump->start);
    set_fallback(analysis->rig, ROLE_FALL, whole.clip, fall, fall);
    if (leaves_ground && whole.end - touch >= SHORTEST_LANDING) {
        set_fallback(analysis->rig, ROLE_LAND, whole.clip, touch, whole.end);
    }
}

static void trim_landing(RigAnalysis *analysis, RigRole role) {
    RigClip *land = &analysis->rig->roles[role];
    if (land->clip >= 0 && analysis->rig->origins[role] != ORIGIN_HERO && analysis->sole_count > 0) {
        HeightCurves heights = sample_heights(analysis, land);
        uint32_t touch = first_on_ground(&heights, 0);
        land->start = touch < SAMPLE_STEPS ? rig_step_time(land, touch) : land->start;
    }
}

void rig_trim_jumps(RigAnalysis *analysis) {
    Rig *rig = analysis->rig;
    RigClip *jump = &rig->roles[ROLE_JUMP];
    const RigClip *run = &rig->roles[ROLE_RUN];
    trim_landing(analysis, ROLE_LAND);
    trim_landing(analysis, ROLE_HARD_LAND);
    if (rig->origins[ROLE_JUMP] == ORIGIN_HERO) {
        return; // it starts at take-off already
    }
    if (jump->clip >= 0 && analysis->sole_count > 0) {
        split_jump(analysis, jump);
    } else if (jump->clip >= 0 || rig->roles[ROLE_FALL].clip < 0) {
        float time = jump->clip >= 0 ? rig_step_time(jump, SAMPLE_STEPS / 2) : rig_airborne_time(analysis, run);
        set_fallback(rig, ROLE_FALL, jump->clip >= 0 ? jump->clip : run->clip, time, time);
    }
}
