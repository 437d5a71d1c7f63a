#include "demo/tour.h"

#include "demo/lighthouse.h"

static const float arrival_radius = 0.35f; // m
static const double step_timeout = 25;     // s for a step that has no time of its own

// The player steers for goals, so that a knock from a crate does not throw the rest of the tour off.
typedef struct TourStep {
    float seconds; // the step ends then, or on arrival; 0 waits for arrival
    keel_vec3 goal;
    const char *awaited; // a body that must come to the goal, in place of the player
    uint32_t guards_left;
    keel_gait gait;
    bool has_goal; // otherwise the player stands
    bool fights;   // it goes for the nearest guard, until only `guards_left` remain
    bool jump;     // pressed as the step starts
    bool punch;    // held
    TourShot shot; // taken as the step ends, if it has a name
} TourStep;

#define GO(x, y, z) .has_goal = true, .goal = {x, y, z}
#define AWAIT(name, x, y, z) .awaited = (name), .goal = {x, y, z}

static const TourStep steps[] = {
    {1, .shot = {"islands", "The way to the lighthouse", {0, 0, 42}, -32, 17, 66}},
    {GO(-0.45f, 2, 3.6f)},
    {0.62f, GO(-0.45f, 2, 9), .punch = true,
     .shot = {"punch", "The legs jog while the arms punch", {0, 1.3f, 1}, -48, 7, 5.2f}},
    {GO(0, 2, 9.5f), .punch = true},
    {GO(0, 2, 16), .punch = true},
    {GO(0, 2, 18.2f)},
    {1, GO(0, 2, 19), .punch = true},
    {2.25f, .shot = {"wall", "A thousand bricks", {0, 3, 14}, 152, 9, 14.5f}},
    {GO(1.2f, 2, 19.5f)},
    {GO(0, 2, 24)},
    {GO(0, 2, 38.5f), .punch = true},
    {GO(0, 2, 45), .gait = KEEL_WALK}, // at a jog, a tumbling brick can throw the player off the end
    {AWAIT("ferry", 0, 1.8f, 47.8f)},
    {GO(0, 2, 48)},
    {AWAIT("ferry", 0, 1.8f, 54), .shot = {"ferry", "Riding the platforms", {0, 2, 4}, -38, 9, 11}},
    {AWAIT("ferry", 0, 1.8f, 56.7f)},
    {GO(0, 2, 61.7f)},
    {AWAIT("lift", 0, 1.8f, 66.7f)},
    {GO(0, 2, 66.7f), .gait = KEEL_RUN},
    {AWAIT("lift", 0, 6.8f, 66.7f)},
    {GO(0, 6.3f, 84), .shot = {"bridge", "The rope bridge", {0, 1, 1.5f}, -30, 10, 7}},
    {GO(0, 7, 105.3f)},
    {GO(0, -1, 112), .jump = true},
    {GO(0, -1, 119.3f), .shot = {"swim", "Across the lagoon", {0, 2, 1}, 32, 13, 6}},
    {GO(0, 2.5f, 132)},
    {.fights = true, .guards_left = 2},
    {0.3f, .shot = {"guards", "The guards fall as ragdolls", {0, 1, 0.8f}, -40, 10, 6}},
    {.fights = true},
    {GO(0, 2.5f, 149.4f)},
    {4.5f, .shot = {"lamp", "The lamp is lit", {0, 11.5f, 4}, 9, -4, 36}},
};

static const Guard *nearest_guard(const Lighthouse *game) {
    const Guard *nearest = NULL;
    keel_vec3 at = game->play.position;
    for (const Guard *guard = game->guards; guard < game->guards + game->guard_count; guard++) {
        bool is_nearer = !nearest || distance_between(at, guard->position) < distance_between(at, nearest->position);
        nearest = guard->health > 0 && is_nearer ? guard : nearest;
    }
    return nearest;
}

// False once the step is over. A platform that is already there may be about to leave, so it is awaited until it
// returns.
static bool aim(keel_session *session, const TourStep *step, keel_input *input, bool *was_away) {
    keel_world *world = keel_session_world(session);
    const Lighthouse *game = keel_session_state(session);
    keel_body_state body = KEEL_BODY_STATE;
    if (step->awaited) {
        bool exists = keel_body_get(world, keel_body_find(world, step->awaited), &body);
        bool is_away = distance_between(body.position, step->goal) > 0.1f;
        *was_away |= is_away;
        return exists && (is_away || !*was_away);
    }
    const Guard *guard = step->fights ? nearest_guard(game) : NULL;
    keel_vec3 offset = along(guard ? guard->position : step->goal, game->play.position, -1);
    float distance = fmaxf(hypotf(offset.x, offset.z), 1e-3f);
    input->move = step->has_goal || guard ? (keel_vec3){offset.x / distance, 0, offset.z / distance} : (keel_vec3){0};
    input->action = step->punch || (guard && distance < 2.5f) ? "punch" : NULL;
    return step->fights ? game->guards_left > step->guards_left : !step->has_goal || distance > arrival_radius;
}

static bool play_step(keel_session *session, const TourStep *step, TourOutcome *outcome) {
    keel_world *world = keel_session_world(session);
    const Play *play = keel_session_state(session);
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.gait = step->gait;
    input.jump = step->jump;
    double end = keel_world_time(world) + (step->seconds > 0 ? step->seconds : step_timeout);
    keel_vec3 earlier = play->position;
    bool was_away = false;
    for (uint32_t tick = 1; aim(session, step, &input, &was_away); tick++) {
        if (keel_world_time(world) >= end) {
            outcome->rescues += step->seconds == 0;
            return step->seconds > 0 || !step->has_goal ||
                   keel_character_teleport(world, play->player, along(step->goal, (keel_vec3){0, 1, 0}, 0.1f), 0);
        }
        if (!keel_session_steer(session, &input) || !keel_session_step(session)) {
            return false;
        }
        // The player jumps when an obstacle stops it.
        input.jump =
            step->has_goal && tick % 45 == 0 && step->seconds == 0 && distance_between(earlier, play->position) < 0.6f;
        earlier = tick % 45 == 0 ? play->position : earlier;
    }
    return true;
}

bool tour_run(keel_session *session, TourVisitor *visit, void *user, TourOutcome *outcome) {
    const Lighthouse *game = keel_session_state(session);
    *outcome = (TourOutcome){0};
    bool ok = true;
    for (const TourStep *step = steps; ok && step < steps + LENGTH_OF(steps); step++) {
        ok = play_step(session, step, outcome) &&
             (!step->shot.name || visit(keel_session_world(session), &step->shot, user));
    }
    outcome->has_won = game->stage == STAGE_WON;
    return ok;
}
