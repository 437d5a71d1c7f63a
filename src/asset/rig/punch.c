// Lists the hands and feet, and analyses the punch clip: which fist strikes, its bounding sphere, and when it hits.
#include "asset/model/name_tokens.h"
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"

enum { NEAR_SCORE = 4, MAX_PUNCHING_LIMBS = 8 };

// Fractions of the fist's forward stroke. The hit starts at the first going out, and ends at the second coming back.
static const float HIT_FROM = 0.4F, HIT_UNTIL = 0.9F;
// Seconds.
static const float LONGEST_HOLD = 0.1F, SHORTEST_HIT = 0.08F, LONGEST_WIND_UP = 0.25F, LONGEST_RECOVERY = 0.5F;
// With no hand bone, the fist is the arm beyond this fraction of its length.
static const float WRIST_FRACTION = 0.7F;
// A leg whose last bone starts above this fraction of the height has no foot bone.
static const float HIGHEST_ANKLE = 0.2F;
// As a fraction of the model's height, where there are no vertices to fit a sphere to.
static const float DEFAULT_RADIUS = 0.04F;

typedef struct Punch {
    RigClip clip;
    int32_t limb, fist;
    vec3s center; // in the fist's own space
    float radius, stroke;
    float begin, peak, end;
    bool is_right;
} Punch;

// The bone named as the hand, else the first bone of a hand, else the last of the arm.
static int32_t fist_of(const RigAnalysis *analysis, int32_t limb) {
    int32_t fist = limb;
    int best_rank = 0;
    for (int32_t i = limb; i < (int32_t)analysis->model->node_count; i++) {
        BodyPart label = analysis->bones[i].label;
        if ((PART_BIT(label) & ARM_BITS) && rig_in_subtree(analysis, i, limb)) {
            int rank = label == PART_ARM ? 1 : 2 + name_has_token(analysis->model->nodes[i].name, "hand");
            if (rank > best_rank ||
                (rank == 1 && best_rank == 1 && !name_has_token(analysis->model->nodes[i].name, "twist roll"))) {
                fist = i;
                best_rank = rank;
            }
        }
    }
    return fist;
}

typedef struct FistBounds {
    uint32_t count;
    vec3s low, high;
    float radius; // the greatest distance from the given point
} FistBounds;

// Bounds the fist's visible vertices in the current pose, except those within `inner` of its bone's origin.
static FistBounds measure_fist(const RigAnalysis *analysis, const Punch *punch, float inner, vec3s point) {
    FistBounds bounds = {0};
    vec3s origin = node_position(analysis, punch->fist);
    bool is_hand = analysis->bones[punch->fist].part == PART_HAND;
    for (uint32_t m = 0; m < analysis->model->mesh_count; m++) {
        const ModelMesh *mesh = &analysis->model->meshes[m];
        for (uint32_t v = 0; !analysis->rig->hidden[m] && v < mesh->vertex_count; v++) {
            uint32_t owner = model_dominant_node(analysis->model, &mesh->vertices[v]);
            if ((is_hand && analysis->bones[owner].part != PART_HAND) ||
                !rig_in_subtree(analysis, (int32_t)owner, is_hand ? punch->limb : punch->fist)) {
                continue;
            }
            vec3s at = vertex_position(analysis, &mesh->vertices[v]);
            if (glms_vec3_distance(at, origin) >= inner) {
                bounds.low = bounds.count ? glms_vec3_minv(bounds.low, at) : at;
                bounds.high = bounds.count ? glms_vec3_maxv(bounds.high, at) : at;
                bounds.radius = fmaxf(bounds.radius, glms_vec3_distance(at, point));
                bounds.count++;
            }
        }
    }
    return bounds;
}

static void fit_sphere(RigAnalysis *analysis, Punch *punch, float time) {
    analysis_pose(analysis, punch->clip.clip, time);
    vec3s origin = node_position(analysis, punch->fist);
    bool is_arm = analysis->bones[punch->fist].part == PART_ARM;
    float inner = is_arm ? WRIST_FRACTION * measure_fist(analysis, punch, 0, origin).radius : 0;
    FistBounds bounds = measure_fist(analysis, punch, inner, origin);
    vec3s middle = glms_vec3_center(bounds.low, bounds.high);
    punch->center = node_local_point(analysis, punch->fist, middle);
    punch->radius = measure_fist(analysis, punch, inner, middle).radius;
    if (!isnormal(punch->radius) || !isfinite(glms_vec3_norm(punch->center))) {
        punch->center = (vec3s){0};
        punch->radius = DEFAULT_RADIUS * analysis->rig->height;
    }
}

// Finds the fist's longest forward stroke, and times the hit from it.
static void time_punch(RigAnalysis *analysis, Punch *punch) {
    float reach[SAMPLE_STEPS + 1];
    uint32_t rearmost = 0, from = 0, peak = 0;
    for (uint32_t step = 0; step <= SAMPLE_STEPS; step++) {
        vec3s at;
        analysis_pose(analysis, punch->clip.clip, rig_step_time(&punch->clip, step));
        affine_apply(&analysis->worlds[punch->fist], punch->center.raw, at.raw);
        reach[step] = at.z;
        rearmost = reach[step] < reach[rearmost] ? step : rearmost;
        if (reach[step] - reach[rearmost] > reach[peak] - reach[from]) {
            from = rearmost;
            peak = step;
        }
    }
    punch->stroke = reach[peak] - reach[from];
    uint32_t begin = peak, end = peak;
    while (begin > from && reach[begin] > reach[from] + HIT_FROM * punch->stroke) {
        begin--;
    }
    while (end < SAMPLE_STEPS && reach[end] > reach[from] + HIT_UNTIL * punch->stroke) {
        end++;
    }
    punch->begin = rig_step_time(&punch->clip, begin);
    punch->peak = rig_step_time(&punch->clip, peak);
    punch->end = fminf(rig_step_time(&punch->clip, end), punch->peak + LONGEST_HOLD);
    punch->end = fminf(fmaxf(punch->end, punch->begin + SHORTEST_HIT), punch->clip.end);
}

// Each arm; or the head, for a creature that has none.
static uint32_t list_punching_limbs(const RigAnalysis *analysis, int32_t limbs[MAX_PUNCHING_LIMBS]) {
    if (analysis->hints->fist >= 0) {
        limbs[0] = analysis->hints->fist;
        return 1;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < analysis->model->node_count && count < MAX_PUNCHING_LIMBS; i++) {
        if (rig_is_limb_root(analysis, i, ARM_BITS)) {
            limbs[count++] = (int32_t)i;
        }
    }
    if (count == 0 && analysis->rig->head >= 0) {
        limbs[count++] = analysis->rig->head;
    }
    return count;
}

static Punch analyse_clip(RigAnalysis *analysis, RigClip clip) {
    int32_t limbs[MAX_PUNCHING_LIMBS];
    uint32_t count = list_punching_limbs(analysis, limbs);
    Punch best = {.fist = -1};
    float middle = 0, side = 0;
    for (uint32_t i = 0; i < count; i++) {
        Punch punch = {.clip = clip, limbs[i], analysis->hints->fist >= 0 ? limbs[i] : fist_of(analysis, limbs[i])};
        fit_sphere(analysis, &punch, punch.clip.start);
        time_punch(analysis, &punch);
        analysis_pose_idle(analysis);
        float x = node_position(analysis, punch.fist).x;
        middle += x / (float)count;
        if (best.fist < 0 || punch.stroke > best.stroke) {
            best = punch;
            side = x;
        }
    }
    best.is_right = side < middle;
    return best;
}

static void add_limb(RigAnalysis *analysis, LimbKind kind, int32_t node) {
    Rig *rig = analysis->rig;
    vec3s at = node_position(analysis, node);
    bool is_one_bone = kind == LIMB_HAND ? analysis->bones[node].part == PART_ARM
                                         : rig->leg_count == 0 || at.y > rig->floor + HIGHEST_ANKLE * rig->height;
    if (rig->limb_count < MAX_RIG_LIMBS) {
        rig->limbs[rig->limb_count++] = (RigLimb){kind, node, .is_one_bone = is_one_bone};
    }
}

static void list_limbs(RigAnalysis *analysis) {
    Rig *rig = analysis->rig;
    analysis_pose_idle(analysis);
    rig->limb_count = 0;
    for (uint32_t i = 0; i < rig->leg_count; i++) {
        add_limb(analysis, LIMB_FOOT, rig->legs[i].end);
    }
    for (int32_t i = 0; i < (int32_t)analysis->model->node_count; i++) {
        if (rig_is_limb_root(analysis, i, ARM_BITS)) {
            add_limb(analysis, LIMB_HAND, fist_of(analysis, i));
        } else if (rig->leg_count == 0 && rig_is_limb_root(analysis, i, PART_BIT(PART_LEG))) {
            add_limb(analysis, LIMB_FOOT, i);
        }
    }
    for (RigLimb *limb = rig->limbs; limb < rig->limbs + rig->limb_count; limb++) {
        float side = 0;
        for (const RigLimb *other = rig->limbs; other < rig->limbs + rig->limb_count; other++) {
            float apart = node_position(analysis, limb->node).x - node_position(analysis, other->node).x;
            side += other->kind == limb->kind ? apart : 0;
        }
        limb->is_left = side > 0;
    }
}

void rig_analyse_punch(RigAnalysis *analysis) {
    list_limbs(analysis);
    const Model *model = analysis->model;
    Rig *rig = analysis->rig;
    RigClip *role = &rig->roles[ROLE_PUNCH];
    Punch punch = role->clip < 0 ? (Punch){.fist = -1} : analyse_clip(analysis, *role);
    if (punch.fist < 0) {
        return;
    }
    int score = rig_score_clip(model, &model->clips[role->clip], ROLE_PUNCH);
    bool may_switch_clip =
        analysis->hints->roles[ROLE_PUNCH].clip == RIG_DETECTED && rig->origins[ROLE_PUNCH] == ORIGIN_CHOSEN;
    for (int32_t clip = 0; may_switch_clip && !punch.is_right && clip < (int32_t)model->clip_count; clip++) {
        if (clip != role->clip &&
            rig_score_clip(model, &model->clips[clip], ROLE_PUNCH) >= MAX(score - NEAR_SCORE, 1)) {
            Punch other = analyse_clip(analysis, rig_whole_clip(model, clip));
            punch = other.is_right ? other : punch;
        }
    }
    fit_sphere(analysis, &punch, punch.peak); // at full reach, when the fingers are curled
    *role = punch.clip;
    role->start = fmaxf(role->start, punch.begin - LONGEST_WIND_UP);
    role->end = fminf(role->end, punch.end + LONGEST_RECOVERY);
    rig->fist = punch.fist;
    vec3_store(rig->fist_center, punch.center);
    rig->fist_radius = punch.radius;
    rig->hit_begin = punch.begin;
    rig->hit_end = punch.end;
    rig_add_event(role, "hit_begin", punch.begin);
    rig_add_event(role, "hit_end", punch.end);
}
