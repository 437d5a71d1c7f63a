// An artist's constraint keeps such a weapon in the hand, but is not exported.
#include "asset/humanoid/loose_props.h"

#include "asset/humanoid/maths.h"
#include "asset/model/track.h"

// From the wrist to the bone, as a fraction of the distance from the shoulder to the wrist.
static const float FURTHEST_GRIP = 0.5F;

static bool is_loose_prop(const Model *model, const HumanMap *map, int32_t node) {
    bool has_part = false;
    for (const ModelMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        has_part |= !mesh->is_skinned && model_in_subtree(model, (int32_t)mesh->node, node);
    }
    for (int bone = 0; has_part && bone < HUMAN_BONE_COUNT; bone++) {
        int32_t own = map->nodes[bone];
        has_part = own < 0 || !(model_in_subtree(model, node, own) || model_in_subtree(model, own, node));
    }
    return has_part && model->nodes[node].is_bone;
}

static bool is_animated(const Model *model, int32_t node) {
    for (const ModelClip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            if ((int32_t)clip->channels[i].node == node && !channel_is_still(&clip->channels[i])) {
                return true;
            }
        }
    }
    return false;
}

// Nodes follow their parents, so only an earlier hand will do.
static int32_t find_holder(const HumanMap *map, const Affine *worlds, int32_t node) {
    int32_t holder = -1;
    float least = FURTHEST_GRIP;
    for (int side = 0; side < 2; side++) {
        int32_t hand = map->nodes[human_sided(HUMAN_HAND, side)], arm = map->nodes[human_sided(HUMAN_UPPER_ARM, side)];
        if (hand >= 0 && hand < node) {
            vec3s wrist = matrix_origin(&worlds[hand]);
            float gap = glms_vec3_distance(wrist, matrix_origin(&worlds[node])) /
                        glms_vec3_distance(wrist, matrix_origin(&worlds[arm]));
            holder = gap < least ? hand : holder;
            least = fminf(least, gap);
        }
    }
    return holder;
}

static void drop_channels(Model *model, int32_t node) {
    for (ModelClip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        for (ModelChannel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
            if ((int32_t)channel->node == node) {
                channel_free(channel);
            }
        }
    }
}

bool human_take_loose_props(Model *model, const HumanMap *map) {
    Affine *worlds = model_rest_worlds(model);
    for (int32_t node = 0; worlds && node < (int32_t)model->node_count; node++) {
        int32_t hand = find_holder(map, worlds, node);
        if (hand >= 0 && is_loose_prop(model, map, node) && !is_animated(model, node)) {
            Affine back = matrix_inverse(&worlds[hand]), local = affine_multiply(&back, &worlds[node]);
            if (isnormal(glms_mat3_det(matrix_linear(&local)))) {
                model->nodes[node].parent = hand;
                model->nodes[node].rest = transform_from_affine(&local);
                drop_channels(model, node);
            }
        }
    }
    bool ok = worlds != NULL;
    free(worlds);
    return ok;
}
