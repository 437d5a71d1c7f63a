// Reads a scene's "props", and a body's "model" and "props".
#include "base/hash.h"
#include "base/vector.h"
#include "scene/reader.h"

static bool read_rotation(const JsonValue *value, void *out) {
    return json_kind(value) == JSON_LIST ? scene_read_rotation_3d(value, out) : scene_read_rotation(value, out);
}

bool scene_read_prop_scale(const JsonValue *value, void *out) {
    keel_vec3 *scale = out;
    if (json_kind(value) == JSON_LIST) {
        bool ok = scene_read_point(value, scale);
        scale->z = json_count(value) == 2 ? 1 : scale->z;
        return ok;
    }
    bool ok = json_float(value, &scale->x);
    scale->y = scale->z = scale->x;
    return ok;
}

// A part is false, a tint, or an object with both.
static bool read_part(const JsonValue *value, PartSetting *part) {
    static const JsonField fields[] = {
        JSON_FIELD(PartSetting, visible, json_flag), JSON_FIELD(PartSetting, tint, scene_read_tint), {0}};
    char key[JSON_KEY_SIZE];
    json_key(value, key);
    *part = (PartSetting){text_copy(key), 1, UINT32_MAX};
    return scene_own(value, (char *)part->name) &&
           (json_kind(value) == JSON_BOOL     ? json_flag(value, &part->visible)
            : json_kind(value) == JSON_STRING ? scene_read_tint(value, &part->tint)
                                              : json_fields(value, fields, part));
}

static bool read_parts(const JsonValue *value, void *out) {
    SceneProp *prop = out;
    if (!json_expect_map(value)) {
        return false;
    }
    PartSetting *parts = NEW(PartSetting, json_count(value));
    bool ok = scene_own(value, parts);
    for (JsonValue member = {0}; ok && json_next(value, &member);) {
        ok = read_part(&member, &parts[prop->part_count++]);
    }
    prop->parts = parts;
    return ok;
}

static bool read_morphs(const JsonValue *value, void *out) {
    SceneProp *prop = out;
    if (!json_expect_map(value)) {
        return false;
    }
    MorphSetting *morphs = NEW(MorphSetting, json_count(value));
    bool ok = scene_own(value, morphs);
    for (JsonValue member = {0}; ok && json_next(value, &member);) {
        char key[JSON_KEY_SIZE];
        json_key(&member, key);
        MorphSetting *morph = &morphs[prop->morph_count++];
        morph->name = text_copy(key);
        ok = scene_own(value, (char *)morph->name) &&
             json_in_range(&member, &morph->weight, -LARGEST_MORPH_WEIGHT, LARGEST_MORPH_WEIGHT, "");
    }
    prop->morphs = morphs;
    return ok;
}

static bool read_parameters(const JsonValue *value, void *out) {
    return json_expect(value, JSON_LIST) &&
           (json_count(value) <= KEEL_SHADER_PARAMETERS ||
            JSON_FAIL(value, "a shader takes at most %d numbers, not %u", KEEL_SHADER_PARAMETERS, json_count(value))) &&
           json_floats(value, json_count(value), out);
}

static bool read_shader(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"file", scene_read_file_path, offsetof(keel_prop_def, shader), .required = true},
        {"material", scene_read_text, .offset = offsetof(keel_prop_def, shader_material)},
        JSON_FIELD(keel_prop_def, parameters, read_parameters),
        {0},
    };
    keel_prop_def *def = out;
    return json_kind(value) == JSON_STRING ? scene_read_file_path(value, &def->shader)
                                           : json_fields(value, fields, def);
}

// A SceneProp starts with its definition. What a body's own entry holds lacks the keys that choose a parent.
enum { PARENT_KEY_COUNT = 3 };
static const JsonField prop_fields[] = {
    SCENE_PARENT_FIELDS(SceneProp),
    {"model", scene_read_file_path, offsetof(keel_prop_def, model), .required = true},
    JSON_FIELD(keel_prop_def, name, scene_read_text),
    JSON_FIELD(keel_prop_def, part, scene_read_text),
    {"parts", .read = read_parts},
    {"morphs", .read = read_morphs},
    JSON_FIELD(keel_prop_def, position, scene_read_point),
    {"positions", .read = NULL},
    JSON_FIELD(keel_prop_def, rotation, read_rotation),
    JSON_FIELD(keel_prop_def, scale, scene_read_prop_scale),
    JSON_FIELD(keel_prop_def, tint, scene_read_tint),
    {"shader", .read = read_shader},
    JSON_FIELD(keel_prop_def, visible, json_flag),
    JSON_FIELD(keel_prop_def, shadows, json_flag),
    JSON_FIELD(keel_prop_def, lights, json_flag),
    JSON_FIELD(keel_prop_def, light_scale, json_float),
    JSON_FIELD(keel_prop_def, light_shadows, json_flag),
    {"color", .advice = "the key is \"tint\""},
    {"shape", .advice = "only a body has a shape, and it can have a \"model\" too"},
    {0},
};

static bool check_prop(const JsonValue *value, const SceneProp *prop) {
    keel_prop_def checked = prop->def;
    return scene_parent_check(value, prop->parent, &checked.parent) && (prop_def_check(&checked) || json_blame(value));
}

static bool read_prop(const JsonValue *value, uint32_t body, SceneProp *prop) {
    bool is_free = body == SCENE_NO_BODY;
    *prop = (SceneProp){KEEL_PROP_DEFAULTS,
                        {body, SCENE_NO_BODY},
                        .list = is_free ? "props" : "bodies",
                        .item = is_free ? value->index : body};
    if (!is_free && json_kind(value) == JSON_STRING) {
        return scene_read_file_path(value, &prop->def.model);
    }
    return json_fields(value, prop_fields + (is_free ? 0 : PARENT_KEY_COUNT), prop) && check_prop(value, prop);
}

bool scene_read_body_prop(const JsonValue *value, uint32_t body) {
    SceneScenery *scenery = scene_of(value)->scenery;
    SceneProp prop;
    JsonValue positions;
    if (!read_prop(value, body, &prop)) {
        return false;
    }
    if (json_kind(value) != JSON_OBJECT || !json_find(value, "positions", &positions)) {
        return ARRAY_PUSH(scenery->props, prop);
    }
    bool ok = scene_positions_check(value, &positions);
    for (JsonValue position = {0}; ok && json_next(&positions, &position);) {
        ok = scene_read_point(&position, &prop.def.position) && check_prop(&position, &prop) &&
             ARRAY_PUSH(scenery->props, prop);
    }
    return ok;
}

bool scene_read_prop(const JsonValue *value, void *out) {
    (void)out;
    return scene_read_body_prop(value, SCENE_NO_BODY);
}

bool scene_read_worn_prop(const JsonValue *value, uint32_t body, SceneProp *prop) {
    bool ok = read_prop(value, body, prop);
    prop->def.worn = 1;
    return ok && (json_kind(value) != JSON_OBJECT || !json_has(value, "positions") ||
                  JSON_FAIL(value, "a body wears one model: put copies in its \"props\""));
}

uint64_t scene_prop_fit_digest(const SceneProp *prop) {
    const keel_prop_def *def = &prop->def;
    // A rotation is computed from angles, so its last bits may differ between machines.
    const int64_t turn[] = {lroundf(1e4F * def->rotation.x), lroundf(1e4F * def->rotation.y),
                            lroundf(1e4F * def->rotation.z), lroundf(1e4F * def->rotation.w)};
    uint64_t hash = hash_text(HASH_START, def->part ? def->part : "");
    hash = HASH_VALUE(HASH_VALUE(HASH_VALUE(hash, def->position), def->scale), turn);
    for (uint32_t i = 0; i < prop->part_count; i++) {
        hash = prop->parts[i].visible ? hash : hash_text(hash, prop->parts[i].name);
    }
    return hash;
}

bool scene_fit_shape(const JsonValue *value, const SceneProp *prop, keel_fit fit, keel_shape *shape) {
    const Scene *scene = scene_of(value);
    if (fit == KEEL_FIT_MESH && scene_is_flat(value)) {
        return JSON_FAIL(value, "a mesh needs three dimensions: use \"hull\"");
    }
    SceneShape source = {SCENE_FITTED,
                         .model = (char *)prop->def.model,
                         .is_static_only = fit == KEEL_FIT_MESH,
                         .fit = fit,
                         .fitted_prop = scene->scenery->props.count,
                         .fit_digest = HASH_VALUE(scene_prop_fit_digest(prop), fit)};
    return scene_intern_shape(value, &source, shape);
}
