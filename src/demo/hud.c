#include "demo/rules.h"

#include <stdio.h>

static void add(keel_window *window, keel_text text) {
    text.size = sizeof text;
    keel_window_text(window, &text);
}

void hud_goal(keel_window *window, const char *text) {
    add(window, (keel_text){.text = text, .x = 0.5f, .scale = 1.15f, .bold = 1, .color = WHITE, .panel = PANEL});
}

void hud_score(keel_window *window, const keel_frame *frame, const char *score) {
    const Play *play = frame->state;
    char hearts[4 * FULL_HEALTH + 1] = "";
    for (int i = 0, used = 0; i < FULL_HEALTH; i++) {
        used += snprintf(hearts + used, sizeof hearts - (size_t)used, "%s", i < play->health ? "\u2665" : "\u2661");
    }
    bool is_hurt = play->hurt_at > 0 && frame->time < play->hurt_at + 0.3;
    add(window, (keel_text){.text = hearts, .scale = 1.3f, .color = is_hurt ? WHITE : RED, .panel = PANEL});
    add(window, (keel_text){.text = score, .bold = 1, .scale = 1, .color = GOLD, .panel = PANEL});
}

void hud_mark(keel_window *window, keel_vec3 point, const char *text, uint32_t color, float scale) {
    add(window, (keel_text){.text = text, .point = &point, .scale = scale, .color = color});
}

void hud_banner(keel_window *window, const char *title, const char *line) {
    add(window,
        (keel_text){.text = title, .x = 0.5f, .y = 0.68f, .scale = 2.8f, .bold = 1, .color = GOLD, .panel = PANEL});
    add(window, (keel_text){.text = line, .x = 0.5f, .y = 0.8f, .scale = 1.2f, .color = WHITE, .panel = PANEL});
}
