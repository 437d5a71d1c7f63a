// The cache part of a save: the raw tables. The BVHs and the constraint lists are left out, since no result depends on
// how they were built.
#include "compute/buffer_bytes.h"
#include "physics/cache_check.h"
#include "physics/saving.h"

// Raise it when the host's part of the cache changes. The kernels' part is covered by their source.
enum { HOST_LAYOUT = 4 };

enum { HELD_TABLES = sizeof(CachedTables) / sizeof(void *) };

// A device table that waits on the host until the whole cache has been checked.
typedef struct HeldTable {
    Buffer *buffer;
    char *rows;
    size_t first, size; // in bytes. The null row is not sent
} HeldTable;

// Saving and loading share one list of fields, in transfer_all, so that they cannot disagree.
typedef struct Transfer {
    Physics *physics;
    ByteWriter *writer; // NULL when loading
    ByteReader *reader;
    const Physics *old; // when loading
    bool omits_statics;
    uint32_t listed_count; // see list_saved_bodies
    bool holds_tables;     // it is loading a cache that must be checked
    CachedTables cached;
    HeldTable held[HELD_TABLES];
    uint32_t held_count;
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

// Returns the host's copy, if the table is held.
static void *transfer_rows(Transfer *transfer, Buffer *buffer, size_t count, size_t row_size, bool has_null_row) {
    if (!transfer->holds_tables) {
        transfer_buffer(transfer, buffer, count, row_size);
        return NULL;
    }
    ByteReader block = bytes_get_block(transfer->reader);
    // A table that has only its null row may not have been allocated.
    bool is_whole = block.left == count * row_size || (block.left == 0 && count == has_null_row);
    char *rows = is_whole ? allocate(count, row_size) : NULL;
    size_t first = has_null_row ? row_size : 0;
    transfer->reader->failed |= !rows;
    if (rows && block.left > first) {
        memcpy(rows + first, block.at + first, block.left - first);
    }
    transfer->held[transfer->held_count++] = (HeldTable){buffer, rows, first, count * row_size};
    return rows;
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

static void *transfer_body_buffer(Transfer *transfer, Buffer *table, size_t row_size) {
    Physics *physics = transfer->physics;
    if (!transfer->omits_statics) {
        return transfer_rows(transfer, table, physics_body_end(physics), row_size, true);
    }
    if (transfer->writer) {
        copy_body_rows(physics, table, row_size, transfer->listed_count, false);
    }
    transfer_buffer(transfer, &physics->other.saved_rows, transfer->listed_count, row_size);
    if (transfer->reader && !transfer->reader->failed) {
        copy_body_rows(physics, table, row_size, transfer->listed_count, true);
    }
    return NULL;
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
    events_settle(&physics->events);
    physics->events.touches.count = TRANSFER_ARRAY(transfer, physics->events.touches, physics->events.touches.count);
    if (transfer->omits_statics) {
        transfer_moving_bodies(transfer);
    } else {
        TRANSFER_ARRAY(transfer, physics->bodies, physics_body_end(physics));
        transfer_table(transfer, &physics->masses);
        transfer_table(transfer, &physics->shapes);
    }

    CachedTables *cached = &transfer->cached;
    PairBuffers *pair = &physics->pair;
    uint32_t pair_end = physics->next.pair_end;
    cached->poses = transfer_body_buffer(transfer, &physics->body.poses, sizeof(Pose));
    cached->motions = transfer_body_buffer(transfer, &physics->body.motions, sizeof(Motion));
    cached->rests = transfer_body_buffer(transfer, &physics->body.rests, sizeof(Rest));
    cached->loads = transfer_body_buffer(transfer, &physics->body.loads, sizeof(Load));
    cached->graph = transfer_body_buffer(transfer, &physics->body.graph, sizeof(BodyNode));
    cached->strains = transfer_body_buffer(transfer, &physics->body.strains, sizeof(BodyStrain));
    cached->pairs = transfer_rows(transfer, &pair->pairs, pair_end, sizeof(Pair), true);
    cached->built_at = transfer_rows(transfer, &pair->built_at, pair_end, sizeof(Pose), true);
    cached->manifolds = transfer_rows(transfer, &pair->manifolds, pair_end, MANIFOLD_SIZE(physics->dimensions), true);
    cached->free_slots = transfer_rows(transfer, &pair->free_slots, physics->next.free_count, sizeof(uint32_t), false);
    cached->joints =
        transfer_rows(transfer, &physics->other.joints, id_pool_end(&physics->joints.ids), sizeof(Joint), true);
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

static bool reserve_pools(Physics *physics) {
    return id_pool_reserve(&physics->body_ids, 0) && id_pool_reserve(&physics->shape_ids, 0) &&
           id_pool_reserve(&physics->proxy_ids, 0) && id_pool_reserve(&physics->joints.ids, 0);
}

static bool load_checked(Transfer *transfer) {
    Physics *physics = transfer->physics;
    BuiltTables built;
    bool ok = built_tables_copy(physics, &built);
    if (ok) {
        transfer_all(transfer);
    }
    ok = ok && bytes_ok(transfer->reader) && cache_check_bodies(physics, &built, &transfer->cached) &&
         proxy_cache_load(physics, transfer->old, transfer->reader) &&
         cache_check_pairs(physics, &built, &transfer->cached);
    for (const HeldTable *table = transfer->held; table < transfer->held + transfer->held_count; table++) {
        if (ok && table->size > table->first) {
            buffer_upload(physics->device, table->buffer, table->first, table->rows + table->first,
                          table->size - table->first);
        }
        free(table->rows);
    }
    built_tables_free(&built);
    return ok;
}

static bool load_checkpoint(Transfer *transfer) {
    transfer_all(transfer);
    return bytes_ok(transfer->reader) && relink_shape_geometry(transfer->physics) &&
           proxy_cache_load(transfer->physics, transfer->old, transfer->reader);
}

bool physics_load_cache(Physics *physics, const Physics *old, bool is_checkpoint, ByteReader *reader) {
    uint64_t saved_fingerprint;
    BYTES_GET(reader, saved_fingerprint);
    if (saved_fingerprint != fingerprint()) {
        log_warning("this save is from another build of Keel: it plays on, but not bit for bit");
        return true;
    }
    Transfer transfer = {physics, NULL, reader, old, physics->lacks_statics, .holds_tables = !is_checkpoint};
    if (!(is_checkpoint ? load_checkpoint : load_checked)(&transfer) || !reserve_pools(physics)) {
        return false;
    }
    Tick *next = &physics->next;
    next->constraint_room = 0;
    next->bodies_to_list = next->body_count = physics->moving.count;
    physics->era++;
    physics_forget_states(physics);
    // The bodies that wanted events may have been removed, with their end events still to come.
    return (!next->reports || load_event_program(physics)) &&
           (next->pair_end == 1 || storage_fit_pairs(physics, next->pair_end - 1)) && physics_apply_edits(physics);
}

void physics_take_over(Physics *physics, Physics *old) {
    if (physics->awaits_cache) {
        shape_store_take_over(physics->store, old->store);
        proxy_cache_place(physics, old);
        mid_phase_relink(physics);
        relink_sensors(physics);
        physics->awaits_cache = false;
    }
}
