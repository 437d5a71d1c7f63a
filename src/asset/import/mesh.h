// The steps of building a mesh that every importer shares.
#pragma once

#include "asset/import/import.h"

enum { MAX_BINDINGS = UINT16_MAX + 1 };

// Makes room in the model for `count` meshes and their bindings.
bool import_allocate_meshes(Import *import, size_t count);
// Gives the index of a binding, and adds it if it is new.
bool import_intern_binding(Import *import, ModelBinding binding, uint16_t *index);
// Keeps the four largest weights, largest first. Of equal ones, the first added comes first.
void vertex_add_weight(ModelVertex *vertex, uint16_t binding, float weight);
uint8_t color_byte(float value);
// Each vertex takes its last triangle's normal. The indices must be in range.
void mesh_set_face_normals(ModelMesh *mesh);
// Smooth normals, shared by the vertices at one position. The indices must be in range.
bool mesh_generate_normals(ModelMesh *mesh);
// Repairs normals and UVs, normalises weights and welds equal vertices. A vertex with no weight is bound to the mesh's
// own node, at `offset`.
bool mesh_finish(Import *import, ModelMesh *mesh, Affine offset);
// Another instance of one of the model's finished meshes, which is rigid and has no morphs.
ModelMesh mesh_instance(const Model *model, uint32_t original, uint32_t node, Affine offset);
// Moves the vertices by one of the mesh's own morph targets.
void mesh_apply_morph(ModelMesh *mesh, uint32_t target, float weight);
