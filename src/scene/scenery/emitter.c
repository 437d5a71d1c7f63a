// Reads a scene's "emitters", and a body's.
#include "def/emitter_def.h"
#include "io/path_written.h"
#include "scene/reader.h"

// The world warns of a file that is missing.
static bool read_picture(const JsonValue *value, void *out) {
    const char *written = json_text(value);
    return written && scene_own(value, *(char **)out = path_written(json_file_path(value), written));
}

static bool read_collides_with(const JsonValue *value, void *out) {
    bool hits_all = false;
    if (json_kind(value) != JSON_BOOL) {
        return scene_read_layers(value, out);
    }
    bool ok = json_boolean(value, &hits_all);
    *(uint32_t *)out = hits_all ? UINT32_MAX : 0;
    return ok;
}

// One value, or a list of them. Each is four bytes.
static bool read_keys(const JsonValue *value, JsonReader *read, void *keys, uint32_t *count) {
    if (json_kind(value) != JSON_LIST) {
        *count = 1;
        return read(value, keys);
    }
    *count = json_count(value);
    bool ok = (*count >= 1 && *count <= KEEL_MAX_PARTICLE_KEYS) ||
              JSON_FAIL(value, "must have from 1 to %d values, not %u", KEEL_MAX_PARTICLE_KEYS, *count);
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = read(&item, (char *)keys + item.index * sizeof(uint32_t));
    }
    return ok;
}

static bool read_sizes(const JsonValue *value, void *out) {
    keel_emitter_def *def = out;
    return read_keys(value, json_float, def->sizes, &def->size_count);
}

static bool read_colors(const JsonValue *value, void *out) {
    keel_emitter_def *def = out;
    return read_keys(value, scene_read_tint, def->colors, &def->color_count);
}

static bool read_frames(const JsonValue *value, void *out) {
    bool ok = (json_kind(value) == JSON_LIST && json_count(value) == 2) || JSON_FAIL(value, "must be [columns, rows]");
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = json_whole(&item, (uint32_t *)out + item.index);
    }
    return ok;
}

#define NUMBER(member) JSON_FIELD(keel_emitter_def, member, json_float)
#define VECTOR(member) JSON_FIELD(keel_emitter_def, member, scene_read_vector)
#define ANGLE(member) JSON_FIELD(keel_emitter_def, member, json_degrees)

// A SceneEmitter starts with its definition. A body's own emitters lack the keys that choose a parent.
enum { PARENT_KEY_COUNT = 3 };
static const JsonField fields[] = {
    SCENE_PARENT_FIELDS(SceneEmitter),
    {"preset", .read = NULL},
    JSON_FIELD(keel_emitter_def, name, scene_read_text),
    JSON_FIELD(keel_emitter_def, seed, json_whole),
    JSON_FIELD(keel_emitter_def, position, scene_read_point),
    {"positions", .read = NULL},
    VECTOR(box),
    NUMBER(radius),
    NUMBER(scale),
    NUMBER(rate),
    JSON_FIELD(keel_emitter_def, burst, json_whole),
    NUMBER(burst_interval),
    NUMBER(delay),
    NUMBER(duration),
    JSON_FIELD(keel_emitter_def, prewarm, json_flag),
    JSON_FIELD(keel_emitter_def, one_shot, json_flag),
    JSON_FIELD(keel_emitter_def, lifetime, scene_read_pair),
    JSON_FIELD(keel_emitter_def, direction, scene_read_point),
    ANGLE(spread),
    JSON_FIELD(keel_emitter_def, speed, scene_read_pair),
    VECTOR(velocity),
    NUMBER(inherit_velocity),
    NUMBER(follow),
    NUMBER(gravity_scale),
    VECTOR(acceleration),
    NUMBER(drag),
    VECTOR(wind),
    NUMBER(turbulence),
    NUMBER(turbulence_size),
    NUMBER(taper),
    JSON_FIELD(keel_emitter_def, collides_with, read_collides_with),
    NUMBER(restitution),
    NUMBER(friction),
    JSON_CHOICE(keel_emitter_def, shape, PARTICLE_SHAPE_NAMES),
    JSON_FIELD(keel_emitter_def, picture, read_picture),
    JSON_FIELD(keel_emitter_def, frames, read_frames),
    {"size", .read = read_sizes},
    {"color", .read = read_colors},
    NUMBER(size_variation),
    NUMBER(color_variation),
    NUMBER(aspect),
    NUMBER(stretch),
    ANGLE(tilt),
    ANGLE(spin),
    NUMBER(glow),
    NUMBER(additive),
    {"type", .advice = "the key is \"preset\""},
    {"texture", .advice = "the key is \"picture\""},
    {0},
};

static bool add_emitter(const JsonValue *value, SceneEmitter emitter) {
    keel_emitter_def checked = emitter.def;
    return scene_parent_check(value, emitter.parent, &checked.parent) &&
           (emitter_def_check(&checked) || json_blame(value)) &&
           ARRAY_PUSH(scene_of(value)->scenery->emitters, emitter);
}

bool scene_read_body_emitter(const JsonValue *value, uint32_t body) {
    bool is_free = body == SCENE_NO_BODY;
    SceneEmitter emitter = {
        KEEL_EMITTER_DEFAULTS, {body, SCENE_NO_BODY}, is_free ? "emitters" : "bodies", is_free ? value->index : body};
    keel_emitter_def *def = &emitter.def;
    uint32_t preset = KEEL_PRESET_PLAIN;
    JsonValue member;
    if (!json_expect(value, JSON_OBJECT) ||
        (json_find(value, "preset", &member) && !json_choice(&member, PARTICLE_PRESET_NAMES, &preset)) ||
        !keel_emitter_preset(def, (keel_particle_preset)preset) ||
        !json_fields(value, fields + (is_free ? 0 : PARENT_KEY_COUNT), &emitter)) {
        return false;
    }
    // A level opens with its fires already burning.
    def->prewarm = json_has(value, "prewarm") ? def->prewarm : def->delay == 0 && def->duration == 0;
    if (!json_find(value, "positions", &member)) {
        return add_emitter(value, emitter);
    }
    bool ok = scene_positions_check(value, &member);
    for (JsonValue position = {0}; ok && json_next(&member, &position);) {
        ok = scene_read_point(&position, &def->position) && add_emitter(value, emitter);
    }
    return ok;
}

bool scene_read_emitter(const JsonValue *value, void *out) {
    (void)out;
    return scene_read_body_emitter(value, SCENE_NO_BODY);
}
