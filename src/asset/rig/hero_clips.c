// Retargets the hero's clips to a humanoid that lacks its own.
#include "asset/rig/hero_clips.h"

#include "asset/humanoid/retarget.h"
#include "asset/import/load.h"
#include "asset/model/name_tokens.h"
#include "asset/rig/analysis.h"
#include "base/ascii.h"
#include "base/embedded.h"

extern const EmbeddedFile hero_model[];

// The hero has no fingers, so each clip says what a borrower's do.
static FitStyle style_of(const char *name) {
    bool is_afloat = name_has_token(name, "swim float");
    float grip = name_has_token(name, "punch jab kick slash climb hard")       ? 1
                 : name_has_token(name, "aim")                                 ? 0.8F
                 : name_has_token(name, "jog run jump wind")                   ? 0.6F
                 : is_afloat || name_has_token(name, "wave interact get long") ? 0.06F
                                                                               : 0.22F;
    return (FitStyle){grip, is_afloat, name_has_token(name, "fall")};
}

// A model with clips of its own keeps the place where those stand. Any other is centred on its origin.
bool rig_retarget_target(Model *model, const Rig *rig, RetargetTarget *target) {
    *target = (RetargetTarget){model, &rig->human, rig->hidden, quat_load(rig->rotation), {{0, rig->floor, 0}}};
    const RigClip *idle = &rig->roles[ROLE_IDLE];
    if (idle->clip < 0 || rig->origins[ROLE_IDLE] != ORIGIN_CHOSEN) {
        return true;
    }
    Transform *locals = NEW(Transform, model->node_count);
    Affine *worlds = locals ? NEW(Affine, model->node_count) : NULL;
    bool ok = worlds != NULL;
    if (ok) {
        model_sample(model, idle->clip, idle->start, locals);
        model_compose(model, locals, worlds);
        vec3s hips = glms_vec3_center(matrix_origin(&worlds[rig->human.nodes[HUMAN_THIGH]]),
                                      matrix_origin(&worlds[rig->human.nodes[human_sided(HUMAN_THIGH, HUMAN_RIGHT)]]));
        target->origin = glms_quat_rotatev(target->rotation, hips);
        target->origin.y = rig->floor;
    }
    free(locals);
    free(worlds);
    return ok;
}

static int32_t find_clip(const Model *model, const char *prefix, const char *name) {
    for (uint32_t i = 0; i < model->clip_count; i++) {
        if (starts_with(model->clips[i].name, prefix) && strcmp(model->clips[i].name + strlen(prefix), name) == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

static bool borrow(Model *model, const Rig *rig, const Model *hero, const char *const *names, uint32_t count,
                   int32_t *clips) {
    RetargetRequest *requests = NEW(RetargetRequest, count);
    RetargetTarget target;
    HumanMap map;
    uint32_t first = model->clip_count;
    bool ok = requests && rig_retarget_target(model, rig, &target) && human_find(hero, &(HumanHints){0}, &map);
    for (uint32_t i = 0; ok && i < count; i++) {
        int32_t own = find_clip(hero, "", names[i]);
        if (clips[i] < 0 && own >= 0) {
            clips[i] = (int32_t)model->clip_count;
            requests[model->clip_count - first] = (RetargetRequest){own, style_of(names[i])};
            ok = model_add_clip(model, text_format(HERO_PREFIX "%s", names[i])) != NULL;
        }
    }
    ok = ok && (model->clip_count == first ||
                retarget_clips(&target, hero, &map, requests, model->clip_count - first, model->clips + first));
    free(requests);
    return ok;
}

bool rig_borrow_clips(Model *model, const Rig *rig, const char *const *names, uint32_t count, int32_t *clips) {
    bool has_all = true;
    for (uint32_t i = 0; i < count; i++) {
        clips[i] = find_clip(model, HERO_PREFIX, names[i]);
        has_all = has_all && clips[i] >= 0;
    }
    Model *hero = has_all ? NULL : model_load_embedded(hero_model);
    bool ok = has_all || (hero && borrow(model, rig, hero, names, count, clips));
    model_free(hero);
    return ok;
}

// A run may play as the jog and a swim as the dive, but a walk is too unlike the faster gaits to stand in for them.
static bool wants_hero_clip(const Rig *rig, RigRole role) {
    const RigClip *roles = rig->roles;
    for (Gait gait = 0; gait < GAIT_COUNT; gait++) {
        for (Way way = WAY_FORWARD + 1; way < WAY_COUNT; way++) {
            if (role == rig_gait_role(gait, way)) { // it is mixed with the forward gait, so they must be of one style
                return roles[role].clip < 0 && wants_hero_clip(rig, rig_gait_role(gait, WAY_FORWARD));
            }
        }
    }
    if (rig->origins[role] == ORIGIN_FALLBACK) {
        return role != ROLE_JOG || rig->origins[ROLE_RUN] == ORIGIN_FALLBACK;
    }
    if (role == ROLE_WIND_UP) { // it must run into the jump, so it is cut from the model's own
        return roles[role].clip < 0 && roles[ROLE_JUMP].clip < 0;
    }
    return roles[role].clip < 0 && !((role == ROLE_SWIM_UP || role == ROLE_SWIM_DOWN) && roles[ROLE_SWIM].clip >= 0);
}

bool rig_fill_from_hero(RigAnalysis *analysis, Model *model) {
    Rig *rig = analysis->rig;
    const char *names[ROLE_COUNT];
    RigRole roles[ROLE_COUNT];
    int32_t clips[ROLE_COUNT];
    uint32_t count = 0;
    for (RigRole role = 0; role < ROLE_COUNT; role++) {
        if (role >= FIRST_OPTIONAL_ROLE && analysis->hints->roles[role].clip != RIG_DETECTED) {
            continue;
        }
        int32_t own = role >= FIRST_OPTIONAL_ROLE ? find_clip(model, "", rig_role_name(role)) : -1;
        if (own >= 0 && rig->roles[role].clip < 0) {
            rig->roles[role] = rig_whole_clip(model, own);
        } else if (wants_hero_clip(rig, role)) {
            roles[count] = role;
            names[count++] = rig_role_name(role);
        }
    }
    if (!rig_borrow_clips(model, rig, names, count, clips)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (clips[i] >= 0) {
            rig->roles[roles[i]] = (RigClip){.clip = clips[i], .end = model->clips[clips[i]].duration};
            rig->origins[roles[i]] = ORIGIN_HERO;
        }
    }
    return true;
}
