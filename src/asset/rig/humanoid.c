// What a humanoid's bone map adds to the detection of its rig: labels, IK chains, and which clips are of any use.
#include "asset/humanoid/maths.h"
#include "asset/model/name_tokens.h"
#include "asset/model/track.h"
#include "asset/rig/analysis.h"

// As a fraction of the hips' height, and in seconds.
static const float LEAST_STRIDE = 0.1F, LONGEST_CYCLE = 3;
// Heights a second. A long clip that travels more slowly is a dance, or a stroll with stops in it.
static const float SLOWEST_WALK = 0.25F;

bool rig_clip_is_still(const ModelClip *clip) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        if (!channel_is_still(&clip->channels[i])) {
            return false;
        }
    }
    return true;
}

static void label(RigAnalysis *analysis, int32_t node, BodyPart part) {
    if (node >= 0 && analysis->bones[node].deforms &&
        !name_has_token(analysis->model->nodes[node].name, part == PART_SPINE ? "hip hips pelvis" : "")) {
        analysis->bones[node].label = part;
    }
}

void rig_label_humanoid(RigAnalysis *analysis) {
    static const BodyPart parts[HUMAN_THUMB] = {
        [HUMAN_SPINE] = PART_SPINE,  [HUMAN_CHEST] = PART_SPINE,   [HUMAN_NECK] = PART_NECK,   [HUMAN_HEAD] = PART_HEAD,
        [HUMAN_SHOULDER] = PART_ARM, [HUMAN_UPPER_ARM] = PART_ARM, [HUMAN_FOREARM] = PART_ARM, [HUMAN_HAND] = PART_HAND,
        [HUMAN_THIGH] = PART_LEG,    [HUMAN_SHIN] = PART_LEG,      [HUMAN_FOOT] = PART_LEG,    [HUMAN_TOE] = PART_LEG};
    const int32_t *nodes = analysis->rig->human.nodes;
    for (int bone = HUMAN_SPINE; bone < HUMAN_THUMB; bone++) {
        label(analysis, nodes[bone], parts[bone]);
        label(analysis, bone < HUMAN_SHOULDER ? -1 : nodes[human_sided(bone, HUMAN_RIGHT)], parts[bone]);
    }
    for (int32_t node = nodes[HUMAN_CHEST]; nodes[HUMAN_SPINE] >= 0 && node > nodes[HUMAN_SPINE];
         node = analysis->model->nodes[node].parent) {
        label(analysis, node, PART_SPINE);
    }
}

vec3s rig_human_middle(const RigAnalysis *analysis, HumanBone bone) {
    const int32_t *nodes = analysis->rig->human.nodes;
    return glms_vec3_center(node_position(analysis, (uint32_t)nodes[bone]),
                            node_position(analysis, (uint32_t)nodes[human_sided(bone, HUMAN_RIGHT)]));
}

vec3s rig_human_facing(const RigAnalysis *analysis) {
    const int32_t *nodes = analysis->rig->human.nodes;
    vec3s left = {0};
    for (int side = 0; side < 2; side++) {
        left =
            add_scaled(left, node_position(analysis, (uint32_t)nodes[human_sided(HUMAN_THIGH, side)]), side_sign(side));
        left = add_scaled(left, node_position(analysis, (uint32_t)nodes[human_sided(HUMAN_UPPER_ARM, side)]),
                          side_sign(side));
    }
    return glms_vec3_cross(left, UP);
}

// Whether each foot in turn gets well ahead of the other.
static bool strides(RigAnalysis *analysis, const RigClip *clip) {
    const int32_t *nodes = analysis->rig->human.nodes;
    HumanBone bone = nodes[HUMAN_FOOT] >= 0 ? HUMAN_FOOT : HUMAN_SHIN;
    float least = 0, most = 0;
    for (uint32_t step = 0; nodes[bone] >= 0 && nodes[human_sided(bone, HUMAN_RIGHT)] >= 0 && step < SAMPLE_STEPS;
         step += 4) {
        analysis_pose(analysis, clip->clip, rig_step_time(clip, step));
        float lead = node_position(analysis, (uint32_t)nodes[bone]).z -
                     node_position(analysis, (uint32_t)nodes[human_sided(bone, HUMAN_RIGHT)]).z;
        least = fminf(least, lead);
        most = fmaxf(most, lead);
    }
    return nodes[bone] < 0 ||
           fminf(most, -least) > LEAST_STRIDE * (rig_human_middle(analysis, HUMAN_THIGH).y - analysis->rig->floor);
}

static bool is_walk(RigAnalysis *analysis, const RigClip *clip) {
    vec3s heading = rig_gait_heading(analysis, clip);
    float length = clip->end - clip->start;
    bool is_steady = length < LONGEST_CYCLE || heading.z > SLOWEST_WALK * analysis->rig->height * length;
    return is_steady && (glms_vec3_norm2(heading) > 0 ? unit(heading).z > 0.7F : strides(analysis, clip));
}

bool rig_walk_is_a_guess(const RigAnalysis *analysis) {
    int32_t clip = analysis->rig->roles[ROLE_WALK].clip;
    return clip >= 0 && analysis->rig->origins[ROLE_WALK] == ORIGIN_CHOSEN &&
           analysis->hints->roles[ROLE_WALK].clip == RIG_DETECTED &&
           rig_score_clip(analysis->model, &analysis->model->clips[clip], ROLE_WALK) <= 0;
}

// A file's only clip was taken for a walk, but is as often a dance or a side-step.
bool rig_drop_false_walk(RigAnalysis *analysis) {
    Rig *rig = analysis->rig;
    int32_t clip = rig->roles[ROLE_WALK].clip;
    if (!rig_walk_is_a_guess(analysis) || is_walk(analysis, &rig->roles[ROLE_WALK])) {
        return false;
    }
    for (RigRole role = ROLE_WALK; role <= ROLE_RUN; role++) {
        if (rig->roles[role].clip == clip && analysis->hints->roles[role].clip == RIG_DETECTED) {
            rig->roles[role] = (RigClip){.clip = -1};
            rig->origins[role] = ORIGIN_CHOSEN;
        }
    }
    return true;
}

static void take_chains(const HumanMap *map, HumanBone upper, RigChain *chains, uint32_t *count) {
    const int32_t *left = &map->nodes[upper], *right = &map->nodes[human_sided(upper, HUMAN_RIGHT)];
    if (left[1] >= 0 && left[2] >= 0 && right[1] >= 0 && right[2] >= 0) {
        chains[0] = (RigChain){left[0], left[1], left[2]};
        chains[1] = (RigChain){right[0], right[1], right[2]};
        *count = 2;
    }
}

void rig_take_human_chains(Rig *rig) {
    take_chains(&rig->human, HUMAN_THIGH, rig->legs, &rig->leg_count);
    take_chains(&rig->human, HUMAN_UPPER_ARM, rig->arms, &rig->arm_count);
}
