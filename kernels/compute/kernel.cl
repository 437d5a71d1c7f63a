// What every kernel file starts from. The host defines LANES, GROUP_SIZE and CPU_DEVICE.
#pragma once

#include "kernels/compute/shared.h"

// A program asks for the device's wide lanes with this option.
#ifdef WIDE_LANES
#undef LANES
#define LANES WIDE_LANES
#endif

// With one lane, a CPU device runs the code that a GPU would.
#define ON_CPU (CPU_DEVICE && LANES > 1)

// This keeps Intel's CPU compiler from vectorising across work-items. That takes seven times as long, and garbles the
// vectors that are passed to a function which is not inlined.
#if CPU_DEVICE
#define AS_WRITTEN __attribute__((vec_type_hint(float8)))
#else
#define AS_WRITTEN
#endif

// The size is fixed because PoCL compiles a kernel again for each new one.
#define KERNEL kernel AS_WRITTEN __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))
// For large functions with several callers: one copy compiles faster and stays in the instruction cache.
#define OUTLINE static __attribute__((noinline))
// The same, but inlined on a GPU, which keeps a private struct in registers only if no call is given its address.
#if CPU_DEVICE
#define CPU_OUTLINE OUTLINE
#else
#define CPU_OUTLINE INLINE
#endif
#define UNROLL _Pragma("unroll")

// The grid is sized from a guess, so kernels share out the real count. A CPU runs a group's work-items in turn, so the
// first takes the group's whole run, and can batch its work.
#if ON_CPU
// A driver gives each core neighbouring groups, and costly items lie together, so a large prime shuffles the runs.
INLINE uint2 own_run(uint count) {
    if (get_local_id(0)) {
        return 0;
    }
    ulong runs = get_num_groups(0), run = get_group_id(0) * 2654435761UL % runs;
    return (uint2)((uint)(run * count / runs), (uint)((run + 1) * count / runs));
}

#define FOR_EACH(index, count)                                                                                         \
    for (uint index##_all = (count), index = own_run(index##_all).x, index##_end = own_run(index##_all).y;             \
         index < index##_end; index++)
#else
#define FOR_EACH(index, count)                                                                                         \
    for (uint index = get_global_id(0), index##_end = (count); index < index##_end; index += get_global_size(0))
#endif

#define IS_FIRST_ITEM (get_global_id(0) == 0)

// Every work-item of the group must call this. A GPU's would otherwise all queue for the one counter.
INLINE void add_as_group(global uint *counter, uint value, local uint *sum) {
#if !ON_CPU
    if (get_local_id(0) == 0) {
        *sum = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (value) {
        atomic_add(sum, value);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value = get_local_id(0) == 0 ? *sum : 0;
#else
    (void)sum;
#endif
    if (value) {
        atomic_add(counter, value);
    }
}

// Asks a CPU to start loading a cache line, at any address. The built-in prefetch does nothing on PoCL.
INLINE void fetch_early(const global void *address) {
#if ON_CPU && defined(__clang__)
    __builtin_prefetch((const void *)(size_t)address);
#else
    (void)address;
#endif
}

INLINE void fetch_range(const global void *start, uint size) {
    UNROLL for (uint offset = 0; ON_CPU && offset < size; offset += 64) {
        fetch_early((const global char *)start + offset);
    }
}

// A bit for each of the results of a comparison that is true.
INLINE uint eight_bits(int8 mask) {
#if ON_CPU && defined(__AVX__)
    return __builtin_ia32_movmskps256(as_float8(mask));
#else
    int8 weighted = mask & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    int4 four = weighted.lo | weighted.hi;
    return four.x | four.y | four.z | four.w;
#endif
}

INLINE uint lowest_bit(uint bits) {
    return popcount(~bits & (bits - 1));
}

INLINE uint divide_up(uint count, uint divisor) {
    return (count + divisor - 1) / divisor;
}
