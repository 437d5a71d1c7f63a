// Threads and mutexes on POSIX.
#include "platform/thread.h"

bool thread_start(Thread *thread, void *(*run)(void *), void *argument) {
    thread->is_started = pthread_create(&thread->handle, NULL, run, argument) == 0;
    return thread->is_started;
}

void thread_join(Thread *thread) {
    if (thread->is_started) {
        pthread_join(thread->handle, NULL);
        thread->is_started = false;
    }
}

void mutex_init(Mutex *mutex) {
    pthread_mutex_init(&mutex->handle, NULL);
}

void mutex_destroy(Mutex *mutex) {
    pthread_mutex_destroy(&mutex->handle);
}

void mutex_lock(Mutex *mutex) {
    pthread_mutex_lock(&mutex->handle);
}

void mutex_unlock(Mutex *mutex) {
    pthread_mutex_unlock(&mutex->handle);
}
