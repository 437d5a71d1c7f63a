#include "render/mesh/mesh_store.h"

#include "gfx/shader.h"
#include "render/appearance.h"

#include <string.h>

typedef struct StoredMesh {
    GLuint array, vertices, indices;
    uint32_t index_count, edge_count;
    Edge *outline;
} StoredMesh;

typedef struct KnownSurface {
    uint64_t key;
    uint32_t mesh;
} KnownSurface;

struct MeshStore {
    ARRAY(StoredMesh) meshes;
    ARRAY(KnownSurface) known; // by key
};

static void upload(StoredMesh *mesh, const MeshBuilder *builder) {
    static const Layout layout = {.stride = sizeof(ShapeVertex),
                                  .attributes = {{3, GL_FLOAT, offsetof(ShapeVertex, corner)},
                                                 {3, GL_FLOAT, offsetof(ShapeVertex, normal)},
                                                 {3, GL_FLOAT, offsetof(ShapeVertex, bulge)}}};
    glGenVertexArrays(1, &mesh->array);
    glGenBuffers(1, &mesh->vertices);
    glGenBuffers(1, &mesh->indices);
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->vertices);
    glBufferData(GL_ARRAY_BUFFER, builder->vertices.count * (GLsizeiptr)sizeof(ShapeVertex), builder->vertices.items,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, builder->indices.count * (GLsizeiptr)sizeof(uint32_t), builder->indices.items,
                 GL_STATIC_DRAW);
    layout_apply(&layout, 0);
}

// Takes the builder's memory.
static bool add_mesh(MeshStore *store, const MeshBuilder *builder) {
    bool ok = !builder->has_failed && ARRAY_RESERVE(store->meshes, store->meshes.count + 1);
    if (ok) {
        StoredMesh *mesh = &store->meshes.items[store->meshes.count++];
        *mesh = (StoredMesh){.index_count = builder->indices.count,
                             .edge_count = builder->outline.count,
                             .outline = builder->outline.items};
        upload(mesh, builder);
    } else {
        free(builder->outline.items);
    }
    free(builder->vertices.items);
    free(builder->indices.items);
    return ok;
}

static void keep_first(MeshStore *store, uint32_t count) {
    while (store->meshes.count > count) {
        StoredMesh *mesh = &store->meshes.items[--store->meshes.count];
        glDeleteVertexArrays(1, &mesh->array);
        glDeleteBuffers(1, &mesh->vertices);
        glDeleteBuffers(1, &mesh->indices);
        free(mesh->outline);
    }
    store->known.count = 0;
}

MeshStore *mesh_store_create(void) {
    MeshStore *store = NEW(MeshStore, 1);
    for (UnitMesh kind = 0; store && kind < MESH_COUNT; kind++) {
        MeshBuilder builder = {0};
        mesh_build_unit(&builder, kind);
        if (!add_mesh(store, &builder)) {
            mesh_store_destroy(store);
            return NULL;
        }
    }
    return store;
}

void mesh_store_destroy(MeshStore *store) {
    if (store) {
        keep_first(store, 0);
        free(store->meshes.items);
        free(store->known.items);
        free(store);
    }
}

void mesh_store_forget(MeshStore *store) {
    keep_first(store, MESH_COUNT);
}

static bool add_surface(MeshStore *store, const SnapshotShape *shape, bool is_flat) {
    MeshBuilder builder = {0};
    if (is_flat) {
        (shape->kind == DRAW_HULL ? mesh_build_polygon : mesh_build_chain)(&builder, shape->surface);
    } else {
        mesh_build_solid(&builder, shape->surface, shape->kind == DRAW_HULL);
    }
    return add_mesh(store, &builder);
}

bool mesh_store_find(MeshStore *store, const SnapshotShape *shape, bool is_flat, uint32_t *mesh) {
    uint32_t low = 0, count = store->known.count;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (store->known.items[middle].key < shape->surface_key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == count || store->known.items[low].key != shape->surface_key) {
        if (!ARRAY_RESERVE(store->known, count + 1) || !add_surface(store, shape, is_flat)) {
            return false;
        }
        KnownSurface *place = store->known.items + low;
        memmove(place + 1, place, (store->known.count++ - low) * sizeof *place);
        *place = (KnownSurface){shape->surface_key, store->meshes.count - 1};
    }
    *mesh = store->known.items[low].mesh;
    return true;
}

const Edge *mesh_store_outline(const MeshStore *store, uint32_t mesh, uint32_t *count) {
    *count = store->meshes.items[mesh].edge_count;
    return store->meshes.items[mesh].outline;
}

void mesh_store_draw(const MeshStore *store, uint32_t mesh, uint32_t first, uint32_t count) {
    static const Layout layout = {.first_location = 3,
                                  .divisor = 1,
                                  .stride = sizeof(Instance),
                                  .attributes = {{4, GL_FLOAT, offsetof(Instance, position)},
                                                 {4, GL_FLOAT, offsetof(Instance, rotation)},
                                                 {3, GL_FLOAT, offsetof(Instance, half_size)},
                                                 {4, GL_UNSIGNED_BYTE, offsetof(Instance, color)}}};
    const StoredMesh *stored = &store->meshes.items[mesh];
    glBindVertexArray(stored->array);
    layout_apply(&layout, first);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)stored->index_count, GL_UNSIGNED_INT, NULL, (GLsizei)count);
}
