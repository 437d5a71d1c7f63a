// One tick: decide on the host, compute on the device, and read back once. system.h describes the phases.
#include "platform/platform.h"
#include "world/world_internal.h"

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
        profile->seconds[index] += now - profile->last_mark;
    }
    profile->last_mark = now;
}

void world_start_profile(keel_world *world) {
    world->profile.is_on = true;
}

void world_stop_profile(keel_world *world) {
    world->profile = (Profile){0};
}

const Profile *world_profile(const keel_world *world) {
    return &world->profile;
}

static bool decide(keel_world *world) {
    for (uint32_t i = world_system_count; i-- > 0;) {
        if (world_systems[i]->decide && !world_systems[i]->decide(world)) {
            return false;
        }
    }
    stage_mark(world->timer, "decide");
    return true;
}

static bool compute_and_read(keel_world *world, bool *must_repeat) {
    bool ok = true;
    readback_begin(&world->readback, world->device);
    for (uint32_t i = 0; ok && i < world_system_count; i++) {
        ok = !world_systems[i]->enqueue || world_systems[i]->enqueue(world);
    }
    for (uint32_t i = 0; ok && i < world_system_count; i++) {
        ok = !world_systems[i]->gather || world_systems[i]->gather(world);
    }
    ok = ok && readback_read(&world->readback);
    stage_mark(world->timer, "read_back");
    *must_repeat = false;
    for (uint32_t i = 0; ok && !*must_repeat && i < world_system_count; i++) {
        ok = !world_systems[i]->check || world_systems[i]->check(world, must_repeat);
    }
    return ok;
}

static bool run_tick(keel_world *world) {
    world->profile.last_mark = platform_now();
    if (!decide(world)) {
        return false;
    }
    DeviceCounters before = device_counters(world->device);
    // A tick that overflows a buffer has changed nothing, so it is computed again with a larger one.
    for (bool must_repeat = true; must_repeat;) {
        if (!compute_and_read(world, &must_repeat)) {
            return false;
        }
    }
    world->tick_count++;
    bool ok = true;
    for (uint32_t i = 0; i < world_system_count; i++) {
        ok = (!world_systems[i]->conclude || world_systems[i]->conclude(world)) && ok;
    }
    DeviceCounters after = device_counters(world->device);
    if (ok && after.allocations == before.allocations) {
        world->reads_per_tick = MAX(world->reads_per_tick, (uint32_t)(after.blocking_reads - before.blocking_reads));
    }
    return ok;
}

bool keel_world_step(keel_world *world) {
    BEGIN_CALL(world, CALL_CONTROLS, false);
    world->timer = world->profile.is_on ? &(StageTimer){mark_stage, world} : NULL;
    world_ids_set_plain(&world->ids, true);
    bool ok = run_tick(world);
    world_ids_set_plain(&world->ids, false);
    world->timer = NULL;
    return ok;
}
