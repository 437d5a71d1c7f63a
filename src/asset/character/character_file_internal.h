// What the readers of a character file's keys share. Each takes the CharacterReader as its `out`.
#pragma once

#include "asset/character/character_file.h"
#include "io/json_fields.h"

enum { NOT_SET = 2 };

// A state's or an action's entry. Numbers that it leaves out are NaN, and flags NOT_SET.
typedef struct ClipEntry {
    int32_t clip; // or RIG_DETECTED
    float start, end, speed, phase, duration, pace;
    uint32_t root_motion, additive, model_space, whole_body, loops;
    uint32_t is_look;
    uint32_t replaced; // a bit for each kind of detected event that the entry replaces
    RigClip events;    // only its events are used
} ClipEntry;

typedef struct CharacterReader {
    CharacterFile *character;
    TextList *files;
    RigHints hints;
    bool *hidden; // what the hints point to
    ClipEntry states[ROLE_COUNT];
    bool is_model; // the JSON turned out to be glTF
} CharacterReader;

// As json_resolve_path, but it also lists the file, even a missing one, so that hot reload notices when it appears.
char *character_find_file(const JsonValue *value, const char *written);

// Before the rig is built.
JsonReader character_read_clip_files, character_read_states, character_read_hidden, character_read_fist;
JsonReader character_read_humanoid;
// After.
JsonReader character_apply_states, character_read_actions, character_read_blends;
JsonReader character_read_affinity, character_read_weights, character_read_bones, character_read_ik;

// A clip of the model by name; or else, for a humanoid, the hero's, which is added to the model.
bool character_find_clip(CharacterReader *reader, const char *name, int32_t *clip);
// Reads a "humanoid" value that names bones of this model.
bool character_read_human_hints(const JsonValue *value, const Model *model, HumanHints *hints);

// The role that a key or a blend names, or ROLE_COUNT.
RigRole character_find_role(const char *name);

// Replaces a clip with a copy that plays `pace` times as fast.
bool character_set_pace(Model *model, RigClip *clip, float pace);
// Applies the file's paces, and speeds up any gait that is too slow for the controller's speed.
bool character_pace_states(const CharacterReader *reader);
