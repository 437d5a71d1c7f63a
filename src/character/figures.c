#include "asset/definitions.h"
#include "character/crowd_state.h"

#include <inttypes.h>

static const uint64_t next_serial = UINT64_C(1) << 32;

bool stand_check(const Stand *stand) {
    keel_vec3 stretch = stand->stretch;
    return vector_check("position", stand->position) && rotation_check("rotation", stand->rotation) &&
           range_check("scale", stand->scale, 1 / LARGEST_VALUE, LARGEST_VALUE) &&
           range_check("stretch.x", stretch.x, 1e-3F, 1e3F) && range_check("stretch.y", stretch.y, 1e-3F, 1e3F) &&
           range_check("stretch.z", stretch.z, 1e-3F, 1e3F);
}

// The stand's instance is the one wanted, or NO_INDEX for any.
static bool dress(Crowd *crowd, const char *model, Figure *figure) {
    figure->costume = model || FAIL("model: a figure needs one") ? wardrobe_find(&crowd->wardrobe, model) : NULL;
    if (!figure->costume || !ARRAY_RESERVE(crowd->controls, crowd->controls.count + 1)) {
        return false;
    }
    figure->stand.instance = wardrobe_take_instance(&crowd->wardrobe, figure->costume, figure->stand.instance);
    if (figure->stand.instance == NO_INDEX) {
        return false;
    }
    animator_restart_instance(crowd->wardrobe.animator, figure->stand.instance);
    return crowd_fit_instances(crowd) && device_ok(crowd->device);
}

keel_figure figures_add(Crowd *crowd, const char *model, Stand stand) {
    Figures *figures = &crowd->acting.figures;
    while (figures->first_free < figures->all.count && figures->all.items[figures->first_free].costume) {
        figures->first_free++;
    }
    uint32_t place = figures->first_free;
    Figure figure = {.stand = stand};
    figure.stand.instance = NO_INDEX;
    if (!ARRAY_RESERVE(figures->all, place + 1) || !dress(crowd, model, &figure)) {
        return (keel_figure){0};
    }
    uint64_t earlier = figures->all.items[place].stand.id.id;
    figure.stand.id.id = earlier ? earlier + next_serial : place + 1;
    figures->all.items[place] = figure;
    figures->all.count = MAX(figures->all.count, place + 1);
    return figure.stand.id;
}

void figures_remove(Crowd *crowd, Figure *figure) {
    Figures *figures = &crowd->acting.figures;
    wardrobe_return_instance(&crowd->wardrobe, figure->stand.instance);
    crowd->controls.items[figure->stand.instance] = pose_control_unset();
    figures->first_free = MIN(figures->first_free, (uint32_t)(figure - figures->all.items));
    *figure = (Figure){.stand = {figure->stand.id, .instance = NO_INDEX}};
}

Figure *figures_find(const Crowd *crowd, keel_figure id) {
    uint32_t place = (uint32_t)id.id - 1;
    Figure *figure = place < crowd->acting.figures.all.count ? &crowd->acting.figures.all.items[place] : NULL;
    if (!figure || !figure->costume || figure->stand.id.id != id.id) {
        error_set("figure %" PRIu64 " is not in this world: it was removed, or never added", id.id);
        return NULL;
    }
    return figure;
}

const Figure *figures_all(const Crowd *crowd, uint32_t *count) {
    *count = crowd->acting.figures.all.count;
    return crowd->acting.figures.all.items;
}

static Placement placement_of(const Stand *stand) {
    keel_vec3 at = stand->position, stretch = stand->stretch;
    keel_quat given = stand->rotation;
    versors q = glms_quat_normalize((versors){{given.x, given.y, given.z, given.w}});
    return (Placement){
        {at.x, at.y, at.z}, stand->scale, {q.x, q.y, q.z, q.w}, {stretch.x - 1, stretch.y - 1, stretch.z - 1}, 0};
}

bool figures_decide(Crowd *crowd) {
    Figures *figures = &crowd->acting.figures;
    uint32_t end = 0;
    if (figures->all.count && !ARRAY_RESERVE(figures->placements, crowd->controls.count)) {
        return false;
    }
    for (uint32_t i = 0; i < figures->all.count; i++) {
        const Figure *figure = &figures->all.items[i];
        if (figure->costume) {
            uint32_t instance = figure->stand.instance;
            crowd->controls.items[instance] = pose_control_unset();
            playlist_fill(&figure->playlist, crowd->dt, &crowd->controls.items[instance]);
            figures->placements.items[instance] = placement_of(&figure->stand);
            end = MAX(end, instance + 1);
        }
    }
    buffer_write(crowd->device, &crowd->placements, 0, figures->placements.items, end * sizeof(Placement));
    return true;
}

void figures_conclude(Crowd *crowd) {
    for (uint32_t i = 0; i < crowd->acting.figures.all.count; i++) {
        Figure *figure = &crowd->acting.figures.all.items[i];
        playlist_advance(&figure->playlist, crowd->dt);
        figure->is_posed = figure->costume != NULL;
    }
}

void figures_save(const Crowd *crowd, ByteWriter *writer) {
    BYTES_PUT(writer, crowd->acting.figures.all.count);
    for (uint32_t i = 0; i < crowd->acting.figures.all.count; i++) {
        const Figure *figure = &crowd->acting.figures.all.items[i];
        bytes_put_block(writer, &figure->stand, sizeof figure->stand);
        playlist_save(&figure->playlist, figure->costume, writer);
    }
}

static bool load_figure(Crowd *crowd, uint32_t place, ByteReader *reader) {
    Figure *figure = &crowd->acting.figures.all.items[place];
    const Stand *stand = &figure->stand;
    bytes_get_record(reader, &figure->stand, sizeof *stand);
    if (!((uint32_t)stand->id.id == place + 1 || FAIL("its id is damaged"))) {
        return false;
    }
    if (stand->instance != NO_INDEX &&
        !((stand->instance < crowd->wardrobe.instances.count || FAIL("its skeleton is missing")) &&
          stand_check(stand) && dress(crowd, crowd->wardrobe.instances.items[stand->instance].costume->name, figure))) {
        return false;
    }
    Bakery bakery = acting_bakery(crowd, figure->costume);
    playlist_load(&figure->playlist, &bakery, reader);
    return true;
}

bool figures_load(Crowd *crowd, ByteReader *reader) {
    Figures *figures = &crowd->acting.figures;
    uint32_t count = bytes_get_count(reader, sizeof(Stand));
    if (!ARRAY_RESERVE(figures->all, count)) {
        return false;
    }
    for (; figures->all.count < count; figures->all.count++) {
        if (!load_figure(crowd, figures->all.count, reader)) {
            return FAIL_IN("figure %u", figures->all.count + 1);
        }
    }
    return bytes_ok(reader);
}
