// Steps a session in real time on its own thread, and hands snapshots to the thread that draws.
#include "session/simulation_thread.h"

#include "platform/platform.h"
#include "platform/thread.h"

#include <string.h>

// Five snapshots: two being drawn, the two latest, and one being written.
enum { SNAPSHOT_COUNT = 5, PROFILE_TICKS = 30 };
// Seconds. If the thread falls further behind than this, it drops the lost time instead of catching up.
static const double longest_catch_up = 0.25;

struct SimulationThread {
    keel_session *session;
    uint64_t last_step;
    double tick_duration;
    Thread thread;
    TickSnapshot snapshots[SNAPSHOT_COUNT];
    RewindBuffer rewind_buffer;
    uint32_t profiled_ticks;

    Mutex lock; // guards all that follows
    ARRAY(StoredInput) queue;
    uint32_t latest[2], drawn[2];
    double latest_at; // when the latest tick was due
    bool should_stop, has_stopped, debug, is_profiled;
    Sounds sounds;
    Profile profile;
    char missing_action[ACTION_NAME_SIZE];
    char *failure;
};

// What a tick copies from the shared state before it starts.
typedef struct TickOptions {
    uint32_t slot; // of a snapshot that is neither being drawn nor among the latest two
    bool debug, is_profiled;
} TickOptions;

static bool take_input_and_options(SimulationThread *simulation, TickOptions *options) {
    bool ok = true;
    mutex_lock(&simulation->lock);
    for (uint32_t i = 0; ok && i < simulation->queue.count; i++) {
        keel_input input = stored_input_get(&simulation->queue.items[i]);
        ok = keel_session_steer(simulation->session, &input);
        if (session_lacks_action(simulation->session)) {
            memcpy(simulation->missing_action, simulation->queue.items[i].action, ACTION_NAME_SIZE);
        }
    }
    simulation->queue.count = 0;
    *options = (TickOptions){0, simulation->debug, simulation->is_profiled};
    while (options->slot == simulation->latest[0] || options->slot == simulation->latest[1] ||
           options->slot == simulation->drawn[0] || options->slot == simulation->drawn[1]) {
        options->slot++;
    }
    mutex_unlock(&simulation->lock);
    return ok;
}

// Publishes the mean stage times every PROFILE_TICKS ticks. The caller holds the lock.
static void gather_profile(SimulationThread *simulation, bool is_profiled) {
    keel_world *world = simulation->session->world;
    if (is_profiled && ++simulation->profiled_ticks < PROFILE_TICKS) {
        return;
    }
    simulation->profile = *world_profile(world);
    for (uint32_t i = 0; i < simulation->profile.count; i++) {
        simulation->profile.seconds[i] /= PROFILE_TICKS;
    }
    simulation->profiled_ticks = 0;
    world_stop_profile(world);
}

static void publish(SimulationThread *simulation, const TickOptions *options, double due) {
    const Sounds *sounds = &simulation->session->sounds;
    mutex_lock(&simulation->lock);
    simulation->latest[0] = simulation->latest[1];
    simulation->latest[1] = options->slot;
    simulation->latest_at = due;
    for (uint32_t i = 0; i < sounds->count && simulation->sounds.count < MAX_SOUNDS; i++) {
        simulation->sounds.items[simulation->sounds.count++] = sounds->items[i];
    }
    gather_profile(simulation, options->is_profiled);
    mutex_unlock(&simulation->lock);
}

static const TickSnapshot *latest_snapshot(const SimulationThread *simulation) {
    return &simulation->snapshots[simulation->latest[1]];
}

static bool tick(SimulationThread *simulation, double due) {
    keel_session *session = simulation->session;
    TickOptions options;
    if (!take_input_and_options(simulation, &options)) {
        return false;
    }
    if (options.is_profiled) {
        world_start_profile(session->world);
    }
    TickSnapshot *snapshot = &simulation->snapshots[options.slot];
    if (!session_advance(session) || !tick_snapshot_begin(snapshot, session, options.debug)) {
        return false;
    }
    TickSnapshot *kept = rewind_buffer_next(&simulation->rewind_buffer, session, snapshot, REWIND_BUFFER_BUDGET);
    if ((kept && !tick_snapshot_begin(kept, session, false)) || !session_conclude(session)) {
        return false;
    }
    if (kept) {
        tick_snapshot_finish(kept, session);
    }
    tick_snapshot_finish(snapshot, session);
    publish(simulation, &options, due);
    return true;
}

static bool should_continue(SimulationThread *simulation) {
    const keel_session *session = simulation->session;
    mutex_lock(&simulation->lock);
    bool stop = simulation->should_stop;
    mutex_unlock(&simulation->lock);
    return !stop && session->step_count < simulation->last_step && !keel_session_is_over(session) &&
           !replay_will_rewind(session);
}

static void *run(void *argument) {
    SimulationThread *simulation = argument;
    bool ok = true;
    for (double due = platform_now(); ok && should_continue(simulation);) {
        due = MAX(due + simulation->tick_duration, platform_now() - longest_catch_up);
        platform_sleep(due - platform_now());
        ok = tick(simulation, due);
    }
    mutex_lock(&simulation->lock);
    simulation->failure = ok ? NULL : text_copy(keel_last_error());
    simulation->has_stopped = true;
    mutex_unlock(&simulation->lock);
    return NULL;
}

bool simulation_step(SimulationThread *simulation) {
    bool ok = tick(simulation, platform_now());
    simulation->latest[0] = simulation->latest[1];
    return ok;
}

SimulationThread *simulation_create(keel_session *session, bool debug) {
    SimulationThread *simulation = NEW(SimulationThread, 1);
    if (!simulation) {
        return NULL;
    }
    *simulation =
        (SimulationThread){.session = session, .tick_duration = world_tick_duration(session->world), .debug = debug};
    mutex_init(&simulation->lock);
    if (!simulation_step(simulation)) {
        simulation_destroy(simulation);
        return NULL;
    }
    return simulation;
}

void simulation_destroy(SimulationThread *simulation) {
    if (!simulation) {
        return;
    }
    simulation_halt(simulation);
    for (int i = 0; i < SNAPSHOT_COUNT; i++) {
        tick_snapshot_free(&simulation->snapshots[i]);
    }
    rewind_buffer_free(&simulation->rewind_buffer);
    mutex_destroy(&simulation->lock);
    free(simulation->queue.items);
    free(simulation->failure);
    free(simulation);
}

bool simulation_run(SimulationThread *simulation, uint64_t last_step) {
    if (simulation->thread.is_started) {
        return true;
    }
    simulation->last_step = last_step;
    return thread_start(&simulation->thread, run, simulation) || FAIL("cannot start the physics thread");
}

bool simulation_halt(SimulationThread *simulation) {
    if (simulation->thread.is_started) {
        mutex_lock(&simulation->lock);
        simulation->should_stop = true;
        mutex_unlock(&simulation->lock);
        thread_join(&simulation->thread);
        simulation->should_stop = simulation->has_stopped = false;
        simulation->latest[0] = simulation->latest[1];
    }
    return !simulation->failure || FAIL("%s", simulation->failure);
}

bool simulation_is_halted(const SimulationThread *simulation) {
    return !simulation->thread.is_started;
}

bool simulation_steer(SimulationThread *simulation, const keel_input *input) {
    mutex_lock(&simulation->lock);
    bool ok = ARRAY_PUSH(simulation->queue, stored_input_from(input));
    mutex_unlock(&simulation->lock);
    return ok;
}

bool simulation_set_debug(SimulationThread *simulation, bool debug, bool profile) {
    mutex_lock(&simulation->lock);
    bool is_stale = debug != simulation->debug && !simulation->thread.is_started;
    simulation->debug = debug;
    simulation->is_profiled = profile;
    mutex_unlock(&simulation->lock);
    return !is_stale || tick_snapshot_begin(&simulation->snapshots[simulation->latest[1]], simulation->session, debug);
}

void simulation_view(SimulationThread *simulation, SimulationView *view) {
    mutex_lock(&simulation->lock);
    uint32_t before = simulation->drawn[0] = simulation->latest[0],
             after = simulation->drawn[1] = simulation->latest[1];
    double blend = simulation->has_stopped ? 1 : (platform_now() - simulation->latest_at) / simulation->tick_duration;
    view->has_stopped = simulation->has_stopped;
    view->sounds = simulation->sounds;
    view->profile = simulation->profile;
    memcpy(view->missing_action, simulation->missing_action, ACTION_NAME_SIZE);
    simulation->sounds.count = 0;
    simulation->missing_action[0] = '\0';
    mutex_unlock(&simulation->lock);
    view->snapshots = tick_snapshot_pair(&simulation->snapshots[before], &simulation->snapshots[after], blend);
}

uint64_t simulation_find_checkpoint(const SimulationThread *simulation, uint64_t tick) {
    uint64_t first = rewind_buffer_first_tick(&simulation->rewind_buffer);
    // The rewind buffer has no snapshot of tick 0, so its first snapshot is shown for that tick.
    return history_find(&simulation->session->history, tick,
                        first == session_rewind_interval(simulation->session) ? 0 : first);
}

TickSnapshotPair simulation_view_past(const SimulationThread *simulation, double tick) {
    return rewind_buffer_view(&simulation->rewind_buffer, tick, latest_snapshot(simulation));
}

bool simulation_rewind(SimulationThread *simulation, uint64_t tick, bool *has_restored) {
    ModelList *old_models = rewind_buffer_list_models(capture_finish(latest_snapshot(simulation)->capture));
    *has_restored = old_models && session_restore_checkpoint(simulation->session, tick);
    rewind_buffer_truncate(&simulation->rewind_buffer, *has_restored ? tick : UINT64_MAX);
    if (!*has_restored || !simulation_step(simulation)) {
        free(old_models);
        return false;
    }
    rewind_buffer_remap_models(&simulation->rewind_buffer, old_models,
                               capture_finish(latest_snapshot(simulation)->capture));
    return true;
}
