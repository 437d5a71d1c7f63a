// The locomotion step that turns the character: the way that it moves, or as `face` and `aim_at` ask.
#include "character/controller/locomotion_internal.h"

static const float aim_reach = 1.309F;    // radians: the 75 degrees that the upper body turns by itself
static const float min_aim_offset = 0.1F; // of the height: a target nearer the vertical has no side
static const float min_face = 1e-6F;

static float wrapped(float angle) {
    return remainderf(angle, 2 * GLM_PIf);
}

// The heading of a vector. In 2D there are only two.
static bool find_heading(const LocomotionContext *context, const float v[3], float least, float *heading) {
    float z = context->input->is_2d ? 0 : v[2];
    bool is_clear = hypotf(v[0], z) > least;
    *heading = is_clear ? atan2f(v[0], z) : *heading;
    return is_clear;
}

// Beyond its reach, the upper body is left less and less of the turn, so that there is no side to choose for a target
// straight behind. A character that has no other way to face turns all the way.
static float keep_in_reach(LocomotionContext *context, float aim, float wanted, bool is_free) {
    float gap = wrapped(wanted - aim);
    bool is_beyond = fabsf(gap) > aim_reach;
    bool turns = is_free && (is_beyond || context->state->turns_to_aim);
    context->state->turns_to_aim = turns && fabsf(gap) > context->settings->turn_rate * context->input->dt;
    if (turns || context->input->is_2d) {
        return aim;
    }
    return is_beyond ? aim + copysignf(aim_reach, gap) * (GLM_PIf - fabsf(gap)) / (GLM_PIf - aim_reach) : wanted;
}

void step_face(LocomotionContext *context) {
    const LocomotionInput *input = context->input;
    Locomotion *state = context->state;
    vec3s velocity = horizontal_part(state->velocity), steered = wanted_direction(context);
    // When reversing, the character starts to turn while it is still braking.
    vec3s towards = context->output.slides                 ? horizontal_part(state->drift)
                    : glms_vec3_dot(velocity, steered) > 0 ? velocity
                                                           : steered;
    float heading = context->mover->heading, most = context->settings->turn_rate * input->dt, aim = 0;
    bool is_free = glms_vec3_norm2(towards) == 0;
    float wanted = is_free ? heading : atan2f(towards.x, towards.z);
    // A swimmer goes head first.
    bool obeys = !context->output.slides && !state->stun_ticks && !(state->is_swimming && !is_free);
    if (obeys && find_heading(context, input->face, min_face, &wanted)) {
        is_free = false;
    }
    if (obeys && input->is_aiming && find_heading(context, input->aim, min_aim_offset * input->height, &aim)) {
        wanted = keep_in_reach(context, aim, wanted, is_free);
    } else {
        state->turns_to_aim = false;
    }
    // In 2D it always turns through the heading that faces the camera.
    heading += glm_clamp(input->is_2d ? wanted - heading : wrapped(wanted - heading), -most, most);
    context->output.heading = wrapped(heading);
}
