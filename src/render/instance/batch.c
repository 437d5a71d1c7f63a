#include "render/instance/batch.h"

#include "base/hash.h"

#include <string.h>

enum { IDLE_FRAMES = 32 };

_Static_assert(sizeof(BatchKey) == 40, "a key has no padding");

static void free_batch(Batch *batch) {
    gfx_buffer_destroy(batch->buffer);
    free(batch->uniforms);
    free(batch->ranges.gaps.items);
    *batch = (Batch){0};
}

void batch_table_free(BatchTable *table) {
    for (uint32_t i = 0; i < table->batches.count; i++) {
        free_batch(&table->batches.items[i]);
    }
    free(table->batches.items);
    free(table->vacant.items);
    free(table->by_hash.items);
}

bool batch_table_begin_frame(BatchTable *table) {
    if (++table->frame % IDLE_FRAMES) {
        return true;
    }
    if (!ARRAY_RESERVE(table->vacant, table->batches.count)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->by_hash.count; i++) {
        KeyMapEntry entry = table->by_hash.items[i];
        Batch *batch = &table->batches.items[entry.index];
        if (batch->still_count || table->frame - batch->last_frame <= IDLE_FRAMES) {
            table->by_hash.items[kept++] = entry;
        } else {
            free_batch(batch);
            table->vacant.items[table->vacant.count++] = entry.index;
        }
    }
    table->by_hash.count = kept;
    return true;
}

static bool add_batch(BatchTable *table, const BatchKey *key, uint64_t hash, uint32_t *index) {
    bool is_reused = table->vacant.count;
    *index = is_reused ? table->vacant.items[table->vacant.count - 1] : table->batches.count;
    if (!ARRAY_RESERVE(table->batches, (size_t)*index + 1) || !key_map_add(&table->by_hash, hash, *index)) {
        return false;
    }
    table->vacant.count -= is_reused;
    table->batches.count += !is_reused;
    table->batches.items[*index] = (Batch){.key = *key, .hash = hash};
    return true;
}

bool batch_table_find(BatchTable *table, const BatchKey *key, uint32_t *index) {
    uint64_t hash = hash_checksum((const char *)key, sizeof *key);
    // Neighbours are usually alike.
    if (table->latest >= table->batches.count || table->batches.items[table->latest].hash != hash) {
        const KeyMapEntry *known = key_map_find(&table->by_hash, hash);
        if (known) {
            table->latest = known->index;
        } else if (!add_batch(table, key, hash, &table->latest)) {
            return false;
        }
    }
    *index = table->latest;
    table->batches.items[*index].last_frame = table->frame;
    return true;
}

bool batch_keep_uniforms(Batch *batch, const Instance *instance) {
    if (batch->uniforms || !instance->uniforms_size) {
        return true;
    }
    batch->uniforms = allocate(1, instance->uniforms_size);
    if (batch->uniforms) {
        memcpy(batch->uniforms, instance->uniforms, batch->uniforms_size = instance->uniforms_size);
    }
    return batch->uniforms != NULL;
}

bool batch_store(Batch *batch, size_t stride, const void *data, uint32_t count, uint32_t *first) {
    if (!range_pool_take(&batch->ranges, count, first)) {
        return FAIL("there are too many copies of one mesh to draw");
    }
    if (batch->ranges.end > batch->capacity) {
        uint32_t capacity = MAX(batch->ranges.end, batch->capacity + batch->capacity / 2);
        gfx_buffer_grow(&batch->buffer, batch->capacity * stride, capacity * stride);
        batch->capacity = capacity;
    }
    gfx_buffer_write(batch->buffer, *first * stride, data, count * stride);
    batch->still_count += count;
    return true;
}

void batch_release(Batch *batch, uint32_t first, uint32_t count) {
    range_pool_give(&batch->ranges, first, count);
    batch->still_count -= count;
}

ViewerMask batch_viewers(const BatchKey *key, const View *view) {
    Viewer end = key->casting == CASTS_NEVER    ? VIEWER_SUN
                 : key->casting == CASTS_IN_SUN ? view->first_light_viewer
                                                : MAX_VIEWERS;
    return end < MAX_VIEWERS ? ((ViewerMask)1 << end) - 1 : ~(ViewerMask)0;
}

float depth_in_view(const View *view, Bounds box) {
    vec3s ray = glms_vec3_sub(glms_vec3_center(box.low, box.high), glms_vec3(view->uniforms.eye));
    return glms_vec3_dot(ray, glms_vec3(view->uniforms.ray_ahead));
}

uint32_t distance_band(float distance) {
    return (uint32_t)fminf(3 * log2f(1 + fmaxf(distance, 0)), (1 << BAND_BITS) - 1);
}
