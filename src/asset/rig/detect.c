// Runs the steps of detecting a rig.
#include "asset/humanoid/loose_props.h"
#include "asset/rig/analysis.h"

RigHints rig_no_hints(void) {
    RigHints hints = {.fist = RIG_DETECTED};
    for (int role = 0; role < ROLE_COUNT; role++) {
        hints.roles[role].clip = RIG_DETECTED;
        hints.roles[role].start = hints.roles[role].end = NAN;
    }
    return hints;
}

// With no idle clip, a held frame of the walk looks better than the rest pose, which is often a T-pose.
static void hold_missing_idle(RigAnalysis *analysis) {
    RigClip *roles = analysis->rig->roles;
    if (roles[ROLE_IDLE].clip < 0 && roles[ROLE_WALK].clip >= 0) {
        float time = rig_passing_time(analysis, &roles[ROLE_WALK]);
        roles[ROLE_IDLE] = (RigClip){.clip = roles[ROLE_WALK].clip, .start = time, .end = time};
        analysis->rig->origins[ROLE_IDLE] = ORIGIN_FALLBACK;
        rig_orient(analysis);
    }
}

// Applies the user's start and end times. It runs again after each step that trims clips itself.
static void apply_trims(RigAnalysis *analysis) {
    for (int role = 0; role < ROLE_COUNT; role++) {
        RigClip *clip = &analysis->rig->roles[role];
        float start = analysis->hints->roles[role].start, end = analysis->hints->roles[role].end;
        if (clip->clip >= 0) {
            float duration = analysis->model->clips[clip->clip].duration;
            clip->start = fminf(isnan(start) ? fminf(clip->start, end) : start, duration);
            clip->end = fmaxf(fminf(isnan(end) ? clip->end : end, duration), clip->start);
        }
    }
}

// `extensible` is the model again, or NULL if it may not be given clips.
typedef bool Steps(RigAnalysis *analysis, Model *extensible);

static bool find_stance(RigAnalysis *analysis, Model *extensible) {
    HumanMap *map = &analysis->rig->human;
    if (!human_find(analysis->model, &analysis->hints->human, map) ||
        (extensible && map->is_humanoid && !human_take_loose_props(extensible, map))) {
        return false;
    }
    rig_number_subtrees(analysis);
    rig_choose_clips(analysis);
    apply_trims(analysis);
    rig_label_by_name(analysis);
    rig_hide_props(analysis);
    rig_orient(analysis);
    if (analysis->rig->human.is_humanoid && rig_drop_false_walk(analysis)) {
        rig_orient(analysis);
    }
    return true;
}

static bool run_steps(RigAnalysis *analysis, Model *extensible) {
    if (!find_stance(analysis, extensible)) {
        return false;
    }
    bool borrows = extensible && analysis->rig->human.is_humanoid;
    if (borrows && !rig_fill_from_hero(analysis, extensible)) {
        return false;
    }
    if (analysis->rig->origins[ROLE_IDLE] == ORIGIN_HERO) {
        rig_measure_standing(analysis);
    }
    hold_missing_idle(analysis);
    rig_label_by_position(analysis);
    rig_assign_layers(analysis);
    rig_find_chains(analysis);

    rig_trim_jumps(analysis);
    if (extensible && !borrows && !rig_add_procedural_clips(analysis, extensible)) {
        return false;
    }
    if (extensible && !rig_remove_lift(analysis, extensible)) {
        return false;
    }
    rig_fill_fallbacks(analysis->rig);
    apply_trims(analysis);
    rig_trim_cycles(analysis);
    rig_measure_gaits(analysis);
    if (!rig_find_directions(analysis)) {
        return false;
    }
    rig_hold_aim_pose(analysis);
    rig_analyse_punch(analysis);
    apply_trims(analysis);
    return true;
}

static bool detect(const Model *model, Model *extensible, const RigHints *hints, Steps *steps, Rig *rig) {
    *rig = (Rig){.affinity = NEW(uint8_t, model->node_count),
                 .weight = NEW(float, model->node_count),
                 .hidden = NEW(bool, model->mesh_count),
                 .neck = -1,
                 .head = -1,
                 .fist = -1};
    RigAnalysis analysis = {.model = model,
                            .hints = hints,
                            .rig = rig,
                            .bones = NEW(BoneLabel, model->node_count),
                            .locals = NEW(Transform, model->node_count),
                            .worlds = NEW(Affine, model->node_count),
                            .paths = allocate(SAMPLE_STEPS + 1, sizeof *analysis.paths)};
    bool ok = rig->affinity && rig->weight && rig->hidden && analysis.bones && analysis.locals && analysis.worlds &&
              analysis.paths && steps(&analysis, extensible);
    if (!ok) {
        rig_free(rig);
    }
    free(analysis.bones);
    free(analysis.locals);
    free(analysis.worlds);
    free(analysis.paths);
    return ok;
}

bool rig_detect(const Model *model, Rig *rig) {
    RigHints hints = rig_no_hints();
    return detect(model, NULL, &hints, run_steps, rig);
}

bool rig_detect_stance(const Model *model, const RigHints *hints, Rig *rig) {
    return detect(model, NULL, hints, find_stance, rig);
}

bool rig_build(Model *model, const RigHints *hints, Rig *rig) {
    *rig = (Rig){0};
    return model_separate_copies(model) && detect(model, model, hints, run_steps, rig);
}
