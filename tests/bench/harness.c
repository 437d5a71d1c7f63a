// Steps one engine through a scene file with sleep off, and prints its speed, memory and quality as JSON.
#include "tests/bench/engine.h"

#include "base/memory.h"
#include "base/vector.h"
#include "platform/platform.h"
#include "tests/bench/peak_memory.h"

#include <stdio.h>

typedef struct Quality {
    float furthest_moved; // m
    uint32_t out_of_bin;
} Quality;

// The benchmark's scenes start with their floor: an upright box that reaches under the walls.
static bool is_over_floor(const keel_body_def *floor, vec3s position) {
    vec3s offset = glms_vec3_sub(position, vec3_from_keel(floor->position));
    const float *size = floor->shape.size;
    return offset.y >= size[1] / 2 && fabsf(offset.x) <= size[0] / 2 && fabsf(offset.z) <= size[2] / 2;
}

static bool measure_quality(Engine *engine, const Scene *scene, Quality *quality) {
    for (uint32_t i = 0; i < scene->body_count; i++) {
        keel_vec3 end;
        if (scene->bodies[i].type != KEEL_DYNAMIC) {
            continue;
        }
        if (!engine_position(engine, i, &end)) {
            return false;
        }
        float moved = glms_vec3_distance(vec3_from_keel(end), vec3_from_keel(scene->bodies[i].position));
        if (!isfinite(moved)) {
            fprintf(stderr, "bodies[%u] has no finite position\n", i);
            return false;
        }
        quality->furthest_moved = MAX(quality->furthest_moved, moved);
        quality->out_of_bin += !is_over_floor(&scene->bodies[0], vec3_from_keel(end));
    }
    return true;
}

static bool measure(Engine *engine, const Scene *scene, long ticks, long untimed) {
    double start = 0;
    for (long tick = -untimed; tick < ticks; tick++) {
        start = tick == 0 ? platform_now() : start;
        if (!engine_step(engine)) {
            return false;
        }
    }
    double seconds = platform_now() - start;
    double peak = peak_megabytes();
    Quality quality = {0};
    if (!measure_quality(engine, scene, &quality)) {
        return false;
    }
    printf("{\"bodies\": %u, \"ticks\": %ld, \"ms_per_tick\": %.6g, \"peak_memory_mb\": %.1f, "
           "\"furthest_moved\": %.6g, \"out_of_bin\": %u}\n",
           scene->body_count, ticks, 1000 * seconds / (double)ticks, peak, quality.furthest_moved, quality.out_of_bin);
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
    Engine *engine = engine_create(scene);
    bool ok = engine && measure(engine, scene, ticks, untimed);
    if (engine) {
        engine_destroy(engine);
    }
    scene_free(scene);
    return !ok;
}
