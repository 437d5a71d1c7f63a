// Reads one of a scene's "bodies".
#include "scene/reader.h"

#include "def/definitions.h"

#include <math.h>

typedef struct BodyEntry {
    keel_body_def def; // first, so that the key table can use offsets into keel_body_def
    SceneLifetime life;
    SceneProp worn;  // if it has a model
    bool has_riders; // props, lights or emitters
} BodyEntry;

static const char *const TYPES[] = {
    [KEEL_DYNAMIC] = "dynamic", [KEEL_STATIC] = "static", [KEEL_KINEMATIC] = "kinematic", NULL};
static const char *const LOOKS[] = {"auto", "plain", "wood", "stone", "land", "glow", NULL};

static bool read_locks(const JsonValue *list, void *out) {
    static const char *const names[] = {"x", "y", "z", "rotation_x", "rotation_y", "rotation_z", NULL};
    bool ok = json_expect(list, JSON_LIST);
    *(uint32_t *)out = 0;
    for (JsonValue item = {0}; ok && json_next(list, &item);) {
        uint32_t bit = 0;
        ok = json_choice(&item, names, &bit);
        *(uint32_t *)out |= 1U << bit;
    }
    return ok;
}

static bool read_centre_of_mass(const JsonValue *value, void *out) {
    keel_body_def *def = out;
    def->has_centre_of_mass = 1;
    return scene_read_vector(value, &def->centre_of_mass);
}

static bool read_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    BodyEntry *entry = out;
    return scene_read_name(value, reader->body_names, &reader->scene->bodies[entry->life.body], &entry->def.name);
}

static bool check_can_move(const JsonValue *value, const keel_body_def *def) {
    const SceneShape *source = scene_shape_source(scene_of(value), &def->shape);
    return !source || !source->is_static_only || def->type == KEEL_STATIC ||
           JSON_FAIL(value, "a mesh, height field or chain cannot move: add \"type\": \"static\", or use a hull");
}

static bool read_model(const JsonValue *value, void *out) {
    BodyEntry *entry = out;
    return scene_read_worn_prop(value, entry->life.body, &entry->worn);
}

static bool read_shape(const JsonValue *value, void *out) {
    static const char *const fits[] = {[KEEL_FIT_BOX] = "box",
                                       [KEEL_FIT_HULL] = "hull",
                                       [KEEL_FIT_MESH] = "mesh",
                                       [KEEL_FIT_COMPOUND] = "compound",
                                       NULL};
    BodyEntry *entry = out;
    keel_body_def *def = &entry->def;
    if (json_kind(value) != JSON_STRING) {
        return scene_read_shape(value, &def->shape) && check_can_move(value, def);
    }
    if (!entry->worn.def.model && !scene_read_shape(value, &def->shape)) {
        char *refusal = text_copy(keel_last_error());
        error_set("%s. A name alone needs the body to have a \"model\"", refusal ? refusal : "");
        free(refusal);
        return false;
    }
    uint32_t fit;
    return json_choice(value, fits, &fit) && scene_fit_shape(value, &entry->worn, (keel_fit)fit, &def->shape) &&
           check_can_move(value, def);
}

static bool read_water(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"density", json_float, .offset = offsetof(keel_body_def, water_density)},
        {"drag", json_float, .offset = offsetof(keel_body_def, water_drag)},
        {"flow", scene_read_vector, .offset = offsetof(keel_body_def, water_flow)},
        {0},
    };
    keel_body_def *def = out;
    if (def->type != KEEL_STATIC || def->shape.kind != SHAPE_DEF_BOX) {
        return JSON_FAIL(value, "water must be a box with \"type\": \"static\"");
    }
    def->water_density = 1000;
    return json_fields(value, fields, def) &&
           ((range_check("density", def->water_density, 1e-6F, 1e9F) &&
             range_check("drag", def->water_drag, 0, LARGEST_VALUE) && vector_check("flow", def->water_flow)) ||
            json_blame(value));
}

static bool read_removal(const JsonValue *value, void *out) {
    SceneLifetime *life = out;
    return scene_read_time(value, &life->remove_at) &&
           (life->remove_at > life->add_at ||
            JSON_FAIL(value, "must be after the body is added, at %g seconds", life->add_at));
}

static bool read_pushes(const JsonValue *value, void *out) {
    const BodyEntry *entry = out;
    if (entry->def.type != KEEL_DYNAMIC && json_count(value) > 0) {
        json_warn(value, "only a dynamic body can be pushed; these are ignored");
        return true;
    }
    return scene_read_pushes(value, entry->life.body);
}

static bool read_surface(const JsonValue *value, void *out) {
    return scene_read_surface(value, ((const BodyEntry *)out)->life.body);
}

static bool read_path(const JsonValue *value, void *out) {
    const BodyEntry *entry = out;
    return scene_read_path(value, entry->life.body, &entry->def);
}

// A sprite hides the body's shape, unless the body has a colour.
static bool read_sprite(const JsonValue *value, void *out) {
    BodyEntry *entry = out;
    entry->def.color = entry->def.color ? entry->def.color : KEEL_INVISIBLE;
    return entry->life.add_at == 0 ? scene_read_body_sprite(value, entry->life.body)
                                   : JSON_FAIL(value, "a body that has \"add_at\" cannot have a sprite");
}

// They are read last, since the body's model must be the first of its props.
static bool note_riders(const JsonValue *value, void *out) {
    *(bool *)out = true;
    return json_expect(value, JSON_LIST);
}

static bool read_visible(const JsonValue *value, void *out) {
    bool is_visible = true, ok = json_boolean(value, &is_visible);
    uint32_t *color = out;
    *color = !is_visible ? KEEL_INVISIBLE : *color == KEEL_INVISIBLE ? 0 : *color;
    return ok;
}

// The keys that may change in play, besides the type and the shape. A BodyEntry and a SceneBodyChange start with a
// keel_body_def, so offsets into it work for both.
#define SETTING_FIELDS                                                                                                 \
    JSON_FIELD(keel_body_def, density, json_float), JSON_FIELD(keel_body_def, mass, json_float),                       \
        {"centre_of_mass", .read = read_centre_of_mass},                                                               \
        JSON_FIELD(keel_body_def, inertia, scene_read_angular_vector),                                                 \
        JSON_FIELD(keel_body_def, inertia_rotation, scene_read_rotation),                                              \
        JSON_FIELD(keel_body_def, friction, json_float), JSON_FIELD(keel_body_def, restitution, json_float),           \
        JSON_FIELD(keel_body_def, rolling_resistance, json_float),                                                     \
        JSON_FIELD(keel_body_def, surface_velocity, scene_read_vector),                                                \
        JSON_FIELD(keel_body_def, linear_damping, json_float), JSON_FIELD(keel_body_def, angular_damping, json_float), \
        JSON_FIELD(keel_body_def, gravity_scale, json_float), JSON_FIELD(keel_body_def, locks, read_locks),            \
        JSON_FIELD(keel_body_def, group, json_whole), JSON_FIELD(keel_body_def, layers, scene_read_own_layers),        \
        JSON_FIELD(keel_body_def, collides_with, scene_read_layers)

static const char IN_THE_MODEL[] =
    "it goes inside a body's \"model\", as in \"model\": {\"model\": \"rock.glb\", \"scale\": 2}";

static const JsonField body_fields[] = {
    {"name", .read = read_name},
    JSON_CHOICE(keel_body_def, type, TYPES),
    {"model", .read = read_model},
    {"shape", read_shape, .required = true},
    JSON_FIELD(keel_body_def, position, scene_read_vector),
    JSON_FIELD(keel_body_def, rotation, scene_read_rotation),
    JSON_FIELD(keel_body_def, velocity, scene_read_vector),
    JSON_FIELD(keel_body_def, angular_velocity, scene_read_angular_velocity),
    SETTING_FIELDS,
    JSON_FIELD(keel_body_def, color, json_color),
    JSON_CHOICE(keel_body_def, look, LOOKS),
    JSON_FIELD(keel_body_def, lock_rotation, json_flag),
    JSON_FIELD(keel_body_def, sensor, json_flag),
    JSON_FIELD(keel_body_def, events, json_flag),
    {"water", .read = read_water},
    {"add_at", scene_read_time, .offset = offsetof(BodyEntry, life.add_at)},
    {"remove_at", read_removal, .offset = offsetof(BodyEntry, life)},
    {"pushes", .read = read_pushes},
    {"changes", .read = NULL},
    {"surface", .read = read_surface},
    {"path", .read = read_path},
    {"sprite", .read = read_sprite},
    {"props", note_riders, .offset = offsetof(BodyEntry, has_riders)},
    {"lights", note_riders, .offset = offsetof(BodyEntry, has_riders)},
    {"emitters", note_riders, .offset = offsetof(BodyEntry, has_riders)},
    {"visible", read_visible, .offset = offsetof(keel_body_def, color)},
    {"scale", .advice = IN_THE_MODEL},
    {"part", .advice = IN_THE_MODEL},
    {"parts", .advice = IN_THE_MODEL},
    {"tint", .advice = IN_THE_MODEL},
    {"shader", .advice = IN_THE_MODEL},
    {0},
};

// A placeholder shape is validated when the world builds it, so a sphere stands in for it here.
static bool check_body(const JsonValue *value, keel_body_def def) {
    def.shape = def.shape.kind == SCENE_SHAPE_SOURCE ? keel_sphere(1) : def.shape;
    return body_def_check(&def, scene_of(value)->dimensions) || json_blame(value);
}

// A position or a rotation that is left out is the last target's, or else the body's first.
static bool read_target(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        JSON_FIELD(keel_body_def, position, scene_read_vector),
        JSON_FIELD(keel_body_def, rotation, scene_read_rotation),
        JSON_FIELD(SceneBodyChange, seconds, json_float),
        {0},
    };
    SceneBodyChange *change = out;
    if (change->def.type != KEEL_KINEMATIC) {
        return JSON_FAIL(value, "only a body with \"type\": \"kinematic\" can move to a target");
    }
    change->seconds = 0;
    return json_fields(value, fields, change) &&
           (range_check("seconds", change->seconds, 0, LARGEST_VALUE) || json_blame(value));
}

static const JsonField change_fields[] = {
    {"at", scene_read_time, offsetof(SceneBodyChange, at), .required = true},
    JSON_CHOICE(keel_body_def, type, TYPES),
    JSON_FIELD(keel_body_def, shape, scene_read_shape),
    SETTING_FIELDS,
    {"move_to", .read = read_target},
    {0},
};

static uint32_t changed_keys(const JsonValue *value) {
    static const struct {
        const char *name;
        uint32_t bit;
    } keys[] = {{"type", CHANGE_TYPE},
                {"shape", CHANGE_SHAPE},
                {"density", CHANGE_MASS},
                {"mass", CHANGE_MASS},
                {"centre_of_mass", CHANGE_CENTRE},
                {"inertia", CHANGE_INERTIA},
                {"inertia_rotation", CHANGE_INERTIA},
                {"locks", CHANGE_LOCKS},
                {"linear_damping", CHANGE_DAMPING},
                {"angular_damping", CHANGE_DAMPING},
                {"gravity_scale", CHANGE_GRAVITY},
                {"friction", CHANGE_FRICTION},
                {"restitution", CHANGE_RESTITUTION},
                {"rolling_resistance", CHANGE_ROLLING},
                {"surface_velocity", CHANGE_SURFACE},
                {"group", CHANGE_GROUP},
                {"layers", CHANGE_LAYERS},
                {"collides_with", CHANGE_LAYERS},
                {"move_to", CHANGE_TARGET}};
    uint32_t found = 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        found |= json_has(value, keys[i].name) ? keys[i].bit : 0;
    }
    return found;
}

// Each change starts from the settings before it.
static bool read_changes(const JsonValue *list, const BodyEntry *entry) {
    SceneReader *reader = json_context(list);
    SceneBodyChange change = {entry->def, .body = entry->life.body};
    bool ok = json_expect(list, JSON_LIST);
    for (JsonValue item = {0}; ok && json_next(list, &item);) {
        double before = change.at;
        change.def.mass = json_has(&item, "density") ? 0 : change.def.mass;
        ok = json_fields(&item, change_fields, &change) &&
             (change.at >= before || JSON_FAIL(&item, "at: must not be before the change above it, at %g", before)) &&
             check_can_move(&item, &change.def) && check_body(&item, change.def);
        change.keys = ok ? changed_keys(&item) : 0;
        ok = ok && SCENE_APPEND(reader, body_changes, body_change_count, change);
    }
    return ok;
}

static bool read_riders(const JsonValue *value, const char *key, bool (*read)(const JsonValue *, uint32_t)) {
    JsonValue list;
    if (!json_find(value, key, &list)) {
        return true;
    }
    bool ok = true;
    for (JsonValue item = {0}; ok && json_next(&list, &item);) {
        ok = read(&item, value->index);
    }
    return ok;
}

// A body's colour tints the model that it wears, and its "visible" hides that too.
static bool add_scenery(const JsonValue *value, const BodyEntry *entry) {
    SceneProp worn = entry->worn;
    bool is_hidden = entry->def.color == KEEL_INVISIBLE;
    worn.def.visible &= !is_hidden;
    worn.def.tint = entry->def.color && !is_hidden && worn.def.tint == UINT32_MAX ? entry->def.color : worn.def.tint;
    return (!worn.def.model || ARRAY_PUSH(scene_of(value)->scenery->props, worn)) &&
           (!entry->has_riders ||
            (read_riders(value, "props", scene_read_body_prop) && read_riders(value, "lights", scene_read_body_light) &&
             read_riders(value, "emitters", scene_read_body_emitter)));
}

bool scene_read_body(const JsonValue *value, void *out) {
    BodyEntry entry = {KEEL_BODY_DEFAULTS, .life = {.body = value->index, .remove_at = INFINITY}};
    bool ok = json_fields(value, body_fields, &entry);
    *(keel_body_def *)out = entry.def;
    if (!ok && entry.worn.def.model && !json_has(value, "shape")) {
        return JSON_FAIL(value, "needs the key \"shape\": \"box\", \"hull\" or \"mesh\" fits its model. What never "
                                "collides goes in \"props\"");
    }
    SceneReader *reader = json_context(value);
    bool is_permanent = entry.life.add_at == 0 && isinf(entry.life.remove_at);
    JsonValue changes;
    return ok && check_body(value, entry.def) && add_scenery(value, &entry) &&
           (!json_find(value, "changes", &changes) || read_changes(&changes, &entry)) &&
           (is_permanent || SCENE_APPEND(reader, lives, life_count, entry.life));
}
