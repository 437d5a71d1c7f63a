// Draco's decoder, which has no interface in C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

// NULL if the data is damaged, or memory is short.
DracoMesh *draco_mesh_decode(const char *bytes, size_t size, uint32_t *vertex_count, uint32_t *index_count);
void draco_mesh_free(DracoMesh *mesh);
void draco_mesh_indices(const DracoMesh *mesh, double *indices);
// Fills the first `width` of every `stride` numbers, and does not normalise integers. False if there is no such
// attribute.
bool draco_mesh_attribute(DracoMesh *mesh, uint32_t id, uint32_t width, uint32_t stride, double *values,
                          bool *is_integer);

#ifdef __cplusplus
}
#endif
