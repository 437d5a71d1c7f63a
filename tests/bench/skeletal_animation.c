// Animates many characters with no mover or IK. Each has three layers playing, each with its own clock, and a tenth of
// the characters are in a transition.
#include "animation/animator.h"
#include "animation/layers/layers.h"
#include "asset/model/pose.h"
#include "base/memory.h"
#include "base/vector.h"
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BONES = 67, KEYS = 31, CLIPS = 5, WARM_TICKS = 10 };
#define DT (1.0f / 60)
// An action restarts once in this many ticks, and then fades for a tenth of them.
enum { ACTION_TICKS = 120 };

// A Mixamo-like humanoid, in which every bone has a key for its translation, rotation and scale in every frame.
typedef struct Humanoid {
    Model model;
    Rig rig;
    RigAction action;
    ModelNode nodes[BONES];
    uint8_t affinity[BONES];
    float weight[BONES];
    ModelClip clips[CLIPS];
    ModelChannel channels[CLIPS][BONES];
    float times[KEYS], translations[CLIPS][BONES][KEYS][3], rotations[CLIPS][BONES][KEYS][4],
        scales[CLIPS][BONES][KEYS][3];
} Humanoid;

typedef struct Benchmark {
    Device *device;
    Animator *animator;
    const Rig *rig;
    uint32_t count;
    Layers *layers;
    PoseControl *controls;
    Buffer halt, placements;
    uint64_t fading; // the characters in a transition, summed over the ticks
} Benchmark;

// Returns the chain's last node.
static int32_t add_chain(Humanoid *humanoid, int32_t parent, int length, keel_layer affinity, vec3s step) {
    for (int i = 0; i < length; i++) {
        uint32_t node = humanoid->model.node_count++;
        humanoid->nodes[node] = (ModelNode){.parent = parent, .is_bone = true, .rest = TRANSFORM_IDENTITY};
        vec3_store(humanoid->nodes[node].rest.translation, step);
        humanoid->affinity[node] = (uint8_t)affinity;
        humanoid->weight[node] = 1;
        parent = (int32_t)node;
    }
    return parent;
}

static void add_bones(Humanoid *humanoid) {
    int32_t hips = add_chain(humanoid, -1, 1, KEEL_LAYER_LOCOMOTION, (vec3s){{0, 0.95f, 0}});
    int32_t chest = add_chain(humanoid, hips, 3, KEEL_LAYER_ACTION, (vec3s){{0, 0.15f, 0}});
    humanoid->weight[hips + 1] = 0.5f;
    humanoid->rig.neck = add_chain(humanoid, chest, 1, KEEL_LAYER_LOOK, (vec3s){{0, 0.1f, 0}});
    humanoid->rig.head = add_chain(humanoid, humanoid->rig.neck, 1, KEEL_LAYER_LOOK, (vec3s){{0, 0.1f, 0}});
    for (int i = -1; i <= 1; i++) {
        add_chain(humanoid, humanoid->rig.head, 1, KEEL_LAYER_LOOK, (vec3s){{0.03f * (float)i, 0.1f, 0}});
    }
    for (int side = -1; side <= 1; side += 2) {
        int32_t hand = add_chain(humanoid, chest, 4, KEEL_LAYER_ACTION, (vec3s){{0.17f * (float)side, 0, 0}});
        for (int finger = 0; finger < 5; finger++) {
            add_chain(humanoid, hand, 4, KEEL_LAYER_ACTION, (vec3s){{0.03f * (float)side, 0, 0.005f * (float)finger}});
        }
    }
    for (int side = -1; side <= 1; side += 2) {
        add_chain(humanoid, hips, 5, KEEL_LAYER_LOCOMOTION, (vec3s){{0.02f * (float)side, -0.19f, 0}});
    }
}

static void add_channel(Humanoid *humanoid, uint32_t clip, uint32_t node) {
    float seed = (float)(clip * BONES + node);
    for (int key = 0; key < KEYS; key++) {
        float wave = sinf(2 * GLM_PIf * humanoid->times[key] + seed);
        versors rotation = glms_quatv(0.5f * wave, (vec3s){{1, sinf(3 * seed), cosf(5 * seed)}});
        memcpy(humanoid->rotations[clip][node][key], rotation.raw, sizeof(float[4]));
        vec3_store(humanoid->translations[clip][node][key],
                   glms_vec3_adds(vec3_load(humanoid->nodes[node].rest.translation), 0.002f * wave));
        vec3_store(humanoid->scales[clip][node][key], glms_vec3_broadcast(1 + 0.01f * wave));
    }
    humanoid->channels[clip][node] =
        (ModelChannel){node,
                       {KEYS, humanoid->times, (float *)humanoid->translations[clip][node]},
                       {KEYS, humanoid->times, (float *)humanoid->rotations[clip][node]},
                       {KEYS, humanoid->times, (float *)humanoid->scales[clip][node]}};
}

static void make_humanoid(Humanoid *humanoid) {
    humanoid->model = (Model){.nodes = humanoid->nodes, .clip_count = CLIPS, .clips = humanoid->clips};
    humanoid->rig = (Rig){
        .affinity = humanoid->affinity, .weight = humanoid->weight, .action_count = 1, .actions = &humanoid->action};
    add_bones(humanoid);
    for (int key = 0; key < KEYS; key++) {
        humanoid->times[key] = (float)key / (KEYS - 1);
    }
    for (uint32_t clip = 0; clip < CLIPS; clip++) {
        humanoid->clips[clip] =
            (ModelClip){.duration = 1, .channel_count = BONES, .channels = humanoid->channels[clip]};
        for (uint32_t node = 0; node < BONES; node++) {
            add_channel(humanoid, clip, node);
        }
    }
    for (int32_t role = 0; role < ROLE_COUNT; role++) {
        humanoid->rig.roles[role] = (RigClip){.clip = role <= ROLE_RUN ? role : -1, .end = 1};
    }
    humanoid->action = (RigAction){.name = "wave", .clip = {.clip = CLIPS - 1, .end = 1, .loops = true}};
}

// Every character has its own speed, between two gaits, and starts its action at its own time.
static void step_layers(Benchmark *benchmark, uint32_t index, uint32_t tick) {
    const LayerSetup setup = {.rig = benchmark->rig, .scale = 1, .walk_speed = 1.5f, .jog_speed = 4.5f, .run_speed = 8};
    const LayerInput facts = {.dt = DT,
                              .ground_speed = 1.6f + 6.3f * (float)(index * 389 % 1009) / 1009,
                              .action = 2,
                              .grounded = true,
                              .wants_to_move = true,
                              .action_pressed = tick % ACTION_TICKS == 0,
                              .action_held = true};
    layers_step(&benchmark->layers[index], &setup, &facts, &benchmark->controls[index]);
    benchmark->fading +=
        (float)(tick % ACTION_TICKS + 1) * DT <= benchmark->controls[index].slots[KEEL_LAYER_ACTION].blend_time + 1e-4f;
}

static uint32_t tick_offset(uint32_t index) {
    return index * 37 % (2 * ACTION_TICKS + 1);
}

static bool add_characters(Benchmark *benchmark, const Humanoid *humanoid) {
    uint32_t skeleton = animator_add_rig(benchmark->animator, &humanoid->model, &humanoid->rig);
    benchmark->layers = NEW(Layers, benchmark->count);
    benchmark->controls = NEW(PoseControl, benchmark->count);
    bool ok = skeleton != NO_INDEX && benchmark->layers && benchmark->controls;
    buffer_reserve(benchmark->device, &benchmark->halt, sizeof(uint32_t));
    for (uint32_t i = 0; ok && i < benchmark->count; i++) {
        const Placement placement = {
            .position = {fmodf((float)i, 100), 0, (float)i / 100}, .scale = 1, .rotation = {0, 0, 0, 1}};
        buffer_upload(benchmark->device, &benchmark->placements, i * sizeof placement, &placement, sizeof placement);
        ok = animator_add_instance(benchmark->animator, skeleton) != NO_INDEX;
        for (uint32_t tick = 0; tick < tick_offset(i); tick++) {
            step_layers(benchmark, i, tick);
        }
    }
    return ok;
}

// Each tick ends with one blocking read, as the engine's does.
static bool run(Benchmark *benchmark, uint32_t first_tick, uint32_t ticks) {
    benchmark->fading = 0;
    for (uint32_t tick = first_tick; tick < first_tick + ticks; tick++) {
        for (uint32_t i = 0; i < benchmark->count; i++) {
            step_layers(benchmark, i, tick_offset(i) + tick);
        }
        animator_write_controls(benchmark->animator, benchmark->controls);
        animator_enqueue(benchmark->animator, &benchmark->halt, &benchmark->placements, DT);
        Affine last;
        size_t place = (animator_bone_count(benchmark->animator) - 1) * sizeof last;
        if (!buffer_read(benchmark->device, animator_bones(benchmark->animator), place, &last, sizeof last)) {
            return false;
        }
        if (!isfinite(last.rows[1][3])) {
            return FAIL("a joint has no finite position");
        }
    }
    return true;
}

static bool measure(Benchmark *benchmark, uint32_t ticks) {
    double start = platform_now();
    clock_t cpu_start = clock();
    if (!run(benchmark, WARM_TICKS, ticks)) {
        return false;
    }
    double seconds = platform_now() - start, cpu_seconds = (double)(clock() - cpu_start) / CLOCKS_PER_SEC;
    size_t bytes = (animator_instance_bytes(benchmark->animator) + benchmark->placements.size) / benchmark->count +
                   sizeof(Layers) + sizeof(PoseControl);
    printf("{\"characters\": %u, \"joints\": %d, \"ticks\": %u, \"ms_per_tick\": %.6g, \"cpu_ms_per_tick\": %.6g, "
           "\"bytes_per_character\": %zu, \"share_fading\": %.3f}\n",
           benchmark->count, BONES, ticks, 1000 * seconds / ticks, 1000 * cpu_seconds / ticks, bytes,
           (double)benchmark->fading / ticks / benchmark->count);
    return true;
}

int main(int argc, char **argv) {
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 10000, ticks = argc > 2 ? strtol(argv[2], NULL, 10) : 240;
    if (argc > 3 || MIN(count, ticks) < 1 || MAX(count, ticks) > 1000000) {
        fprintf(stderr, "usage: %s [CHARACTERS [TICKS]], each from 1 to 1000000\n", argv[0]);
        return 2;
    }
    static Humanoid humanoid;
    make_humanoid(&humanoid);
    Benchmark benchmark = {.device = device_open(NULL), .rig = &humanoid.rig, .count = (uint32_t)count};
    benchmark.animator = benchmark.device ? animator_create(benchmark.device) : NULL;
    bool ok = benchmark.animator && add_characters(&benchmark, &humanoid) && run(&benchmark, 0, WARM_TICKS) &&
              measure(&benchmark, (uint32_t)ticks);
    if (!ok) {
        fprintf(stderr, "%s\n", keel_last_error());
    }
    animator_free(benchmark.animator);
    buffer_free(&benchmark.halt);
    buffer_free(&benchmark.placements);
    device_close(benchmark.device);
    free(benchmark.layers);
    free(benchmark.controls);
    return !ok;
}
