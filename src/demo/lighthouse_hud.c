#include "demo/lighthouse.h"

#include <stdio.h>

static const char *const goals[] = {
    [STAGE_CRATES] = "Make for the lighthouse. Punch through the crates",
    [STAGE_TARGET] = "Punch the target to loose the wrecking balls",
    [STAGE_BREACH] = "Climb through the breach",
    [STAGE_PLATFORMS] = "Ride the platforms up to the rock",
    [STAGE_BRIDGE] = "Cross the rope bridge",
    [STAGE_SWIM] = "Dive in, and swim to the beach",
    [STAGE_GUARDS] = "Knock down the guards",
    [STAGE_BRAZIER] = "Go to the brazier to light the lamp",
};

static void mark_goal(keel_window *window, const keel_frame *frame, const Prop *prop, float height) {
    float bob = 0.1f * sinf(4 * (float)frame->time);
    hud_mark(window, along(prop->position, (keel_vec3){0, 1, 0}, height + bob), "\u25bc", GOLD, 2);
}

static void mark_guard(keel_window *window, const Guard *guard) {
    enum { PIPS = 2 };
    char pips[4 * PIPS + 1] = "";
    for (int i = 0, used = 0; i < PIPS; i++) {
        bool is_full = guard->health / guard->full_health > ((float)i + 0.01f) / PIPS;
        used += snprintf(pips + used, sizeof pips - (size_t)used, "%s", is_full ? "\u25cf" : "\u25cb");
    }
    hud_mark(window, along(guard->position, (keel_vec3){0, 1, 0}, 2), pips, RED, 0.9f);
}

static void show_victory(keel_window *window, const keel_frame *frame, const Lighthouse *game) {
    static const double sweep = 3, stay = 12; // s
    double since = frame->time - game->play.won_at;
    // The camera pulls back until the lamp is in the picture, and comes in again as the banner goes.
    if (since < stay && !frame->rewinding) {
        float part = (float)fmin(fmin(since, stay - since) / sweep, 1), eased = part * part * (3 - 2 * part);
        keel_window_aim(window, 0.14f * eased, 0.16f - 0.19f * eased, 5.4f + 40 * eased);
    }
    char line[128];
    int seconds = (int)game->play.won_at;
    snprintf(line, sizeof line, "Time %d:%02d     Gems %u of %u     Crates %u of %u", seconds / 60, seconds % 60,
             game->gems_found, game->gem_count, game->crates_broken, game->crate_count);
    if (since < stay) {
        hud_banner(window, "The lamp is lit!", line);
    }
}

void lighthouse_show(keel_window *window, const keel_frame *frame) {
    const Lighthouse *game = frame->state;
    char score[64];
    snprintf(score, sizeof score, "\u25c6 %u/%u   \u25a0 %u", game->gems_found, game->gem_count, game->crates_broken);
    hud_score(window, frame, score);
    if (game->stage == STAGE_WON) {
        show_victory(window, frame, game);
        return;
    }
    hud_goal(window, goals[game->stage]);
    if (game->stage == STAGE_TARGET || game->stage == STAGE_BRAZIER) {
        bool is_target = game->stage == STAGE_TARGET;
        mark_goal(window, frame, is_target ? &game->target : &game->brazier, is_target ? 0.8f : 1.8f);
    }
    for (const Guard *guard = game->guards; guard < game->guards + game->guard_count; guard++) {
        if (guard->health > 0 && game->stage == STAGE_GUARDS) {
            mark_guard(window, guard);
        }
    }
}
