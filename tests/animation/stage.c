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

Stage stage_open(Device *device) {
    Stage stage = {.device = device, .animator = animator_create(device)};
    assert_ok(stage.animator);
    buffer_reserve(device, &stage.halt, sizeof(uint32_t));
    return stage;
}

void stage_close(Stage *stage) {
    animator_free(stage->animator);
    buffer_free(&stage->halt);
    buffer_free(&stage->placement_buffer);
    free(stage->controls.items);
    free(stage->placements.items);
    free(stage->joints.items);
}

void stage_add(Stage *stage, uint32_t skeleton) {
    assert_ok(skeleton != NO_INDEX);
    assert_int_equal(animator_add_instance(stage->animator, skeleton), stage->controls.count);
    assert_ok(ARRAY_PUSH(stage->controls, pose_control_unset()));
    assert_ok(ARRAY_PUSH(stage->placements, (Placement){.scale = 1, .rotation = {0, 0, 0, 1}}));
    stage->joints.count = animator_joint_count(stage->animator);
    assert_ok(ARRAY_RESERVE(stage->joints, stage->joints.count));
    buffer_reserve(stage->device, &stage->placement_buffer, stage->placements.count * sizeof(Placement));
}

Stage stage_open_with(Device *device, const SkeletonDef *def, uint32_t count) {
    Stage stage = stage_open(device);
    uint32_t skeleton = animator_add_skeleton(stage.animator, def);
    for (uint32_t i = 0; i < count; i++) {
        stage_add(&stage, skeleton);
    }
    return stage;
}

// Does on the host what the engine does in a kernel.
static void answer_probes(const Stage *stage) {
    uint32_t count = animator_probe_count(stage->animator);
    Buffer buffer = *animator_probes(stage->animator);
    LimbProbe *probes = NEW(LimbProbe, count);
    assert_ok(buffer_read(stage->device, &buffer, 0, probes, count * sizeof *probes));
    for (uint32_t i = 0; i < count; i++) {
        terrain_answer(stage->terrain, &probes[i]);
    }
    buffer_upload(stage->device, &buffer, 0, probes, count * sizeof *probes);
    free(probes);
}

void stage_tick(Stage *stage, float dt) {
    buffer_write(stage->device, &stage->placement_buffer, 0, stage->placements.items,
                 stage->placements.count * sizeof(Placement));
    DeviceCounters before = device_counters(stage->device);
    animator_write_controls(stage->animator, stage->controls.items);
    if (stage->terrain) {
        animator_enqueue_pose(stage->animator, &stage->halt, &stage->placement_buffer, dt);
        answer_probes(stage);
        animator_enqueue_finish(stage->animator, &stage->halt, &stage->placement_buffer, dt);
    } else {
        animator_enqueue(stage->animator, &stage->halt, &stage->placement_buffer, dt);
        assert_int_equal(device_counters(stage->device).blocking_reads, before.blocking_reads);
    }
    assert_int_equal(device_counters(stage->device).allocations, before.allocations);
    assert_ok(buffer_read(stage->device, animator_joints(stage->animator), 0, stage->joints.items,
                          stage->joints.count * sizeof(Affine)));
}

const Affine *stage_joints(const Stage *stage, uint32_t instance) {
    return stage->joints.items + animator_first_joint(stage->animator, instance);
}

LayerSlot playing(uint32_t clip, float time, uint32_t start) {
    return (LayerSlot){
        .clips = {{clip, time, 1}, {.index = NO_INDEX}}, .weight = 1, .blend_time = 0.2f, .start = start};
}

vec3s joint_position(const Affine *joint) {
    return (vec3s){{joint->rows[0][3], joint->rows[1][3], joint->rows[2][3]}};
}

float joints_difference(const Affine *a, const Affine *b, uint32_t count) {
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
