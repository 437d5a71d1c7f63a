// Reads a character's "input": a list of changes, which become complete input states sorted by time.
#include "scene/reader.h"

#include "def/definitions.h"

#include <string.h>

typedef struct Entry {
    double at;
    JsonValue value;
} Entry;

static const char *const GAITS[] = {[KEEL_JOG] = "jog", [KEEL_WALK] = "walk", [KEEL_RUN] = "run", NULL};

// What the key table fills. The reader of "action" also needs the character's list of actions.
typedef struct InputReader {
    SceneInput state;
    SceneCharacter *character;
} InputReader;

// Gives 1 plus the name's index in the character's list, or 0 for null.
static bool read_name(const JsonValue *value, ActionKind kind, SceneCharacter *character, uint32_t *named) {
    char *given = NULL;
    *named = 0;
    if (json_kind(value) == JSON_NULL) {
        return true;
    }
    if (!array_reserve(&character->actions, &character->action_capacity, character->action_count + 1,
                       sizeof(SceneAction)) ||
        !json_string(value, &given)) {
        return false;
    }
    SceneAction *action = character->actions, *end = action + character->action_count;
    while (action < end && (action->kind != kind || strcmp(action->name, given) != 0)) {
        action++;
    }
    if (action < end) {
        free(given);
    } else if (scene_own(value, given) && scene_own(value, action->place = json_place(value))) {
        action->kind = kind;
        character->actions[character->action_count++].name = given;
    } else {
        return false;
    }
    *named = (uint32_t)(action - character->actions) + 1;
    return true;
}

static bool read_action(const JsonValue *value, void *out) {
    InputReader *reader = out;
    uint32_t named = 0;
    bool ok = read_name(value, KIND_ACTION, reader->character, &named);
    reader->state.input.action = named ? reader->character->actions[named - 1].name : NULL;
    return ok;
}

static bool read_cue(const JsonValue *value, void *out) {
    InputReader *reader = out;
    char key[JSON_KEY_SIZE];
    json_key(value, key);
    ActionKind kind = strcmp(key, "react") == 0        ? KIND_REACTION
                      : strcmp(key, "idle_state") == 0 ? KIND_IDLE_STATE
                                                       : KIND_LOCOMOTION_STATE;
    return read_name(value, kind, reader->character, &reader->state.named[kind]);
}

static bool read_look_at(const JsonValue *value, void *out) {
    keel_input *input = out;
    input->looking = json_kind(value) != JSON_NULL;
    input->look_at = (keel_vec3){0};
    return !input->looking || scene_read_vector(value, &input->look_at);
}

static bool read_face(const JsonValue *value, void *out) {
    *(keel_vec3 *)out = (keel_vec3){0};
    return json_kind(value) == JSON_NULL || scene_read_move(value, out);
}

static bool read_aim_at(const JsonValue *value, void *out) {
    keel_input *input = out;
    input->aiming = json_kind(value) != JSON_NULL;
    input->aim_at = (keel_vec3){0};
    return !input->aiming || scene_read_vector(value, &input->aim_at);
}

static const JsonField input_fields[] = {
    {"at", scene_read_time, offsetof(SceneInput, at), .required = true},
    {"move", scene_read_move, .offset = offsetof(SceneInput, input.move)},
    {"gait", .offset = offsetof(SceneInput, input.gait), .choices = GAITS},
    {"jump", json_flag, .offset = offsetof(SceneInput, input.jump)},
    {"crouch", json_flag, .offset = offsetof(SceneInput, input.crouch)},
    {"ragdoll", json_flag, .offset = offsetof(SceneInput, ragdoll)},
    {"power", scene_read_power, .offset = offsetof(SceneInput, cues[CUE_POWER])},
    {"turn", scene_read_turn, .offset = offsetof(SceneInput, cues[CUE_TURN])},
    {"push", scene_read_character_push, .offset = offsetof(SceneInput, cues[CUE_PUSH])},
    {"action", .read = read_action},
    {"react", .read = read_cue},
    {"idle_state", .read = read_cue},
    {"locomotion_state", .read = read_cue},
    {"look_at", read_look_at, .offset = offsetof(SceneInput, input)},
    {"face", read_face, .offset = offsetof(SceneInput, input.face)},
    {"aim_at", read_aim_at, .offset = offsetof(SceneInput, input)},
    // read_deeds reads the rest.
    {"attach", .read = NULL},
    {"take", .read = NULL},
    {"drop", .read = NULL},
    {"detach", .read = NULL},
    {"grip", .read = NULL},
    {"let_go", .read = NULL},
    {0},
};

// Reads only the time. The other keys are read after sorting, over the previous entry's state.
static bool read_entry(const JsonValue *value, void *out) {
    Entry *entry = out;
    JsonValue at;
    entry->value = *value;
    return !json_find(value, "at", &at) || scene_read_time(&at, &entry->at);
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->value.index, b->value.index);
}

static bool apply_entry(const JsonValue *value, SceneInput *state) {
    memset(state->cues, 0, sizeof state->cues);
    return json_fields(value, input_fields, state) &&
           ((vector_check("move", state->input.move) && vector_check("look_at", state->input.look_at) &&
             vector_check("face", state->input.face) && vector_check("aim_at", state->input.aim_at)) ||
            json_blame(value));
}

// These act once. Whatever frees a hand or a name comes first.
static bool read_deeds(const Entry *entry, SceneCharacter *character) {
    static const struct {
        const char *key;
        AttachmentDeed deed;
    } keys[] = {{"let_go", DEED_LET_GO}, {"drop", DEED_DROP}, {"detach", DEED_DETACH},
                {"attach", DEED_ATTACH}, {"take", DEED_TAKE}, {"grip", DEED_GRIP}};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(keys); i++) {
        JsonValue member;
        ok = !json_find(&entry->value, keys[i].key, &member) ||
             scene_read_attachment_deed(&member, keys[i].deed, entry->at, character);
    }
    return ok;
}

bool scene_read_inputs(const JsonValue *value, void *out) {
    SceneCharacter *character = out;
    Entry *entries = NULL;
    uint32_t count = 0;
    bool ok = json_list(value, read_entry, sizeof(Entry), &entries, &count);
    if (ok) {
        qsort(entries, count, sizeof(Entry), compare_entries);
        character->inputs = NEW(SceneInput, count);
        ok = scene_own(value, character->inputs);
    }
    InputReader reader = {{.input = KEEL_INPUT_DEFAULTS}, character};
    for (uint32_t i = 0; ok && i < count; i++) {
        reader.state.named[KIND_REACTION] = 0; // unlike the controls, it happens once
        ok = apply_entry(&entries[i].value, &reader.state) && read_deeds(&entries[i], character);
        character->inputs[character->input_count++] = reader.state;
    }
    free(entries);
    return ok;
}
