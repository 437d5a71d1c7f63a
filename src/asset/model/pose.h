// Poses a model on the host, for baking and measuring clips at load time. During play, kernels do the posing.
#pragma once

#include "asset/model/model.h"

// Fills one local transform per node. A clip of -1 is the rest pose.
void model_sample(const Model *model, int32_t clip, float time, Transform *locals);
// Fills one weight per morph. A clip of -1 gives the defaults.
void model_sample_morphs(const Model *model, int32_t clip, float time, float *weights);
// Fills one model-space matrix per node.
void model_compose(const Model *model, const Transform *locals, Affine *worlds);
// The rest pose's matrices, for the caller to free. NULL if memory ran out.
Affine *model_rest_worlds(const Model *model);
// The AABB of the skinned meshes that are not hidden; `hidden` may be NULL. False if there is no vertex.
bool model_bounds(const Model *model, const Affine *worlds, const bool *hidden, float low[3], float high[3]);
// The same with a weight for each morph, or NULL for their defaults.
bool model_morphed_bounds(const Model *model, const Affine *worlds, const float *weights, const bool *hidden,
                          float low[3], float high[3]);
// Where a vertex of any mesh is, whether that is skinned, rigid or a copy. `weights` may be NULL.
void model_place_vertex(const Model *model, const Affine *worlds, const float *weights, const ModelMesh *mesh,
                        uint32_t vertex, float result[3]);
// Linear blend skinning of one vertex, of a mesh that is not a copy.
void model_skin_vertex(const Model *model, const Affine *worlds, const ModelVertex *vertex, float result[3]);
// The matrix that does that.
Affine model_skin_matrix(const Model *model, const Affine *worlds, const ModelVertex *vertex);
// The node with the vertex's largest weight.
uint32_t model_dominant_node(const Model *model, const ModelVertex *vertex);
// Whether the node is `ancestor` or a descendant of it. Every node descends from -1.
bool model_in_subtree(const Model *model, int32_t node, int32_t ancestor);

#define TRANSFORM_IDENTITY ((Transform){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})
#define AFFINE_IDENTITY ((Affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

// Shear is lost, and a mirror goes into the x scale.
Transform transform_from_affine(const Affine *matrix);
Affine affine_from_transform(const Transform *transform);
Affine affine_multiply(const Affine *a, const Affine *b);
// `result` may be `point`.
void affine_apply(const Affine *matrix, const float point[3], float result[3]);
