#include "compute/readback.h"

#include "kernels/compute/append_buffer.h"

#include <string.h>

enum { ALIGNMENT = 16, MIN_INLINE_COUNT = 64 };
// A list that sends more items than this shrinks once it has been nearly empty for a while.
enum { LONG_INLINE_COUNT = 1024, FIRST_QUIET_TICKS = 16 };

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

void append_buffer_open(AppendBuffer *list, Device *device, uint32_t capacity) {
    list->capacity = capacity;
    list->inline_count = MIN(MAX(list->inline_count, MIN_INLINE_COUNT), capacity);
    buffer_reserve(device, &list->buffer, sizeof(AppendBufferHeader) + capacity * list->item_size);
    buffer_fill(device, &list->buffer, 0, 0, sizeof(AppendBufferHeader));
}

void append_buffer_send(AppendBuffer *list, Readback *readback) {
    list->offset =
        readback_add(readback, &list->buffer, sizeof(AppendBufferHeader) + list->inline_count * list->item_size);
}

// One burst, such as a level's first events, must not be paid for in every later tick. Another burst would then cost an
// extra read, so each shrinking takes eight times the wait of the last.
static void shrink_if_quiet(AppendBuffer *list, uint32_t count) {
    bool is_quiet = list->inline_count > LONG_INLINE_COUNT && count <= list->inline_count / 16;
    list->quiet_ticks = is_quiet ? list->quiet_ticks + 1 : 0;
    list->quiet_peak = is_quiet ? MAX(list->quiet_peak, count) : 0;
    if (list->quiet_ticks >= (uint64_t)FIRST_QUIET_TICKS << 3 * list->shrink_count) {
        list->inline_count = MAX(2 * list->quiet_peak, LONG_INLINE_COUNT);
        list->quiet_ticks = list->quiet_peak = 0;
        list->shrink_count++;
    }
}

void *append_buffer_collect(AppendBuffer *list, Readback *readback, uint32_t *count) {
    const AppendBufferHeader *head = readback_at(readback, list->offset);
    list->wanted = head->count;
    *count = MIN(head->count, list->capacity);
    size_t size = *count * list->item_size;
    if (!ARRAY_RESERVE(list->bytes, size + 1)) {
        return NULL;
    }
    shrink_if_quiet(list, *count);
    if (*count <= list->inline_count) {
        return memcpy(list->bytes.items, head + 1, size);
    }
    // The readback grows now, so that the next tick like this one needs no extra read.
    list->inline_count = (uint32_t)MIN(2 * (uint64_t)*count, list->capacity);
    readback->size += 2 * size;
    buffer_reserve(readback->device, &readback->buffer, readback->size);
    return buffer_read(readback->device, &list->buffer, sizeof *head, list->bytes.items, size) ? list->bytes.items
                                                                                               : NULL;
}

void append_buffer_free(AppendBuffer *list) {
    buffer_free(&list->buffer);
    free(list->bytes.items);
}
