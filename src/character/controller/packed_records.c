// Queues the packing of the movers' records, and unpacks them on the host.
#include "character/controller/packed_records.h"

#include <string.h>

void packed_records_send(PackedMoverRecords *packed, Program *program, const Buffer *records, uint32_t count,
                         Readback *readback) {
    packed->overflow.item_size = sizeof(MoverRecord);
    append_buffer_open(&packed->overflow, readback->device, count);
    buffer_reserve(readback->device, &packed->short_records, count * sizeof(ShortMoverRecord));
    const Buffer *full_records = &packed->overflow.buffer;
    LAUNCH(program, "pack_records", count, count, records, &packed->short_records, full_records);
    packed->offset = readback_add(readback, &packed->short_records, count * sizeof(ShortMoverRecord));
    append_buffer_send(&packed->overflow, readback);
}

bool packed_records_collect(PackedMoverRecords *packed, Readback *readback) {
    uint32_t count;
    packed->full_records = append_buffer_collect(&packed->overflow, readback, &count);
    packed->items = readback_at(readback, packed->offset);
    return packed->full_records != NULL;
}

const MoverRecord *packed_records_get(PackedMoverRecords *packed, uint32_t slot) {
    const ShortMoverRecord *item = &packed->items[slot];
    if (item->full_index) {
        return &packed->full_records[item->full_index - 1];
    }
    MoverRecord *record = &packed->unpacked;
    record->state = item->state, record->feedback = item->feedback, record->hit_count = item->hit_count;
    memcpy(record->hits, item->hits, sizeof item->hits);
    return record;
}

void packed_records_free(PackedMoverRecords *packed) {
    buffer_free(&packed->short_records);
    append_buffer_free(&packed->overflow);
}
