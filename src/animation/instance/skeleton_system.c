// Hands out skeleton instances, and saves them.
#include "animation/instance/skeleton_system.h"

#include "base/hash.h"

#include <string.h>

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
    for (uint32_t i = 0; i < system->assets.count; i++) {
        character_asset_free(system->assets.items[i]);
    }
    free(system->assets.items);
    free(system->baked.items);
    free(system->instances.items);
    free(system->controls.items);
    buffer_free(&system->placements);
    free(system);
}

static bool add_skeleton(SkeletonSystem *system, CharacterAsset *asset) {
    system->animator = system->animator ? system->animator : animator_create(system->device);
    asset->skeleton = system->animator ? animator_add_rig(system->animator, asset->model, &asset->rig) : NO_INDEX;
    return asset->skeleton != NO_INDEX;
}

CharacterAsset *skeletons_find_asset(SkeletonSystem *system, const char *name) {
    for (uint32_t i = 0; i < system->assets.count; i++) {
        CharacterAsset *asset = system->assets.items[i];
        if (name && asset->name ? strcmp(asset->name, name) == 0 : name == asset->name) {
            return asset;
        }
    }
    CharacterAsset *asset = character_asset_load(name);
    if (asset && (!name || add_skeleton(system, asset)) && ARRAY_PUSH(system->assets, asset)) {
        return asset;
    }
    character_asset_free(asset);
    return NULL;
}

// Appends an unused instance.
static bool add_instance(SkeletonSystem *system, CharacterAsset *asset) {
    uint32_t count = system->instances.count + 1;
    if (!ARRAY_RESERVE(system->instances, count) || !ARRAY_RESERVE(system->controls, count) ||
        animator_add_instance(system->animator, asset->skeleton) == NO_INDEX) {
        return false;
    }
    system->instances.items[system->instances.count++].asset = asset;
    system->controls.items[system->controls.count++] = pose_control_unset();
    buffer_reserve(system->device, &system->placements, count * sizeof(Placement));
    asset->free_count++;
    return true;
}

uint32_t skeletons_acquire(SkeletonSystem *system, CharacterAsset *asset, uint32_t wanted) {
    uint32_t index = wanted != NO_INDEX ? wanted : asset->free_count ? asset->first_free : system->instances.count;
    if (wanted == NO_INDEX && !asset->free_count && !add_instance(system, asset)) {
        return NO_INDEX;
    }
    for (; index < system->instances.count; index++) {
        SkeletonInstance *instance = &system->instances.items[index];
        if (instance->asset == asset && !instance->is_used) {
            instance->is_used = true;
            asset->free_count--;
            asset->first_free = wanted == NO_INDEX ? index + 1 : 0;
            skeletons_restart(system, index);
            return device_ok(system->device) ? index : NO_INDEX;
        }
    }
    error_set("its skeleton is missing");
    return NO_INDEX;
}

void skeletons_release(SkeletonSystem *system, uint32_t instance) {
    animator_restart_instance(system->animator, instance); // its clips may now be replaced
    CharacterAsset *asset = system->instances.items[instance].asset;
    system->instances.items[instance] = (SkeletonInstance){.asset = asset};
    system->controls.items[instance] = pose_control_unset();
    asset->free_count++;
    asset->first_free = MIN(asset->first_free, instance);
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

ClipBakeContext skeletons_bake_context(SkeletonSystem *system, const CharacterAsset *asset) {
    return (ClipBakeContext){system->animator, &system->baked, asset, is_range_needed, system};
}

// A restore replaces no range, so that each gets the index that it had.
static ClipBakeContext restoring_context(SkeletonSystem *system, const CharacterAsset *asset) {
    return (ClipBakeContext){system->animator, &system->baked, .asset = asset};
}

// Unused instances are saved too, because the cache and the owners refer to instances by index.
void skeletons_save(const SkeletonSystem *system, ByteWriter *writer) {
    BYTES_PUT(writer, system->instances.count);
    for (uint32_t i = 0; i < system->instances.count; i++) {
        bytes_put_path(writer, system->instances.items[i].asset->name);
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

static CharacterAsset *load_asset(SkeletonSystem *system, const char *user, PathMap *paths, ByteReader *reader) {
    const char *name = bytes_get_path(reader, paths);
    return name || FAIL("%s has no model", user) ? skeletons_find_asset(system, name) : NULL;
}

bool skeletons_load(SkeletonSystem *system, PathMap *paths, ByteReader *reader) {
    for (uint32_t count = bytes_get_count(reader, sizeof(uint32_t)); count > 0; count--) {
        CharacterAsset *asset = load_asset(system, "a skeleton", paths, reader);
        if (!asset || !add_instance(system, asset)) {
            return false;
        }
    }
    for (uint32_t count = bytes_get_count(reader, 3 * sizeof(uint32_t)); count > 0; count--) {
        const CharacterAsset *asset = load_asset(system, "a clip", paths, reader);
        if (!asset) {
            return false;
        }
        baked_clip_load(restoring_context(system, asset), reader);
    }
    ByteReader players = bytes_get_block(reader);
    while (players.left > 0 && !players.failed) {
        uint32_t index;
        BYTES_GET(&players, index);
        if (index >= system->instances.count) {
            return FAIL("a clip's skeleton is missing");
        }
        SkeletonInstance *instance = &system->instances.items[index];
        clip_player_load(&instance->clips, restoring_context(system, instance->asset), &players);
    }
    return bytes_ok(reader) && bytes_ok(&players);
}

uint64_t skeletons_digest(const SkeletonSystem *system) {
    uint64_t hash = HASH_START;
    for (uint32_t i = 0; i < system->instances.count; i++) {
        hash = HASH_VALUE(hash, system->instances.items[i].asset->digest);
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
                  instance->is_posed ? instance->asset->model->node_count * sizeof *bones : 0);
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
