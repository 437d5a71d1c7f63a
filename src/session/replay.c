// Plays a recording back, and warns if it diverges.
#include "session/session.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>

static const char *or_empty(const char *text) {
    return text ? text : "";
}

bool replay_open(keel_session *session) {
    keel_level *level = &session->level;
    Recording *replay = &session->replay;
    if (!recording_read(replay, level->replay)) {
        return false;
    }
    if (strcmp(or_empty(replay->level), or_empty(level->name)) != 0) {
        return FAIL("%s: it is a recording of the level \"%s\", and cannot be played with the rules of \"%s\"",
                    level->replay, or_empty(replay->level), or_empty(level->name));
    }
    level->rewind = 0;
    level->scene = level->scene ? level->scene : replay->scene;
    level->character = level->character ? level->character : replay->character;
    for (uint32_t i = 0; i < replay->entries.count; i++) {
        const RecordingEntry *entry = &replay->entries.items[i];
        if (entry->kind == ENTRY_REWIND && !ARRAY_PUSH(session->rewind_targets, entry->tick)) {
            return false;
        }
    }
    return true;
}

void replay_check_start(const keel_session *session) {
    const Recording *then = &session->replay, *now = &session->recording;
    const char *path = session->level.replay;
    if (strcmp(or_empty(then->device), or_empty(now->device)) != 0 || then->header.lanes != now->header.lanes) {
        log_warning("%s: it was recorded on another device (%s, %u lanes), so it may play differently", path,
                    or_empty(then->device), then->header.lanes);
    } else if (then->header.build != now->header.build) {
        log_warning("%s: it was recorded by another build of Keel, so it may play differently", path);
    } else if (then->has_hashes && then->header.first_hash != now->header.first_hash) {
        log_warning("%s: its level has changed since it was recorded, so it may play differently", path);
    }
}

bool replay_check_end(keel_session *session) {
    uint64_t hash = 0;
    if (!keel_world_hash(session->world, &hash)) {
        return false;
    }
    if (session->replay.has_hashes && hash != session->replay.header.last_hash) {
        log_warning("%s: the replay did not end as the recording did, whose hash was %016" PRIx64,
                    session->level.replay, session->replay.header.last_hash);
    }
    return true;
}

static const RecordingEntry *due_entry(const keel_session *session, uint32_t index) {
    const RecordingEntry *entry = index < session->replay.entries.count ? &session->replay.entries.items[index] : NULL;
    return entry && entry->step <= session->step_count ? entry : NULL;
}

bool replay_play(keel_session *session) {
    for (const RecordingEntry *entry; (entry = due_entry(session, session->next_entry)); session->next_entry++) {
        keel_input input = stored_input_get(&entry->held_input);
        if (!(entry->kind == ENTRY_REWIND ? session_restore_checkpoint(session, entry->tick)
                                          : keel_session_steer(session, &input))) {
            return FAIL_IN("%s: entry %u", session->level.replay, session->next_entry);
        }
    }
    return true;
}

bool replay_will_rewind(const keel_session *session) {
    const RecordingEntry *entry = NULL;
    for (uint32_t i = session->next_entry; (entry = due_entry(session, i)) && entry->kind != ENTRY_REWIND;) {
        i++;
    }
    return entry != NULL;
}

bool replay_needs_checkpoint(const keel_session *session, uint64_t tick) {
    for (uint32_t i = 0; i < session->rewind_targets.count; i++) {
        if (session->rewind_targets.items[i] == tick) {
            return true;
        }
    }
    return false;
}

bool keel_session_is_over(const keel_session *session) {
    REFUSE_NULL(session, false);
    return session->level.replay && session->step_count >= session->replay.header.step_count;
}
