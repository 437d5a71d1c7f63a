#include "compute/report.h"

#include "kernels/compute/outbox.h"

#include <string.h>

enum { ALIGNMENT = 16, LEAST_CARRIED = 64 };

void report_begin(Report *report, Device *device) {
    report->device = device;
    report->size = 0;
}

size_t report_add(Report *report, const Buffer *from, size_t size) {
    size_t offset = report->size;
    report->size += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    buffer_reserve(report->device, &report->buffer, report->size);
    buffer_copy(report->device, &report->buffer, offset, from, 0, size);
    return offset;
}

bool report_read(Report *report) {
    return ARRAY_RESERVE(report->copy, report->size) &&
           buffer_read(report->device, &report->buffer, 0, report->copy.items, report->size);
}

const void *report_at(const Report *report, size_t offset) {
    return report->copy.items + offset;
}

void report_free(Report *report) {
    buffer_free(&report->buffer);
    free(report->copy.items);
}

void outbox_open(Outbox *outbox, Device *device, uint32_t capacity) {
    outbox->capacity = capacity;
    outbox->carried = MIN(MAX(outbox->carried, LEAST_CARRIED), capacity);
    buffer_reserve(device, &outbox->buffer, sizeof(OutboxHead) + capacity * outbox->item_size);
    buffer_fill(device, &outbox->buffer, 0, 0, sizeof(OutboxHead));
}

void outbox_send(Outbox *outbox, Report *report) {
    outbox->offset = report_add(report, &outbox->buffer, sizeof(OutboxHead) + outbox->carried * outbox->item_size);
}

void *outbox_collect(Outbox *outbox, Report *report, uint32_t *count) {
    const OutboxHead *head = report_at(report, outbox->offset);
    outbox->wanted = head->count;
    *count = MIN(head->count, outbox->capacity);
    size_t size = *count * outbox->item_size;
    if (!ARRAY_RESERVE(outbox->bytes, size + 1)) {
        return NULL;
    }
    if (*count <= outbox->carried) {
        return memcpy(outbox->bytes.items, head + 1, size);
    }
    // The report grows now, so that the next tick like this one needs no extra read.
    outbox->carried = (uint32_t)MIN(2 * (uint64_t)*count, outbox->capacity);
    buffer_reserve(report->device, &report->buffer, report->buffer.size + 2 * size);
    return buffer_read(report->device, &outbox->buffer, sizeof *head, outbox->bytes.items, size) ? outbox->bytes.items
                                                                                                 : NULL;
}

void outbox_free(Outbox *outbox) {
    buffer_free(&outbox->buffer);
    free(outbox->bytes.items);
}
