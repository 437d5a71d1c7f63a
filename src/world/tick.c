// One tick: decide on the host, compute on the device, and read back once.
#include "platform/platform.h"
#include "world/state.h"

static void mark_stage(void *user, const char *stage) {
    keel_world *world = user;
    Profile *profile = &world->profile;
    device_finish(world->device);
    uint32_t index = 0;
    while (index < profile->count && strcmp(profile->names[index], stage) != 0) {
        index++;
    }
    double now = platform_now();
    if (index < MAX_STAGES) {
        profile->count = MAX(profile->count, index + 1);
        profile->names[index] = stage;
        profile->seconds[index] += now - world->last_mark;
    }
    world->last_mark = now;
}

void world_start_profile(keel_world *world) {
    world->is_profiled = true;
}

void world_stop_profile(keel_world *world) {
    world->is_profiled = false;
    world->profile = (Profile){0};
}

const Profile *world_profile(const keel_world *world) {
    return &world->profile;
}

static bool decide(keel_world *world, const StageTimer *timer) {
    if (!script_play(world)) {
        return false;
    }
    if (world->def.on_tick) {
        world->def.on_tick(world, world->def.user);
    }
    return npcs_decide(world, timer) && characters_decide(world->characters) && physics_apply_edits(world->physics);
}

static bool compute_and_read(keel_world *world, const StageTimer *timer) {
    readback_begin(&world->readback, world->device);
    if (!physics_enqueue(world->physics, timer)) {
        return false;
    }
    characters_enqueue(world->characters, timer);
    physics_send(world->physics, &world->readback);
    characters_send(world->characters, &world->readback);
    bool ok = queries_enqueue(world->queries, &world->readback, timer) && readback_read(&world->readback);
    stage_mark(timer, "read_back");
    return ok;
}

static bool run_tick(keel_world *world) {
    const StageTimer *timer = world->is_profiled ? &(StageTimer){mark_stage, world} : NULL;
    world->last_mark = platform_now();
    if (!decide(world, timer)) {
        return false;
    }
    world_forget_lost_joints(world);
    stage_mark(timer, "decide");
    DeviceCounters before = device_counters(world->device);
    // A tick that runs out of room has changed nothing, so it is computed again with more.
    for (bool halted = true; halted;) {
        if (!compute_and_read(world, timer) || !physics_conclude(world->physics, &world->readback, &halted)) {
            return false;
        }
    }
    bool has_concluded = characters_conclude(world->characters, &world->readback);
    world->tick_count++;
    world->script.unfinished_tick = 0;
    if (!queries_conclude(world->queries, &world->readback) || !has_concluded || !sprites_conclude(world, timer)) {
        return false;
    }
    DeviceCounters after = device_counters(world->device);
    if (after.allocations == before.allocations) {
        world->reads_per_tick = MAX(world->reads_per_tick, (uint32_t)(after.blocking_reads - before.blocking_reads));
    }
    return true;
}

bool keel_world_step(keel_world *world) {
    REFUSE_NULL(world, false);
    if (world->is_stepping) {
        return FAIL("keel_world_step was called from on_tick");
    }
    world->is_stepping = true;
    bool ok = run_tick(world);
    world->is_stepping = false;
    return ok;
}
