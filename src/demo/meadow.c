// The 2D level, in assets/scenes/meadow.json: get past the foxes to the far side.
#include "demo/rules.h"

#include <stdio.h>

static const keel_vec3 home = {7, 0, 0};
static const float far_side = 75.5f; // m

static bool tick(keel_session *session, void *user) {
    const Play *play = keel_session_state(session);
    if (!play_tick(session, user)) {
        return false;
    }
    if (!play->won_at && play->position.x > far_side) {
        play_win(session);
    }
    return play_take_hits(session, home, 1.5707963f);
}

static void show(keel_window *window, const keel_frame *frame) {
    const Play *play = frame->state;
    char line[64];
    snprintf(line, sizeof line, "%.0f m to go", fmaxf(ceilf(far_side - play->position.x), 0));
    hud_score(window, frame, play->won_at ? "" : line);
    if (!play->won_at) {
        hud_goal(window, "Get past the foxes to the far side");
    } else if (frame->time < play->won_at + 6) {
        snprintf(line, sizeof line, "Time %.1f s", play->won_at);
        hud_banner(window, "You made it!", line);
    }
}

const Level MEADOW = {"meadow",        "The meadow", "A level in 2D, with sprites,\ntile maps and foxes",
                      sizeof(Play),    .rewind = 15, .on_start = play_start,
                      .on_tick = tick, .show = show};
