// Saves, restores and hashes a world, one row of the table of systems at a time.
#include "base/hash.h"
#include "io/file.h"
#include "io/output.h"
#include "world/save/format.h"
#include "world/save/paths.h"
#include "world/save/scene_match.h"
#include "world/scenery/scenery.h"

static bool put_block(keel_world *world, void (*save)(keel_world *, ByteWriter *), ByteWriter *writer) {
    size_t opened = bytes_open_block(writer);
    if (save) {
        save(world, writer);
    }
    bytes_close_block(writer, opened);
    return !writer->failed;
}

static void *save_world(keel_world *world, ByteWriter writer, size_t *size) {
    bool ok = true;
    container_begin(&save_container, &writer);
    for (uint32_t i = 0; ok && i < world_system_count; i++) {
        const WorldSystem *system = world_systems[i];
        if (system->save) {
            save_put_chunk_header(&writer, system->tag, system->version);
            ok = put_block(world, system->save, &writer) && put_block(world, system->save_cache, &writer);
        }
    }
    if (!ok || !container_end(&save_container, &writer)) {
        free(writer.bytes.items);
        return NULL;
    }
    *size = writer.bytes.count;
    return writer.bytes.items;
}

void *keel_world_save(keel_world *world, size_t *size) {
    BEGIN_CALL(world, CALL_CONTROLS, NULL);
    REFUSE_NULL(size, NULL);
    SavePaths paths = save_paths_for_saving(world);
    void *bytes = save_world(world, (ByteWriter){.paths = &paths.map}, size);
    save_paths_free(&paths);
    return bytes;
}

void *world_checkpoint(keel_world *world, bool omits_statics, size_t *size) {
    return save_world(world, (ByteWriter){.is_checkpoint = true, .omits_statics = omits_statics}, size);
}

uint64_t world_static_stamp(const keel_world *world) {
    return physics_static_stamp(world->physics) + world->scenery->fixed_stamp;
}

bool keel_world_save_file(keel_world *world, const char *path) {
    BEGIN_CALL(world, CALL_CONTROLS, false);
    REFUSE_NULL(path, false);
    size_t size = 0;
    void *bytes = keel_world_save(world, &size);
    bool ok = bytes && output_write(path, OUTPUT_SAVE, bytes, size);
    free(bytes);
    return ok;
}

bool keel_world_hash(keel_world *world, uint64_t *hash) {
    BEGIN_CALL(world, CALL_READS, false);
    REFUSE_NULL(hash, false);
    ByteWriter writer = {.is_for_hash = true};
    bool ok = true;
    for (uint32_t i = 0; ok && i < world_system_count; i++) {
        const WorldSystem *system = world_systems[i];
        if (system->hash || system->save) {
            ok = put_block(world, system->hash ? system->hash : system->save, &writer);
        }
    }
    *hash = ok ? hash_checksum(writer.bytes.items, writer.bytes.count) : 0;
    free(writer.bytes.items);
    return ok;
}

static bool restore_state(keel_world *world, const WorldSystem *system, RestoreContext *from) {
    return system->restore(world, from) && bytes_ok(&from->state) &&
           (from->state.left == 0 ||
            FAIL("it is damaged: its chunk \"%s\" has %zu bytes too many", system->tag, from->state.left));
}

// One restore of a save.
typedef struct Restore {
    Chunk chunks[MAX_SYSTEMS];
    bool is_checkpoint, drops_caches;
    bool has_failed_in_cache;
    PathMap *paths;
} Restore;

static bool restore_systems(keel_world *world, const keel_world *old, Restore *restore, SceneMatch *scene) {
    RestoreContext from[MAX_SYSTEMS];
    bool ok = true;
    for (uint32_t i = 0; ok && i < world_system_count; i++) {
        const WorldSystem *system = world_systems[i];
        const Chunk *chunk = &restore->chunks[i];
        from[i] = (RestoreContext){old,
                                   chunk->version,
                                   chunk->state,
                                   restore->drops_caches ? (ByteReader){0} : chunk->cache,
                                   restore->is_checkpoint,
                                   restore->paths,
                                   scene};
        ok = (!system->create || system->create(world)) && (!from[i].version || restore_state(world, system, &from[i]));
    }
    for (uint32_t i = 0; ok && !restore->drops_caches && i < world_system_count; i++) {
        const WorldSystem *system = world_systems[i];
        ok = !from[i].version || !system->restore_cache || system->restore_cache(world, &from[i]) ||
             FAIL_IN("%s", system->name);
        restore->has_failed_in_cache = !ok;
    }
    return ok;
}

// The new systems are built beside the old, so that a refused save leaves the world unchanged.
static bool replace_systems(keel_world *world, Restore *restore) {
    keel_world staged = world_without_systems(world);
    SceneMatch scene = {0};
    bool was_plain = world_ids_set_plain(&staged.ids, true);
    bool ok = restore_systems(&staged, world, restore, &scene) && scene_match_finish(&scene, &staged);
    for (uint32_t i = 0; ok && i < world_system_count; i++) {
        if (world_systems[i]->take_over) {
            world_systems[i]->take_over(&staged, world);
        }
    }
    // Without edits, only a lack of memory can fail below, and the old world may have been emptied.
    bool is_replaced = ok && !scene.has_edits;
    ok = ok && scene_match_apply(&scene, &staged);
    is_replaced |= ok;
    world_destroy_systems(is_replaced ? world : &staged);
    if (is_replaced) {
        *world = staged;
        world_ids_set_plain(&world->ids, was_plain);
    } else {
        world_ids_adopt(&staged.ids, world->ids.tag);
    }
    scene_match_free(&scene);
    // Whatever fails here is tried again by the next tick.
    return ok && world_apply_edits(world);
}

// The state is enough to play on, so a cache that cannot be used does not cost the player the save.
static bool restore_chunks(keel_world *world, ByteReader reader, Restore *restore) {
    if (!save_find_chunks(reader, world_systems, world_system_count, restore->chunks)) {
        return false;
    }
    bool ok = replace_systems(world, restore);
    if (ok || !restore->has_failed_in_cache || restore->is_checkpoint) {
        return ok;
    }
    log_warning("this save's cache cannot be used, so it plays on, but not bit for bit: %s", keel_last_error());
    restore->drops_caches = true;
    return replace_systems(world, restore);
}

static bool restore_world(keel_world *world, const void *bytes, size_t size, Restore *restore) {
    ByteReader reader = {bytes, bytes ? size : 0, false};
    uint32_t format;
    if (!container_open(&save_container, &reader, &format)) {
        return false;
    }
    if (format == save_container.format) {
        return restore_chunks(world, reader, restore);
    }
    ByteWriter migrated = {0};
    bool ok = format1_migrate(reader, &migrated) &&
              restore_chunks(world, (ByteReader){migrated.bytes.items, migrated.bytes.count, false}, restore);
    free(migrated.bytes.items);
    return ok;
}

// `path` is the save's file, or NULL.
static bool restore_save(keel_world *world, const void *bytes, size_t size, const char *path) {
    SavePaths paths = save_paths_for_restoring(world, path);
    bool ok = restore_world(world, bytes, size, &(Restore){.paths = &paths.map});
    if (!ok && paths.irregular) {
        error_set("it names %s, which is not a regular file", paths.irregular);
    }
    save_paths_free(&paths);
    return ok;
}

bool keel_world_restore(keel_world *world, const void *bytes, size_t size) {
    BEGIN_CALL(world, CALL_CONTROLS, false);
    return restore_save(world, bytes, size, NULL);
}

bool world_restore_checkpoint(keel_world *world, const void *bytes, size_t size) {
    return restore_world(world, bytes, size, &(Restore){.is_checkpoint = true});
}

bool keel_world_restore_file(keel_world *world, const char *path) {
    BEGIN_CALL(world, CALL_CONTROLS, false);
    REFUSE_NULL(path, false);
    size_t size = 0;
    char *bytes = file_read(path, &size);
    bool ok = bytes && (restore_save(world, bytes, size, path) || FAIL_IN("%s", path));
    free(bytes);
    return ok;
}
