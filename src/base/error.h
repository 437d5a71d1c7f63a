// The calling thread's last error, and the log.
#pragma once

#include "keel/base.h"

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

PRINTF_LIKE(1) void error_set(const char *format, ...);
// Puts "CONTEXT: " in front of the last error.
PRINTF_LIKE(1) void error_prefix(const char *format, ...);

// Both are false, so that `return FAIL(...)` reads as one step and static analysis sees the result.
#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_IN(...) (error_prefix(__VA_ARGS__), false)

// Opens a public call, so that a world that could not be made fails each later call instead of crashing it.
#define REFUSE_NULL(pointer, failure)                                                                                  \
    do {                                                                                                               \
        if (!(pointer)) {                                                                                              \
            error_set("%s: the " #pointer " is NULL", __func__);                                                       \
            return (failure);                                                                                          \
        }                                                                                                              \
    } while (0)

// Puts "PLACE: " in front of this thread's warnings, until it is set to NULL. The text is not copied.
void log_set_place(const char *place);
// Drops this thread's warnings, or lets them through again.
void log_set_muted(bool is_muted);
// Whether this thread is inside the program's log function.
bool log_is_running(void);
PRINTF_LIKE(1) void log_warning(const char *format, ...);
PRINTF_LIKE(1) void log_progress(const char *format, ...);
