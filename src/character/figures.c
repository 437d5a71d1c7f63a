#include "character/character_system_internal.h"
#include "def/definitions.h"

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
static bool dress(CharacterSystem *system, const char *model, Figure *figure) {
    figure->asset = model || FAIL("model: a figure needs one") ? asset_cache_find(&system->asset_cache, model) : NULL;
    if (!figure->asset || !ARRAY_RESERVE(system->controls, system->controls.count + 1)) {
        return false;
    }
    figure->stand.instance = asset_cache_take_instance(&system->asset_cache, figure->asset, figure->stand.instance);
    if (figure->stand.instance == NO_INDEX) {
        return false;
    }
    animator_restart_instance(system->asset_cache.animator, figure->stand.instance);
    return characters_fit_instances(system) && device_ok(system->device);
}

keel_figure figures_add(CharacterSystem *system, const char *model, Stand stand) {
    Figures *figures = &system->acting.figures;
    while (figures->first_free < figures->all.count && figures->all.items[figures->first_free].asset) {
        figures->first_free++;
    }
    uint32_t slot = figures->first_free;
    Figure figure = {.stand = stand};
    figure.stand.instance = NO_INDEX;
    if (!ARRAY_RESERVE(figures->all, slot + 1) || !dress(system, model, &figure)) {
        return (keel_figure){0};
    }
    uint64_t earlier = figures->all.items[slot].stand.id.id;
    figure.stand.id.id = earlier ? earlier + next_serial : slot + 1;
    figures->all.items[slot] = figure;
    figures->all.count = MAX(figures->all.count, slot + 1);
    return figure.stand.id;
}

void figures_remove(CharacterSystem *system, Figure *figure) {
    Figures *figures = &system->acting.figures;
    asset_cache_return_instance(&system->asset_cache, figure->stand.instance);
    system->controls.items[figure->stand.instance] = pose_control_unset();
    figures->first_free = MIN(figures->first_free, (uint32_t)(figure - figures->all.items));
    *figure = (Figure){.stand = {figure->stand.id, .instance = NO_INDEX}};
}

Figure *figures_find(const CharacterSystem *system, keel_figure id) {
    uint32_t slot = (uint32_t)id.id - 1;
    Figure *figure = slot < system->acting.figures.all.count ? &system->acting.figures.all.items[slot] : NULL;
    if (!figure || !figure->asset || figure->stand.id.id != id.id) {
        error_set("figure %" PRIu64 " is not in this world: it was removed, or never added", id.id);
        return NULL;
    }
    return figure;
}

const Figure *figures_all(const CharacterSystem *system, uint32_t *count) {
    *count = system->acting.figures.all.count;
    return system->acting.figures.all.items;
}

static Placement placement_of(const Stand *stand) {
    keel_vec3 at = stand->position, stretch = stand->stretch;
    keel_quat given = stand->rotation;
    versors q = glms_quat_normalize((versors){{given.x, given.y, given.z, given.w}});
    return (Placement){
        {at.x, at.y, at.z}, stand->scale, {q.x, q.y, q.z, q.w}, {stretch.x - 1, stretch.y - 1, stretch.z - 1}, 0};
}

bool figures_decide(CharacterSystem *system) {
    Figures *figures = &system->acting.figures;
    uint32_t end = 0;
    if (figures->all.count && !ARRAY_RESERVE(figures->placements, system->controls.count)) {
        return false;
    }
    for (uint32_t i = 0; i < figures->all.count; i++) {
        const Figure *figure = &figures->all.items[i];
        if (figure->asset) {
            uint32_t instance = figure->stand.instance;
            system->controls.items[instance] = pose_control_unset();
            clip_player_fill(&figure->clips, system->dt, &system->controls.items[instance]);
            figures->placements.items[instance] = placement_of(&figure->stand);
            end = MAX(end, instance + 1);
        }
    }
    buffer_write(system->device, &system->placements, 0, figures->placements.items, end * sizeof(Placement));
    return true;
}

void figures_conclude(CharacterSystem *system) {
    for (uint32_t i = 0; i < system->acting.figures.all.count; i++) {
        Figure *figure = &system->acting.figures.all.items[i];
        clip_player_advance(&figure->clips, system->dt);
        figure->is_posed = figure->asset != NULL;
    }
}

void figures_save(const CharacterSystem *system, ByteWriter *writer) {
    BYTES_PUT(writer, system->acting.figures.all.count);
    for (uint32_t i = 0; i < system->acting.figures.all.count; i++) {
        const Figure *figure = &system->acting.figures.all.items[i];
        bytes_put_block(writer, &figure->stand, sizeof figure->stand);
        clip_player_save(&figure->clips, figure->asset, writer);
    }
}

static bool load_figure(CharacterSystem *system, uint32_t slot, ByteReader *reader) {
    Figure *figure = &system->acting.figures.all.items[slot];
    const Stand *stand = &figure->stand;
    bytes_get_record(reader, &figure->stand, sizeof *stand);
    if (!((uint32_t)stand->id.id == slot + 1 || FAIL("its id is damaged"))) {
        return false;
    }
    if (stand->instance != NO_INDEX &&
        !((stand->instance < system->asset_cache.instances.count || FAIL("its skeleton is missing")) &&
          stand_check(stand) &&
          dress(system, system->asset_cache.instances.items[stand->instance].asset->name, figure))) {
        return false;
    }
    ClipBakeContext context = acting_bakery(system, figure->asset);
    clip_player_load(&figure->clips, &context, reader);
    return true;
}

bool figures_load(CharacterSystem *system, ByteReader *reader) {
    Figures *figures = &system->acting.figures;
    uint32_t count = bytes_get_count(reader, sizeof(Stand));
    if (!ARRAY_RESERVE(figures->all, count)) {
        return false;
    }
    for (; figures->all.count < count; figures->all.count++) {
        if (!load_figure(system, figures->all.count, reader)) {
            return FAIL_IN("figure %u", figures->all.count + 1);
        }
    }
    return bytes_ok(reader);
}
