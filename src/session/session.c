// Starting and ending a session, and what its rules may ask of it.
#include "session/session.h"

#include "asset/definitions.h"
#include "base/platform.h"
#include "session/level.h"
#include "world/world.h"

#include <math.h>

static const float longest_rewind = 600; // s

static bool keep_text(char **copy, const char *text) {
    return !text || (*copy = text_copy(text));
}

static bool read_scene(keel_session *session, const keel_level *level) {
    Recording *recording = &session->recording;
    if (!level->scene) {
        return keep_text(&session->label, level->name ? level->name : "the level") &&
               keep_text(&recording->character, level->character);
    }
    session->scene = level_load(level->scene, level->character);
    if (!session->scene) {
        return level->replay && FAIL_IN("%s", level->replay);
    }
    recording->scene = level_lasting_name(session->scene->path);
    recording->character = level->character ? realpath(level->character, NULL) : NULL;
    return recording->scene && (recording->character || keep_text(&recording->character, level->character)) &&
           keep_text(&session->label, session->scene->path);
}

static bool read_level(keel_session *session, const keel_level *given) {
    keel_level level = KEEL_LEVEL_DEFAULTS;
    session->world_def = KEEL_WORLD_DEFAULTS;
    session->steering = steering_from(&KEEL_INPUT_DEFAULTS);
    session->input = KEEL_INPUT_DEFAULTS;
    bool ok = definition_read(&level, given, "keel_level") && range_check("rewind", level.rewind, 0, longest_rewind) &&
              (!level.world || definition_read(&session->world_def, level.world, "keel_world_def")) &&
              (!level.replay || replay_open(session, &level)) && read_scene(session, &level) &&
              keep_text(&session->device, session->world_def.device) &&
              keep_text(&session->recording.level, level.name) && keep_text(&session->record_path, level.record) &&
              keep_text(&session->replay_path, level.replay) && (session->state = allocate(1, level.state_size));
    session->world_def.device = session->device;
    session->level = (keel_level){.state_size = level.state_size,
                                  .on_start = level.on_start,
                                  .on_tick = level.on_tick,
                                  .user = level.user,
                                  .rewind = level.replay ? 0 : level.rewind};
    return ok;
}

keel_session *session_open(const keel_level *given) {
    keel_session *session = NEW(keel_session, 1);
    if (session && !read_level(session, given)) {
        keel_session_end(session);
        return NULL;
    }
    return session;
}

static bool make_world(keel_session *session) {
    if (session->scene) {
        session->world = world_from_scene(session->scene, &session->world_def);
        scene_free(session->scene);
        session->scene = NULL;
        return session->world != NULL;
    }
    keel_character_def player = KEEL_CHARACTER_DEFAULTS;
    player.player = 1;
    player.model = session->recording.character;
    session->world = keel_world_create(&session->world_def);
    return session->world && (!player.model || keel_character_add(session->world, &player).id);
}

static bool describe_start(keel_session *session) {
    Recording *recording = &session->recording;
    const Device *device = world_device(session->world);
    recording->build = platform_build_id();
    recording->lanes = device_lanes(device);
    return keep_text(&recording->device, device_info(device)->name) &&
           keel_world_hash(session->world, &recording->first_hash);
}

bool session_begin(keel_session *session) {
    if (!make_world(session) || !session_conclude(session) || !describe_start(session)) {
        return false;
    }
    if (session->replay_path) {
        replay_check_start(session);
    }
    return true;
}

keel_session *keel_session_start(const keel_level *level) {
    keel_session *session = session_open(level);
    if (session && !session_begin(session)) {
        keel_session_end(session);
        return NULL;
    }
    return session;
}

static bool write_recording(keel_session *session) {
    Recording *recording = &session->recording;
    recording->step_count = session->step_count;
    return keel_world_hash(session->world, &recording->last_hash) && recording_write(recording, session->record_path);
}

void session_drop_recording(keel_session *session) {
    free(session->record_path);
    session->record_path = NULL;
}

bool keel_session_end(keel_session *session) {
    if (!session) {
        return true;
    }
    bool ok = !session->record_path || !session->step_count || write_recording(session);
    keel_world_destroy(session->world);
    scene_free(session->scene);
    history_free(&session->history);
    recording_free(&session->recording);
    recording_free(&session->replay);
    for (uint32_t i = 0; i < session->lacking_actions.count; i++) {
        free(session->lacking_actions.items[i]);
    }
    free(session->lacking_actions.items);
    free(session->rewind_targets.items);
    free(session->device);
    free(session->record_path);
    free(session->replay_path);
    free(session->label);
    free(session->state);
    free(session);
    return ok;
}

keel_world *keel_session_world(const keel_session *session) {
    return session->world;
}

void *keel_session_state(const keel_session *session) {
    return session->state;
}

const keel_input *keel_session_input(const keel_session *session) {
    return &session->input;
}

void keel_session_sound(keel_session *session, const char *name, const keel_vec3 *point, float gain, float pitch) {
    Sounds *sounds = &session->sounds;
    if (name && sounds->count < MOST_SOUNDS && gain > 0 && pitch > 0 && isfinite(gain + pitch)) {
        Sound *sound = &sounds->items[sounds->count++];
        *sound = (Sound){.point = point ? *point : (keel_vec3){0}, .has_point = point, .gain = gain, .pitch = pitch};
        snprintf(sound->name, sizeof sound->name, "%s", name);
    }
}
