// The cache in a save: the tables as they are. Trees and lists of constraints are left out, since no result depends on
// how they were built.
#include "compute/buffer_bytes.h"
#include "physics/physics_internal.h"
#include "physics/saving.h"

extern const EmbeddedFile physics_kernels[];

// Raise it when the host's part of the cache changes. The kernels' part is covered by their source.
enum { HOST_LAYOUT = 1 };

// One list serves both ways, so that saving and loading cannot disagree.
typedef struct Transfer {
    Physics *physics;
    ByteWriter *writer; // NULL when loading
    ByteReader *reader;
} Transfer;

static void move_bytes(const Transfer *transfer, void *data, size_t size) {
    if (transfer->writer) {
        bytes_put(transfer->writer, data, size);
    } else {
        bytes_get(transfer->reader, data, size);
    }
}

#define MOVE_VALUE(transfer, value) move_bytes(transfer, &(value), sizeof(value))
#define MOVE_ARRAY(transfer, array, used)                                                                              \
    move_array(transfer, &(array).items, &(array).capacity, used, sizeof(__typeof__(*(array).items)))

// Returns how many items there were.
static uint32_t move_array(const Transfer *transfer, void *items_pointer, uint32_t *capacity, uint32_t count,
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
        move_bytes(transfer, items, count * item_size);
    }
    return count;
}

static void move_pool(const Transfer *transfer, IdPool *pool) {
    MOVE_VALUE(transfer, pool->highest);
    MOVE_VALUE(transfer, pool->ready);
    pool->returned.count = MOVE_ARRAY(transfer, pool->returned, pool->returned.count);
    if (transfer->reader && !transfer->reader->failed) {
        transfer->reader->failed = !id_pool_reserve(pool, 0);
    }
}

static void move_table(const Transfer *transfer, Table *table) {
    table->count = move_array(transfer, &table->rows, &table->capacity, table->count, table->row_size);
    for (uint32_t row = 0; transfer->reader && row < table->count; row++) {
        table_edit(table, row);
    }
}

static void move_buffer(const Transfer *transfer, Buffer *buffer, size_t count, size_t item_size) {
    if (transfer->writer) {
        buffer_save(transfer->physics->device, buffer, count * item_size, transfer->writer);
    } else {
        buffer_load(transfer->physics->device, buffer, transfer->reader);
    }
}

static void move_everything(const Transfer *transfer) {
    Physics *physics = transfer->physics;
    MOVE_VALUE(transfer, physics->next);
    MOVE_VALUE(transfer, physics->last);
    MOVE_VALUE(transfer, physics->joints.any_new);
    move_pool(transfer, &physics->body_ids);
    move_pool(transfer, &physics->shape_ids);
    move_pool(transfer, &physics->proxy_ids);
    move_pool(transfer, &physics->joints.ids);
    uint32_t bodies = id_pool_end(&physics->body_ids), proxies = id_pool_end(&physics->proxy_ids);
    MOVE_ARRAY(transfer, physics->bodies, bodies);
    MOVE_ARRAY(transfer, physics->proxies, proxies);
    physics->events.touches.count = MOVE_ARRAY(transfer, physics->events.touches, physics->events.touches.count);
    move_table(transfer, &physics->masses);
    move_table(transfer, &physics->shapes);

    move_buffer(transfer, &physics->body.poses, bodies, sizeof(Pose));
    move_buffer(transfer, &physics->body.motions, bodies, sizeof(Motion));
    move_buffer(transfer, &physics->body.loads, bodies, sizeof(Load));
    move_buffer(transfer, &physics->body.graph, bodies, sizeof(BodyNode));
    move_buffer(transfer, &physics->proxy.proxies, proxies, sizeof(Proxy));
    move_buffer(transfer, &physics->proxy.searched, proxies, sizeof(Proxy));
    move_buffer(transfer, &physics->proxy.moved, proxies, sizeof(uint32_t));
    move_buffer(transfer, &physics->pair.pairs, physics->next.pair_end, sizeof(Pair));
    move_buffer(transfer, &physics->pair.built_at, physics->next.pair_end, sizeof(Pose));
    move_buffer(transfer, &physics->pair.manifolds, physics->next.pair_end, MANIFOLD_SIZE(physics->dimensions));
    move_buffer(transfer, &physics->pair.free_slots, physics->next.free_count, sizeof(uint32_t));
    move_buffer(transfer, &physics->other.joints, id_pool_end(&physics->joints.ids), sizeof(Joint));
}

static uint64_t fingerprint(void) {
    const size_t layout[] = {HOST_LAYOUT, sizeof(BodyRecord), sizeof(ProxyRecord), sizeof(Touch)};
    return HASH_VALUE(kernels_fingerprint(physics_kernels), layout);
}

bool physics_save_cache(Physics *physics, ByteWriter *writer) {
    uint64_t mark = fingerprint();
    BYTES_PUT(writer, mark);
    move_everything(&(Transfer){physics, writer, NULL});
    return !writer->failed;
}

bool physics_load_cache(Physics *physics, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (mark != fingerprint()) {
        log_warning("this save is from another build of Keel: it plays on, but not bit for bit");
        return true;
    }
    move_everything(&(Transfer){physics, NULL, reader});
    Tick *next = &physics->next;
    next->constraint_room = 0;
    next->bodies_to_list = next->body_count;
    physics->trees[TREE_STATIC].is_full = physics->trees[TREE_MOVING].is_full = true;
    physics->mirror.is_current = false;
    // Bodies that wanted events may be gone, with their last contacts still to end.
    return bytes_ok(reader) && shapes_find_rows(physics) && (!next->reports || load_touch_program(physics)) &&
           (next->pair_end == 1 || storage_fit_pairs(physics, next->pair_end - 1)) && physics_apply_edits(physics);
}
