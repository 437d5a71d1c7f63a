// Growable device memory. Offsets and sizes are in bytes, and a size of 0 does nothing.
#pragma once

#include "compute/device.h"

// Zero-initialise it for an empty buffer, which a kernel receives as a null pointer.
typedef struct Buffer {
    void *memory;
    size_t size;
} Buffer;

// Makes room for at least `size`, keeping the contents. New space is zeroed. The device fails if that is more
// than it allows in one buffer.
void buffer_reserve(Device *device, Buffer *buffer, size_t size);
void buffer_free(Buffer *buffer);

// Queues a write. The data must stay valid and unchanged until the next blocking read.
void buffer_write(Device *device, const Buffer *buffer, size_t offset, const void *data, size_t size);
// Reserves room and writes at once, so that the data may be freed. For loading, not for ticks.
void buffer_upload(Device *device, Buffer *buffer, size_t offset, const void *data, size_t size);
// The offset and size are multiples of 4.
void buffer_fill(Device *device, const Buffer *buffer, size_t offset, uint32_t word, size_t size);
void buffer_copy(Device *device, const Buffer *to, size_t to_offset, const Buffer *from, size_t from_offset,
                 size_t size);

// Waits for everything queued, and counts in DeviceCounters.blocking_reads.
bool buffer_read(Device *device, const Buffer *buffer, size_t offset, void *data, size_t size);

// Marks a point in the queue. A zeroed fence counts as already signalled.
typedef struct Fence {
    void *event;
} Fence;

// Queues a read, and moves the fence to its end. The data is there once fence_wait returns.
void buffer_read_later(Device *device, const Buffer *buffer, void *data, size_t size, Fence *fence);
void buffer_read_range_later(Device *device, const Buffer *buffer, size_t offset, void *data, size_t size,
                             Fence *fence);
// Any thread may wait.
void fence_wait(const Fence *fence);
void fence_free(Fence *fence);
