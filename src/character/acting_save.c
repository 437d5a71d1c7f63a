// Ragdolls, chosen clips and figures in a save.
#include "character/crowd_state.h"
#include "compute/buffer_bytes.h"

extern const EmbeddedFile character_kernels[];

void acting_save(const Crowd *crowd, ByteWriter *writer) {
    recipes_save(&crowd->acting.recipes, writer);
    FOR_MEMBERS (member, crowd) {
        bytes_put_block(writer, &member->doll, sizeof member->doll);
        playlist_save(&member->playlist, member->costume, writer);
    }
    figures_save(crowd, writer);
}

bool acting_load(Crowd *crowd, ByteReader *reader) {
    if (!recipes_load(&crowd->acting.recipes, &crowd->wardrobe, reader)) {
        return false;
    }
    FOR_MEMBERS (member, crowd) {
        Doll doll = {0};
        bytes_get_record(reader, &doll, sizeof doll);
        // Those two are about the device, so they come with the cache.
        doll.is_posed = doll.tracked_ticks = 0;
        member->doll = member->is_alive ? doll : (Doll){0};
        Bakery bakery = acting_bakery(crowd, member->costume);
        playlist_load(&member->playlist, &bakery, reader);
        if (!ragdoll_resume(crowd, member)) {
            return FAIL_IN("character %u", (uint32_t)member->id.id);
        }
    }
    return figures_load(crowd, reader);
}

void acting_save_cache(const Crowd *crowd, ByteWriter *writer) {
    uint64_t mark = kernels_fingerprint(character_kernels);
    BYTES_PUT(writer, mark);
    FOR_MEMBERS (member, crowd) {
        BYTES_PUT(writer, member->doll.is_posed);
        BYTES_PUT(writer, member->doll.tracked_ticks);
    }
    for (uint32_t i = 0; i < crowd->acting.figures.all.count; i++) {
        uint32_t is_posed = crowd->acting.figures.all.items[i].is_posed;
        BYTES_PUT(writer, is_posed);
    }
    buffer_save(crowd->device, &crowd->acting.hulls.memories, crowd->members.count * sizeof(HullMemory), writer);
}

bool acting_load_cache(Crowd *crowd, ByteReader *reader) {
    uint64_t mark;
    BYTES_GET(reader, mark);
    if (mark != kernels_fingerprint(character_kernels) || !crowd->wardrobe.animator ||
        !animator_was_loaded(crowd->wardrobe.animator)) {
        return true;
    }
    FOR_MEMBERS (member, crowd) {
        BYTES_GET(reader, member->doll.is_posed);
        BYTES_GET(reader, member->doll.tracked_ticks);
    }
    for (uint32_t i = 0; i < crowd->acting.figures.all.count; i++) {
        uint32_t is_posed;
        BYTES_GET(reader, is_posed);
        crowd->acting.figures.all.items[i].is_posed = is_posed;
    }
    buffer_load(crowd->device, &crowd->acting.hulls.memories, reader);
    return bytes_ok(reader) && device_ok(crowd->device);
}
