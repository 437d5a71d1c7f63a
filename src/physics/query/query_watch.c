// Keeps the list of watched bodies, and gathers their state into the readback.
#include "physics/query/query_watch.h"

#include "physics/physics_internal.h"

static Watch *watch_of(const WatchList *list, uint32_t index) {
    uint32_t place = index < list->watch_of_body.capacity ? list->watch_of_body.items[index] : 0;
    return place ? &list->watches.items[place - 1] : NULL;
}

static void remove_watch(WatchList *list, Watch *watch) {
    uint32_t index = (uint32_t)watch->body.id;
    *watch = list->watches.items[--list->watches.count];
    list->indices.items[watch - list->watches.items] = (uint32_t)watch->body.id;
    list->watch_of_body.items[(uint32_t)watch->body.id] = list->watch_of_body.items[index];
    list->watch_of_body.items[index] = 0;
}

bool watch_list_set(WatchList *list, uint32_t index, bool watched) {
    Watch *watch = watch_of(list, index);
    if (watch && !watched) {
        remove_watch(list, watch);
    }
    if (watch || !watched) {
        return true;
    }
    if (!ARRAY_RESERVE(list->watch_of_body, (size_t)index + 1) ||
        !ARRAY_RESERVE(list->indices, (size_t)list->watches.count + 1) ||
        !ARRAY_PUSH(list->watches, (Watch){.body = physics_body_id(list->physics, index)})) {
        return false;
    }
    list->watch_of_body.items[index] = list->watches.count;
    list->indices.items[list->watches.count - 1] = index;
    return true;
}

// An index is not used again until a tick has passed, so a new body never inherits a watch.
static void unwatch_removed_bodies(WatchList *list) {
    for (uint32_t i = list->watches.count; i-- > 0;) {
        Watch *watch = &list->watches.items[i];
        if (physics_body_id(list->physics, (uint32_t)watch->body.id).id != watch->body.id) {
            remove_watch(list, watch);
        }
    }
}

void watch_list_send(WatchList *list, Readback *readback) {
    PhysicsView world = physics_view(list->physics);
    if (list->shape_revision != world.shape_revision) {
        list->shape_revision = world.shape_revision;
        unwatch_removed_bodies(list);
    }
    uint32_t count = list->watches.count;
    if (count == 0) {
        return;
    }
    buffer_reserve(list->physics->device, &list->bodies, count * sizeof(uint32_t));
    buffer_reserve(list->physics->device, &list->watched, count * sizeof(WatchedBody));
    buffer_write(list->physics->device, &list->bodies, 0, list->indices.items, count * sizeof(uint32_t));
    LAUNCH(list->physics->program, "gather_watched", count, count, &list->bodies, world.poses, world.motions,
           world.graph, &list->watched);
    list->offset = readback_add(readback, &list->watched, count * sizeof(WatchedBody));
}

void watch_list_collect(WatchList *list, const Readback *readback) {
    for (uint32_t i = 0; i < list->watches.count; i++) {
        list->watches.items[i].state = ((const WatchedBody *)readback_at(readback, list->offset))[i];
        list->watches.items[i].has_state = true;
    }
    watch_list_mark_current(list);
}

// An edit is either pending on the host or has been applied by a kernel, so any launch may have changed a body.
bool watch_list_is_current(const WatchList *list) {
    return list->physics->body_edits.count == 0 && list->launches == device_counters(list->physics->device).launches;
}

void watch_list_mark_current(WatchList *list) {
    list->launches = device_counters(list->physics->device).launches;
}

const WatchedBody *watch_list_last(const WatchList *list, uint32_t index) {
    const Watch *watch = watch_of(list, index);
    return watch && watch->has_state ? &watch->state : NULL;
}

void watch_list_free(WatchList *list) {
    buffer_free(&list->bodies);
    buffer_free(&list->watched);
    free(list->watches.items);
    free(list->indices.items);
    free(list->watch_of_body.items);
}
