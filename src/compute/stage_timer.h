// Lets a profiler time the stages of a tick without the stages knowing it.
#pragma once

typedef struct StageTimer {
    void (*mark)(void *user, const char *stage);
    void *user;
} StageTimer;

// Call once a stage is queued. The timer may be NULL, and the name must be a constant.
static inline void stage_mark(const StageTimer *timer, const char *stage) {
    if (timer) {
        timer->mark(timer->user, stage);
    }
}
