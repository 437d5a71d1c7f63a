// Reads back the movers' records. Most characters touch only static ground, so they are read as a short record.
#pragma once

#include "compute/program.h"
#include "compute/readback.h"
#include "kernels/character/types.h"

// Starts zeroed.
typedef struct PackedMoverRecords {
    Buffer short_records;
    AppendBuffer overflow; // the full records
    size_t offset;         // of the short records in the readback
    const ShortMoverRecord *items;
    const MoverRecord *full_records;
    MoverRecord unpacked;
} PackedMoverRecords;

void packed_records_send(PackedMoverRecords *packed, Program *program, const Buffer *records, uint32_t count,
                         Readback *readback);
bool packed_records_collect(PackedMoverRecords *packed, Readback *readback);
// The record is valid until the next call.
const MoverRecord *packed_records_get(PackedMoverRecords *packed, uint32_t slot);
void packed_records_free(PackedMoverRecords *packed);
