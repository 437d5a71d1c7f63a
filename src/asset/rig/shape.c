// Labels for bones whose names say nothing or mislead, from where they lie when the model stands.
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"

// As shares of the model's height.
static const float FORELEG_REACH = 0.15F, MIDLINE_WIDTH = 0.08F;

static bool any_part(const Study *study, uint32_t parts) {
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        if (PART_BIT(study->bones[i].part) & parts) {
            return true;
        }
    }
    return false;
}

static bool is_arm(const Study *study, int32_t node) {
    return node >= 0 && (PART_BIT(study->bones[node].part) & ARM_BITS);
}

static int32_t arm_root(const Study *study, int32_t node) {
    while (is_arm(study, study->model->nodes[node].parent)) {
        node = study->model->nodes[node].parent;
    }
    return node;
}

// An animal's forelegs are often called arms, but it stands on them.
static void label_forelegs(Study *study) {
    int32_t first = -1;
    for (int32_t i = 0; i < (int32_t)study->model->node_count; i++) {
        bool is_low = study_node(study, (uint32_t)i).y < study->rig->floor + FORELEG_REACH * study->rig->height;
        if (is_low && (PART_BIT(study->bones[i].label) & ARM_BITS) && is_arm(study, i)) {
            int32_t root = arm_root(study, i);
            first = first < 0 ? root : first;
            if (root != first) {
                study->bones[first].label = study->bones[root].label = PART_LEG;
            }
        }
    }
}

// A leg runs from a foot up to the first bone that also carries something high.
static void label_leg(Study *study, int32_t foot) {
    const Model *model = study->model;
    for (int32_t node = foot; model->nodes[node].parent >= 0; node = model->nodes[node].parent) {
        float origin = study_node(study, (uint32_t)node).y, margin = MIDLINE_WIDTH * study->rig->height;
        bool carries_more = study->bones[node].label == PART_LEG;
        for (uint32_t i = (uint32_t)node + 1; !carries_more && i < model->node_count; i++) {
            carries_more = study->bones[i].matters && study_node(study, i).y > origin + margin &&
                           model_is_within(study->model, (int32_t)i, node);
        }
        if (carries_more) {
            return;
        }
        study->bones[node].label = PART_LEG;
    }
}

// The highest bone on the midline.
static int32_t find_crown(const Study *study) {
    float middle = 0;
    for (uint32_t s = 0; s < study->sole_count; s++) {
        middle += study_sole(study, s).x / (float)study->sole_count;
    }
    int32_t crown = -1;
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        vec3s at = study_node(study, i);
        if (study->bones[i].matters && fabsf(at.x - middle) < 2 * MIDLINE_WIDTH * study->rig->height &&
            (crown < 0 || at.y > study_node(study, (uint32_t)crown).y)) {
            crown = (int32_t)i;
        }
    }
    return crown;
}

static bool is_trunk(const Study *study, int32_t node) {
    return node >= 0 && !((study->bones[node].below | PART_BIT(study->bones[node].part)) & PART_BIT(PART_LEG));
}

// The bone on the way to the crown from which the widest branch leaves.
static int32_t find_chest(const Study *study, int32_t crown) {
    int32_t chest = -1;
    float widest = MIDLINE_WIDTH * study->rig->height;
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        int32_t fork = (int32_t)i;
        while (fork >= 0 && !model_is_within(study->model, crown, fork)) {
            fork = study->model->nodes[fork].parent;
        }
        if (study->bones[i].matters && is_trunk(study, fork)) {
            float width = fabsf(study_node(study, i).x - study_node(study, (uint32_t)fork).x);
            chest = width > widest ? fork : chest;
            widest = fmaxf(widest, width);
        }
    }
    return chest;
}

static void label_upper_body(Study *study) {
    int32_t crown = find_crown(study), chest = crown < 0 ? -1 : find_chest(study, crown);
    for (int32_t i = 0; chest >= 0 && i < (int32_t)study->model->node_count; i++) {
        int32_t parent = study->model->nodes[i].parent;
        Bone *bone = &study->bones[i];
        if (!bone->matters || !is_trunk(study, i)) {
            continue;
        }
        if (model_is_within(study->model, chest, i)) {
            bone->label = PART_SPINE;
        } else if (model_is_within(study->model, crown, i)) {
            bone->label = parent == chest && i != crown ? PART_NECK : PART_HEAD;
        } else if (parent >= 0 && (parent == chest || study->bones[parent].label == PART_ARM)) {
            bone->label = PART_ARM;
        }
    }
}

// Rigify's spine runs on, under the same name, through the neck to the head.
static void label_top_of_spine(Study *study) {
    float shoulders = -INFINITY;
    for (uint32_t i = 0; i < study->model->node_count; i++) {
        if (is_arm(study, (int32_t)i) && !is_arm(study, study->model->nodes[i].parent)) {
            shoulders = fmaxf(shoulders, study_node(study, i).y);
        }
    }
    for (uint32_t i = 0; isfinite(shoulders) && i < study->model->node_count; i++) {
        Bone *bone = &study->bones[i];
        if (bone->label == PART_SPINE && !(bone->below & ARM_BITS) && study_node(study, i).y >= shoulders) {
            bone->label = bone->below & PART_BIT(PART_SPINE) ? PART_NECK : PART_HEAD;
        }
    }
}

void rig_label_by_shape(Study *study) {
    study_pose_idle(study);
    label_forelegs(study);
    rig_settle_labels(study);
    if (!any_part(study, PART_BIT(PART_LEG))) {
        for (uint32_t s = 0; s < study->sole_count; s++) {
            label_leg(study, (int32_t)study->soles[s].node);
        }
        rig_settle_labels(study);
    }
    if (!any_part(study, PART_BIT(PART_SPINE) | ARM_BITS | HEAD_BITS)) {
        label_upper_body(study);
    } else if (!any_part(study, PART_BIT(PART_HEAD))) {
        label_top_of_spine(study);
    }
    rig_settle_labels(study);
    rig_find_soles(study);
}
