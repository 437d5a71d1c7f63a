// Drops a box on a floor, and prints its height until it comes to rest. From the project's root, after ./run build:
//
//     cc docs/examples/falling_box.c -Isrc -Lbuild -lkeel -Wl,-rpath,"$PWD/build" -o falling_box
#include <keel/keel.h>

#include <stdio.h>

static bool drop_box(keel_world *world) {
    keel_body_def floor = KEEL_BODY_DEFAULTS;
    floor.type = KEEL_STATIC;
    floor.shape = keel_box(20, 1, 20);
    floor.position = (keel_vec3){0, -0.5f, 0};
    if (!keel_body_add(world, &floor).id) {
        return false;
    }

    keel_body_def crate = KEEL_BODY_DEFAULTS;
    crate.shape = keel_box(1, 1, 1);
    crate.position = (keel_vec3){0, 4, 0};
    keel_body box = keel_body_add(world, &crate);
    if (!box.id) {
        return false;
    }

    for (int tick = 1; tick <= 120; tick++) {
        keel_body_state state = KEEL_BODY_STATE;
        if (!keel_world_step(world) || !keel_body_get(world, box, &state)) {
            return false;
        }
        if (tick % 15 == 0) {
            printf("%.2f s: %.2f m\n", keel_world_time(world), state.position.y);
        }
    }
    return true;
}

int main(void) {
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    bool ok = world && drop_box(world);
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
    }
    keel_world_destroy(world);
    return ok ? 0 : 1;
}
