// Hands out skeleton instances, and saves them.
#include "animation/instance/skeleton_system.h"

#include "asset/import/import.h"
#include "base/hash.h"

SkeletonSystem *skeletons_create(Device *device, float dt) {
    SkeletonSystem *system = NEW(SkeletonSystem, 1);
    if (system) {
        *system = (SkeletonSystem){.device = device, .dt = dt};
    }
    return system;
}

void skeletons_destroy(SkeletonSystem *system) {
    if (!system) {
        return;
    }
    device_finish(system->device);
    animator_free(system->animator);
    asset_cache_free(&system->assets);
    for (uint32_t i = 0; i < system->instances.count; i++) {
        free(system->instances.items[i].holds);
    }
    sockets_free(&system->sockets);
    free(system->held.items);
    free(system->turns.held.items);
    free(system->turns.sent.items);
    free(system->baked.items);
    free(system->instances.items);
    free(system->controls.items);
    buffer_free(&system->placements);
    free(system);
}

static bool add_skeleton(SkeletonSystem *system, CharacterAsset *asset) {
    system->animator = system->animator ? system->animator : animator_create(system->device);
    asset->skeleton = system->animator ? animator_add_rig(system->animator, asset->model, &asset->rig) : NO_INDEX;
    asset->own_clip_count = ROLE_COUNT + asset->rig.action_count;
    return asset->skeleton != NO_INDEX;
}

CharacterAsset *skeletons_find_asset(SkeletonSystem *system, const char *name) {
    CharacterAsset *asset = asset_cache_find(&system->assets, name);
    if (asset) {
        return asset;
    }
    asset = character_asset_load(name, &system->assets.names);
    if (asset && (!name || add_skeleton(system, asset)) && asset_cache_add(&system->assets, asset)) {
        return asset;
    }
    character_asset_release(asset);
    return NULL;
}

// Leaves the asset as a new load would, so that no save depends on it, and no result on whether it stayed loaded.
static void forget_baked_clips(SkeletonSystem *system, const CharacterAsset *asset) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < system->baked.count; i++) {
        if (system->baked.items[i].asset != asset) {
            system->baked.items[kept++] = system->baked.items[i];
        }
    }
    if (kept < system->baked.count) {
        animator_truncate_clips(system->animator, asset->skeleton, asset->own_clip_count);
    }
    system->baked.count = kept;
}

void skeletons_sweep(SkeletonSystem *system) {
    for (CharacterAsset *asset; (asset = asset_cache_evict(&system->assets));) {
        forget_baked_clips(system, asset);
        animator_remove_skeleton(system->animator, asset->skeleton);
        character_asset_release(asset);
    }
}

// Appends a vacant instance.
static bool add_instance(SkeletonSystem *system, uint32_t node_count) {
    uint32_t count = system->instances.count + 1;
    system->animator = system->animator ? system->animator : animator_create(system->device);
    if (!system->animator || !ARRAY_RESERVE(system->instances, count) || !ARRAY_RESERVE(system->controls, count) ||
        animator_add_vacant_instance(system->animator, node_count) == NO_INDEX) {
        return false;
    }
    system->instances.items[system->instances.count++].node_count = node_count;
    system->controls.items[system->controls.count++] = pose_control_unset();
    buffer_reserve(system->device, &system->placements, count * sizeof(Placement));
    return true;
}

static void occupy(SkeletonSystem *system, uint32_t instance, CharacterAsset *asset) {
    system->instances.items[instance].asset = asset;
    asset->instance_count++;
    animator_occupy_instance(system->animator, instance, asset->skeleton);
}

static uint32_t occupy_first_vacant(SkeletonSystem *system, CharacterAsset *asset) {
    const SkeletonInstance *instances = system->instances.items;
    uint32_t count = system->instances.count, node_count = asset->model->node_count;
    while (system->first_vacant < count && instances[system->first_vacant].asset) {
        system->first_vacant++;
    }
    uint32_t index = system->first_vacant;
    while (index < count && (instances[index].asset || instances[index].node_count != node_count)) {
        index++;
    }
    if (index == count && !add_instance(system, node_count)) {
        return NO_INDEX;
    }
    occupy(system, index, asset);
    return index;
}

uint32_t skeletons_acquire(SkeletonSystem *system, CharacterAsset *asset, uint32_t wanted) {
    uint32_t index = wanted != NO_INDEX ? wanted : occupy_first_vacant(system, asset);
    if (index == NO_INDEX) {
        return NO_INDEX;
    }
    for (; asset && index < system->instances.count; index++) {
        SkeletonInstance *instance = &system->instances.items[index];
        if (instance->asset == asset && !instance->is_used) {
            instance->is_used = true;
            skeletons_restart(system, index);
            return device_ok(system->device) ? index : NO_INDEX;
        }
    }
    error_set("its skeleton is missing");
    return NO_INDEX;
}

void skeletons_release(SkeletonSystem *system, uint32_t instance) {
    animator_vacate_instance(system->animator, instance);
    turn_table_drop(&system->turns, instance);
    CharacterAsset *asset = system->instances.items[instance].asset;
    system->holds_are_changing |= system->instances.items[instance].holds != NULL;
    free(system->instances.items[instance].holds);
    system->instances.items[instance] = (SkeletonInstance){.node_count = asset->model->node_count};
    system->controls.items[instance] = pose_control_unset();
    system->first_vacant = MIN(system->first_vacant, instance);
    if (--asset->instance_count == 0) {
        forget_baked_clips(system, asset);
        asset_cache_note_idle(&system->assets, asset);
    }
}

void skeletons_restart(SkeletonSystem *system, uint32_t instance) {
    animator_restart_instance(system->animator, instance);
    system->instances.items[instance].is_posed = false;
}

static bool is_range_needed(const void *user, const BakedClip *range) {
    const SkeletonSystem *system = user;
    for (uint32_t i = 0; i < system->instances.count; i++) {
        const SkeletonInstance *instance = &system->instances.items[i];
        if (instance->asset == range->asset && clip_player_needs(&instance->clips, range->index)) {
            return true;
        }
    }
    return false;
}

ClipBakeContext skeletons_bake_context(SkeletonSystem *system, CharacterAsset *asset) {
    return (ClipBakeContext){system->animator,      &system->baked,  asset,
                             &system->assets.names, is_range_needed, .user = system};
}

// A restore replaces no range, so that each gets the index that it had.
static ClipBakeContext restoring_context(SkeletonSystem *system, CharacterAsset *asset) {
    return (ClipBakeContext){system->animator, &system->baked, asset, .names = &system->assets.names};
}

// Vacant instances are saved too, because the cache and the owners refer to instances by index.
void skeletons_save(const SkeletonSystem *system, ByteWriter *writer) {
    BYTES_PUT(writer, system->instances.count);
    for (uint32_t i = 0; i < system->instances.count; i++) {
        const SkeletonInstance *instance = &system->instances.items[i];
        if (instance->asset) {
            bytes_put_path(writer, instance->asset->name);
        } else {
            bytes_put_text(writer, NULL);
            BYTES_PUT(writer, instance->node_count);
        }
    }
    baked_clips_save(&system->baked, writer);
    size_t players = bytes_open_block(writer);
    for (uint32_t i = 0; i < system->instances.count; i++) {
        const SkeletonInstance *instance = &system->instances.items[i];
        if (instance->is_used) {
            BYTES_PUT(writer, i);
            clip_player_save(&instance->clips, instance->asset, writer);
        }
    }
    bytes_close_block(writer, players);
}

static bool load_instance(SkeletonSystem *system, PathMap *paths, ByteReader *reader) {
    const char *name = bytes_get_path(reader, paths);
    if (!name) {
        uint32_t node_count;
        BYTES_GET(reader, node_count);
        return (node_count - 1 < MAX_MODEL_NODES || FAIL("a skeleton has no model")) &&
               add_instance(system, node_count);
    }
    CharacterAsset *asset = skeletons_find_asset(system, name);
    if (!asset || !add_instance(system, asset->model->node_count)) {
        return false;
    }
    occupy(system, system->instances.count - 1, asset);
    return true;
}

// Version 1 named a model for unused instances too. They are those with no player.
static bool load_players(SkeletonSystem *system, ByteReader players) {
    for (uint32_t next = 0; next < system->instances.count; next++) {
        uint32_t index = NO_INDEX;
        ByteReader rest = players;
        if (rest.left > 0) {
            BYTES_GET(&rest, index);
        }
        SkeletonInstance *instance = &system->instances.items[next];
        if (instance->asset && index == next) {
            players = rest;
            clip_player_load(&instance->clips, restoring_context(system, instance->asset), &players);
        } else if (instance->asset) {
            skeletons_release(system, next);
        }
    }
    return bytes_ok(&players) && (players.left == 0 || FAIL("a clip's skeleton is missing"));
}

bool skeletons_load(SkeletonSystem *system, PathMap *paths, ByteReader *reader) {
    for (uint32_t count = bytes_get_count(reader, sizeof(uint32_t)); count > 0; count--) {
        if (!load_instance(system, paths, reader)) {
            return false;
        }
    }
    for (uint32_t count = bytes_get_count(reader, 3 * sizeof(uint32_t)); count > 0; count--) {
        const char *name = bytes_get_path(reader, paths);
        CharacterAsset *asset = name || FAIL("a clip has no model") ? skeletons_find_asset(system, name) : NULL;
        if (!asset) {
            return false;
        }
        baked_clip_load(restoring_context(system, asset), reader);
    }
    return load_players(system, bytes_get_block(reader)) && bytes_ok(reader);
}

uint64_t skeletons_digest(const SkeletonSystem *system) {
    uint64_t hash = HASH_START;
    for (uint32_t i = 0; i < system->instances.count; i++) {
        const CharacterAsset *asset = system->instances.items[i].asset;
        hash = asset ? HASH_VALUE(hash, asset->digest) : hash;
    }
    return hash;
}

void skeletons_put_poses(const SkeletonSystem *system, ByteWriter *writer) {
    if (!system->animator) {
        return;
    }
    uint32_t count = animator_bone_count(system->animator);
    Affine *bones = NEW(Affine, count);
    bool ok = bones && buffer_read(system->device, animator_bones(system->animator), 0, bones, count * sizeof *bones);
    for (uint32_t i = 0; ok && i < system->instances.count; i++) {
        const SkeletonInstance *instance = &system->instances.items[i];
        bytes_put(writer, bones + animator_first_bone(system->animator, i),
                  instance->is_posed ? instance->node_count * sizeof *bones : 0);
    }
    free(bones);
    writer->failed |= !ok;
}

void skeletons_save_cache(const SkeletonSystem *system, ByteWriter *writer) {
    if (!system->instances.count) {
        return;
    }
    uint64_t mark = skeletons_digest(system);
    BYTES_PUT(writer, mark);
    animator_save(system->animator, writer);
    for (uint32_t i = 0; i < system->instances.count; i++) {
        uint32_t is_posed = system->instances.items[i].is_posed;
        BYTES_PUT(writer, is_posed);
    }
}

bool skeletons_load_cache(SkeletonSystem *system, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (!system->instances.count || mark != skeletons_digest(system)) {
        return true;
    }
    animator_load(system->animator, reader);
    for (uint32_t i = 0; animator_was_loaded(system->animator) && i < system->instances.count; i++) {
        uint32_t is_posed;
        BYTES_GET(reader, is_posed);
        system->instances.items[i].is_posed = is_posed && system->instances.items[i].is_used;
    }
    return bytes_ok(reader) && device_ok(system->device);
}
