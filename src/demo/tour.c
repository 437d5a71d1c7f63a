#include "demo/tour.h"

#include <math.h>
#include <stddef.h>

static const float arrival_radius = 0.3f; // m

// The player steers for goals, so that a knock from a crate does not throw the rest of the tour off.
typedef struct TourLeg {
    float seconds; // the leg ends then, or on arrival
    bool has_goal; // otherwise the player stands
    float goal[2]; // x and z
    keel_gait gait;
    bool jump;     // pressed as the leg starts
    bool punch;    // held
    TourShot shot; // taken as the leg ends, if it has a name
} TourLeg;

#define GO(x, z) .has_goal = true, .goal = {x, z}

static const TourLeg legs[] = {
    {0.5f, .shot = {"playground", "The playground", {0, 1, 9}, -18, 20, 19}},
    {0.5f, .shot = {"hero", "The hero, at rest", {0, 1, 0}, -150, 6, 3}},
    {2, GO(0, 4.4f)},
    {2, GO(-2.3f, 4.45f)},
    {0.31f, GO(-9, 4.45f), .punch = true,
     .shot = {"punch", "The legs jog while the arms punch", {-0.1f, 1.55f, 0}, -4, 5, 4.4f}},
    {2, GO(-5.5f, 4.45f)},
    {3, GO(-3, 2)},
    {3, GO(0, 3)},
    {3, GO(0, 6.2f)},
    {0.6f, GO(0, 12), .punch = true, .shot = {"wall", "Through the wall", {0, 1, 0}, -155, 14, 5.5f}},
    {5, GO(0, 13.3f)},
    {5, GO(0, 17.5f), .punch = true},
    {0.45f, GO(0, 20), .shot = {"pyramid", "Down comes the pyramid", {0, 1.7f, -2.5f}, -138, 6, 8}},
    {3, GO(0, 23), .punch = true},
    {4, GO(6.8f, 22), .punch = true},
    {10, GO(6.8f, 1), .gait = KEEL_RUN},
    {2, GO(9.5f, 1)},
    {3, GO(9.5f, 4.8f), .shot = {"stairs", "Up the stairs", {0, 0.8f, 0.5f}, -60, 12, 5.5f}},
    {2, GO(9.5f, 8.9f)},
    {2, GO(9.5f, 12.6f), .jump = true},
    {0.2f, GO(9.5f, 16.4f), .jump = true, .shot = {"jump", "From platform to platform", {0, 0.2f, 0}, -75, 12, 6}},
    {2, GO(9.5f, 16.4f)},
    {2, GO(9.5f, 19), .jump = true},
    {2, .shot = {"aftermath", "The aftermath", {-6, -2, -5}, -125, 26, 16}},
};

static bool play_leg(keel_world *world, keel_character player, const TourLeg *leg) {
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.gait = leg->gait;
    input.jump = leg->jump;
    input.action = leg->punch ? "punch" : NULL;
    for (double end = keel_world_time(world) + leg->seconds; keel_world_time(world) < end; input.jump = false) {
        keel_character_state state = KEEL_CHARACTER_STATE;
        if (!keel_character_get(world, player, &state)) {
            return false;
        }
        if (leg->has_goal) {
            float x = leg->goal[0] - state.position.x, z = leg->goal[1] - state.position.z, distance = hypotf(x, z);
            if (distance < arrival_radius) {
                break;
            }
            input.move = (keel_vec3){x / distance, 0, z / distance};
        }
        if (!keel_character_set_input(world, player, &input) || !keel_world_step(world)) {
            return false;
        }
    }
    return true;
}

bool tour_run(keel_world *world, TourVisitor *visit, void *user) {
    keel_character player = keel_character_find(world, NULL);
    bool ok = player.id != 0;
    for (const TourLeg *leg = legs; ok && leg < legs + sizeof legs / sizeof *legs; leg++) {
        ok = play_leg(world, player, leg) && (!leg->shot.name || visit(world, &leg->shot, user));
    }
    return ok;
}
