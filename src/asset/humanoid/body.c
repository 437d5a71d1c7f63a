// Links a humanoid's bones into the standard hierarchy, and says which link each node moves with.
#include "asset/humanoid/body.h"

#include "asset/model/name_tokens.h"

// The share of the upper arm's twist that a twist bone at the shoulder undoes.
static const float SHOULDER_UNTWIST = 0.6F;

static vec3s stance_position(const Body *body, int32_t node) {
    return matrix_origin(&body->stance.worlds[node]);
}

static void add_link(Body *body, int link, int32_t node, int32_t parent) {
    body->links[link] = (Link){.node = node, .parent = parent};
    body->order[body->link_count++] = (uint8_t)link;
}

static void add_to_trunk(Body *body, int link, int32_t node) {
    add_link(body, link, node, body->trunk_count ? body->trunk[body->trunk_count - 1] : -1);
    body->trunk[body->trunk_count++] = (uint8_t)link;
}

// Adds the named bone `first`, then the nodes between it and the bone after it, and then that one.
static void add_trunk_part(Body *body, HumanBone first, int *next_extra) {
    const Model *model = body->stance.model;
    int32_t bottom = body->stance.map.nodes[first], top = body->stance.map.nodes[first + 1];
    int32_t between[MAX_TRUNK / 2 - 3], count = 0;
    bool is_chain = bottom >= 0 && top > bottom && model_in_subtree(model, top, bottom);
    for (int32_t node = is_chain ? model->nodes[top].parent : bottom; node != bottom;
         node = model->nodes[node].parent) {
        if (count < (int32_t)COUNT_OF(between) && model->nodes[node].is_bone) {
            between[count++] = node;
        }
    }
    add_to_trunk(body, first, bottom);
    while (count-- > 0) {
        add_to_trunk(body, (*next_extra)++, between[count]);
    }
    add_to_trunk(body, (int)first + 1, top);
}

// A bone of the spine is as far along it as its upper end. The neck's bones are spaced evenly.
static void measure_trunk(Body *body) {
    uint32_t chest = 1;
    while (body->trunk[chest] != HUMAN_CHEST) {
        chest++;
    }
    float length = 0;
    for (uint32_t i = 1; i <= chest; i++) {
        Link *link = &body->links[body->trunk[i]];
        int32_t next = i < chest ? body->links[body->trunk[i + 1]].node : -1;
        vec3s end = next >= 0 ? stance_position(body, next)
                              : stance_midpoint(&body->stance, body->stance.worlds, HUMAN_UPPER_ARM);
        length += link->node < 0 ? 0 : glms_vec3_distance(stance_position(body, link->node), end);
        link->along = length;
    }
    for (uint32_t i = 1; i < body->trunk_count; i++) {
        Link *link = &body->links[body->trunk[i]];
        link->along = i < chest ? link->along / fmaxf(length, FLT_MIN)
                                : 1 + (float)(i - chest) / (float)(body->trunk_count - 1 - chest);
    }
}

static void add_links(Body *body) {
    const int32_t *nodes = body->stance.map.nodes;
    int next_extra = HUMAN_BONE_COUNT;
    add_to_trunk(body, HUMAN_HIPS, nodes[HUMAN_HIPS]);
    add_trunk_part(body, HUMAN_SPINE, &next_extra);
    add_trunk_part(body, HUMAN_NECK, &next_extra);
    measure_trunk(body);
    for (int side = 0; side < 2; side++) {
        for (int left = HUMAN_SHOULDER; left < HUMAN_SHOULDER + HUMAN_SIDE_BONES; left++) {
            int bone = human_sided(left, side), parent = bone - 1;
            if (left >= HUMAN_THUMB && (left - HUMAN_THUMB) % HUMAN_FINGER_BONES == 0) {
                parent = human_sided(HUMAN_HAND, side);
            }
            add_link(body, bone, nodes[bone],
                     left == HUMAN_SHOULDER ? HUMAN_CHEST
                     : left == HUMAN_THIGH  ? HUMAN_HIPS
                                            : parent);
        }
    }
}

static uint8_t nearest_link(const Body *body, int32_t node) {
    uint8_t nearest = HUMAN_HIPS;
    float least = INFINITY;
    for (uint32_t i = 0; i < body->link_count; i++) {
        int32_t other = body->links[i].node;
        float distance =
            other < 0 ? INFINITY : glms_vec3_distance(stance_position(body, node), stance_position(body, other));
        nearest = distance < least ? (uint8_t)i : nearest;
        least = fminf(least, distance);
    }
    return nearest;
}

static bool leads_to_link(const Body *body, int32_t node, int link) {
    return body->links[link].node >= 0 && model_in_subtree(body->stance.model, body->links[link].node, node);
}

// A twist bone is named so, or lies on the way from the elbow to the wrist.
static float twist_share(const Body *body, int32_t node, int link) {
    int left = link >= HUMAN_SHOULDER + HUMAN_SIDE_BONES ? link - HUMAN_SIDE_BONES : link;
    if (link >= HUMAN_BONE_COUNT || (left != HUMAN_UPPER_ARM && left != HUMAN_FOREARM) ||
        !body->stance.model->nodes[node].is_bone) {
        return 0;
    }
    bool is_in_chain = leads_to_link(body, node, link + 1);
    bool is_named = name_has_token(body->stance.model->nodes[node].name, "*twist roll");
    vec3s start = stance_joint(&body->stance, body->stance.worlds, (HumanBone)link);
    vec3s bone = glms_vec3_sub(stance_joint(&body->stance, body->stance.worlds, (HumanBone)(link + 1)), start);
    float along = glm_clamp_zo(glms_vec3_dot(glms_vec3_sub(stance_position(body, node), start), bone) /
                               fmaxf(glms_vec3_norm2(bone), FLT_MIN));
    if (left == HUMAN_FOREARM) {
        return is_named || is_in_chain ? along : 0;
    }
    return is_named && !is_in_chain ? -SHOULDER_UNTWIST * (1 - along) : 0;
}

// An export of only a rig's deforming bones may hang them all from the root. Each of those follows the nearest link.
static void assign_nodes(Body *body) {
    const Model *model = body->stance.model;
    for (uint32_t i = 0; i < model->node_count; i++) {
        body->nodes[i].link = NO_LINK;
    }
    for (uint32_t i = 0; i < model->binding_count; i++) {
        body->nodes[model->bindings[i].node].is_placed = model->nodes[model->bindings[i].node].is_bone;
    }
    for (uint32_t i = 0; i < body->link_count; i++) {
        if (body->links[i].node >= 0) {
            body->nodes[body->links[i].node] = (BodyNode){(uint8_t)i, .is_placed = true};
        }
    }
    for (int32_t i = 0; i < (int32_t)model->node_count; i++) {
        BodyNode *node = &body->nodes[i];
        if (node->link != NO_LINK) {
            continue;
        }
        node->link = model->nodes[i].parent < 0 ? NO_LINK : body->nodes[model->nodes[i].parent].link;
        if (node->link != NO_LINK) {
            node->twist = twist_share(body, i, node->link);
            node->is_placed = node->twist != 0;
        } else if (node->is_placed && !leads_to_link(body, i, HUMAN_HIPS)) {
            node->link = nearest_link(body, i);
        } else {
            node->is_placed = false;
        }
    }
}

bool body_create(const Model *model, const HumanMap *map, const bool *hidden, const Stance *twin, Body *body) {
    *body = (Body){.nodes = NEW(BodyNode, model->node_count), .t_pose = NEW(Affine, model->node_count)};
    bool ok = body->nodes && body->t_pose && stance_find(model, map, twin, &body->stance) &&
              (body->stance.leg_length > 0 || FAIL("its legs have no length"));
    if (ok) {
        add_links(body);
        assign_nodes(body);
        ok = body_make_t_pose(body) && body_measure(body, hidden);
    }
    if (!ok) {
        body_free(body);
    }
    return ok;
}

void body_free(Body *body) {
    stance_free(&body->stance);
    free(body->nodes);
    free(body->t_pose);
    body->nodes = NULL;
    body->t_pose = NULL;
}

void body_place_joints(const Body *body, BodyPose *pose) {
    for (uint32_t i = 1; i < body->link_count; i++) {
        const Link *link = &body->links[body->order[i]];
        pose->joints[body->order[i]] = body_carry(body, pose, link->parent, link->joint);
    }
}

vec3s body_lowest_point(const Body *body, const BodyPose *pose, int link, vec3s lowest) {
    const LinkHull *hull = &body->shape.hulls[link];
    vec3s up = glms_quat_rotatev(glms_quat_conjugate(pose->turns[link]), Y_AXIS);
    const vec3s *best = hull->points;
    for (const vec3s *point = hull->points; point < hull->points + hull->count; point++) {
        best = glms_vec3_dot(*point, up) < glms_vec3_dot(*best, up) ? point : best;
    }
    vec3s at = body_carry(body, pose, link, *best);
    return hull->count > 0 && at.y < lowest.y ? at : lowest;
}
