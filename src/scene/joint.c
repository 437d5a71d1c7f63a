// Reads one of a scene's "joints". The types, and the keys that each accepts, are listed in def/joint_def.h.
#include "scene/reader.h"

#include "def/definitions.h"

#include <string.h>

static const float default_hertz = 2, default_damping = 0.5F;

static bool has_two_anchors(const keel_joint_def *def) {
    return JOINT_DEF_TYPES[def->type].keys & JOINT_KEY_ANCHOR_B;
}

// Files give an angular joint's limits and speed in degrees.
static JsonReader *coordinate_reader(const keel_joint_def *def) {
    return JOINT_DEF_TYPES[def->type].is_angular ? json_degrees : json_float;
}

static bool read_name(const JsonValue *value, void *out) {
    const SceneReader *reader = json_context(value);
    keel_joint_def *def = out;
    return scene_read_name(value, reader->joint_names, def, &def->name);
}

// Besides the types' names, "spring" is short for a distance joint with the default spring.
static bool read_type(const JsonValue *value, void *out) {
    enum { SPRING = JOINT_DEF_TYPE_END };
    const char *names[SPRING + 2] = {[SPRING] = "spring"};
    for (int type = 1; type < JOINT_DEF_TYPE_END; type++) {
        names[type] = JOINT_DEF_TYPES[type].name;
    }
    keel_joint_def *def = out;
    uint32_t choice = 0;
    if (!json_choice(value, names + 1, &choice)) {
        return false;
    }
    bool is_spring = choice + 1 == SPRING;
    def->type = is_spring ? KEEL_DISTANCE : (keel_joint_type)(choice + 1);
    def->spring_hertz = is_spring ? default_hertz : 0;
    def->spring_damping = is_spring ? default_damping : 0;
    return true;
}

static bool is_dynamic(const Scene *scene, uint32_t body) {
    return body != SCENE_NO_BODY && scene->bodies[body].type == KEEL_DYNAMIC;
}

static void default_anchors(const Scene *scene, SceneJoint *joint) {
    uint32_t a = joint->bodies[0], b = joint->bodies[1];
    keel_vec3 on_a = scene->bodies[a == SCENE_NO_BODY ? b : a].position;
    keel_vec3 on_b = scene->bodies[b == SCENE_NO_BODY ? a : b].position;
    joint->def.anchor = has_two_anchors(&joint->def) ? on_a : on_b;
    joint->def.anchor_b = on_b;
}

static bool read_bodies(const JsonValue *value, void *out) {
    SceneJoint *joint = out;
    const Scene *scene = scene_of(value);
    bool ok = (json_kind(value) == JSON_LIST && json_count(value) == 2) ||
              JSON_FAIL(value, "must be a list of two bodies' names, of which one may be null for the world");
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = scene_read_body_name(&item, &joint->bodies[item.index]);
    }
    ok = ok &&
         (is_dynamic(scene, joint->bodies[0]) || is_dynamic(scene, joint->bodies[1]) ||
          JSON_FAIL(value, "one of a joint's bodies must be dynamic")) &&
         (joint->bodies[0] != joint->bodies[1] || JSON_FAIL(value, "a body cannot be joined to itself"));
    if (ok) {
        default_anchors(scene, joint);
    }
    return ok;
}

static bool read_length(const JsonValue *value, void *out) {
    return json_float(value, out) && (*(float *)out >= 0 || JSON_FAIL(value, "must be 0 or more metres"));
}

static bool read_limits(const JsonValue *value, void *out) {
    keel_joint_def *def = out;
    JsonReader *read = coordinate_reader(def);
    bool ok = (json_kind(value) == JSON_LIST && json_count(value) == 2) ||
              JSON_FAIL(value, "must be a list of 2 numbers, [lower, upper]");
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = json_kind(&item) == JSON_NULL || read(&item, item.index ? &def->upper : &def->lower);
    }
    return ok;
}

static bool read_spring(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"hertz", json_float, .offset = offsetof(keel_joint_def, spring_hertz)},
        {"damping", json_float, .offset = offsetof(keel_joint_def, spring_damping)},
        {0},
    };
    keel_joint_def *def = out;
    def->spring_hertz = default_hertz;
    def->spring_damping = default_damping;
    return json_fields(value, fields, def);
}

static bool read_speed(const JsonValue *value, void *out) {
    keel_joint_def *def = out;
    return coordinate_reader(def)(value, &def->motor_speed);
}

static bool read_motor(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"speed", .read = read_speed},
        {"force", json_float, offsetof(keel_joint_def, motor_force), .required = true},
        {0},
    };
    return json_fields(value, fields, out);
}

// A SceneJoint starts with its keel_joint_def, so offsets into either work.
static const JsonField joint_fields[] = {
    {"name", .read = read_name},
    {"type", read_type, .required = true},
    {"bodies", read_bodies, .required = true},
    JSON_FIELD(keel_joint_def, anchor, scene_read_vector),
    JSON_FIELD(keel_joint_def, anchor_b, scene_read_vector),
    JSON_FIELD(keel_joint_def, axis, scene_read_vector),
    JSON_FIELD(keel_joint_def, length, read_length),
    {"limits", .read = read_limits},
    JSON_FIELD(keel_joint_def, cone, json_degrees),
    {"spring", .read = read_spring},
    {"motor", .read = read_motor},
    JSON_FIELD(keel_joint_def, break_force, json_float),
    JSON_FIELD(keel_joint_def, break_torque, json_float),
    JSON_FIELD(keel_joint_def, collide, json_flag),
    {0},
};

static void warn_of_ignored_keys(const JsonValue *value, keel_joint_type type) {
    static const struct {
        const char *name;
        uint32_t bit;
    } keys[] = {{"anchor_b", JOINT_KEY_ANCHOR_B}, {"length", JOINT_KEY_LENGTH}, {"axis", JOINT_KEY_AXIS},
                {"cone", JOINT_KEY_CONE},         {"limits", JOINT_KEY_LIMITS}, {"motor", JOINT_KEY_MOTOR}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        JsonValue member;
        if (!(JOINT_DEF_TYPES[type].keys & keys[i].bit) && json_find(value, keys[i].name, &member)) {
            json_warn(&member, "this type of joint has no \"%s\"; it is ignored", keys[i].name);
        }
    }
}

// joint_def_check's errors start with a field's name. Where the file's key differs, this substitutes it.
static bool locate_error(const JsonValue *value) {
    static const struct {
        const char *field, *key;
    } prefixes[] = {{"lower:", "limits: the lower one"},
                    {"upper: must", "limits: the upper one must"},
                    {"upper:", "limits:"},
                    {"spring_hertz:", "hertz:"},
                    {"spring_damping:", "damping:"},
                    {"motor_speed:", "speed:"},
                    {"motor_force:", "force:"}};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        size_t length = strlen(prefixes[i].field);
        if (strncmp(keel_last_error(), prefixes[i].field, length) == 0) {
            error_set("%s%s", prefixes[i].key, keel_last_error() + length);
        }
    }
    return json_blame(value);
}

static bool check_world_anchor(const JsonValue *value, const SceneJoint *joint) {
    static const char *const keys[] = {"anchor", "anchor_b"};
    for (int end = 0; end < 2 && has_two_anchors(&joint->def); end++) {
        JsonValue member;
        if (joint->bodies[end] == SCENE_NO_BODY && !json_find(value, keys[end], &member)) {
            return JSON_FAIL(value, "needs the key \"%s\", for its end in the world", keys[end]);
        }
    }
    return true;
}

// Limits and motors measure b's motion relative to a. With the world as a, that is the one body's own motion.
static void put_world_first(SceneJoint *joint) {
    if (joint->bodies[1] != SCENE_NO_BODY) {
        return;
    }
    joint->bodies[1] = joint->bodies[0];
    joint->bodies[0] = SCENE_NO_BODY;
    if (has_two_anchors(&joint->def)) {
        keel_vec3 on_body = joint->def.anchor;
        joint->def.anchor = joint->def.anchor_b;
        joint->def.anchor_b = on_body;
    }
}

bool scene_read_joint(const JsonValue *value, void *out) {
    SceneJoint *joint = out;
    joint->def = KEEL_JOINT_DEFAULTS;
    if (!json_fields(value, joint_fields, joint) || !(joint_def_check(&joint->def) || locate_error(value)) ||
        !check_world_anchor(value, joint)) {
        return false;
    }
    warn_of_ignored_keys(value, joint->def.type);
    put_world_first(joint);
    return true;
}
