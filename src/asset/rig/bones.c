// What each bone is, going by names and hierarchy, and what follows: its layer, and whether it holds a prop.
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"
#include "asset/rig/words.h"
#include "keel/character.h"

#include <string.h>

// The first row that matches counts.
static const struct {
    BodyPart label;
    const char *words;
} labels[] = {
    {PART_OTHER, "finger* thumb* index middle ring pinky little *slot socket attach* item prop weapon*"},
    {PART_LEG, "*leg legs legg thigh shin calf knee foot feet toe toes ankle heel hoof"},
    {PART_HAND, "hand wrist palm fist"},
    {PART_ARM, "*arm arms shoulder* clavicle collar* elbow"},
    {PART_HEAD, "head skull"},
    {PART_NECK, "neck"},
    {PART_SPINE, "spine *chest torso abdomen waist belly rib* trunk upperbody"},
};

static const char HOLDERS[] = "*slot socket attach* item prop weapon* equip*";
static const char PROPS[] =
    "*sword *shield *axe *bow *gun *hammer rifle pistol staff wand dagger knife spear mace club "
    "blade katana scythe torch weapon*";
static const char WORN[] = "hand hands palm fist finger* thumb* glove* gauntlet* claw* *arm";

static BodyPart label_of(const char *name) {
    Words words = words_split(name);
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (words_have(&words, labels[i].words)) {
            return labels[i].label;
        }
    }
    return PART_OTHER;
}

// A bone that carries legs must not swing them, and one that carries both head and arms is the trunk.
static BodyPart believable_label(const Bone *bone) {
    bool carries_arms = bone->below & ARM_BITS, carries_head = bone->below & HEAD_BITS;
    if (bone->label == PART_LEG) {
        return carries_head || (bone->below & PART_BIT(PART_SPINE)) ? PART_OTHER : PART_LEG;
    }
    if (bone->below & PART_BIT(PART_LEG)) {
        return PART_OTHER;
    }
    uint32_t bit = PART_BIT(bone->label);
    return ((bit & HEAD_BITS) && carries_arms) || ((bit & ARM_BITS) && carries_head) ? PART_SPINE : bone->label;
}

void rig_settle_labels(Study *study) {
    const ModelNode *nodes = study->model->nodes;
    Bone *bones = study->bones;
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        bones[i].below = 0;
    }
    for (uint32_t i = study->model->node_count; i-- > 0;) {
        bones[i].label = believable_label(&bones[i]);
        if (nodes[i].parent >= 0) {
            bones[nodes[i].parent].below |= bones[i].below | PART_BIT(bones[i].label);
        }
    }
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        BodyPart inherited = nodes[i].parent < 0 ? PART_OTHER : bones[nodes[i].parent].part;
        bool is_extremity = inherited == PART_LEG || inherited == PART_HEAD || inherited == PART_HAND;
        bones[i].part = is_extremity || bones[i].label == PART_OTHER ? inherited : bones[i].label;
    }
}

// IK targets and mesh nodes are often named after limbs, but move no vertex.
void rig_label_bones(Study *study) {
    const Model *model = study->model;
    for (uint32_t i = 0; i < model->binding_count; i++) {
        study->bones[model->bindings[i].node].matters = true;
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        Bone *bone = &study->bones[i];
        bone->matters = bone->matters || model->mesh_count == 0;
        if (bone->matters && model->nodes[i].parent >= 0) {
            study->bones[model->nodes[i].parent].matters = true;
        }
        bone->label = bone->matters ? label_of(model->nodes[i].name) : PART_OTHER;
    }
    rig_settle_labels(study);
}

static bool lies_in(const Study *study, const ModelMesh *mesh, uint32_t parts, bool wholly) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        count += (PART_BIT(study->bones[model_vertex_owner(study->model, &mesh->vertices[i])].part) & parts) != 0;
    }
    return wholly ? count == mesh->vertex_count : count > 0;
}

// In a figure of rigid parts, a nameless mesh on a hand bone is the hand itself.
static bool is_prop(const Study *study, const ModelMesh *mesh, bool hands_are_skinned) {
    const ModelNode *node = &study->model->nodes[mesh->node];
    Words words = words_split(node->name);
    if (words_have(&words, PROPS)) {
        return lies_in(study, mesh, ARM_BITS, true);
    }
    if (mesh->is_skinned || node->parent < 0 || study->bones[node->parent].part != PART_HAND ||
        words_have(&words, WORN)) {
        return false;
    }
    Words holder = words_split(study->model->nodes[node->parent].name);
    return hands_are_skinned || words_have(&holder, HOLDERS);
}

void rig_hide_props(Study *study) {
    const Model *model = study->model;
    if (study->hints->hidden) {
        memcpy(study->rig->hidden, study->hints->hidden, model->mesh_count * sizeof(bool));
        return;
    }
    bool hands_are_skinned = false, any_shown = false;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        hands_are_skinned = hands_are_skinned || (mesh->is_skinned && lies_in(study, mesh, PART_BIT(PART_HAND), false));
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        study->rig->hidden[i] = is_prop(study, &model->meshes[i], hands_are_skinned);
        any_shown = any_shown || !study->rig->hidden[i];
    }
    if (!any_shown) {
        memset(study->rig->hidden, 0, model->mesh_count * sizeof(bool));
    }
}

// How many spine bones lead up to and include this one.
static uint32_t spine_depth(const Study *study, int32_t node) {
    uint32_t depth = 0;
    for (; node >= 0 && study->bones[node].part == PART_SPINE; node = study->model->nodes[node].parent) {
        depth += study->bones[node].label == PART_SPINE;
    }
    return depth;
}

void rig_assign_layers(Study *study) {
    static const uint8_t layer_of_part[] = {
        [PART_OTHER] = KEEL_LAYER_LOCOMOTION, [PART_LEG] = KEEL_LAYER_LOCOMOTION, [PART_SPINE] = KEEL_LAYER_ACTION,
        [PART_NECK] = KEEL_LAYER_LOOK,        [PART_HEAD] = KEEL_LAYER_LOOK,      [PART_ARM] = KEEL_LAYER_ACTION,
        [PART_HAND] = KEEL_LAYER_ACTION};
    Rig *rig = study->rig;
    int32_t count = (int32_t)study->model->node_count;
    uint32_t spine_length = 1;
    for (int32_t i = 0; i < count; i++) {
        spine_length = MAX(spine_length, spine_depth(study, i));
    }
    for (int32_t i = 0; i < count; i++) {
        const Bone *bone = &study->bones[i];
        bool is_spine = bone->part == PART_SPINE && bone->label == PART_SPINE;
        rig->affinity[i] = layer_of_part[bone->part];
        rig->weight[i] = is_spine ? (float)spine_depth(study, i) / (float)spine_length : 1;
        rig->neck = rig->neck < 0 && bone->part == PART_NECK ? i : rig->neck;
        rig->head = rig->head < 0 && bone->part == PART_HEAD ? i : rig->head;
    }
}
