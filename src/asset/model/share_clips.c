#include "asset/model/share_clips.h"

#include "asset/model/names.h"
#include "asset/model/pose.h"
#include "asset/model/track.h"
#include "base/vector.h"

#include <stdio.h>
#include <string.h>

enum { MOST_LISTED = 6, LISTING_SIZE = 512 };

// A model at rest, turned upright.
typedef struct Rest {
    const Model *model;
    Affine *worlds;
} Rest;

typedef struct Loan {
    Rest to, from;
    int32_t *sources; // a node of the model: the source's node of that name, or -1
    float units;      // the model's units in one of the source's
} Loan;

static bool pose_rest(const Model *model, Rest *rest) {
    *rest = (Rest){model, NEW(Affine, model->node_count)};
    Transform *locals = NEW(Transform, model->node_count);
    bool ok = locals && rest->worlds;
    if (ok) {
        model_sample(model, -1, 0, locals);
        model_compose(model, locals, rest->worlds);
    }
    free(locals);
    return ok;
}

// -1 is the space that the top nodes are in.
static mat4s rest_matrix(const Rest *rest, int32_t node) {
    mat4s matrix = glms_mat4_identity();
    for (int i = 0; node >= 0 && i < 12; i++) {
        matrix.raw[i / 3][i % 3] = rest->worlds[node].rows[i % 3][i / 3];
    }
    return glms_mat4_mul(glms_quat_mat4(quat_load(rest->model->upright)), matrix);
}

static float rest_distance(const Rest *rest, int32_t a, int32_t b) {
    return glms_vec4_distance(rest_matrix(rest, a).col[3], rest_matrix(rest, b).col[3]);
}

static int32_t bound_ancestor(const Loan *loan, int32_t node) {
    do {
        node = loan->to.model->nodes[node].parent;
    } while (node >= 0 && loan->sources[node] < 0);
    return node;
}

static int32_t find_source(const Model *source, const char *name) {
    int32_t found = -1;
    for (int32_t i = (int32_t)source->node_count; i-- > 0;) {
        if (source->nodes[i].is_joint && strcmp(source->nodes[i].name, name) == 0) {
            return i;
        }
        found = names_agree(source->nodes[i].name, name) && (found < 0 || source->nodes[i].is_joint) ? i : found;
    }
    return found;
}

static void bind_bones(Loan *loan) {
    const Model *model = loan->to.model;
    float length = 0, source_length = 0;
    for (int32_t i = 0; i < (int32_t)model->node_count; i++) {
        int32_t source = find_source(loan->from.model, model->nodes[i].name), above = bound_ancestor(loan, i);
        bool is_bone = source >= 0 && (model->nodes[i].is_joint || loan->from.model->nodes[source].is_joint);
        loan->sources[i] = is_bone ? source : -1;
        if (is_bone && above >= 0) {
            length += rest_distance(&loan->to, i, above);
            source_length += rest_distance(&loan->from, source, loan->sources[above]);
        }
    }
    loan->units = isnormal(length / source_length) ? length / source_length : 1;
}

// From the space of the source bone's parent to that of the model's. Nodes that only one of them has are folded in.
static mat4s parent_to_parent(const Loan *loan, int32_t node) {
    int32_t above = bound_ancestor(loan, node);
    mat4s to = above < 0 ? glms_mat4_identity() : rest_matrix(&loan->to, above);
    mat4s from = above < 0 ? glms_mat4_identity() : rest_matrix(&loan->from, loan->sources[above]);
    float scale = loan->units * cbrtf(fabsf(glms_mat4_det(from) / glms_mat4_det(to)));
    mat4s up = glms_mat4_mul(glms_mat4_inv(from),
                             rest_matrix(&loan->from, loan->from.model->nodes[loan->sources[node]].parent));
    mat4s down = glms_mat4_mul(glms_mat4_inv(rest_matrix(&loan->to, loan->to.model->nodes[node].parent)), to);
    mat4s result = glms_mat4_mul(glms_scale_uni(down, scale), up);
    return isnormal(glms_mat4_det(result)) ? result : glms_mat4_identity();
}

// A track with no keys becomes one key of the rest value.
static bool copy_track(const ModelTrack *from, TrackKind kind, const float *rest, ModelTrack *to) {
    if (!track_allocate(to, kind, MAX(from->key_count, 1))) {
        return false;
    }
    memcpy(to->times, from->key_count ? from->times : &(float){0}, to->key_count * sizeof(float));
    memcpy(to->values, from->key_count ? from->values : rest, (size_t)to->key_count * kind * sizeof(float));
    return true;
}

static bool stays_at(const ModelTrack *track, const float rest[3]) {
    bool stays = true;
    for (size_t key = 0; key < track->key_count; key++) {
        stays = stays && glms_vec3_distance(vec3_load(&track->values[3 * key]), vec3_load(rest)) <=
                             1e-3F * glms_vec3_norm(vec3_load(rest));
    }
    return stays;
}

// A bone that does not slide keeps the model's own length.
static bool convert_channel(const Loan *loan, const ModelChannel *from, ModelChannel *to) {
    const Transform *rest = &loan->from.model->nodes[from->node].rest, *own = &loan->to.model->nodes[to->node].rest;
    bool slides = bound_ancestor(loan, (int32_t)to->node) < 0 || !stays_at(&from->translation, rest->translation);
    if (!copy_track(&from->rotation, TRACK_ROTATION, rest->rotation, &to->rotation) ||
        (slides && !copy_track(&from->translation, TRACK_VECTOR, rest->translation, &to->translation)) ||
        (!stays_at(&from->scale, rest->scale) && !copy_track(&from->scale, TRACK_VECTOR, rest->scale, &to->scale))) {
        return false;
    }
    mat4s change = parent_to_parent(loan, (int32_t)to->node), turn;
    glms_decompose_rs(change, &turn, &(vec3s){0});
    for (size_t key = 0; key < to->rotation.key_count; key++) {
        float *value = &to->rotation.values[4 * key];
        memcpy(value, glms_quat_mul(glms_mat4_quat(turn), quat_load(value)).raw, 4 * sizeof *value);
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

static ModelClip *make_room(Model *model, const char *name) {
    for (ModelClip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        if (strcmp(clip->name, name) == 0) {
            clip_free_channels(clip);
            return clip;
        }
    }
    return model_add_clip(model, text_copy(name));
}

static bool convert_clip(const Loan *loan, const ModelClip *from, ModelClip *to) {
    to->duration = from->duration;
    to->channels = NEW(ModelChannel, loan->to.model->node_count);
    bool ok = to->channels != NULL;
    for (uint32_t node = 0; ok && node < loan->to.model->node_count; node++) {
        if (loan->sources[node] >= 0) {
            ModelChannel source = channel_of(from, (uint32_t)loan->sources[node]);
            to->channels[to->channel_count].node = node;
            ok = convert_channel(loan, &source, &to->channels[to->channel_count++]);
        }
    }
    return ok;
}

static bool is_bound(const Loan *loan, uint32_t source) {
    for (uint32_t i = 0; i < loan->to.model->node_count; i++) {
        if (loan->sources[i] == (int32_t)source) {
            return true;
        }
    }
    return false;
}

static bool check_binding(const Loan *loan, const ModelClip *clip, const char *name) {
    char listing[LISTING_SIZE] = "";
    uint32_t unbound = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        if (!is_bound(loan, clip->channels[i].node) && unbound++ < MOST_LISTED) {
            size_t used = strlen(listing);
            snprintf(listing + used, sizeof listing - used, "%s\"%s\"", used ? ", " : "",
                     loan->from.model->nodes[clip->channels[i].node].name);
        }
    }
    const char *more = unbound > MOST_LISTED ? " and more" : "";
    if (unbound == clip->channel_count) {
        return FAIL("clip \"%s\" moves no bone that the model has: it names %s%s", name, listing, more);
    }
    if (unbound > 0) {
        log_warning("%u of the %u channels of clip \"%s\" bind to nothing in the model: %s%s", unbound,
                    clip->channel_count, name, listing, more);
    }
    return true;
}

static bool borrow(const Loan *loan, Model *model, const char *lone_name) {
    const Model *source = loan->from.model;
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->clip_count; i++) {
        count += source->clips[i].channel_count > 0; // Mixamo adds an empty take
    }
    bool ok = count > 0 || FAIL("it has no clips");
    for (const ModelClip *clip = source->clips; ok && clip < source->clips + source->clip_count; clip++) {
        const char *name = count == 1 ? lone_name : clip->name;
        ModelClip *room = NULL;
        ok = clip->channel_count == 0 ||
             (check_binding(loan, clip, name) && (room = make_room(model, name)) && convert_clip(loan, clip, room));
    }
    return ok;
}

bool model_borrow_clips(Model *model, const Model *source, const char *lone_name) {
    Loan loan = {.sources = NEW(int32_t, model->node_count)};
    bool ok = loan.sources && pose_rest(model, &loan.to) && pose_rest(source, &loan.from);
    if (ok) {
        bind_bones(&loan);
        ok = borrow(&loan, model, lone_name);
    }
    free(loan.sources);
    free(loan.to.worlds);
    free(loan.from.worlds);
    return ok;
}
