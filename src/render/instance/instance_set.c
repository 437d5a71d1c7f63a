#include "render/instance/instance_set.h"

#include "base/hash.h"

// A run's sort key holds, from its highest bits: the order, the distance band and the batch.
enum { BATCH_BITS = 32 - 8 - BAND_BITS };

void instance_set_free(InstanceSet *set) {
    for (uint32_t i = 0; i < set->cells.count; i++) {
        still_cell_release(&set->cells.items[i], &set->table);
    }
    batch_table_free(&set->table);
    instance_list_free(&set->list);
    gfx_buffer_destroy(set->stream);
    gfx_buffer_destroy(set->blended_stream);
    free(set->cells.items);
    free(set->runs.items);
    free(set->sorted_runs.items);
    free(set->blended.items);
    free(set->run_order.items);
}

bool instance_set_add(InstanceSet *set, const Instance *instance) {
    ListedInstance listed = {.bounds = instance->bounds, .detail = instance->detail, .opacity = instance->opacity};
    if (!isfinite(glms_vec3_distance2(listed.bounds.low, listed.bounds.high))) {
        return true;
    }
    if (!set->is_adding_still) {
        ViewerMask among = batch_viewers(&instance->key, set->view);
        listed.viewers = view_mask_box(set->view, listed.opacity > 0 ? among : among & SHADOW_VIEWERS, listed.bounds);
        if (!listed.viewers) {
            return true;
        }
    }
    if (!batch_table_find(&set->table, &instance->key, &listed.batch) ||
        !batch_keep_uniforms(&set->table.batches.items[listed.batch], instance)) {
        return false;
    }
    if (listed.viewers & SHADOW_VIEWERS) {
        uint64_t hash = hash_checksum(instance->data, set->table.stride);
        view_note_caster(set->view, listed.viewers, hash + set->table.batches.items[listed.batch].hash);
    }
    return instance_list_add(&set->list, listed, instance->data, set->table.stride);
}

static bool add_all(InstanceSet *set, InterpolatedSnapshot section, bool is_still, AddSection *add_section,
                    void *pass) {
    set->is_adding_still = is_still;
    set->list.all.count = 0;
    return add_section(pass, &section, is_still);
}

static bool renew_cells(InstanceSet *set, const Snapshot *snapshot, AddSection *add_section, void *pass) {
    if (set->still_revision == snapshot->still_revision && set->cells.count == snapshot->still_count) {
        return true;
    }
    for (uint32_t i = 0; i < set->cells.count; i++) {
        if (i >= snapshot->still_count || set->cells.items[i].revision != snapshot->still[i]->revision) {
            still_cell_release(&set->cells.items[i], &set->table);
        }
    }
    set->still_revision = 0;
    if (!ARRAY_RESERVE(set->cells, snapshot->still_count)) {
        return false;
    }
    set->cells.count = snapshot->still_count;
    for (uint32_t i = 0; i < set->cells.count; i++) {
        StillCell *cell = &set->cells.items[i];
        const StillGroup *group = snapshot->still[i];
        if (cell->revision != group->revision &&
            !(add_all(set, interpolated_at(&group->contents), true, add_section, pass) &&
              still_cell_fill(cell, &set->table, &set->list))) {
            still_cell_release(cell, &set->table);
            return false;
        }
        cell->revision = group->revision;
    }
    set->still_revision = snapshot->still_revision;
    return true;
}

// Returns how many instances the cells in sight hold.
static size_t cull_cells(InstanceSet *set) {
    size_t count = 0;
    for (uint32_t i = 0; i < set->cells.count; i++) {
        StillCell *cell = &set->cells.items[i];
        ViewerMask among = cell->has_casters ? ~(ViewerMask)0 : ~SHADOW_VIEWERS;
        cell->viewers = cell->instance_count ? view_mask_box(set->view, among, cell->bounds) : 0;
        if (cell->viewers & SHADOW_VIEWERS) {
            view_note_still_caster(set->view, cell->viewers, cell->revision);
        }
        count += cell->viewers ? cell->instance_count : 0;
    }
    return count;
}

static void add_still_runs(InstanceSet *set, Viewer viewer, RunList *runs) {
    CullQuery query = {set->view, viewer, runs == &set->blended, set->lod_pixels, &set->table, runs};
    for (uint32_t i = 0; i < set->cells.count; i++) {
        const StillCell *cell = &set->cells.items[i];
        if (cell->viewers >> viewer & 1 && (cell->has_blended || !query.wants_blended)) {
            still_cell_cull(cell, &query);
        }
    }
}

static bool is_coarse(const InstanceSet *set, const ListedInstance *listed) {
    vec3s center = glms_vec3_center(listed->bounds.low, listed->bounds.high);
    return listed->detail > 0 && listed->detail * view_pixels_per_metre(set->view, center) <= set->lod_pixels;
}

// By batch and level of detail, and roughly front to back within those.
static void sort_moving(InstanceSet *set) {
    InstanceList *list = &set->list;
    for (uint32_t i = 0; i < list->all.count; i++) {
        const ListedInstance *listed = &list->all.items[i];
        uint32_t band = distance_band(depth_in_view(set->view, listed->bounds));
        list->order.items[i] = (uint64_t)((2 * listed->batch + is_coarse(set, listed)) << BAND_BITS | band) << 32 | i;
    }
    radix_sort(list->order.items, list->scratch.items, list->all.count);
}

// Uploads the moving instances that a viewer sees, and starts a list with their runs.
static void add_moving_runs(InstanceSet *set, Viewer viewer, RunList *runs, GfxBuffer *stream) {
    InstanceList *list = &set->list;
    bool wants_blended = runs == &set->blended;
    uint32_t count = 0;
    runs->count = 0;
    for (uint32_t i = 0; i < list->all.count; i++) {
        uint32_t index = (uint32_t)list->order.items[i];
        const ListedInstance *listed = &list->all.items[index];
        if (!(listed->viewers >> viewer & 1) ||
            (viewer == VIEWER_CAMERA && set->table.batches.items[listed->batch].key.is_blended != wants_blended)) {
            continue;
        }
        bool is_small = list->order.items[i] >> (32 + BAND_BITS) & 1;
        Run *last = runs->count && !wants_blended ? &runs->items[runs->count - 1] : NULL;
        if (last && last->batch == listed->batch && last->is_coarse == is_small) {
            last->count++;
        } else {
            float depth = wants_blended ? depth_in_view(set->view, listed->bounds) : 0;
            runs->items[runs->count++] = (Run){listed->batch, count, 1, {0}, depth, listed->opacity, is_small};
        }
        instance_list_gather(list, index, count++, set->table.stride);
    }
    if (count) {
        gfx_buffer_upload(stream, GFX_STREAM, list->gathered.items, count * set->table.stride);
    }
    for (uint32_t i = 0; i < runs->count; i++) {
        runs->items[i].buffer = *stream;
    }
}

// Ties are broken, so that two panes at one depth never swap from frame to frame.
static int back_to_front(const void *first, const void *second) {
    const Run *a = first, *b = second;
    return a->depth != b->depth   ? COMPARE(b->depth, a->depth)
           : a->batch != b->batch ? COMPARE(a->batch, b->batch)
                                  : COMPARE(a->first, b->first);
}

bool instance_set_prepare(InstanceSet *set, const InterpolatedSnapshot *interpolated, const View *view,
                          AddSection *add_section, void *pass) {
    set->view = view;
    if (!batch_table_begin_frame(&set->table) || !renew_cells(set, interpolated->current, add_section, pass) ||
        !add_all(set, *interpolated, false, add_section, pass)) {
        return false;
    }
    size_t most_runs = cull_cells(set) + set->list.all.count;
    if (!instance_list_reserve(&set->list, set->table.stride) || !ARRAY_RESERVE(set->runs, most_runs) ||
        !ARRAY_RESERVE(set->sorted_runs, most_runs) || !ARRAY_RESERVE(set->blended, most_runs) ||
        !ARRAY_RESERVE(set->run_order, 2 * most_runs)) {
        return false;
    }
    sort_moving(set);
    add_moving_runs(set, VIEWER_CAMERA, &set->blended, &set->blended_stream);
    add_still_runs(set, VIEWER_CAMERA, &set->blended);
    if (set->blended.count) {
        qsort(set->blended.items, set->blended.count, sizeof(Run), back_to_front);
    }
    return true;
}

const RunList *instance_set_cull(InstanceSet *set, Viewer viewer) {
    set->runs.count = 0;
    if (set->view->layer != LAYER_STILL) {
        add_moving_runs(set, viewer, &set->runs, &set->stream);
    }
    if (set->view->layer != LAYER_MOVING) {
        add_still_runs(set, viewer, &set->runs);
    }
    uint32_t count = set->sorted_runs.count = set->runs.count;
    uint64_t *order = set->run_order.items;
    for (uint32_t i = 0; i < count; i++) {
        const Run *run = &set->runs.items[i];
        uint32_t band = viewer == VIEWER_CAMERA ? distance_band(run->depth) : 0;
        uint32_t key = ((uint32_t)run_key(set, run)->order << BAND_BITS | band) << BATCH_BITS;
        order[i] = (uint64_t)(key | run->batch % (1 << BATCH_BITS)) << 32 | i;
    }
    if (count) {
        radix_sort(order, order + count, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        set->sorted_runs.items[i] = set->runs.items[(uint32_t)order[i]];
    }
    return &set->sorted_runs;
}
