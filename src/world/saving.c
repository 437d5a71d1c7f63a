// The save format: a header, the logical state, the caches, and a checksum. docs/saves.md describes it.
#include "physics/saving.h"
#include "base/hash.h"
#include "character/animation.h"
#include "def/definitions.h"
#include "io/file.h"
#include "world/state.h"

enum { SAVE_FORMAT = 1 };
static const char magic[8] = {'K', 'E', 'E', 'L', 'S', 'A', 'V', 'E'};

typedef struct SavedWorld {
    uint64_t tick_count, player;
    keel_vec3 gravity;
    float tick_rate, solver_rate;
    uint32_t dimensions, sleep, reserved;
} SavedWorld;

static void save_names(const Names *names, ByteWriter *writer) {
    BYTES_PUT(writer, names->count);
    for (uint32_t i = 0; i < names->count; i++) {
        BYTES_PUT(writer, names->items[i].id);
        bytes_put_text(writer, names->items[i].name);
    }
}

static bool save_caches(keel_world *world, ByteWriter *writer) {
    size_t cache = bytes_open_block(writer);
    if (!physics_save_cache(world->physics, writer)) {
        return false;
    }
    bytes_close_block(writer, cache);
    cache = bytes_open_block(writer);
    characters_save_cache(world->characters, writer);
    bytes_close_block(writer, cache);
    size_t sprites = bytes_open_block(writer);
    sprites_save(world->sprites, writer);
    bytes_close_block(writer, sprites);
    size_t acting = bytes_open_block(writer);
    acting_save(world->characters, writer);
    bytes_close_block(writer, acting);
    cache = bytes_open_block(writer);
    acting_save_cache(world->characters, writer);
    bytes_close_block(writer, cache);
    return true;
}

// No build has a mark of 0.
static bool save_foreign_caches(keel_world *world, ByteWriter *writer) {
    (void)world;
    const uint64_t mark = 0;
    bytes_put_block(writer, &mark, sizeof mark);
    bytes_put_block(writer, &mark, sizeof mark);
    return true;
}

static bool save_world(keel_world *world, bool put_caches(keel_world *, ByteWriter *), ByteWriter *writer) {
    const keel_world_def *def = &world->def;
    const uint32_t format = SAVE_FORMAT;
    SavedWorld saved = {world->tick_count, world->player.id, def->gravity, def->tick_rate,
                        def->solver_rate,  def->dimensions,  def->sleep,   0};
    BYTES_PUT(writer, magic);
    BYTES_PUT(writer, format);
    bytes_put_block(writer, &saved, sizeof saved);
    save_names(&world->named_bodies, writer);
    save_names(&world->joint_names, writer);
    save_names(&world->character_names, writer);
    if (!physics_save(world->physics, writer)) {
        return false;
    }
    characters_save(world->characters, writer);
    if (!put_caches(world, writer)) {
        return false;
    }
    uint64_t sum = writer->failed ? 0 : hash_checksum(writer->bytes.items, writer->bytes.count);
    BYTES_PUT(writer, sum);
    return !writer->failed;
}

void *keel_world_save(keel_world *world, size_t *size) {
    REFUSE_NULL(world, NULL);
    REFUSE_NULL(size, NULL);
    // The scene's script has played its part of this tick, and a restore would play that again.
    if (world->is_stepping) {
        error_set("a world cannot be saved from on_tick: save it between steps");
        return NULL;
    }
    ByteWriter writer = {0};
    if (!save_world(world, save_caches, &writer)) {
        free(writer.bytes.items);
        return NULL;
    }
    *size = writer.bytes.count;
    return writer.bytes.items;
}

bool keel_world_save_file(keel_world *world, const char *path) {
    REFUSE_NULL(world, false);
    REFUSE_NULL(path, false);
    size_t size = 0;
    void *bytes = keel_world_save(world, &size);
    bool ok = bytes && file_write(path, bytes, size);
    free(bytes);
    return ok;
}

bool world_save_as_another_build(keel_world *world, const char *path) {
    ByteWriter writer = {0};
    bool ok =
        save_world(world, save_foreign_caches, &writer) && file_write(path, writer.bytes.items, writer.bytes.count);
    free(writer.bytes.items);
    return ok;
}

static bool open_save(ByteReader *reader) {
    uint64_t sum;
    uint32_t format;
    if (reader->left < sizeof magic + sizeof format + sizeof sum || memcmp(reader->at, magic, sizeof magic) != 0) {
        return FAIL("it is not a Keel save");
    }
    reader->left -= sizeof sum;
    memcpy(&sum, reader->at + reader->left, sizeof sum);
    bool is_whole = sum == hash_checksum(reader->at, reader->left);
    char skipped[sizeof magic];
    BYTES_GET(reader, skipped);
    BYTES_GET(reader, format);
    return (format <= SAVE_FORMAT ||
            FAIL("its format is %u, and this Keel reads up to %d: use a newer Keel", format, SAVE_FORMAT)) &&
           (is_whole || FAIL("it is cut short or damaged: its checksum does not match"));
}

static bool load_names(Names *names, ByteReader *reader) {
    for (uint32_t i = 0, count = bytes_get_count(reader, sizeof(uint64_t)); i < count; i++) {
        Named named;
        BYTES_GET(reader, named.id);
        if (!names_prepare(names, bytes_get_text(reader), &named.name)) {
            return false;
        }
        names->items[names->count++] = named;
    }
    return bytes_ok(reader);
}

static bool load_systems(keel_world *world, const keel_world *old, ByteReader *reader) {
    if (!load_names(&world->named_bodies, reader) || !load_names(&world->joint_names, reader) ||
        !load_names(&world->character_names, reader) || !world_start_systems(world) ||
        !physics_load(world->physics, old->physics, world->tick_count, reader) ||
        !characters_load(world->characters, old->characters, reader)) {
        return false;
    }
    ByteReader physics_cache = bytes_get_block(reader), characters_cache = bytes_get_block(reader);
    ByteReader sprites = reader->left ? bytes_get_block(reader) : *reader;
    // A save may end here, and then has no ragdolls or figures.
    ByteReader acting = reader->left ? bytes_get_block(reader) : (ByteReader){0};
    ByteReader acting_cache = reader->left ? bytes_get_block(reader) : (ByteReader){0};

    return bytes_ok(reader) && (!acting.left || acting_load(world->characters, &acting)) &&
           physics_load_cache(world->physics, &physics_cache) &&
           characters_load_cache(world->characters, &characters_cache) &&
           acting_load_cache(world->characters, &acting_cache) && sprites_load(world, old->sprites, &sprites) &&
           (!world->player.id || characters_find(world->characters, world->player) || FAIL("its player is missing"));
}

bool keel_world_restore(keel_world *world, const void *bytes, size_t size) {
    REFUSE_NULL(world, false);
    if (world->is_stepping) {
        return FAIL("a world cannot be restored from on_tick");
    }
    ByteReader reader = {bytes, bytes ? size : 0, false};
    if (!open_save(&reader)) {
        return false;
    }
    SavedWorld saved = {0};
    bytes_get_record(&reader, &saved, sizeof saved);
    // The new systems are built beside the old, so that a refusal leaves the world whole.
    keel_world staged = *world;
    staged.physics = NULL, staged.characters = NULL, staged.queries = NULL, staged.sprites = NULL;
    staged.named_bodies = staged.joint_names = staged.character_names = (Names){0};
    staged.def.gravity = saved.gravity;
    staged.def.tick_rate = saved.tick_rate;
    staged.def.solver_rate = saved.solver_rate;
    staged.def.dimensions = saved.dimensions;
    staged.def.sleep = saved.sleep;
    staged.tick_count = saved.tick_count;
    staged.player.id = saved.player;
    staged.script.unfinished_tick = 0;
    bool ok = world_def_check(&staged.def) && load_systems(&staged, world, &reader);
    world_end_systems(ok ? world : &staged);
    if (ok) {
        *world = staged;
    }
    return ok;
}

bool keel_world_restore_file(keel_world *world, const char *path) {
    REFUSE_NULL(world, false);
    REFUSE_NULL(path, false);
    size_t size = 0;
    char *bytes = file_read(path, &size);
    bool ok = bytes && (keel_world_restore(world, bytes, size) || FAIL_IN("%s", path));
    free(bytes);
    return ok;
}
