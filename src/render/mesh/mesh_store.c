#include "render/mesh/mesh_store.h"

// A shape that is out of sight is still found on each frame, so this only spares one that comes and goes.
enum { IDLE_FRAMES = 30 };

static const GfxLayout VERTEX_LAYOUT = {.stride = sizeof(ShapeVertex),
                                        .attributes = {{3, GFX_FLOAT, offsetof(ShapeVertex, corner)},
                                                       {3, GFX_FLOAT, offsetof(ShapeVertex, normal)},
                                                       {3, GFX_FLOAT, offsetof(ShapeVertex, bulge)}}};
static const GfxLayout INSTANCE_LAYOUT = {
    .stride = sizeof(ShapeInstance),
    .attributes = {{4, GFX_FLOAT, offsetof(ShapeInstance, position)}, // and the radius
                   {4, GFX_FLOAT, offsetof(ShapeInstance, rotation)},
                   {3, GFX_FLOAT, offsetof(ShapeInstance, half_size)},
                   {4, GFX_UNORM8, offsetof(ShapeInstance, color)}},
    .first_location = 3};

// Takes ownership of the builder's memory.
static bool add_mesh(MeshStore *store, const MeshBuilder *builder, uint64_t key) {
    bool ok = !builder->has_failed && ARRAY_RESERVE(store->meshes, store->meshes.count + 1);
    if (ok) {
        GfxMesh gpu = gfx_mesh_create(&VERTEX_LAYOUT, builder->vertices.items, builder->vertices.count,
                                      builder->indices.items, builder->indices.count);
        store->meshes.items[store->meshes.count++] =
            (StoredMesh){gpu, builder->indices.count, builder->outline.count, builder->outline.items, store->frame,
                         key, store->frame - 1};
    } else {
        free(builder->outline.items);
    }
    free(builder->vertices.items);
    free(builder->indices.items);
    return ok;
}

static void free_mesh(StoredMesh mesh) {
    gfx_mesh_destroy(mesh.gpu);
    free(mesh.outline);
}

bool mesh_store_init(MeshStore *store) {
    bool ok = true;
    for (UnitMesh kind = 0; ok && kind < MESH_COUNT; kind++) {
        MeshBuilder builder = {0};
        mesh_build_unit(&builder, kind);
        ok = add_mesh(store, &builder, 0);
    }
    return ok;
}

void mesh_store_free(MeshStore *store) {
    for (uint32_t i = 0; i < store->meshes.count; i++) {
        free_mesh(store->meshes.items[i]);
    }
    free(store->meshes.items);
    free(store->by_key.items);
}

static void sweep(MeshStore *store, bool keeps_only_held) {
    uint32_t kept = MESH_COUNT;
    for (uint32_t i = MESH_COUNT; i < store->meshes.count; i++) {
        StoredMesh mesh = store->meshes.items[i];
        if (keeps_only_held ? mesh.held_frame == store->frame : store->frame - mesh.last_frame <= IDLE_FRAMES) {
            store->meshes.items[kept++] = mesh;
        } else {
            free_mesh(mesh);
        }
    }
    if (kept < store->meshes.count) {
        store->meshes.count = kept;
        store->by_key.count = 0;
        for (uint32_t i = MESH_COUNT; i < kept; i++) {
            store->by_key.items[store->by_key.count++] = (KeyMapEntry){store->meshes.items[i].key, i};
        }
        key_map_sort(&store->by_key);
    }
}

void mesh_store_forget(MeshStore *store) {
    sweep(store, true);
}

void mesh_store_begin_frame(MeshStore *store) {
    store->frame++;
    sweep(store, false);
}

bool mesh_store_find(MeshStore *store, const SnapshotShape *shape, bool is_flat, uint32_t *mesh) {
    const KeyMapEntry *known = key_map_find(&store->by_key, shape->surface_key);
    *mesh = known ? known->index : store->meshes.count;
    if (known) {
        store->meshes.items[*mesh].last_frame = store->frame;
        return true;
    }
    if (!ARRAY_RESERVE(store->by_key, store->by_key.count + 1)) {
        return false;
    }
    MeshBuilder builder = {0};
    if (is_flat) {
        (shape->kind == DRAW_HULL ? mesh_build_polygon : mesh_build_chain)(&builder, shape->surface);
    } else {
        mesh_build_solid(&builder, shape->surface, shape->kind == DRAW_HULL);
    }
    return add_mesh(store, &builder, shape->surface_key) && key_map_add(&store->by_key, shape->surface_key, *mesh);
}

uint32_t mesh_store_index(const MeshStore *store, uint64_t key) {
    const KeyMapEntry *known = key_map_find(&store->by_key, key);
    return known ? known->index : MESH_BOX;
}

void mesh_store_hold(MeshStore *store, uint64_t key) {
    StoredMesh *mesh = &store->meshes.items[mesh_store_index(store, key)];
    mesh->last_frame = mesh->held_frame = store->frame;
}

void mesh_store_draw(const MeshStore *store, uint32_t mesh, GfxBuffer instances, uint32_t first, uint32_t count) {
    gfx_bind_mesh(store->meshes.items[mesh].gpu);
    gfx_bind_instances(&INSTANCE_LAYOUT, instances, first);
    gfx_draw_mesh(0, store->meshes.items[mesh].index_count, 0, count);
}
