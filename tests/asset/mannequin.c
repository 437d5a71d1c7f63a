#include "tests/asset/mannequin.h"

#include "tests/support/testing.h"

#include <string.h>

enum { MOST_NODES = 96, CORNERS = 8, BOX_INDICES = 36 };

static const float ANKLE = 0.08F, HIP = 0.1F;

// An "@" is the side, as `sides` spells it. A spine's name is followed by a number.
static const struct {
    const char *sides[2], *bones[HUMAN_THUMB];
} namings[NAMES_NONE] = {
    {{"mixamorig:Left", "mixamorig:Right"},
     {"mixamorig:Hips", "mixamorig:Spine", "", "mixamorig:Neck", "mixamorig:Head", "@Shoulder", "@Arm", "@ForeArm",
      "@Hand", "@UpLeg", "@Leg", "@Foot", "@ToeBase"}},
    {{"l", "r"},
     {"pelvis", "spine_0", "", "neck_01", "head", "clavicle_@", "upperarm_@", "lowerarm_@", "hand_@", "thigh_@",
      "calf_@", "foot_@", "ball_@"}},
    {{"L", "R"},
     {"DEF-spine", "DEF-spine.00", "", "DEF-spine.008", "DEF-spine.009", "DEF-shoulder.@", "DEF-upper_arm.@",
      "DEF-forearm.@", "DEF-hand.@", "DEF-thigh.@", "DEF-shin.@", "DEF-foot.@", "DEF-toe.@"}},
    {{"Bip01 L", "Bip01 R"},
     {"Bip01 Pelvis", "Bip01 Spine", "", "Bip01 Neck", "Bip01 Head", "@ Clavicle", "@ UpperArm", "@ Forearm", "@ Hand",
      "@ Thigh", "@ Calf", "@ Foot", "@ Toe0"}},
    {{"l", "r"},
     {"hip", "abdomen", "", "neckLower", "head", "@Collar", "@ShldrBend", "@ForearmBend", "@Hand", "@ThighBend",
      "@Shin", "@Foot", "@Toe"}},
    {{"left", "right"},
     {"pelvis", "spine", "", "neck", "head", "@_collar", "@_shoulder", "@_elbow", "@_wrist", "@_hip", "@_knee",
      "@_ankle", "@_foot"}},
};

typedef struct Builder {
    const MannequinDef *def;
    Mannequin *out;
    Model *model;
    uint64_t seed;
    Affine place; // from where the parts are laid out to the model's space
    Affine worlds[MOST_NODES];
} Builder;

versors random_rotation(uint64_t *seed) {
    versors rotation;
    for (int i = 0; i < 4; i++) {
        rotation.raw[i] = random_between(seed, -1, 1);
    }
    return glms_quat_normalize(rotation);
}

MannequinDef mannequin_random(uint64_t seed) {
    MannequinDef def = {(Naming)(seed % NAMING_COUNT), seed, .spine_count = 1 + (int)(seed % 5)};
    def.placed = glms_quatv(GLM_PI_2f * (float)(seed % 4), Y_AXIS);
    if (seed % 3 == 0) {
        def.placed = glms_quat_mul(glms_quatv(GLM_PI_2f, X_AXIS), def.placed);
    }
    def.has_twist_bones = def.naming != NAMES_NONE && seed / 2 % 2;
    def.has_loose_feet = def.naming == NAMES_UNREAL || def.naming == NAMES_RIGIFY ? seed % 2 : false;
    def.has_fingers = seed / 3 % 2;
    def.units = powf(10, random_between(&seed, -2, 2));
    def.arm_droop = random_between(&seed, 0, 1);
    def.leg = random_between(&seed, 0.45F, 1.1F);
    def.foot = random_between(&seed, 0.09F, 0.2F);
    def.torso = random_between(&seed, 0.4F, 0.65F);
    def.arm = random_between(&seed, 0.45F, 0.7F);
    def.girth = random_between(&seed, 0.11F, 0.26F);
    return def;
}

static char *name_of(const Builder *builder, int bone, int side, int number) {
    if (builder->def->naming == NAMES_NONE) {
        return text_format("Bone.%03u", builder->model->node_count);
    }
    const char *pattern = namings[builder->def->naming].bones[bone], *mark = strchr(pattern, '@');
    if (!mark) {
        return number ? text_format("%s%d", pattern, number) : text_copy(pattern);
    }
    return text_format("%.*s%s%s%s", (int)(mark - pattern), pattern, namings[builder->def->naming].sides[side],
                       mark + 1, number ? "_twist" : "");
}

// A bone at `at`, with axes of its own, which carries the box from `low` to `high` about that.
static int32_t add_bone(Builder *builder, char *name, int32_t parent, versors turn, vec3s at, vec3s low, vec3s high) {
    Model *model = builder->model;
    uint32_t node = model->node_count++;
    Affine frame = matrix_make(glms_quat_mat3(turn), at),
           axes = matrix_make(glms_quat_mat3(random_rotation(&builder->seed)), (vec3s){0});
    frame = affine_multiply(&builder->place, &frame);
    builder->worlds[node] = affine_multiply(&frame, &axes);
    Affine back = parent < 0 ? AFFINE_IDENTITY : matrix_inverse(&builder->worlds[parent]);
    Affine local = affine_multiply(&back, &builder->worlds[node]);
    model->nodes[node] = (ModelNode){NULL, parent, true, transform_from_affine(&local)};
    model->nodes[node].name = name;
    if (glms_vec3_eqv(low, high)) {
        return (int32_t)node;
    }
    uint32_t binding = model->binding_count++;
    model->bindings[binding] = (ModelBinding){node, matrix_inverse(&builder->worlds[node])};
    ModelMesh *mesh = model->meshes;
    static const uint8_t faces[BOX_INDICES] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                               2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    for (int i = 0; i < BOX_INDICES; i++) {
        mesh->indices[mesh->index_count++] = mesh->vertex_count + faces[i];
    }
    for (int i = 0; i < CORNERS; i++) {
        ModelVertex *vertex = &mesh->vertices[mesh->vertex_count++];
        *vertex = (ModelVertex){.bindings = {(uint16_t)binding}, .weights = {1}};
        vec3_store(vertex->position, matrix_apply(&frame, (vec3s){{i & 1 ? high.x : low.x, i & 2 ? high.y : low.y,
                                                                   i & 4 ? high.z : low.z}}));
    }
    return (int32_t)node;
}

#define V(x, y, z) ((vec3s){{x, y, z}})

static void add_fingers(Builder *builder, int side, versors turn, vec3s wrist) {
    static const char *const names[] = {"thumb", "index", "middle", "ring", "pinky"};
    float sign = side_sign(side);
    for (int i = 0; i < HUMAN_FINGERS * HUMAN_FINGER_BONES; i++) {
        int finger = i / HUMAN_FINGER_BONES, part = i % HUMAN_FINGER_BONES;
        float along = 0.025F * (float)part;
        vec3s at = finger ? V(sign * (0.08F + along), 0, 0.05F - 0.02F * (float)finger)
                          : V(sign * (0.02F + along), -0.01F, 0.03F + along);
        int32_t *node = &builder->out->nodes[human_sided(HUMAN_THUMB + i, side)];
        char *name = builder->def->naming >= NAMES_SMPL || builder->def->naming == NAMES_BIPED
                         ? text_format("Finger%u", builder->model->node_count)
                         : text_format("%s_0%d_%c", names[finger], part + 1, "lr"[side]);
        *node = add_bone(builder, name, part ? node[-1] : builder->out->nodes[human_sided(HUMAN_HAND, side)], turn,
                         glms_vec3_add(wrist, glms_quat_rotatev(turn, at)), V(0, -0.007F, -0.007F),
                         V(sign * 0.02F, 0.007F, 0.007F));
    }
}

static void add_arm(Builder *builder, int side, float height) {
    const MannequinDef *def = builder->def;
    float sign = side_sign(side), half = def->arm / 2;
    int32_t *nodes = &builder->out->nodes[human_sided(HUMAN_SHOULDER, side)];
    versors turn = glms_quatv(-sign * def->arm_droop, Z_AXIS);
    vec3s at = V(sign * 0.2F, height, 0), step = glms_quat_rotatev(turn, V(sign * half, 0, 0));
    nodes[0] = add_bone(builder, name_of(builder, HUMAN_SHOULDER, side, 0), builder->out->nodes[HUMAN_CHEST],
                        glms_quat_identity(), V(sign * 0.03F, height, 0), V(0, 0, 0), V(0, 0, 0));
    builder->out->twists[side] = -1;
    for (int i = 1; i <= 3; i++, at = glms_vec3_add(at, step)) {
        int32_t parent =
            i == 3 && def->has_twist_bones && def->naming == NAMES_DAZ ? builder->out->twists[side] : nodes[i - 1];
        nodes[i] = add_bone(builder, name_of(builder, HUMAN_SHOULDER + i, side, 0), parent, turn, at,
                            V(0, -0.03F, -0.03F), V(sign * (i == 3 ? 0.08F : half), 0.03F, 0.03F));
        if (i == 2 && def->has_twist_bones) {
            builder->out->twists[side] =
                add_bone(builder, name_of(builder, HUMAN_FOREARM, side, 1), nodes[i], turn, add_scaled(at, step, 0.5F),
                         V(0, -0.03F, -0.03F), V(sign * half / 2, 0.03F, 0.03F));
        } else if (i == 3 && def->has_fingers) {
            add_fingers(builder, side, turn, at);
        }
    }
}

static void add_leg(Builder *builder, int side) {
    const MannequinDef *def = builder->def;
    int32_t *nodes = &builder->out->nodes[human_sided(HUMAN_THIGH, side)];
    float x = side_sign(side) * HIP, half = def->leg / 2;
    versors none = glms_quat_identity();
    int32_t *trunk = builder->out->nodes;
    int32_t pelvis = def->naming == NAMES_BIPED && def->spine_count > 3 ? trunk[HUMAN_SPINE] : trunk[HUMAN_HIPS];
    for (int i = 0; i < 2; i++) {
        nodes[i] = add_bone(builder, name_of(builder, HUMAN_THIGH + i, side, 0), i ? nodes[0] : pelvis, none,
                            V(x, ANKLE + half * (float)(2 - i), 0), V(-0.05F, -half, -0.05F), V(0.05F, 0, 0.05F));
    }
    nodes[2] = add_bone(builder, name_of(builder, HUMAN_FOOT, side, 0), def->has_loose_feet ? 0 : nodes[1], none,
                        V(x, ANKLE, 0), V(-0.04F, -ANKLE, -def->foot / 2), V(0.04F, 0, def->foot));
    nodes[3] = add_bone(builder, name_of(builder, HUMAN_TOE, side, 0), nodes[2], none, V(x, 0.01F, def->foot),
                        V(-0.04F, -0.01F, 0), V(0.04F, 0.02F, 0.05F));
    if (side == HUMAN_LEFT) {
        Affine into_toe = matrix_inverse(&builder->worlds[nodes[3]]),
               into_foot = matrix_inverse(&builder->worlds[nodes[2]]);
        builder->out->ball = matrix_apply(&into_toe, matrix_apply(&builder->place, V(x, 0, def->foot)));
        builder->out->heel = matrix_apply(&into_foot, matrix_apply(&builder->place, V(x, 0, -def->foot / 2)));
    }
}

Mannequin mannequin_build(const MannequinDef *def) {
    Model *model = NEW(Model, 1);
    assert_non_null(model);
    *model = (Model){.mesh_count = 1,
                     .material_count = 1,
                     .nodes = NEW(ModelNode, MOST_NODES),
                     NEW(ModelBinding, MOST_NODES),
                     NEW(ModelMesh, 1),
                     NEW(ModelMaterial, 1),
                     .upright = {0, 0, 0, 1}};
    assert_non_null(model->meshes);
    assert_non_null(model->materials);
    *model->materials = model_plain_material();
    model->materials->name = text_copy("");
    *model->meshes = (ModelMesh){.is_skinned = true,
                                 .vertices = NEW(ModelVertex, (size_t)CORNERS * MOST_NODES),
                                 NEW(uint32_t, (size_t)BOX_INDICES * MOST_NODES)};
    Mannequin out = {.model = model};
    memset(out.nodes, -1, sizeof out.nodes);
    Builder builder = {def, &out, model, def->seed,
                       .place = matrix_make(glms_mat3_scale(glms_quat_mat3(def->placed), def->units), V(0, 0, 0))};
    versors none = glms_quat_identity();
    float y = ANKLE + def->leg, step = def->torso / (float)(def->spine_count + 1), girth = def->girth;
    int32_t node = add_bone(&builder, text_copy("root"), -1, none, V(0, 0, 0), V(0, 0, 0), V(0, 0, 0));
    for (int i = 0; i <= def->spine_count; i++, y += step) {
        float width = i == def->spine_count ? fminf(girth, 0.15F) : girth;
        node = add_bone(&builder, name_of(&builder, i ? HUMAN_SPINE : HUMAN_HIPS, 0, i), node, none, V(0, y, 0),
                        V(-width, i ? 0 : -0.08F, -0.8F * width), V(width, step, 0.8F * width));
        out.nodes[i == def->spine_count ? HUMAN_CHEST
                  : i == 0              ? HUMAN_HIPS
                                        : HUMAN_SPINE] = i > 1 && i < def->spine_count ? out.nodes[HUMAN_SPINE] : node;
    }
    out.nodes[HUMAN_NECK] =
        add_bone(&builder, name_of(&builder, HUMAN_NECK, 0, 0), node, none, V(0, y + 0.03F, 0), V(0, 0, 0), V(0, 0, 0));
    out.nodes[HUMAN_HEAD] = add_bone(&builder, name_of(&builder, HUMAN_HEAD, 0, 0), out.nodes[HUMAN_NECK], none,
                                     V(0, y + 0.1F, 0), V(-0.09F, 0, -0.1F), V(0.09F, 0.22F, 0.1F));
    for (int side = 0; side < 2; side++) {
        add_arm(&builder, side, y - 0.02F);
        add_leg(&builder, side);
    }
    return out;
}
