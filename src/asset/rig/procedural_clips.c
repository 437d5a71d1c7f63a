// Generates the clips that a creature lacks, by editing the poses of its idle or its walk.
#include "asset/model/track.h"
#include "asset/rig/pose_edit.h"

#include <string.h>

enum { FRAME_RATE = 30, MAX_FRAMES = 64, MAX_EDIT_KEYS = 5 };

typedef struct EditKey {
    float time; // seconds
    PoseEdit edit;
} EditKey;

// One key edits every frame of the base clip. Several keys are interpolated, and edit the base's first frame.
typedef struct ProceduralClip {
    RigRole role, base;
    float time_scale; // multiplies the base's duration; 0 holds its first frame
    EditKey keys[MAX_EDIT_KEYS];
} ProceduralClip;

static const ProceduralClip defs[] = {
    {ROLE_PUNCH, ROLE_IDLE,
     .keys = {{0}, {0.14F, {.lunge = -0.35F}}, {0.27F, {.lunge = 1}}, {0.36F, {.lunge = 1}}, {.time = 0.7F}}},
    {ROLE_INTERACT, ROLE_IDLE, .keys = {{0}, {0.35F, {.lunge = 0.65F}}, {0.55F, {.lunge = 0.75F}}, {.time = 1}}},
    {ROLE_LAND, ROLE_IDLE, .keys = {{0, {.crouch = 0.05F}}, {0.1F, {.crouch = 0.22F}}, {.time = 0.35F}}},
    {ROLE_HARD_LAND, ROLE_IDLE,
     .keys = {{0, {.crouch = 0.1F}}, {0.12F, {.crouch = 0.55F}}, {0.4F, {.crouch = 0.5F}}, {.time = 0.8F}}},
    {ROLE_CROUCH, ROLE_IDLE, 1, {{0, {.crouch = 0.48F}}}},
    {ROLE_CROUCH_WALK, ROLE_WALK, 1, {{0, {.crouch = 0.38F}}}},
    {ROLE_SLIDE, ROLE_IDLE, 1, {{0, {.crouch = 0.3F}}}},
    {ROLE_FLOAT, ROLE_WALK, 2, {{.time = 0}}},
    {ROLE_SWIM, ROLE_WALK, 1.2F, {{.time = 0}}},
    {ROLE_GET_UP_FRONT, ROLE_IDLE,
     .keys = {{0, {.crouch = 0.6F}}, {0.5F, {.crouch = 0.6F}}, {0.75F, {.crouch = 0.5F}}, {.time = 1.2F}}},
};

static uint32_t last_key(const ProceduralClip *def) {
    uint32_t last = 0;
    while (last + 1 < MAX_EDIT_KEYS && def->keys[last + 1].time > 0) {
        last++;
    }
    return last;
}

static PoseEdit edit_at(const ProceduralClip *def, float time) {
    const EditKey *from = def->keys, *last = from + last_key(def);
    while (from < last && from[1].time <= time) {
        from++;
    }
    if (from == last) {
        return from->edit;
    }
    PoseEdit a = from->edit, b = from[1].edit;
    float fraction = glm_smoothstep(from->time, from[1].time, time);
    return (PoseEdit){glm_lerp(a.crouch, b.crouch, fraction), glm_lerp(a.lunge, b.lunge, fraction)};
}

// `poses` has one transform per node for each frame.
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

static void pose_frames(RigAnalysis *analysis, const ProceduralClip *def, Frames *frames) {
    const RigClip *base = &analysis->rig->roles[def->base];
    float played = def->time_scale > 0 ? base->end - base->start : 0;
    float duration = fmaxf(def->keys[last_key(def)].time, played * def->time_scale);
    frames->count = (uint32_t)fminf(ceilf(duration * FRAME_RATE) + 1, MAX_FRAMES);
    for (uint32_t i = 0; i < frames->count; i++) {
        float fraction = (float)i / (float)MAX(frames->count - 1, 1);
        frames->times[i] = fraction * duration;
        analysis_pose(analysis, base->clip, base->start + fraction * played);
        pose_edit_apply(analysis, edit_at(def, frames->times[i]));
        memcpy(frames->poses + (size_t)i * analysis->model->node_count, analysis->locals,
               analysis->model->node_count * sizeof(Transform));
    }
}

static bool is_needed(const RigAnalysis *analysis, const ProceduralClip *def) {
    const RigClip *roles = analysis->rig->roles;
    return roles[def->role].clip < 0 && roles[def->base].clip >= 0 &&
           (def->keys[1].edit.lunge == 0 || analysis->rig->head >= 0);
}

bool rig_add_procedural_clips(RigAnalysis *analysis, Model *model) {
    if (analysis->rig->root < 0) {
        return true;
    }
    Frames frames = {model, .poses = NEW(Transform, (size_t)MAX_FRAMES * model->node_count)};
    bool ok = frames.poses != NULL;
    for (const ProceduralClip *def = defs; ok && def < defs + COUNT_OF(defs); def++) {
        if (is_needed(analysis, def)) {
            pose_frames(analysis, def, &frames);
            ModelClip *clip = model_add_clip(model, text_format("improvised %s", rig_role_name(def->role)));
            ok = clip && fill_clip(&frames, clip);
            analysis->rig->roles[def->role] =
                (RigClip){.clip = (int32_t)model->clip_count - 1, .end = ok ? clip->duration : 0};
            analysis->rig->origins[def->role] = ORIGIN_PROCEDURAL;
        }
    }
    free(frames.poses);
    return ok;
}
