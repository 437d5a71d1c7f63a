// Names, builds and frees the parts of a rig.
#include "asset/rig/rig.h"

#include "asset/model/names.h"

#include <math.h>
#include <stdio.h>

const char *rig_role_name(RigRole role) {
    static const char *const names[ROLE_COUNT] = {"idle",
                                                  "walk",
                                                  "jog",
                                                  "run",
                                                  "jump",
                                                  "fall",
                                                  "land",
                                                  "punch",
                                                  "interact",
                                                  "float",
                                                  "crouch",
                                                  "crouch_walk",
                                                  "wind_up",
                                                  "long_fall",
                                                  "hard_land",
                                                  "slide",
                                                  "swim",
                                                  "swim_up",
                                                  "swim_down",
                                                  "get_up_front",
                                                  "get_up_back",
                                                  "aim",
                                                  "walk_back",
                                                  "walk_left",
                                                  "walk_right",
                                                  "jog_back",
                                                  "jog_left",
                                                  "jog_right",
                                                  "run_back",
                                                  "run_left",
                                                  "run_right",
                                                  "crouch_walk_back",
                                                  "crouch_walk_left",
                                                  "crouch_walk_right"};
    return names[role];
}

bool rig_find_bone(const Model *model, const Rig *rig, const char *name, int32_t *node) {
    if (model_find_node(model, name, "bone", node)) {
        return true;
    }
    HumanBone bone = human_bone_named(name);
    int32_t found = bone < HUMAN_BONE_COUNT ? human_node(&rig->human, bone) : -1;
    *node = found < 0 ? *node : found;
    return found >= 0;
}

bool rig_add_event(RigClip *clip, const char *name, float time) {
    if (clip->event_count == MAX_CLIP_EVENTS) {
        return false;
    }
    uint32_t place = clip->event_count++;
    for (; place > 0 && clip->events[place - 1].time > time; place--) {
        clip->events[place] = clip->events[place - 1];
    }
    clip->events[place] = (RigEvent){.time = time};
    snprintf(clip->events[place].name, RIG_NAME_SIZE, "%s", name);
    return true;
}

// Blender's clips start at frame 1, and playing the gap before it would put a pause in every loop.
RigClip rig_whole_clip(const Model *model, int32_t clip) {
    if (clip < 0) {
        return (RigClip){.clip = -1};
    }
    const ModelClip *source = &model->clips[clip];
    float start = source->duration;
    for (uint32_t i = 0; i < source->channel_count; i++) {
        const ModelChannel *channel = &source->channels[i];
        const ModelTrack *tracks[] = {&channel->translation, &channel->rotation, &channel->scale};
        for (size_t t = 0; t < COUNT_OF(tracks); t++) {
            start = tracks[t]->key_count > 1 ? fminf(start, tracks[t]->times[0]) : start;
        }
    }
    return (RigClip){.clip = clip, .start = start < source->duration ? fmaxf(start, 0) : 0, .end = source->duration};
}

void rig_free(Rig *rig) {
    free(rig->affinity);
    free(rig->weight);
    free(rig->hidden);
    free(rig->actions);
    free(rig->blends);
    *rig = (Rig){0};
}
