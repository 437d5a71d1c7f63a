// The mover leaves the ground at once and says when it lands, so the clips lose what comes before those moments.
#include "asset/rig/analysis.h"

// As shares of the model's height.
static const float AIR_GAP = 0.02F, LEAST_CROUCH = 0.02F;
// How far from the top of a jump to its landing the falling pose is taken.
static const float FALL_SHARE = 0.5F;
// Seconds.
static const float LONGEST_WIND_UP = 0.12F, SHORTEST_LANDING = 0.15F;

// Heights above where they are when the model stands.
typedef struct Flight {
    float body[STUDY_STEPS + 1], feet[STUDY_STEPS + 1];
} Flight;

// The base of the spine: the hips' height, without the swing of the limbs.
static float body_height(const Study *study) {
    uint32_t body = study->soles[0].node;
    for (uint32_t i = study->model->node_count; i-- > 0;) {
        body = PART_BIT(study->bones[i].part) & (PART_BIT(PART_SPINE) | HEAD_BITS) ? i : body;
    }
    return study_node(study, body).y;
}

static float feet_height(const Study *study) {
    float lowest = INFINITY;
    for (uint32_t s = 0; s < study->sole_count; s++) {
        lowest = fminf(lowest, study_sole(study, s).y);
    }
    return lowest;
}

static Flight trace_flight(Study *study, const RigClip *clip) {
    Flight flight;
    study_pose_idle(study);
    float body = body_height(study), feet = feet_height(study);
    for (uint32_t step = 0; step <= STUDY_STEPS; step++) {
        study_pose(study, clip->clip, study_step_time(clip, step));
        flight.body[step] = (body_height(study) - body) / study->rig->height;
        flight.feet[step] = (feet_height(study) - feet) / study->rig->height;
    }
    return flight;
}

static uint32_t first_on_ground(const Flight *flight, uint32_t step) {
    while (step <= STUDY_STEPS && flight->feet[step] > AIR_GAP) {
        step++;
    }
    return step;
}

// From the bottom of the wind-up's crouch, the first step with the legs straight again or the feet off the ground.
static uint32_t find_take_off(const Flight *flight, uint32_t top) {
    uint32_t step = 0;
    for (uint32_t i = 0; i < top && flight->feet[i] <= AIR_GAP; i++) {
        step = flight->body[i] < flight->body[step] ? i : step;
    }
    if (flight->body[step] > flight->body[0] - LEAST_CROUCH) {
        return 0; // it starts at or after its push
    }
    while (step < top && flight->body[step] < 0 && flight->feet[step] <= AIR_GAP) {
        step++;
    }
    return step;
}

static void stand_in(Rig *rig, RigRole role, int32_t clip, float start, float end) {
    if (rig->roles[role].clip < 0 && clip >= 0) {
        rig->roles[role] = (RigClip){.clip = clip, .start = start, .end = end};
        rig->origins[role] = ORIGIN_STAND_IN;
    }
}

// Keeps the rise. The rest of a whole jump stands in for the wind-up, the fall and the landing.
static void split_jump(Study *study, RigClip *jump) {
    Flight flight = trace_flight(study, jump);
    uint32_t top = 0, highest_body = 0;
    for (uint32_t step = 0; step <= STUDY_STEPS; step++) {
        top = flight.feet[step] > flight.feet[top] ? step : top;
        highest_body = flight.body[step] > flight.body[highest_body] ? step : highest_body;
    }
    bool leaves_ground = flight.feet[top] > AIR_GAP;
    top = !leaves_ground && flight.body[highest_body] > AIR_GAP ? highest_body : top;
    uint32_t landing = leaves_ground ? first_on_ground(&flight, top) : top;
    uint32_t falling = landing > STUDY_STEPS ? STUDY_STEPS : top + (uint32_t)(FALL_SHARE * (float)(landing - top));
    RigClip whole = *jump;
    jump->start = study_step_time(&whole, find_take_off(&flight, leaves_ground ? top : highest_body));
    jump->end = leaves_ground ? study_step_time(&whole, falling) : whole.end;
    float fall = study_step_time(&whole, falling), touch = study_step_time(&whole, landing);
    stand_in(study->rig, ROLE_WIND_UP, whole.clip, fmaxf(jump->start - LONGEST_WIND_UP, whole.start), jump->start);
    stand_in(study->rig, ROLE_FALL, whole.clip, fall, fall);
    if (leaves_ground && whole.end - touch >= SHORTEST_LANDING) {
        stand_in(study->rig, ROLE_LAND, whole.clip, touch, whole.end);
    }
}

static void trim_landing(Study *study, RigClip *land) {
    if (land->clip >= 0 && study->sole_count > 0) {
        Flight flight = trace_flight(study, land);
        uint32_t touch = first_on_ground(&flight, 0);
        land->start = touch < STUDY_STEPS ? study_step_time(land, touch) : land->start;
    }
}

void rig_trim_jumps(Study *study) {
    Rig *rig = study->rig;
    RigClip *jump = &rig->roles[ROLE_JUMP];
    const RigClip *run = &rig->roles[ROLE_RUN];
    trim_landing(study, &rig->roles[ROLE_LAND]);
    trim_landing(study, &rig->roles[ROLE_HARD_LAND]);
    if (jump->clip >= 0 && study->sole_count > 0) {
        split_jump(study, jump);
    } else if (jump->clip >= 0 || rig->roles[ROLE_FALL].clip < 0) {
        float time = jump->clip >= 0 ? study_step_time(jump, STUDY_STEPS / 2) : rig_leaping_time(study, run);
        stand_in(rig, ROLE_FALL, jump->clip >= 0 ? jump->clip : run->clip, time, time);
    }
}
