// Maps a source skeleton's bones to a model's by name, and converts clips between the two rest poses.
#include "asset/model/borrow.h"

#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "asset/model/track.h"
#include "base/vector.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LISTED = 6, LISTING_SIZE = 512 };
// How far apart two rest poses' joints are, as a fraction of their size: for the same pose, and for a like one.
static const float SAME_POSE = 0.015F, LIKE_POSE = 0.35F;
// The share of the bones that may lie another way from their parents, if both skeletons have the same bone axes.
static const float MOST_STRAY_BONES = 0.15F;

// A model and its rest pose.
typedef struct RestPose {
    const Model *model;
    Affine *worlds;
} RestPose;

typedef struct BoneMap {
    RestPose to, from;
    int32_t *sources; // for each of the model's nodes, the source's node of that name, or -1
    float units;      // the scale from the source's units to the model's
    mat4s alignment;  // the quarter turns that take the source's rest pose onto the model's
    float misfit;     // what is then left between them
    bool is_relative; // bones turn from their own rest as the source's do from theirs, since their axes may differ
} BoneMap;

// A node's rest matrix with y up. Node -1 is the parent space of the root nodes.
static mat4s rest_matrix(const RestPose *rest, int32_t node) {
    mat4s matrix = glms_mat4_identity();
    for (int i = 0; node >= 0 && i < 12; i++) {
        matrix.raw[i / 3][i % 3] = rest->worlds[node].rows[i % 3][i / 3];
    }
    return glms_mat4_mul(glms_quat_mat4(quat_load(rest->model->upright)), matrix);
}

static float rest_distance(const RestPose *rest, int32_t a, int32_t b) {
    return glms_vec4_distance(rest_matrix(rest, a).col[3], rest_matrix(rest, b).col[3]);
}

static int32_t mapped_ancestor(const BoneMap *map, int32_t node) {
    do {
        node = map->to.model->nodes[node].parent;
    } while (node >= 0 && map->sources[node] < 0);
    return node;
}

static int32_t find_source(const Model *source, const char *name) {
    int32_t found = -1;
    for (int32_t i = (int32_t)source->node_count; i-- > 0;) {
        if (source->nodes[i].is_bone && strcmp(source->nodes[i].name, name) == 0) {
            return i;
        }
        found = names_match(source->nodes[i].name, name) && (found < 0 || source->nodes[i].is_bone) ? i : found;
    }
    return found;
}

static void map_bones(BoneMap *map) {
    const Model *model = map->to.model;
    float length = 0, source_length = 0;
    for (int32_t i = 0; i < (int32_t)model->node_count; i++) {
        int32_t source = find_source(map->from.model, model->nodes[i].name), ancestor = mapped_ancestor(map, i);
        bool is_bone = source >= 0 && (model->nodes[i].is_bone || map->from.model->nodes[source].is_bone);
        map->sources[i] = is_bone ? source : -1;
        if (is_bone && ancestor >= 0) {
            length += rest_distance(&map->to, i, ancestor);
            source_length += rest_distance(&map->from, source, map->sources[ancestor]);
        }
    }
    map->units = isnormal(length / source_length) ? length / source_length : 1;
}

static vec3s rest_position(const RestPose *rest, int32_t node) {
    return glms_vec3(rest_matrix(rest, node).col[3]);
}

// Compares each bone's offset from its mapped ancestor, so that where the skeletons stand makes no difference.
static float measure_misfit(const BoneMap *map, mat4s alignment) {
    float error = 0, size = 0;
    for (int32_t i = 0; i < (int32_t)map->to.model->node_count; i++) {
        int32_t ancestor = map->sources[i] < 0 ? -1 : mapped_ancestor(map, i);
        if (ancestor >= 0) {
            vec3s own = glms_vec3_sub(rest_position(&map->to, i), rest_position(&map->to, ancestor));
            vec3s other = glms_vec3_sub(rest_position(&map->from, map->sources[i]),
                                        rest_position(&map->from, map->sources[ancestor]));
            error += glms_vec3_distance(own, glms_mat4_mulv3(alignment, other, 0));
            size += glms_vec3_norm(own);
        }
    }
    return size > 0 ? error / size : INFINITY;
}

static bool have_same_axes(const BoneMap *map) {
    uint32_t count = 0, strays = 0;
    for (int32_t i = 0; i < (int32_t)map->to.model->node_count; i++) {
        const ModelNode *own = &map->to.model->nodes[i];
        const ModelNode *other = map->sources[i] < 0 ? NULL : &map->from.model->nodes[map->sources[i]];
        if (other && own->parent >= 0 && other->parent >= 0 && map->sources[own->parent] == other->parent) {
            vec3s a = vec3_load(own->rest.translation), b = vec3_load(other->rest.translation);
            strays += glms_vec3_dot(a, b) < 0.9F * glms_vec3_norm(a) * glms_vec3_norm(b);
            count++;
        }
    }
    return (float)strays <= MOST_STRAY_BONES * (float)count;
}

// With the same axes, local keys are right even if one file rests in another pose. That pose may be lying down, so
// only its facing is compared.
static void align_rest_poses(BoneMap *map) {
    static const vec3s ups[] = {{{0, 1, 0}}, {{0, 0, 1}}, {{0, 0, -1}}, {{1, 0, 0}}, {{-1, 0, 0}}, {{0, -1, 0}}};
    bool is_same = have_same_axes(map);
    map->misfit = INFINITY;
    map->alignment = glms_mat4_identity();
    for (int i = 0; i < 4 * (int)COUNT_OF(ups); i++) {
        versors yaw = glms_quatv(GLM_PI_2f * (float)(i % 4), ups[0]);
        mat4s turn = glms_quat_mat4(glms_quat_mul(yaw, glms_quat_from_vecs(ups[i / 4], ups[0])));
        float misfit = measure_misfit(map, glms_scale_uni(turn, map->units));
        if (misfit < fminf(map->misfit - SAME_POSE, is_same && i >= 4 ? SAME_POSE : LIKE_POSE)) {
            map->misfit = misfit;
            map->alignment = turn;
        }
    }
    map->is_relative = map->misfit < (is_same ? SAME_POSE : LIKE_POSE);
}

static versors rest_rotation(mat4s matrix) {
    mat4s rotation;
    glms_decompose_rs(matrix, &rotation, &(vec3s){0});
    return glms_mat4_quat(rotation);
}

// From the space of the source bone's parent to that of the model's. Nodes that only one of them has are folded in.
static mat4s parent_to_parent(const BoneMap *map, int32_t node) {
    int32_t ancestor = map->is_relative ? -1 : mapped_ancestor(map, node);
    mat4s to = ancestor < 0 ? map->alignment : rest_matrix(&map->to, ancestor);
    mat4s from = ancestor < 0 ? glms_mat4_identity() : rest_matrix(&map->from, map->sources[ancestor]);
    float scale = map->units * cbrtf(fabsf(glms_mat4_det(from) / glms_mat4_det(to)));
    mat4s up =
        glms_mat4_mul(glms_mat4_inv(from), rest_matrix(&map->from, map->from.model->nodes[map->sources[node]].parent));
    mat4s down = glms_mat4_mul(glms_mat4_inv(rest_matrix(&map->to, map->to.model->nodes[node].parent)), to);
    mat4s result = glms_mat4_mul(glms_scale_uni(down, scale), up);
    return isnormal(glms_mat4_det(result)) ? result : glms_mat4_identity();
}

// A track with no keys becomes one key of the rest value.
static bool copy_track(const ModelTrack *from, TrackKind kind, const float *rest, ModelTrack *to) {
    return from->key_count ? track_copy(from, kind, 1, to) : track_set_constant(to, kind, rest);
}

static bool stays_at_rest(const ModelTrack *track, const float rest[3]) {
    bool stays = true;
    for (size_t key = 0; key < track->key_count; key++) {
        stays = stays && glms_vec3_distance(vec3_load(&track->values[3 * key]), vec3_load(rest)) <=
                             1e-3F * glms_vec3_norm(vec3_load(rest));
    }
    return stays;
}

// A bone whose translation is not animated gets no translation keys, so it keeps the target's bone length.
static bool convert_channel(const BoneMap *map, const ModelChannel *from, ModelChannel *to) {
    const Transform *rest = &map->from.model->nodes[from->node].rest, *own = &map->to.model->nodes[to->node].rest;
    bool translates =
        mapped_ancestor(map, (int32_t)to->node) < 0 || !stays_at_rest(&from->translation, rest->translation);
    if (!copy_track(&from->rotation, TRACK_ROTATION, rest->rotation, &to->rotation) ||
        (translates && !copy_track(&from->translation, TRACK_VECTOR, rest->translation, &to->translation)) ||
        (!stays_at_rest(&from->scale, rest->scale) &&
         !copy_track(&from->scale, TRACK_VECTOR, rest->scale, &to->scale))) {
        return false;
    }
    mat4s change = parent_to_parent(map, (int32_t)to->node);
    versors before = rest_rotation(change), after = glms_quat_identity();
    vec3s shift = {0};
    if (map->is_relative) { // the source's rest becomes the model's
        after = glms_quat_mul(glms_quat_conjugate(glms_quat_mul(before, quat_load(rest->rotation))),
                              quat_load(own->rotation));
        shift = glms_vec3_sub(vec3_load(own->translation), glms_mat4_mulv3(change, vec3_load(rest->translation), 1));
    }
    for (size_t key = 0; key < to->rotation.key_count; key++) {
        float *value = &to->rotation.values[4 * key];
        memcpy(value, glms_quat_mul(glms_quat_mul(before, quat_load(value)), after).raw, 4 * sizeof *value);
        rotation_normalise(value);
    }
    for (size_t key = 0; key < to->translation.key_count; key++) {
        float *value = &to->translation.values[3 * key];
        vec3_store(value, glms_vec3_add(glms_mat4_mulv3(change, vec3_load(value), 1), shift));
    }
    mat3s axes = glms_quat_mat3(after);
    for (size_t key = 0; key < to->scale.key_count; key++) {
        float *value = &to->scale.values[3 * key];
        vec3s stretch;
        for (int i = 0; i < 3; i++) {
            stretch.raw[i] = rest->scale[i] != 0 ? value[i] / rest->scale[i] : value[i];
        }
        for (int i = 0; i < 3; i++) {
            value[i] = (own->scale[i] != 0 ? own->scale[i] : 1) *
                       glms_vec3_dot(glms_vec3_mul(axes.col[i], axes.col[i]), stretch);
        }
    }
    return true;
}

static ModelChannel channel_of(const ModelClip *clip, uint32_t node) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        if (clip->channels[i].node == node) {
            return clip->channels[i];
        }
    }
    return (ModelChannel){.node = node};
}

ModelClip *model_add_or_clear_clip(Model *model, const char *name) {
    for (ModelClip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        if (strcmp(clip->name, name) == 0) {
            clip_free_channels(clip);
            return clip;
        }
    }
    return model_add_clip(model, text_copy(name));
}

// Morphs are matched by name. Of several with one name, that of a node with the same name is preferred.
static const ModelTrack *find_weights(const Model *source, const ModelClip *clip, const Model *model, uint32_t morph) {
    const ModelMorph *wanted = &model->morphs[morph];
    const ModelTrack *found = NULL;
    for (uint32_t i = 0; i < clip->morph_channel_count; i++) {
        const ModelMorph *offered = &source->morphs[clip->morph_channels[i].morph];
        if (strcmp(offered->name, wanted->name) == 0 &&
            (!found || strcmp(source->nodes[offered->node].name, model->nodes[wanted->node].name) == 0)) {
            found = &clip->morph_channels[i].weight;
        }
    }
    return found;
}

bool model_borrow_morphs(const Model *model, const Model *source, const ModelClip *from, ModelClip *to) {
    bool ok = (to->morph_channels = NEW(ModelMorphChannel, model->morph_count)) != NULL;
    for (uint32_t morph = 0; ok && morph < model->morph_count; morph++) {
        const ModelTrack *weights = find_weights(source, from, model, morph);
        if (weights) {
            to->morph_channels[to->morph_channel_count].morph = morph;
            ok = track_copy(weights, TRACK_WEIGHT, 1, &to->morph_channels[to->morph_channel_count++].weight);
        }
    }
    return ok;
}

static bool is_empty(const ModelClip *clip) {
    return clip->channel_count == 0 && clip->morph_channel_count == 0;
}

static bool convert_clip(const BoneMap *map, const ModelClip *from, ModelClip *to) {
    to->duration = from->duration;
    to->channels = NEW(ModelChannel, map->to.model->node_count);
    bool ok = to->channels && model_borrow_morphs(map->to.model, map->from.model, from, to);
    for (uint32_t node = 0; ok && node < map->to.model->node_count; node++) {
        if (map->sources[node] >= 0) {
            ModelChannel source = channel_of(from, (uint32_t)map->sources[node]);
            to->channels[to->channel_count].node = node;
            ok = convert_channel(map, &source, &to->channels[to->channel_count++]);
        }
    }
    return ok;
}

static bool is_mapped(const BoneMap *map, uint32_t source) {
    for (uint32_t i = 0; i < map->to.model->node_count; i++) {
        if (map->sources[i] == (int32_t)source) {
            return true;
        }
    }
    return false;
}

static bool check_mapping(const BoneMap *map, const ModelClip *clip, const char *name) {
    char listing[LISTING_SIZE] = "";
    uint32_t unmapped = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        if (!is_mapped(map, clip->channels[i].node) && unmapped++ < MAX_LISTED) {
            size_t used = strlen(listing);
            snprintf(listing + used, sizeof listing - used, "%s\"%s\"", used ? ", " : "",
                     map->from.model->nodes[clip->channels[i].node].name);
        }
    }
    const char *more = unmapped > MAX_LISTED ? " and more" : "";
    if (unmapped > 0 && unmapped == clip->channel_count) {
        return FAIL("clip \"%s\" moves no bone that the model has: it names %s%s", name, listing, more);
    }
    if (unmapped > 2 * (clip->channel_count - unmapped) && !map->is_relative) {
        return FAIL("the model lacks %u of the %u bones that clip \"%s\" moves: %s%s", unmapped, clip->channel_count,
                    name, listing, more);
    }
    if (unmapped > 0) {
        log_warning("%u of the %u channels of clip \"%s\" bind to nothing in the model: %s%s", unmapped,
                    clip->channel_count, name, listing, more);
    }
    return true;
}

// Mixamo adds an empty take.
const char *borrowed_clip_name(const Model *source, const ModelClip *clip, const char *only_name) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->clip_count && count < 2; i++) {
        count += !is_empty(&source->clips[i]);
    }
    return is_empty(clip) ? NULL : count == 1 ? only_name : clip->name;
}

static bool convert_clips(const BoneMap *map, Model *model, const char *only_name) {
    const Model *source = map->from.model;
    bool ok = true, has_any = false;
    for (const ModelClip *clip = source->clips; ok && clip < source->clips + source->clip_count; clip++) {
        const char *name = borrowed_clip_name(source, clip, only_name);
        has_any = has_any || name;
        ModelClip *target = NULL;
        ok = !name || (check_mapping(map, clip, name) && (target = model_add_or_clear_clip(model, name)) &&
                       convert_clip(map, clip, target));
    }
    if (ok && has_any && !map->is_relative && !have_same_axes(map)) {
        log_warning(
            "the two skeletons differ in both their rest poses and their bones' axes, so the clips may look wrong");
    }
    return ok && (has_any || FAIL("it has no clips"));
}

static bool bone_map_create(const Model *model, const Model *source, BoneMap *map) {
    *map = (BoneMap){.to = {model, model_rest_worlds(model)},
                     .from = {source, model_rest_worlds(source)},
                     .sources = NEW(int32_t, model->node_count)};
    if (!map->sources || !map->to.worlds || !map->from.worlds) {
        return false;
    }
    map_bones(map);
    align_rest_poses(map);
    return true;
}

static void bone_map_free(BoneMap *map) {
    free(map->sources);
    free(map->to.worlds);
    free(map->from.worlds);
}

bool model_borrow_clips(Model *model, const Model *source, const char *only_name) {
    BoneMap map;
    bool ok = bone_map_create(model, source, &map) && convert_clips(&map, model, only_name);
    bone_map_free(&map);
    return ok;
}

// A capture needs its floor and its heading found, which only retargeting does.
bool model_has_same_skeleton(const Model *model, const Model *source, const HumanMap *map, const HumanMap *source_map,
                             bool *is_same) {
    BoneMap names;
    bool ok = bone_map_create(model, source, &names);
    *is_same = ok && names.misfit < SAME_POSE && !source->is_capture;
    for (int bone = 0; *is_same && bone < HUMAN_BONE_COUNT; bone++) {
        *is_same = map->nodes[bone] < 0 ||
                   (source_map->nodes[bone] >= 0 && names.sources[map->nodes[bone]] == source_map->nodes[bone]);
    }
    bone_map_free(&names);
    return ok;
}
