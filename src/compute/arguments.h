// The machinery behind LAUNCH, which turns each argument into a KernelArgument by its type.
#pragma once

#include "compute/buffer.h"

#include <string.h>

typedef enum ArgumentType { ARGUMENT_BUFFER, ARGUMENT_INTEGER, ARGUMENT_FLOAT } ArgumentType;

typedef struct KernelArgument {
    ArgumentType type;
    const char *expression; // as written at the launch
    const Buffer *buffer;
    uint32_t bits; // of a scalar
} KernelArgument;

static inline KernelArgument buffer_argument(const Buffer *buffer, const char *expression) {
    return (KernelArgument){ARGUMENT_BUFFER, expression, .buffer = buffer};
}

static inline KernelArgument integer_argument(uint32_t value, const char *expression) {
    return (KernelArgument){ARGUMENT_INTEGER, expression, .bits = value};
}

static inline KernelArgument float_argument(float value, const char *expression) {
    KernelArgument argument = {ARGUMENT_FLOAT, .expression = expression};
    memcpy(&argument.bits, &value, sizeof value);
    return argument;
}

// clang-format off
#define ARGUMENT(value) _Generic((value), Buffer *: buffer_argument, const Buffer *: buffer_argument, \
    float: float_argument, uint32_t: integer_argument, int32_t: integer_argument, bool: integer_argument)(value, #value)

#define PICK_COUNT(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C, count, ...) count
#define COUNT_ARGUMENTS(...) PICK_COUNT(__VA_ARGS__, \
    29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define MAP_ARGUMENTS(...) MAP_COUNTED(COUNT_ARGUMENTS(__VA_ARGS__), __VA_ARGS__)
#define MAP_COUNTED(count, ...) MAP_PASTED(count, __VA_ARGS__)
#define MAP_PASTED(count, ...) MAP_##count(__VA_ARGS__)
#define MAP_1(first) ARGUMENT(first)
#define MAP_2(first, ...) ARGUMENT(first), MAP_1(__VA_ARGS__)
#define MAP_3(first, ...) ARGUMENT(first), MAP_2(__VA_ARGS__)
#define MAP_4(first, ...) ARGUMENT(first), MAP_3(__VA_ARGS__)
#define MAP_5(first, ...) ARGUMENT(first), MAP_4(__VA_ARGS__)
#define MAP_6(first, ...) ARGUMENT(first), MAP_5(__VA_ARGS__)
#define MAP_7(first, ...) ARGUMENT(first), MAP_6(__VA_ARGS__)
#define MAP_8(first, ...) ARGUMENT(first), MAP_7(__VA_ARGS__)
#define MAP_9(first, ...) ARGUMENT(first), MAP_8(__VA_ARGS__)
#define MAP_10(first, ...) ARGUMENT(first), MAP_9(__VA_ARGS__)
#define MAP_11(first, ...) ARGUMENT(first), MAP_10(__VA_ARGS__)
#define MAP_12(first, ...) ARGUMENT(first), MAP_11(__VA_ARGS__)
#define MAP_13(first, ...) ARGUMENT(first), MAP_12(__VA_ARGS__)
#define MAP_14(first, ...) ARGUMENT(first), MAP_13(__VA_ARGS__)
#define MAP_15(first, ...) ARGUMENT(first), MAP_14(__VA_ARGS__)
#define MAP_16(first, ...) ARGUMENT(first), MAP_15(__VA_ARGS__)
#define MAP_17(first, ...) ARGUMENT(first), MAP_16(__VA_ARGS__)
#define MAP_18(first, ...) ARGUMENT(first), MAP_17(__VA_ARGS__)
#define MAP_19(first, ...) ARGUMENT(first), MAP_18(__VA_ARGS__)
#define MAP_20(first, ...) ARGUMENT(first), MAP_19(__VA_ARGS__)
#define MAP_21(first, ...) ARGUMENT(first), MAP_20(__VA_ARGS__)
#define MAP_22(first, ...) ARGUMENT(first), MAP_21(__VA_ARGS__)
#define MAP_23(first, ...) ARGUMENT(first), MAP_22(__VA_ARGS__)
#define MAP_24(first, ...) ARGUMENT(first), MAP_23(__VA_ARGS__)
#define MAP_25(first, ...) ARGUMENT(first), MAP_24(__VA_ARGS__)
#define MAP_26(first, ...) ARGUMENT(first), MAP_25(__VA_ARGS__)
#define MAP_27(first, ...) ARGUMENT(first), MAP_26(__VA_ARGS__)
#define MAP_28(first, ...) ARGUMENT(first), MAP_27(__VA_ARGS__)
#define MAP_29(first, ...) ARGUMENT(first), MAP_28(__VA_ARGS__)
// clang-format on
