// Tracks what uses each geometry, and evicts to the archive what nothing does, beyond a budget for the most recent.
// A result never depends on what is resident, since an evicted geometry comes back bit for bit.
#include "physics/shape/shape_store_internal.h"

#include <math.h>

// Bytes of geometry that nothing uses. A shape that has never been used was probably made for later, so it gets more.
// Streaming adds nothing to what was made in setup, so that has room for a whole level.
static const size_t spare_budgets[] = {
    [GEOMETRY_NEW] = 16 << 20, [GEOMETRY_USED] = 256 << 10, [GEOMETRY_SETUP] = 256 << 20};
// Besides, the latest few of each size stay, so that a stream of debris or terrain displaces only its own like.
// A size class is a power of two.
enum { SPARES_PER_SIZE = 4, SIZE_CLASSES = 64, SIZED_SPARE_BUDGET = 32 << 20 };
// A sweep visits every geometry, so it waits until this much, and a share of what it last kept, may be garbage.
enum { LEAST_SWEPT_BYTES = 64 << 10, SWEPT_SHARE = 16 };

static GeometryUse *use_of(const ShapeStore *store, const keel_shape *shape) {
    return shape_def_is_stored(shape) ? geometry_cache_use(&store->cache, shape->geometry) : NULL;
}

void shape_store_note_use(ShapeStore *store, GeometryUse *use) {
    use->last_used = ++store->clock;
    use->state = use->state == GEOMETRY_NEW ? GEOMETRY_USED : use->state;
}

static void note_garbage(ShapeStore *store, const GeometryUse *use) {
    store->unswept_bytes += store->cache.list.items[use - store->cache.uses.items]->size;
}

void shape_store_touch(ShapeStore *store, const keel_shape *shape) {
    GeometryUse *use = use_of(store, shape);
    if (use) {
        shape_store_note_use(store, use);
    }
}

void shape_store_add_user(ShapeStore *store, const keel_shape *shape) {
    GeometryUse *use = use_of(store, shape);
    if (use) {
        use->users++;
        shape_store_note_use(store, use);
    }
}

void shape_store_remove_user(ShapeStore *store, const keel_shape *shape) {
    GeometryUse *use = use_of(store, shape);
    if (use && --use->users == 0) {
        shape_store_note_use(store, use);
        note_garbage(store, use);
    }
}

bool shape_store_keep(ShapeStore *store, const keel_shape *shape, bool is_kept) {
    if (!shape_def_is_stored(shape)) {
        return true;
    }
    if (!shape_store_find(store, shape)) {
        return false;
    }
    GeometryUse *use = use_of(store, shape);
    use->state = is_kept ? GEOMETRY_KEPT : GEOMETRY_USED;
    note_garbage(store, use);
    return true;
}

static bool hold(ShapeStore *store, uint64_t hash, ShapeHolds *holds) {
    if (holds && !ARRAY_PUSH(*holds, hash)) {
        return false;
    }
    geometry_cache_use(&store->cache, hash)->holds++;
    return true;
}

bool shape_store_hold(ShapeStore *store, const keel_shape *shape, ShapeHolds *holds) {
    bool is_repeat = holds && holds->count && holds->items[holds->count - 1] == shape->geometry;
    return is_repeat || !use_of(store, shape) || hold(store, shape->geometry, holds);
}

bool shape_store_hold_all(ShapeStore *store, ShapeHolds *holds) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < store->cache.list.count; i++) {
        const Geometry *geometry = store->cache.list.items[i];
        const GeometryUse *use = &store->cache.uses.items[i];
        ok = geometry->original || !(use->users || use->state == GEOMETRY_NEW || use->state == GEOMETRY_SETUP) ||
             hold(store, geometry->hash, holds);
    }
    return ok;
}

void shape_store_drop_holds(ShapeStore *store, ShapeHolds *holds) {
    for (uint32_t i = 0; i < holds->count; i++) {
        // A restore that changed the world's dimensions has left none of its geometry.
        GeometryUse *use = geometry_cache_use(&store->cache, holds->items[i]);
        if (use && use->holds && --use->holds == 0 && !use->users) {
            note_garbage(store, use);
        }
    }
    free(holds->items);
    *holds = (ShapeHolds){0};
}

// Returns the bytes of a geometry and of its parts' that are not yet wanted, and marks them if asked.
static size_t visit_unwanted(const GeometryCache *cache, uint32_t index, bool *wanted, bool marks) {
    const Geometry *geometry = cache->list.items[index];
    size_t size = wanted[index] ? 0 : geometry->size;
    wanted[index] |= marks;
    for (uint32_t part = 0; part < geometry->header->part_count; part++) {
        const GeometryUse *use = geometry->sources[part] ? geometry_cache_use(cache, geometry->sources[part]) : NULL;
        if (use && !wanted[use - cache->uses.items]) {
            size += cache->list.items[use - cache->uses.items]->size;
            wanted[use - cache->uses.items] = marks;
        }
    }
    return size;
}

typedef struct Spare {
    uint64_t last_used;
    uint32_t index;
} Spare;

static int newest_first(const void *left, const void *right) {
    const Spare *a = left, *b = right;
    return a->last_used != b->last_used ? COMPARE(b->last_used, a->last_used) : COMPARE(b->index, a->index);
}

static void choose_spares(const GeometryCache *cache, Spare *spares, uint32_t count, bool *wanted) {
    qsort(spares, count, sizeof *spares, newest_first);
    size_t spent[COUNT_OF(spare_budgets)] = {0}, spent_by_size = 0;
    uint32_t counts[SIZE_CLASSES] = {0};
    for (const Spare *spare = spares; spare < spares + count; spare++) {
        GeometryState state = cache->uses.items[spare->index].state;
        size_t size = visit_unwanted(cache, spare->index, wanted, false);
        bool is_among_latest = size && counts[ilogb((double)size)]++ < SPARES_PER_SIZE;
        if (spent[state] + size <= spare_budgets[state]) {
            spent[state] += visit_unwanted(cache, spare->index, wanted, true);
        } else if (is_among_latest && spent_by_size + size <= SIZED_SPARE_BUDGET) {
            spent_by_size += visit_unwanted(cache, spare->index, wanted, true);
        }
    }
}

bool *shape_store_wanted(const ShapeStore *store, bool is_for_save) {
    const GeometryCache *cache = &store->cache;
    bool *wanted = NEW(bool, cache->list.count);
    Spare *spares = wanted ? NEW(Spare, cache->list.count) : NULL;
    if (!spares) {
        free(wanted);
        return NULL;
    }
    uint32_t spare_count = 0;
    for (uint32_t i = 0; i < cache->list.count; i++) {
        const GeometryUse *use = &cache->uses.items[i];
        if (cache->list.items[i]->original) {
            wanted[i] = !is_for_save && !cache->list.items[i]->is_free;
        } else if (use->users || use->state == GEOMETRY_KEPT || (use->holds && !is_for_save)) {
            visit_unwanted(cache, i, wanted, true);
        } else {
            spares[spare_count++] = (Spare){use->last_used, i};
        }
    }
    choose_spares(cache, spares, spare_count, wanted);
    free(spares);
    return wanted;
}

// If the archive cannot take them all, they all stay, since one may be a compound of the others.
static void archive_unwanted(ShapeStore *store, bool *wanted) {
    const GeometryCache *cache = &store->cache;
    bool ok = true;
    for (uint32_t i = 0; ok && i < cache->list.count; i++) {
        ok = wanted[i] || cache->list.items[i]->original || geometry_archive_put(store->archive, cache->list.items[i]);
    }
    for (uint32_t i = 0; !ok && i < cache->list.count; i++) {
        wanted[i] |= !cache->list.items[i]->original;
    }
    if (!ok && !store->has_warned) {
        store->has_warned = true;
        log_warning("unused shapes stay in memory: %s", keel_last_error());
    }
}

static void free_unwanted(ShapeStore *store, const bool *wanted) {
    GeometryCache *cache = &store->cache;
    for (uint32_t i = 0; i < cache->list.count; i++) {
        cache->list.items[i]->is_free = !wanted[i];
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->placed.count; i++) {
        Geometry *geometry = store->placed.items[i];
        if (geometry->is_free) {
            range_pool_give(&store->row_pool, geometry->first_row, geometry->header->row_count);
        } else {
            store->placed.items[kept++] = geometry;
        }
    }
    store->placed.count = kept;
    store->kept_bytes = kept = 0;
    for (uint32_t i = 0; i < cache->list.count; i++) {
        if (wanted[i]) {
            store->kept_bytes += cache->list.items[i]->size;
            cache->uses.items[kept] = cache->uses.items[i];
            cache->list.items[kept++] = cache->list.items[i];
        } else {
            free(cache->list.items[i]);
        }
    }
    cache->list.count = kept;
    geometry_cache_reindex(cache);
    if (store->copies.items) {
        store->copies.items[0] = NULL;
    }
}

void shape_store_sweep(ShapeStore *store) {
    store->is_past_setup = true;
    bool is_due = store->unswept_bytes > LEAST_SWEPT_BYTES + store->kept_bytes / SWEPT_SHARE;
    bool *wanted = is_due ? shape_store_wanted(store, false) : NULL;
    if (wanted) {
        archive_unwanted(store, wanted);
        free_unwanted(store, wanted);
        store->unswept_bytes = 0;
    }
    free(wanted);
}
