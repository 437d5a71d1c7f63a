// Allocation that sets the last error when it fails. Release everything with free.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// -1, 0 or 1, for qsort.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int compare_floats(const void *a, const void *b) {
    return COMPARE(*(const float *)a, *(const float *)b);
}

// Zeroed. A count of 0 still gives a pointer.
void *allocate(size_t count, size_t size);
#define NEW(Type, count) ((Type *)allocate(count, sizeof(Type)))

char *text_copy(const char *text);
PRINTF_LIKE(1) char *text_format(const char *format, ...);

// A growable array that starts zeroed. New room is zeroed too, and a failure leaves the array as it was.
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        uint32_t count, capacity;                                                                                      \
    }
#define ARRAY_RESERVE(array, needed)                                                                                   \
    array_reserve(&(array).items, &(array).capacity, needed, sizeof(__typeof__(*(array).items)))
#define ARRAY_PUSH(array, ...)                                                                                         \
    (ARRAY_RESERVE(array, (size_t)(array).count + 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

bool array_reserve(void *items_pointer, uint32_t *capacity, size_t needed, size_t item_size);

static inline uint32_t divide_up(uint32_t count, uint32_t divisor) {
    return count / divisor + (count % divisor != 0);
}

static inline uint32_t round_up(uint32_t count, uint32_t multiple) {
    return divide_up(count, multiple) * multiple;
}
