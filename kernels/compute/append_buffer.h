// The header of an AppendBuffer's device memory. Its items follow.
#pragma once

#include "kernels/compute/shared.h"

typedef struct AppendBufferHeader {
    uint32_t count;
    uint32_t padding[3];
} AppendBufferHeader;

#ifdef __OPENCL_C_VERSION__
// Reserves one item. It does not check the capacity, so the buffer must be opened with room for the worst case.
#define APPEND_BUFFER_TAKE(Type, head) ((global Type *)((head) + 1) + atomic_inc(&(head)->count))
#endif
