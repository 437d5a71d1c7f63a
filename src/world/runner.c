#include "world/runner.h"

#include "base/memory.h"
#include "base/platform.h"
#include "world/capture.h"
#include "world/world.h"

#include <pthread.h>
#include <string.h>

// Two being drawn, the two latest, and one being written.
enum { CAPTURE_COUNT = 5 };
// Seconds. A thread that is further behind than this gives up the lost time rather than race to win it back.
static const double longest_catch_up = 0.25;

typedef struct Command {
    uint64_t tick; // the first that may apply it
    keel_character character;
    keel_input input; // its action is one of the runner's own copies
} Command;

typedef struct Action {
    keel_character character;
    char *name;
    bool is_lacking;
} Action;

struct Runner {
    keel_world *world;
    uint64_t last_tick;
    double tick_duration;
    pthread_t thread;
    Capture *captures[CAPTURE_COUNT];

    pthread_mutex_t lock; // guards all that follows
    ARRAY(Command) commands;
    ARRAY(Action) actions;
    uint64_t next_tick;
    uint32_t latest[2], drawn[2];
    double latest_at; // when the latest tick was due
    bool should_stop, has_ended, debug;
    char *failure;
};

static Action *find_action(const Runner *runner, keel_character character, const char *name) {
    for (uint32_t i = 0; name && i < runner->actions.count; i++) {
        Action *action = &runner->actions.items[i];
        if (action->character.id == character.id && strcmp(action->name, name) == 0) {
            return action;
        }
    }
    return NULL;
}

static const char *keep_action(Runner *runner, keel_character character, const char *name) {
    const Action *known = find_action(runner, character, name);
    if (known) {
        return known->name;
    }
    char *copy = text_copy(name);
    if (copy && !ARRAY_PUSH(runner->actions, (Action){character, copy, false})) {
        free(copy);
        return NULL;
    }
    return copy;
}

// An input that is refused with its action and taken without it names an action that the character lacks.
static bool apply_command(Runner *runner, Command command) {
    if (keel_character_set_input(runner->world, command.character, &command.input)) {
        return true;
    }
    Action *action = find_action(runner, command.character, command.input.action);
    char *reason = action ? text_copy(keel_last_error()) : NULL;
    command.input.action = NULL;
    bool ok = reason && keel_character_set_input(runner->world, command.character, &command.input);
    if (ok && !action->is_lacking) {
        action->is_lacking = true;
        log_warning("the action \"%s\" is ignored: %s", action->name, reason);
    }
    free(reason);
    return ok;
}

static bool apply_commands(Runner *runner) {
    bool ok = true;
    pthread_mutex_lock(&runner->lock);
    uint32_t used = 0;
    for (; ok && used < runner->commands.count && runner->commands.items[used].tick <= runner->next_tick; used++) {
        ok = apply_command(runner, runner->commands.items[used]);
    }
    if (used) {
        runner->commands.count -= used;
        memmove(runner->commands.items, runner->commands.items + used, runner->commands.count * sizeof(Command));
    }
    runner->next_tick++;
    pthread_mutex_unlock(&runner->lock);
    return ok;
}

// One that is neither drawn nor about to be.
static uint32_t ready_capture(Runner *runner) {
    pthread_mutex_lock(&runner->lock);
    uint32_t index = 0;
    while (index == runner->latest[0] || index == runner->latest[1] || index == runner->drawn[0] ||
           index == runner->drawn[1]) {
        index++;
    }
    capture_set_debug(runner->captures[index], runner->debug);
    pthread_mutex_unlock(&runner->lock);
    return index;
}

static bool tick_and_publish(Runner *runner, double due) {
    uint32_t index = ready_capture(runner);
    if (!apply_commands(runner) || !keel_world_step(runner->world) ||
        !capture_begin(runner->captures[index], runner->world)) {
        return false;
    }
    pthread_mutex_lock(&runner->lock);
    runner->latest[0] = runner->latest[1];
    runner->latest[1] = index;
    runner->latest_at = due;
    pthread_mutex_unlock(&runner->lock);
    return true;
}

static bool should_go_on(Runner *runner) {
    pthread_mutex_lock(&runner->lock);
    bool stop = runner->should_stop;
    pthread_mutex_unlock(&runner->lock);
    return !stop && (!runner->last_tick || world_tick_count(runner->world) < runner->last_tick);
}

static void *run(void *argument) {
    Runner *runner = argument;
    bool ok = true;
    for (double due = platform_now(); ok && should_go_on(runner);) {
        due = MAX(due + runner->tick_duration, platform_now() - longest_catch_up);
        platform_sleep(due - platform_now());
        ok = tick_and_publish(runner, due);
    }
    pthread_mutex_lock(&runner->lock);
    runner->failure = ok ? NULL : text_copy(keel_last_error());
    runner->has_ended = true;
    pthread_mutex_unlock(&runner->lock);
    return NULL;
}

static void release(Runner *runner) {
    for (int i = 0; i < CAPTURE_COUNT; i++) {
        capture_destroy(runner->captures[i]);
    }
    pthread_mutex_destroy(&runner->lock);
    free(runner->commands.items);
    for (uint32_t i = 0; i < runner->actions.count; i++) {
        free(runner->actions.items[i].name);
    }
    free(runner->actions.items);
    free(runner->failure);
    free(runner);
}

Runner *runner_start(keel_world *world, uint64_t last_tick, bool debug) {
    Runner *runner = NEW(Runner, 1);
    if (!runner) {
        return NULL;
    }
    *runner =
        (Runner){.world = world, .last_tick = last_tick, .tick_duration = world_tick_duration(world), .debug = debug};
    pthread_mutex_init(&runner->lock, NULL);
    bool ok = true;
    for (int i = 0; i < CAPTURE_COUNT && ok; i++) {
        runner->captures[i] = capture_create();
        ok = runner->captures[i] != NULL;
    }
    ok = ok && tick_and_publish(runner, platform_now());
    runner->latest[0] = runner->latest[1];
    if (!ok || !(pthread_create(&runner->thread, NULL, run, runner) == 0 || FAIL("cannot start the physics thread"))) {
        release(runner);
        return NULL;
    }
    return runner;
}

bool runner_stop(Runner *runner) {
    pthread_mutex_lock(&runner->lock);
    runner->should_stop = true;
    pthread_mutex_unlock(&runner->lock);
    pthread_join(runner->thread, NULL);
    bool ok = !runner->failure || FAIL("%s", runner->failure);
    release(runner);
    return ok;
}

bool runner_send_input(Runner *runner, keel_character character, const keel_input *input) {
    pthread_mutex_lock(&runner->lock);
    Command command = {runner->next_tick, character, *input};
    command.input.action = input->action ? keep_action(runner, character, input->action) : NULL;
    bool ok = (!input->action || command.input.action) && ARRAY_PUSH(runner->commands, command);
    pthread_mutex_unlock(&runner->lock);
    return ok;
}

bool runner_lacks_action(Runner *runner, keel_character character, const char *name) {
    pthread_mutex_lock(&runner->lock);
    const Action *action = find_action(runner, character, name);
    bool lacks = action && action->is_lacking;
    pthread_mutex_unlock(&runner->lock);
    return lacks;
}

void runner_set_debug(Runner *runner, bool debug) {
    pthread_mutex_lock(&runner->lock);
    runner->debug = debug;
    pthread_mutex_unlock(&runner->lock);
}

RunnerView runner_view(Runner *runner) {
    pthread_mutex_lock(&runner->lock);
    uint32_t before = runner->drawn[0] = runner->latest[0], after = runner->drawn[1] = runner->latest[1];
    double since = (platform_now() - runner->latest_at) / runner->tick_duration;
    bool has_ended = runner->has_ended;
    pthread_mutex_unlock(&runner->lock);
    return (RunnerView){capture_finish(runner->captures[before]), capture_finish(runner->captures[after]),
                        has_ended ? 1 : (float)MIN(MAX(since, 0), 1), has_ended};
}
