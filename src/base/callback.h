// Which of the program's callbacks this thread is running, and which public calls each may make.
#pragma once

#include <stdbool.h>

// Each may make fewer kinds of call than the one before it.
typedef enum Callback {
    CALLBACK_NONE,
    CALLBACK_RULES,
    CALLBACK_DEBUG_LINE,
    CALLBACK_ON_TICK,
    CALLBACK_TASK,
    CALLBACK_LOCOMOTION,
    CALLBACK_LOG
} Callback;

// A call that takes a const world or session has no kind, since every callback may make it.
typedef enum CallKind {
    CALL_READS, // may use the device, or ask for a later read
    CALL_CHANGES,
    CALL_ADDS_OR_REMOVES,
    CALL_DRAWS,
    CALL_CONTROLS // steps, steers, saves, restores or destroys
} CallKind;

// Returns the callback that it replaces, to be set again afterwards.
Callback callback_set(Callback callback);
Callback callback_current(void);

// False, with an error that names the function and the callback, if the one may not be called from the other.
bool callback_allows(Callback callback, CallKind kind, const char *function);
// For a function that no callback may call, and that may have no result: it also logs its refusal.
bool callback_is_absent(const char *function);
