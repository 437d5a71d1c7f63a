// Sprites, tile maps and NPCs in a save. Files go by their paths, and animations, types and events by their names.
#include "def/definitions.h"
#include "world/sprite/sprites_internal.h"

static void save_recipe(ByteWriter *writer, Recipe recipe) {
    bytes_put_block(writer, recipe.bytes, recipe.size);
}

// The library keeps what was loaded before a restore, so its numbering is not canonical. A hash gets the atlas's
// definition instead, less the path that it starts with.
static void save_sheet(const SpriteLibrary *library, uint32_t sheet, ByteWriter *writer) {
    if (!writer->is_for_hash || sheet == SPRITE_NONE) {
        BYTES_PUT(writer, sheet);
        return;
    }
    ByteReader recipe = {library->sheets.items[sheet].recipe.bytes, library->sheets.items[sheet].recipe.size, false};
    bytes_get_text(&recipe);
    bytes_put_block(writer, recipe.at, recipe.left);
}

static void save_sprite(const SpriteLibrary *library, const WorldSprite *sprite, ByteWriter *writer) {
    const Atlas *atlas = library->sheets.items[sprite->sheet].atlas;
    save_sheet(library, sprite->sheet, writer);
    bytes_put_block(writer, &sprite->saved, sizeof sprite->saved);
    for (int side = 0; side < 2; side++) {
        bytes_put_text(writer, atlas->animations.items[sprite->saved.playback.pair.books[side]].name);
    }
}

static void save_map(const SpriteLibrary *library, const WorldTileMap *map, ByteWriter *writer) {
    const Tiling *tiling = &library->tilings.items[map->tiling];
    save_sheet(library, tiling->sheet, writer);
    save_recipe(writer, tiling->recipe);
    bytes_put_block(writer, &map->saved, sizeof map->saved);
    BYTES_PUT(writer, map->colliders.count);
    for (uint32_t i = 0; i < map->colliders.count; i++) {
        BYTES_PUT(writer, map->colliders.items[i]);
    }
}

bool sprites_save(keel_world *world, ByteWriter *writer) {
    const Sprites *sprites = world->sprites;
    const SpriteLibrary *library = sprites->library;
    uint32_t sheet_count = writer->is_for_hash ? 0 : library->sheets.count;
    bytes_put_block(writer, &sprites->camera, sizeof sprites->camera);
    BYTES_PUT(writer, sheet_count);
    for (uint32_t i = 0; i < sheet_count; i++) {
        save_recipe(writer, library->sheets.items[i].recipe);
    }
    slots_save(&sprites->sprites, writer);
    slots_save(&sprites->maps, writer);
    for (uint32_t i = 0; i < sprites->sprites.count; i++) {
        if (slots_at(&sprites->sprites, i)) {
            save_sprite(library, slots_at(&sprites->sprites, i), writer);
        }
    }
    for (uint32_t i = 0; i < sprites->maps.count; i++) {
        if (slots_at(&sprites->maps, i)) {
            save_map(library, slots_at(&sprites->maps, i), writer);
        }
    }
    return true;
}

// The lists of NPC files and of a type's events keep growing across a restore, so a hash leaves them out.
static void save_npc(const WorldNpc *npc, ByteWriter *writer) {
    uint32_t file = writer->is_for_hash ? 0 : npc->bestiary;
    uint32_t event_count = writer->is_for_hash ? 0 : npc->type->event_count;
    BYTES_PUT(writer, file);
    bytes_put_text(writer, npc->type->name);
    bytes_put_text(writer, npc->name);
    bytes_put_block(writer, &npc->saved, sizeof npc->saved);
    BYTES_PUT(writer, event_count);
    for (uint32_t event = NPC_BUILT_IN_EVENTS; event < event_count; event++) {
        bytes_put_text(writer, npc->type->events[event].name);
    }
}

// A restore drops the events of removed NPCs, other than hits, so they are not saved.
static bool is_event_kept(const Sprites *sprites, const keel_npc_event *event) {
    const Slot *slot = slots_at(&sprites->npcs, (uint32_t)event->npc.id - 1);
    return event->target.id || (slot && slot->id == event->npc.id);
}

bool npcs_save(keel_world *world, ByteWriter *writer) {
    const Sprites *sprites = world->sprites;
    uint32_t file_count = writer->is_for_hash ? 0 : sprites->library->bestiaries.count, event_count = 0;
    BYTES_PUT(writer, file_count);
    for (uint32_t i = 0; i < file_count; i++) {
        bytes_put_text(writer, sprites->library->bestiaries.items[i].path);
    }
    slots_save(&sprites->npcs, writer);
    for (uint32_t i = 0; i < sprites->npcs.count; i++) {
        if (slots_at(&sprites->npcs, i)) {
            save_npc(slots_at(&sprites->npcs, i), writer);
        }
    }
    // The next tick's on_tick reads these.
    for (uint32_t i = 0; i < sprites->events.count; i++) {
        event_count += is_event_kept(sprites, &sprites->events.items[i]);
    }
    BYTES_PUT(writer, event_count);
    for (uint32_t i = 0; i < sprites->events.count; i++) {
        const keel_npc_event *event = &sprites->events.items[i];
        if (is_event_kept(sprites, event)) {
            BYTES_PUT(writer, event->npc);
            BYTES_PUT(writer, event->target);
            BYTES_PUT(writer, event->damage);
            bytes_put_text(writer, event->name);
        }
    }
    return true;
}

// From the places that the saving world's library had, to this one's.
typedef ARRAY(uint32_t) Places;

typedef struct Restoring {
    keel_world *world;
    SpriteLibrary *library;
    ByteReader *reader;
    Places sheets, bestiaries;
} Restoring;

static bool load_sheets(Restoring *in) {
    uint32_t place;
    for (uint32_t count = bytes_get_count(in->reader, 1); count > 0; count--) {
        if (!library_load_sheet(in->library, bytes_get_block(in->reader), &place) || !ARRAY_PUSH(in->sheets, place)) {
            return false;
        }
    }
    return true;
}

static bool load_npc_files(Restoring *in) {
    uint32_t place;
    for (uint32_t count = bytes_get_count(in->reader, 1); count > 0; count--) {
        if (!library_add_bestiary(in->library, bytes_get_text(in->reader), &place) ||
            !ARRAY_PUSH(in->bestiaries, place)) {
            return false;
        }
    }
    return true;
}

static bool translate(const Places *places, uint32_t *place) {
    if (*place >= places->count) {
        return FAIL("it names a file of sprites that it does not list");
    }
    *place = places->items[*place];
    return true;
}

static bool load_sprite(Restoring *in, void *item) {
    WorldSprite *sprite = item;
    BYTES_GET(in->reader, sprite->sheet);
    bytes_get_record(in->reader, &sprite->saved, sizeof sprite->saved);
    bool ok = translate(&in->sheets, &sprite->sheet) && sprite_saved_check(&sprite->saved);
    for (int side = 0; ok && side < 2; side++) {
        const char *name = bytes_get_text(in->reader);
        ok = atlas_require(in->library->sheets.items[sprite->sheet].atlas, name ? name : "",
                           &sprite->saved.playback.pair.books[side]);
    }
    return ok;
}

static bool load_map(Restoring *in, void *item) {
    WorldTileMap *map = item;
    uint32_t sheet;
    BYTES_GET(in->reader, sheet);
    if ((sheet != SPRITE_NONE && !translate(&in->sheets, &sheet)) ||
        !library_load_tiling(in->library, bytes_get_block(in->reader), sheet, &map->tiling)) {
        return false;
    }
    bytes_get_record(in->reader, &map->saved, sizeof map->saved);
    uint32_t count = bytes_get_count(in->reader, sizeof(keel_body));
    if (!ARRAY_RESERVE(map->colliders, count)) {
        return false;
    }
    while (map->colliders.count < count) {
        bytes_get(in->reader, &map->colliders.items[map->colliders.count++], sizeof(keel_body));
    }
    return true;
}

// A type numbers users' events in the order that they were first raised, which may differ here.
static bool load_event_numbers(ByteReader *reader, NpcType *type, NpcAgent *mind) {
    uint32_t count, pending = mind->pending, playing = mind->animator.event;
    BYTES_GET(reader, count);
    if (count > NPC_MAX_EVENTS || playing >= count || MAX(mind->gait, mind->animator.gait) > NPC_RUN) {
        return FAIL("an NPC's events are damaged");
    }
    mind->pending &= NPC_EVENT(NPC_BUILT_IN_EVENTS) - 1;
    for (uint32_t saved = NPC_BUILT_IN_EVENTS, event; saved < count; saved++) {
        const char *name = bytes_get_text(reader);
        if (!npc_type_event(type, name ? name : "", &event)) {
            return false;
        }
        mind->pending |= pending & NPC_EVENT(saved) ? NPC_EVENT(event) : 0;
        mind->animator.event = playing == saved ? event : mind->animator.event;
    }
    mind->animator.playback.pair = type->events[mind->animator.event].pair;
    return true;
}

static bool load_npc(Restoring *in, void *item) {
    WorldNpc *npc = item;
    SavedNpc *saved = &npc->saved;
    uint32_t index;
    BYTES_GET(in->reader, npc->bestiary);
    const char *type = bytes_get_text(in->reader), *name = bytes_get_text(in->reader);
    bytes_get_record(in->reader, saved, sizeof *saved);
    if (!translate(&in->bestiaries, &npc->bestiary) || (name && !(npc->name = text_copy(name)))) {
        return false;
    }
    const Bestiary *bestiary = &in->library->bestiaries.items[npc->bestiary];
    if (!npc_file_find(bestiary->file, type ? type : "", &index)) {
        return FAIL_IN("%s", bestiary->path);
    }
    npc->type = &bestiary->file->types.items[index];
    saved->mind.task = saved->mind.task < npc->type->task_count ? saved->mind.task : SPRITE_NONE;
    return load_event_numbers(in->reader, npc->type, &saved->mind) &&
           (!world_has_body(in->world, saved->body) || keel_body_watch(in->world, saved->body, true));
}

static bool load_table(Restoring *in, const Slots *slots, bool (*load)(Restoring *, void *)) {
    for (uint32_t i = 0; i < slots->count; i++) {
        if (slots_at(slots, i) && (!load(in, slots_at(slots, i)) || !bytes_ok(in->reader))) {
            return false;
        }
    }
    return true;
}

static bool load_events(Sprites *sprites, ByteReader *reader) {
    for (uint32_t count = bytes_get_count(reader, sizeof(keel_npc)); count > 0; count--) {
        keel_npc_event event = {sizeof event, .name = "hit"};
        BYTES_GET(reader, event.npc);
        BYTES_GET(reader, event.target);
        BYTES_GET(reader, event.damage);
        const char *name = bytes_get_text(reader);
        const WorldNpc *npc = slots_find(&sprites->npcs, event.npc.id);
        uint32_t number;
        if (npc && name && !event.target.id && npc_type_event(npc->type, name, &number)) {
            event.name = npc->type->events[number].name;
        }
        if ((uint32_t)event.npc.id - 1 >= sprites->npcs.count) {
            return FAIL("an NPC's events are damaged");
        }
        if (is_event_kept(sprites, &event) && !ARRAY_PUSH(sprites->events, event)) {
            return false;
        }
    }
    return bytes_ok(reader);
}

bool sprites_load(keel_world *world, const Sprites *old, ByteReader *reader) {
    Sprites *sprites = world->sprites;
    library_release(sprites->library);
    sprites->library = old->library;
    sprites->library->owners++;
    Restoring in = {world, sprites->library, reader, {0}, {0}};
    bytes_get_record(reader, &sprites->camera, sizeof sprites->camera);
    bool ok = (!sprites->camera.size || pixel_camera_check(&sprites->camera, world->def.dimensions)) &&
              load_sheets(&in) && slots_load(&sprites->sprites, reader) && slots_load(&sprites->maps, reader) &&
              load_table(&in, &sprites->sprites, load_sprite) && load_table(&in, &sprites->maps, load_map);
    free(in.sheets.items);
    return ok;
}

bool npcs_load(keel_world *world, ByteReader *reader) {
    Sprites *sprites = world->sprites;
    Restoring in = {world, sprites->library, reader, {0}, {0}};
    bool ok = load_npc_files(&in) && slots_load(&sprites->npcs, reader) && load_table(&in, &sprites->npcs, load_npc) &&
              load_events(sprites, reader);
    free(in.bestiaries.items);
    return ok;
}
