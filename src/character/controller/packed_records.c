#include "character/controller/packed_records.h"

#include <string.h>

void briefs_send(PackedMoverRecords *briefs, Program *program, const Buffer *records, uint32_t count,
                 Readback *readback) {
    briefs->append_buffer.item_size = sizeof(MoverRecord);
    append_buffer_open(&briefs->append_buffer, readback->device, count);
    buffer_reserve(readback->device, &briefs->buffer, count * sizeof(MoverBrief));
    LAUNCH(program, "brief_records", count, count, records, &briefs->buffer, &briefs->append_buffer.buffer);
    briefs->offset = readback_add(readback, &briefs->buffer, count * sizeof(MoverBrief));
    append_buffer_send(&briefs->append_buffer, readback);
}

bool briefs_collect(PackedMoverRecords *briefs, Readback *readback) {
    uint32_t count;
    briefs->wholes = append_buffer_collect(&briefs->append_buffer, readback, &count);
    briefs->items = readback_at(readback, briefs->offset);
    return briefs->wholes != NULL;
}

const MoverRecord *briefs_record(PackedMoverRecords *briefs, uint32_t place) {
    const MoverBrief *brief = &briefs->items[place];
    if (brief->whole) {
        return &briefs->wholes[brief->whole - 1];
    }
    MoverRecord *record = &briefs->unfolded;
    record->state = brief->state, record->facts = brief->facts, record->hit_count = brief->hit_count;
    memcpy(record->hits, brief->hits, sizeof brief->hits);
    return record;
}

void briefs_free(PackedMoverRecords *briefs) {
    buffer_free(&briefs->buffer);
    append_buffer_free(&briefs->append_buffer);
}
