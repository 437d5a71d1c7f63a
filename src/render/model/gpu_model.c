#include "render/model/gpu_model.h"

#include "animation/affine.h"
#include "asset/model/pose.h"

// Many characters take flat colours from a palette image, whose swatches would bleed together in smaller mipmaps.
enum { POSED_LEAST_SIDE = 64 };

static const float PLAIN_GREY = 0.7f;

static const GfxLayout VERTEX_LAYOUT = {.stride = sizeof(ModelVertex),
                                        .attributes = {{3, GFX_FLOAT, offsetof(ModelVertex, position)},
                                                       {3, GFX_FLOAT, offsetof(ModelVertex, normal)},
                                                       {2, GFX_FLOAT, offsetof(ModelVertex, uv)},
                                                       {4, GFX_UNORM8, offsetof(ModelVertex, color)},
                                                       {4, GFX_UINT16, offsetof(ModelVertex, bindings)},
                                                       {4, GFX_FLOAT, offsetof(ModelVertex, weights)},
                                                       {2, GFX_FLOAT, offsetof(ModelVertex, uv2)},
                                                       {4, GFX_FLOAT, offsetof(ModelVertex, tangent)}}};

Bounds bounds_transform(Bounds box, const Affine *matrix) {
    Bounds placed;
    for (int row = 0; row < 3; row++) {
        float low = matrix->rows[row][3], high = low;
        for (int axis = 0; axis < 3; axis++) {
            float a = matrix->rows[row][axis] * box.low.raw[axis], b = matrix->rows[row][axis] * box.high.raw[axis];
            low += MIN(a, b);
            high += MAX(a, b);
        }
        placed.low.raw[row] = low;
        placed.high.raw[row] = high;
    }
    return placed;
}

bool affine_mirrors(const Affine *matrix) {
    return glms_mat3_det(affine_linear(matrix)) < 0;
}

static Bounds with_point(Bounds box, const float point[3]) {
    return bounds_join(box, (Bounds){vec3_load(point), vec3_load(point)});
}

static bool upload_materials(GpuModel *gpu, const Model *model, TextureStore *textures, bool has_fast_textures) {
    uint64_t *hashes = NEW(uint64_t, model->image_count);
    gpu->materials = NEW(GpuMaterial, (size_t)model->material_count + 1);
    bool ok = hashes && gpu->materials;
    ModelMaterial plain = model_plain_material();
    plain.color[0] = plain.color[1] = plain.color[2] = PLAIN_GREY;
    for (uint32_t i = 0; ok && i <= model->material_count; i++) {
        const ModelMaterial *source = i < model->material_count ? &model->materials[i] : &plain;
        GpuMaterial *material = &gpu->materials[gpu->material_count++];
        *material = gpu_material_make(model, source);
        for (ModelMap map = 0; ok && map < MAP_COUNT; map++) {
            if (material->uses >> map & 1) {
                material->uses |= has_fast_textures ? USES_RAW_SRGB : 0;
                int32_t image = source->maps[map].image;
                hashes[image] = hashes[image] ? hashes[image] : image_hash(&model->images[image]);
                TextureRequest request = {&model->images[image], hashes[image], source->maps[map].sampler,
                                          gpu->is_posed ? POSED_LEAST_SIDE : 1, has_fast_textures};
                ok = texture_store_acquire(textures, request, &material->textures[map]);
            }
        }
    }
    free(hashes);
    return ok;
}

static ModelVertex skin_vertex(const Model *model, const Affine *worlds, ModelVertex vertex) {
    Affine blended = model_skin_matrix(model, worlds, &vertex);
    mat3s linear = affine_linear(&blended);
    affine_apply(&blended, vertex.position, vertex.position);
    vec3_store(vertex.normal, glms_vec3_normalize(linear_solve(glms_mat3_transpose(linear), vec3_load(vertex.normal))));
    vec3_store(vertex.tangent, glms_vec3_normalize(glms_mat3_mulv(linear, vec3_load(vertex.tangent))));
    return vertex;
}

static Affine affine_inverse_of(const Affine *matrix) {
    mat3s linear = glms_mat3_inv(affine_linear(matrix));
    vec3s origin = glms_mat3_mulv(linear, affine_origin(matrix));
    Affine inverse;
    for (int i = 0; i < 12; i++) {
        inverse.rows[i / 4][i % 4] = i % 4 < 3 ? linear.raw[i % 4][i / 4] : -origin.raw[i / 4];
    }
    return inverse;
}

static const ModelBinding *first_binding_of(const Model *model, const ModelMesh *mesh) {
    const ModelVertex *vertex = mesh->vertices;
    int strongest = 0;
    for (int i = 1; i < 4; i++) {
        strongest = vertex->weights[i] > vertex->weights[strongest] ? i : strongest;
    }
    return &model->bindings[vertex->bindings[strongest]];
}

// The rest pose, in the frame of the vertices that the mesh's first binding moves. The caller frees it.
static Affine *anchored_rest_worlds(const Model *model, const ModelMesh *mesh) {
    Affine *worlds = model_rest_worlds(model);
    if (worlds) {
        const ModelBinding *anchor = first_binding_of(model, mesh);
        Affine placed = affine_multiply(&worlds[anchor->node], &anchor->offset), inverse = affine_inverse_of(&placed);
        for (uint32_t node = 0; node < model->node_count; node++) {
            worlds[node] = affine_multiply(&inverse, &worlds[node]);
        }
    }
    return worlds;
}

// Skins a mesh in that pose, so that it can be instanced like a rigid one. The caller frees the result.
static ModelVertex *skin_at_rest(const Model *model, const ModelMesh *mesh) {
    Affine *worlds = anchored_rest_worlds(model, mesh);
    ModelVertex *vertices = worlds ? NEW(ModelVertex, mesh->vertex_count) : NULL;
    for (uint32_t i = 0; vertices && i < mesh->vertex_count; i++) {
        vertices[i] = skin_vertex(model, worlds, mesh->vertices[i]);
    }
    free(worlds);
    return vertices;
}

static bool upload_mesh(GpuModel *gpu, const Model *model, const ModelMesh *mesh, GpuMesh *stored) {
    bool needs_skinning = mesh->is_skinned && !gpu->is_posed;
    ModelVertex *vertices = needs_skinning ? skin_at_rest(model, mesh) : mesh->vertices;
    if (!vertices) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        stored->bounds = with_point(stored->bounds, vertices[i].position);
        stored->has_tangents |= vertices[i].tangent[3] != 0;
    }
    gfx_buffer_write(gpu->geometry.vertices, stored->first_vertex * sizeof *vertices, vertices,
                     mesh->vertex_count * sizeof *vertices);
    gfx_buffer_write(gpu->geometry.indices, stored->first_index * sizeof *mesh->indices, mesh->indices,
                     mesh->index_count * sizeof *mesh->indices);
    if (needs_skinning) {
        free(vertices);
    }
    return true;
}

static bool upload_meshes(GpuModel *gpu, const Model *model) {
    gpu->meshes = NEW(GpuMesh, model->mesh_count);
    if (!gpu->meshes) {
        return false;
    }
    gpu->mesh_count = model->mesh_count;
    size_t vertex_count = 0, index_count = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        gpu->meshes[i] = (GpuMesh){index_count,        mesh->index_count,   (uint32_t)vertex_count,
                                   mesh->vertex_count, .bounds = NO_BOUNDS, .first_delta = NO_INDEX};
        vertex_count += mesh->is_copy ? 0 : mesh->vertex_count;
        index_count += mesh->is_copy ? 0 : mesh->index_count;
    }
    gpu->geometry = gfx_mesh_create(&VERTEX_LAYOUT, NULL, vertex_count, NULL, index_count);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        GpuMesh *stored = &gpu->meshes[i];
        if (!mesh->vertex_count || !mesh->index_count) {
            stored->index_count = 0;
            continue;
        }
        if (mesh->is_copy) {
            *stored = gpu->meshes[mesh->original];
        } else if (!upload_mesh(gpu, model, mesh, stored)) {
            return false;
        }
        stored->material = MIN(mesh->material, model->material_count);
        stored->anchor = mesh->is_skinned || gpu->is_posed ? *first_binding_of(model, mesh)
                                                           : (ModelBinding){mesh->node, mesh->offset};
    }
    return true;
}

static void measure_vertex(GpuModel *gpu, const Model *model, const ModelMesh *mesh, uint32_t index) {
    const ModelVertex *vertex = &mesh->vertices[index];
    for (int i = 0; i < 4; i++) {
        if (vertex->weights[i] == 0) {
            continue;
        }
        const Affine *offset = &model->bindings[vertex->bindings[i]].offset;
        float point[3];
        affine_apply(offset, vertex->position, point);
        gpu->binding_bounds[vertex->bindings[i]] = with_point(gpu->binding_bounds[vertex->bindings[i]], point);
        for (size_t morph = 0; morph < mesh->morph_count; morph++) {
            vec3s delta = vec3_load(mesh->deltas[morph * mesh->vertex_count + index].position);
            float *reach = &gpu->morph_reaches[mesh->first_morph + morph];
            *reach = fmaxf(*reach, glms_vec3_norm(glms_mat3_mulv(affine_linear(offset), delta)));
        }
    }
}

static bool measure_bindings(GpuModel *gpu, const Model *model) {
    gpu->binding_bounds = NEW(Bounds, model->binding_count);
    if (!gpu->binding_bounds) {
        return false;
    }
    for (uint32_t i = 0; i < model->binding_count; i++) {
        gpu->binding_bounds[i] = NO_BOUNDS;
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        for (uint32_t vertex = 0; vertex < model->meshes[i].vertex_count; vertex++) {
            measure_vertex(gpu, model, &model->meshes[i], vertex);
        }
    }
    return true;
}

// Gives a rigid model's deltas the skinning that its vertices had, and measures them.
static bool settle_deltas(GpuModel *gpu, const Model *model, const ModelMesh *mesh, vec4s *texels) {
    Affine *worlds = mesh->is_skinned ? anchored_rest_worlds(model, mesh) : NULL;
    if (mesh->is_skinned && !worlds) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Affine matrix = worlds ? model_skin_matrix(model, worlds, &mesh->vertices[i]) : AFFINE_IDENTITY;
        mat3s linear = affine_linear(&matrix), transposed = glms_mat3_transpose(linear);
        float length = glms_vec3_norm(linear_solve(transposed, vec3_load(mesh->vertices[i].normal)));
        for (size_t morph = 0; morph < mesh->morph_count; morph++) {
            vec4s *delta = &texels[2 * (morph * mesh->vertex_count + i)];
            delta[0] = glms_vec4(glms_mat3_mulv(linear, glms_vec3(delta[0])), 0);
            delta[1] =
                glms_vec4(glms_vec3_divs(linear_solve(transposed, glms_vec3(delta[1])), length > 0 ? length : 1), 0);
            float *reach = &gpu->morph_reaches[mesh->first_morph + morph];
            *reach = fmaxf(*reach, glms_vec4_norm(delta[0]));
        }
    }
    free(worlds);
    return true;
}

static bool upload_deltas(GpuModel *gpu, const Model *model) {
    ARRAY(vec4s) texels = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < model->mesh_count; i++) {
        const ModelMesh *mesh = &model->meshes[i];
        size_t count = (size_t)mesh->morph_count * mesh->vertex_count, end = texels.count + 2 * count;
        if (end > (size_t)gfx_limits().buffer_texels) {
            log_warning("the morph targets of \"%s\" are not drawn: they are too large for the graphics driver",
                        model->nodes[mesh->node].name);
        } else if (!ARRAY_RESERVE(texels, end)) {
            ok = false;
        } else if (count) {
            gpu->meshes[i].first_delta = texels.count;
            for (size_t j = 0; j < count; j++) {
                texels.items[texels.count++] = glms_vec4(vec3_load(mesh->deltas[j].position), 0);
                texels.items[texels.count++] = glms_vec4(vec3_load(mesh->deltas[j].normal), 0);
            }
            ok = gpu->is_posed || settle_deltas(gpu, model, mesh, &texels.items[gpu->meshes[i].first_delta]);
        }
    }
    if (texels.count) {
        gfx_buffer_upload(&gpu->deltas, GFX_STATIC, texels.items, texels.count * sizeof(vec4s));
    }
    free(texels.items);
    return ok;
}

bool gpu_model_upload(GpuModel *gpu, const Model *model, TextureStore *textures, bool has_fast_textures) {
    gpu->first_source = NO_INDEX;
    gpu->morph_reaches = NEW(float, model->morph_count);
    return gpu->morph_reaches && upload_materials(gpu, model, textures, has_fast_textures) &&
           upload_meshes(gpu, model) && upload_deltas(gpu, model) && (!gpu->is_posed || measure_bindings(gpu, model));
}

void gpu_model_destroy(GpuModel *gpu, TextureStore *textures) {
    for (uint32_t i = 0; i < gpu->material_count; i++) {
        for (ModelMap map = 0; map < MAP_COUNT; map++) {
            texture_store_release(textures, gpu->materials[i].textures[map]);
        }
    }
    gfx_mesh_destroy(gpu->geometry);
    gfx_buffer_destroy(gpu->deltas);
    free(gpu->meshes);
    free(gpu->materials);
    free(gpu->binding_bounds);
    free(gpu->morph_reaches);
}
