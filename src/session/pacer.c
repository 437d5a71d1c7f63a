#include "session/pacer.h"

#include "base/platform.h"

#include <pthread.h>
#include <string.h>

// Two being drawn, the two latest, and one being written.
enum { SHOT_COUNT = 5, PROFILE_TICKS = 30 };
// Seconds. A thread that is further behind than this gives up the lost time rather than race to win it back.
static const double longest_catch_up = 0.25;

struct Pacer {
    keel_session *session;
    uint64_t last_step;
    double tick_duration;
    pthread_t thread;
    bool is_running;
    Shot shots[SHOT_COUNT];
    Film film;
    uint32_t profiled_ticks;

    pthread_mutex_t lock; // guards all that follows
    ARRAY(Steering) queue;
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

static bool take_orders(Pacer *pacer, Orders *orders) {
    bool ok = true;
    pthread_mutex_lock(&pacer->lock);
    for (uint32_t i = 0; ok && i < pacer->queue.count; i++) {
        keel_input input = steering_input(&pacer->queue.items[i]);
        ok = keel_session_steer(pacer->session, &input);
        if (session_lacks_action(pacer->session)) {
            memcpy(pacer->lacking_action, pacer->queue.items[i].action, ACTION_NAME_SIZE);
        }
    }
    pacer->queue.count = 0;
    *orders = (Orders){0, pacer->debug, pacer->is_profiled};
    while (orders->shot == pacer->latest[0] || orders->shot == pacer->latest[1] || orders->shot == pacer->drawn[0] ||
           orders->shot == pacer->drawn[1]) {
        orders->shot++;
    }
    pthread_mutex_unlock(&pacer->lock);
    return ok;
}

// Under the lock.
static void gather_profile(Pacer *pacer, bool is_profiled) {
    keel_world *world = pacer->session->world;
    if (is_profiled && ++pacer->profiled_ticks < PROFILE_TICKS) {
        return;
    }
    pacer->profile = *world_profile(world);
    for (uint32_t i = 0; i < pacer->profile.count; i++) {
        pacer->profile.seconds[i] /= PROFILE_TICKS;
    }
    pacer->profiled_ticks = 0;
    world_stop_profile(world);
}

static void publish(Pacer *pacer, const Orders *orders, double due) {
    const Sounds *sounds = &pacer->session->sounds;
    pthread_mutex_lock(&pacer->lock);
    pacer->latest[0] = pacer->latest[1];
    pacer->latest[1] = orders->shot;
    pacer->latest_at = due;
    for (uint32_t i = 0; i < sounds->count && pacer->sounds.count < MOST_SOUNDS; i++) {
        pacer->sounds.items[pacer->sounds.count++] = sounds->items[i];
    }
    gather_profile(pacer, orders->is_profiled);
    pthread_mutex_unlock(&pacer->lock);
}

static const Shot *latest_shot(const Pacer *pacer) {
    return &pacer->shots[pacer->latest[1]];
}

static bool tick(Pacer *pacer, double due) {
    keel_session *session = pacer->session;
    Orders orders;
    if (!take_orders(pacer, &orders)) {
        return false;
    }
    if (orders.is_profiled) {
        world_start_profile(session->world);
    }
    Shot *shot = &pacer->shots[orders.shot];
    if (!session_advance(session) || !shot_begin(shot, session, orders.debug)) {
        return false;
    }
    Shot *kept = film_next(&pacer->film, session, shot);
    if ((kept && !shot_begin(kept, session, false)) || !session_conclude(session)) {
        return false;
    }
    if (kept) {
        shot_finish(kept, session);
    }
    shot_finish(shot, session);
    publish(pacer, &orders, due);
    return true;
}

static bool should_go_on(Pacer *pacer) {
    const keel_session *session = pacer->session;
    pthread_mutex_lock(&pacer->lock);
    bool stop = pacer->should_stop;
    pthread_mutex_unlock(&pacer->lock);
    return !stop && session->step_count < pacer->last_step && !keel_session_is_over(session) &&
           !replay_will_rewind(session);
}

static void *run(void *argument) {
    Pacer *pacer = argument;
    bool ok = true;
    for (double due = platform_now(); ok && should_go_on(pacer);) {
        due = MAX(due + pacer->tick_duration, platform_now() - longest_catch_up);
        platform_sleep(due - platform_now());
        ok = tick(pacer, due);
    }
    pthread_mutex_lock(&pacer->lock);
    pacer->failure = ok ? NULL : text_copy(keel_last_error());
    pacer->has_stopped = true;
    pthread_mutex_unlock(&pacer->lock);
    return NULL;
}

bool pacer_step(Pacer *pacer) {
    bool ok = tick(pacer, platform_now());
    pacer->latest[0] = pacer->latest[1];
    return ok;
}

Pacer *pacer_create(keel_session *session, bool debug) {
    Pacer *pacer = NEW(Pacer, 1);
    if (!pacer) {
        return NULL;
    }
    *pacer = (Pacer){.session = session, .tick_duration = world_tick_duration(session->world), .debug = debug};
    pthread_mutex_init(&pacer->lock, NULL);
    if (!pacer_step(pacer)) {
        pacer_destroy(pacer);
        return NULL;
    }
    return pacer;
}

void pacer_destroy(Pacer *pacer) {
    if (!pacer) {
        return;
    }
    pacer_halt(pacer);
    for (int i = 0; i < SHOT_COUNT; i++) {
        shot_free(&pacer->shots[i]);
    }
    film_free(&pacer->film);
    pthread_mutex_destroy(&pacer->lock);
    free(pacer->queue.items);
    free(pacer->failure);
    free(pacer);
}

bool pacer_run(Pacer *pacer, uint64_t last_step) {
    if (!pacer->is_running) {
        pacer->last_step = last_step;
        pacer->is_running = pthread_create(&pacer->thread, NULL, run, pacer) == 0;
    }
    return pacer->is_running || FAIL("cannot start the physics thread");
}

bool pacer_halt(Pacer *pacer) {
    if (pacer->is_running) {
        pthread_mutex_lock(&pacer->lock);
        pacer->should_stop = true;
        pthread_mutex_unlock(&pacer->lock);
        pthread_join(pacer->thread, NULL);
        pacer->is_running = pacer->should_stop = pacer->has_stopped = false;
        pacer->latest[0] = pacer->latest[1];
    }
    return !pacer->failure || FAIL("%s", pacer->failure);
}

bool pacer_is_halted(const Pacer *pacer) {
    return !pacer->is_running;
}

bool pacer_steer(Pacer *pacer, const keel_input *input) {
    pthread_mutex_lock(&pacer->lock);
    bool ok = ARRAY_PUSH(pacer->queue, steering_from(input));
    pthread_mutex_unlock(&pacer->lock);
    return ok;
}

bool pacer_inspect(Pacer *pacer, bool debug, bool profile) {
    pthread_mutex_lock(&pacer->lock);
    bool is_stale = debug != pacer->debug && !pacer->is_running;
    pacer->debug = debug;
    pacer->is_profiled = profile;
    pthread_mutex_unlock(&pacer->lock);
    return !is_stale || shot_begin(&pacer->shots[pacer->latest[1]], pacer->session, debug);
}

void pacer_view(Pacer *pacer, PacerView *view) {
    pthread_mutex_lock(&pacer->lock);
    uint32_t before = pacer->drawn[0] = pacer->latest[0], after = pacer->drawn[1] = pacer->latest[1];
    double blend = pacer->has_stopped ? 1 : (platform_now() - pacer->latest_at) / pacer->tick_duration;
    view->has_stopped = pacer->has_stopped;
    view->sounds = pacer->sounds;
    view->profile = pacer->profile;
    memcpy(view->lacking_action, pacer->lacking_action, ACTION_NAME_SIZE);
    pacer->sounds.count = 0;
    pacer->lacking_action[0] = '\0';
    pthread_mutex_unlock(&pacer->lock);
    view->shots = shot_pair(&pacer->shots[before], &pacer->shots[after], blend);
}

uint64_t pacer_find_landing(const Pacer *pacer, uint64_t tick) {
    uint64_t first = film_first_tick(&pacer->film);
    // The film has no shot of tick 0, and its first stands in.
    return history_find(&pacer->session->history, tick, first == session_beat(pacer->session) ? 0 : first);
}

ShotPair pacer_look_back(const Pacer *pacer, double tick) {
    return film_view(&pacer->film, tick, latest_shot(pacer));
}

bool pacer_go_back(Pacer *pacer, uint64_t tick, bool *has_restored) {
    Casting *casting = film_note_cast(capture_finish(latest_shot(pacer)->capture));
    *has_restored = casting && session_go_back(pacer->session, tick);
    film_cut(&pacer->film, *has_restored ? tick : UINT64_MAX);
    if (!*has_restored || !pacer_step(pacer)) {
        free(casting);
        return false;
    }
    film_recast(&pacer->film, casting, capture_finish(latest_shot(pacer)->capture));
    return true;
}
