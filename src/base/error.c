#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 4096 };

static _Thread_local char last_error[MESSAGE_SIZE];
static _Thread_local const char *log_place;
static _Thread_local bool log_is_muted, is_in_log_function;
static keel_log_fn *log_function;
static void *log_user;

const char *keel_last_error(void) {
    return last_error;
}

void keel_set_log(keel_log_fn *log, void *user) {
    log_function = log;
    log_user = user;
}

// Formats into a copy, since an argument may be the last error itself.
#define FORMAT_MESSAGE(message, format)                                                                                \
    char message[MESSAGE_SIZE];                                                                                        \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    vsnprintf(message, sizeof(message), format, arguments);                                                            \
    va_end(arguments)

void error_set(const char *format, ...) {
    FORMAT_MESSAGE(message, format);
    memcpy(last_error, message, strlen(message) + 1);
}

void error_prefix(const char *format, ...) {
    FORMAT_MESSAGE(context, format);
    error_set("%s: %s", context, last_error);
}

void log_set_place(const char *place) {
    log_place = place;
}

void log_set_muted(bool is_muted) {
    log_is_muted = is_muted;
}

bool log_is_running(void) {
    return is_in_log_function;
}

// A message that the log function itself causes is dropped, since it might cause another without end.
static void send_to_log(keel_log_level level, const char *message) {
    if (log_function && !is_in_log_function) {
        is_in_log_function = true;
        log_function(level, message, log_user);
        is_in_log_function = false;
    }
}

void log_warning(const char *format, ...) {
    FORMAT_MESSAGE(message, format);
    char placed[2 * MESSAGE_SIZE];
    snprintf(placed, sizeof placed, "%s%s%s", log_place ? log_place : "", log_place ? ": " : "", message);
    if (!log_is_muted) {
        send_to_log(KEEL_LOG_WARNING, placed);
    }
}

void log_progress(const char *format, ...) {
    FORMAT_MESSAGE(message, format);
    send_to_log(KEEL_LOG_PROGRESS, message);
}
