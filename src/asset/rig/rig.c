#include "asset/rig/rig.h"

#include "asset/rig/analysis.h"

#include <stdio.h>

const char *rig_role_name(RigRole role) {
    static const char *const names[ROLE_COUNT] = {
        "idle",      "walk",     "jog",   "run",     "jump",        "fall",         "land",
        "punch",     "interact", "float", "crouch",  "crouch_walk", "wind_up",      "long_fall",
        "hard_land", "slide",    "swim",  "swim_up", "swim_down",   "get_up_front", "get_up_back"};
    return names[role];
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

RigHints rig_no_hints(void) {
    RigHints hints = {.fist = RIG_GUESSED};
    for (int role = 0; role < ROLE_COUNT; role++) {
        hints.roles[role].clip = RIG_GUESSED;
        hints.roles[role].start = hints.roles[role].end = NAN;
    }
    return hints;
}

// With no idle clip, a frame of the walk stands better than a rest pose with its arms out.
static void hold_missing_idle(Study *study) {
    RigClip *roles = study->rig->roles;
    if (roles[ROLE_IDLE].clip < 0 && roles[ROLE_WALK].clip >= 0) {
        float time = rig_passing_time(study, &roles[ROLE_WALK]);
        roles[ROLE_IDLE] = (RigClip){.clip = roles[ROLE_WALK].clip, .start = time, .end = time};
        study->rig->origins[ROLE_IDLE] = ORIGIN_STAND_IN;
        rig_stand(study);
    }
}

// Before a clip is measured, and again after, since measuring trims too.
static void apply_trims(Study *study) {
    for (int role = 0; role < ROLE_COUNT; role++) {
        RigClip *clip = &study->rig->roles[role];
        float start = study->hints->roles[role].start, end = study->hints->roles[role].end;
        if (clip->clip >= 0) {
            float duration = study->model->clips[clip->clip].duration;
            clip->start = fminf(isnan(start) ? fminf(clip->start, end) : start, duration);
            clip->end = fmaxf(fminf(isnan(end) ? clip->end : end, duration), clip->start);
        }
    }
}

static bool run_steps(Study *study, Model *extensible) {
    rig_choose_clips(study);
    apply_trims(study);
    rig_label_bones(study);
    rig_hide_props(study);
    rig_stand(study);
    hold_missing_idle(study);
    rig_label_by_shape(study);
    rig_assign_layers(study);
    rig_find_chains(study);

    rig_trim_jumps(study);
    if (extensible && !rig_improvise(study, extensible)) {
        return false;
    }
    rig_fill_stand_ins(study->rig);
    apply_trims(study);
    rig_measure_gaits(study);
    rig_find_strike(study);
    apply_trims(study);
    return true;
}

// `extensible` is the model again, or NULL if it may not be given clips.
static bool guess(const Model *model, Model *extensible, const RigHints *hints, Rig *rig) {
    *rig = (Rig){.affinity = NEW(uint8_t, model->node_count),
                 .weight = NEW(float, model->node_count),
                 .hidden = NEW(bool, model->mesh_count),
                 .neck = -1,
                 .head = -1,
                 .fist = -1};
    Study study = {.model = model,
                   .hints = hints,
                   .rig = rig,
                   .bones = NEW(Bone, model->node_count),
                   .locals = NEW(Transform, model->node_count),
                   .worlds = NEW(Affine, model->node_count),
                   .paths = allocate(STUDY_STEPS + 1, sizeof *study.paths)};
    bool ok = rig->affinity && rig->weight && rig->hidden && study.bones && study.locals && study.worlds &&
              study.paths && run_steps(&study, extensible);
    if (!ok) {
        rig_free(rig);
    }
    free(study.bones);
    free(study.locals);
    free(study.worlds);
    free(study.paths);
    return ok;
}

bool rig_guess(const Model *model, Rig *rig) {
    RigHints hints = rig_no_hints();
    return guess(model, NULL, &hints, rig);
}

bool rig_build(Model *model, const RigHints *hints, Rig *rig) {
    return guess(model, model, hints, rig);
}

void rig_free(Rig *rig) {
    free(rig->affinity);
    free(rig->weight);
    free(rig->hidden);
    free(rig->actions);
    free(rig->blends);
    *rig = (Rig){0};
}
