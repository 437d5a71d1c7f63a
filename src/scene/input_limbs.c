// Reads the keys "power", "turn" and "push" of a character's input.
#include "scene/reader.h"

#include "def/range.h"

#define CUE_RANGE(key, member, most)                                                                                   \
    { key, .offset = offsetof(LimbCue, member), .high = (most) }

static const char *const AXES[] = {[KEEL_TURN_FIGURE_AXES] = "figure", [KEEL_TURN_BONE_AXES] = "bone", NULL};

static bool note_place(const JsonValue *value, LimbCue *cue) {
    char *place = json_place(value);
    cue->place = place;
    return scene_own(value, place);
}

bool scene_read_power(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(LimbCue, bone, scene_read_text),
                                       CUE_RANGE("strength", power.strength, 1),
                                       CUE_RANGE("recovery_time", power.recovery_time, LARGEST_VALUE),
                                       CUE_RANGE("blend_time", power.blend_time, LARGEST_VALUE),
                                       {"release", json_flag, .offset = offsetof(LimbCue, releases)},
                                       {0}};
    LimbCue *cue = out;
    *cue = (LimbCue){CUE_POWER, json_kind(value) == JSON_NULL, .power = KEEL_RAGDOLL_POWER_DEFAULTS};
    return (cue->releases || json_fields(value, fields, cue)) && note_place(value, cue);
}

bool scene_read_turn(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"bone", scene_read_text, offsetof(LimbCue, bone), .required = true},
                                       {"rotation", scene_read_rotation_3d, .offset = offsetof(LimbCue, turn.rotation)},
                                       {"axes", .offset = offsetof(LimbCue, turn.axes), .choices = AXES},
                                       {"replaces", json_flag, .offset = offsetof(LimbCue, turn.replaces)},
                                       CUE_RANGE("weight", turn.weight, 1),
                                       CUE_RANGE("blend_time", turn.blend_time, LARGEST_VALUE),
                                       {"release", json_flag, .offset = offsetof(LimbCue, releases)},
                                       {0}};
    LimbCue *cue = out;
    *cue = (LimbCue){CUE_TURN, .turn = KEEL_TURN_DEFAULTS};
    return json_fields(value, fields, cue) && (rotation_check("rotation", cue->turn.rotation) || json_blame(value)) &&
           note_place(value, cue);
}

bool scene_read_character_push(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"impulse", scene_read_vector, offsetof(LimbCue, impulse), .required = true},
                                       JSON_FIELD(LimbCue, bone, scene_read_text),
                                       {0}};
    LimbCue *cue = out;
    *cue = (LimbCue){.kind = CUE_PUSH};
    return json_fields(value, fields, cue) && (vector_check("impulse", cue->impulse) || json_blame(value)) &&
           note_place(value, cue);
}
