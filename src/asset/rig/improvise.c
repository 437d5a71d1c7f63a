// Makes the clips that a model lacks, by bending its idle or its walk.
#include "asset/model/track.h"
#include "asset/rig/posture.h"

#include <string.h>

enum { FRAMES_A_SECOND = 30, MAX_FRAMES = 64, MAX_POSTURE_KEYS = 5 };

typedef struct PostureKey {
    float time; // seconds
    Posture posture;
} PostureKey;

// With one key, it bends every frame of its base. With more, it eases between them over the base's first frame.
typedef struct Recipe {
    RigRole role, base;
    RigRole unless; // a role whose clip is a better stand-in, or the role itself
    float slowness; // of a base that plays on
    PostureKey keys[MAX_POSTURE_KEYS];
} Recipe;

static const Recipe recipes[] = {
    {ROLE_PUNCH, ROLE_IDLE, ROLE_PUNCH,
     .keys = {{0},
              {0.14F, {.reach = -0.35F}},
              {0.27F, {.reach = 1, .lean = 0.1F}},
              {0.36F, {.reach = 1, .lean = 0.1F}},
              {.time = 0.7F}}},
    {ROLE_INTERACT, ROLE_IDLE, ROLE_INTERACT,
     .keys = {{0}, {0.35F, {.reach = 0.65F, .lean = 0.12F}}, {0.55F, {.reach = 0.75F, .lean = 0.15F}}, {.time = 1}}},
    {ROLE_LAND, ROLE_IDLE, ROLE_LAND,
     .keys = {{0, {.dip = 0.05F}}, {0.1F, {.dip = 0.22F, .lean = 0.25F}}, {.time = 0.35F}}},
    {ROLE_HARD_LAND, ROLE_IDLE, ROLE_HARD_LAND,
     .keys = {{0, {.dip = 0.1F}},
              {0.12F, {.dip = 0.55F, .lean = 0.8F}},
              {0.4F, {.dip = 0.5F, .lean = 0.7F}},
              {.time = 0.8F}}},
    {ROLE_CROUCH, ROLE_IDLE, ROLE_CROUCH, 1, {{0, {.dip = 0.48F, .lean = 0.6F}}}},
    {ROLE_CROUCH_WALK, ROLE_WALK, ROLE_CROUCH_WALK, 1, {{0, {.dip = 0.38F, .lean = 0.65F}}}},
    {ROLE_SLIDE, ROLE_IDLE, ROLE_SLIDE, 1, {{0, {.dip = 0.3F, .lean = 0.45F, .pitch = -0.25F}}}},
    {ROLE_FLOAT, ROLE_WALK, ROLE_FLOAT, 2, {{0, {.pitch = 0.2F}}}},
    {ROLE_SWIM_UP, ROLE_WALK, ROLE_SWIM, 1.2F, {{0, {.pitch = 0.45F}}}},
    {ROLE_SWIM_DOWN, ROLE_WALK, ROLE_SWIM, 1.2F, {{0, {.pitch = 2.2F}}}},
    {ROLE_SWIM, ROLE_WALK, ROLE_SWIM, 1.2F, {{0, {.pitch = 1.2F}}}},
    {ROLE_GET_UP_FRONT, ROLE_IDLE, ROLE_GET_UP_FRONT,
     .keys = {{0, {.dip = 0.05F, .pitch = 1.5F, .sink = 0.75F}},
              {0.5F, {.dip = 0.6F, .lean = 0.7F, .pitch = 0.5F, .sink = 0.05F}},
              {0.75F, {.dip = 0.5F, .lean = 0.7F}},
              {.time = 1.2F}}},
    {ROLE_GET_UP_BACK, ROLE_IDLE, ROLE_GET_UP_BACK,
     .keys = {{0, {.dip = 0.05F, .pitch = -1.5F, .sink = 0.75F}},
              {0.45F, {.dip = 0.4F, .lean = 1.1F, .pitch = -1, .sink = 0.6F}},
              {0.85F, {.dip = 0.55F, .lean = 0.8F}},
              {.time = 1.3F}}},
};

static uint32_t last_key(const Recipe *recipe) {
    uint32_t last = 0;
    while (last + 1 < MAX_POSTURE_KEYS && recipe->keys[last + 1].time > 0) {
        last++;
    }
    return last;
}

static Posture posture_at(const Recipe *recipe, float time) {
    const PostureKey *from = recipe->keys, *last = from + last_key(recipe);
    while (from < last && from[1].time <= time) {
        from++;
    }
    if (from == last) {
        return from->posture;
    }
    Posture a = from->posture, b = from[1].posture;
    float share = glm_smoothstep(from->time, from[1].time, time);
    return (Posture){glm_lerp(a.dip, b.dip, share), glm_lerp(a.lean, b.lean, share), glm_lerp(a.pitch, b.pitch, share),
                     glm_lerp(a.sink, b.sink, share), glm_lerp(a.reach, b.reach, share)};
}

// Poses are one a frame, and each is one transform a node.
typedef struct Frames {
    const Model *model;
    uint32_t count;
    float times[MAX_FRAMES];
    Transform *poses;
} Frames;

// Leaves the track empty where the node stays at rest. `offset` is of its member in a Transform.
static bool fill_track(const Frames *frames, uint32_t node, size_t offset, TrackKind kind, ModelTrack *track) {
    size_t size = kind * sizeof(float), stride = frames->model->node_count * sizeof(Transform);
    const char *first = (const char *)&frames->poses[node] + offset;
    bool moves = false;
    for (uint32_t i = 0; i < frames->count; i++) {
        moves = moves || memcmp(first + i * stride, (const char *)&frames->model->nodes[node].rest + offset, size) != 0;
    }
    if (moves && !track_allocate(track, kind, frames->count)) {
        return false;
    }
    for (uint32_t i = 0; i < track->key_count; i++) {
        track->times[i] = frames->times[i];
        memcpy(&track->values[(size_t)i * kind], first + i * stride, size);
    }
    return true;
}

static bool fill_clip(const Frames *frames, ModelClip *clip) {
    clip->duration = frames->times[frames->count - 1];
    clip->channels = NEW(ModelChannel, frames->model->node_count);
    bool ok = clip->channels != NULL;
    for (uint32_t node = 0; ok && node < frames->model->node_count; node++) {
        ModelChannel *channel = &clip->channels[clip->channel_count];
        channel->node = node;
        ok = fill_track(frames, node, offsetof(Transform, translation), TRACK_VECTOR, &channel->translation) &&
             fill_track(frames, node, offsetof(Transform, rotation), TRACK_ROTATION, &channel->rotation) &&
             fill_track(frames, node, offsetof(Transform, scale), TRACK_VECTOR, &channel->scale);
        clip->channel_count +=
            !ok || channel->translation.key_count || channel->rotation.key_count || channel->scale.key_count;
    }
    return ok;
}

static void pose_frames(Study *study, const Recipe *recipe, Frames *frames) {
    const RigClip *base = &study->rig->roles[recipe->base];
    float played = recipe->slowness > 0 ? base->end - base->start : 0;
    float duration = fmaxf(recipe->keys[last_key(recipe)].time, played * recipe->slowness);
    frames->count = (uint32_t)fminf(ceilf(duration * FRAMES_A_SECOND) + 1, MAX_FRAMES);
    for (uint32_t i = 0; i < frames->count; i++) {
        float share = (float)i / (float)MAX(frames->count - 1, 1);
        frames->times[i] = share * duration;
        study_pose(study, base->clip, base->start + share * played);
        posture_apply(study, posture_at(recipe, frames->times[i]));
        memcpy(frames->poses + (size_t)i * study->model->node_count, study->locals,
               study->model->node_count * sizeof(Transform));
    }
}

static bool is_wanted(const Study *study, const Recipe *recipe) {
    const RigClip *roles = study->rig->roles;
    return roles[recipe->role].clip < 0 && roles[recipe->unless].clip < 0 && roles[recipe->base].clip >= 0 &&
           (recipe->keys[1].posture.reach == 0 || posture_can_reach(study));
}

bool rig_improvise(Study *study, Model *model) {
    if (study->rig->root < 0) {
        return true;
    }
    Frames frames = {model, .poses = NEW(Transform, (size_t)MAX_FRAMES * model->node_count)};
    bool ok = frames.poses != NULL;
    for (const Recipe *recipe = recipes; ok && recipe < recipes + COUNT_OF(recipes); recipe++) {
        if (is_wanted(study, recipe)) {
            pose_frames(study, recipe, &frames);
            ModelClip *clip = model_add_clip(model, text_format("improvised %s", rig_role_name(recipe->role)));
            ok = clip && fill_clip(&frames, clip);
            study->rig->roles[recipe->role] =
                (RigClip){.clip = (int32_t)model->clip_count - 1, .end = ok ? clip->duration : 0};
            study->rig->origins[recipe->role] = ORIGIN_IMPROVISED;
        }
    }
    free(frames.poses);
    return ok;
}
