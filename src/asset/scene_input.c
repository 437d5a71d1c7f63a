// Turns a character's list of changes to its controls into whole states, in order of time.
#include "asset/scene_reader.h"

#include "asset/definitions.h"
#include "base/memory.h"
#include "base/suggest.h"

#include <string.h>

typedef struct Entry {
    double at;
    JsonValue value;
} Entry;

static bool read_gait(const JsonValue *value, void *out) {
    static const char *const names[] = {[KEEL_JOG] = "jog", [KEEL_WALK] = "walk", [KEEL_RUN] = "run", NULL};
    uint32_t gait = 0;
    bool ok = json_choice(value, names, &gait);
    *(keel_gait *)out = (keel_gait)gait;
    return ok;
}

static bool read_action(const JsonValue *value, void *out) {
    static const char *const actions[] = {"punch"};
    const char **action = out;
    char *given = NULL;
    if (json_kind(value) == JSON_NULL) {
        *action = NULL;
        return true;
    }
    if (!json_string(value, &given)) {
        return false;
    }
    const char *nearest = suggest_nearest(given, actions, COUNT_OF(actions));
    if (strcmp(given, nearest) == 0) {
        *action = nearest;
    } else {
        json_warn(value, "unknown action \"%s\" is ignored; the nearest known one is \"%s\"", given, nearest);
    }
    free(given);
    return true;
}

static bool read_look_at(const JsonValue *value, void *out) {
    keel_input *input = out;
    input->looking = json_kind(value) != JSON_NULL;
    input->look_at = (keel_vec3){0};
    return !input->looking || scene_read_vector(value, &input->look_at);
}

static const JsonField input_fields[] = {
    {"at", scene_read_time, offsetof(SceneInput, at), .required = true},
    {"move", scene_read_move, .offset = offsetof(SceneInput, input.move)},
    {"gait", read_gait, .offset = offsetof(SceneInput, input.gait)},
    {"jump", json_flag, .offset = offsetof(SceneInput, input.jump)},
    {"action", read_action, .offset = offsetof(SceneInput, input.action)},
    {"look_at", read_look_at, .offset = offsetof(SceneInput, input)},
    {0},
};

// Only the time for now: the rest is read once the entries are in order, on top of the state before.
static bool read_entry(const JsonValue *value, void *out) {
    Entry *entry = out;
    JsonValue at;
    entry->value = *value;
    return !json_find(value, "at", &at) || scene_read_time(&at, &entry->at);
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    if (a->at != b->at) {
        return a->at < b->at ? -1 : 1;
    }
    return (a->value.index > b->value.index) - (a->value.index < b->value.index);
}

static bool apply_entry(const JsonValue *value, SceneInput *state) {
    return json_fields(value, input_fields, state) &&
           ((vector_check("move", state->input.move) && vector_check("look_at", state->input.look_at)) ||
            json_blame(value));
}

bool scene_read_inputs(const JsonValue *value, void *out) {
    SceneCharacter *character = out;
    Entry *entries = NULL;
    uint32_t count = 0;
    bool ok = json_list(value, read_entry, sizeof(Entry), &entries, &count);
    if (ok) {
        qsort(entries, count, sizeof(Entry), compare_entries);
        character->inputs = NEW(SceneInput, count);
        ok = character->inputs != NULL;
    }
    SceneInput state = {.input = KEEL_INPUT_DEFAULTS};
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = apply_entry(&entries[i].value, &state);
        character->inputs[character->input_count++] = state;
    }
    free(entries);
    return ok;
}
