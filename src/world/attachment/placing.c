#include "world/attachment/placing.h"

#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "world/scenery/scenery.h"

static int palm_side(const char *bone) {
    return !bone ? -1 : strcmp(bone, "palm_l") == 0 ? HUMAN_LEFT : strcmp(bone, "palm_r") == 0 ? HUMAN_RIGHT : -1;
}

int palm_named(const Rig *rig, const char *bone) {
    return rig->human.is_humanoid ? palm_side(bone) : -1;
}

Pose attachment_pose(keel_vec3 offset, keel_quat rotation, const Palm *palm, float metres) {
    Pose own = pose_from_keel(offset, rotation, 3);
    return palm ? pose_combine(pose_from_parts(glms_vec3_scale(palm->position, metres), 0, palm->rotation), own) : own;
}

// "hand.r" finds "Hand_R" too, since one file's attachments are often copied into another.
static bool find_bone(const Model *model, const Rig *rig, const char *name, int32_t *node) {
    if (!name) {
        *node = rig->arm_count ? rig->arms[rig->arm_count - 1].end : -1;
        return *node >= 0 || FAIL("the model has no hand that Keel knows of, so name a bone");
    }
    int side = palm_named(rig, name);
    if (side >= 0) {
        *node = human_arm_end(&rig->human, side);
        return true;
    }
    if (rig_find_bone(model, rig, name, node)) {
        return true;
    }
    for (*node = 0; *node < (int32_t)model->node_count; ++*node) {
        if (names_match(model->nodes[*node].name, name)) {
            return true;
        }
    }
    return palm_side(name) >= 0 && FAIL("only a humanoid has a \"%s\", so name one of the model's bones", name);
}

bool attachment_find_bone(const Model *model, const Rig *rig, const keel_attachment_def *def, uint32_t *node) {
    for (const ModelNode *each = model->nodes; each < model->nodes + model->node_count; each++) {
        if (each->is_bone && strcmp(each->name, def->name) == 0) {
            return FAIL("name: \"%s\" is the name of a bone", def->name);
        }
    }
    int32_t found;
    if (!find_bone(model, rig, def->bone, &found)) {
        return FAIL_IN("bone");
    }
    *node = (uint32_t)found;
    return !def->two_handed || rig->arm_count == MAX_ARMS ||
           FAIL("grip: it needs two arms, and the model has %u; list them in its character file's \"ik\"",
                rig->arm_count);
}

bool attachment_check(const SceneAttachment *attachment, const Model *model, const Rig *rig, ModelLibrary *library,
                      uint32_t *node, SharedVariant **variant) {
    VariantKey key = scene_prop_key(&attachment->prop);
    *variant = NULL;
    if (!attachment->is_bare && !attachment_find_bone(model, rig, &attachment->def, node)) {
        return FAIL_IN("%s", attachment->place);
    }
    if (key.model && !((*variant = model_library_variant(library, &key)) && ARRAY_PUSH(library->pinned, *variant))) {
        variant_release((const ModelVariant *)*variant);
        return FAIL_IN("%s: model", attachment->place);
    }
    return true;
}

vec3s attachment_size(const SceneAttachment *attachment, const ModelVariant *variant) {
    vec3s size = glms_vec3_sub(vec3_load(variant->high), vec3_load(variant->low));
    return glms_vec3_abs(glms_vec3_mul(size, vec3_from_keel(attachment->def.scale)));
}

bool attachment_warn(const SceneAttachment *attachment, const ModelVariant *variant, float height) {
    static const float most_heights = 5;
    float length = variant ? glms_vec3_max(attachment_size(attachment, variant)) : 0;
    float reach = glms_vec3_norm(pose_apply(pose_from_keel(attachment->def.offset, attachment->def.rotation, 3),
                                            vec3_from_keel(attachment->def.grip)));
    bool is_huge = height > 0 && length > most_heights * height;
    bool is_far = height > 0 && attachment->def.two_handed && reach > height;
    if (is_huge) {
        log_warning("%s: the model is %.3g m long, on a figure %.3g m tall; if it is in centimetres, give it a "
                    "\"scale\" of 0.01",
                    attachment->place, length, height);
    }
    if (is_far) {
        log_warning("%s: the grip is out of reach, %.3g m from the bone; it is in metres, whatever the \"scale\"",
                    attachment->place, reach);
    }
    return is_huge || is_far;
}

uint32_t arm_of_node(const Model *model, const Rig *rig, uint32_t node) {
    for (uint32_t arm = 0; arm < rig->arm_count; arm++) {
        if (model_in_subtree(model, (int32_t)node, rig->arms[arm].lower) ||
            model_in_subtree(model, (int32_t)node, rig->arms[arm].end)) {
            return arm;
        }
    }
    return NO_INDEX;
}

vec3s forward_within(keel_vec3 stated, vec3s low, vec3s high) {
    vec3s given = vec3_from_keel(stated);
    if (glms_vec3_norm2(given) > 0) {
        return glms_vec3_normalize(glms_vec3_divs(given, glms_vec3_max(glms_vec3_abs(given))));
    }
    vec3s size = glms_vec3_sub(high, low), way = {0};
    int axis = size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x ? 1 : 0;
    way.raw[axis] = high.raw[axis] + low.raw[axis] < -0.01F * size.raw[axis] ? -1 : 1;
    return way;
}

Gripper gripper_of(uint32_t instance, const GripMeasures *measures) {
    Gripper gripper = {instance, .trunk_depth = measures->trunk_depth, .most_turn = 2 * GLM_PIf,
                       .most_gain = 4 * GLM_PIf};
    memcpy(gripper.palms, measures->palms, sizeof gripper.palms);
    for (int i = 0; i < 6; i++) {
        gripper.last.turns[i / 3][i % 3][3] = 1;
    }
    return gripper;
}

Grip grip_of(const Model *model, const Rig *rig, uint32_t node, vec3s point, vec3s forward) {
    uint32_t holding = arm_of_node(model, rig, node);
    Grip grip = {node, .arm = holding == 0, .is_shared = holding != NO_INDEX, .weight = 1};
    vec3_store(grip.point, point);
    vec3_store(grip.forward, forward);
    return grip;
}
