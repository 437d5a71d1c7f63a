// The mover leaves the ground at once and says when it lands, so the clips lose what comes before those moments.
#include "asset/rig_study.h"

// As shares of the model's height.
static const float AIR_GAP = 0.02F, LEAST_CROUCH = 0.02F;
// How far from the top of a jump to its landing the falling pose is taken.
static const float FALL_SHARE = 0.5F;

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

// Gives the time of a pose to fall in.
static float trim_jump(Study *study, RigClip *jump) {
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
    return study_step_time(&whole, falling);
}

static void trim_landing(Study *study, RigClip *land) {
    Flight flight = trace_flight(study, land);
    uint32_t touch = first_on_ground(&flight, 0);
    land->start = touch < STUDY_STEPS ? study_step_time(land, touch) : land->start;
}

void rig_trim_jumps(Study *study) {
    RigClip *jump = &study->rig->roles[ROLE_JUMP], *fall = &study->rig->roles[ROLE_FALL];
    RigClip *land = &study->rig->roles[ROLE_LAND];
    if (jump->clip >= 0) {
        float falling = study->sole_count > 0 ? trim_jump(study, jump) : study_step_time(jump, STUDY_STEPS / 2);
        *fall = fall->clip >= 0 ? *fall : (RigClip){.clip = jump->clip, .start = falling, .end = falling};
    } else {
        *jump = *fall;
    }
    if (land->clip >= 0 && study->sole_count > 0) {
        trim_landing(study, land);
    }
}
