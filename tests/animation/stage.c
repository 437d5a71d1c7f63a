// Runs an animator for the tests.
#include "tests/animation/stage.h"

#include "animation/ik.h"

int open_device(void **state) {
    *state = device_open(NULL);
    assert_ok(*state);
    return 0;
}

int close_device(void **state) {
    device_close(*state);
    return 0;
}

Harness harness_open(Device *device) {
    Harness harness = {.device = device, .animator = animator_create(device)};
    assert_ok(harness.animator);
    buffer_reserve(device, &harness.halt, sizeof(uint32_t));
    return harness;
}

void harness_close(Harness *harness) {
    animator_free(harness->animator);
    buffer_free(&harness->halt);
    buffer_free(&harness->placement_buffer);
    free(harness->controls.items);
    free(harness->placements.items);
    free(harness->bones.items);
}

void harness_add(Harness *harness, uint32_t skeleton) {
    assert_ok(skeleton != NO_INDEX);
    assert_int_equal(animator_add_instance(harness->animator, skeleton), harness->controls.count);
    assert_ok(ARRAY_PUSH(harness->controls, pose_control_unset()));
    assert_ok(ARRAY_PUSH(harness->placements, (Placement){.scale = 1, .rotation = {0, 0, 0, 1}}));
    harness->bones.count = animator_bone_count(harness->animator);
    assert_ok(ARRAY_RESERVE(harness->bones, harness->bones.count));
    buffer_reserve(harness->device, &harness->placement_buffer, harness->placements.count * sizeof(Placement));
}

Harness harness_open_with(Device *device, const SkeletonDef *def, uint32_t count) {
    Harness harness = harness_open(device);
    uint32_t skeleton = animator_add_skeleton(harness.animator, def);
    for (uint32_t i = 0; i < count; i++) {
        harness_add(&harness, skeleton);
    }
    return harness;
}

// Does on the host what the engine does in a kernel.
static void answer_probes(const Harness *harness) {
    uint32_t count = animator_probe_count(harness->animator);
    Buffer buffer = *animator_probes(harness->animator);
    LimbProbe *probes = NEW(LimbProbe, count);
    assert_ok(buffer_read(harness->device, &buffer, 0, probes, count * sizeof *probes));
    for (uint32_t i = 0; i < count; i++) {
        terrain_answer(harness->terrain, &probes[i]);
    }
    buffer_upload(harness->device, &buffer, 0, probes, count * sizeof *probes);
    free(probes);
}

void harness_tick(Harness *harness, float dt) {
    buffer_write(harness->device, &harness->placement_buffer, 0, harness->placements.items,
                 harness->placements.count * sizeof(Placement));
    DeviceCounters before = device_counters(harness->device);
    animator_write_controls(harness->animator, harness->controls.items);
    if (harness->terrain) {
        animator_enqueue_pose(harness->animator, &harness->halt, &harness->placement_buffer, dt);
        answer_probes(harness);
        animator_enqueue_finish(harness->animator, &harness->halt, &harness->placement_buffer, dt);
    } else {
        animator_enqueue(harness->animator, &harness->halt, &harness->placement_buffer, dt);
        assert_int_equal(device_counters(harness->device).blocking_reads, before.blocking_reads);
    }
    assert_int_equal(device_counters(harness->device).allocations, before.allocations);
    assert_ok(buffer_read(harness->device, animator_bones(harness->animator), 0, harness->bones.items,
                          harness->bones.count * sizeof(Affine)));
}

const Affine *harness_bones(const Harness *harness, uint32_t instance) {
    return harness->bones.items + animator_first_bone(harness->animator, instance);
}

LayerSlot playing(uint32_t clip, float time, uint32_t start) {
    return (LayerSlot){
        .clips = {{clip, time, 1}, {.index = NO_INDEX}}, .weight = 1, .blend_time = 0.2f, .start = start};
}

vec3s bone_position(const Affine *bone) {
    return (vec3s){{bone->rows[0][3], bone->rows[1][3], bone->rows[2][3]}};
}

float bones_difference(const Affine *a, const Affine *b, uint32_t count) {
    float worst = 0;
    for (uint32_t i = 0; i < 12 * count && !isnan(worst); i++) {
        float gap = fabsf(a[i / 12].rows[i / 4 % 3][i % 4] - b[i / 12].rows[i / 4 % 3][i % 4]);
        worst = gap <= worst ? worst : gap;
    }
    return worst;
}

bool pop_watch_sees(PopWatch *watch, vec3s position) {
    float step = watch->seen > 0 ? glms_vec3_distance(position, watch->position) : 0;
    bool stands_out = watch->seen > 2 && watch->steps[1] > 2 * fmaxf(watch->steps[0], step) + 0.003f;
    *watch = (PopWatch){position, {watch->steps[1], step}, watch->seen + 1};
    return stands_out || !(step <= 0.05f);
}
