// Reads the spring bones of VRM 0.x (secondaryAnimation) and of VRM 1.0 (VRMC_springBone).
#include "asset/import/gltf/gltf_internal.h"
#include "asset/model/pose.h"
#include "base/vector.h"

// VRM's settings are amounts for one frame, so they mean something only at a frame rate. Avatars are tuned at this one.
#define FRAME_RATE 60.0F
#define EARTH_GRAVITY 9.81F
// VRM's drag is against the world, which blows a runner's hair and skirt out flat. Only this share of it is kept so;
// all of it still damps the swing.
#define AIR_SHARE 0.06F
// Each bone of a chain amplifies its parent's swing, so with less than this a runner's skirt flails, and rings for
// seconds.
#define LEAST_DAMPING_RATIO 0.5F
#define LEAF_LENGTH 0.07F // metres: the tail that VRM 0.x gives a bone with no child

typedef struct SpringReader {
    Gltf *gltf;
    Model *model;
    json_object *groups;
    bool is_version_0;
    uint32_t *colliders; // VRM 1.0: for each of the file's, the model's or UINT32_MAX. VRM 0.x: each group's first
    uint32_t listed_colliders;
    Affine *worlds; // at rest
    uint32_t faults;
} SpringReader;

static float number_within(json_object *object, const char *key, float fallback, float most) {
    return fminf(fmaxf(gltf_number(object, key, fallback), 0), most);
}

// VRM 0.x writes a vector as an object, and VRM 1.0 as a list.
static vec3s read_vector(json_object *value, vec3s fallback) {
    vec3s v = {{gltf_number(value, "x", fallback.x), gltf_number(value, "y", fallback.y),
                gltf_number(value, "z", fallback.z)}};
    gltf_floats(value, v.raw, 3);
    return v;
}

// A place in a list of `count` items, or UINT32_MAX. Exporters leave references to what was deleted, so a bad one is
// only counted.
static uint32_t follow(SpringReader *reader, json_object *index, uint32_t count) {
    double place = json_object_is_type(index, json_type_int) || json_object_is_type(index, json_type_double)
                       ? json_object_get_double(index)
                       : -1;
    reader->faults += !(place >= 0 && place < count);
    return place >= 0 && place < count ? (uint32_t)place : UINT32_MAX;
}

// The model's node, or -1.
static int32_t follow_node(SpringReader *reader, json_object *index) {
    uint32_t node = follow(reader, index, reader->gltf->node_count);
    return node == UINT32_MAX ? -1 : reader->gltf->nodes[node].model_node;
}

static bool add_collider(SpringReader *reader, int32_t node, json_object *shape) {
    vec3s offset = read_vector(gltf_get(shape, "offset"), GLMS_VEC3_ZERO);
    offset.z *= reader->is_version_0 ? -1.0F : 1.0F; // these alone were left in Unity's left-handed axes
    vec3s tail = gltf_get(shape, "tail") ? read_vector(gltf_get(shape, "tail"), GLMS_VEC3_ZERO) : offset;
    return ARRAY_PUSH(reader->model->springs.colliders,
                      (ModelCollider){{(uint32_t)node, (uint32_t)node},
                                      {{offset.x, offset.y, offset.z}, {tail.x, tail.y, tail.z}},
                                      number_within(shape, "radius", 0, 1e6F)});
}

static bool read_colliders_0(SpringReader *reader) {
    uint32_t count = gltf_length(reader->groups);
    bool ok = (reader->colliders = GLTF_NEW(reader->gltf, uint32_t, count + 1)) != NULL;
    for (uint32_t group = 0; ok && group < count; group++) {
        json_object *source = gltf_at(reader->groups, group), *spheres = gltf_get(source, "colliders");
        int32_t node = follow_node(reader, gltf_get(source, "node"));
        for (uint32_t i = 0; ok && node >= 0 && i < gltf_length(spheres); i++) {
            ok = add_collider(reader, node, gltf_at(spheres, i));
        }
        reader->colliders[group + 1] = reader->model->springs.colliders.count;
    }
    return ok;
}

static bool read_colliders_1(SpringReader *reader, json_object *list) {
    reader->listed_colliders = gltf_length(list);
    bool ok = (reader->colliders = GLTF_NEW(reader->gltf, uint32_t, gltf_length(list))) != NULL;
    for (uint32_t i = 0; ok && i < gltf_length(list); i++) {
        json_object *shapes = gltf_get(gltf_at(list, i), "shape"), *sphere = gltf_get(shapes, "sphere");
        json_object *shape = sphere ? sphere : gltf_get(shapes, "capsule");
        int32_t node = follow_node(reader, gltf_get(gltf_at(list, i), "node"));
        reader->colliders[i] = node >= 0 && shape ? reader->model->springs.colliders.count : UINT32_MAX;
        ok = reader->colliders[i] == UINT32_MAX || add_collider(reader, node, shape);
    }
    return ok;
}

// Lists the colliders of the groups that a spring names.
static bool link_colliders(SpringReader *reader, json_object *names, ModelSpring *spring) {
    ModelSprings *springs = &reader->model->springs;
    spring->first_link = springs->links.count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < gltf_length(names); i++) {
        uint32_t group = follow(reader, gltf_at(names, i), gltf_length(reader->groups));
        json_object *members = gltf_get(gltf_at(reader->groups, group), "colliders");
        uint32_t count = group == UINT32_MAX    ? 0
                         : reader->is_version_0 ? reader->colliders[group + 1] - reader->colliders[group]
                                                : gltf_length(members);
        ok = import_charge(reader->gltf->import, count, sizeof(ModelCollider));
        for (uint32_t k = 0; ok && k < count && spring->link_count < MAX_COLLIDERS_PER_SPRING; k++) {
            uint32_t listed = reader->is_version_0 ? 0 : follow(reader, gltf_at(members, k), reader->listed_colliders);
            uint32_t collider = reader->is_version_0   ? reader->colliders[group] + k
                                : listed == UINT32_MAX ? UINT32_MAX
                                                       : reader->colliders[listed];
            ok = collider == UINT32_MAX || ARRAY_PUSH(springs->links, collider);
            spring->link_count = springs->links.count - spring->first_link;
        }
    }
    return ok;
}

// What the bones of one spring share.
static bool begin_spring(SpringReader *reader, json_object *source, ModelSpring *spring) {
    bool has_center = gltf_number(source, "center", -1) >= 0;
    *spring =
        (ModelSpring){.limit = GLM_PI_2f, .center = has_center ? follow_node(reader, gltf_get(source, "center")) : -1};
    return link_colliders(reader, gltf_get(source, "colliderGroups"), spring);
}

// A frame keeps 1 - drag of the velocity, and adds the stiffness and the gravity to it, in m/s. The rates that replace
// these give the same decay, the same terminal velocity and the same angle at rest. `tail` is in the model's space.
static bool add_bone(SpringReader *reader, int32_t node, vec3s tail, json_object *settings, ModelSpring spring) {
    float(*rows)[4] = reader->worlds[node].rows;
    mat3s axes = {.raw = {{rows[0][0], rows[1][0], rows[2][0]},
                          {rows[0][1], rows[1][1], rows[2][1]},
                          {rows[0][2], rows[1][2], rows[2][2]}}};
    vec3s bone = glms_vec3_sub(tail, (vec3s){{rows[0][3], rows[1][3], rows[2][3]}});
    vec3s own = glms_mat3_mulv(glms_mat3_inv(axes), bone);
    if (!(glms_vec3_norm(bone) > 1e-5F) || !isfinite(glms_vec3_norm2(own))) {
        return true;
    }
    // VRM 0.x misspells it.
    float stiffness = number_within(settings, reader->is_version_0 ? "stiffiness" : "stiffness", 1, 1e3F);
    float drag = fmaxf(number_within(settings, "dragForce", 0.5F, 0.99F), 0.01F), length = glms_vec3_norm(bone);
    vec3s pull = glms_vec3_scale(read_vector(gltf_get(settings, "gravityDir"), (vec3s){{0, -1, 0}}),
                                 number_within(settings, "gravityPower", 0, 1e3F));
    // The forces stretch the bone, and restoring its length takes that share of the motion away too.
    float stretch =
        1 + glms_vec3_norm(glms_vec3_add(glms_vec3_scale_as(bone, stiffness), pull)) / (FRAME_RATE * length);
    float kept = (1 - drag) / stretch;
    spring.damping = -FRAME_RATE * logf(kept);
    spring.drag = -AIR_SHARE * FRAME_RATE * logf(1 - drag);
    float rate = spring.damping / ((1 - kept) * stretch);
    spring.stiffness = rate * stiffness / length;
    pull = glms_vec3_scale(pull, rate);
    float natural = sqrtf(spring.stiffness + glms_vec3_norm(pull) / length);
    spring.damping = fmaxf(spring.damping, 2 * LEAST_DAMPING_RATIO * natural);
    spring.gravity = -pull.y / EARTH_GRAVITY;
    vec3_store(spring.pull, (vec3s){{pull.x, 0, pull.z}});
    vec3_store(spring.tail, own);
    spring.radius = number_within(settings, "hitRadius", 0, 1e6F);
    return springs_set(&reader->model->springs, reader->model->node_count, (uint32_t)node, &spring);
}

static vec3s origin_of(const SpringReader *reader, int32_t node) {
    vec3s origin = GLMS_VEC3_ZERO;
    if (node >= 0) {
        affine_apply(&reader->worlds[node], origin.raw, origin.raw);
    }
    return origin;
}

// Every node from the root down swings, towards its first child. The model's nodes are in depth-first order.
static bool add_tree_0(SpringReader *reader, int32_t root, json_object *settings, const ModelSpring *spring) {
    const ModelNode *nodes = reader->model->nodes;
    int32_t end = (int32_t)reader->model->node_count;
    bool ok = true;
    for (int32_t node = root; ok && node < end && (node == root || nodes[node].parent >= root); node++) {
        vec3s head = origin_of(reader, node), onward = glms_vec3_sub(head, origin_of(reader, nodes[node].parent));
        bool has_child = node + 1 < end && nodes[node + 1].parent == node;
        vec3s tail =
            has_child ? origin_of(reader, node + 1) : glms_vec3_add(head, glms_vec3_scale_as(onward, LEAF_LENGTH));
        ok = import_charge(reader->gltf->import, 1, sizeof *spring) && add_bone(reader, node, tail, settings, *spring);
    }
    return ok;
}

static bool read_spring_0(SpringReader *reader, json_object *source) {
    json_object *roots = gltf_get(source, "bones");
    ModelSpring spring;
    bool ok = begin_spring(reader, source, &spring);
    for (uint32_t i = 0; ok && i < gltf_length(roots); i++) {
        int32_t root = follow_node(reader, gltf_at(roots, i));
        ok = root < 0 || add_tree_0(reader, root, source, &spring);
    }
    return ok;
}

// Each joint swings towards the next, so the last is only a tail.
static bool read_spring_1(SpringReader *reader, json_object *source) {
    json_object *joints = gltf_get(source, "joints");
    ModelSpring spring;
    bool ok = begin_spring(reader, source, &spring);
    int32_t head = -1;
    for (uint32_t i = 0; ok && i < gltf_length(joints); i++) {
        int32_t tail = follow_node(reader, gltf_get(gltf_at(joints, i), "node"));
        ok = head < 0 || tail < 0 || add_bone(reader, head, origin_of(reader, tail), gltf_at(joints, i - 1), spring);
        head = tail;
    }
    return ok;
}

bool gltf_read_vrm_springs(Gltf *gltf) {
    json_object *modern = gltf_extension(gltf->root, "VRMC_springBone");
    json_object *source = modern ? modern : gltf_get(gltf_extension(gltf->root, "VRM"), "secondaryAnimation");
    json_object *list = gltf_get(source, modern ? "springs" : "boneGroups");
    if (gltf_length(list) == 0) {
        return true;
    }
    Model *model = gltf->import->model;
    SpringReader reader = {gltf, model, gltf_get(source, "colliderGroups"), !modern,
                           .worlds = model_rest_worlds(model)};
    bool ok = reader.worlds &&
              (modern ? read_colliders_1(&reader, gltf_get(source, "colliders")) : read_colliders_0(&reader));
    for (uint32_t i = 0; ok && i < gltf_length(list); i++) {
        ok = modern ? read_spring_1(&reader, gltf_at(list, i)) : read_spring_0(&reader, gltf_at(list, i));
    }
    free(reader.worlds);
    return ok && (reader.faults == 0 ||
                  IMPORT_WARN(gltf->import, "%s: %u references to nodes or colliders that do not exist are left out",
                              modern ? "VRMC_springBone" : "secondaryAnimation", reader.faults));
}
