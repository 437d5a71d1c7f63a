// Reads the node tree and the skins, and adds the default scene's nodes to the model.
#include "asset/import/gltf/gltf_internal.h"
#include "asset/model/pose.h"
#include "asset/model/track.h"

static Affine affine_from_columns(const double columns[16]) {
    Affine matrix;
    for (int i = 0; i < 12; i++) {
        matrix.rows[i % 3][i / 3] = (float)columns[i / 3 * 4 + i % 3];
    }
    return matrix;
}

static Transform rest_of(json_object *node) {
    Transform rest = TRANSFORM_IDENTITY;
    if (gltf_length(gltf_get(node, "matrix")) == 16) {
        double columns[16];
        for (size_t i = 0; i < 16; i++) {
            columns[i] = json_object_get_double(gltf_at(gltf_get(node, "matrix"), i));
        }
        Affine matrix = affine_from_columns(columns);
        rest = transform_from_affine(&matrix);
    }
    gltf_floats(gltf_get(node, "translation"), rest.translation, 3);
    gltf_floats(gltf_get(node, "rotation"), rest.rotation, 4);
    gltf_floats(gltf_get(node, "scale"), rest.scale, 3);
    rotation_normalise(rest.rotation);
    return rest;
}

static GltfNode *follow_node(const Gltf *gltf, json_object *index) {
    return gltf_follow(gltf, "nodes", index) ? &gltf->nodes[json_object_get_int(index)] : NULL;
}

// Union-find with path halving.
static int32_t find_root(const Gltf *gltf, int32_t node) {
    GltfNode *nodes = gltf->nodes;
    while (nodes[node].root != node) {
        nodes[node].root = nodes[nodes[node].root].root;
        node = nodes[node].root;
    }
    return node;
}

static bool link_children(Gltf *gltf, uint32_t parent, json_object *children) {
    for (uint32_t i = 0; i < gltf_length(children); i++) {
        GltfNode *child = follow_node(gltf, gltf_at(children, i));
        if (!child) {
            return false;
        }
        if (child->parent >= 0) {
            return FAIL("nodes[%d] already has a parent", json_object_get_int(gltf_at(children, i)));
        }
        if (find_root(gltf, (int32_t)parent) == child - gltf->nodes) {
            return FAIL("it is its own ancestor");
        }
        child->parent = child->root = (int32_t)parent;
    }
    return true;
}

static bool read_hierarchy(Gltf *gltf, json_object *nodes) {
    uint32_t count = gltf->node_count = gltf_length(nodes);
    bool ok = import_check_node_count(count) && (gltf->nodes = GLTF_NEW(gltf, GltfNode, count));
    for (uint32_t i = 0; ok && i < count; i++) {
        gltf->nodes[i] = (GltfNode){.parent = -1, .root = (int32_t)i, .model_node = -1, .next_in_tree = -1};
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = link_children(gltf, i, gltf_get(gltf_at(nodes, i), "children")) || FAIL_IN("nodes[%u]: children", i);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        GltfNode *node = &gltf->nodes[i];
        node->root = find_root(gltf, (int32_t)i);
        if (node->parent >= 0) {
            node->next_in_tree = gltf->nodes[node->root].next_in_tree;
            gltf->nodes[node->root].next_in_tree = (int32_t)i;
        }
    }
    return ok;
}

static bool read_skin(Gltf *gltf, json_object *source, GltfSkin *skin) {
    json_object *joints = gltf_get(source, "joints"), *accessor = gltf_get(source, "inverseBindMatrices");
    uint32_t count = skin->joint_count = gltf_length(joints);
    Numbers matrices = {.count = count};
    bool ok = (count > 0 || FAIL("it has no joints")) && (skin->joints = GLTF_NEW(gltf, GltfJoint, count)) &&
              (!accessor || gltf_read_accessor(gltf, accessor, 16, &matrices)) &&
              (matrices.count >= count || FAIL("it has %u joints but %u bind matrices", count, matrices.count));
    for (size_t i = 0; ok && i < count; i++) {
        GltfNode *node = follow_node(gltf, gltf_at(joints, i));
        if (!node) {
            return FAIL_IN("joints");
        }
        node->is_bone = true;
        skin->joints[i].node = (uint32_t)(node - gltf->nodes);
        skin->joints[i].inverse_bind = accessor ? affine_from_columns(&matrices.values[16 * i]) : AFFINE_IDENTITY;
    }
    return ok;
}

static bool link_mesh_and_skin(const Gltf *gltf, json_object *source, GltfNode *node) {
    json_object *mesh = gltf_get(source, "mesh"), *skin = gltf_get(source, "skin");
    node->mesh = mesh && gltf_follow(gltf, "meshes", mesh) ? &gltf->meshes[json_object_get_int(mesh)] : NULL;
    node->skin = skin && gltf_follow(gltf, "skins", skin) ? &gltf->skins[json_object_get_int(skin)] : NULL;
    return !mesh || (node->mesh && (!skin || node->skin));
}

// `roots` lists the marked trees, and has room for all.
static void mark_tree(const Gltf *gltf, const GltfNode *node, int32_t *roots, uint32_t *count) {
    if (!gltf->nodes[node->root].is_in_scene) {
        gltf->nodes[node->root].is_in_scene = true;
        roots[(*count)++] = node->root;
    }
}

// Marks the default scene's trees, or every tree if the file has no scene; then those that hold their skins' joints.
static bool mark_scene(Gltf *gltf) {
    size_t scene = (size_t)json_object_get_int(gltf_get(gltf->root, "scene"));
    json_object *listed = gltf_get(gltf_at(gltf_get(gltf->root, "scenes"), scene), "nodes");
    int32_t *roots = GLTF_NEW(gltf, int32_t, gltf->node_count);
    uint32_t count = 0, listed_count = gltf_length(listed);
    for (uint32_t i = 0; roots && i < (listed_count ? listed_count : gltf->node_count); i++) {
        const GltfNode *node = listed_count ? follow_node(gltf, gltf_at(listed, i)) : &gltf->nodes[i];
        if (!node) {
            return FAIL_IN("scenes[%zu]", scene);
        }
        mark_tree(gltf, node, roots, &count);
    }
    for (uint32_t tree = 0; tree < count; tree++) {
        for (int32_t node = roots[tree]; node >= 0; node = gltf->nodes[node].next_in_tree) {
            GltfSkin *skin = gltf->nodes[node].skin;
            if (skin && !skin->is_in_scene) {
                skin->is_in_scene = true;
                for (uint32_t i = 0; i < skin->joint_count; i++) {
                    mark_tree(gltf, &gltf->nodes[skin->joints[i].node], roots, &count);
                }
            }
        }
    }
    return roots != NULL;
}

// Depth first, with a stack of its own because a file's tree may be too deep for recursion.
static bool add_scene_nodes(Gltf *gltf, json_object *nodes) {
    Model *model = gltf->import->model;
    uint32_t *stack = GLTF_NEW(gltf, uint32_t, gltf->node_count), depth = 0;
    bool ok = stack && (gltf->file_indices = GLTF_NEW(gltf, uint32_t, gltf->node_count)) &&
              (model->nodes = NEW(ModelNode, gltf->node_count));
    for (uint32_t i = gltf->node_count; ok && i-- > 0;) {
        if (gltf->nodes[i].is_in_scene) {
            stack[depth++] = i;
        }
    }
    while (ok && depth > 0) {
        uint32_t index = gltf->file_indices[model->node_count] = stack[--depth];
        GltfNode *node = &gltf->nodes[index];
        json_object *source = gltf_at(nodes, index), *children = gltf_get(source, "children");
        char *name = gltf_name(source);
        int32_t parent = node->parent < 0 ? -1 : gltf->nodes[node->parent].model_node;
        node->model_node = (int32_t)model->node_count;
        model->nodes[model->node_count++] = (ModelNode){name, parent, node->is_bone, rest_of(source)};
        for (uint32_t i = gltf_length(children); i-- > 0;) {
            stack[depth++] = (uint32_t)json_object_get_int(gltf_at(children, i));
        }
        ok = name != NULL;
    }
    return ok;
}

bool gltf_read_nodes(Gltf *gltf) {
    json_object *nodes = gltf_get(gltf->root, "nodes"), *skins = gltf_get(gltf->root, "skins");
    bool ok = read_hierarchy(gltf, nodes) && (gltf->skins = GLTF_NEW(gltf, GltfSkin, gltf_length(skins)));
    for (uint32_t i = 0; ok && i < gltf_length(skins); i++) {
        ok = read_skin(gltf, gltf_at(skins, i), &gltf->skins[i]) || FAIL_IN("skins[%u]", i);
        gltf_release(&gltf->scratch);
    }
    for (uint32_t i = 0; ok && i < gltf->node_count; i++) {
        ok = link_mesh_and_skin(gltf, gltf_at(nodes, i), &gltf->nodes[i]) || FAIL_IN("nodes[%u]", i);
    }
    return ok && mark_scene(gltf) && add_scene_nodes(gltf, nodes);
}
