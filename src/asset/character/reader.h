// What the readers of a character file's keys share. Each takes the CharacterReader as its `out`.
#pragma once

#include "asset/character/character_file.h"
#include "io/json_fields.h"

enum { NOT_SET = 2 };

// A state's or an action's entry. Numbers that it leaves out are NaN, and flags NOT_SET.
typedef struct ClipEntry {
    int32_t clip; // or RIG_GUESSED
    float start, end, speed, phase, duration, pace;
    uint32_t root_motion, additive, model_space, whole_body, loops;
    uint32_t is_look;
    uint32_t replaced; // a bit for each guessed kind of event that it names
    RigClip events;    // only its events count
} ClipEntry;

typedef struct CharacterReader {
    CharacterFile *character;
    PathList *files;
    RigHints hints;
    bool *hidden; // what the hints point to
    ClipEntry states[ROLE_COUNT];
    bool is_model; // the JSON turned out to be glTF
} CharacterReader;

// As json_resolve_path, but it lists even a missing file, which a watcher must see come.
char *character_find_file(const JsonValue *value, const char *written);

// Before the rig is built.
JsonReader character_read_clip_files, character_read_states, character_read_hidden, character_read_fist;
// After.
JsonReader character_apply_states, character_read_actions, character_read_blends;
JsonReader character_read_affinity, character_read_weights, character_read_bones, character_read_ik;

// int32_t: a node, from its name.
JsonReader character_read_bone;
// The role that a key or a blend names, or ROLE_COUNT.
RigRole character_find_role(const char *name);

// Swaps a clip for a copy that plays `pace` times as fast.
bool character_set_pace(Model *model, RigClip *clip, float pace);
// Sets the paces that the file gave, and hurries a gait whose feet could not keep up with the controller.
bool character_pace_states(const CharacterReader *reader);
