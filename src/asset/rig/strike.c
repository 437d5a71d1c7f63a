// The punch: which fist it throws, the sphere round that fist, and when it strikes.
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"
#include "asset/rig/words.h"

enum { NEAR_SCORE = 4, MAX_STRIKERS = 8 };

// Shares of the fist's forward stroke: the hit lasts from the first on the way out to the second on the way back.
static const float HIT_FROM = 0.4F, HIT_UNTIL = 0.9F;
// Seconds.
static const float LONGEST_HOLD = 0.1F, SHORTEST_HIT = 0.08F, LONGEST_WIND_UP = 0.25F, LONGEST_RECOVERY = 0.5F;
// With no hand bone, the fist is the arm beyond this share of its length.
static const float WRIST_SHARE = 0.7F;
// As a share of the model's height, where there is no skin to fit.
static const float USUAL_RADIUS = 0.04F;

typedef struct Strike {
    RigClip clip;
    int32_t limb, fist;
    vec3s center; // in the fist's own space
    float radius, stroke;
    float begin, peak, end;
    bool is_right;
} Strike;

// The bone named as the hand, else the first bone of a hand, else the last of the arm.
static int32_t fist_of(const Study *study, int32_t limb) {
    int32_t fist = limb;
    int best_rank = 0;
    for (int32_t i = limb; i < (int32_t)study->model->node_count; i++) {
        BodyPart label = study->bones[i].label;
        if ((PART_BIT(label) & ARM_BITS) && model_is_within(study->model, i, limb)) {
            Words words = words_split(study->model->nodes[i].name);
            int rank = label == PART_ARM ? 1 : 2 + words_have(&words, "hand");
            if (rank > best_rank || (rank == 1 && best_rank == 1 && !words_have(&words, "twist roll"))) {
                fist = i;
                best_rank = rank;
            }
        }
    }
    return fist;
}

typedef struct Skin {
    uint32_t count;
    vec3s low, high;
    float reach; // from the point asked about
} Skin;

// The visible skin of a strike's fist in the last pose, leaving out what is within `inner` of the fist's joint.
static Skin survey_skin(const Study *study, const Strike *strike, float inner, vec3s point) {
    Skin skin = {0};
    vec3s joint = study_node(study, (uint32_t)strike->fist);
    bool is_hand = study->bones[strike->fist].part == PART_HAND;
    for (uint32_t m = 0; m < study->model->mesh_count; m++) {
        const ModelMesh *mesh = &study->model->meshes[m];
        for (uint32_t v = 0; !study->rig->hidden[m] && v < mesh->vertex_count; v++) {
            uint32_t owner = model_vertex_owner(study->model, &mesh->vertices[v]);
            if ((is_hand && study->bones[owner].part != PART_HAND) ||
                !model_is_within(study->model, (int32_t)owner, is_hand ? strike->limb : strike->fist)) {
                continue;
            }
            vec3s at = study_vertex(study, &mesh->vertices[v]);
            if (glms_vec3_distance(at, joint) >= inner) {
                skin.low = skin.count ? glms_vec3_minv(skin.low, at) : at;
                skin.high = skin.count ? glms_vec3_maxv(skin.high, at) : at;
                skin.reach = fmaxf(skin.reach, glms_vec3_distance(at, point));
                skin.count++;
            }
        }
    }
    return skin;
}

static void fit_sphere(Study *study, Strike *strike, float time) {
    study_pose(study, strike->clip.clip, time);
    vec3s joint = study_node(study, (uint32_t)strike->fist);
    bool is_arm = study->bones[strike->fist].part == PART_ARM;
    float inner = is_arm ? WRIST_SHARE * survey_skin(study, strike, 0, joint).reach : 0;
    Skin skin = survey_skin(study, strike, inner, joint);
    vec3s middle = glms_vec3_center(skin.low, skin.high);
    strike->center = study_into_node(study, (uint32_t)strike->fist, middle);
    strike->radius = survey_skin(study, strike, inner, middle).reach;
    if (!isnormal(strike->radius) || !isfinite(glms_vec3_norm(strike->center))) {
        strike->center = (vec3s){0};
        strike->radius = USUAL_RADIUS * study->rig->height;
    }
}

// Finds the fist's longest move forward, and times the hit by it.
static void time_strike(Study *study, Strike *strike) {
    float reach[STUDY_STEPS + 1];
    uint32_t rearmost = 0, from = 0, peak = 0;
    for (uint32_t step = 0; step <= STUDY_STEPS; step++) {
        vec3s at;
        study_pose(study, strike->clip.clip, study_step_time(&strike->clip, step));
        affine_apply(&study->worlds[strike->fist], strike->center.raw, at.raw);
        reach[step] = at.z;
        rearmost = reach[step] < reach[rearmost] ? step : rearmost;
        if (reach[step] - reach[rearmost] > reach[peak] - reach[from]) {
            from = rearmost;
            peak = step;
        }
    }
    strike->stroke = reach[peak] - reach[from];
    uint32_t begin = peak, end = peak;
    while (begin > from && reach[begin] > reach[from] + HIT_FROM * strike->stroke) {
        begin--;
    }
    while (end < STUDY_STEPS && reach[end] > reach[from] + HIT_UNTIL * strike->stroke) {
        end++;
    }
    strike->begin = study_step_time(&strike->clip, begin);
    strike->peak = study_step_time(&strike->clip, peak);
    strike->end = fminf(study_step_time(&strike->clip, end), strike->peak + LONGEST_HOLD);
    strike->end = fminf(fmaxf(strike->end, strike->begin + SHORTEST_HIT), strike->clip.end);
}

// Each arm; or the head, for a creature that has none.
static uint32_t list_strikers(const Study *study, int32_t limbs[MAX_STRIKERS]) {
    if (study->hints->fist >= 0) {
        limbs[0] = study->hints->fist;
        return 1;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < study->model->node_count && count < MAX_STRIKERS; i++) {
        if (study_starts_limb(study, i, ARM_BITS)) {
            limbs[count++] = (int32_t)i;
        }
    }
    if (count == 0 && study->rig->head >= 0) {
        limbs[count++] = study->rig->head;
    }
    return count;
}

static Strike strike_of_clip(Study *study, RigClip clip) {
    int32_t limbs[MAX_STRIKERS];
    uint32_t count = list_strikers(study, limbs);
    Strike best = {.fist = -1};
    float middle = 0, side = 0;
    for (uint32_t i = 0; i < count; i++) {
        Strike strike = {.clip = clip, limbs[i], study->hints->fist >= 0 ? limbs[i] : fist_of(study, limbs[i])};
        fit_sphere(study, &strike, strike.clip.start);
        time_strike(study, &strike);
        study_pose_idle(study);
        float x = study_node(study, (uint32_t)strike.fist).x;
        middle += x / (float)count;
        if (best.fist < 0 || strike.stroke > best.stroke) {
            best = strike;
            side = x;
        }
    }
    best.is_right = side < middle;
    return best;
}

void rig_find_strike(Study *study) {
    const Model *model = study->model;
    Rig *rig = study->rig;
    RigClip *punch = &rig->roles[ROLE_PUNCH];
    Strike strike = punch->clip < 0 ? (Strike){.fist = -1} : strike_of_clip(study, *punch);
    if (strike.fist < 0) {
        return;
    }
    int score = rig_score_clip(model, &model->clips[punch->clip], ROLE_PUNCH);
    bool is_open = study->hints->roles[ROLE_PUNCH].clip == RIG_GUESSED && rig->origins[ROLE_PUNCH] == ORIGIN_CHOSEN;
    for (int32_t clip = 0; is_open && !strike.is_right && clip < (int32_t)model->clip_count; clip++) {
        if (clip != punch->clip &&
            rig_score_clip(model, &model->clips[clip], ROLE_PUNCH) >= MAX(score - NEAR_SCORE, 1)) {
            Strike other = strike_of_clip(study, rig_whole_clip(model, clip));
            strike = other.is_right ? other : strike;
        }
    }
    fit_sphere(study, &strike, strike.peak); // by now the fingers are curled
    *punch = strike.clip;
    punch->start = fmaxf(punch->start, strike.begin - LONGEST_WIND_UP);
    punch->end = fminf(punch->end, strike.end + LONGEST_RECOVERY);
    rig->fist = strike.fist;
    vec3_store(rig->fist_center, strike.center);
    rig->fist_radius = strike.radius;
    rig->hit_begin = strike.begin;
    rig->hit_end = strike.end;
    rig_add_event(punch, "hit_begin", strike.begin);
    rig_add_event(punch, "hit_end", strike.end);
}
