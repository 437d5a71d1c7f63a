// Included first by every header that both C and OpenCL C read. Shared structs hold only 4-byte scalars and arrays.
#ifndef KERNELS_COMPUTE_SHARED_H
#define KERNELS_COMPUTE_SHARED_H

#ifdef __OPENCL_C_VERSION__
typedef uint uint32_t;
typedef int int32_t;
#else
#include <stdint.h>
#endif

#define NO_INDEX 0xffffffffU

#endif
