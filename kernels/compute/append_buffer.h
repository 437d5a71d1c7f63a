// The head of an Outbox's buffer. Its items follow.
#pragma once

#include "kernels/compute/shared.h"

typedef struct AppendBufferHeader {
    uint32_t count;
    uint32_t padding[3];
} AppendBufferHeader;

#ifdef __OPENCL_C_VERSION__
// The place for one more item, in an outbox that was opened with room for all that can come.
#define APPEND_BUFFER_TAKE(Type, head) ((global Type *)((head) + 1) + atomic_inc(&(head)->count))
#endif
