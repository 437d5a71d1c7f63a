// Takes the rise of the whole body out of the clips that play in the air, since the controller supplies that.
#include "asset/model/track.h"
#include "asset/rig/analysis.h"

// As a fraction of the model's height. A smaller lift is only a stretch onto the toes.
static const float LEAST_LIFT = 0.04F;

// Gives a root node's channel a key for each step, as well as its own.
static bool lower_channel(const RigAnalysis *analysis, const RigClip *part, const float *lifts, ModelChannel *channel) {
    ModelTrack old = channel->translation, *track = &channel->translation;
    bool ok = track_allocate(track, TRACK_VECTOR, old.key_count + SAMPLE_STEPS + 1);
    for (uint32_t key = 0; ok && key < track->key_count; key++) {
        track->times[key] = key <= SAMPLE_STEPS ? rig_step_time(part, key) : old.times[key - SAMPLE_STEPS - 1];
    }
    if (ok) {
        qsort(track->times, track->key_count, sizeof *track->times, compare_floats);
    }
    vec3s up = glms_quat_rotatev(glms_quat_conjugate(quat_load(analysis->rig->rotation)), UP);
    for (size_t key = 0; ok && key < track->key_count; key++) {
        float place = part->end > part->start ? (track->times[key] - part->start) / (part->end - part->start) : 0;
        place = glm_clamp_zo(place) * SAMPLE_STEPS;
        uint32_t step = MIN((uint32_t)place, SAMPLE_STEPS - 1);
        vec3s at = vec3_load(analysis->model->nodes[channel->node].rest.translation);
        track_sample(&old, TRACK_VECTOR, track->times[key], at.raw);
        float lift = glm_lerp(lifts[step], lifts[step + 1], place - (float)step);
        vec3_store(&track->values[3 * key], glms_vec3_sub(at, glms_vec3_scale(up, lift)));
    }
    free(old.times);
    free(old.values);
    return ok;
}

// The copy has the clip's name and times, so a character file's trims and events apply to either.
static bool add_lowered_copy(RigAnalysis *analysis, Model *model, int32_t clip, const float *lifts) {
    RigClip whole = rig_whole_clip(model, clip);
    ModelClip *copy = model_copy_clip(model, clip, text_copy(model->clips[clip].name), 1);
    uint32_t capacity = copy ? copy->channel_count : 0;
    bool ok = copy != NULL;
    for (uint32_t node = 0; ok && node < model->node_count; node++) {
        if (model->nodes[node].parent >= 0) {
            continue;
        }
        uint32_t i = 0;
        while (i < copy->channel_count && copy->channels[i].node != node) {
            i++;
        }
        ok = array_reserve(&copy->channels, &capacity, (size_t)i + 1, sizeof *copy->channels);
        if (ok) {
            copy->channel_count = MAX(copy->channel_count, i + 1);
            copy->channels[i].node = node;
            ok = lower_channel(analysis, &whole, lifts, &copy->channels[i]);
        }
    }
    return ok;
}

bool rig_remove_lift(RigAnalysis *analysis, Model *model) {
    static const RigRole airborne[] = {ROLE_JUMP, ROLE_FALL, ROLE_LONG_FALL, ROLE_WIND_UP};
    Rig *rig = analysis->rig;
    uint32_t first_copy = model->clip_count;
    for (size_t i = 0; i < COUNT_OF(airborne) && analysis->sole_count > 0; i++) {
        int32_t clip = rig->roles[airborne[i]].clip;
        if (clip < 0 || clip >= (int32_t)first_copy || rig->origins[airborne[i]] == ORIGIN_HERO) {
            continue;
        }
        RigClip whole = rig_whole_clip(model, clip);
        float lifts[SAMPLE_STEPS + 1];
        if (!(rig_measure_lift(analysis, &whole, lifts) > LEAST_LIFT * rig->height)) {
            continue;
        }
        if (!add_lowered_copy(analysis, model, clip, lifts)) {
            return false;
        }
        for (size_t j = i; j < COUNT_OF(airborne); j++) {
            RigClip *role = &rig->roles[airborne[j]];
            role->clip = role->clip == clip ? (int32_t)model->clip_count - 1 : role->clip;
        }
    }
    return true;
}
