// Reads the humanoid bone map of a VRM 0.x or 1.0 avatar, or of a VRM animation.
#include "asset/import/gltf/gltf_internal.h"

#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 40 };

// Version 0 has a list of {"bone", "node"}, and version 1 an object with a member for each bone.
static json_object *find_entry(json_object *bones, const char *name) {
    for (uint32_t i = 0; i < gltf_length(bones); i++) {
        if (gltf_text_is(gltf_at(bones, i), "bone", name)) {
            return gltf_at(bones, i);
        }
    }
    return gltf_get(bones, name);
}

static bool read_bone(Gltf *gltf, json_object *bones, const char *name, HumanBone bone) {
    json_object *index = gltf_get(find_entry(bones, name), "node");
    int64_t number = json_object_is_type(index, json_type_int) ? json_object_get_int64(index) : -1;
    if (number < 0) {
        return true;
    }
    int32_t node = number < gltf->node_count ? gltf->nodes[number].model_node : -1;
    Model *model = gltf->import->model;
    for (int other = 0; other < HUMAN_BONE_COUNT; other++) {
        node = model->human.nodes[other] == node ? -1 : node;
    }
    if (node < 0) {
        return IMPORT_WARN(gltf->import,
                           "the VRM bone \"%s\" is left out: its node is not in the scene, or is another's", name);
    }
    model->human.nodes[bone] = node;
    model->nodes[node].is_bone = true;
    return true;
}

static bool read_side(Gltf *gltf, json_object *bones, int side, bool is_version_0) {
    static const char *const limbs[] = {"Shoulder", "UpperArm", "LowerArm", "Hand",
                                        "UpperLeg", "LowerLeg", "Foot",     "Toes"};
    static const char *const fingers[] = {"Thumb", "Index", "Middle", "Ring", "Little"};
    static const char *const parts[] = {"Proximal", "Intermediate", "Distal"};
    static const char *const thumb_parts[] = {"Metacarpal", "Proximal", "Distal"};
    bool ok = true;
    for (int bone = HUMAN_SHOULDER; ok && bone < HUMAN_SHOULDER + HUMAN_SIDE_BONES; bone++) {
        int finger = (bone - HUMAN_THUMB) / HUMAN_FINGER_BONES, part = (bone - HUMAN_THUMB) % HUMAN_FINGER_BONES;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s%s%s", side ? "right" : "left",
                 bone < HUMAN_THUMB ? limbs[bone - HUMAN_SHOULDER] : fingers[finger],
                 bone < HUMAN_THUMB ? "" : (finger == 0 && !is_version_0 ? thumb_parts : parts)[part]);
        ok = read_bone(gltf, bones, name, human_sided(bone, side));
    }
    return ok;
}

bool gltf_read_vrm_humanoid(Gltf *gltf) {
    json_object *vrm = gltf_extension(gltf->root, "VRMC_vrm");
    vrm = vrm ? vrm : gltf_extension(gltf->root, "VRMC_vrm_animation");
    json_object *bones = gltf_get(gltf_get(vrm ? vrm : gltf_extension(gltf->root, "VRM"), "humanoid"), "humanBones");
    if (!bones) {
        return true;
    }
    HumanMap *map = &gltf->import->model->human;
    for (int bone = 0; bone < HUMAN_BONE_COUNT; bone++) {
        map->nodes[bone] = -1;
    }
    static const char *const trunk[] = {"hips", "spine", "upperChest", "neck", "head"};
    bool ok = read_side(gltf, bones, HUMAN_LEFT, !vrm) && read_side(gltf, bones, HUMAN_RIGHT, !vrm);
    for (HumanBone bone = HUMAN_HIPS; ok && bone <= HUMAN_HEAD; bone++) {
        ok = read_bone(gltf, bones, trunk[bone], bone);
    }
    ok = ok && (map->nodes[HUMAN_CHEST] >= 0 || read_bone(gltf, bones, "chest", HUMAN_CHEST));
    if (map->nodes[HUMAN_CHEST] < 0) {
        map->nodes[HUMAN_CHEST] = map->nodes[HUMAN_SPINE];
        map->nodes[HUMAN_SPINE] = -1;
    }
    map->is_humanoid = human_first_missing(map, 0) == HUMAN_BONE_COUNT;
    return ok && (map->is_humanoid || IMPORT_WARN(gltf->import, "its VRM bone map has no %s, so the bones are guessed",
                                                  human_bone_name(human_first_missing(map, 0))));
}
