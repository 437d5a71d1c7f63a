// Tracks the callback that a world is running, so that the calls which it may not make are refused.
#include "world/world_internal.h"

CallbackScope world_enter_callback(keel_world *world, Callback callback) {
    CallbackScope outer = {world->callback, callback_set(callback), world_ids_set_plain(&world->ids, false)};
    world->callback = callback;
    return outer;
}

void world_leave_callback(keel_world *world, CallbackScope outer) {
    world->callback = outer.of_world;
    callback_set(outer.of_thread);
    world_ids_set_plain(&world->ids, outer.had_plain_ids);
}

// One world's callback may do anything to another world. The log function may be interrupting a call on any.
bool world_allows(const keel_world *world, CallKind kind, const char *function) {
    Callback own = world ? world->callback : CALLBACK_NONE;
    return callback_allows(callback_current() == CALLBACK_LOG ? CALLBACK_LOG : own, kind, function);
}
