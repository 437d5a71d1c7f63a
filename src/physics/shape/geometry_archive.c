// Two volumes: when the newer is full, it replaces the older. Each is a file that starts with its own hash table, so
// that an archive takes no memory however much it holds.
#include "physics/shape/geometry_archive.h"

#include "base/hash.h"
#include "base/memory.h"
#include "platform/scratch_file.h"

enum { SLOT_COUNT = 1 << 20 };

typedef struct ArchiveSlot {
    uint64_t hash, offset; // the offset is 0 in an empty slot
} ArchiveSlot;

static const uint64_t table_size = SLOT_COUNT * sizeof(ArchiveSlot);

typedef struct Volume {
    ScratchFile *file; // or NULL
    uint64_t size;     // of its geometry
    uint32_t count;
} Volume;

struct GeometryArchive {
    uint32_t references;
    uint64_t volume_size;
    Volume newer, older;
};

GeometryArchive *geometry_archive_create(uint64_t volume_size) {
    GeometryArchive *archive = NEW(GeometryArchive, 1);
    if (archive) {
        *archive = (GeometryArchive){.references = 1, .volume_size = volume_size};
    }
    return archive;
}

GeometryArchive *geometry_archive_share(GeometryArchive *archive) {
    archive->references++;
    return archive;
}

void geometry_archive_release(GeometryArchive *archive) {
    if (archive && --archive->references == 0) {
        scratch_file_close(archive->newer.file);
        scratch_file_close(archive->older.file);
        free(archive);
    }
}

// Reads the hash's slot, or the empty one that it would take, by linear probing. `place` is the slot's own offset.
static bool find_slot(const Volume *volume, uint64_t hash, ArchiveSlot *slot, uint64_t *place) {
    for (uint64_t index = hash >> 32;; index++) {
        *place = index % SLOT_COUNT * sizeof *slot;
        if (!scratch_file_read(volume->file, *place, slot, sizeof *slot)) {
            return false;
        }
        if (!slot->offset || slot->hash == hash) {
            return true;
        }
    }
}

static bool make_room(GeometryArchive *archive) {
    const Volume *newer = &archive->newer;
    if (newer->file && newer->size < archive->volume_size && newer->count < SLOT_COUNT / 2) {
        return true;
    }
    ScratchFile *file = scratch_file_open(table_size);
    if (file) {
        scratch_file_close(archive->older.file);
        archive->older = archive->newer;
        archive->newer = (Volume){.file = file};
    }
    return file != NULL;
}

bool geometry_archive_put(GeometryArchive *archive, const Geometry *geometry) {
    Volume *volume = &archive->newer;
    ArchiveSlot slot;
    uint64_t place;
    if (!make_room(archive) || !find_slot(volume, geometry->hash, &slot, &place)) {
        return false;
    }
    if (slot.offset) {
        return true;
    }
    slot = (ArchiveSlot){geometry->hash, table_size + volume->size};
    if (!scratch_file_write(volume->file, slot.offset, geometry->header, geometry->size) ||
        !scratch_file_write(volume->file, place, &slot, sizeof slot)) {
        return false;
    }
    volume->size += geometry->size;
    volume->count++;
    return true;
}

static Geometry *read_geometry(const Volume *volume, ArchiveSlot slot) {
    GeometryHeader header;
    Geometry *geometry =
        scratch_file_read(volume->file, slot.offset, &header, sizeof header) ? geometry_create(&header) : NULL;
    if (geometry && scratch_file_read(volume->file, slot.offset, geometry->header, geometry->size) &&
        (hash_bytes(HASH_START, geometry->header, geometry->size) == slot.hash || FAIL("a scratch file is damaged"))) {
        geometry->hash = slot.hash;
        return geometry;
    }
    free(geometry);
    return NULL;
}

bool geometry_archive_get(const GeometryArchive *archive, uint64_t hash, Geometry **geometry) {
    const Volume *volumes[] = {&archive->newer, &archive->older};
    *geometry = NULL;
    for (size_t i = 0; i < COUNT_OF(volumes) && volumes[i]->file; i++) {
        ArchiveSlot slot;
        uint64_t place;
        if (!find_slot(volumes[i], hash, &slot, &place)) {
            return false;
        }
        if (slot.offset) {
            *geometry = read_geometry(volumes[i], slot);
            return *geometry != NULL;
        }
    }
    return true;
}
