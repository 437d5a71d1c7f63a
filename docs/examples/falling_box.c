// Drops three boxes into a stack, with no window, and prints their heights as they fall.
//
//     cc falling_box.c $(pkg-config --cflags --libs keel) -o falling_box
#include <keel/keel.h>

#include <stdio.h>

enum { BOX_COUNT = 3 };

static bool print_heights(keel_world *world, const keel_body *boxes) {
    printf("%.2f s:", keel_world_time(world));
    for (int i = 0; i < BOX_COUNT; i++) {
        keel_body_state state = KEEL_BODY_STATE;
        if (!keel_body_get(world, boxes[i], &state)) {
            return false;
        }
        printf(" %.2f m%s", state.position.y, i + 1 < BOX_COUNT ? "," : "\n");
    }
    return true;
}

static bool drop_boxes(keel_world *world) {
    keel_body_def floor = KEEL_BODY_DEFAULTS;
    floor.type = KEEL_STATIC;
    floor.shape = keel_box(20, 1, 20);
    floor.position = (keel_vec3){0, -0.5f, 0};
    if (!keel_body_add(world, &floor).id) {
        return false;
    }

    keel_body_def crate = KEEL_BODY_DEFAULTS;
    crate.shape = keel_box(1, 1, 1);
    keel_body boxes[BOX_COUNT];
    for (int i = 0; i < BOX_COUNT; i++) {
        crate.position = (keel_vec3){0, 4 + 2 * (float)i, 0};
        boxes[i] = keel_body_add(world, &crate);
        if (!boxes[i].id) {
            return false;
        }
    }

    for (int tick = 1; tick <= 120; tick++) {
        if (!keel_world_step(world) || (tick % 15 == 0 && !print_heights(world, boxes))) {
            return false;
        }
    }
    return true;
}

int main(void) {
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    bool ok = world && drop_boxes(world);
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
    }
    keel_world_destroy(world);
    return ok ? 0 : 1;
}
