#include "character/briefs.h"

#include <string.h>

void briefs_send(Briefs *briefs, Program *program, const Buffer *records, uint32_t count, Report *report) {
    briefs->outbox.item_size = sizeof(MoverRecord);
    outbox_open(&briefs->outbox, report->device, count);
    buffer_reserve(report->device, &briefs->buffer, count * sizeof(MoverBrief));
    LAUNCH(program, "brief_records", count, count, records, &briefs->buffer, &briefs->outbox.buffer);
    briefs->offset = report_add(report, &briefs->buffer, count * sizeof(MoverBrief));
    outbox_send(&briefs->outbox, report);
}

bool briefs_collect(Briefs *briefs, Report *report) {
    uint32_t count;
    briefs->wholes = outbox_collect(&briefs->outbox, report, &count);
    briefs->items = report_at(report, briefs->offset);
    return briefs->wholes != NULL;
}

const MoverRecord *briefs_record(Briefs *briefs, uint32_t place) {
    const MoverBrief *brief = &briefs->items[place];
    if (brief->whole) {
        return &briefs->wholes[brief->whole - 1];
    }
    MoverRecord *record = &briefs->unfolded;
    record->state = brief->state, record->facts = brief->facts, record->hit_count = brief->hit_count;
    memcpy(record->hits, brief->hits, sizeof brief->hits);
    return record;
}

void briefs_free(Briefs *briefs) {
    buffer_free(&briefs->buffer);
    outbox_free(&briefs->outbox);
}
