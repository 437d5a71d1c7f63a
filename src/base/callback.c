#include "base/callback.h"

#include "base/error.h"

static const struct {
    const char *name;
    CallKind first_forbidden;
    const char *rule;
} callbacks[] = {
    [CALLBACK_RULES] = {"the rules", CALL_CONTROLS, "may change the world, but not step, save, restore or end it"},
    [CALLBACK_DEBUG_LINE] = {"a debug line function", CALL_DRAWS,
                             "may change the world, but not step, save, restore, draw or destroy it"},
    [CALLBACK_ON_TICK] = {"on_tick", CALL_DRAWS,
                          "may change the world: step, restore, draw, destroy or save it between steps"},
    [CALLBACK_TASK] = {"an NPC's task", CALL_ADDS_OR_REMOVES,
                       "may not add or remove anything, nor step, save, restore, draw or destroy the world"},
    [CALLBACK_LOCOMOTION] = {"a locomotion function", CALL_CHANGES, "may only read the world"},
    [CALLBACK_LOG] = {"the log function", CALL_READS, "may only make calls that take a const world or session"}};

static _Thread_local Callback current;

Callback callback_set(Callback callback) {
    Callback outer = current;
    current = callback;
    return outer;
}

Callback callback_current(void) {
    return log_is_running() ? CALLBACK_LOG : current;
}

bool callback_allows(Callback callback, CallKind kind, const char *function) {
    return callback == CALLBACK_NONE || kind < callbacks[callback].first_forbidden ||
           FAIL("%s was called from %s, which %s", function, callbacks[callback].name, callbacks[callback].rule);
}

bool callback_is_absent(const char *function) {
    Callback running = callback_current();
    if (running != CALLBACK_NONE) {
        error_set("%s was called from %s: no callback may call it", function, callbacks[running].name);
        log_warning("%s", keel_last_error());
    }
    return running == CALLBACK_NONE;
}
