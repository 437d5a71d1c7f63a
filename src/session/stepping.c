// A session's input, its ticks, and going back.
#include "def/definitions.h"
#include "session/session.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

enum { BEATS_A_SECOND = 15, BEATS_A_CHECKPOINT = 5 };
// Each further step of this many bytes in a save puts off the next, so that saving takes a bounded share of the time.
static const size_t cheap_save = (size_t)4 << 20;

static bool note_deed(keel_session *session, Deed deed) {
    deed.step = session->step_count;
    return !session->level.record || ARRAY_PUSH(session->recording.deeds, deed);
}

static bool is_outside_rules(const keel_session *session, const char *function) {
    return !session->is_in_rules || FAIL("%s was called from the rules", function);
}

bool session_lacks_action(const keel_session *session) {
    for (uint32_t i = 0; i < session->lacking_actions.count; i++) {
        if (strcmp(session->lacking_actions.items[i], session->steering.action) == 0) {
            return true;
        }
    }
    return false;
}

// An input that is refused with its action and taken without it names an action that the character lacks.
static bool steer_player(keel_session *session, keel_character player) {
    if (keel_character_set_input(session->world, player, &session->input)) {
        return true;
    }
    char reason[512];
    snprintf(reason, sizeof reason, "%s", keel_last_error());
    if (!keel_character_set_input(session->world, player, &session->steering.input)) {
        return false;
    }
    if (session_lacks_action(session)) {
        return true;
    }
    log_warning("the action \"%s\" is ignored: %s", session->steering.action, reason);
    return path_list_add(&session->lacking_actions, session->steering.action);
}

static void hold(keel_session *session, const keel_input *input) {
    session->steering = stored_input_from(input);
    session->input = stored_input_get(&session->steering);
}

bool keel_session_steer(keel_session *session, const keel_input *input) {
    REFUSE_NULL(session, false);
    keel_input whole = KEEL_INPUT_DEFAULTS;
    if (!is_outside_rules(session, __func__) || !definition_read(&whole, input, "keel_input")) {
        return false;
    }
    hold(session, &whole);
    keel_character player = keel_character_find(session->world, NULL);
    return (!player.id || steer_player(session, player)) &&
           note_deed(session, (Deed){.kind = DEED_STEER, .steering = session->steering});
}

uint32_t session_beat(const keel_session *session) {
    return (uint32_t)lround(1 / (BEATS_A_SECOND * world_tick_duration(session->world)));
}

static uint64_t ticks_in(const keel_session *session, double seconds) {
    return (uint64_t)fmin(fmax(ceil(seconds / world_tick_duration(session->world) - 1e-4), 0), 0x1p62);
}

// The start is kept for restarts, but the ticks just after it may be long forgotten.
static uint64_t earliest_tick(const keel_session *session) {
    uint64_t now = world_tick_count(session->world);
    return now - MIN(now, ticks_in(session, session->level.rewind));
}

static void plan_checkpoint(keel_session *session) {
    const Checkpoint *last = &session->history.checkpoints.items[session->history.checkpoints.count - 1];
    session->next_checkpoint = last->tick + (1 + last->size / cheap_save) * BEATS_A_CHECKPOINT * session_beat(session);
}

static bool keep_checkpoint(keel_session *session) {
    uint64_t tick = world_tick_count(session->world);
    bool can_rewind = session->level.rewind > 0;
    if (tick && !(can_rewind && tick >= session->next_checkpoint) && !replay_needs_checkpoint(session, tick)) {
        return true;
    }
    if (!history_add(&session->history, session->world, session->state, session->level.state_size)) {
        return false;
    }
    if (can_rewind) {
        history_forget_before(&session->history, earliest_tick(session));
        plan_checkpoint(session);
    }
    return true;
}

bool session_advance(keel_session *session) {
    session->sounds.count = 0;
    if (!replay_play(session) || !(keel_world_step(session->world) || FAIL_IN("%s", session->label))) {
        return false;
    }
    session->step_count++;
    return true;
}

bool session_conclude(keel_session *session) {
    keel_rules_fn *rules = session->step_count ? session->level.on_tick : session->level.on_start;
    session->is_in_rules = true;
    bool ok = !rules || rules(session, session->level.user);
    session->is_in_rules = false;
    // A save applies the rules' edits. They are applied with no save too, or a rewindable session would play
    // differently.
    if (!ok || (rules && !world_apply_edits(session->world)) || !keep_checkpoint(session)) {
        return FAIL_IN("%s", session->label);
    }
    return true;
}

bool session_finish_replay(keel_session *session) {
    return !session->level.replay || session->step_count != session->replay.step_count ||
           (replay_play(session) && replay_check_end(session));
}

bool keel_session_step(keel_session *session) {
    REFUSE_NULL(session, false);
    return is_outside_rules(session, __func__) && session_advance(session) && session_conclude(session) &&
           session_finish_replay(session);
}

bool session_go_back(keel_session *session, uint64_t tick) {
    if (!history_restore(&session->history, tick, session->world, session->state, session->level.state_size)) {
        return false;
    }
    plan_checkpoint(session);
    return note_deed(session, (Deed){.kind = DEED_REWIND, .tick = tick});
}

bool keel_session_rewind(keel_session *session, double seconds) {
    REFUSE_NULL(session, false);
    uint64_t now = world_tick_count(session->world);
    uint64_t tick = history_find(&session->history, now - MIN(now, ticks_in(session, seconds)), earliest_tick(session));
    return is_outside_rules(session, __func__) &&
           (session->level.rewind > 0 || FAIL("the level cannot be rewound: its `rewind` is 0, or it is a replay")) &&
           (tick == UINT64_MAX || session_go_back(session, tick));
}

bool keel_session_restart(keel_session *session) {
    REFUSE_NULL(session, false);
    return is_outside_rules(session, __func__) && session_go_back(session, 0);
}
