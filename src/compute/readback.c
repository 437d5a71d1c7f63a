#include "compute/readback.h"

#include "kernels/compute/append_buffer.h"

#include <string.h>

enum { ALIGNMENT = 16, LEAST_CARRIED = 64 };

void readback_begin(Readback *readback, Device *device) {
    readback->device = device;
    readback->size = 0;
}

size_t readback_add(Readback *readback, const Buffer *from, size_t size) {
    size_t offset = readback->size;
    readback->size += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    buffer_reserve(readback->device, &readback->buffer, readback->size);
    buffer_copy(readback->device, &readback->buffer, offset, from, 0, size);
    return offset;
}

bool readback_read(Readback *readback) {
    return ARRAY_RESERVE(readback->copy, readback->size) &&
           buffer_read(readback->device, &readback->buffer, 0, readback->copy.items, readback->size);
}

const void *readback_at(const Readback *readback, size_t offset) {
    return readback->copy.items + offset;
}

void readback_free(Readback *readback) {
    buffer_free(&readback->buffer);
    free(readback->copy.items);
}

void append_buffer_open(AppendBuffer *append_buffer, Device *device, uint32_t capacity) {
    append_buffer->capacity = capacity;
    append_buffer->carried = MIN(MAX(append_buffer->carried, LEAST_CARRIED), capacity);
    buffer_reserve(device, &append_buffer->buffer, sizeof(AppendBufferHeader) + capacity * append_buffer->item_size);
    buffer_fill(device, &append_buffer->buffer, 0, 0, sizeof(AppendBufferHeader));
}

void append_buffer_send(AppendBuffer *append_buffer, Readback *readback) {
    append_buffer->offset =
        readback_add(readback, &append_buffer->buffer,
                     sizeof(AppendBufferHeader) + append_buffer->carried * append_buffer->item_size);
}

void *append_buffer_collect(AppendBuffer *append_buffer, Readback *readback, uint32_t *count) {
    const AppendBufferHeader *head = readback_at(readback, append_buffer->offset);
    append_buffer->wanted = head->count;
    *count = MIN(head->count, append_buffer->capacity);
    size_t size = *count * append_buffer->item_size;
    if (!ARRAY_RESERVE(append_buffer->bytes, size + 1)) {
        return NULL;
    }
    if (*count <= append_buffer->carried) {
        return memcpy(append_buffer->bytes.items, head + 1, size);
    }
    // The report grows now, so that the next tick like this one needs no extra read.
    append_buffer->carried = (uint32_t)MIN(2 * (uint64_t)*count, append_buffer->capacity);
    buffer_reserve(readback->device, &readback->buffer, readback->buffer.size + 2 * size);
    return buffer_read(readback->device, &append_buffer->buffer, sizeof *head, append_buffer->bytes.items, size)
               ? append_buffer->bytes.items
               : NULL;
}

void append_buffer_free(AppendBuffer *append_buffer) {
    buffer_free(&append_buffer->buffer);
    free(append_buffer->bytes.items);
}
