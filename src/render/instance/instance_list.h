// Instances on the host, as a pass has just added them, and their sorting.
#pragma once

#include "base/radix_sort.h"
#include "render/instance/batch.h"

#include <string.h>

typedef struct ListedInstance {
    Bounds bounds;
    float detail, opacity;
    uint32_t batch;
    ViewerMask viewers; // that see it, if it is moving
} ListedInstance;

// Starts zeroed.
typedef struct InstanceList {
    ARRAY(ListedInstance) all;
    ARRAY(char) data, gathered;     // attributes: in the order of `all`, and as they will be uploaded
    ARRAY(uint64_t) order, scratch; // each is a sort key in the high half, and an index into `all` in the low
} InstanceList;

static inline bool instance_list_add(InstanceList *list, ListedInstance instance, const void *data, size_t stride) {
    size_t offset = list->all.count * stride;
    if (!ARRAY_RESERVE(list->data, offset + stride) || !ARRAY_PUSH(list->all, instance)) {
        return false;
    }
    memcpy(list->data.items + offset, data, stride);
    return true;
}

// Makes room to order and gather them all.
static inline bool instance_list_reserve(InstanceList *list, size_t stride) {
    return ARRAY_RESERVE(list->order, list->all.count) && ARRAY_RESERVE(list->scratch, list->all.count) &&
           ARRAY_RESERVE(list->gathered, list->all.count * stride);
}

static inline void instance_list_gather(InstanceList *list, uint32_t from, uint32_t to, size_t stride) {
    memcpy(list->gathered.items + to * stride, list->data.items + from * stride, stride);
}

static inline void instance_list_free(InstanceList *list) {
    free(list->all.items);
    free(list->data.items);
    free(list->gathered.items);
    free(list->order.items);
    free(list->scratch.items);
}
