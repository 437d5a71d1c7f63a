// Ragdolls, chosen clips and figures in a save.
#include "character/character_system_internal.h"
#include "compute/buffer_bytes.h"

extern const EmbeddedFile character_kernels[];

void acting_save(const CharacterSystem *characters, ByteWriter *writer) {
    recipes_save(&characters->acting.recipes, writer);
    FOR_CHARACTERS(member, characters) {
        bytes_put_block(writer, &member->doll, sizeof member->doll);
        clip_player_save(&member->playlist, member->asset, writer);
    }
    figures_save(characters, writer);
}

bool acting_load(CharacterSystem *characters, ByteReader *reader) {
    if (!recipes_load(&characters->acting.recipes, &characters->asset_cache, reader)) {
        return false;
    }
    FOR_CHARACTERS(member, characters) {
        RagdollState doll = {0};
        bytes_get_record(reader, &doll, sizeof doll);
        // Those two are about the device, so they come with the cache.
        doll.is_posed = doll.tracked_ticks = 0;
        member->doll = member->is_alive ? doll : (RagdollState){0};
        ClipBakeContext bakery = acting_bakery(characters, member->asset);
        clip_player_load(&member->playlist, &bakery, reader);
        if (!ragdoll_resume(characters, member)) {
            return FAIL_IN("character %u", (uint32_t)member->id.id);
        }
    }
    return figures_load(characters, reader);
}

void acting_save_cache(const CharacterSystem *characters, ByteWriter *writer) {
    uint64_t mark = kernels_fingerprint(character_kernels);
    BYTES_PUT(writer, mark);
    FOR_CHARACTERS(member, characters) {
        BYTES_PUT(writer, member->doll.is_posed);
        BYTES_PUT(writer, member->doll.tracked_ticks);
    }
    for (uint32_t i = 0; i < characters->acting.figures.all.count; i++) {
        uint32_t is_posed = characters->acting.figures.all.items[i].is_posed;
        BYTES_PUT(writer, is_posed);
    }
    buffer_save(characters->device, &characters->acting.hulls.memories, characters->list.count * sizeof(HullMemory),
                writer);
}

bool acting_load_cache(CharacterSystem *characters, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (mark != kernels_fingerprint(character_kernels) || !characters->asset_cache.animator ||
        !animator_was_loaded(characters->asset_cache.animator)) {
        return true;
    }
    FOR_CHARACTERS(member, characters) {
        BYTES_GET(reader, member->doll.is_posed);
        BYTES_GET(reader, member->doll.tracked_ticks);
    }
    for (uint32_t i = 0; i < characters->acting.figures.all.count; i++) {
        uint32_t is_posed;
        BYTES_GET(reader, is_posed);
        characters->acting.figures.all.items[i].is_posed = is_posed;
    }
    buffer_load(characters->device, &characters->acting.hulls.memories, reader);
    return bytes_ok(reader) && device_ok(characters->device);
}
