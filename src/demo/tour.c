#include "demo/tour.h"

#include <math.h>
#include <stddef.h>

static const float arrival_radius = 0.3f; // m

// The player heads for a goal, so a knock from a crate or a change of model does not throw the rest of the tour off.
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
    {1, .shot = {"playground", "The playground", {0, 0, 9}, 25, 24, 24}},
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
