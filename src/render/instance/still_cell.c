#include "render/instance/still_cell.h"

enum {
    LONGEST_SPAN = 256,
    // A draw call costs about as much as this many triangles, so fewer are drawn rather than skipped.
    DRAW_TRIANGLES = 256,
    // Beyond this many runs, blended instances are sorted a span at a time.
    MOST_SORTED = 1024,
    MORTON_BITS = 10
};

// In radians. What covers less of the view than this hides little, so it is not worth a draw to put it in order.
static const float SMALL_ANGLE = 0.15f;

typedef struct StillInstance {
    Bounds bounds;
    float detail;
} StillInstance;

// Neighbouring instances of one batch, which are consecutive in its buffer and in the cell.
typedef struct Span {
    uint32_t batch, count;
    uint32_t first, first_in_cell;
    StillInstance whole;
} Span;

static uint32_t morton_code(Bounds box, Bounds within) {
    vec3s offset = glms_vec3_sub(glms_vec3_center(box.low, box.high), within.low);
    float scale = ((1 << MORTON_BITS) - 1) / glms_vec3_max(glms_vec3_sub(within.high, within.low));
    uint32_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t place = (uint32_t)fminf(fmaxf(offset.raw[axis] * scale, 0), (1 << MORTON_BITS) - 1);
        for (int bit = 0; bit < MORTON_BITS; bit++) {
            code |= (place >> bit & 1) << (3 * bit + axis);
        }
    }
    return code;
}

// By batch, and along a Morton curve within each, so that what a viewer sees is a few long runs.
static void sort(InstanceList *list, Bounds within) {
    uint64_t *order = list->order.items;
    for (uint32_t i = 0; i < list->all.count; i++) {
        order[i] = (uint64_t)morton_code(list->all.items[i].bounds, within) << 32 | i;
    }
    radix_sort(order, list->scratch.items, list->all.count);
    for (uint32_t i = 0; i < list->all.count; i++) {
        order[i] = (uint64_t)list->all.items[(uint32_t)order[i]].batch << 32 | (uint32_t)order[i];
    }
    radix_sort(order, list->scratch.items, list->all.count);
}

static uint32_t span_end(const InstanceList *list, uint32_t first) {
    const uint64_t *order = list->order.items;
    uint32_t end = first + 1;
    while (end < list->all.count && end - first < LONGEST_SPAN && order[end] >> 32 == order[first] >> 32) {
        end++;
    }
    return end;
}

static bool add_span(StillCell *cell, BatchTable *table, InstanceList *list, uint32_t first, uint32_t end) {
    Span span = {.batch = (uint32_t)(list->order.items[first] >> 32), .count = end - first, .first_in_cell = first};
    for (uint32_t i = first; i < end; i++) {
        uint32_t index = (uint32_t)list->order.items[i];
        const ListedInstance *listed = &list->all.items[index];
        cell->instances[i] = (StillInstance){listed->bounds, listed->detail};
        span.whole.bounds = i == first ? listed->bounds : bounds_join(span.whole.bounds, listed->bounds);
        span.whole.detail = fmaxf(span.whole.detail, listed->detail);
        instance_list_gather(list, index, i - first, table->stride);
    }
    Batch *batch = &table->batches.items[span.batch];
    if (!batch_store(batch, table->stride, list->gathered.items, span.count, &span.first)) {
        return false;
    }
    cell->has_casters |= batch->key.casting != CASTS_NEVER;
    cell->has_blended |= batch->key.is_blended;
    cell->spans[cell->span_count++] = span;
    return true;
}

bool still_cell_fill(StillCell *cell, BatchTable *table, InstanceList *list) {
    uint32_t count = list->all.count, span_count = 0;
    if (!count || !instance_list_reserve(list, table->stride)) {
        return !count;
    }
    cell->bounds = list->all.items[0].bounds;
    for (uint32_t i = 1; i < count; i++) {
        cell->bounds = bounds_join(cell->bounds, list->all.items[i].bounds);
    }
    sort(list, cell->bounds);
    for (uint32_t first = 0; first < count; first = span_end(list, first)) {
        span_count++;
    }
    cell->instance_count = count;
    cell->spans = NEW(Span, span_count);
    cell->instances = NEW(StillInstance, count);
    bool ok = cell->spans && cell->instances;
    for (uint32_t first = 0; ok && first < count; first = span_end(list, first)) {
        ok = add_span(cell, table, list, first, span_end(list, first));
    }
    return ok;
}

void still_cell_release(StillCell *cell, BatchTable *table) {
    for (uint32_t i = 0; i < cell->span_count; i++) {
        batch_release(&table->batches.items[cell->spans[i].batch], cell->spans[i].first, cell->spans[i].count);
    }
    free(cell->spans);
    free(cell->instances);
    *cell = (StillCell){0};
}

// How a box lies in a viewer's frustum, and before the camera.
typedef struct Sighting {
    bool is_seen, is_cut; // the second, by a side of the frustum
    float distance;       // m from the eye to its nearest point
    float diameter;
    vec3s nearest;
} Sighting;

static Sighting sight(const CullQuery *query, Bounds box) {
    vec3s center = glms_vec3_center(box.low, box.high), half = glms_vec3_sub(box.high, center);
    Sighting sighting = {.is_seen = true};
    for (int i = 0; i < 6; i++) {
        vec4s plane = query->view->planes[query->viewer][i];
        float inside = glms_vec3_dot(glms_vec3(plane), center) + plane.w;
        float reach = glms_vec3_dot(glms_vec3_abs(glms_vec3(plane)), half);
        if (!(inside >= -reach)) {
            return (Sighting){0};
        }
        sighting.is_cut |= inside < reach;
    }
    vec3s eye = glms_vec3(query->view->uniforms.eye);
    sighting.nearest = glms_vec3_minv(glms_vec3_maxv(eye, box.low), box.high);
    sighting.distance = glms_vec3_distance(eye, sighting.nearest);
    sighting.diameter = 2 * glms_vec3_norm(half);
    return sighting;
}

// Whether the order of the things in it, and their levels of detail, are worth working out.
static bool is_near(const CullQuery *query, Sighting sighting) {
    return query->viewer == VIEWER_CAMERA && sighting.distance < sighting.diameter;
}

static Run run_of(const CullQuery *query, const Span *span, const StillInstance *instance, Sighting sighting) {
    return (Run){.batch = span->batch,
                 .first = span->first,
                 .count = span->count,
                 .buffer = query->table->batches.items[span->batch].buffer,
                 .depth = query->wants_blended ? depth_in_view(query->view, instance->bounds) : sighting.distance,
                 .opacity = 1,
                 .is_coarse =
                     instance->detail > 0 &&
                     instance->detail * view_pixels_per_metre(query->view, sighting.nearest) <= query->lod_pixels};
}

// The run joins the batch's last one, with up to `gap` unseen instances between them, unless its own depth matters.
static void append(const CullQuery *query, Run run, uint32_t gap, bool needs_order) {
    Batch *batch = &query->table->batches.items[run.batch];
    RunList *runs = query->runs;
    Run *last = &runs->items[MIN(batch->last_run, runs->count)];
    if (batch->last_run < runs->count && !query->wants_blended && last->buffer.id == run.buffer.id &&
        last->is_coarse == run.is_coarse && run.first >= last->first + last->count &&
        run.first - (last->first + last->count) <= gap &&
        (!needs_order || distance_band(last->depth) == distance_band(run.depth))) {
        last->count = run.first + run.count - last->first;
        return;
    }
    batch->last_run = runs->count;
    runs->items[runs->count++] = run;
}

static void cull_instances(const StillCell *cell, const Span *span, const CullQuery *query, uint32_t gap) {
    for (uint32_t i = 0; i < span->count; i++) {
        const StillInstance *instance = &cell->instances[span->first_in_cell + i];
        Sighting sighting = sight(query, instance->bounds);
        if (sighting.is_seen) {
            Run run = run_of(query, span, instance, sighting);
            run.first += i;
            run.count = 1;
            // A gap must not reach back past the span, where the buffer may have a hole.
            append(query, run, MIN(gap, i),
                   query->viewer == VIEWER_CAMERA && sighting.diameter > SMALL_ANGLE * sighting.distance);
        }
    }
}

void still_cell_cull(const StillCell *cell, const CullQuery *query) {
    Sighting whole = sight(query, cell->bounds);
    for (uint32_t i = 0; whole.is_seen && i < cell->span_count; i++) {
        const Span *span = &cell->spans[i];
        const BatchKey *key = &query->table->batches.items[span->batch].key;
        if (query->viewer == VIEWER_CAMERA ? key->is_blended != query->wants_blended
                                           : !(batch_viewers(key, query->view) >> query->viewer & 1)) {
            continue;
        }
        Sighting sighting = whole.is_cut || is_near(query, whole) ? sight(query, span->whole.bounds) : whole;
        if (!sighting.is_seen) {
            continue;
        }
        // The more draws there are already, the more triangles another must save. That bounds their number.
        uint32_t gap = (DRAW_TRIANGLES + 32 * query->runs->count) / MAX(key->triangle_count, 1);
        if (query->wants_blended ? query->runs->count < MOST_SORTED
                                 : is_near(query, sighting) || (sighting.is_cut && span->count > gap)) {
            cull_instances(cell, span, query, gap);
        } else {
            append(query, run_of(query, span, &span->whole, sighting), 0, false);
        }
    }
}
