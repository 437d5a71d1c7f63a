// Samples clips, composes transforms and skins vertices.
#include "asset/model/pose.h"

#include "asset/model/track.h"
#include "base/vector.h"

#include <string.h>

void model_sample(const Model *model, int32_t clip, float time, Transform *locals) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        locals[i] = model->nodes[i].rest;
    }
    if (clip < 0 || (uint32_t)clip >= model->clip_count) {
        return;
    }
    for (uint32_t i = 0; i < model->clips[clip].channel_count; i++) {
        const ModelChannel *channel = &model->clips[clip].channels[i];
        channel_sample(channel, time, &locals[channel->node]);
    }
}

void model_sample_morphs(const Model *model, int32_t clip, float time, float *weights) {
    for (uint32_t i = 0; i < model->morph_count; i++) {
        weights[i] = model->morphs[i].default_weight;
    }
    if (clip < 0 || (uint32_t)clip >= model->clip_count) {
        return;
    }
    for (uint32_t i = 0; i < model->clips[clip].morph_channel_count; i++) {
        const ModelMorphChannel *channel = &model->clips[clip].morph_channels[i];
        track_sample(&channel->weight, TRACK_WEIGHT, time, &weights[channel->morph]);
    }
}

Affine affine_from_transform(const Transform *transform) {
    float x = transform->rotation[0], y = transform->rotation[1], z = transform->rotation[2];
    float w = transform->rotation[3];
    Affine result = {{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
                      {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
                      {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            result.rows[row][column] *= transform->scale[column];
        }
        result.rows[row][3] = transform->translation[row];
    }
    return result;
}

Transform transform_from_affine(const Affine *matrix) {
    Transform result;
    mat3s basis;
    for (int i = 0; i < 3; i++) {
        vec3s column = {{matrix->rows[0][i], matrix->rows[1][i], matrix->rows[2][i]}};
        result.translation[i] = matrix->rows[i][3];
        result.scale[i] = glms_vec3_norm(column);
        basis.col[i] = glms_vec3_normalize(column);
    }
    for (int i = 0; i < 3; i++) {
        if (result.scale[i] == 0) { // an axis with zero scale has no direction of its own
            basis.col[i] = glms_vec3_cross(basis.col[(i + 1) % 3], basis.col[(i + 2) % 3]);
        }
    }
    if (glms_mat3_det(basis) < 0) {
        result.scale[0] = -result.scale[0];
        basis.col[0] = glms_vec3_negate(basis.col[0]);
    }
    memcpy(result.rotation, glms_mat3_quat(basis).raw, sizeof result.rotation);
    rotation_normalise(result.rotation);
    return result;
}

void model_compose(const Model *model, const Transform *locals, Affine *worlds) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        Affine local = affine_from_transform(&locals[i]);
        int32_t parent = model->nodes[i].parent;
        worlds[i] = parent < 0 ? local : affine_multiply(&worlds[parent], &local);
    }
}

Affine *model_rest_worlds(const Model *model) {
    Transform *locals = NEW(Transform, model->node_count);
    Affine *worlds = locals ? NEW(Affine, model->node_count) : NULL;
    if (worlds) {
        model_sample(model, -1, 0, locals);
        model_compose(model, locals, worlds);
    }
    free(locals);
    return worlds;
}

void model_skin_vertex(const Model *model, const Affine *worlds, const ModelVertex *vertex, float result[3]) {
    memset(result, 0, 3 * sizeof *result);
    for (int i = 0; i < 4; i++) {
        if (vertex->weights[i] == 0) {
            continue;
        }
        const ModelBinding *binding = &model->bindings[vertex->bindings[i]];
        float point[3];
        affine_apply(&binding->offset, vertex->position, point);
        affine_apply(&worlds[binding->node], point, point);
        for (int axis = 0; axis < 3; axis++) {
            result[axis] += vertex->weights[i] * point[axis];
        }
    }
}

Affine model_skin_matrix(const Model *model, const Affine *worlds, const ModelVertex *vertex) {
    Affine blended = {0};
    for (int i = 0; i < 4; i++) {
        if (vertex->weights[i] != 0) {
            const ModelBinding *binding = &model->bindings[vertex->bindings[i]];
            Affine matrix = affine_multiply(&worlds[binding->node], &binding->offset);
            for (int j = 0; j < 12; j++) {
                blended.rows[j / 4][j % 4] += vertex->weights[i] * matrix.rows[j / 4][j % 4];
            }
        }
    }
    return blended;
}

void model_place_vertex(const Model *model, const Affine *worlds, const float *weights, const ModelMesh *mesh,
                        uint32_t vertex, float result[3]) {
    ModelVertex morphed = mesh->vertices[vertex];
    for (size_t i = 0; weights && i < mesh->morph_count; i++) {
        float weight = weights[mesh->first_morph + i] - model->morphs[mesh->first_morph + i].default_weight;
        for (int axis = 0; axis < 3; axis++) {
            morphed.position[axis] += weight * mesh->deltas[i * mesh->vertex_count + vertex].position[axis];
        }
    }
    if (mesh->is_copy) {
        affine_apply(&mesh->offset, morphed.position, result);
        affine_apply(&worlds[mesh->node], result, result);
    } else {
        model_skin_vertex(model, worlds, &morphed, result);
    }
}

bool model_bounds(const Model *model, const Affine *worlds, const bool *hidden, float low[3], float high[3]) {
    return model_morphed_bounds(model, worlds, NULL, hidden, low, high);
}

bool model_morphed_bounds(const Model *model, const Affine *worlds, const float *weights, const bool *hidden,
                          float low[3], float high[3]) {
    bool any = false;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        if (hidden && hidden[m]) {
            continue;
        }
        for (uint32_t v = 0; v < model->meshes[m].vertex_count; v++) {
            float point[3];
            model_place_vertex(model, worlds, weights, &model->meshes[m], v, point);
            for (int axis = 0; axis < 3; axis++) {
                low[axis] = any ? fminf(low[axis], point[axis]) : point[axis];
                high[axis] = any ? fmaxf(high[axis], point[axis]) : point[axis];
            }
            any = true;
        }
    }
    return any;
}

Affine affine_multiply(const Affine *a, const Affine *b) {
    Affine result;
    for (int row = 0; row < 3; row++) {
        const float *left = a->rows[row];
        for (int column = 0; column < 4; column++) {
            result.rows[row][column] =
                left[0] * b->rows[0][column] + left[1] * b->rows[1][column] + left[2] * b->rows[2][column];
        }
        result.rows[row][3] += left[3];
    }
    return result;
}

void affine_apply(const Affine *matrix, const float point[3], float result[3]) {
    float x = point[0], y = point[1], z = point[2];
    for (int i = 0; i < 3; i++) {
        const float *row = matrix->rows[i];
        result[i] = row[0] * x + row[1] * y + row[2] * z + row[3];
    }
}

uint32_t model_dominant_node(const Model *model, const ModelVertex *vertex) {
    int strongest = 0;
    for (int i = 1; i < 4; i++) {
        strongest = vertex->weights[i] > vertex->weights[strongest] ? i : strongest;
    }
    return model->bindings[vertex->bindings[strongest]].node;
}

bool model_in_subtree(const Model *model, int32_t node, int32_t ancestor) {
    while (node > ancestor) {
        node = model->nodes[node].parent;
    }
    return node == ancestor;
}
