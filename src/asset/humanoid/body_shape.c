// Measures a humanoid's feet, arms and bulk on its mesh, in the T-pose. A bare skeleton gets a person's proportions.
#include "asset/humanoid/body.h"

// In leg lengths.
static const float SOLE_DEPTH = 0.04F, USUAL_ANKLE_HEIGHT = 0.1F, USUAL_TOE_HEIGHT = 0.02F, USUAL_FOOT = 0.15F;
// The trunk's slices start this far below the hip joints, to take in a skirt or a coat.
static const float SKIRT_LENGTH = 0.2F;

typedef struct Bounds {
    bool any;
    vec3s low, high;
} Bounds;

typedef struct Survey {
    const Body *body;
    LinkHull *hulls;
    Bounds all, foot, head, hand, thigh, forearm, slices[TRUNK_SLICES];
    float slice_bottom, slice_height;
    bool has_skin;
} Survey;

static void bounds_add(Bounds *bounds, vec3s point) {
    if (isfinite(glms_vec3_norm2(point))) {
        bounds->low = bounds->any ? glms_vec3_minv(bounds->low, point) : point;
        bounds->high = bounds->any ? glms_vec3_maxv(bounds->high, point) : point;
        bounds->any = true;
    }
}

static void hull_add(LinkHull *hull, vec3s point) {
    if (!isfinite(glms_vec3_norm2(point))) {
        return;
    }
    vec3s *kept = hull->points;
    for (int x = -1; x <= 1; x++) {
        for (int y = -1; y <= 1; y++) {
            for (int z = -1; z <= 1; z += x || y ? 1 : 2, kept++) {
                float lead =
                    (float)x * (point.x - kept->x) + (float)y * (point.y - kept->y) + (float)z * (point.z - kept->z);
                if (lead > 0 || hull->count == 0) {
                    *kept = point;
                }
            }
        }
    }
    hull->count = HULL_POINTS;
}

static vec3s half_size(const Bounds *bounds) {
    return glms_vec3_scale(glms_vec3_sub(bounds->high, bounds->low), 0.5F);
}

static float slice_y(const Survey *survey, int slice) {
    return survey->slice_bottom + ((float)slice + 0.5F) * survey->slice_height;
}

// The link whose flesh a vertex is. Hair, capes and what the model carries belong to none, but a helmet is head.
static int flesh_link(const Survey *survey, const ModelMesh *mesh, uint32_t vertex) {
    const Model *model = survey->body->stance.model;
    uint32_t node = model_dominant_node(model, &mesh->vertices[vertex]);
    const BodyNode *own = &survey->body->nodes[node];
    if (own->link == NO_LINK || own->is_placed) {
        return own->link;
    }
    int32_t parent = model->nodes[node].parent;
    bool is_rigid_part = !mesh->is_skinned && survey->body->nodes[parent].is_placed;
    bool is_of_limb = own->link >= HUMAN_SHOULDER && own->link < HUMAN_BONE_COUNT && mesh->is_skinned;
    return is_of_limb || (is_rigid_part && (!survey->has_skin || own->link == HUMAN_HEAD)) ? own->link : NO_LINK;
}

static bool is_torso(const Body *body, int link) {
    return link != NO_LINK && (link < HUMAN_SHOULDER || link >= HUMAN_BONE_COUNT) && body->links[link].along <= 1;
}

static void add_vertex(Survey *survey, int link, vec3s at) {
    const Link *links = survey->body->links;
    int foot = links[HUMAN_FOOT].node >= 0 ? HUMAN_FOOT : links[HUMAN_SHIN].node >= 0 ? HUMAN_SHIN : HUMAN_THIGH;
    if (link >= foot && link <= HUMAN_TOE) {
        bounds_add(&survey->foot, at);
    } else if (link == HUMAN_HAND ||
               (link >= HUMAN_THUMB + HUMAN_FINGER_BONES && link < HUMAN_SHOULDER + HUMAN_SIDE_BONES)) {
        bounds_add(&survey->hand, at);
    } else if (link == (links[HUMAN_FOREARM].node >= 0 ? HUMAN_FOREARM : HUMAN_UPPER_ARM)) {
        bounds_add(&survey->forearm, at);
    } else if (link == HUMAN_HEAD) {
        bounds_add(&survey->head, at);
    } else if (link == HUMAN_THIGH) {
        bounds_add(&survey->thigh, at);
    }
}

// Edges are cut, since a low-polygon body may have no vertex near a slice.
static void add_edge(Survey *survey, vec3s a, vec3s b) {
    for (int i = 0; i < TRUNK_SLICES; i++) {
        float y = slice_y(survey, i);
        if ((a.y < y) != (b.y < y)) {
            bounds_add(&survey->slices[i], glms_vec3_lerp(a, b, (y - a.y) / (b.y - a.y)));
        }
    }
}

static bool survey_mesh(Survey *survey, const ModelMesh *mesh) {
    const Body *body = survey->body;
    vec3s *points = NEW(vec3s, mesh->vertex_count);
    bool *is_of_torso = NEW(bool, mesh->vertex_count), ok = points && is_of_torso;
    for (uint32_t v = 0; ok && v < mesh->vertex_count; v++) {
        int link = flesh_link(survey, mesh, v);
        model_skin_vertex(body->stance.model, body->t_pose, &mesh->vertices[v], points[v].raw);
        is_of_torso[v] = is_torso(body, link);
        add_vertex(survey, link, points[v]);
        int left = link >= HUMAN_SHOULDER + HUMAN_SIDE_BONES ? link - HUMAN_SIDE_BONES : link;
        if (link >= HUMAN_HEAD && link < HUMAN_BONE_COUNT && (left <= HUMAN_HAND || left >= HUMAN_THUMB)) {
            hull_add(&survey->hulls[link], points[v]);
        }
        if (link != NO_LINK) {
            bounds_add(&survey->all, points[v]);
        }
    }
    for (uint32_t i = 0; ok && i < mesh->index_count; i++) {
        uint32_t a = mesh->indices[i], b = mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
        if (is_of_torso[a] && is_of_torso[b]) {
            add_edge(survey, points[a], points[b]);
        }
    }
    free(points);
    free(is_of_torso);
    return ok;
}

static void measure_foot(const Survey *survey, BodyShape *shape) {
    const Body *body = survey->body;
    vec3s ankle = body->links[HUMAN_FOOT].joint, toe = body_offset(body, HUMAN_FOOT, HUMAN_TOE);
    bool has_toe = toe.z > SOLE_DEPTH;
    shape->foot_spacing = fabsf(body_offset(body, HUMAN_THIGH, human_sided(HUMAN_THIGH, HUMAN_RIGHT)).x) / 2;
    shape->ankle_height = has_toe ? fmaxf(USUAL_TOE_HEIGHT - toe.y, USUAL_TOE_HEIGHT) : USUAL_ANKLE_HEIGHT;
    float front = has_toe ? toe.z : USUAL_FOOT, back = -front / 2;
    if (survey->foot.any) {
        shape->ankle_height = fmaxf(ankle.y - survey->foot.low.y, 0);
        shape->foot_spacing = fmaxf(shape->foot_spacing, 1.1F * half_size(&survey->foot).x);
        front = 0.9F * fmaxf(survey->foot.high.z - ankle.z, 0);
        back = 0.9F * fminf(survey->foot.low.z - ankle.z, 0);
    }
    shape->heel = (vec3s){{0, -shape->ankle_height, back}};
    shape->ball = has_toe ? (vec3s){{0, toe.y, toe.z}} : (vec3s){{0, -shape->ankle_height, front}};
}

static void measure_arm(const Survey *survey, BodyShape *shape) {
    const Body *body = survey->body;
    shape->arm_length = glms_vec3_norm(body_offset(body, HUMAN_UPPER_ARM, HUMAN_HAND));
    vec3s forearm = half_size(&survey->forearm), hand = half_size(&survey->hand);
    shape->arm_radius = fminf(fminf(forearm.y, forearm.z), 0.3F * shape->arm_length);
    shape->hand_length = survey->hand.any ? fmaxf(survey->hand.high.x - body->links[HUMAN_HAND].joint.x, 0) : 0;
    shape->hand_radius = survey->hand.any ? fminf((hand.y + hand.z) / 2, 0.3F * shape->arm_length) : shape->arm_radius;
}

static void add_blob(BodyShape *shape, int link, vec3s center, vec3s radii) {
    if (glms_vec3_min(radii) > 1e-3F) {
        shape->blobs[shape->blob_count++] = (Blob){link, center, radii};
    }
}

static void measure_bulk(const Survey *survey, BodyShape *shape) {
    const Body *body = survey->body;
    for (int i = 0; i < TRUNK_SLICES; i++) {
        const Bounds *slice = &survey->slices[i];
        int link = HUMAN_HIPS;
        for (uint32_t t = 1; t < body->trunk_count; t++) {
            const Link *above = &body->links[body->trunk[t]];
            link = above->node >= 0 && above->along <= 1 && above->joint.y < slice_y(survey, i) ? body->trunk[t] : link;
        }
        vec3s radii = half_size(slice);
        radii.y = 1.5F * survey->slice_height;
        add_blob(shape, link, glms_vec3_center(slice->low, slice->high), radii);
    }
    add_blob(shape, HUMAN_HEAD, glms_vec3_center(survey->head.low, survey->head.high), half_size(&survey->head));
    for (int side = 0; side < 2; side++) {
        vec3s center = glms_vec3_center(survey->thigh.low, survey->thigh.high);
        center.x *= side_sign(side);
        add_blob(shape, human_sided(HUMAN_THIGH, side), center,
                 glms_vec3_mul(half_size(&survey->thigh), (vec3s){{0.9F, 1.2F, 0.9F}}));
    }
}

bool body_measure(Body *body, const bool *hidden) {
    const Model *model = body->stance.model;
    float bottom = body->links[HUMAN_THIGH].joint.y - SKIRT_LENGTH, top = body->links[HUMAN_UPPER_ARM].joint.y;
    Survey survey = {body, body->shape.hulls, .slice_bottom = bottom, (top - bottom) / (TRUNK_SLICES + 0.5F)};
    size_t skinned = 0, rigid = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        *(model->meshes[i].is_skinned ? &skinned : &rigid) += model->meshes[i].vertex_count;
    }
    survey.has_skin = skinned > rigid;
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        ok = (hidden && hidden[i]) || model->meshes[i].is_copy || survey_mesh(&survey, &model->meshes[i]);
    }
    measure_foot(&survey, &body->shape);
    measure_arm(&survey, &body->shape);
    measure_bulk(&survey, &body->shape);
    float floor = body->links[HUMAN_FOOT].joint.y - body->shape.ankle_height;
    body->shape.height = survey.all.any ? survey.all.high.y - floor : 1.25F * (top - floor);
    return ok;
}
