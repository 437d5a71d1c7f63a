// Adds, places and saves figures.
#include "animation/instance/figures.h"

#include "base/vector.h"
#include "def/definitions.h"

#include <inttypes.h>

static const uint64_t next_generation = UINT64_C(1) << 32;

void figures_free(FigureSystem *system) {
    // A failed tick can leave the upload of the placements queued.
    if (system->skeletons) {
        device_finish(system->skeletons->device);
    }
    free(system->list.items);
    free(system->placements.items);
}

bool figure_check(const Figure *figure) {
    keel_vec3 stretch = figure->stretch;
    return vector_check("position", figure->position) && rotation_check("rotation", figure->rotation) &&
           range_check("scale", figure->scale, 1 / LARGEST_VALUE, LARGEST_VALUE) &&
           range_check("stretch.x", stretch.x, 1e-3F, 1e3F) && range_check("stretch.y", stretch.y, 1e-3F, 1e3F) &&
           range_check("stretch.z", stretch.z, 1e-3F, 1e3F);
}

keel_figure figures_add(FigureSystem *system, const char *model, Figure figure) {
    while (system->first_free < system->list.count && system->list.items[system->first_free].instance != NO_INDEX) {
        system->first_free++;
    }
    uint32_t slot = system->first_free;
    bool ok =
        figure_check(&figure) && (model || FAIL("model: a figure needs one")) && ARRAY_RESERVE(system->list, slot + 1);
    CharacterAsset *asset = ok ? skeletons_find_asset(system->skeletons, model) : NULL;
    figure.instance = asset ? skeletons_acquire(system->skeletons, asset, NO_INDEX) : NO_INDEX;
    if (figure.instance == NO_INDEX) {
        return (keel_figure){0};
    }
    uint64_t earlier = system->list.items[slot].id.id;
    figure.id.id = earlier ? earlier + next_generation : slot + 1;
    system->list.items[slot] = figure;
    system->list.count = MAX(system->list.count, slot + 1);
    return figure.id;
}

void figures_remove(FigureSystem *system, Figure *figure) {
    skeletons_release(system->skeletons, figure->instance);
    system->first_free = MIN(system->first_free, (uint32_t)(figure - system->list.items));
    *figure = (Figure){figure->id, .instance = NO_INDEX};
}

Figure *figures_find(const FigureSystem *system, keel_figure id) {
    uint32_t slot = (uint32_t)id.id - 1;
    Figure *figure = slot < system->list.count ? &system->list.items[slot] : NULL;
    if (!figure || figure->instance == NO_INDEX || figure->id.id != id.id) {
        error_set("figure %" PRIu64 " is not in this world: it was removed, or never added", id.id);
        return NULL;
    }
    return figure;
}

static Placement placement_of(const Figure *figure) {
    keel_vec3 at = figure->position, stretch = figure->stretch;
    keel_quat given = figure->rotation;
    versors q = glms_quat_normalize((versors){{given.x, given.y, given.z, given.w}});
    return (Placement){
        {at.x, at.y, at.z}, figure->scale, {q.x, q.y, q.z, q.w}, {stretch.x - 1, stretch.y - 1, stretch.z - 1}, 0};
}

bool figures_decide(FigureSystem *system) {
    SkeletonSystem *skeletons = system->skeletons;
    uint32_t end = 0;
    if (system->list.count && !ARRAY_RESERVE(system->placements, skeletons->instances.count)) {
        return false;
    }
    for (uint32_t i = 0; i < system->list.count; i++) {
        const Figure *figure = &system->list.items[i];
        if (figure->instance != NO_INDEX) {
            skeletons->controls.items[figure->instance] = pose_control_unset();
            system->placements.items[figure->instance] = placement_of(figure);
            end = MAX(end, figure->instance + 1);
        }
    }
    buffer_write(skeletons->device, &skeletons->placements, 0, system->placements.items, end * sizeof(Placement));
    return true;
}

void figures_save(const FigureSystem *system, ByteWriter *writer) {
    BYTES_PUT(writer, system->list.count);
    for (uint32_t i = 0; i < system->list.count; i++) {
        bytes_put_block(writer, &system->list.items[i], sizeof(Figure));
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

bool figures_load(FigureSystem *system, ByteReader *reader) {
    for (uint32_t slot = 0, count = bytes_get_count(reader, sizeof(Figure)); slot < count; slot++) {
        Figure figure = {0};
        bytes_get_record(reader, &figure, sizeof figure);
        if (!((uint32_t)figure.id.id == slot + 1 || FAIL("its id is damaged")) ||
            (figure.instance != NO_INDEX && !reacquire_instance(system->skeletons, &figure)) ||
            !ARRAY_PUSH(system->list, figure)) {
            return FAIL_IN("figure %u", slot + 1);
        }
    }
    return bytes_ok(reader);
}
