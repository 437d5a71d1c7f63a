// Reads one of a scene's "joints". The types, and the keys that each accepts, are listed in def/joint_def.h.
#include "scene/reader.h"

#include "def/definitions.h"

#include <string.h>

static const float default_hertz = 2, default_damping = 0.5F;

static bool has_two_anchors(const keel_joint_def *def) {
    return JOINT_DEF_TYPES[def->type].keys & JOINT_KEY_ANCHOR_B;
}

// Files give an angular joint's limits and target in degrees.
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
    bool has_spring = is_spring || def->type == KEEL_JOINT_WHEEL;
    def->spring_hertz = has_spring ? default_hertz : 0;
    def->spring_damping = has_spring ? default_damping : 0;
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
    def->lower = -KEEL_NO_LIMIT, def->upper = KEEL_NO_LIMIT;
    if (json_kind(value) == JSON_NULL) {
        return true;
    }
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
    if (def->spring_hertz == 0) {
        def->spring_hertz = default_hertz;
        def->spring_damping = default_damping;
    }
    return json_fields(value, fields, def);
}

static bool read_speed(const JsonValue *value, void *out) {
    keel_joint_def *def = out;
    return (def->type == KEEL_JOINT_WHEEL ? json_degrees : coordinate_reader(def))(value, &def->motor_speed);
}

// A change may leave out the force of a motor that has one.
static bool read_motor(const JsonValue *value, void *out) {
    const keel_joint_def *def = out;
    const JsonField fields[] = {
        {"speed", .read = read_speed},
        {"force", json_float, offsetof(keel_joint_def, motor_force), .required = def->motor_force == 0},
        JSON_FIELD(keel_joint_def, servo, json_flag),
        {0},
    };
    return json_fields(value, fields, out);
}

static bool read_target(const JsonValue *value, void *out) {
    keel_joint_def *def = out;
    return coordinate_reader(def)(value, &def->target);
}

// An angle, or an object with the angle and how fast and hard the wheel turns to it.
static bool read_steering(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        {"angle", json_degrees, .offset = offsetof(keel_joint_def, steering)},
        {"speed", json_degrees, .offset = offsetof(keel_joint_def, steering_speed)},
        {"force", json_float, .offset = offsetof(keel_joint_def, steering_force)},
        {0},
    };
    keel_joint_def *def = out;
    return json_kind(value) == JSON_OBJECT ? json_fields(value, fields, def) : json_degrees(value, &def->steering);
}

static bool read_frame(const JsonValue *value, void *out) {
    static const JsonField fields[] = {
        JSON_FIELD(keel_joint_frame, position, scene_read_vector),
        JSON_FIELD(keel_joint_frame, rotation, scene_read_rotation),
        {0},
    };
    return json_fields(value, fields, out);
}

static bool read_frames(const JsonValue *value, void *out) {
    keel_joint_def *def = out;
    def->has_frames = true;
    bool ok = (json_kind(value) == JSON_LIST && json_count(value) == 2) ||
              JSON_FAIL(value, "must be a list of two frames, one for each of the bodies");
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = read_frame(&item, item.index ? &def->frame_b : &def->frame_a);
    }
    return ok;
}

// The keys that may change in play. A SceneJoint and a SceneJointChange start with a keel_joint_def, so offsets into it
// work for both.
#define SETTING_FIELDS                                                                                                 \
    JSON_FIELD(keel_joint_def, length, read_length), {"limits", .read = read_limits},                                  \
        JSON_FIELD(keel_joint_def, cone, json_degrees), {"spring", .read = read_spring},                               \
        {"motor", .read = read_motor}, {"target", .read = read_target},                                                \
        JSON_FIELD(keel_joint_def, target_rotation, scene_read_rotation),                                              \
        JSON_FIELD(keel_joint_def, brake, json_float), {"steering", .read = read_steering},                            \
        JSON_FIELD(keel_joint_def, break_force, json_float), JSON_FIELD(keel_joint_def, break_torque, json_float),     \
        JSON_FIELD(keel_joint_def, collide, json_flag)

static const JsonField joint_fields[] = {
    {"name", .read = read_name},
    {"type", read_type, .required = true},
    {"bodies", read_bodies, .required = true},
    JSON_FIELD(keel_joint_def, anchor, scene_read_vector),
    JSON_FIELD(keel_joint_def, anchor_b, scene_read_vector),
    {"frames", .read = read_frames},
    JSON_FIELD(keel_joint_def, axis, scene_read_vector),
    JSON_FIELD(keel_joint_def, axle, scene_read_vector),
    SETTING_FIELDS,
    {"changes", .read = NULL},
    {0},
};

static const JsonField change_fields[] = {
    {"at", scene_read_time, offsetof(SceneJointChange, at), .required = true},
    SETTING_FIELDS,
    {0},
};

static void warn_of_ignored_keys(const JsonValue *value, const keel_joint_def *def) {
    static const struct {
        const char *name;
        uint32_t bit;
    } keys[] = {
        {"anchor_b", JOINT_KEY_ANCHOR_B}, {"length", JOINT_KEY_LENGTH}, {"axis", JOINT_KEY_AXIS},
        {"cone", JOINT_KEY_CONE},         {"limits", JOINT_KEY_LIMITS}, {"motor", JOINT_KEY_MOTOR},
        {"brake", JOINT_KEY_MOTOR},       {"target", JOINT_KEY_TARGET}, {"target_rotation", JOINT_KEY_TARGET_ROTATION},
        {"axle", JOINT_KEY_WHEEL},        {"steering", JOINT_KEY_WHEEL}};
    uint32_t accepted = JOINT_DEF_TYPES[def->type].keys & ~(scene_is_flat(value) ? (uint32_t)JOINT_KEY_WHEEL : 0);
    JsonValue member;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!(accepted & keys[i].bit) && json_find(value, keys[i].name, &member)) {
            json_warn(&member, "this type of joint has no \"%s\"; it is ignored", keys[i].name);
        }
    }
    if (def->has_frames && (json_find(value, "anchor", &member) || json_find(value, "anchor_b", &member))) {
        json_warn(&member, "a joint with \"frames\" has its anchors there; this is ignored");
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
                    {"motor_force:", "force:"},
                    {"steering_speed:", "steering: its speed"},
                    {"steering_force:", "steering: its force"},
                    {"frame_a:", "frames: the first:"},
                    {"frame_b:", "frames: the second:"}};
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
    for (int end = 0; end < 2 && has_two_anchors(&joint->def) && !joint->def.has_frames; end++) {
        if (joint->bodies[end] == SCENE_NO_BODY && !json_has(value, keys[end])) {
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
    keel_joint_frame of_body = joint->def.frame_a;
    joint->def.frame_a = joint->def.frame_b;
    joint->def.frame_b = of_body;
    if (has_two_anchors(&joint->def)) {
        keel_vec3 on_body = joint->def.anchor;
        joint->def.anchor = joint->def.anchor_b;
        joint->def.anchor_b = on_body;
    }
}

// Each change starts from the settings before it.
static bool read_changes(const JsonValue *list, SceneJoint *joint) {
    if (!json_expect(list, JSON_LIST)) {
        return false;
    }
    joint->changes = NEW(SceneJointChange, json_count(list) + 1);
    SceneJointChange change = {joint->def, 0};
    bool ok = scene_own(list, joint->changes);
    for (JsonValue item = {0}; ok && json_next(list, &item);) {
        double earliest = change.at;
        ok = json_fields(&item, change_fields, &change) &&
             (((change.at >= earliest || FAIL("at: must not be before the change above it, at %g", earliest)) &&
               joint_def_check(&change.def)) ||
              locate_error(&item));
        if (ok) {
            warn_of_ignored_keys(&item, &change.def);
            joint->changes[joint->change_count++] = change;
        }
    }
    return ok;
}

bool scene_read_joint(const JsonValue *value, void *out) {
    SceneJoint *joint = out;
    joint->def = KEEL_JOINT_DEFAULTS;
    if (!json_fields(value, joint_fields, joint) || !(joint_def_check(&joint->def) || locate_error(value)) ||
        !check_world_anchor(value, joint)) {
        return false;
    }
    warn_of_ignored_keys(value, &joint->def);
    put_world_first(joint);
    JsonValue changes;
    return !json_find(value, "changes", &changes) || read_changes(&changes, joint);
}
