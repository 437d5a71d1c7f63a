#include "platform/interrupts.h"

#include "base/memory.h"
#include "platform/platform.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
// `timeout` and shells send one request twice, to the process and to its group.
enum { SAME_REQUEST_MS = 1000 };

static atomic_uint depth;
static bool is_caught[COUNT_OF(SIGNALS)];
static atomic_int pending;
static atomic_llong first_ms;

static void end_process(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void note_signal(int number) {
    long long now = (long long)(platform_now() * 1000), first = 0;
    if (depth > 0 && atomic_compare_exchange_strong(&first_ms, &first, now)) {
        pending = number;
    } else if (depth == 0 || now - first >= SAME_REQUEST_MS) {
        end_process(number);
    }
}

void interrupts_defer(void) {
    if (depth++ > 0) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        struct sigaction old, action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        is_caught[i] = sigaction(SIGNALS[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL &&
                       sigaction(SIGNALS[i], &action, NULL) == 0;
    }
}

bool interrupt_is_pending(void) {
    return pending != 0;
}

void interrupts_resume(void) {
    if (--depth > 0) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        // A handler that was installed since stays. If it passes a signal on to ours, that must end the process.
        struct sigaction present;
        if (is_caught[i] && sigaction(SIGNALS[i], NULL, &present) == 0 && present.sa_handler == note_signal) {
            signal(SIGNALS[i], SIG_DFL);
        }
    }
    if (pending) {
        fflush(NULL);
        end_process(pending);
    }
}

void interrupts_ignore_file_size_limit(void) {
    signal(SIGXFSZ, SIG_IGN);
}
