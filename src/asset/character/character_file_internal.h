// What the readers of a character file's keys share. Each takes the CharacterReader as its `out`.
#pragma once

#include "asset/action/blows.h"
#include "asset/character/character_file.h"
#include "io/json_fields.h"

enum { NOT_SET = 2 };

// Seconds by which a time that was rounded for the file may lie outside its range.
static const float TIME_SLACK = 0.02F;

// A state's or an action's entry. Numbers that it leaves out are NaN, and flags NOT_SET.
typedef struct ClipEntry {
    int32_t clip; // or RIG_DETECTED
    float start, end, speed, phase, duration, pace;
    uint32_t root_motion, additive, model_space, whole_body, loops;
    uint32_t is_look;
    uint32_t along;    // StateAxis
    uint32_t replaced; // a bit for each kind of detected event that the entry replaces
    RigClip events;    // only its events are used
} ClipEntry;

// The entry whose rules are being read.
typedef struct RuleEntry {
    uint32_t action; // its number
    bool is_action;  // and not a state or a reaction
    RigClip *clip;
    ActionRules *rules; // NULL for one of the engine's states that is not an action
    float pace;         // that `clip` has been given already
} RuleEntry;

typedef struct CharacterReader {
    CharacterFile *character;
    TextList *files;
    RigHints hints;
    bool *hidden; // what the hints point to
    ClipEntry states[ROLE_COUNT];
    bool is_model;     // the JSON turned out to be glTF
    bool knows_flinch; // the default reaction has been given, refused or guessed
    RuleEntry ruled;
    BlowFinder blows; // opened at its first use
} CharacterReader;

// As json_resolve_path, but it also lists the file, even a missing one, so that hot reload notices when it appears.
char *character_find_file(const JsonValue *value, const char *written);

// Before the rig is built.
JsonReader character_read_clip_files, character_read_states, character_read_hidden, character_read_fist;
JsonReader character_read_humanoid;
// After.
JsonReader character_apply_states, character_read_actions;
JsonReader character_read_affinity, character_read_weights, character_read_bones, character_read_ik;
JsonReader character_read_springs, character_check_spring_colliders;
JsonReader character_read_aim;
// Last, once every action has its number and every bone its layer.
JsonReader character_read_state_rules, character_read_action_rules, character_read_blends;

// Reads or guesses what the reader's `ruled` entry strikes with, and when. The entry is an object.
bool character_read_blows(const JsonValue *entry, CharacterReader *reader);
// Adds the default reaction, unless the file has one or the model has no clip for it.
bool character_guess_flinch(CharacterReader *reader);
// The kind of the entries under one of ACTION_KIND_KEYS.
ActionKind character_kind_of_key(const JsonValue *member);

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
