// Nodes and skins. Assimp binds by name and stores bones in the mesh, so names and skinned meshes must be unique.
#include "asset/import/gltf.h"
#include "asset/model/pose.h"
#include "asset/model/track.h"

#include <stdio.h>

static Transform rest_of(json_object *node) {
    Transform rest = TRANSFORM_IDENTITY;
    if (gltf_length(gltf_get(node, "matrix")) == 16) {
        float columns[16];
        Affine matrix;
        gltf_floats(gltf_get(node, "matrix"), columns, 16);
        for (int i = 0; i < 12; i++) {
            matrix.rows[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
        }
        rest = transform_from_affine(&matrix);
    }
    gltf_floats(gltf_get(node, "translation"), rest.translation, 3);
    gltf_floats(gltf_get(node, "rotation"), rest.rotation, 4);
    gltf_floats(gltf_get(node, "scale"), rest.scale, 3);
    rotation_normalise(rest.rotation);
    return rest;
}

static GltfNode *follow_node(const Gltf *gltf, json_object *index) {
    return gltf_follow(gltf, "nodes", index) ? &gltf->nodes.items[json_object_get_int(index)] : NULL;
}

// -1 if the node's ancestors form a loop.
static int32_t top_of(const Gltf *gltf, int32_t node) {
    for (uint32_t steps = 0; steps < gltf->nodes.count; steps++) {
        if (gltf->nodes.items[node].parent < 0) {
            return node;
        }
        node = gltf->nodes.items[node].parent;
    }
    return -1;
}

static bool adopt_children(Gltf *gltf, uint32_t parent) {
    json_object *children = gltf_get(gltf_at(gltf->old_nodes, parent), "children");
    for (uint32_t i = 0; i < gltf_length(children); i++) {
        GltfNode *child = follow_node(gltf, gltf_at(children, i));
        if (!child) {
            return false;
        }
        if (child->parent >= 0) {
            return FAIL("nodes[%d] already has a parent", json_object_get_int(gltf_at(children, i)));
        }
        child->parent = (int32_t)parent;
    }
    return top_of(gltf, (int32_t)parent) >= 0 || FAIL("it is its own ancestor");
}

static bool read_nodes(Gltf *gltf) {
    gltf->old_nodes = json_object_get(gltf_get(gltf->root, "nodes"));
    uint32_t count = gltf_length(gltf->old_nodes);
    bool ok = count > 0 || FAIL("it has no nodes, so there is nothing in it to show");
    for (uint32_t i = 0; ok && i < count; i++) {
        json_object *node = gltf_at(gltf->old_nodes, i);
        ok = ARRAY_PUSH(gltf->nodes, (GltfNode){gltf_text(node, "name"), .parent = -1, .rest = rest_of(node)});
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = adopt_children(gltf, i) || FAIL_IN("nodes[%u]: children", i);
    }
    return ok;
}

static bool identity_matrices(Numbers *matrices, uint32_t count) {
    bool ok = numbers_allocate(matrices, count, 16);
    for (size_t i = 0; ok && i < (size_t)count * 16; i++) {
        matrices->values[i] = i % 16 % 5 == 0;
    }
    return ok;
}

static bool skin_normalise(Gltf *gltf, json_object *skin) {
    json_object *joints = gltf_get(skin, "joints"), *binds = gltf_get(skin, "inverseBindMatrices");
    uint32_t count = gltf_length(joints);
    for (uint32_t i = 0; i < count; i++) {
        GltfNode *joint = follow_node(gltf, gltf_at(joints, i));
        if (!joint) {
            return FAIL_IN("joints");
        }
        joint->is_joint = true;
    }
    Numbers matrices = {0};
    bool ok = (count > 0 || FAIL("it has no joints")) &&
              (binds ? gltf_read(gltf, binds, 16, &matrices) : identity_matrices(&matrices, count)) &&
              (matrices.count >= count || FAIL("it has %u joints but %u bind matrices", count, matrices.count)) &&
              gltf_write(gltf, &matrices, GLTF_FLOAT, skin, "inverseBindMatrices");
    free(matrices.values);
    return ok;
}

static json_object *float_list(const float *values, int count) {
    json_object *list = json_object_new_array();
    for (int i = 0; i < count; i++) {
        json_object_array_add(list, json_object_new_double(values[i]));
    }
    return list;
}

// The whole transform is spelled out, or Assimp would fill a clip's gaps from a matrix, and mirror another axis.
static bool node_rewrite(Gltf *gltf, uint32_t index, json_object *node) {
    json_object *old = gltf_at(gltf->old_nodes, index);
    const Transform *rest = &gltf->nodes.items[index].rest;
    char name[16];
    snprintf(name, sizeof name, "%u", index);
    gltf_set(node, "name", json_object_new_string(name));
    gltf_set(node, "translation", float_list(rest->translation, 3));
    gltf_set(node, "rotation", float_list(rest->rotation, 4));
    gltf_set(node, "scale", float_list(rest->scale, 3));
    gltf_set(node, "children", json_object_get(gltf_get(old, "children")));
    if (!gltf_get(old, "mesh")) {
        return true;
    }
    json_object *mesh = gltf_follow(gltf, "meshes", gltf_get(old, "mesh")), *meshes = gltf_get(gltf->root, "meshes");
    if (!mesh || !gltf_get(old, "skin")) {
        gltf_set(node, "mesh", json_object_get(gltf_get(old, "mesh")));
        return mesh != NULL;
    }
    gltf_set(node, "mesh", json_object_new_int64(gltf_length(meshes)));
    gltf_set(node, "skin", json_object_get(gltf_get(old, "skin")));
    json_object_array_add(meshes, json_object_get(mesh));
    return gltf_follow(gltf, "skins", gltf_get(old, "skin")) != NULL;
}

static bool mark_tops(const Gltf *gltf, json_object *indices, bool *is_shown) {
    for (uint32_t i = 0; i < gltf_length(indices); i++) {
        if (!follow_node(gltf, gltf_at(indices, i))) {
            return false;
        }
        is_shown[top_of(gltf, json_object_get_int(gltf_at(indices, i)))] = true;
    }
    return true;
}

// The default scene's trees, and those that hold their joints; every tree if the file has no scene.
static bool list_roots(const Gltf *gltf, json_object *roots) {
    size_t chosen = (size_t)json_object_get_int(gltf_get(gltf->root, "scene"));
    json_object *listed = gltf_get(gltf_at(gltf_get(gltf->root, "scenes"), chosen), "nodes");
    bool *is_shown = NEW(bool, gltf->nodes.count);
    bool ok = is_shown && (mark_tops(gltf, listed, is_shown) || FAIL_IN("scenes[%zu]", chosen));
    for (uint32_t i = 0; ok && i < gltf->nodes.count; i++) {
        json_object *skin = gltf_get(gltf_at(gltf->old_nodes, i), "skin");
        if (skin && is_shown[top_of(gltf, (int32_t)i)]) {
            ok = mark_tops(gltf, gltf_get(gltf_follow(gltf, "skins", skin), "joints"), is_shown);
        }
    }
    for (uint32_t i = 0; ok && i < gltf->nodes.count; i++) {
        if (gltf->nodes.items[i].parent < 0 && (is_shown[i] || gltf_length(listed) == 0)) {
            json_object_array_add(roots, json_object_new_int64(i));
        }
    }
    free(is_shown);
    return ok;
}

bool gltf_normalise_nodes(Gltf *gltf) {
    bool ok = read_nodes(gltf);
    json_object *skins = gltf_get(gltf->root, "skins");
    for (uint32_t i = 0; ok && i < gltf_length(skins); i++) {
        ok = skin_normalise(gltf, gltf_at(skins, i)) || FAIL_IN("skins[%u]", i);
    }
    json_object *nodes = json_object_new_array();
    for (uint32_t i = 0; ok && i < gltf->nodes.count; i++) {
        json_object_array_add(nodes, json_object_new_object());
        ok = node_rewrite(gltf, i, gltf_at(nodes, i)) || FAIL_IN("nodes[%u]", i);
    }
    // One added root holds the trees, so that Assimp's root is never one of the file's nodes.
    json_object *root = json_tokener_parse("{\"name\": \"root\", \"children\": []}");
    json_object *scenes = json_tokener_parse("[{\"nodes\": []}]");
    ok = ok && list_roots(gltf, gltf_get(root, "children"));
    json_object_array_add(gltf_get(gltf_at(scenes, 0), "nodes"), json_object_new_int64(gltf_length(nodes)));
    json_object_array_add(nodes, root);
    gltf_set(gltf->root, "nodes", nodes);
    gltf_set(gltf->root, "scenes", scenes);
    gltf_set(gltf->root, "scene", json_object_new_int(0));
    return ok;
}
