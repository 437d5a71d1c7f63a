// The row for game logic: the scene's script, then the user's on_tick. Both outlive a restore, so neither is saved.
#include "world/script_runner.h"
#include "world/world_internal.h"

static bool decide(keel_world *world) {
    // A step that failed can be tried again, and must not run the script twice.
    bool has_run = world->scripted_tick == world->tick_count + 1;
    world->scripted_tick = world->tick_count + 1;
    if (!has_run && !script_run(world)) {
        return false;
    }
    if (world->def.on_tick) {
        CallbackScope outer = world_enter_callback(world, CALLBACK_ON_TICK);
        world->def.on_tick(world, world->def.user);
        world_leave_callback(world, outer);
    }
    return true;
}

const WorldSystem script_system = {"script", .decide = decide};
