// Skin weights, generated normals and vertex welding.
#include "asset/import/mesh.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/vector.h"

// Positions this close, as a fraction of the diagonal of the mesh's AABB, share a generated normal.
static const float POSITION_TOLERANCE = 1e-4F;

enum { BINDING_SLOTS = 2 * MAX_BINDINGS };

// `slots` is a hash table of indices into `items`, plus one, with linear probing. Returns the slot of the item that has
// the key's bits, or else the empty slot for it.
static uint32_t *find_slot(uint32_t *slots, size_t slot_count, const void *items, const void *key, size_t size) {
    size_t slot = hash_checksum(key, size) % slot_count;
    while (slots[slot] && memcmp((const char *)items + (slots[slot] - 1) * size, key, size) != 0) {
        slot = (slot + 1) % slot_count;
    }
    return &slots[slot];
}

bool import_allocate_meshes(Import *import, size_t count) {
    import->model->meshes = NEW(ModelMesh, count);
    import->model->bindings = NEW(ModelBinding, MAX_BINDINGS);
    import->binding_slots = NEW(uint32_t, BINDING_SLOTS);
    return import->model->meshes && import->model->bindings && import->binding_slots;
}

bool import_intern_binding(Import *import, ModelBinding binding, uint16_t *index) {
    Model *model = import->model;
    uint32_t *slot = find_slot(import->binding_slots, BINDING_SLOTS, model->bindings, &binding, sizeof binding);
    if (!*slot) {
        if (model->binding_count == MAX_BINDINGS) {
            return FAIL("the model has more than the limit of %d bind matrices", MAX_BINDINGS);
        }
        model->bindings[model->binding_count++] = binding;
        *slot = model->binding_count;
    }
    *index = (uint16_t)(*slot - 1);
    return true;
}

uint8_t color_byte(float value) {
    return (uint8_t)lroundf(fminf(fmaxf(value, 0), 1) * UINT8_MAX);
}

void vertex_add_weight(ModelVertex *vertex, uint16_t binding, float weight) {
    for (int slot = 3; slot >= 0 && weight > vertex->weights[slot]; slot--) {
        if (slot < 3) {
            vertex->weights[slot + 1] = vertex->weights[slot];
            vertex->bindings[slot + 1] = vertex->bindings[slot];
        }
        vertex->weights[slot] = weight;
        vertex->bindings[slot] = binding;
    }
}

// For each item, the index of the first with the same bits. The caller frees the result.
static uint32_t *find_first_equals(const void *items, uint32_t count, size_t size) {
    size_t slot_count = 2 * (size_t)count + 1;
    uint32_t *slots = NEW(uint32_t, slot_count);
    uint32_t *firsts = slots ? NEW(uint32_t, count) : NULL;
    for (uint32_t i = 0; firsts && i < count; i++) {
        uint32_t *slot = find_slot(slots, slot_count, items, (const char *)items + i * size, size);
        *slot = *slot ? *slot : i + 1;
        firsts[i] = *slot - 1;
    }
    free(slots);
    return firsts;
}

// For each vertex, the first at the same position, to within a cell of a fine grid.
static uint32_t *group_by_position(const ModelMesh *mesh) {
    vec3s low = glms_vec3_fill(INFINITY), high = glms_vec3_fill(-INFINITY);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        low = glms_vec3_minv(low, vec3_load(mesh->vertices[i].position));
        high = glms_vec3_maxv(high, vec3_load(mesh->vertices[i].position));
    }
    float cell_size = POSITION_TOLERANCE * glms_vec3_distance(low, high);
    float *cells = NEW(float, 3 * (size_t)mesh->vertex_count);
    for (size_t i = 0; cells && i < 3 * (size_t)mesh->vertex_count; i++) {
        cells[i] = floorf(mesh->vertices[i / 3].position[i % 3] / cell_size + 0.5F);
    }
    uint32_t *firsts = cells ? find_first_equals(cells, mesh->vertex_count, 3 * sizeof *cells) : NULL;
    free(cells);
    return firsts;
}

void mesh_set_face_normals(ModelMesh *mesh) {
    ModelVertex *vertices = mesh->vertices;
    for (const uint32_t *corners = mesh->indices; corners < mesh->indices + mesh->index_count; corners += 3) {
        vec3s origin = vec3_load(vertices[corners[0]].position);
        vec3s normal = glms_vec3_crossn(glms_vec3_sub(vec3_load(vertices[corners[1]].position), origin),
                                        glms_vec3_sub(vec3_load(vertices[corners[2]].position), origin));
        for (int i = 0; i < 3; i++) {
            vec3_store(vertices[corners[i]].normal, glms_vec3_adds(normal, 0)); // -0 would not weld with 0
        }
    }
}

// As in Assimp, the normals at one position are summed.
bool mesh_generate_normals(ModelMesh *mesh) {
    ModelVertex *vertices = mesh->vertices;
    mesh_set_face_normals(mesh);
    uint32_t *firsts = group_by_position(mesh);
    if (!firsts) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (firsts[i] != i) {
            glm_vec3_add(vertices[firsts[i]].normal, vertices[i].normal, vertices[firsts[i]].normal);
        }
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        glm_vec3_copy(vertices[firsts[i]].normal, vertices[i].normal);
    }
    free(firsts);
    return true;
}

static void normalise_vertex(ModelVertex *vertex) {
    vec3s normal = vec3_load(vertex->normal); // a degenerate triangle's is zero or NaN
    vec3_store(vertex->normal, isnormal(glms_vec3_norm(normal)) ? glms_vec3_normalize(normal) : (vec3s){{0, 1, 0}});
    for (int i = 0; i < 2; i++) {
        vertex->uv[i] = isfinite(vertex->uv[i]) ? vertex->uv[i] : 0;
        vertex->uv2[i] = isfinite(vertex->uv2[i]) ? vertex->uv2[i] : 0;
    }
    vec3s tangent = vec3_load(vertex->tangent);
    bool has_tangent = isnormal(glms_vec3_norm(tangent));
    vec3_store(vertex->tangent, has_tangent ? glms_vec3_normalize(tangent) : (vec3s){0});
    vertex->tangent[3] = !has_tangent ? 0.0F : vertex->tangent[3] < 0 ? -1.0F : 1.0F;
    float sum = vertex->weights[0] + vertex->weights[1] + vertex->weights[2] + vertex->weights[3];
    for (int slot = 0; slot < 4; slot++) {
        vertex->weights[slot] /= sum;
        vertex->bindings[slot] = vertex->bindings[vertex->weights[slot] > 0 ? slot : 0];
    }
}

// The lips of a closed mouth are equal vertices that a morph moves apart.
static uint32_t *find_equal_vertices(const ModelMesh *mesh) {
    if (mesh->morph_count == 0) {
        return find_first_equals(mesh->vertices, mesh->vertex_count, sizeof *mesh->vertices);
    }
    uint64_t *hashes = NEW(uint64_t, mesh->vertex_count);
    for (size_t i = 0; hashes && i < mesh->vertex_count; i++) {
        hashes[i] = hash_checksum((const char *)&mesh->vertices[i], sizeof *mesh->vertices);
        for (size_t morph = 0; morph < mesh->morph_count; morph++) {
            hashes[i] = HASH_VALUE(hashes[i], mesh->deltas[morph * mesh->vertex_count + i]);
        }
    }
    uint32_t *firsts = hashes ? find_first_equals(hashes, mesh->vertex_count, sizeof *hashes) : NULL;
    free(hashes);
    return firsts;
}

// A face's teeth or hair often carry its targets, and are not moved by them.
static void drop_idle_morphs(ModelMesh *mesh) {
    for (size_t i = 0; i < (size_t)mesh->morph_count * mesh->vertex_count * 3; i++) {
        if (mesh->deltas[i / 3].position[i % 3] != 0 || mesh->deltas[i / 3].normal[i % 3] != 0) {
            return;
        }
    }
    free(mesh->deltas);
    mesh->deltas = NULL;
    mesh->first_morph = mesh->morph_count = 0;
}

// FBX and COLLADA have a vertex per corner. Unlike Assimp's JoinIdenticalVertices, this also compares weights.
static bool weld(ModelMesh *mesh) {
    uint32_t *remap = find_equal_vertices(mesh), kept = 0;
    bool ok = remap != NULL;
    for (size_t i = 0, out = 0; ok && i < (size_t)mesh->morph_count * mesh->vertex_count; i++) {
        if (remap[i % mesh->vertex_count] == i % mesh->vertex_count) {
            mesh->deltas[out++] = mesh->deltas[i];
        }
    }
    for (uint32_t i = 0; ok && i < mesh->vertex_count; i++) {
        mesh->vertices[kept] = mesh->vertices[i];
        remap[i] = remap[i] == i ? kept++ : remap[remap[i]];
    }
    for (uint32_t i = 0; ok && i < mesh->index_count; i++) {
        ok = mesh->indices[i] < mesh->vertex_count || FAIL("triangle %u has a vertex that does not exist", i / 3);
        mesh->indices[i] = ok ? remap[mesh->indices[i]] : 0;
    }
    mesh->vertex_count = kept;
    free(remap);
    return ok;
}

bool mesh_finish(Import *import, ModelMesh *mesh, Affine offset) {
    uint16_t rigid = 0;
    bool has_rigid = false;
    mesh->offset = offset;
    for (ModelVertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        if (vertex->weights[0] == 0) {
            if (!has_rigid && !import_intern_binding(import, (ModelBinding){mesh->node, offset}, &rigid)) {
                return false;
            }
            has_rigid = true;
            vertex_add_weight(vertex, rigid, 1);
        }
        normalise_vertex(vertex);
    }
    drop_idle_morphs(mesh);
    return weld(mesh);
}

ModelMesh mesh_instance(const Model *model, uint32_t original, uint32_t node, Affine offset) {
    ModelMesh copy = model->meshes[original];
    copy.is_copy = true;
    copy.original = original;
    copy.node = node;
    copy.offset = offset;
    return copy;
}

void mesh_apply_morph(ModelMesh *mesh, uint32_t target, float weight) {
    for (size_t i = 0; weight != 0 && i < mesh->vertex_count; i++) {
        ModelMorphDelta *delta = &mesh->deltas[(size_t)target * mesh->vertex_count + i];
        glm_vec3_muladds(delta->position, weight, mesh->vertices[i].position);
        glm_vec3_muladds(delta->normal, weight, mesh->vertices[i].normal);
    }
}
