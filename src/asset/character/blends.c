// Reads the key "blends": the transition times between states.
#include "asset/character/character_file_internal.h"
#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

static const char *layer_state_name(RigRole role) {
    static const char *const others[ROLE_COUNT] = {
        [ROLE_IDLE] = "stand", [ROLE_JUMP] = "rise", [ROLE_GET_UP_FRONT] = "get_up", [ROLE_GET_UP_BACK] = "get_up"};
    return others[role] ? others[role] : rig_role_name(role);
}

static bool find_state(const Rig *rig, const char *given, char name[RIG_NAME_SIZE]) {
    static const char *const others[] = {"none", "look_at"};
    RigRole role = character_find_role(given);
    Suggestion suggestion = {.given = role == ROLE_COUNT ? given : layer_state_name(role)};
    for (uint32_t i = 0; i < ROLE_COUNT + COUNT_OF(others) + rig->action_count; i++) {
        uint32_t other = i - ROLE_COUNT;
        const char *known = i < ROLE_COUNT             ? layer_state_name((RigRole)i)
                            : other < COUNT_OF(others) ? others[other]
                                                       : rig->actions[other - COUNT_OF(others)].name;
        if (strcmp(known, suggestion.given) == 0) {
            snprintf(name, RIG_NAME_SIZE, "%s", known);
            return true;
        }
        suggest_offer(&suggestion, known);
    }
    return FAIL("there is no state or action \"%s\"; the nearest is \"%s\"", given, suggestion.nearest);
}

static bool read_state(const JsonValue *value, void *out) {
    const CharacterReader *reader = json_context(value);
    const char *given = json_text(value);
    return given && (find_state(&reader->character->rig, given, out) || JSON_FAIL_AT(value));
}

static bool read_seconds(const JsonValue *value, void *out) {
    return json_in_range(value, out, 0.05F, 5, " seconds");
}

static bool read_blend(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(RigBlend, from, read_state),
                                       JSON_FIELD(RigBlend, to, read_state),
                                       {"seconds", read_seconds, offsetof(RigBlend, seconds), .required = true},
                                       {0}};
    return json_fields(value, fields, out);
}

bool character_read_blends(const JsonValue *value, void *out) {
    Rig *rig = &((CharacterReader *)out)->character->rig;
    return json_list(value, read_blend, sizeof(RigBlend), &rig->blends, &rig->blend_count);
}
