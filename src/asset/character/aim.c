// Reads the key "aim": the bone of a weapon that is part of the model, and the way that it points.
#include "asset/character/character_file_internal.h"
#include "asset/model/pose.h"
#include "base/vector.h"

static bool read_bone(const JsonValue *value, void *out) {
    const CharacterFile *character = ((CharacterReader *)json_context(value))->character;
    const char *name = json_text(value);
    return name && (rig_find_bone(character->model, &character->rig, name, out) || JSON_FAIL_AT(value));
}

static bool read_vector(const JsonValue *value, void *out) {
    return json_floats(value, 3, out) &&
           (glms_vec3_norm(vec3_load(out)) < 1e6F || JSON_FAIL(value, "must be shorter than 1000000"));
}

static bool read_direction(const JsonValue *value, void *out) {
    return read_vector(value, out) && (glms_vec3_norm(vec3_load(out)) > 1e-6F || JSON_FAIL(value, "must not be zero"));
}

// The direction of the bone that the aiming pose, or else the idle, sends straight ahead.
static bool measure_direction(const Model *model, Rig *rig) {
    const RigClip *clip = &rig->roles[rig->roles[ROLE_AIM].clip >= 0 ? ROLE_AIM : ROLE_IDLE];
    Transform *locals = NEW(Transform, model->node_count);
    Affine *worlds = NEW(Affine, model->node_count);
    bool ok = locals && worlds;
    if (ok) {
        model_sample(model, clip->clip, clip->start, locals);
        model_compose(model, locals, worlds);
        float(*rows)[4] = worlds[rig->pointer.bone].rows;
        vec3s x = glms_vec3_normalize((vec3s){{rows[0][0], rows[1][0], rows[2][0]}});
        vec3s z = glms_vec3_crossn(x, (vec3s){{rows[0][1], rows[1][1], rows[2][1]}}), y = glms_vec3_cross(z, x);
        vec3s ahead = glms_quat_rotatev(glms_quat_conjugate(quat_load(rig->rotation)), GLMS_ZUP);
        vec3_store(rig->pointer.direction,
                   (vec3s){{glms_vec3_dot(ahead, x), glms_vec3_dot(ahead, y), glms_vec3_dot(ahead, z)}});
    }
    free(locals);
    free(worlds);
    return ok;
}

bool character_read_aim(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"bone", read_bone, offsetof(Pointer, bone), .required = true},
                                       {"position", read_vector, .offset = offsetof(Pointer, origin)},
                                       {"forward", read_direction, .offset = offsetof(Pointer, direction)},
                                       {0}};
    CharacterFile *character = ((CharacterReader *)out)->character;
    Pointer *pointer = &character->rig.pointer;
    return json_fields(value, fields, pointer) &&
           (glms_vec3_norm(vec3_load(pointer->direction)) > 0 || measure_direction(character->model, &character->rig));
}
