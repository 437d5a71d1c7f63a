// Reads a body's "pushes": scripted impulses and forces.
#include "scene/reader.h"

#include "def/definitions.h"

#include <math.h>

static const JsonField push_fields[] = {
    {"at", scene_read_time, offsetof(ScenePush, at), .required = true},
    JSON_FIELD(ScenePush, until, scene_read_time),
    JSON_FIELD(ScenePush, impulse, scene_read_vector),
    JSON_FIELD(ScenePush, angular_impulse, scene_read_angular_vector),
    JSON_FIELD(ScenePush, force, scene_read_vector),
    JSON_FIELD(ScenePush, torque, scene_read_angular_vector),
    JSON_FIELD(ScenePush, point, scene_read_vector),
    {0},
};

static bool push_check(const ScenePush *push) {
    return (push->has_impulse || push->has_force ||
            FAIL("needs one of the keys \"impulse\", \"angular_impulse\", \"force\" or \"torque\"")) &&
           (push->has_force || isinf(push->until) || FAIL("until: an impulse acts once; use \"force\" to go on")) &&
           (push->until > push->at || FAIL("until: must be after \"at\", which is %g", push->at)) &&
           strength_check("impulse", push->impulse) && strength_check("angular_impulse", push->angular_impulse) &&
           strength_check("force", push->force) && strength_check("torque", push->torque) &&
           vector_check("point", push->point);
}

static bool read_push(const JsonValue *value, ScenePush *push) {
    push->has_point = json_has(value, "point");
    push->has_impulse = json_has(value, "impulse") || json_has(value, "angular_impulse");
    push->has_force = json_has(value, "force") || json_has(value, "torque");
    return json_fields(value, push_fields, push) && (push_check(push) || json_blame(value));
}

bool scene_read_pushes(const JsonValue *list, uint32_t body) {
    SceneReader *reader = json_context(list);
    bool ok = json_expect(list, JSON_LIST);
    for (JsonValue item = {0}; ok && json_next(list, &item);) {
        ScenePush push = {.body = body, .until = INFINITY};
        ok = read_push(&item, &push) && SCENE_APPEND(reader, pushes, push_count, push);
    }
    return ok;
}
