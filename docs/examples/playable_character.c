// A character among crates, with a score. WASD moves, F punches, T rewinds and Esc pauses.
//
//     cc playable_character.c $(pkg-config --cflags --libs keel) -o playable_character
#include <keel/keel.h>

#include <stdio.h>

static bool build(keel_session *session, void *user) {
    (void)user;
    keel_body_def body = KEEL_BODY_DEFAULTS;
    body.type = KEEL_STATIC;
    body.shape = keel_box(40, 1, 40);
    body.position = (keel_vec3){0, -0.5f, 0};
    bool ok = keel_body_add(keel_session_world(session), &body).id;
    body.type = KEEL_DYNAMIC;
    body.shape = keel_box(0.6f, 0.6f, 0.6f);
    body.density = 40;
    for (int i = 0; ok && i < 25; i++) {
        int row = i / 5, column = i % 5;
        body.position = (keel_vec3){0.62f * (float)(column - 2), 0.3f + 0.6f * (float)row, 4};
        ok = keel_body_add(keel_session_world(session), &body).id;
    }
    return ok;
}

static bool count_blows(keel_session *session, void *user) {
    (void)user;
    keel_world *world = keel_session_world(session);
    keel_impulse impulse = KEEL_IMPULSE;
    for (uint32_t i = 0; i < keel_impulse_count(world) && keel_impulse_get(world, i, &impulse); i++) {
        *(int *)keel_session_state(session) += impulse.kind == KEEL_IMPULSE_STRIKE;
    }
    return true;
}

int main(void) {
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.character = "hero";
    level.on_start = build;
    level.on_tick = count_blows;
    level.state_size = sizeof(int);
    level.rewind = 10;
    keel_window *window = keel_window_open(&KEEL_WINDOW_DEFAULTS, &level);
    char score[32] = "";
    for (keel_frame frame = KEEL_FRAME; keel_window_poll(window, &frame); keel_window_draw(window)) {
        snprintf(score, sizeof score, "Crates struck: %d", frame.state ? *(const int *)frame.state : 0);
        keel_text text = KEEL_TEXT_DEFAULTS;
        text.text = score;
        text.x = 0.5f, text.scale = 2, text.panel = 0x203048c0;
        keel_window_text(window, &text);
    }
    bool ok = keel_window_close(window);
    puts(ok ? score : keel_last_error());
    return ok ? 0 : 1;
}
