// Compares Keel with itself: a dynamic tray against a static one, and a sleeping world against an awake one.
#include "keel/keel.h"
#include "platform/platform.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 3, TRAY_SIDE = 20, STACKS_SIDE = 100, STACK_HEIGHT = 5 };

static void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
        exit(1);
    }
}

static keel_body add_box(keel_world *world, keel_body_type type, keel_shape shape, keel_vec3 position) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = shape;
    def.position = position;
    keel_body body = keel_body_add(world, &def);
    require(body.id);
    return body;
}

static keel_world *open_on_floor(bool sleep) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.sleep = sleep;
    keel_world *world = keel_world_create(&def);
    require(world);
    add_box(world, KEEL_STATIC, keel_box(600, 1, 600), (keel_vec3){0, -0.5F, 0});
    return world;
}

static keel_world *tray(keel_body_type type) {
    keel_world *world = open_on_floor(false);
    add_box(world, type, keel_box(10, 0.2F, 10), (keel_vec3){0, 0.1F, 0});
    for (int x = 0; x < TRAY_SIDE; x++) {
        for (int z = 0; z < TRAY_SIDE; z++) {
            keel_vec3 place = {0.45F * ((float)x - 9.5F), 0.4F, 0.45F * ((float)z - 9.5F)};
            add_box(world, KEEL_DYNAMIC, keel_box(0.4F, 0.4F, 0.4F), place);
        }
    }
    return world;
}

// One body keeps moving, or a world that is all asleep would launch no kernel at all.
static keel_world *stacks(bool sleep) {
    keel_world *world = open_on_floor(sleep);
    for (int x = 0; x < STACKS_SIDE; x++) {
        for (int z = 0; z < STACKS_SIDE; z++) {
            for (int y = 0; y < STACK_HEIGHT; y++) {
                add_box(world, KEEL_DYNAMIC, keel_box(1, 1, 1),
                        (keel_vec3){2 * (float)x, 0.5F + (float)y, 2 * (float)z});
            }
        }
    }
    keel_body ball = add_box(world, KEEL_DYNAMIC, keel_sphere(0.5F), (keel_vec3){-5, 0.5F, 0});
    require(keel_body_set_velocity(world, ball, (keel_vec3){0, 0, 3}, (keel_vec3){0}));
    return world;
}

static double ms_per_tick(keel_world *world, int ticks) {
    double start = platform_now();
    for (int tick = 0; tick < ticks; tick++) {
        require(keel_world_step(world));
    }
    return 1000 * (platform_now() - start) / ticks;
}

static void compare(const char *title, keel_world *tried, keel_world *base, int ticks) {
    keel_world *worlds[] = {tried, base};
    double best[] = {INFINITY, INFINITY};
    // Round 0 lets them settle.
    for (int round = 0; round <= ROUNDS; round++) {
        for (int i = 0; i < 2; i++) {
            double time = ms_per_tick(worlds[i], round ? ticks : 120);
            best[i] = round ? fmin(best[i], time) : best[i];
        }
    }
    printf("%s: %.3f ms against %.3f ms a tick, or %.3f times\n", title, best[0], best[1], best[0] / best[1]);
    keel_world_destroy(tried);
    keel_world_destroy(base);
}

int main(void) {
    compare("400 boxes on a dynamic tray, and on a static one", tray(KEEL_DYNAMIC), tray(KEEL_STATIC), 500);
    compare("50,000 sleeping boxes and a rolling ball, and the same awake", stacks(true), stacks(false), 40);
    return 0;
}
