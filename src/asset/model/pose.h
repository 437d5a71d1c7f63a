// Exact poses from a model's keys, for baking and measuring clips at load. Play never uses these: the kernels pose.
#pragma once

#include "asset/model/model.h"

// Fills one local transform a node. A clip of -1 is the rest pose.
void model_sample(const Model *model, int32_t clip, float time, Transform *locals);
// Fills one model-space matrix a node.
void model_compose(const Model *model, const Transform *locals, Affine *worlds);
// The rest pose's matrices, for the caller to free. NULL if memory ran out.
Affine *model_rest_worlds(const Model *model);
// The box round every vertex of the meshes that are not hidden; `hidden` may be NULL. False if there is no vertex.
bool model_bounds(const Model *model, const Affine *worlds, const bool *hidden, float low[3], float high[3]);
// Where one vertex lands.
void model_skin_vertex(const Model *model, const Affine *worlds, const ModelVertex *vertex, float result[3]);
// The node that moves the vertex most.
uint32_t model_vertex_owner(const Model *model, const ModelVertex *vertex);
// Whether the node is the ancestor or hangs from it. Every node hangs from -1.
bool model_is_within(const Model *model, int32_t node, int32_t ancestor);

#define TRANSFORM_IDENTITY ((Transform){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})
#define AFFINE_IDENTITY ((Affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

// Shear is lost, and a mirror goes into the x scale.
Transform transform_from_affine(const Affine *matrix);
Affine affine_from_transform(const Transform *transform);
Affine affine_multiply(const Affine *a, const Affine *b);
// `result` may be `point`.
void affine_apply(const Affine *matrix, const float point[3], float result[3]);
