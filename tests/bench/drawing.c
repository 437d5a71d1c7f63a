// Times drawing, off screen, and prints one JSON object.
//
//     bench_drawing still COUNT [MODEL]   the host's share of a frame that sees COUNT static boxes, or props of a model
//     bench_drawing scene FILE            whole frames of a scene, with a tick in each, at a software window's size
#include "camera/spring_arm.h"
#include "platform/platform.h"
#include "render/renderer.h"
#include "world/capture.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { WARM_UP_FRAMES = 10, FRAMES = 60 };

// Under software OpenGL a draw call transforms its vertices on this thread, which a GPU would do. So `still` counts the
// calls and does not make them. The linker sends them here.
static bool skips_draws;
static uint64_t draw_count, instance_count;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
void __real_gfx_draw_mesh(size_t first_index, uint32_t index_count, uint32_t base_vertex, uint32_t instances);
void __wrap_gfx_draw_mesh(size_t first_index, uint32_t index_count, uint32_t base_vertex, uint32_t instances);

void __wrap_gfx_draw_mesh(size_t first_index, uint32_t index_count, uint32_t base_vertex, uint32_t instances) {
    draw_count++;
    instance_count += instances;
    if (!skips_draws) {
        __real_gfx_draw_mesh(first_index, index_count, base_vertex, instances);
    }
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

static void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
        exit(1);
    }
}

// A square field, 2 m apart, with a floor for the player and a ball that keeps falling.
static void add_field(keel_world *world, uint32_t count, const char *model) {
    uint32_t side = (uint32_t)ceil(sqrt(count));
    keel_body_def body = KEEL_BODY_DEFAULTS;
    body.type = KEEL_STATIC;
    body.shape = keel_box(1, 1, 1);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side;
        body.position = (keel_vec3){2 * (float)(i % side) - (float)side, -0.5F, 2 * (float)row - (float)side};
        require(model ? keel_prop_place(world, model, body.position).id : keel_body_add(world, &body).id);
    }
    body.shape = keel_box(4, 1, 4);
    body.position = (keel_vec3){0, -0.5F, 0};
    require(keel_body_add(world, &body).id);
    body = KEEL_BODY_DEFAULTS;
    body.shape = keel_sphere(0.5F);
    body.position.y = 100;
    require(keel_body_add(world, &body).id);
}

// Of this thread if draws are skipped, and otherwise of all, the rasteriser's too.
static double cpu_seconds(void) {
    struct timespec time;
    clock_gettime(skips_draws ? CLOCK_THREAD_CPUTIME_ID : CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// With `skips_draws`, it times the snapshot, the camera and the renderer's calls, as the camera goes round.
static void time_frames(keel_world *world, Canvas *canvas) {
    Renderer *renderer = canvas ? renderer_create(canvas) : NULL;
    Capture *capture = capture_create();
    require(renderer && capture && keel_world_step(world) && capture_begin(capture, world));
    Camera camera = camera_start(capture_finish(capture));
    SpringArm arm = {0};
    double seconds = 0, cpu = 0;
    uint64_t bytes = 0;
    for (int frame = -WARM_UP_FRAMES; frame < FRAMES; frame++) {
        if (frame == 0) {
            seconds = cpu = 0;
            draw_count = instance_count = 0;
            bytes = gfx_counts().uploaded_bytes;
        }
        require(!skips_draws || keel_world_step(world));
        double start = platform_now(), cpu_start = cpu_seconds();
        require((skips_draws || keel_world_step(world)) && capture_begin(capture, world));
        InterpolatedSnapshot interpolated = interpolated_at(capture_finish(capture));
        camera.yaw += skips_draws ? 2 * GLM_PIf / FRAMES : 0;
        camera = camera_step(camera, &interpolated, NULL, 1.0F / 60);
        require(spring_arm_step(&arm, &camera, &interpolated, 1.0F / 60) &&
                renderer_draw(renderer, &interpolated, &camera, NULL));
        if (!skips_draws) {
            gfx_finish();
        }
        seconds += platform_now() - start;
        cpu += cpu_seconds() - cpu_start;
        gfx_finish();
    }
    printf(
        "{\"ms_per_tick\": %.4f, \"cpu_ms\": %.4f, \"draws\": %.0f, \"instances\": %.0f, \"uploaded_bytes\": %.0f}\n",
        1000 * seconds / FRAMES, 1000 * cpu / FRAMES, (double)draw_count / FRAMES, (double)instance_count / FRAMES,
        (double)(gfx_counts().uploaded_bytes - bytes) / FRAMES);
    spring_arm_free(&arm);
    capture_destroy(capture);
    renderer_destroy(renderer);
    canvas_close(canvas);
}

int main(int count, char **arguments) {
    skips_draws = (count == 3 || count == 4) && strcmp(arguments[1], "still") == 0;
    if (!skips_draws && (count != 3 || strcmp(arguments[1], "scene") != 0)) {
        fprintf(stderr, "usage: bench_drawing still COUNT [MODEL], or bench_drawing scene FILE\n");
        return 2;
    }
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.character = skips_draws ? "hero" : NULL;
    level.scene = skips_draws ? NULL : arguments[2];
    keel_session *session = keel_session_start(&level);
    require(session);
    keel_world *world = keel_session_world(session);
    if (skips_draws) {
        add_field(world, (uint32_t)strtoul(arguments[2], NULL, 10), count == 4 ? arguments[3] : NULL);
    }
    // The smaller is filled in no time.
    time_frames(world, skips_draws ? canvas_open_offscreen(64, 36) : canvas_open_offscreen(960, 540));
    return !keel_session_end(session);
}
