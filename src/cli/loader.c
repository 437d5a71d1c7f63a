#include "cli/loader.h"

#include "base/memory.h"
#include "cli/level.h"

#include <pthread.h>
#include <stdatomic.h>

struct Loader {
    const Scene *scene;
    const char *device;
    pthread_t thread;
    atomic_bool is_done;
    keel_world *world;
    char *failure;
};

static void *load(void *argument) {
    Loader *loader = argument;
    loader->world = level_start(loader->scene, loader->device);
    loader->failure = loader->world ? NULL : text_copy(keel_last_error());
    loader->is_done = true;
    return NULL;
}

Loader *loader_start(const Scene *scene, const char *device) {
    Loader *loader = NEW(Loader, 1);
    if (!loader) {
        return NULL;
    }
    loader->scene = scene;
    loader->device = device;
    if (pthread_create(&loader->thread, NULL, load, loader) != 0) {
        error_set("cannot start the loading thread");
        free(loader);
        return NULL;
    }
    return loader;
}

bool loader_is_done(const Loader *loader) {
    return loader->is_done;
}

keel_world *loader_finish(Loader *loader) {
    pthread_join(loader->thread, NULL);
    keel_world *world = loader->world;
    if (!world) {
        error_set("%s", loader->failure ? loader->failure : "out of memory");
    }
    free(loader->failure);
    free(loader);
    return world;
}
