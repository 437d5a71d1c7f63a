// Labels each bone with a body part from its name and the hierarchy. The labels decide layers and hidden props.
#include "asset/model/name_tokens.h"
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"
#include "keel/character.h"

#include <string.h>

// The first matching row wins.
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

static const char SOCKETS[] = "*slot socket attach* item prop weapon* equip*";
static const char PROPS[] =
    "*sword *shield *axe *bow *gun *hammer rifle pistol staff wand dagger knife spear mace club "
    "blade katana scythe torch weapon*";
static const char WORN[] = "hand hands palm fist finger* thumb* glove* gauntlet* claw* *arm";

static BodyPart label_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (name_has_token(name, labels[i].words)) {
            return labels[i].label;
        }
    }
    return PART_OTHER;
}

// An ancestor of the legs must stay out of the upper body's layers. An ancestor of both head and arms is spine.
static BodyPart consistent_label(const BoneLabel *bone) {
    bool has_arms = bone->descendant_labels & ARM_BITS, has_head = bone->descendant_labels & HEAD_BITS;
    if (bone->label == PART_LEG) {
        return has_head || (bone->descendant_labels & PART_BIT(PART_SPINE)) ? PART_OTHER : PART_LEG;
    }
    if (bone->descendant_labels & PART_BIT(PART_LEG)) {
        return PART_OTHER;
    }
    uint32_t bit = PART_BIT(bone->label);
    return ((bit & HEAD_BITS) && has_arms) || ((bit & ARM_BITS) && has_head) ? PART_SPINE : bone->label;
}

void rig_propagate_labels(RigAnalysis *analysis) {
    const ModelNode *nodes = analysis->model->nodes;
    BoneLabel *bones = analysis->bones;
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        bones[i].descendant_labels = 0;
    }
    for (uint32_t i = analysis->model->node_count; i-- > 0;) {
        bones[i].label = consistent_label(&bones[i]);
        if (nodes[i].parent >= 0) {
            bones[nodes[i].parent].descendant_labels |= bones[i].descendant_labels | PART_BIT(bones[i].label);
        }
    }
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        BodyPart inherited = nodes[i].parent < 0 ? PART_OTHER : bones[nodes[i].parent].part;
        bool is_extremity = inherited == PART_LEG || inherited == PART_HEAD || inherited == PART_HAND;
        bones[i].part = is_extremity || bones[i].label == PART_OTHER ? inherited : bones[i].label;
    }
}

// Only bones that deform a mesh are labelled: IK targets and mesh nodes are often named after limbs too.
void rig_label_by_name(RigAnalysis *analysis) {
    const Model *model = analysis->model;
    for (uint32_t i = 0; i < model->binding_count; i++) {
        analysis->bones[model->bindings[i].node].deforms = true;
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        BoneLabel *bone = &analysis->bones[i];
        bone->deforms = bone->deforms || model->mesh_count == 0;
        if (bone->deforms && model->nodes[i].parent >= 0) {
            analysis->bones[model->nodes[i].parent].deforms = true;
        }
        bone->label = bone->deforms ? label_of(model->nodes[i].name) : PART_OTHER;
    }
    if (analysis->rig->human.is_humanoid) {
        rig_label_humanoid(analysis);
    }
    rig_propagate_labels(analysis);
}

static bool is_bound_to_parts(const RigAnalysis *analysis, const ModelMesh *mesh, uint32_t parts, bool wholly) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        count +=
            (PART_BIT(analysis->bones[model_dominant_node(analysis->model, &mesh->vertices[i])].part) & parts) != 0;
    }
    return wholly ? count == mesh->vertex_count : count > 0;
}

// A rigid mesh on a hand bone is the hand itself, unless the hands are skinned or the bone is a socket.
static bool is_prop(const RigAnalysis *analysis, const ModelMesh *mesh, bool hands_are_skinned) {
    const ModelNode *node = &analysis->model->nodes[mesh->node];
    if (name_has_token(node->name, PROPS)) {
        return is_bound_to_parts(analysis, mesh, ARM_BITS, true);
    }
    if (mesh->is_skinned || node->parent < 0 || analysis->bones[node->parent].part != PART_HAND ||
        name_has_token(node->name, WORN)) {
        return false;
    }
    return hands_are_skinned || name_has_token(analysis->model->nodes[node->parent].name, SOCKETS);
}

void rig_hide_props(RigAnalysis *analysis) {
    const Model *model = analysis->model;
    if (analysis->hints->hidden) {
        memcpy(analysis->rig->hidden, analysis->hints->hidden, model->mesh_count * sizeof(bool));
        return;
    }
    bool hands_are_skinned = false, any_shown = false;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        hands_are_skinned =
            hands_are_skinned || (mesh->is_skinned && is_bound_to_parts(analysis, mesh, PART_BIT(PART_HAND), false));
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        analysis->rig->hidden[i] = is_prop(analysis, &model->meshes[i], hands_are_skinned);
        any_shown = any_shown || !analysis->rig->hidden[i];
    }
    if (!any_shown) {
        memset(analysis->rig->hidden, 0, model->mesh_count * sizeof(bool));
    }
}

void rig_assign_layers(RigAnalysis *analysis) {
    static const uint8_t layer_of_part[] = {
        [PART_OTHER] = KEEL_LAYER_LOCOMOTION, [PART_LEG] = KEEL_LAYER_LOCOMOTION, [PART_SPINE] = KEEL_LAYER_ACTION,
        [PART_NECK] = KEEL_LAYER_LOOK,        [PART_HEAD] = KEEL_LAYER_LOOK,      [PART_ARM] = KEEL_LAYER_ACTION,
        [PART_HAND] = KEEL_LAYER_ACTION};
    Rig *rig = analysis->rig;
    int32_t count = (int32_t)analysis->model->node_count;
    uint32_t spine_length = 1;
    for (int32_t i = 0; i < count; i++) {
        BoneLabel *bone = &analysis->bones[i];
        int32_t parent = analysis->model->nodes[i].parent;
        uint32_t above = parent < 0 ? 0 : analysis->bones[parent].spine_depth;
        bone->spine_depth = bone->part == PART_SPINE ? above + (bone->label == PART_SPINE) : 0;
        spine_length = MAX(spine_length, bone->spine_depth);
    }
    for (int32_t i = 0; i < count; i++) {
        const BoneLabel *bone = &analysis->bones[i];
        bool is_spine = bone->part == PART_SPINE && bone->label == PART_SPINE;
        rig->affinity[i] = layer_of_part[bone->part];
        rig->weight[i] = is_spine ? (float)bone->spine_depth / (float)spine_length : 1;
        rig->neck = rig->neck < 0 && bone->part == PART_NECK ? i : rig->neck;
        rig->head = rig->head < 0 && bone->part == PART_HEAD ? i : rig->head;
    }
}
