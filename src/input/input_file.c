// Reads input maps. docs/controls.md describes the format.
#include "base/memory.h"
#include "base/suggest.h"
#include "input/input_map.h"
#include "io/json_fields.h"
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>

enum { FORMAT = 1 };

static const char *const CONTROL_NAMES[FIRST_ACTION] = {
    "forward", "left",     "back",       "right",       "jump",     "run",        "walk",  "crouch",     "look",
    "strafe",  "aim",      "orbit_left", "orbit_right", "orbit_up", "orbit_down", "drag",  "mouse_look", "recenter",
    "zoom_in", "zoom_out", "debug",      "restart",     "rewind",   "pause",      "stats", "help",       "quit"};

static Binding *find_binding(InputMap *map, const char *name, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        if (strcmp(map->bindings[i].name, name) == 0) {
            return &map->bindings[i];
        }
    }
    return NULL;
}

static bool add_source(const JsonValue *value, void *out) {
    Binding *binding = out;
    const char *name = json_text(value);
    Source source = 0;
    if (!name || !source_find(name, &source)) {
        return name && JSON_FAIL_AT(value);
    }
    if (binding->source_count == MAX_BINDING_SOURCES) {
        return JSON_FAIL(value, "a control can have at most %d keys and buttons", MAX_BINDING_SOURCES);
    }
    binding->sources[binding->source_count++] = source;
    return true;
}

static bool read_sources(const JsonValue *value, Binding *binding) {
    JsonKind kind = json_kind(value);
    binding->source_count = 0;
    if (kind == JSON_LIST) {
        return json_each_item(value, add_source, binding);
    }
    return kind == JSON_STRING
               ? add_source(value, binding)
               : kind == JSON_NULL || JSON_FAIL(value, "must be a key's name in quotes, a list of names, or null");
}

static bool read_control(const JsonValue *member, void *map) {
    char name[JSON_KEY_SIZE];
    json_key(member, name);
    Binding *binding = find_binding(map, name, 0, FIRST_ACTION);
    if (!binding) {
        json_warn(member,
                  "unknown control \"%s\" is ignored; the nearest known one is \"%s\", and a character's "
                  "actions go under \"actions\"",
                  name, suggest_nearest(name, CONTROL_NAMES, FIRST_ACTION));
    }
    return !binding || read_sources(member, binding);
}

static bool read_controls(const JsonValue *object, void *map) {
    return json_each_member(object, read_control, map);
}

static bool read_action(const JsonValue *member, void *out) {
    InputMap *map = out;
    char name[JSON_KEY_SIZE];
    json_key(member, name);
    Binding *binding = find_binding(map, name, FIRST_ACTION, map->count);
    if (!*name || strlen(name) >= BINDING_NAME_SIZE) {
        return JSON_FAIL(member, "an action's name must have from 1 to %d bytes", BINDING_NAME_SIZE - 1);
    }
    if (!binding && map->count == MAX_INPUT_BINDINGS) {
        return JSON_FAIL(member, "a map can bind at most %d actions", MAX_INPUT_ACTIONS);
    }
    binding = binding ? binding : &map->bindings[map->count++];
    memcpy(binding->name, name, strlen(name) + 1);
    return read_sources(member, binding);
}

static bool read_actions(const JsonValue *object, void *map) {
    return json_each_member(object, read_action, map);
}

static bool read_toggle(const JsonValue *value, void *map) {
    static const Control holdable[] = {CONTROL_FORWARD, CONTROL_RUN,    CONTROL_WALK, CONTROL_CROUCH,
                                       CONTROL_LOOK,    CONTROL_STRAFE, CONTROL_AIM};
    const char *names[COUNT_OF(holdable) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(holdable); i++) {
        names[i] = CONTROL_NAMES[holdable[i]];
    }
    uint32_t chosen = 0;
    if (!json_choice(value, names, &chosen)) {
        return false;
    }
    ((InputMap *)map)->bindings[holdable[chosen]].is_toggle = true;
    return true;
}

static bool read_toggles(const JsonValue *list, void *out) {
    InputMap *map = out;
    for (uint32_t i = 0; i < FIRST_ACTION; i++) {
        map->bindings[i].is_toggle = i == CONTROL_MOUSE_LOOK;
    }
    return json_each_item(list, read_toggle, map);
}

static bool read_mouse(const JsonValue *object, void *settings) {
    static const JsonField fields[] = {JSON_RANGE(LookSettings, sensitivity, 0.01f, 100),
                                       JSON_FIELD(LookSettings, invert_x, json_boolean),
                                       JSON_FIELD(LookSettings, invert_y, json_boolean),
                                       {0}};
    return json_fields(object, fields, settings);
}

static bool read_gamepad(const JsonValue *object, void *map) {
    static const JsonField fields[] = {
        {"sensitivity", .offset = offsetof(InputMap, pad.sensitivity), .low = 0.01f, .high = 100},
        {"invert_x", json_boolean, .offset = offsetof(InputMap, pad.invert_x)},
        {"invert_y", json_boolean, .offset = offsetof(InputMap, pad.invert_y)},
        JSON_RANGE(InputMap, dead_zone, 0, 0.9f),
        JSON_RANGE(InputMap, trigger_dead_zone, 0, 0.9f),
        {0}};
    return json_fields(object, fields, map);
}

// `member` points to `section`, which must outlive it.
static bool find_in_file(const JsonValue *root, const InputMap *map, uint32_t index, JsonValue *section,
                         JsonValue *member) {
    return json_find(root, index < FIRST_ACTION ? "controls" : "actions", section) &&
           json_find(section, map->bindings[index].name, member);
}

static void warn_if_shared(const JsonValue *member, const Binding *first, const Binding *second) {
    for (uint32_t a = 0; a < first->source_count; a++) {
        for (uint32_t b = 0; b < second->source_count; b++) {
            if (sources_overlap(first->sources[a], second->sources[b])) {
                json_warn(member, "\"%s\" is bound to both \"%s\" and \"%s\", and does both",
                          source_name(first->sources[a]), first->name, second->name);
            }
        }
    }
}

// Runs after the whole file is read, so that two controls can swap their keys without a warning.
static void warn_of_clashes(const JsonValue *root, const InputMap *map) {
    for (uint32_t later = 1; later < map->count; later++) {
        for (uint32_t earlier = 0; earlier < later; earlier++) {
            JsonValue section, member;
            if (find_in_file(root, map, later, &section, &member) ||
                find_in_file(root, map, earlier, &section, &member)) {
                warn_if_shared(&member, &map->bindings[earlier], &map->bindings[later]);
            }
        }
    }
}

static bool is_bound_elsewhere(const InputMap *map, const Binding *own, Source source) {
    for (const Binding *other = map->bindings; other < map->bindings + map->count; other++) {
        for (uint32_t i = 0; other != own && i < other->source_count; i++) {
            if (sources_overlap(other->sources[i], source)) {
                return true;
            }
        }
    }
    return false;
}

// A file may be older than these controls, so their defaults give way to its own uses of their keys.
static void yield_newer_defaults(const JsonValue *root, InputMap *map) {
    static const Control newer[] = {CONTROL_STRAFE, CONTROL_AIM};
    for (size_t i = 0; i < COUNT_OF(newer); i++) {
        Binding *binding = &map->bindings[newer[i]];
        JsonValue section, member;
        bool is_given = find_in_file(root, map, newer[i], &section, &member);
        uint32_t kept = 0;
        for (uint32_t s = 0; s < binding->source_count; s++) {
            binding->sources[kept] = binding->sources[s];
            kept += is_given || !is_bound_elsewhere(map, binding, binding->sources[s]);
        }
        binding->source_count = kept;
    }
}

static bool read_map(const JsonValue *root, void *map) {
    static const JsonField fields[] = {{"format", .read = NULL},
                                       {"controls", .read = read_controls},
                                       {"actions", .read = read_actions},
                                       {"toggles", .read = read_toggles},
                                       JSON_FIELD(InputMap, mouse, read_mouse),
                                       {"gamepad", .read = read_gamepad},
                                       {0}};
    if (!json_expect(root, JSON_OBJECT) || !json_check_format(root, FORMAT) || !json_fields(root, fields, map)) {
        return false;
    }
    yield_newer_defaults(root, map);
    warn_of_clashes(root, map);
    return true;
}

bool input_map_read(InputMap *map, const char *path) {
    InputMap changed = *map;
    if (!json_read_file(path, read_map, &changed, NULL)) {
        return false;
    }
    *map = changed;
    return true;
}

const InputMap *input_map_defaults(void) {
    static InputMap defaults;
    if (!defaults.count) {
        InputMap map = {.count = FIRST_ACTION, .mouse.sensitivity = 1, .pad.sensitivity = 1};
        for (uint32_t i = 0; i < FIRST_ACTION; i++) {
            snprintf(map.bindings[i].name, BINDING_NAME_SIZE, "%s", CONTROL_NAMES[i]);
        }
        map.bindings[CONTROL_MOUSE_LOOK].is_toggle = true;
        char *path = platform_asset_path("controls.json");
        if (path && input_map_read(&map, path)) {
            defaults = map;
        }
        free(path);
    }
    return defaults.count ? &defaults : NULL;
}

static char *users_file(void) {
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (config && *config) {
        return text_format("%s/keel/controls.json", config);
    }
    return home && *home ? text_format("%s/.config/keel/controls.json", home) : NULL;
}

bool input_map_load(InputMap *map, const char *path) {
    const InputMap *defaults = input_map_defaults();
    if (!defaults) {
        return false;
    }
    *map = *defaults;
    if (path) {
        return input_map_read(map, path);
    }
    char *own = users_file();
    bool ok = !own || !platform_is_file(own) || input_map_read(map, own);
    free(own);
    return ok;
}
