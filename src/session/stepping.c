// A session's input, ticks, checkpoints and rewinds.
#include "def/definitions.h"
#include "session/session.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

enum { SNAPSHOTS_PER_SECOND = 15, SNAPSHOTS_PER_CHECKPOINT = 5 };
// A save of n times this size makes the next checkpoint wait n intervals longer, so that saving takes a bounded share
// of the time.
static const size_t bytes_per_interval = (size_t)4 << 20;

static bool record_entry(keel_session *session, RecordingEntry entry) {
    entry.step = session->step_count;
    return !session->level.record || ARRAY_PUSH(session->recording.entries, entry);
}

static bool is_outside_callbacks(const keel_session *session, const char *function) {
    return world_allows(session->world, CALL_CONTROLS, function);
}

bool session_lacks_action(const keel_session *session) {
    for (uint32_t i = 0; i < session->missing_actions.count; i++) {
        if (strcmp(session->missing_actions.items[i], session->held_input.action) == 0) {
            return true;
        }
    }
    return false;
}

// If an input is refused with its action but accepted without it, the character lacks that action: warn once.
static bool steer_player(keel_session *session, keel_character player) {
    if (keel_character_set_input(session->world, player, &session->input)) {
        return true;
    }
    char reason[512];
    snprintf(reason, sizeof reason, "%s", keel_last_error());
    if (!keel_character_set_input(session->world, player, &session->held_input.input)) {
        return false;
    }
    if (session_lacks_action(session)) {
        return true;
    }
    log_warning("the action \"%s\" is ignored: %s", session->held_input.action, reason);
    return text_list_add(&session->missing_actions, session->held_input.action);
}

static void hold_input(keel_session *session, const keel_input *input) {
    session->held_input = stored_input_from(input);
    session->input = stored_input_get(&session->held_input);
}

bool keel_session_steer(keel_session *session, const keel_input *input) {
    REFUSE_NULL(session, false);
    keel_input whole = KEEL_INPUT_DEFAULTS;
    if (!is_outside_callbacks(session, __func__) || !definition_read(&whole, input, "keel_input")) {
        return false;
    }
    hold_input(session, &whole);
    keel_character player = keel_character_find(session->world, NULL);
    return (!player.id || steer_player(session, player)) &&
           record_entry(session, (RecordingEntry){.kind = ENTRY_INPUT, .held_input = session->held_input});
}

uint32_t session_rewind_interval(const keel_session *session) {
    return (uint32_t)lround(1 / (SNAPSHOTS_PER_SECOND * world_tick_duration(session->world)));
}

static uint64_t ticks_in(const keel_session *session, double seconds) {
    return (uint64_t)fmin(fmax(ceil(seconds / world_tick_duration(session->world) - 1e-4), 0), 0x1p62);
}

// The oldest tick that a rewind may reach. Tick 0 is kept for restarts, but those just after it may have been dropped.
static uint64_t earliest_tick(const keel_session *session) {
    uint64_t now = world_tick_count(session->world);
    return now - MIN(now, ticks_in(session, session->level.rewind));
}

static void schedule_checkpoint(keel_session *session) {
    const Checkpoint *last = &session->history.items[session->history.count - 1];
    session->next_checkpoint = last->tick + (1 + last->size / bytes_per_interval) * SNAPSHOTS_PER_CHECKPOINT *
                                                session_rewind_interval(session);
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
        history_drop_before(&session->history, earliest_tick(session));
        schedule_checkpoint(session);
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
    CallbackScope outer = world_enter_callback(session->world, CALLBACK_RULES);
    bool ok = !rules || rules(session, session->level.user);
    world_leave_callback(session->world, outer);
    // Saving flushes the rules' pending edits. They are flushed on every tick, so that checkpoints do not change the
    // simulation.
    if (!ok || (rules && !world_apply_edits(session->world)) || !keep_checkpoint(session)) {
        return FAIL_IN("%s", session->label);
    }
    return true;
}

bool session_finish_replay(keel_session *session) {
    return !session->level.replay || session->step_count != session->replay.header.step_count ||
           (replay_play(session) && replay_check_end(session));
}

bool keel_session_step(keel_session *session) {
    REFUSE_NULL(session, false);
    return is_outside_callbacks(session, __func__) && session_advance(session) && session_conclude(session) &&
           session_finish_replay(session);
}

bool session_restore_checkpoint(keel_session *session, uint64_t tick) {
    if (!history_restore(&session->history, tick, session->world, session->state, session->level.state_size)) {
        return false;
    }
    schedule_checkpoint(session);
    return record_entry(session, (RecordingEntry){.kind = ENTRY_REWIND, .tick = tick});
}

bool keel_session_rewind(keel_session *session, double seconds) {
    REFUSE_NULL(session, false);
    uint64_t now = world_tick_count(session->world);
    uint64_t tick = history_find(&session->history, now - MIN(now, ticks_in(session, seconds)), earliest_tick(session));
    return is_outside_callbacks(session, __func__) &&
           (session->level.rewind > 0 || FAIL("the level cannot be rewound: its `rewind` is 0, or it is a replay")) &&
           (tick == UINT64_MAX || session_restore_checkpoint(session, tick));
}

bool keel_session_restart(keel_session *session) {
    REFUSE_NULL(session, false);
    return is_outside_callbacks(session, __func__) && session_restore_checkpoint(session, 0);
}
