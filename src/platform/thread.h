// Threads and mutexes. They wrap pthreads, since ThreadSanitizer does not understand C11's <threads.h>.
#pragma once

#include <pthread.h>
#include <stdbool.h>

// Starts zeroed.
typedef struct Thread {
    pthread_t handle;
    bool is_started; // and not yet joined
} Thread;

// Sets no error if it fails.
bool thread_start(Thread *thread, void *(*run)(void *), void *argument);
// Does nothing unless the thread is started.
void thread_join(Thread *thread);

typedef struct Mutex {
    pthread_mutex_t handle;
} Mutex;

#define MUTEX_START                                                                                                    \
    { PTHREAD_MUTEX_INITIALIZER } // for a static one

void mutex_init(Mutex *mutex);
void mutex_destroy(Mutex *mutex);
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);
