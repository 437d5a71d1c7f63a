// The characters' records on their way to the host. Most have little to say, and travel in short.
#pragma once

#include "compute/program.h"
#include "compute/readback.h"
#include "kernels/character/types.h"

// Starts zeroed.
typedef struct PackedMoverRecords {
    Buffer buffer;
    AppendBuffer append_buffer; // of whole records
    size_t offset;              // in the report
    const MoverBrief *items;
    const MoverRecord *wholes;
    MoverRecord unfolded;
} PackedMoverRecords;

void briefs_send(PackedMoverRecords *briefs, Program *program, const Buffer *records, uint32_t count,
                 Readback *readback);
bool briefs_collect(PackedMoverRecords *briefs, Readback *readback);
// It lasts until the next call.
const MoverRecord *briefs_record(PackedMoverRecords *briefs, uint32_t place);
void briefs_free(PackedMoverRecords *briefs);
