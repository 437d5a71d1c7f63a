// A tick of COUNT particles, in fountains over a floor with crates on it. Each kind is timed with and without a
// snapshot.
#include "platform/platform.h"
#include "world/capture.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 10, EMITTERS = SIDE * SIDE, SETTLING_TICKS = 60 };

static void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
        exit(1);
    }
}

static keel_world *make_world(keel_particle_preset preset, int count) {
    keel_world *world = keel_world_create(&KEEL_WORLD_DEFAULTS);
    keel_body_def box = KEEL_BODY_DEFAULTS;
    box.type = KEEL_STATIC, box.shape = keel_box(200, 1, 200), box.position.y = -0.5F;
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    require(keel_body_add(world, &box).id && keel_emitter_preset(&def, preset));
    def.rate = (float)count / EMITTERS / ((def.lifetime[0] + def.lifetime[1]) / 2);
    def.prewarm = 1;
    box.shape = keel_box(1, 1, 1);
    for (int i = 0; i < EMITTERS; i++) {
        int row = i / SIDE, column = i % SIDE;
        def.position = (keel_vec3){5 * (float)column, 0.5F, 5 * (float)row};
        box.position = (keel_vec3){def.position.x + 1.5F, 0.5F, def.position.z};
        require(keel_emitter_add(world, &def).id && keel_body_add(world, &box).id);
    }
    return world;
}

static double milliseconds(keel_world *world, Capture *capture, int ticks) {
    double start = 0;
    for (int tick = -SETTLING_TICKS; tick < ticks; tick++) {
        start = tick == 0 ? platform_now() : start;
        require(keel_world_step(world) && (!capture || (capture_begin(capture, world) && capture_finish(capture))));
    }
    return 1000 * (platform_now() - start) / ticks;
}

static uint32_t count_alive(keel_world *world) {
    keel_emitter emitters[EMITTERS];
    uint32_t alive = 0;
    for (uint32_t i = keel_emitter_list(world, emitters, EMITTERS); i-- > 0;) {
        alive += keel_emitter_particles(world, emitters[i], NULL, NULL, NULL, 0);
    }
    return alive;
}

int main(int argc, char **argv) {
    int count = argc == 3 ? atoi(argv[1]) : 0, ticks = count > 0 ? atoi(argv[2]) : 0;
    require(ticks > 0 || FAIL("usage: bench_particles COUNT TICKS"));
    const keel_particle_preset presets[] = {KEEL_PRESET_SMOKE, KEEL_PRESET_FIRE, KEEL_PRESET_SPARKS};
    const char *const names[] = {"smoke", "fire", "sparks, which bounce"};
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        keel_world *world = make_world(presets[i], count);
        Capture *capture = capture_create();
        require(capture);
        double alone = milliseconds(world, NULL, ticks), captured = milliseconds(world, capture, ticks);
        printf("%s{\"name\": \"%s\", \"alive\": %u, \"ms_per_tick\": %.3f, \"with_snapshot\": %.3f}", i ? ", " : "[",
               names[i], count_alive(world), alone, captured);
        capture_destroy(capture);
        keel_world_destroy(world);
    }
    printf("]\n");
    return 0;
}
