// The characters' records on their way to the host. Most have little to say, and travel in short.
#pragma once

#include "compute/program.h"
#include "compute/report.h"
#include "kernels/character/types.h"

// Starts zeroed.
typedef struct Briefs {
    Buffer buffer;
    Outbox outbox; // of whole records
    size_t offset; // in the report
    const MoverBrief *items;
    const MoverRecord *wholes;
    MoverRecord unfolded;
} Briefs;

void briefs_send(Briefs *briefs, Program *program, const Buffer *records, uint32_t count, Report *report);
bool briefs_collect(Briefs *briefs, Report *report);
// It lasts until the next call.
const MoverRecord *briefs_record(Briefs *briefs, uint32_t place);
void briefs_free(Briefs *briefs);
