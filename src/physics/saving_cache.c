// The cache part of a save: the raw tables. The BVHs and the constraint lists are left out, since no result depends on
// how they were built.
#include "compute/buffer_bytes.h"
#include "physics/physics_internal.h"
#include "physics/saving.h"

// Raise it when the host's part of the cache changes. The kernels' part is covered by their source.
enum { HOST_LAYOUT = 4 };

// Saving and loading share one list of fields, in transfer_all, so that they cannot disagree.
typedef struct Transfer {
    Physics *physics;
    ByteWriter *writer; // NULL when loading
    ByteReader *reader;
    const Physics *old; // when loading
    bool omits_statics;
    uint32_t listed_count; // see list_saved_bodies
} Transfer;

static void transfer_bytes(const Transfer *transfer, void *data, size_t size) {
    if (transfer->writer) {
        bytes_put(transfer->writer, data, size);
    } else {
        bytes_get(transfer->reader, data, size);
    }
}

#define TRANSFER_VALUE(transfer, value) transfer_bytes(transfer, &(value), sizeof(value))
#define TRANSFER_ARRAY(transfer, array, used)                                                                          \
    transfer_array(transfer, &(array).items, &(array).capacity, used, sizeof(__typeof__(*(array).items)))

// Returns how many items there were.
static uint32_t transfer_array(const Transfer *transfer, void *items_pointer, uint32_t *capacity, uint32_t count,
                               size_t item_size) {
    if (transfer->writer) {
        count = MIN(count, *capacity);
        BYTES_PUT(transfer->writer, count);
    } else {
        count = bytes_get_count(transfer->reader, item_size);
        transfer->reader->failed |= !array_reserve(items_pointer, capacity, count, item_size);
        count = transfer->reader->failed ? 0 : count;
    }
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    if (count) {
        transfer_bytes(transfer, items, count * item_size);
    }
    return count;
}

static void transfer_pool(const Transfer *transfer, IdPool *pool) {
    TRANSFER_VALUE(transfer, pool->highest);
    TRANSFER_VALUE(transfer, pool->ready);
    pool->returned.count = TRANSFER_ARRAY(transfer, pool->returned, pool->returned.count);
    if (transfer->reader && !transfer->reader->failed) {
        transfer->reader->failed = !id_pool_reserve(pool, 0);
    }
}

static void transfer_table(const Transfer *transfer, Table *table) {
    table->count = transfer_array(transfer, &table->rows, &table->capacity, table->count, table->row_size);
    for (uint32_t row = 0; transfer->reader && row < table->count; row++) {
        table_edit(table, row);
    }
}

static void transfer_buffer(const Transfer *transfer, Buffer *buffer, size_t count, size_t item_size) {
    if (transfer->writer) {
        buffer_save(transfer->physics->device, buffer, count * item_size, transfer->writer);
    } else {
        buffer_load(transfer->physics->device, buffer, transfer->reader);
    }
}

bool list_saved_bodies(Physics *physics, uint32_t *count) {
    if (!moving_bodies_update(physics)) {
        return false;
    }
    const IdPool *ids = &physics->body_ids;
    Buffer *list = &physics->other.saved_bodies;
    size_t moving_size = physics->moving.count * sizeof(uint32_t);
    uint32_t removed = ids->returned.count - MIN(ids->ready, ids->returned.count);
    buffer_upload(physics->device, list, 0, physics->moving.list.items, moving_size);
    if (removed) {
        buffer_upload(physics->device, list, moving_size, ids->returned.items + ids->ready, removed * sizeof(uint32_t));
    }
    *count = physics->moving.count + removed;
    return true;
}

void copy_body_rows(Physics *physics, const Buffer *table, size_t row_size, uint32_t count, bool restores) {
    buffer_reserve(physics->device, &physics->other.saved_rows, count * row_size);
    LAUNCH(physics->program, "copy_body_rows", count, count, restores,
           NAMED(row_words, (uint32_t)(row_size / sizeof(uint32_t))), &physics->other.saved_bodies, table,
           &physics->other.saved_rows);
}

static void transfer_body_buffer(const Transfer *transfer, Buffer *table, size_t row_size) {
    Physics *physics = transfer->physics;
    if (!transfer->omits_statics) {
        transfer_buffer(transfer, table, physics_body_end(physics), row_size);
        return;
    }
    if (transfer->writer) {
        copy_body_rows(physics, table, row_size, transfer->listed_count, false);
    }
    transfer_buffer(transfer, &physics->other.saved_rows, transfer->listed_count, row_size);
    if (transfer->reader && !transfer->reader->failed) {
        copy_body_rows(physics, table, row_size, transfer->listed_count, true);
    }
}

// Gives the static bodies' shapes the indices and rows that they have in the old world, and clears the others.
static bool copy_static_shapes(Physics *physics, const Physics *old) {
    if (!table_grow(&physics->shapes, MAX(id_pool_end(&physics->shape_ids), old->shapes.count))) {
        return false;
    }
    for (uint32_t index = 0; index < physics->shapes.count; index++) {
        const Shape *kept = shape_at(old, index < old->shapes.count ? index : 0);
        bool is_static =
            kept->body && kept->body < physics_body_end(physics) && physics_body_type(old, kept->body) == KEEL_STATIC;
        *(Shape *)table_edit(&physics->shapes, index) = is_static ? *kept : (Shape){0};
        if (is_static) {
            *(Mass *)table_edit(&physics->masses, kept->body) = *(const Mass *)table_row(&old->masses, kept->body);
        }
    }
    return true;
}

static void transfer_row(const Transfer *transfer, Table *table, uint32_t row) {
    if (transfer->writer) {
        bytes_put(transfer->writer, table_row(table, row), table->row_size);
    } else if (row < table->count) {
        bytes_get(transfer->reader, table_edit(table, row), table->row_size);
    } else {
        transfer->reader->failed = true;
    }
}

static void transfer_moving_bodies(Transfer *transfer) {
    Physics *physics = transfer->physics;
    bool *failed = transfer->writer ? &transfer->writer->failed : &transfer->reader->failed;
    *failed = *failed || !list_saved_bodies(physics, &transfer->listed_count) ||
              (transfer->reader && !copy_static_shapes(physics, transfer->old));
    for (uint32_t i = 1; i < physics->moving.count && !*failed; i++) {
        uint32_t body = physics->moving.list.items[i];
        TRANSFER_VALUE(transfer, physics->bodies.items[body]);
        transfer_row(transfer, &physics->masses, body);
        for (uint32_t shape = first_shape_of(physics, body); shape && !*failed;) {
            transfer_row(transfer, &physics->shapes, shape);
            shape = *failed ? 0 : shape_at(physics, shape)->next;
        }
    }
}

static void transfer_all(Transfer *transfer) {
    Physics *physics = transfer->physics;
    TRANSFER_VALUE(transfer, physics->next);
    TRANSFER_VALUE(transfer, physics->last);
    TRANSFER_VALUE(transfer, physics->joints.any_new);
    transfer_pool(transfer, &physics->body_ids);
    transfer_pool(transfer, &physics->shape_ids);
    transfer_pool(transfer, &physics->proxy_ids);
    transfer_pool(transfer, &physics->joints.ids);
    physics->events.touches.count = TRANSFER_ARRAY(transfer, physics->events.touches, physics->events.touches.count);
    if (transfer->omits_statics) {
        transfer_moving_bodies(transfer);
    } else {
        TRANSFER_ARRAY(transfer, physics->bodies, physics_body_end(physics));
        transfer_table(transfer, &physics->masses);
        transfer_table(transfer, &physics->shapes);
    }

    transfer_body_buffer(transfer, &physics->body.poses, sizeof(Pose));
    transfer_body_buffer(transfer, &physics->body.motions, sizeof(Motion));
    transfer_body_buffer(transfer, &physics->body.rests, sizeof(Rest));
    transfer_body_buffer(transfer, &physics->body.loads, sizeof(Load));
    transfer_body_buffer(transfer, &physics->body.graph, sizeof(BodyNode));
    transfer_body_buffer(transfer, &physics->body.strains, sizeof(BodyStrain));
    transfer_buffer(transfer, &physics->pair.pairs, physics->next.pair_end, sizeof(Pair));
    transfer_buffer(transfer, &physics->pair.built_at, physics->next.pair_end, sizeof(Pose));
    transfer_buffer(transfer, &physics->pair.manifolds, physics->next.pair_end, MANIFOLD_SIZE(physics->dimensions));
    transfer_buffer(transfer, &physics->pair.free_slots, physics->next.free_count, sizeof(uint32_t));
    transfer_buffer(transfer, &physics->other.joints, id_pool_end(&physics->joints.ids), sizeof(Joint));
}

static uint64_t fingerprint(void) {
    const size_t layout[] = {HOST_LAYOUT, sizeof(BodyRecord), sizeof(TouchingPair)};
    // Hashing the kernels takes longer than saving a small world.
    static _Atomic uint64_t known;
    if (!known) {
        known = HASH_VALUE(kernels_fingerprint(physics_kernels), layout);
    }
    return known;
}

bool physics_save_cache(Physics *physics, ByteWriter *writer) {
    uint64_t saved_fingerprint = fingerprint();
    BYTES_PUT(writer, saved_fingerprint);
    transfer_all(&(Transfer){physics, writer, .omits_statics = writer->omits_statics});
    proxy_cache_save(physics, writer);
    return !writer->failed;
}

bool physics_can_load_cache(ByteReader cache) {
    uint64_t saved_fingerprint;
    BYTES_GET(&cache, saved_fingerprint);
    return saved_fingerprint == fingerprint();
}

bool physics_load_cache(Physics *physics, const Physics *old, ByteReader *reader) {
    uint64_t saved_fingerprint;
    BYTES_GET(reader, saved_fingerprint);
    if (saved_fingerprint != fingerprint()) {
        log_warning("this save is from another build of Keel: it plays on, but not bit for bit");
        return true;
    }
    transfer_all(&(Transfer){physics, NULL, reader, old, .omits_statics = physics->lacks_statics});
    Tick *next = &physics->next;
    next->constraint_room = 0;
    next->bodies_to_list = next->body_count = physics->moving.count;
    physics_forget_states(physics);
    // The bodies that wanted events may have been removed, with their end events still to come.
    return bytes_ok(reader) && relink_shape_geometry(physics) && proxy_cache_load(physics, old, reader) &&
           (!next->reports || load_event_program(physics)) &&
           (next->pair_end == 1 || storage_fit_pairs(physics, next->pair_end - 1)) && physics_apply_edits(physics);
}

void physics_take_over(Physics *physics, Physics *old) {
    if (physics->awaits_cache) {
        shape_store_take_over(physics->store, old->store);
        proxy_cache_place(physics, old);
        mid_phase_relink(physics);
        physics->awaits_cache = false;
    }
}
