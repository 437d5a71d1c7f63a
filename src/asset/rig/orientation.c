// Finds a model's up axis, facing, height and soles.
#include "asset/model/name_tokens.h"
#include "asset/model/pose.h"
#include "asset/rig/analysis.h"

#include <string.h>

// As a fraction of the model's height. It is enough to include a lifted foot in a held frame of a walk.
static const float SOLE_DEPTH = 0.06F;

static void rotate_model(RigAnalysis *analysis, vec3s from, vec3s to, vec3s axis_if_opposite) {
    versors rotation =
        glms_vec3_dot(from, to) < -0.5F ? glms_quatv(GLM_PIf, axis_if_opposite) : glms_quat_from_vecs(from, to);
    rotation = glms_quat_mul(rotation, quat_load(analysis->rig->rotation));
    memcpy(analysis->rig->rotation, rotation.raw, sizeof rotation.raw);
}

// Zero unless the direction is within `cosine` of an axis.
static vec3s nearest_axis(vec3s direction, float cosine) {
    vec3s axis = {0}, unit = glms_vec3_normalize(direction);
    int longest = 0;
    for (int i = 1; i < 3; i++) {
        longest = fabsf(unit.raw[i]) > fabsf(unit.raw[longest]) ? i : longest;
    }
    axis.raw[longest] = fabsf(unit.raw[longest]) > cosine ? copysignf(1, unit.raw[longest]) : 0;
    return axis;
}

static bool is_zero(vec3s vector) {
    return !(glms_vec3_norm2(vector) > 0);
}

// The centroid of the bones that have one of the labels, and one of the tokens if those are given.
static bool find_centroid(const RigAnalysis *analysis, uint32_t labels, const char *tokens, vec3s *centroid) {
    vec3s sum = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < analysis->model->node_count; i++) {
        if ((PART_BIT(analysis->bones[i].label) & labels) &&
            (!tokens || name_has_token(analysis->model->nodes[i].name, tokens))) {
            sum = glms_vec3_add(sum, node_position(analysis, i));
            count++;
        }
    }
    *centroid = glms_vec3_divs(sum, (float)MAX(count, 1));
    return count > 0;
}

// Some files are z up without declaring it. Only a biped's head, legs and feet line up well enough to detect that.
static void detect_up_axis(RigAnalysis *analysis) {
    vec3s feet, legs, head;
    if (analysis->rig->human.is_humanoid) {
        vec3s trunk =
            glms_vec3_sub(rig_human_middle(analysis, HUMAN_UPPER_ARM), rig_human_middle(analysis, HUMAN_THIGH));
        if (!is_zero(nearest_axis(trunk, 0.95F))) {
            rotate_model(analysis, nearest_axis(trunk, 0.95F), UP, FORWARD);
        }
    } else if (find_centroid(analysis, PART_BIT(PART_LEG), "foot toe*", &feet) &&
               find_centroid(analysis, PART_BIT(PART_LEG), NULL, &legs) &&
               find_centroid(analysis, HEAD_BITS, NULL, &head)) {
        vec3s up = nearest_axis(glms_vec3_sub(head, feet), 0.95F);
        if (glms_vec3_dot(up, nearest_axis(glms_vec3_sub(legs, feet), 0.8F)) > 0) {
            rotate_model(analysis, up, UP, FORWARD);
        }
    }
}

static void measure_height(RigAnalysis *analysis) {
    vec3s low = {{INFINITY, INFINITY, INFINITY}}, high = glms_vec3_negate(low);
    if (!model_bounds(analysis->model, analysis->worlds, analysis->rig->hidden, low.raw, high.raw)) {
        for (uint32_t i = 0; i < analysis->model->node_count; i++) {
            if (analysis->bones[i].part != PART_OTHER) { // not the cameras and lights that a file of clips may hold
                low = glms_vec3_minv(low, node_position(analysis, i));
                high = glms_vec3_maxv(high, node_position(analysis, i));
            }
        }
    }
    vec3s size = glms_vec3_sub(high, low);
    float height = size.y > 1e-3F * glms_vec3_max(size) ? size.y : glms_vec3_max(size);
    analysis->rig->height = isnormal(height) && height > 0 ? height : 1;
    analysis->rig->floor = isfinite(low.y) ? low.y : 0;
}

// Adds every `stride`th of the vertices near the floor, and returns how many such vertices there are.
static uint32_t gather_soles(RigAnalysis *analysis, uint32_t stride, bool legs_only) {
    const Model *model = analysis->model;
    float top = analysis->rig->floor + SOLE_DEPTH * analysis->rig->height;
    uint32_t count = 0;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t v = 0; !analysis->rig->hidden[m] && v < model->meshes[m].vertex_count; v++) {
            const ModelVertex *vertex = &model->meshes[m].vertices[v];
            Sole sole = {vertex, model_dominant_node(analysis->model, vertex)};
            bool is_sole = (!legs_only || analysis->bones[sole.node].part == PART_LEG) &&
                           vertex_position(analysis, vertex).y < top;
            if (is_sole && count++ % stride == 0 && analysis->sole_count < MAX_SOLES) {
                analysis->soles[analysis->sole_count++] = sole;
            }
        }
    }
    for (uint32_t i = 0; model->mesh_count == 0 && i < model->node_count && analysis->sole_count < MAX_SOLES; i++) {
        if (analysis->bones[i].part == PART_LEG &&
            node_position(analysis, i).y < top + SOLE_DEPTH * analysis->rig->height) {
            analysis->soles[analysis->sole_count++] = (Sole){.node = i};
        }
    }
    return count;
}

// Prefers the legs' vertices, so that a cape or a tail that touches the floor is not taken for a foot.
static void add_soles(RigAnalysis *analysis, uint32_t limit) {
    uint32_t before = analysis->sole_count;
    bool legs_only = gather_soles(analysis, 1, true) > 0;
    uint32_t stride = gather_soles(analysis, 1, legs_only) / limit + 1;
    analysis->sole_count = before;
    gather_soles(analysis, stride, legs_only);
}

// A model with no idle stands in mid-stride, with a foot in the air, so its soles come from several frames of the walk.
void rig_find_soles(RigAnalysis *analysis) {
    enum { WALK_POSES = 4 };
    const RigClip *idle = &analysis->rig->roles[ROLE_IDLE], *walk = &analysis->rig->roles[ROLE_WALK];
    bool walks = walk->clip >= 0 && (idle->clip < 0 || analysis->rig->origins[ROLE_IDLE] == ORIGIN_FALLBACK);
    analysis->sole_count = 0;
    for (uint32_t i = 0; walks && i < WALK_POSES; i++) {
        analysis_pose(analysis, walk->clip, rig_step_time(walk, i * SAMPLE_STEPS / WALK_POSES));
        add_soles(analysis, MAX_SOLES / WALK_POSES);
    }
    if (!walks) {
        analysis_pose_idle(analysis);
        add_soles(analysis, MAX_SOLES);
    }
}

// Forward is the walk's direction. Left and right in limb names are only the fallback, since artists mix them up.
static vec3s find_forward(RigAnalysis *analysis) {
    vec3s forward = nearest_axis(rig_gait_heading(analysis, &analysis->rig->roles[ROLE_WALK]), 0.7F);
    vec3s left, right;
    uint32_t limbs = PART_BIT(PART_LEG) | ARM_BITS;
    analysis_pose(analysis, -1, 0);
    if (is_zero(forward) && find_centroid(analysis, limbs, "left l", &left) &&
        find_centroid(analysis, limbs, "right r", &right)) {
        forward = nearest_axis(glms_vec3_cross(glms_vec3_sub(left, right), UP), 0.7F);
    }
    return is_zero(forward) ? FORWARD : forward;
}

// A humanoid's sides give its facing, and its one clip may well be a side-step. Without feet, a walk may overrule
// names.
static vec3s find_human_forward(RigAnalysis *analysis) {
    vec3s forward = nearest_axis(rig_human_facing(analysis), 0);
    if (analysis->rig->human.nodes[HUMAN_FOOT] < 0 &&
        glms_vec3_dot(forward, nearest_axis(rig_gait_heading(analysis, &analysis->rig->roles[ROLE_WALK]), 0.7F)) < 0) {
        return glms_vec3_negate(forward);
    }
    return is_zero(forward) ? FORWARD : forward;
}

// With no idle yet, the walk's first frame is used: a rest pose need not be upright.
static void pose_standing(RigAnalysis *analysis) {
    const RigClip *roles = analysis->rig->roles, *clip = &roles[roles[ROLE_IDLE].clip < 0 ? ROLE_WALK : ROLE_IDLE];
    analysis_pose(analysis, clip->clip, clip->start);
}

// A clip that is known to be a walk faces ahead. Any other may be a side-step or a fighter's stance, so the rest pose
// is believed instead, unless it lies down or faces the other way.
static void pose_facing_ahead(RigAnalysis *analysis) {
    const RigClip *roles = analysis->rig->roles, *walk = &roles[ROLE_WALK];
    const RigClip *clip = walk->clip < 0 ? &roles[ROLE_IDLE] : walk;
    analysis_pose(analysis, clip->clip, clip->start);
    if (analysis->rig->human.is_humanoid && (walk->clip < 0 || rig_walk_is_a_guess(analysis))) {
        vec3s facing = glms_vec3_normalize(rig_human_facing(analysis));
        analysis_pose(analysis, -1, 0);
        vec3s trunk =
            glms_vec3_sub(rig_human_middle(analysis, HUMAN_UPPER_ARM), rig_human_middle(analysis, HUMAN_THIGH));
        if (nearest_axis(trunk, 0.8F).y <= 0 ||
            glms_vec3_dot(glms_vec3_normalize(rig_human_facing(analysis)), facing) < -0.7F) {
            analysis_pose(analysis, clip->clip, clip->start);
        }
    }
}

void rig_orient(RigAnalysis *analysis) {
    vec3s up = vec3_load(analysis->hints->up), facing = vec3_load(analysis->hints->facing);
    float *rotation = analysis->rig->rotation;
    memcpy(rotation, analysis->model->upright, sizeof analysis->rig->rotation);
    if (is_zero(up)) {
        pose_standing(analysis);
        detect_up_axis(analysis);
    } else {
        rotate_model(analysis, glms_quat_rotatev(quat_load(rotation), up), UP, FORWARD);
    }
    rig_measure_standing(analysis);
    facing = glms_quat_rotatev(quat_load(rotation), facing);
    facing.y = 0;
    HumanMap *human = &analysis->rig->human;
    if (glms_vec3_norm(facing) <= 0.5F) {
        pose_facing_ahead(analysis);
        facing = human->is_humanoid ? find_human_forward(analysis) : find_forward(analysis);
    }
    rotate_model(analysis, glms_vec3_normalize(facing), FORWARD, UP);
    pose_facing_ahead(analysis);
    if (human->is_humanoid && rig_human_facing(analysis).z < 0) {
        human_swap_sides(human);
    }
}

void rig_measure_standing(RigAnalysis *analysis) {
    pose_standing(analysis);
    measure_height(analysis);
    rig_find_soles(analysis);
}
