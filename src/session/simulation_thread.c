#include "session/simulation_thread.h"

#include "platform/platform.h"

#include <pthread.h>
#include <string.h>

// Two being drawn, the two latest, and one being written.
enum { SHOT_COUNT = 5, PROFILE_TICKS = 30 };
// Seconds. A thread that is further behind than this gives up the lost time rather than race to win it back.
static const double longest_catch_up = 0.25;

struct SimulationThread {
    keel_session *session;
    uint64_t last_step;
    double tick_duration;
    pthread_t thread;
    bool is_running;
    TickSnapshot shots[SHOT_COUNT];
    RewindBuffer rewind_buffer;
    uint32_t profiled_ticks;

    pthread_mutex_t lock; // guards all that follows
    ARRAY(StoredInput) queue;
    uint32_t latest[2], drawn[2];
    double latest_at; // when the latest tick was due
    bool should_stop, has_stopped, debug, is_profiled;
    Sounds sounds;
    Profile profile;
    char lacking_action[ACTION_NAME_SIZE];
    char *failure;
};

// What a tick takes from the other thread.
typedef struct Orders {
    uint32_t shot; // one that is neither drawn nor about to be
    bool debug, is_profiled;
} Orders;

static bool take_orders(SimulationThread *simulation, Orders *orders) {
    bool ok = true;
    pthread_mutex_lock(&simulation->lock);
    for (uint32_t i = 0; ok && i < simulation->queue.count; i++) {
        keel_input input = stored_input_get(&simulation->queue.items[i]);
        ok = keel_session_steer(simulation->session, &input);
        if (session_lacks_action(simulation->session)) {
            memcpy(simulation->lacking_action, simulation->queue.items[i].action, ACTION_NAME_SIZE);
        }
    }
    simulation->queue.count = 0;
    *orders = (Orders){0, simulation->debug, simulation->is_profiled};
    while (orders->shot == simulation->latest[0] || orders->shot == simulation->latest[1] ||
           orders->shot == simulation->drawn[0] || orders->shot == simulation->drawn[1]) {
        orders->shot++;
    }
    pthread_mutex_unlock(&simulation->lock);
    return ok;
}

// Under the lock.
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

static void publish(SimulationThread *simulation, const Orders *orders, double due) {
    const Sounds *sounds = &simulation->session->sounds;
    pthread_mutex_lock(&simulation->lock);
    simulation->latest[0] = simulation->latest[1];
    simulation->latest[1] = orders->shot;
    simulation->latest_at = due;
    for (uint32_t i = 0; i < sounds->count && simulation->sounds.count < MOST_SOUNDS; i++) {
        simulation->sounds.items[simulation->sounds.count++] = sounds->items[i];
    }
    gather_profile(simulation, orders->is_profiled);
    pthread_mutex_unlock(&simulation->lock);
}

static const TickSnapshot *latest_shot(const SimulationThread *simulation) {
    return &simulation->shots[simulation->latest[1]];
}

static bool tick(SimulationThread *simulation, double due) {
    keel_session *session = simulation->session;
    Orders orders;
    if (!take_orders(simulation, &orders)) {
        return false;
    }
    if (orders.is_profiled) {
        world_start_profile(session->world);
    }
    TickSnapshot *shot = &simulation->shots[orders.shot];
    if (!session_advance(session) || !tick_snapshot_begin(shot, session, orders.debug)) {
        return false;
    }
    TickSnapshot *kept = rewind_buffer_next(&simulation->rewind_buffer, session, shot);
    if ((kept && !tick_snapshot_begin(kept, session, false)) || !session_conclude(session)) {
        return false;
    }
    if (kept) {
        tick_snapshot_finish(kept, session);
    }
    tick_snapshot_finish(shot, session);
    publish(simulation, &orders, due);
    return true;
}

static bool should_go_on(SimulationThread *simulation) {
    const keel_session *session = simulation->session;
    pthread_mutex_lock(&simulation->lock);
    bool stop = simulation->should_stop;
    pthread_mutex_unlock(&simulation->lock);
    return !stop && session->step_count < simulation->last_step && !keel_session_is_over(session) &&
           !replay_will_rewind(session);
}

static void *run(void *argument) {
    SimulationThread *simulation = argument;
    bool ok = true;
    for (double due = platform_now(); ok && should_go_on(simulation);) {
        due = MAX(due + simulation->tick_duration, platform_now() - longest_catch_up);
        platform_sleep(due - platform_now());
        ok = tick(simulation, due);
    }
    pthread_mutex_lock(&simulation->lock);
    simulation->failure = ok ? NULL : text_copy(keel_last_error());
    simulation->has_stopped = true;
    pthread_mutex_unlock(&simulation->lock);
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
    pthread_mutex_init(&simulation->lock, NULL);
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
    for (int i = 0; i < SHOT_COUNT; i++) {
        tick_snapshot_free(&simulation->shots[i]);
    }
    rewind_buffer_free(&simulation->rewind_buffer);
    pthread_mutex_destroy(&simulation->lock);
    free(simulation->queue.items);
    free(simulation->failure);
    free(simulation);
}

bool simulation_run(SimulationThread *simulation, uint64_t last_step) {
    if (!simulation->is_running) {
        simulation->last_step = last_step;
        simulation->is_running = pthread_create(&simulation->thread, NULL, run, simulation) == 0;
    }
    return simulation->is_running || FAIL("cannot start the physics thread");
}

bool simulation_halt(SimulationThread *simulation) {
    if (simulation->is_running) {
        pthread_mutex_lock(&simulation->lock);
        simulation->should_stop = true;
        pthread_mutex_unlock(&simulation->lock);
        pthread_join(simulation->thread, NULL);
        simulation->is_running = simulation->should_stop = simulation->has_stopped = false;
        simulation->latest[0] = simulation->latest[1];
    }
    return !simulation->failure || FAIL("%s", simulation->failure);
}

bool simulation_is_halted(const SimulationThread *simulation) {
    return !simulation->is_running;
}

bool simulation_steer(SimulationThread *simulation, const keel_input *input) {
    pthread_mutex_lock(&simulation->lock);
    bool ok = ARRAY_PUSH(simulation->queue, stored_input_from(input));
    pthread_mutex_unlock(&simulation->lock);
    return ok;
}

bool simulation_inspect(SimulationThread *simulation, bool debug, bool profile) {
    pthread_mutex_lock(&simulation->lock);
    bool is_stale = debug != simulation->debug && !simulation->is_running;
    simulation->debug = debug;
    simulation->is_profiled = profile;
    pthread_mutex_unlock(&simulation->lock);
    return !is_stale || tick_snapshot_begin(&simulation->shots[simulation->latest[1]], simulation->session, debug);
}

void simulation_view(SimulationThread *simulation, SimulationView *view) {
    pthread_mutex_lock(&simulation->lock);
    uint32_t before = simulation->drawn[0] = simulation->latest[0],
             after = simulation->drawn[1] = simulation->latest[1];
    double blend = simulation->has_stopped ? 1 : (platform_now() - simulation->latest_at) / simulation->tick_duration;
    view->has_stopped = simulation->has_stopped;
    view->sounds = simulation->sounds;
    view->profile = simulation->profile;
    memcpy(view->lacking_action, simulation->lacking_action, ACTION_NAME_SIZE);
    simulation->sounds.count = 0;
    simulation->lacking_action[0] = '\0';
    pthread_mutex_unlock(&simulation->lock);
    view->shots = tick_snapshot_pair(&simulation->shots[before], &simulation->shots[after], blend);
}

uint64_t simulation_find_landing(const SimulationThread *simulation, uint64_t tick) {
    uint64_t first = rewind_buffer_first_tick(&simulation->rewind_buffer);
    // The film has no shot of tick 0, and its first stands in.
    return history_find(&simulation->session->history, tick, first == session_beat(simulation->session) ? 0 : first);
}

TickSnapshotPair simulation_look_back(const SimulationThread *simulation, double tick) {
    return rewind_buffer_view(&simulation->rewind_buffer, tick, latest_shot(simulation));
}

bool simulation_go_back(SimulationThread *simulation, uint64_t tick, bool *has_restored) {
    Casting *casting = rewind_buffer_note_cast(capture_finish(latest_shot(simulation)->capture));
    *has_restored = casting && session_go_back(simulation->session, tick);
    rewind_buffer_cut(&simulation->rewind_buffer, *has_restored ? tick : UINT64_MAX);
    if (!*has_restored || !simulation_step(simulation)) {
        free(casting);
        return false;
    }
    rewind_buffer_recast(&simulation->rewind_buffer, casting, capture_finish(latest_shot(simulation)->capture));
    return true;
}
