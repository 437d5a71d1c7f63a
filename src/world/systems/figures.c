// The row for figures: it places their skeletons on each tick, and saves them.
#include "base/vector.h"
#include "world/world_internal.h"

static void destroy(keel_world *world) {
    // A failed tick can leave the upload of the placements queued.
    if (world->skeletons) {
        device_finish(world->device);
    }
    free(world->figures.list.items);
    free(world->figures.placements.items);
}

static Placement placement_of(const Figure *figure) {
    keel_vec3 at = figure->position, stretch = figure->stretch;
    keel_quat given = figure->rotation;
    versors q = glms_quat_normalize((versors){{given.x, given.y, given.z, given.w}});
    return (Placement){
        {at.x, at.y, at.z}, figure->scale, {q.x, q.y, q.z, q.w}, {stretch.x - 1, stretch.y - 1, stretch.z - 1}, 0};
}

// Uploads one range of placements that may span characters' too, so it comes before the mover writes those.
static bool decide(keel_world *world) {
    SkeletonSystem *skeletons = world->skeletons;
    uint32_t end = 0;
    if (world->figures.list.count && !ARRAY_RESERVE(world->figures.placements, skeletons->instances.count)) {
        return false;
    }
    for (uint32_t i = 0; i < world->figures.list.count; i++) {
        const Figure *figure = &world->figures.list.items[i];
        if (figure->instance != NO_INDEX) {
            skeletons->controls.items[figure->instance] = pose_control_unset();
            world->figures.placements.items[figure->instance] = placement_of(figure);
            end = MAX(end, figure->instance + 1);
        }
    }
    buffer_write(skeletons->device, &skeletons->placements, 0, world->figures.placements.items,
                 end * sizeof(Placement));
    return true;
}

static void save(keel_world *world, ByteWriter *writer) {
    BYTES_PUT(writer, world->figures.list.count);
    for (uint32_t i = 0; i < world->figures.list.count; i++) {
        bytes_put_block(writer, &world->figures.list.items[i], sizeof(Figure));
    }
}

static bool reacquire_instance(SkeletonSystem *skeletons, Figure *figure) {
    if (!(figure->instance < skeletons->instances.count || FAIL("its skeleton is missing")) || !figure_check(figure)) {
        return false;
    }
    figure->instance =
        skeletons_acquire(skeletons, skeletons->instances.items[figure->instance].asset, figure->instance);
    return figure->instance != NO_INDEX;
}

static bool restore(keel_world *world, RestoreContext *from) {
    for (uint32_t slot = 0, count = bytes_get_count(&from->state, sizeof(Figure)); slot < count; slot++) {
        Figure figure = {0};
        bytes_get_record(&from->state, &figure, sizeof figure);
        if (!((uint32_t)figure.id.id == slot + 1 || FAIL("its id is damaged")) ||
            (figure.instance != NO_INDEX && !reacquire_instance(world->skeletons, &figure)) ||
            !ARRAY_PUSH(world->figures.list, figure)) {
            return FAIL_IN("figure %u", slot + 1);
        }
    }
    return bytes_ok(&from->state);
}

const WorldSystem figure_system = {"figures",    .destroy = destroy, .decide = decide,  .tag = "FIGS",
                                   .version = 1, .save = save,       .restore = restore};
