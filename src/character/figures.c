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
static bool dress(CharacterSystem *characters, const char *model, Figure *figure) {
    figure->asset =
        model || FAIL("model: a figure needs one") ? asset_cache_find(&characters->asset_cache, model) : NULL;
    if (!figure->asset || !ARRAY_RESERVE(characters->controls, characters->controls.count + 1)) {
        return false;
    }
    figure->stand.instance = asset_cache_take_instance(&characters->asset_cache, figure->asset, figure->stand.instance);
    if (figure->stand.instance == NO_INDEX) {
        return false;
    }
    animator_restart_instance(characters->asset_cache.animator, figure->stand.instance);
    return characters_fit_instances(characters) && device_ok(characters->device);
}

keel_figure figures_add(CharacterSystem *characters, const char *model, Stand stand) {
    Figures *figures = &characters->acting.figures;
    while (figures->first_free < figures->all.count && figures->all.items[figures->first_free].asset) {
        figures->first_free++;
    }
    uint32_t place = figures->first_free;
    Figure figure = {.stand = stand};
    figure.stand.instance = NO_INDEX;
    if (!ARRAY_RESERVE(figures->all, place + 1) || !dress(characters, model, &figure)) {
        return (keel_figure){0};
    }
    uint64_t earlier = figures->all.items[place].stand.id.id;
    figure.stand.id.id = earlier ? earlier + next_serial : place + 1;
    figures->all.items[place] = figure;
    figures->all.count = MAX(figures->all.count, place + 1);
    return figure.stand.id;
}

void figures_remove(CharacterSystem *characters, Figure *figure) {
    Figures *figures = &characters->acting.figures;
    asset_cache_return_instance(&characters->asset_cache, figure->stand.instance);
    characters->controls.items[figure->stand.instance] = pose_control_unset();
    figures->first_free = MIN(figures->first_free, (uint32_t)(figure - figures->all.items));
    *figure = (Figure){.stand = {figure->stand.id, .instance = NO_INDEX}};
}

Figure *figures_find(const CharacterSystem *characters, keel_figure id) {
    uint32_t place = (uint32_t)id.id - 1;
    Figure *figure = place < characters->acting.figures.all.count ? &characters->acting.figures.all.items[place] : NULL;
    if (!figure || !figure->asset || figure->stand.id.id != id.id) {
        error_set("figure %" PRIu64 " is not in this world: it was removed, or never added", id.id);
        return NULL;
    }
    return figure;
}

const Figure *figures_all(const CharacterSystem *characters, uint32_t *count) {
    *count = characters->acting.figures.all.count;
    return characters->acting.figures.all.items;
}

static Placement placement_of(const Stand *stand) {
    keel_vec3 at = stand->position, stretch = stand->stretch;
    keel_quat given = stand->rotation;
    versors q = glms_quat_normalize((versors){{given.x, given.y, given.z, given.w}});
    return (Placement){
        {at.x, at.y, at.z}, stand->scale, {q.x, q.y, q.z, q.w}, {stretch.x - 1, stretch.y - 1, stretch.z - 1}, 0};
}

bool figures_decide(CharacterSystem *characters) {
    Figures *figures = &characters->acting.figures;
    uint32_t end = 0;
    if (figures->all.count && !ARRAY_RESERVE(figures->placements, characters->controls.count)) {
        return false;
    }
    for (uint32_t i = 0; i < figures->all.count; i++) {
        const Figure *figure = &figures->all.items[i];
        if (figure->asset) {
            uint32_t instance = figure->stand.instance;
            characters->controls.items[instance] = pose_control_unset();
            clip_player_fill(&figure->playlist, characters->dt, &characters->controls.items[instance]);
            figures->placements.items[instance] = placement_of(&figure->stand);
            end = MAX(end, instance + 1);
        }
    }
    buffer_write(characters->device, &characters->placements, 0, figures->placements.items, end * sizeof(Placement));
    return true;
}

void figures_conclude(CharacterSystem *characters) {
    for (uint32_t i = 0; i < characters->acting.figures.all.count; i++) {
        Figure *figure = &characters->acting.figures.all.items[i];
        clip_player_advance(&figure->playlist, characters->dt);
        figure->is_posed = figure->asset != NULL;
    }
}

void figures_save(const CharacterSystem *characters, ByteWriter *writer) {
    BYTES_PUT(writer, characters->acting.figures.all.count);
    for (uint32_t i = 0; i < characters->acting.figures.all.count; i++) {
        const Figure *figure = &characters->acting.figures.all.items[i];
        bytes_put_block(writer, &figure->stand, sizeof figure->stand);
        clip_player_save(&figure->playlist, figure->asset, writer);
    }
}

static bool load_figure(CharacterSystem *characters, uint32_t place, ByteReader *reader) {
    Figure *figure = &characters->acting.figures.all.items[place];
    const Stand *stand = &figure->stand;
    bytes_get_record(reader, &figure->stand, sizeof *stand);
    if (!((uint32_t)stand->id.id == place + 1 || FAIL("its id is damaged"))) {
        return false;
    }
    if (stand->instance != NO_INDEX &&
        !((stand->instance < characters->asset_cache.instances.count || FAIL("its skeleton is missing")) &&
          stand_check(stand) &&
          dress(characters, characters->asset_cache.instances.items[stand->instance].asset->name, figure))) {
        return false;
    }
    ClipBakeContext bakery = acting_bakery(characters, figure->asset);
    clip_player_load(&figure->playlist, &bakery, reader);
    return true;
}

bool figures_load(CharacterSystem *characters, ByteReader *reader) {
    Figures *figures = &characters->acting.figures;
    uint32_t count = bytes_get_count(reader, sizeof(Stand));
    if (!ARRAY_RESERVE(figures->all, count)) {
        return false;
    }
    for (; figures->all.count < count; figures->all.count++) {
        if (!load_figure(characters, figures->all.count, reader)) {
            return FAIL_IN("figure %u", figures->all.count + 1);
        }
    }
    return bytes_ok(reader);
}
