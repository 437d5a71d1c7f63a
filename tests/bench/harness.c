// Steps one engine through a scene file with sleep off, and prints its speed, memory and quality as JSON.
#include "base/memory.h"
#include "platform/platform.h"
#include "tests/bench/peak_memory.h"
#include "tests/bench/quality.h"

#include <stdio.h>

enum { TICKS_BETWEEN_SAMPLES = 10 };

// Loading runs from `created` to the end of the untimed ticks, since an engine may build its trees in the first.
static bool measure(Engine *engine, const Scene *scene, long ticks, long untimed, double created) {
    for (long tick = 0; tick < untimed; tick++) {
        if (!engine_step(engine)) {
            return false;
        }
    }
    double loading = platform_now() - created, seconds = 0, slowest = 0;
    Quality quality = {0};
    for (long tick = 1; tick <= ticks; tick++) {
        double start = platform_now();
        if (!engine_step(engine)) {
            return false;
        }
        double taken = platform_now() - start;
        seconds += taken;
        slowest = MAX(slowest, taken);
        if ((tick % TICKS_BETWEEN_SAMPLES == 0 || tick == ticks) && !quality_sample_joints(engine, scene, &quality)) {
            return false;
        }
    }
    double peak = peak_megabytes();
    if (!quality_measure_bodies(engine, scene, &quality)) {
        return false;
    }
    printf("{\"bodies\": %u, \"joints\": %u, \"ticks\": %ld, \"ms_per_tick\": %.6g, \"slowest_ms\": %.6g, "
           "\"loading_seconds\": %.3f, \"peak_memory_mb\": %.1f, \"furthest_moved\": %.6g, \"lost\": %u, "
           "\"widest_gap\": %.6g, \"mean_gap\": %.6g}\n",
           scene->body_count, scene->joint_count, ticks, 1000 * seconds / (double)ticks, 1000 * slowest, loading, peak,
           quality.furthest_moved, quality.lost, quality.widest_gap,
           quality.gap_sum / (double)MAX(quality.gap_count, 1));
    return true;
}

static void print_message(keel_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    fprintf(stderr, "%s\n", message);
}

int main(int argc, char **argv) {
    long ticks = argc > 2 ? strtol(argv[2], NULL, 10) : 0, untimed = argc > 3 ? strtol(argv[3], NULL, 10) : 0;
    if (ticks < 1 || untimed < 0 || argc > 4) {
        fprintf(stderr, "usage: %s SCENE TICKS [UNTIMED_TICKS]\n", argv[0]);
        return 2;
    }
    keel_set_log(print_message, NULL);
    Scene *scene = scene_load(argv[1]);
    if (!scene) {
        fprintf(stderr, "%s\n", keel_last_error());
        return 1;
    }
    double created = platform_now();
    Engine *engine = engine_create(scene);
    bool ok = engine && measure(engine, scene, ticks, untimed, created);
    if (engine) {
        engine_destroy(engine);
    }
    scene_free(scene);
    return !ok;
}
