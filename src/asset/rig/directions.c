// Finds a model's backward and sideways gaits: names say which clips they may be, and their travel says which they are.
#include "asset/model/name_tokens.h"
#include "asset/rig/gait_survey.h"
#include "asset/rig/hero_clips.h"
#include "base/ascii.h"

#include <string.h>

#define BACK_TOKENS "back backward* backpedal* bwd b reverse*"
#define LEFT_TOKENS "left l"
#define RIGHT_TOKENS "right r"

static const char SIDEWAYS[] = BACK_TOKENS " " LEFT_TOKENS " " RIGHT_TOKENS " straf* side* lateral";
static const char STEPS[] =
    "walk* jog* trot* run running sprint* sneak* straf* sidestep* backpedal* move moving crouch*";
static const char UNSUITABLE[] = "turn* pivot* arc start stop end to enter exit jump* fall* land* attack* punch* dodge "
                                 "roll* slid* swim* crawl* climb* hit hurt death die dying idle lean* look* additive";
// Further than this from its Way, in radians, a clip is a diagonal.
static const float MAX_VEER = 0.7F;

static Gait gait_by_name(const char *name) {
    return name_has_token(name, "crouch* sneak*")        ? GAIT_CROUCH
           : name_has_token(name, "walk*")               ? GAIT_WALK
           : name_has_token(name, "jog* trot*")          ? GAIT_JOG
           : name_has_token(name, "run running sprint*") ? GAIT_RUN
                                                         : GAIT_COUNT;
}

// What it really does comes first: packs disagree on whose left is meant. WAY_FORWARD is for a clip that will not do.
static Way way_of(const char *name, const GaitSurvey *survey) {
    if (survey->stride > 0) {
        for (Way way = WAY_BACK; way < WAY_COUNT; way++) {
            if (fabsf(remainderf(survey->angle - way_angle(way), 2 * GLM_PIf)) < MAX_VEER) {
                return way;
            }
        }
        return WAY_FORWARD;
    }
    bool left = name_has_token(name, LEFT_TOKENS), right = name_has_token(name, RIGHT_TOKENS);
    bool back = name_has_token(name, BACK_TOKENS),
         is_plain = left + right + back == 1 && !name_has_token(name, "fwd forward");
    return survey->has_feet || !is_plain ? WAY_FORWARD : left ? WAY_LEFT : right ? WAY_RIGHT : WAY_BACK;
}

// The gait whose speed is nearest, for a clip whose name gives none.
static Gait gait_by_speed(const Rig *rig, float speed) {
    Gait best = GAIT_WALK;
    for (Gait gait = GAIT_JOG; gait <= GAIT_RUN; gait++) {
        float gap = fabsf(rig->roles[ROLE_WALK + gait].speed - speed);
        best = gap < fabsf(rig->roles[ROLE_WALK + best].speed - speed) ? gait : best;
    }
    return best;
}

// A clip suits the gait of its name, and any gait whose forward clip has that name. The plainest name wins, and then
// the one that starts as the forward clip's does.
static float score_for(const RigAnalysis *analysis, const char *name, Gait named, Gait gait, float veer) {
    int32_t forward = analysis->rig->roles[rig_gait_role(gait, WAY_FORWARD)].clip;
    const char *forward_name = forward >= 0 ? analysis->model->clips[forward].name : "";
    bool is_alike = gait_by_name(forward_name) == named && (named == GAIT_CROUCH) == (gait == GAIT_CROUCH);
    bool starts_alike = name[0] == forward_name[0];
    float score = 100 + 20 * (float)is_alike + 4 * (float)starts_alike - 3 * (float)name_count_tokens(name, "*") -
                  30 * fabsf(veer);
    return forward >= 0 && (is_alike || named == gait) ? fmaxf(score, 1) : 0;
}

static void guess_clips(RigAnalysis *analysis, GaitSurvey *survey) {
    const Model *model = analysis->model;
    Rig *rig = analysis->rig;
    float scores[GAIT_COUNT][WAY_COUNT] = {0};
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const char *name = model->clips[i].name;
        RigClip clip = rig_whole_clip(model, (int32_t)i);
        if (!name_has_token(name, SIDEWAYS) || !name_has_token(name, STEPS) || name_has_token(name, UNSUITABLE) ||
            !(clip.end > clip.start) || starts_with(name, HERO_PREFIX)) {
            continue;
        }
        gait_survey(analysis, &clip, survey);
        Way way = way_of(name, survey);
        Gait named = gait_by_name(name);
        named = named == GAIT_COUNT ? gait_by_speed(rig, survey->stride / (clip.end - clip.start)) : named;
        float veer = survey->stride > 0 ? remainderf(survey->angle - way_angle(way), 2 * GLM_PIf) : 0;
        for (Gait gait = 0; way != WAY_FORWARD && gait < GAIT_COUNT; gait++) {
            RigRole role = rig_gait_role(gait, way);
            float score = score_for(analysis, name, named, gait, veer);
            bool is_open = analysis->hints->roles[role].clip == RIG_DETECTED;
            if (is_open && score > scores[gait][way]) {
                scores[gait][way] = score;
                rig->roles[role] = clip;
                rig->origins[role] = ORIGIN_CHOSEN;
                rig->roles[role].start = fminf(fmaxf(analysis->hints->roles[role].start, clip.start), clip.end);
                rig->roles[role].end = fmaxf(fminf(analysis->hints->roles[role].end, clip.end), rig->roles[role].start);
            }
        }
    }
}

// Its phase is set so that its stances are centred on the forward clip's, however long they last.
static void measure_way(RigAnalysis *analysis, Gait gait, Way way, GaitSurvey *surveys) {
    Rig *rig = analysis->rig;
    const RigClip *forward = &rig->roles[rig_gait_role(gait, WAY_FORWARD)];
    RigClip *clip = &rig->roles[rig_gait_role(gait, way)];
    RigGait *measured = &rig->gaits[gait][way];
    GaitSurvey *survey = &surveys[way];
    // With no legs to measure it by, a borrowed clip would do worse than warping.
    if (way != WAY_FORWARD && rig->leg_count < 2 && rig->origins[rig_gait_role(gait, way)] == ORIGIN_HERO) {
        *clip = (RigClip){.clip = -1};
    }
    if (way == WAY_BACK && !(clip->clip >= 0 && clip->end > clip->start)) {
        gait_survey_reverse(&surveys[WAY_FORWARD], survey);
        *measured = rig->gaits[gait][WAY_FORWARD];
        return;
    }
    if (way == WAY_FORWARD) {
        gait_survey(analysis, clip, survey);
        measured->hips_yaw = survey->hips_yaw;
        measured->mid_stance = survey->stride > 0 ? remainderf(survey->mid_stance - clip->phase, 1) : 0.25F;
        survey->angle = 0;
        return;
    }
    gait_trim_to_cycle(analysis, rig_gait_role(gait, way), survey);
    measured->hips_yaw = survey->hips_yaw;
    measured->mid_stance = rig->gaits[gait][WAY_FORWARD].mid_stance;
    if (survey->stride > 0) {
        float phase = survey->mid_stance - measured->mid_stance;
        measured->chest_yaw = remainderf(survey->chest_yaw - surveys[WAY_FORWARD].chest_yaw, 2 * GLM_PIf);
        measured->head_yaw = remainderf(survey->head_yaw - surveys[WAY_FORWARD].head_yaw, 2 * GLM_PIf);
        measured->veer = remainderf(survey->angle - way_angle(way), 2 * GLM_PIf);
        clip->speed = survey->stride / (clip->end - clip->start);
        clip->phase = phase - floorf(phase);
    } else if (clip->clip >= 0) {
        clip->speed = forward->speed;
    }
}

bool rig_find_directions(RigAnalysis *analysis) {
    enum { COUNT = GAIT_COUNT * WAY_COUNT };
    Rig *rig = analysis->rig;
    GaitSurvey *surveys = NEW(GaitSurvey, COUNT);
    if (!surveys) {
        return false;
    }
    guess_clips(analysis, surveys);
    for (uint32_t i = 0; i < COUNT; i++) {
        measure_way(analysis, i / WAY_COUNT, i % WAY_COUNT, &surveys[i - i % WAY_COUNT]);
    }
    for (uint32_t i = 0; i < COUNT; i++) {
        for (uint32_t j = 0; j < i; j++) {
            if (i % WAY_COUNT != j % WAY_COUNT && gait_surveys_clash(&surveys[i], &surveys[j])) {
                rig->gaits[i / WAY_COUNT][i % WAY_COUNT].clashes |= gait_bit(j / WAY_COUNT, j % WAY_COUNT);
                rig->gaits[j / WAY_COUNT][j % WAY_COUNT].clashes |= gait_bit(i / WAY_COUNT, i % WAY_COUNT);
            }
        }
    }
    free(surveys);
    return true;
}

// Many aiming clips raise the weapon, and do not loop. Only the last frame of such a one is held.
void rig_hold_aim_pose(RigAnalysis *analysis) {
    static const float max_seam = 0.03F; // of the height
    Rig *rig = analysis->rig;
    RigClip *clip = &rig->roles[ROLE_AIM];
    for (uint32_t arm = 0; clip->clip >= 0 && arm < rig->arm_count; arm++) {
        analysis_pose(analysis, clip->clip, clip->start);
        vec3s first = node_position(analysis, rig->arms[arm].end);
        analysis_pose(analysis, clip->clip, clip->end);
        if (glms_vec3_distance(first, node_position(analysis, rig->arms[arm].end)) > max_seam * rig->height) {
            clip->start = clip->end;
        }
    }
}
