// A tick's one read: pieces of several buffers, copied into one on the device.
#pragma once

#include "base/memory.h"
#include "compute/buffer.h"

// Starts zeroed.
typedef struct Readback {
    Device *device;
    Buffer buffer;
    size_t size;
    ARRAY(char) copy;
} Readback;

void readback_begin(Readback *readback, Device *device);
// Queues a copy of the start of a buffer, and returns where it will be.
size_t readback_add(Readback *readback, const Buffer *from, size_t size);
bool readback_read(Readback *readback);
// Lasts until the next read.
const void *readback_at(const Readback *readback, size_t offset);
void readback_free(Readback *readback);

// A list that kernels append to with APPEND_BUFFER_TAKE, in no particular order. The readback includes as many items
// as recent ticks needed (`inline_count`); any more cost an extra read. Starts zeroed but for the item size.
typedef struct AppendBuffer {
    size_t item_size;
    Buffer buffer;
    uint32_t capacity, inline_count;
    uint32_t quiet_ticks, quiet_peak, shrink_count;
    size_t offset;
    uint32_t wanted; // how many items the kernels tried to append, which may exceed the capacity
    ARRAY(char) bytes;
} AppendBuffer;

// Empties it, before the kernels are queued.
void append_buffer_open(AppendBuffer *list, Device *device, uint32_t capacity);
void append_buffer_send(AppendBuffer *list, Readback *readback);
// The items, which may be reordered, or NULL on failure.
void *append_buffer_collect(AppendBuffer *list, Readback *readback, uint32_t *count);
void append_buffer_free(AppendBuffer *list);
