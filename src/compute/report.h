// A tick's one read: pieces of several buffers, copied into one on the device.
#pragma once

#include "base/memory.h"
#include "compute/buffer.h"

// Starts zeroed.
typedef struct Report {
    Device *device;
    Buffer buffer;
    size_t size;
    ARRAY(char) copy;
} Report;

void report_begin(Report *report, Device *device);
// Queues a copy of the start of a buffer, and returns where it will be.
size_t report_add(Report *report, const Buffer *from, size_t size);
bool report_read(Report *report);
// Lasts until the next read.
const void *report_at(const Report *report, size_t offset);
void report_free(Report *report);

// A list that kernels append to with OUTBOX_TAKE, in no particular order. The report carries as many items as have been
// needed before, and any more are fetched by an extra read. Starts zeroed but for the item size.
typedef struct Outbox {
    size_t item_size;
    Buffer buffer;
    uint32_t capacity, carried;
    size_t offset;
    uint32_t wanted; // how many the kernels had for it, which may be more than the capacity
    ARRAY(char) bytes;
} Outbox;

// Empties it, before the kernels are queued.
void outbox_open(Outbox *outbox, Device *device, uint32_t capacity);
void outbox_send(Outbox *outbox, Report *report);
// The items, which may be reordered, or NULL on failure.
void *outbox_collect(Outbox *outbox, Report *report, uint32_t *count);
void outbox_free(Outbox *outbox);
