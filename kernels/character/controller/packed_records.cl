// Shortens the records for the tick's one read.
#pragma once

#include "kernels/character/types.h"
#include "kernels/compute/append_buffer.h"
#include "kernels/compute/kernel.cl"

INLINE bool is_eventful(const global MoverRecord *record) {
    uint bodies = record->strikes[0].push.body;
    for (uint k = 0; k < MAX_PUSHES; k++) {
        bodies |= record->pushes[k].body;
    }
    return bodies || record->hit_count > BRIEF_HITS;
}

KERNEL brief_records(uint count, const global MoverRecord *records, global MoverBrief *briefs,
                     global AppendBufferHeader *wholes) {
    FOR_EACH (i, count) {
        const global MoverRecord *record = records + i;
        global MoverBrief *brief = briefs + i;
        if (is_eventful(record)) {
            global MoverRecord *whole = APPEND_BUFFER_TAKE(MoverRecord, wholes);
            *whole = *record;
            brief->whole = (uint)(whole - (global MoverRecord *)(wholes + 1)) + 1;
            continue;
        }
        brief->state = record->state, brief->facts = record->facts;
        brief->hit_count = record->hit_count, brief->whole = 0;
        for (uint k = 0; k < BRIEF_HITS; k++) {
            brief->hits[k] = record->hits[k];
        }
    }
}
