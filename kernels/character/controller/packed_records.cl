// Packs the movers' records for the tick's one readback.
#pragma once

#include "kernels/character/types.h"
#include "kernels/compute/append_buffer.h"
#include "kernels/compute/kernel.cl"

INLINE bool needs_full_record(const global MoverRecord *record) {
    uint bodies = record->strikes[0].push.body;
    for (uint k = 0; k < MAX_PUSHES; k++) {
        bodies |= record->pushes[k].body;
    }
    return bodies || record->hit_count > SHORT_RECORD_HITS;
}

KERNEL pack_records(uint count, const global MoverRecord *records, global ShortMoverRecord *short_records,
                    global AppendBufferHeader *full_records) {
    FOR_EACH (i, count) {
        const global MoverRecord *record = records + i;
        global ShortMoverRecord *packed = short_records + i;
        if (needs_full_record(record)) {
            global MoverRecord *full = APPEND_BUFFER_TAKE(MoverRecord, full_records);
            *full = *record;
            packed->full_index = (uint)(full - (global MoverRecord *)(full_records + 1)) + 1;
            continue;
        }
        packed->state = record->state, packed->feedback = record->feedback;
        packed->hit_count = record->hit_count, packed->full_index = 0;
        for (uint k = 0; k < SHORT_RECORD_HITS; k++) {
            packed->hits[k] = record->hits[k];
        }
    }
}
