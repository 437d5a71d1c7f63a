#include "compute/buffer.h"

#include "compute/device_internal.h"
#include "platform/platform.h"

enum { SIZE_STEP = 256, PAGED_BUFFER = 1 << 17, LARGE_BUFFER = 1 << 20, STAGGERS = 16 };

static void CL_CALLBACK free_pages(cl_mem memory, void *pages) {
    (void)memory;
    platform_free_pages(pages);
}

// On a CPU device, all but small buffers are mapped directly, in huge pages where possible: TLB misses would otherwise
// take a fifth of a tick. Such pages also arrive zeroed, and do not fragment the heap.
static cl_mem create(Device *device, size_t size, bool *is_zeroed) {
    // Without this offset, row N of every table would map to the same cache set.
    size_t stagger = device->counters.allocations % STAGGERS * SIZE_STEP;
    char *pages = size >= PAGED_BUFFER && device_is_cpu(device) ? platform_huge_pages(stagger + size) : NULL;
    cl_int status;
    cl_mem memory = clCreateBuffer(device->context, CL_MEM_READ_WRITE | (pages ? CL_MEM_USE_HOST_PTR : 0), size,
                                   pages ? pages + stagger : NULL, &status);
    *is_zeroed = pages != NULL;
    if (!device_check(device, status, "clCreateBuffer")) {
        platform_free_pages(pages);
        return NULL;
    }
    status = pages ? clSetMemObjectDestructorCallback(memory, free_pages, pages) : CL_SUCCESS;
    if (!device_check(device, status, "clSetMemObjectDestructorCallback")) {
        clReleaseMemObject(memory);
        platform_free_pages(pages);
        return NULL;
    }
    return memory;
}

void buffer_reserve(Device *device, Buffer *buffer, size_t size) {
    if (size <= buffer->size || device->failed) {
        return;
    }
    size_t limit = device->max_buffer_size / SIZE_STEP * SIZE_STEP;
    if (size > limit) {
        error_set("the world needs a buffer of %.1f MiB, but %s allows none over %.1f MiB "
                  "(CL_DEVICE_MAX_MEM_ALLOC_SIZE). Use fewer bodies or characters, or choose another device",
                  (double)size / (1 << 20), device->info.name, (double)limit / (1 << 20));
        device_fail(device);
        return;
    }
    // Geometric growth keeps appends amortised constant. Large buffers grow by less, to waste less memory.
    size = MAX(size, buffer->size + buffer->size / (buffer->size < LARGE_BUFFER ? 4 : 8));
    Buffer grown = {.size = MIN((size + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP, limit)};
    bool is_zeroed;
    grown.memory = create(device, grown.size, &is_zeroed);
    if (!grown.memory) {
        return;
    }
    device->counters.allocations++;
    buffer_copy(device, &grown, 0, buffer, 0, buffer->size);
    buffer_fill(device, &grown, buffer->size, 0, is_zeroed ? 0 : grown.size - buffer->size);
    buffer_free(buffer);
    *buffer = grown;
}

void buffer_free(Buffer *buffer) {
    if (buffer->memory) {
        clReleaseMemObject(buffer->memory);
    }
    *buffer = (Buffer){0};
}

static bool has_work(const Device *device, size_t size) {
    return size > 0 && !device->failed;
}

static void write_bytes(Device *device, const Buffer *buffer, size_t offset, const void *data, size_t size, bool wait) {
    if (has_work(device, size)) {
        device->counters.bytes_sent += size;
        cl_int status = clEnqueueWriteBuffer(device->queue, buffer->memory, wait, offset, size, data, 0, NULL, NULL);
        device_check(device, status, "clEnqueueWriteBuffer");
    }
}

void buffer_write(Device *device, const Buffer *buffer, size_t offset, const void *data, size_t size) {
    write_bytes(device, buffer, offset, data, size, false);
}

void buffer_upload(Device *device, Buffer *buffer, size_t offset, const void *data, size_t size) {
    buffer_reserve(device, buffer, offset + size);
    write_bytes(device, buffer, offset, data, size, true);
}

void buffer_fill(Device *device, const Buffer *buffer, size_t offset, uint32_t word, size_t size) {
    if (has_work(device, size)) {
        cl_int status =
            clEnqueueFillBuffer(device->queue, buffer->memory, &word, sizeof word, offset, size, 0, NULL, NULL);
        device_check(device, status, "clEnqueueFillBuffer");
    }
}

void buffer_copy(Device *device, const Buffer *to, size_t to_offset, const Buffer *from, size_t from_offset,
                 size_t size) {
    if (has_work(device, size)) {
        cl_int status =
            clEnqueueCopyBuffer(device->queue, from->memory, to->memory, from_offset, to_offset, size, 0, NULL, NULL);
        device_check(device, status, "clEnqueueCopyBuffer");
    }
}

bool buffer_read(Device *device, const Buffer *buffer, size_t offset, void *data, size_t size) {
    if (has_work(device, size)) {
        device->counters.blocking_reads++;
        device->counters.bytes_read += size;
        cl_int status = clEnqueueReadBuffer(device->queue, buffer->memory, CL_TRUE, offset, size, data, 0, NULL, NULL);
        device_check(device, status, "clEnqueueReadBuffer");
    }
    return device_ok(device);
}

void buffer_read_later(Device *device, const Buffer *buffer, void *data, size_t size, Fence *fence) {
    buffer_read_range_later(device, buffer, 0, data, size, fence);
}

void buffer_read_range_later(Device *device, const Buffer *buffer, size_t offset, void *data, size_t size,
                             Fence *fence) {
    if (!has_work(device, size)) {
        return;
    }
    cl_event event = NULL;
    cl_int status = clEnqueueReadBuffer(device->queue, buffer->memory, CL_FALSE, offset, size, data, 0, NULL, &event);
    if (device_check(device, status, "clEnqueueReadBuffer")) {
        fence_free(fence);
        fence->event = event;
        device_check(device, clFlush(device->queue), "clFlush");
    }
}

void fence_wait(const Fence *fence) {
    cl_event event = fence->event;
    if (event) {
        clWaitForEvents(1, &event);
    }
}

void fence_free(Fence *fence) {
    if (fence->event) {
        clReleaseEvent(fence->event);
    }
    fence->event = NULL;
}
