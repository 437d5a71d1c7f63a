#include "demo/rules.h"

#include <string.h>

enum { MAX_IMPACT_SOUNDS = 2 }; // per tick: a falling wall has hundreds

bool play_start(keel_session *session, void *user) {
    (void)user;
    Play *play = keel_session_state(session);
    *play = (Play){.was_grounded = true, .health = FULL_HEALTH, .random_state = 1};
    return true;
}

static void sound_at(keel_session *session, const char *name, keel_vec3 point, float gain) {
    keel_session_sound(session, name, &point, gain, random_range(keel_session_state(session), 0.88f, 1.12f));
}

static void follow_player(keel_session *session, Play *play) {
    keel_world *world = keel_session_world(session);
    keel_character_state state = KEEL_CHARACTER_STATE;
    play->player = keel_character_find(world, NULL);
    if (!keel_character_get(world, play->player, &state)) {
        return;
    }
    bool is_wet = state.water_depth > 0.05f;
    play->has_splashed = is_wet && !play->was_wet && play->fall_speed > 2;
    if (play->has_splashed) {
        sound_at(session, "splash", state.position, fminf(play->fall_speed / 8, 1));
    } else if (state.grounded && !play->was_grounded && play->fall_speed > 2.5f) {
        sound_at(session, "land", state.position, fminf(play->fall_speed / 8, 1));
    }
    if (state.swimming && hypotf(state.velocity.x, state.velocity.z) > 0.5f && random_range(play, 0, 1) < 0.035f) {
        sound_at(session, "ripple", state.position, 0.6f);
    }
    play->position = state.position;
    play->fall_speed = -state.velocity.y;
    play->was_grounded = state.grounded;
    play->was_wet = is_wet;
}

static void sound_clip_event(keel_session *session, const keel_event *event) {
    keel_character_state state = KEEL_CHARACTER_STATE;
    if (strcmp(event->name, "hit_begin") == 0) {
        sound_at(session, "swing", event->point, 0.6f);
    } else if (strcmp(event->name, "footstep") == 0 &&
               keel_character_get(keel_session_world(session), event->character, &state)) {
        float gain = fminf(0.3f + 0.07f * hypotf(state.velocity.x, state.velocity.z), 1);
        sound_at(session, state.water_depth > 0.05f ? "ripple" : "step", event->point, gain);
    }
}

bool play_tick(keel_session *session, void *user) {
    (void)user;
    keel_world *world = keel_session_world(session);
    follow_player(session, keel_session_state(session));
    keel_event event = KEEL_EVENT;
    for (uint32_t i = 0, knocks = 0; i < keel_event_count(world) && keel_event_get(world, i, &event); i++) {
        if (event.type == KEEL_EVENT_CLIP) {
            sound_clip_event(session, &event);
        } else if (event.type == KEEL_EVENT_STRIKE) {
            sound_at(session, "blow", event.point, 1);
        } else if (event.type == KEEL_EVENT_HIT && event.speed > 1.5f && knocks++ < MAX_IMPACT_SOUNDS) {
            sound_at(session, event.impulse > 150 ? "crash" : "knock", event.point, fminf(event.speed / 7, 1));
        }
    }
    return true;
}

bool play_take_hits(keel_session *session, keel_vec3 respawn_point, float heading) {
    static const double invulnerable_time = 1; // s after a hit in which the next does not count
    keel_world *world = keel_session_world(session);
    Play *play = keel_session_state(session);
    keel_npc_event event = KEEL_NPC_EVENT;
    for (uint32_t i = 0; i < keel_npc_event_count(world) && keel_npc_event_get(world, i, &event); i++) {
        if (strcmp(event.name, "hit") == 0 && event.target.id == play->player.id && !play->won_at &&
            keel_world_time(world) > play->hurt_at + invulnerable_time) {
            play->hurt_at = keel_world_time(world);
            play->health--;
            keel_session_sound(session, "hurt", NULL, 0.8f, 1);
        }
    }
    if (play->health > 0) {
        return true;
    }
    play->health = FULL_HEALTH;
    return keel_character_teleport(world, play->player, respawn_point, heading);
}

void play_win(keel_session *session) {
    Play *play = keel_session_state(session);
    play->won_at = keel_world_time(keel_session_world(session));
    keel_session_sound(session, "fanfare", NULL, 0.8f, 1);
}
