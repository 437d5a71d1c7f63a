// Reads the keys that name nodes: "hidden", "humanoid", "bones", "affinity", "weights" and "ik".
#include "asset/character/character_file_internal.h"
#include "asset/humanoid/maths.h"
#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "base/suggest.h"
#include "keel/character.h"

#include <string.h>

static const Model *model_of(const JsonValue *value) {
    return ((CharacterReader *)json_context(value))->character->model;
}

static bool find_node(const JsonValue *value, const char *name, const char *kind, int32_t *node) {
    const Rig *rig = &((CharacterReader *)json_context(value))->character->rig;
    return (strcmp(kind, "bone") == 0 ? rig_find_bone(model_of(value), rig, name, node)
                                      : model_find_node(model_of(value), name, kind, node)) ||
           JSON_FAIL_AT(value);
}

static bool read_node(const JsonValue *value, const char *kind, int32_t *node) {
    const char *name = json_text(value);
    return name && find_node(value, name, kind, node);
}

static bool read_bone(const JsonValue *value, void *out) {
    return read_node(value, "bone", out);
}

static bool read_key_bone(const JsonValue *member, int32_t *node) {
    char name[JSON_KEY_SIZE];
    json_key(member, name);
    return find_node(member, name, "bone", node);
}

static bool hide_meshes(const Model *model, int32_t node, bool with_descendants, bool *hidden) {
    bool any = false;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        int32_t own = (int32_t)model->meshes[i].node;
        if (with_descendants ? model_in_subtree(model, own, node) : own == node) {
            hidden[i] = any = true;
        }
    }
    return any;
}

// A part is a mesh's node, or a bone with no mesh of its own, which hides all its descendants' meshes.
static bool read_hidden_part(const JsonValue *item, void *hidden) {
    const Model *model = model_of(item);
    int32_t node = -1;
    return read_node(item, "part", &node) &&
           (hide_meshes(model, node, false, hidden) || hide_meshes(model, node, true, hidden) ||
            JSON_FAIL(item, "no mesh hangs from \"%s\"; keel inspect lists the model's parts",
                      model->nodes[node].name));
}

bool character_read_hidden(const JsonValue *value, void *out) {
    CharacterReader *reader = out;
    reader->hints.hidden = reader->hidden = NEW(bool, model_of(value)->mesh_count);
    return reader->hidden && json_each_item(value, read_hidden_part, reader->hidden);
}

static bool read_bone_or_none(const JsonValue *value, void *out) {
    *(int32_t *)out = -1;
    return json_kind(value) == JSON_NULL || read_bone(value, out);
}

// Read before the rig is built, because the punch analysis needs the fist.
bool character_read_fist(const JsonValue *value, void *out) {
    JsonValue fist;
    return json_expect_map(value) &&
           (!json_find(value, "fist", &fist) || read_bone_or_none(&fist, &((CharacterReader *)out)->hints.fist));
}

bool character_read_bones(const JsonValue *value, void *out) {
    static const JsonField fields[] = {JSON_FIELD(Rig, root, read_bone_or_none),
                                       JSON_FIELD(Rig, neck, read_bone_or_none),
                                       JSON_FIELD(Rig, head, read_bone_or_none),
                                       JSON_FIELD(Rig, fist, read_bone_or_none),
                                       {0}};
    return json_fields(value, fields, &((CharacterReader *)out)->character->rig);
}

static bool read_human_bone(const JsonValue *member, const Model *model, HumanHints *hints) {
    char key[JSON_KEY_SIZE];
    json_key(member, key);
    HumanBone bone = human_bone_named(key);
    if (bone == HUMAN_BONE_COUNT) {
        Suggestion suggestion = {.given = key};
        for (HumanBone each = 0; each < HUMAN_BONE_COUNT; each++) {
            suggest_offer(&suggestion, human_bone_name(each));
        }
        return JSON_FAIL(member, "a humanoid has no bone \"%s\"; the nearest is \"%s\"", key, suggestion.nearest);
    }
    int32_t node = -1;
    const char *name = json_kind(member) == JSON_NULL ? "" : json_text(member);
    if (!name ||
        (json_kind(member) != JSON_NULL && !(model_find_node(model, name, "bone", &node) || JSON_FAIL_AT(member)))) {
        return false;
    }
    for (HumanBone other = 0; node >= 0 && other < HUMAN_BONE_COUNT; other++) {
        if (other != bone && hints->is_given[other] && hints->nodes[other] == node) {
            return JSON_FAIL(member, "\"%s\" is already the %s", name, human_bone_name(other));
        }
    }
    hints->is_given[bone] = true;
    hints->nodes[bone] = node;
    return true;
}

static bool warn_of_crossed_sides(const JsonValue *value, const Model *model, const HumanMap *map) {
    Affine *worlds = model_rest_worlds(model);
    if (!worlds) {
        return false;
    }
    vec3s across[2];
    for (int i = 0; i < 2; i++) {
        HumanBone bone = i ? HUMAN_THIGH : HUMAN_UPPER_ARM;
        across[i] = glms_vec3_sub(matrix_origin(&worlds[map->nodes[bone]]),
                                  matrix_origin(&worlds[map->nodes[human_sided(bone, HUMAN_RIGHT)]]));
    }
    if (glms_vec3_dot(across[0], across[1]) < 0) {
        json_warn(value, "the left arm, \"%s\", is on the other side from the left leg, \"%s\"",
                  model->nodes[map->nodes[HUMAN_UPPER_ARM]].name, model->nodes[map->nodes[HUMAN_THIGH]].name);
    }
    free(worlds);
    return true;
}

// False turns retargeting off. True and an object insist on it, so they fail if the bones do not make a humanoid.
bool character_read_human_hints(const JsonValue *value, const Model *model, HumanHints *hints) {
    bool is_flag = json_kind(value) == JSON_BOOL, is_wanted = true;
    bool ok = is_flag ? json_boolean(value, &is_wanted) : json_expect_map(value);
    for (JsonValue member = {0}; ok && !is_flag && json_next(value, &member);) {
        ok = read_human_bone(&member, model, hints);
    }
    hints->is_creature = !is_wanted;
    hints->is_humanoid = is_wanted;
    HumanMap map = {0};
    if (!ok || !is_wanted || !human_find(model, hints, &map) || map.is_humanoid) {
        return ok && (!is_wanted || (map.is_humanoid && warn_of_crossed_sides(value, model, &map)));
    }
    char reason[HUMAN_REASON_SIZE];
    human_explain(&map, reason);
    return JSON_FAIL(value, "this is no humanoid yet: %s", reason);
}

bool character_read_humanoid(const JsonValue *value, void *out) {
    return character_read_human_hints(value, model_of(value), &((CharacterReader *)out)->hints.human);
}

static void note_idle_bones(CharacterFile *character) {
    Rig *rig = &character->rig;
    rig->has_idle_bones = false;
    for (uint32_t i = 0; i < character->model->node_count; i++) {
        rig->has_idle_bones |=
            rig->affinity[i] == KEEL_LAYER_IDLE || (rig->affinity[i] == KEEL_LAYER_LOCOMOTION && rig->weight[i] < 1);
    }
}

enum { INHERITS = UINT8_MAX };

// A bone's descendants inherit its layer, down to the next bone that has its own from the file or from detection.
bool character_read_affinity(const JsonValue *value, void *out) {
    const ModelNode *nodes = model_of(value)->nodes;
    uint32_t count = model_of(value)->node_count;
    uint8_t *affinity = ((CharacterReader *)out)->character->rig.affinity;
    for (uint32_t i = count; i-- > 0;) {
        affinity[i] = nodes[i].parent >= 0 && affinity[i] == affinity[nodes[i].parent] ? INHERITS : affinity[i];
    }
    bool ok = json_expect_map(value);
    for (JsonValue member = {0}; ok && json_next(value, &member);) {
        int32_t node = 0;
        uint32_t layer = 0;
        ok = read_key_bone(&member, &node) && json_choice(&member, LAYER_NAMES, &layer);
        affinity[node] = (uint8_t)layer;
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        affinity[i] = affinity[i] == INHERITS ? affinity[nodes[i].parent] : affinity[i];
    }
    note_idle_bones(((CharacterReader *)out)->character);
    return ok;
}

bool character_read_weights(const JsonValue *value, void *out) {
    float *weights = ((CharacterReader *)out)->character->rig.weight;
    bool ok = json_expect_map(value);
    for (JsonValue member = {0}; ok && json_next(value, &member);) {
        int32_t node = 0;
        ok = read_key_bone(&member, &node) && json_in_range(&member, &weights[node], 0, 1, "");
    }
    note_idle_bones(((CharacterReader *)out)->character);
    return ok;
}

static bool read_chain(const JsonValue *value, RigChain *chain) {
    int32_t nodes[3] = {0};
    bool ok = (json_kind(value) == JSON_LIST && json_count(value) == 3) ||
              JSON_FAIL(value, "must be three bones: thigh, shin and foot, or upper arm, forearm and hand");
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = read_bone(&item, &nodes[item.index]);
    }
    *chain = (RigChain){nodes[0], nodes[1], nodes[2]};
    return ok && ((nodes[0] != nodes[1] && nodes[1] != nodes[2] && nodes[0] != nodes[2]) ||
                  JSON_FAIL(value, "must be three different bones"));
}

static bool read_chains(const JsonValue *value, RigChain *chains, uint32_t limit, uint32_t *count, bool *is_on) {
    bool ok = json_expect(value, JSON_LIST) &&
              (json_count(value) <= limit || JSON_FAIL(value, "may have %u chains at most", limit));
    *count = 0;
    for (JsonValue item = {0}; ok && json_next(value, &item);) {
        ok = read_chain(&item, &chains[(*count)++]);
    }
    *is_on = *count > 0;
    return ok;
}

static bool read_legs(const JsonValue *value, void *out) {
    Rig *rig = out;
    return read_chains(value, rig->legs, MAX_LEGS, &rig->leg_count, &rig->foot_ik);
}

static bool read_arms(const JsonValue *value, void *out) {
    Rig *rig = out;
    return read_chains(value, rig->arms, MAX_ARMS, &rig->arm_count, &rig->hand_ik);
}

bool character_read_ik(const JsonValue *value, void *out) {
    static const JsonField fields[] = {{"legs", .read = read_legs},
                                       {"arms", .read = read_arms},
                                       {"feet", json_boolean, .offset = offsetof(Rig, foot_ik)},
                                       {"hands", json_boolean, .offset = offsetof(Rig, hand_ik)},
                                       {0}};
    Rig *rig = &((CharacterReader *)out)->character->rig;
    return json_fields(value, fields, rig) &&
           (!rig->foot_ik || rig->leg_count > 0 ||
            (error_set("feet: no legs were found, so \"legs\" must name them"), json_blame(value))) &&
           (!rig->hand_ik || rig->arm_count > 0 ||
            (error_set("hands: no arms were found, so \"arms\" must name them"), json_blame(value)));
}
