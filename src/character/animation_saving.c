// Ragdolls, chosen clips and figures in a save.
#include "character/character_system_internal.h"
#include "compute/buffer_bytes.h"

extern const EmbeddedFile character_kernels[];

void acting_save(const CharacterSystem *system, ByteWriter *writer) {
    baked_clips_save(&system->acting.baked, writer);
    FOR_CHARACTERS (character, system) {
        bytes_put_block(writer, &character->ragdoll, sizeof character->ragdoll);
        clip_player_save(&character->clips, character->asset, writer);
    }
    figures_save(system, writer);
}

bool acting_load(CharacterSystem *system, ByteReader *reader) {
    if (!baked_clips_load(&system->acting.baked, &system->asset_cache, reader)) {
        return false;
    }
    FOR_CHARACTERS (character, system) {
        RagdollState ragdoll = {0};
        bytes_get_record(reader, &ragdoll, sizeof ragdoll);
        // Those two are about the device, so they come with the cache.
        ragdoll.is_posed = ragdoll.tracked_ticks = 0;
        character->ragdoll = character->is_alive ? ragdoll : (RagdollState){0};
        ClipBakeContext context = acting_bakery(system, character->asset);
        clip_player_load(&character->clips, &context, reader);
        if (!ragdoll_resume(system, character)) {
            return FAIL_IN("character %u", (uint32_t)character->id.id);
        }
    }
    return figures_load(system, reader);
}

void acting_save_cache(const CharacterSystem *system, ByteWriter *writer) {
    uint64_t mark = kernels_fingerprint(character_kernels);
    BYTES_PUT(writer, mark);
    FOR_CHARACTERS (character, system) {
        BYTES_PUT(writer, character->ragdoll.is_posed);
        BYTES_PUT(writer, character->ragdoll.tracked_ticks);
    }
    for (uint32_t i = 0; i < system->acting.figures.all.count; i++) {
        uint32_t is_posed = system->acting.figures.all.items[i].is_posed;
        BYTES_PUT(writer, is_posed);
    }
    buffer_save(system->device, &system->acting.hulls.histories, system->list.count * sizeof(HullHistory), writer);
}

bool acting_load_cache(CharacterSystem *system, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (mark != kernels_fingerprint(character_kernels) || !system->asset_cache.animator ||
        !animator_was_loaded(system->asset_cache.animator)) {
        return true;
    }
    FOR_CHARACTERS (character, system) {
        BYTES_GET(reader, character->ragdoll.is_posed);
        BYTES_GET(reader, character->ragdoll.tracked_ticks);
    }
    for (uint32_t i = 0; i < system->acting.figures.all.count; i++) {
        uint32_t is_posed;
        BYTES_GET(reader, is_posed);
        system->acting.figures.all.items[i].is_posed = is_posed;
    }
    buffer_load(system->device, &system->acting.hulls.histories, reader);
    return bytes_ok(reader) && device_ok(system->device);
}
