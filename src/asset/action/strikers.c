// Lists the limbs that can strike, and fits hitboxes to them.
#include "asset/action/blows_internal.h"
#include "asset/action/strike_shape.h"
#include "asset/model/name_tokens.h"
#include "asset/model/pose.h"
#include "base/error.h"

#include <stdio.h>
#include <string.h>

// A mesh in a hand is a weapon, and not the hand itself, if it is longer than this fraction of the height.
static const float SHORTEST_PROP = 0.22F;
// Where one bone is the whole limb, its end is the skin beyond this fraction of its length.
static const float END_FRACTION = 0.7F;
enum { TAIL_BONES = 4, TIP_SAMPLES = 4000 };

void blows_pose(BlowFinder *finder, int32_t clip, float time) {
    model_sample(finder->model, clip, time, finder->locals);
    model_compose(finder->model, finder->locals, finder->worlds);
}

static vec3s origin_of(const Affine *matrix) {
    return (vec3s){{matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]}};
}

static Affine inverse_of(const Affine *matrix) {
    mat4s transposed = GLMS_MAT4_IDENTITY_INIT;
    memcpy(transposed.raw, matrix->rows, sizeof matrix->rows);
    transposed = glms_mat4_inv(transposed);
    Affine inverse;
    memcpy(inverse.rows, transposed.raw, sizeof inverse.rows);
    return inverse;
}

static uint32_t owner_of(const Model *model, uint32_t mesh, uint32_t vertex) {
    return model_dominant_node(model, &model->meshes[mesh].vertices[vertex]);
}

static bool is_held_weapon(const BlowFinder *finder, const RigLimb *limb, uint32_t index) {
    const ModelMesh *mesh = &finder->model->meshes[index];
    vec3s low = glms_vec3_broadcast(INFINITY), high = glms_vec3_broadcast(-INFINITY);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t owner = owner_of(finder->model, index, v);
        if (!finder->is_inside[owner] || owner != owner_of(finder->model, index, 0) ||
            (limb->is_one_bone && (int32_t)owner == limb->node)) {
            return false;
        }
        vec3s at;
        model_skin_vertex(finder->model, finder->worlds, &mesh->vertices[v], at.raw);
        low = glms_vec3_minv(low, at), high = glms_vec3_maxv(high, at);
    }
    return glms_vec3_max(glms_vec3_sub(high, low)) > SHORTEST_PROP * finder->rig->height;
}

static void select_subtree(BlowFinder *finder, const RigLimb *limb) {
    const Model *model = finder->model;
    for (int32_t i = 0; i < (int32_t)model->node_count; i++) {
        int32_t parent = model->nodes[i].parent;
        finder->is_inside[i] = i == limb->node || (parent >= 0 && finder->is_inside[parent]);
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        finder->is_prop[i] = limb->kind == LIMB_HAND && !finder->rig->hidden[i] && is_held_weapon(finder, limb, i);
    }
}

typedef struct SkinBounds {
    vec3s low, high;
    float radius; // the greatest distance from the given point
} SkinBounds;

// Bounds every `stride`th vertex of the selected skin, except those within `inner` of `origin`.
static SkinBounds measure_skin(const BlowFinder *finder, uint32_t stride, vec3s origin, float inner, vec3s point) {
    const Model *model = finder->model;
    SkinBounds bounds = {glms_vec3_broadcast(INFINITY), glms_vec3_broadcast(-INFINITY), 0};
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        const ModelMesh *mesh = &model->meshes[m];
        for (uint32_t v = 0; !finder->rig->hidden[m] && !finder->is_prop[m] && v < mesh->vertex_count; v += stride) {
            if (!finder->is_inside[owner_of(model, m, v)]) {
                continue;
            }
            vec3s at;
            model_skin_vertex(model, finder->worlds, &mesh->vertices[v], at.raw);
            if (glms_vec3_distance(at, origin) >= inner) {
                bounds = (SkinBounds){glms_vec3_minv(bounds.low, at), glms_vec3_maxv(bounds.high, at),
                                      fmaxf(bounds.radius, glms_vec3_distance(at, point))};
            }
        }
    }
    return bounds;
}

// With no skin it is a point at the node's origin.
static RigStriker fit_sphere(BlowFinder *finder, const RigLimb *limb, uint32_t stride) {
    select_subtree(finder, limb);
    vec3s origin = origin_of(&finder->worlds[limb->node]);
    bool is_long = limb->is_one_bone || limb->kind == LIMB_TAIL;
    float inner = is_long ? END_FRACTION * measure_skin(finder, stride, origin, 0, origin).radius : 0;
    SkinBounds bounds = measure_skin(finder, stride, origin, inner, origin);
    vec3s middle = glms_vec3_center(bounds.low, bounds.high), center;
    Affine to_node = inverse_of(&finder->worlds[limb->node]);
    affine_apply(&to_node, middle.raw, center.raw);
    RigStriker sphere = {STRIKER_SPHERE, ALL_BLOWS, limb->node, .box = AFFINE_IDENTITY};
    if (isfinite(glms_vec3_norm(center))) {
        sphere.radius = measure_skin(finder, stride, origin, inner, middle).radius;
        sphere.box.rows[0][3] = center.x, sphere.box.rows[1][3] = center.y, sphere.box.rows[2][3] = center.z;
    }
    return sphere;
}

// The last bone of the first chain that is named as a tail and moves some skin, or -1.
static int32_t find_tail(BlowFinder *finder) {
    const Model *model = finder->model;
    memset(finder->is_inside, 0, model->node_count * sizeof(bool));
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t v = 0; v < model->meshes[m].vertex_count; v++) {
            finder->is_inside[owner_of(model, m, v)] = true;
        }
    }
    int32_t tip = -1;
    for (int32_t i = 0; i < (int32_t)model->node_count; i++) {
        bool is_tail = finder->is_inside[i] && name_has_token(model->nodes[i].name, "tail") &&
                       (finder->rig->head < 0 || !model_in_subtree(model, i, finder->rig->head));
        tip = is_tail && model_in_subtree(model, i, tip) ? i : tip;
    }
    return tip;
}

static void list_limbs(BlowFinder *finder) {
    const Rig *rig = finder->rig;
    memcpy(finder->limbs, rig->limbs, sizeof rig->limbs);
    finder->limb_count = rig->limb_count;
    const RigLimb others[] = {{LIMB_HEAD, .node = rig->head}, {LIMB_TAIL, .node = find_tail(finder)}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        finder->limbs[finder->limb_count] = others[i];
        finder->limb_count += others[i].node >= 0;
    }
    if (rig->fist >= 0 && !blows_limbs_at(finder, rig->fist, true)) {
        finder->limbs[finder->limb_count++] = (RigLimb){LIMB_HAND, .node = rig->fist};
    }
}

bool blows_open(BlowFinder *finder, const Model *model, const Rig *rig) {
    *finder = (BlowFinder){model,
                           rig,
                           .locals = NEW(Transform, model->node_count),
                           .worlds = NEW(Affine, model->node_count),
                           .is_inside = NEW(bool, model->node_count),
                           .is_prop = NEW(bool, model->mesh_count),
                           .paths = NEW(LimbPath, MAX_SWUNG_LIMBS)};
    if (!finder->locals || !finder->worlds || !finder->is_inside || !finder->is_prop || !finder->paths) {
        return false;
    }
    list_limbs(finder);
    uint32_t vertex_count = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        vertex_count += model->meshes[i].vertex_count;
    }
    blows_pose(finder, rig->roles[ROLE_IDLE].clip, rig->roles[ROLE_IDLE].start);
    for (uint32_t i = 0; i < finder->limb_count; i++) {
        RigStriker sphere = fit_sphere(finder, &finder->limbs[i], 1 + vertex_count / TIP_SAMPLES);
        vec3_store(finder->tips[i], origin_of(&sphere.box));
    }
    return true;
}

void blows_close(BlowFinder *finder) {
    free(finder->locals);
    free(finder->worlds);
    free(finder->is_inside);
    free(finder->is_prop);
    free(finder->paths);
    *finder = (BlowFinder){0};
}

bool blows_find_limbs(const BlowFinder *finder, const char *word, LimbMask *limbs) {
    enum { LEFT = 1, RIGHT, EITHER };
    static const struct {
        LimbKind kind;
        int sides;
    } meanings[] = {{LIMB_HAND, LEFT},  {LIMB_HAND, RIGHT},  {LIMB_HAND, EITHER}, {LIMB_FOOT, LEFT},
                    {LIMB_FOOT, RIGHT}, {LIMB_FOOT, EITHER}, {LIMB_HEAD, EITHER}, {LIMB_TAIL, EITHER}};
    *limbs = 0;
    for (size_t row = 0; row < COUNT_OF(meanings); row++) {
        if (strcmp(word, LIMB_WORDS[row]) != 0) {
            continue;
        }
        for (uint32_t i = 0; i < finder->limb_count; i++) {
            const RigLimb *limb = &finder->limbs[i];
            bool matches = limb->kind == meanings[row].kind && meanings[row].sides & (limb->is_left ? LEFT : RIGHT);
            *limbs |= (LimbMask)matches << i;
        }
        return true;
    }
    return false;
}

// A hand also strikes with what is on its wrist and forearm, such as a shield.
static RigStriker held_by(const Model *model, const Rig *rig, int32_t node, uint32_t blows) {
    for (const RigChain *arm = rig->arms; arm < rig->arms + rig->arm_count; arm++) {
        node = model_in_subtree(model, node, arm->lower) ? arm->lower : node;
    }
    return (RigStriker){STRIKER_HELD, blows, .node = node};
}

LimbMask blows_limbs_at(const BlowFinder *finder, int32_t node, bool or_carry) {
    LimbMask limbs = 0;
    for (uint32_t i = 0; i < finder->limb_count; i++) {
        int32_t end = finder->limbs[i].node;
        end = or_carry ? held_by(finder->model, finder->rig, end, 0).node : end;
        limbs |= (LimbMask)(or_carry ? model_in_subtree(finder->model, node, end)
                                     : node == end && !finder->limbs[i].is_one_bone)
                 << i;
    }
    return limbs;
}

// A striker that is there already gains the hit windows.
static bool add_striker(ActionRules *rules, RigStriker striker) {
    for (RigStriker *known = rules->strikers; known < rules->strikers + rules->striker_count; known++) {
        if (known->kind == striker.kind && known->node == striker.node && strcmp(known->name, striker.name) == 0 &&
            (striker.kind != STRIKER_BOX || glms_vec3_eqv(origin_of(&known->box), origin_of(&striker.box)))) {
            known->blows |= striker.blows;
            return true;
        }
    }
    if (rules->striker_count == MAX_STRIKERS) {
        return FAIL("it would need more than %d hitboxes: strike with fewer things", MAX_STRIKERS);
    }
    rules->strikers[rules->striker_count++] = striker;
    return true;
}

// The visible skin of one node, or of one mesh.
typedef struct SkinChoice {
    const bool *hidden;
    int32_t node, mesh; // `mesh` is -1 for any
} SkinChoice;

static bool is_chosen(const Model *model, uint32_t mesh, uint32_t vertex, const void *user) {
    const SkinChoice *choice = user;
    return choice->mesh >= 0 ? (int32_t)mesh == choice->mesh
                             : !choice->hidden[mesh] && (int32_t)owner_of(model, mesh, vertex) == choice->node;
}

// The boxes are fitted along the node's axes but without its scale, which may make any of them the longest.
static bool add_boxes(BlowFinder *finder, SkinChoice choice, uint32_t blows, ActionRules *rules) {
    Transform rigid = transform_from_affine(&finder->worlds[choice.node]);
    glm_vec3_one(rigid.scale);
    Affine frame = affine_from_transform(&rigid), to_frame = inverse_of(&frame);
    for (uint32_t i = 0; i < finder->model->node_count; i++) {
        finder->worlds[i] = affine_multiply(&to_frame, &finder->worlds[i]);
    }
    Affine to_node = inverse_of(&finder->worlds[choice.node]);
    StrikeShape shape;
    bool ok = strike_shape_fit(finder->model, finder->worlds, is_chosen, &choice, &shape);
    for (uint32_t i = 0; ok && i < shape.count; i++) {
        ok = add_striker(
            rules, (RigStriker){STRIKER_BOX, blows, choice.node, .box = affine_multiply(&to_node, &shape.boxes[i])});
    }
    model_compose(finder->model, finder->locals, finder->worlds);
    return ok;
}

static bool add_tail(BlowFinder *finder, int32_t node, uint32_t blows, ActionRules *rules) {
    const ModelNode *nodes = finder->model->nodes;
    bool ok = true;
    for (int i = 0; ok && i < TAIL_BONES && node >= 0 && name_has_token(nodes[node].name, "tail"); i++) {
        ok = add_boxes(finder, (SkinChoice){finder->rig->hidden, node, -1}, blows, rules);
        node = nodes[node].parent;
    }
    return ok;
}

static RigStriker fist_sphere(const Rig *rig) {
    const float *center = rig->fist_center;
    return (RigStriker){STRIKER_SPHERE, ALL_BLOWS, rig->fist,
                        (Affine){{{1, 0, 0, center[0]}, {0, 1, 0, center[1]}, {0, 0, 1, center[2]}}},
                        .radius = rig->fist_radius};
}

bool blows_add_limb(BlowFinder *finder, const RigLimb *limb, uint32_t blows, ActionRules *rules) {
    const Model *model = finder->model;
    const Rig *rig = finder->rig;
    RigStriker sphere = fit_sphere(finder, limb, 1);
    uint32_t count = rules->striker_count;
    bool ok = limb->kind != LIMB_TAIL || add_tail(finder, limb->node, blows, rules), is_armed = false;
    if (rules->striker_count > count) {
        return ok;
    }
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        if (finder->is_prop[i]) {
            ok = add_boxes(finder, (SkinChoice){rig->hidden, (int32_t)owner_of(model, i, 0), (int32_t)i}, blows, rules);
            is_armed = true;
        }
    }
    // The limb with the fist strikes as the punch does, since the file may have chosen that bone.
    sphere = !is_armed && model_in_subtree(model, rig->fist, limb->node) ? fist_sphere(rig) : sphere;
    sphere.blows = blows;
    return ok && add_striker(rules, sphere) && add_striker(rules, held_by(model, rig, limb->node, blows));
}

// Fingers are curled by the end of the first blow.
static void pose_first_blow(BlowFinder *finder, const RigClip *clip) {
    float time = clip->end;
    for (const RigEvent *event = clip->events; event < clip->events + clip->event_count; event++) {
        time = strcmp(event->name, "hit_end") == 0 ? fminf(time, event->time) : time;
    }
    blows_pose(finder, clip->clip, time);
}

bool blows_add_limbs(BlowFinder *finder, const RigClip *clip, LimbMask limbs, ActionRules *rules) {
    pose_first_blow(finder, clip);
    bool ok = true;
    for (uint32_t i = 0; ok && i < finder->limb_count; i++) {
        ok = !(limbs >> i & 1) || blows_add_limb(finder, &finder->limbs[i], ALL_BLOWS, rules);
    }
    return ok;
}

bool blows_add_node(BlowFinder *finder, const RigClip *clip, int32_t node, ActionRules *rules) {
    pose_first_blow(finder, clip);
    uint32_t count = rules->striker_count;
    return add_boxes(finder, (SkinChoice){finder->rig->hidden, node, -1}, ALL_BLOWS, rules) &&
           (rules->striker_count > count ||
            blows_add_limb(finder, &(RigLimb){LIMB_HAND, .node = node}, ALL_BLOWS, rules));
}

bool blows_add_attachment(const char *name, ActionRules *rules) {
    RigStriker striker = {STRIKER_ATTACHMENT, ALL_BLOWS, .node = -1};
    return (snprintf(striker.name, sizeof striker.name, "%s", name) < RIG_NAME_SIZE ||
            FAIL("to be named here, an attachment's name may have %d bytes", RIG_NAME_SIZE - 1)) &&
           add_striker(rules, striker);
}

bool blows_add_fist(const Model *model, const Rig *rig, ActionRules *rules) {
    return add_striker(rules, fist_sphere(rig)) &&
           (rig->fist < 0 || add_striker(rules, held_by(model, rig, rig->fist, ALL_BLOWS)));
}

uint32_t blows_list_names(const Model *model, const ActionRules *rules, const char *names[MAX_STRIKERS]) {
    uint32_t count = 0;
    for (const RigStriker *striker = rules->strikers; striker < rules->strikers + rules->striker_count; striker++) {
        const char *name = striker->node >= 0 ? model->nodes[striker->node].name : striker->name;
        bool is_new = name[0] && striker->kind != STRIKER_HELD;
        for (uint32_t i = 0; i < count; i++) {
            is_new &= names[i] != name;
        }
        names[count] = name;
        count += is_new;
    }
    return count;
}
