// Starts and ends a session, and has the calls that its rules may make.
#include "session/session.h"

#include "def/definitions.h"
#include "io/output.h"
#include "platform/folder.h"
#include "platform/platform.h"
#include "session/level.h"
#include "world/world.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const float longest_rewind = 600; // s

static bool keep_text(char **copy, const char *text) {
    return !text || (*copy = text_copy(text));
}

static bool own_text(keel_session *session, const char **text) {
    char *copy = NULL;
    if (!keep_text(&copy, *text) || !ARRAY_PUSH(session->texts, copy)) {
        free(copy);
        return false;
    }
    *text = copy;
    return true;
}

static bool copy_level(keel_session *session, const keel_level *given) {
    keel_level *level = &session->level;
    *level = KEEL_LEVEL_DEFAULTS;
    session->world_def = KEEL_WORLD_DEFAULTS;
    bool ok = definition_read(level, given, "keel_level") && range_check("rewind", level->rewind, 0, longest_rewind) &&
              (!level->world || definition_read(&session->world_def, level->world, "keel_world_def"));
    level->world = &session->world_def;
    const char **texts[] = {&level->name,   &level->scene,  &level->character,
                            &level->record, &level->replay, &session->world_def.device};
    for (size_t i = 0; ok && i < COUNT_OF(texts); i++) {
        ok = own_text(session, texts[i]);
    }
    return ok;
}

static bool read_scene(keel_session *session, TextList *scene_files, TextList *character_files) {
    const keel_level *level = &session->level;
    session->label = level->name ? level->name : "the level";
    if (!level->scene) {
        return true;
    }
    session->scene = level_load_listing_files(level->scene, level->character, scene_files, character_files);
    if (!session->scene) {
        return level->replay && FAIL_IN("%s", level->replay);
    }
    session->label = session->scene->path;
    return true;
}

// Paths are made absolute, so that the recording plays from any folder.
static bool name_recording(keel_session *session) {
    const keel_level *level = &session->level;
    Recording *recording = &session->recording;
    recording->character =
        level->character && strpbrk(level->character, "/.") ? platform_real_path(level->character) : NULL;
    return keep_text(&recording->level, level->name) &&
           (recording->character || keep_text(&recording->character, level->character)) &&
           (!session->scene || (recording->scene = level_lasting_name(session->scene->path)));
}

// A recording may replace an older one, but not the one that it is made from.
static bool open_replay(keel_session *session) {
    const keel_level *level = &session->level;
    return (!level->record || !path_is_same(level->replay, level->record) ||
            FAIL("%s: it is being replayed, so it is not written over", level->record)) &&
           replay_open(session);
}

keel_session *session_open(const keel_level *given, TextList *scene_files, TextList *character_files) {
    keel_session *session = NEW(keel_session, 1);
    if (!session) {
        return NULL;
    }
    session->held_input = stored_input_from(&KEEL_INPUT_DEFAULTS);
    session->input = KEEL_INPUT_DEFAULTS;
    if (!copy_level(session, given) || (session->level.replay && !open_replay(session)) ||
        !read_scene(session, scene_files, character_files) ||
        (session->level.record && !output_check_kind(session->level.record, OUTPUT_RECORDING)) ||
        !name_recording(session) || !(session->state = allocate(1, session->level.state_size))) {
        keel_session_end(session);
        return NULL;
    }
    return session;
}

static bool make_world(keel_session *session) {
    if (session->scene) {
        session->world = world_from_scene(session->scene, &session->world_def);
        return session->world != NULL;
    }
    keel_character_def player = scene_character_start(session->world_def.dimensions).def;
    player.player = 1;
    player.model = session->level.character;
    session->world = keel_world_create(&session->world_def);
    return session->world && (!player.model || keel_character_add(session->world, &player).id);
}

static bool describe_start(keel_session *session) {
    Recording *recording = &session->recording;
    const Device *device = world_device(session->world);
    recording->header.build = platform_build_id();
    recording->header.lanes = device_lanes(device);
    return keep_text(&recording->device, device_info(device)->name) &&
           keel_world_hash(session->world, &recording->header.first_hash);
}

bool session_begin(keel_session *session) {
    bool has_world = make_world(session);
    world_set_has_session(session->world, true);
    if (!has_world || !session_conclude(session) || !describe_start(session)) {
        return false;
    }
    if (session->level.replay) {
        replay_check_start(session);
    }
    return true;
}

keel_session *keel_session_start(const keel_level *level) {
    if (!world_allows(NULL, CALL_READS, __func__)) {
        return NULL;
    }
    TextList files = {0};
    keel_session *session = session_open(level, &files, &files);
    text_list_free(&files);
    if (session && !session_begin(session)) {
        keel_session_end(session);
        return NULL;
    }
    return session;
}

static bool write_recording(keel_session *session) {
    Recording *recording = &session->recording;
    recording->header.step_count = session->step_count;
    if (!keel_world_hash(session->world, &recording->header.last_hash) ||
        !recording_write(recording, session->level.record)) {
        return false;
    }
    log_progress("recorded %" PRIu64 " ticks in %s, ending with the hash %016" PRIx64, recording->header.step_count,
                 session->level.record, recording->header.last_hash);
    return true;
}

bool keel_session_end(keel_session *session) {
    if (!session) {
        return true;
    }
    if (!world_allows(session->world, CALL_CONTROLS, __func__)) {
        return false;
    }
    bool ok = !session->level.record || !session->step_count || write_recording(session);
    history_free(&session->history);
    world_set_has_session(session->world, false);
    keel_world_destroy(session->world);
    scene_free(session->scene);
    recording_free(&session->recording);
    recording_free(&session->replay);
    text_list_free(&session->missing_actions);
    free(session->rewind_targets.items);
    text_list_free(&session->texts);
    free(session->state);
    free(session);
    return ok;
}

keel_world *keel_session_world(const keel_session *session) {
    REFUSE_NULL(session, NULL);
    return session->world;
}

void *keel_session_state(const keel_session *session) {
    REFUSE_NULL(session, NULL);
    return session->state;
}

const keel_input *keel_session_input(const keel_session *session) {
    REFUSE_NULL(session, NULL);
    return &session->input;
}

void keel_session_sound(keel_session *session, const char *name, const keel_vec3 *point, float gain, float pitch) {
    Sounds *sounds = session ? &session->sounds : NULL;
    if (sounds && name && sounds->count < MAX_SOUNDS && gain > 0 && pitch > 0 && isfinite(gain + pitch)) {
        Sound *sound = &sounds->items[sounds->count++];
        *sound = (Sound){.point = point ? *point : (keel_vec3){0}, .has_point = point, .gain = gain, .pitch = pitch};
        snprintf(sound->name, sizeof sound->name, "%s", name);
    }
}
