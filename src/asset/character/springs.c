// Reads the keys "springs" and "spring_colliders". They are in metres and in the character's axes, and become the
// model's own units and its nodes' own spaces.
#include "asset/character/character_file_internal.h"
#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "base/vector.h"

#include <string.h>

typedef struct SpringReader {
    Model *model;
    const Rig *rig;
    float units; // of the model, in a metre
    Affine *worlds;
    JsonValue colliders; // the file's list, if it has one
    uint32_t first_collider;
} SpringReader;

// What the key tables fill. A bone is a node plus 1, or 0 if the key is missing.
typedef struct Entry {
    SpringReader *reader;
    uint32_t bone, to, center;
    float offset[3], to_offset[3], tail[3];
    float radius, hertz, damping, gravity, drag, limit;
    bool has_tail;
    uint32_t first_link;
} Entry;

static bool read_bone(const JsonValue *value, void *out) {
    const CharacterFile *character = ((CharacterReader *)json_context(value))->character;
    const char *name = json_text(value);
    int32_t node = -1;
    bool ok = name && (rig_find_bone(character->model, &character->rig, name, &node) || JSON_FAIL_AT(value));
    *(uint32_t *)out = (uint32_t)(node + 1);
    return ok;
}

static bool read_offset(const JsonValue *value, void *out) {
    return json_floats(value, 3, out) &&
           (glms_vec3_norm(vec3_load(out)) <= 1000 || JSON_FAIL(value, "must be at most 1000 metres long"));
}

static vec3s origin_of(const SpringReader *reader, uint32_t node) {
    float(*rows)[4] = reader->worlds[node].rows;
    return (vec3s){{rows[0][3], rows[1][3], rows[2][3]}};
}

// From the model's space to a node's own. Zero for a node with no size.
static vec3s in_node(const SpringReader *reader, uint32_t node, vec3s v) {
    float(*rows)[4] = reader->worlds[node].rows;
    mat3s axes = glms_mat3_transpose((mat3s){.col = {vec3_load(rows[0]), vec3_load(rows[1]), vec3_load(rows[2])}});
    vec3s own = glms_mat3_mulv(glms_mat3_inv(axes), v);
    return isfinite(glms_vec3_norm2(own)) ? own : GLMS_VEC3_ZERO;
}

// From metres along the character's left, up and forward.
static vec3s in_model(const SpringReader *reader, const float metres[3]) {
    return glms_quat_rotatev(glms_quat_conjugate(quat_load(reader->rig->rotation)),
                             glms_vec3_scale(vec3_load(metres), reader->units));
}

static bool read_name(const JsonValue *value, void *out) {
    (void)out;
    return json_expect(value, JSON_STRING);
}

static bool read_collider(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"name", .read = read_name},
                                       {"bone", read_bone, offsetof(Entry, bone), .required = true},
                                       {"radius", .offset = offsetof(Entry, radius), .required = true, .high = 1000},
                                       JSON_FIELD(Entry, to, read_bone),
                                       JSON_FIELD(Entry, offset, read_offset),
                                       JSON_FIELD(Entry, to_offset, read_offset),
                                       {0}};
    SpringReader *reader = out;
    Entry entry = {.reader = reader};
    if (!json_fields(value, fields, &entry)) {
        return false;
    }
    ModelCollider collider = {{entry.bone - 1, (entry.to ? entry.to : entry.bone) - 1},
                              .radius = entry.radius * reader->units};
    const float *offsets[] = {entry.offset, json_has(value, "to_offset") ? entry.to_offset : entry.offset};
    for (int end = 0; end < 2; end++) {
        vec3_store(collider.ends[end], in_node(reader, collider.nodes[end], in_model(reader, offsets[end])));
    }
    return ARRAY_PUSH(reader->model->springs.colliders, collider);
}

// Several colliders may share a name, as a group.
static bool link_named(const JsonValue *value, void *out) {
    const SpringReader *reader = out;
    ModelSprings *springs = &reader->model->springs;
    uint32_t before = springs->links.count;
    char *wanted = NULL;
    bool ok = json_string(value, &wanted);
    for (JsonValue item = {0}, name; ok && reader->colliders.file && json_next(&reader->colliders, &item);) {
        const char *text = json_find(&item, "name", &name) ? json_text(&name) : NULL;
        ok = !text || strcmp(text, wanted) != 0 || ARRAY_PUSH(springs->links, reader->first_collider + item.index);
    }
    ok = ok && (springs->links.count > before ||
                JSON_FAIL(value, "nothing in \"spring_colliders\" has the name \"%s\"", wanted));
    free(wanted);
    return ok;
}

static bool link_colliders(SpringReader *reader, const JsonValue *spring) {
    ModelSprings *springs = &reader->model->springs;
    uint32_t first = springs->links.count;
    JsonValue names;
    bool has_names = json_find(spring, "colliders", &names), ok = true;
    for (uint32_t i = 0; ok && !has_names && i < springs->colliders.count; i++) {
        ok = ARRAY_PUSH(springs->links, i);
    }
    return ok && (!has_names || json_each_item(&names, link_named, reader)) &&
           (springs->links.count - first <= MAX_COLLIDERS_PER_SPRING ||
            JSON_FAIL(spring, "may have %d colliders at most", MAX_COLLIDERS_PER_SPRING));
}

// The middle of a node's skin, or else its skin's reach along `way`, from the node's origin. Zero if it has no skin.
static vec3s measure_skin(const SpringReader *reader, uint32_t node, const vec3s *way) {
    const Model *model = reader->model;
    vec3s sum = GLMS_VEC3_ZERO;
    float reach = 0, count = 0;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            if (model_dominant_node(model, &mesh->vertices[i]) == node) {
                vec3s point;
                model_skin_vertex(model, reader->worlds, &mesh->vertices[i], point.raw);
                point = glms_vec3_sub(point, origin_of(reader, node));
                sum = glms_vec3_add(sum, point);
                reach = way ? fmaxf(reach, glms_vec3_dot(point, *way)) : 0;
                count++;
            }
        }
    }
    return way ? glms_vec3_scale(*way, reach) : glms_vec3_divs(sum, fmaxf(count, 1));
}

// From a node's origin to the middle of its children. A last bone reaches as far as its skin does.
static vec3s find_tail(const Entry *entry, uint32_t node) {
    const SpringReader *reader = entry->reader;
    vec3s sum = GLMS_VEC3_ZERO;
    float children = 0;
    for (uint32_t child = node + 1; child < reader->model->node_count; child++) {
        if (reader->model->nodes[child].parent == (int32_t)node) {
            sum = glms_vec3_add(sum, glms_vec3_sub(origin_of(reader, child), origin_of(reader, node)));
            children++;
        }
    }
    if (glms_vec3_norm(sum) > 1e-4F * reader->units) {
        return glms_vec3_divs(sum, children);
    }
    if (entry->has_tail) {
        return in_model(reader, entry->tail);
    }
    vec3s way = glms_vec3_normalize(measure_skin(reader, node, NULL));
    return measure_skin(reader, node, &way);
}

static bool carries_the_legs(const SpringReader *reader, int32_t node) {
    const Rig *rig = reader->rig;
    return (rig->human.is_humanoid && model_in_subtree(reader->model, rig->human.nodes[HUMAN_HIPS], node)) ||
           (rig->leg_count > 1 && model_in_subtree(reader->model, rig->legs[0].upper, node) &&
            model_in_subtree(reader->model, rig->legs[1].upper, node));
}

static bool add_tree(const JsonValue *value, void *out) {
    const Entry *entry = out;
    const SpringReader *reader = entry->reader;
    Model *model = reader->model;
    ModelSpring spring = {.stiffness = glm_pow2(2 * GLM_PIf * entry->hertz),
                          .damping_ratio = entry->damping,
                          .drag = entry->drag,
                          .gravity = entry->gravity,
                          .radius = entry->radius * reader->units,
                          .limit = glm_rad(entry->limit),
                          .center = (int32_t)entry->center - 1,
                          .is_solid = true,
                          .first_link = entry->first_link,
                          .link_count = model->springs.links.count - entry->first_link};
    uint32_t bone = 0;
    bool ok = read_bone(value, &bone), swings = false;
    if (ok && carries_the_legs(reader, (int32_t)bone - 1)) {
        json_warn(
            value,
            "the legs hang from this bone, so they will swing too; name the first bone of the hair, tail or skirt");
    }
    for (uint32_t node = bone - 1; ok && node < model->node_count; node++) {
        if (model_in_subtree(model, (int32_t)node, (int32_t)bone - 1)) {
            vec3_store(spring.tail, in_node(reader, node, find_tail(entry, node)));
            ok = springs_set(&model->springs, model->node_count, node, &spring);
            model->nodes[node].is_bone |= springs_swing(&model->springs, node);
            swings |= springs_swing(&model->springs, node);
        }
    }
    return ok &&
           (swings || JSON_FAIL(value, "this bone has no child and no skin to show where it ends: give a \"tail\"")) &&
           (!entry->center || model_in_subtree(model, (int32_t)bone - 1, spring.center) ||
            JSON_FAIL(value, "the \"center\" must be above this bone in the skeleton"));
}

static bool read_spring(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"bones", .required = true},
                                       {.key = "colliders"},
                                       JSON_RANGE(Entry, hertz, 0, 20),
                                       JSON_RANGE(Entry, damping, 0, 10),
                                       JSON_RANGE(Entry, gravity, -10, 10),
                                       JSON_RANGE(Entry, drag, 0, 100),
                                       JSON_RANGE(Entry, radius, 0, 1000),
                                       JSON_RANGE(Entry, limit, 1, 150),
                                       JSON_FIELD(Entry, tail, read_offset),
                                       JSON_FIELD(Entry, center, read_bone),
                                       {"stiffness", .advice = "give \"hertz\", the frequency at which it swings"},
                                       {0}};
    SpringReader *reader = out;
    Entry entry = {reader,          .radius = 0.02F, .hertz = 2.5F, .damping = 0.5F,
                   .gravity = 0.5F, .drag = 0.5F,    .limit = 60,   .first_link = reader->model->springs.links.count};
    JsonValue bones;
    if (!json_fields(value, fields, &entry) || !json_find(value, "bones", &bones) || !link_colliders(reader, value)) {
        return false;
    }
    entry.has_tail = json_has(value, "tail");
    return json_kind(&bones) == JSON_STRING ? add_tree(&bones, &entry) : json_each_item(&bones, add_tree, &entry);
}

bool character_read_springs(const JsonValue *value, void *out) {
    CharacterFile *character = ((CharacterReader *)out)->character;
    Model *model = character->model;
    if (json_kind(value) == JSON_BOOL) {
        bool keeps = true;
        if (json_boolean(value, &keeps) && !keeps) {
            springs_free(&model->springs);
        }
        return true;
    }
    SpringReader reader = {model, &character->rig, character->rig.height / character->controller.height,
                           model_rest_worlds(model), .first_collider = model->springs.colliders.count};
    JsonValue colliders;
    bool has_colliders = json_find(value->parent, "spring_colliders", &colliders);
    reader.colliders = has_colliders ? colliders : (JsonValue){0};
    bool ok = reader.worlds && (!has_colliders || json_each_item(&colliders, read_collider, &reader)) &&
              json_each_item(value, read_spring, &reader);
    free(reader.worlds);
    return ok;
}

bool character_check_spring_colliders(const JsonValue *value, void *out) {
    (void)out;
    JsonValue springs;
    if (!json_find(value->parent, "springs", &springs) || json_kind(&springs) != JSON_LIST) {
        json_warn(value, "these act only on the bones that this file lists in \"springs\", and it lists none");
    }
    return true;
}
