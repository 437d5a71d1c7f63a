// Maps a source skeleton's bones to a model's by name, and converts clips between the two rest poses.
#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "asset/model/track.h"
#include "base/vector.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LISTED = 6, LISTING_SIZE = 512 };

// A model and its rest pose.
typedef struct RestPose {
    const Model *model;
    Affine *worlds;
} RestPose;

typedef struct BoneMap {
    RestPose to, from;
    int32_t *sources; // for each of the model's nodes, the source's node of that name, or -1
    float units;      // the scale from the source's units to the model's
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

// From the space of the source bone's parent to that of the model's. Nodes that only one of them has are folded in.
static mat4s parent_to_parent(const BoneMap *map, int32_t node) {
    int32_t ancestor = mapped_ancestor(map, node);
    mat4s to = ancestor < 0 ? glms_mat4_identity() : rest_matrix(&map->to, ancestor);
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
    mat4s change = parent_to_parent(map, (int32_t)to->node), rotation;
    glms_decompose_rs(change, &rotation, &(vec3s){0});
    for (size_t key = 0; key < to->rotation.key_count; key++) {
        float *value = &to->rotation.values[4 * key];
        memcpy(value, glms_quat_mul(glms_mat4_quat(rotation), quat_load(value)).raw, 4 * sizeof *value);
        rotation_normalise(value);
    }
    for (size_t key = 0; key < to->translation.key_count; key++) {
        float *value = &to->translation.values[3 * key];
        vec3_store(value, glms_mat4_mulv3(change, vec3_load(value), 1));
    }
    for (size_t i = 0; i < 3 * (size_t)to->scale.key_count; i++) {
        to->scale.values[i] *= rest->scale[i % 3] != 0 ? own->scale[i % 3] / rest->scale[i % 3] : 1;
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

static ModelClip *add_or_clear_clip(Model *model, const char *name) {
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

static bool convert_morph_channels(const BoneMap *map, const ModelClip *from, ModelClip *to) {
    bool ok = (to->morph_channels = NEW(ModelMorphChannel, map->to.model->morph_count)) != NULL;
    for (uint32_t morph = 0; ok && morph < map->to.model->morph_count; morph++) {
        const ModelTrack *weights = find_weights(map->from.model, from, map->to.model, morph);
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
    bool ok = to->channels && convert_morph_channels(map, from, to);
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
    if (unmapped > 0) {
        log_warning("%u of the %u channels of clip \"%s\" bind to nothing in the model: %s%s", unmapped,
                    clip->channel_count, name, listing, more);
    }
    return true;
}

static bool convert_clips(const BoneMap *map, Model *model, const char *only_name) {
    const Model *source = map->from.model;
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->clip_count; i++) {
        count += !is_empty(&source->clips[i]); // Mixamo adds an empty take
    }
    bool ok = count > 0 || FAIL("it has no clips");
    for (const ModelClip *clip = source->clips; ok && clip < source->clips + source->clip_count; clip++) {
        const char *name = count == 1 ? only_name : clip->name;
        ModelClip *target = NULL;
        ok = is_empty(clip) || (check_mapping(map, clip, name) && (target = add_or_clear_clip(model, name)) &&
                                convert_clip(map, clip, target));
    }
    return ok;
}

bool model_retarget_clips(Model *model, const Model *source, const char *only_name) {
    BoneMap map = {.to = {model, model_rest_worlds(model)},
                   .from = {source, model_rest_worlds(source)},
                   .sources = NEW(int32_t, model->node_count)};
    bool ok = map.sources && map.to.worlds && map.from.worlds;
    if (ok) {
        map_bones(&map);
        ok = convert_clips(&map, model, only_name);
    }
    free(map.sources);
    free(map.to.worlds);
    free(map.from.worlds);
    return ok;
}
