// The kernels against the plain C reference, for every group size and awkward count.
#include "base/hash.h"
#include "compute/program.h"
#include "tests/animation/layout.h"
#include "tests/animation/reference.h"
#include "tests/animation/stage.h"

extern const EmbeddedFile layout_kernels[];

#define DT (1.0f / 60)

static void start_slot(LayerSlot *slot, uint64_t *seed) {
    slot->start++;
    for (int i = 0; i < 2; i++) {
        slot->clips[i].index = random_next(seed) % 3 ? random_next(seed) % MODEL_CLIPS : NO_INDEX;
        slot->clips[i].time = random_between(seed, 0, CLIP_DURATION);
        slot->clips[i].rate = random_between(seed, 0.5f, 2);
    }
    if (slot->clips[1].index == slot->clips[0].index) {
        slot->clips[1].index = NO_INDEX;
    }
    slot->mix = random_between(seed, 0.01f, 0.99f);
    slot->weight = fminf(random_between(seed, 0, 3), 1);
    slot->blend_time = fmaxf(random_between(seed, -0.05f, 0.3f), 0);
    slot->flags = random_next(seed) % 2 ? SLOT_LOOPS : 0;
}

static void randomise_control(PoseControl *control, Placement *placement, bool first, uint64_t *seed) {
    for (LayerSlot *slot = control->slots; slot < control->slots + LAYER_COUNT; slot++) {
        if (first || random_next(seed) % 12 == 0) {
            start_slot(slot, seed);
        }
        for (int i = 0; i < 2; i++) {
            float time = slot->clips[i].time + slot->clips[i].rate * DT;
            slot->clips[i].time = slot->flags & SLOT_LOOPS ? fmodf(time, CLIP_DURATION) : time;
        }
    }
    for (int i = 0; i < 3; i++) {
        placement->position[i] = random_between(seed, -2, 2);
    }
    placement->scale = random_between(seed, 0.5f, 1);
    memcpy(placement->rotation, rotation_from_vector(vec3_load(placement->position)).raw, sizeof placement->rotation);
}

// Returns a hash of every tick's matrices. Instances cycle through skeletons of several sizes.
static uint64_t check_crowd(Device *device, uint32_t count) {
    TestModel *synthetics[] = {test_model_create(under_oclgrind() ? 9 : 19, 1), test_model_create(1, 2),
                               test_model_create(8, 3)};
    Harness harness = harness_open(device);
    for (uint32_t i = 0; i < COUNT_OF(synthetics); i++) {
        assert_int_equal(animator_add_skeleton(harness.animator, &synthetics[i]->def), i);
    }
    for (uint32_t i = 0; i < count; i++) {
        harness_add(&harness, i % 3);
    }
    Reference *references = NEW(Reference, count);
    uint64_t seed = count + 1, hash = HASH_START;
    for (int tick = 0; tick < (under_oclgrind() ? 2 : count > 100 ? 5 : 30); tick++) {
        for (uint32_t i = 0; i < count; i++) {
            randomise_control(&harness.controls.items[i], &harness.placements.items[i], tick == 0, &seed);
        }
        harness_tick(&harness, DT);
        for (uint32_t i = 0; i < count; i++) {
            Affine expected[MODEL_MAX_NODES];
            const TestModel *synthetic = synthetics[i % 3];
            reference_tick(&references[i], synthetic, &harness.controls.items[i], &harness.placements.items[i], DT,
                           expected);
            assert_near(bones_difference(harness_bones(&harness, i), expected, synthetic->model.node_count), 0, 5e-4);
        }
        hash = hash_bytes(hash, harness.bones.items, harness.bones.count * sizeof(Affine));
    }
    free(references);
    harness_close(&harness);
    for (uint32_t i = 0; i < COUNT_OF(synthetics); i++) {
        free(synthetics[i]);
    }
    return hash;
}

// The reference has no look-at, so this checks the closed form: a head at rest ends up facing its target.
static uint64_t check_aim(Device *device, uint32_t count) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 1);
    Harness harness = harness_open(device);
    uint32_t skeleton = animator_add_skeleton(harness.animator, &synthetic->def);
    for (uint32_t i = 0; i < count; i++) {
        harness_add(&harness, skeleton);
        harness.controls.items[i].slots[LAYER_COUNT - 1].flags = SLOT_AIMS;
        vec3_store(harness.controls.items[i].look_target,
                   (vec3s){{1000 * sinf((float)i), 1000 * cosf(3 * (float)i), 1000}});
    }
    harness_tick(&harness, 1);
    for (uint32_t i = 0; i < count; i++) {
        const Affine *head = &harness_bones(&harness, i)[HEAD];
        vec3s way = glms_vec3_sub(vec3_load(harness.controls.items[i].look_target), bone_position(head));
        for (int axis = 0; axis < 3; axis++) {
            assert_near(head->rows[axis][2], glms_vec3_normalize(way).raw[axis], 1e-4);
        }
    }
    uint64_t hash = hash_bytes(HASH_START, harness.bones.items, harness.bones.count * sizeof(Affine));
    harness_close(&harness);
    free(synthetic);
    return hash;
}

static void every_group_size_gives_the_same_right_bits(void **state) {
    (void)state;
    static const uint32_t group_sizes[] = {32, 1, 256}, counts[] = {0, 1, 65, 63, 64, 1009};
    uint64_t hashes[COUNT_OF(counts)];
    for (size_t size = 0; size < (under_oclgrind() ? 1 : COUNT_OF(group_sizes)); size++) {
        Device *device = device_open(&(DeviceOptions){.group_size = group_sizes[size]});
        assert_ok(device);
        for (size_t i = 0; i < (under_oclgrind() ? 3 : COUNT_OF(counts)); i++) {
            uint64_t hash = check_crowd(device, counts[i]) ^ check_aim(device, counts[i]);
            hashes[i] = size == 0 ? hash : hashes[i];
            assert_int_equal(hash, hashes[i]);
        }
        device_close(device);
    }
}

// The hidden state does not advance either: the repeated tick gives the same bits as an animator that never halted.
static void a_halted_tick_changes_nothing(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 4);
    Harness halting = harness_open(*state), twin = harness_open(*state);
    harness_add(&halting, animator_add_skeleton(halting.animator, &synthetic->def));
    harness_add(&twin, animator_add_skeleton(twin.animator, &synthetic->def));
    uint64_t seed = 5;
    for (int tick = 0; tick < (under_oclgrind() ? 4 : 60); tick++) {
        randomise_control(twin.controls.items, twin.placements.items, tick < 2, &seed);
        twin.controls.items->slots[LAYER_COUNT - 1].flags |= SLOT_AIMS;
        *halting.controls.items = *twin.controls.items;
        *halting.placements.items = *twin.placements.items;
        buffer_fill(*state, &halting.halt, 0, 2, sizeof(uint32_t));
        harness_tick(&halting, DT);
        assert_memory_equal(halting.bones.items, twin.bones.items, MODEL_BONES * sizeof(Affine));
        buffer_fill(*state, &halting.halt, 0, 0, sizeof(uint32_t));
        harness_tick(&halting, DT);
        harness_tick(&twin, DT);
        assert_memory_equal(halting.bones.items, twin.bones.items, MODEL_BONES * sizeof(Affine));
    }
    harness_close(&halting);
    harness_close(&twin);
    free(synthetic);
}

static void non_finite_controls_give_finite_poses(void **state) {
    TestModel *synthetic = test_model_create(MODEL_BONES, 6);
    Harness harness = harness_open(*state);
    harness_add(&harness, animator_add_skeleton(harness.animator, &synthetic->def));
    const float values[] = {0.5f, NAN, INFINITY, -INFINITY, -3, 0, 0.5f};
    for (uint32_t i = 0; i < COUNT_OF(values); i++) {
        float value = values[i];
        SlotClip clip = {i % MODEL_CLIPS, value, value}, missing = {MODEL_CLIPS + i, value, value};
        *harness.controls.items = (PoseControl){.slots = {{{clip, missing}, value, 1, value, SLOT_LOOPS, i},
                                                          {{clip, clip}, value, value, 0.3f, 0, i},
                                                          {{missing, clip}, value, 1, value, 0, i},
                                                          {{missing, missing}, value, 1, value, SLOT_AIMS, i}},
                                                .look_target = {value, value, value}};
        harness_tick(&harness, DT);
        assert_between(bones_difference(harness.bones.items, (Affine[MODEL_BONES]){0}, MODEL_BONES), 0.5, 3);
    }
    harness_close(&harness);
    free(synthetic);
}

#define HOST_SIZE(Type) sizeof(Type),
#define HOST_FIELD(Type, field) offsetof(Type, field),

static void shared_structs_are_laid_out_as_on_the_host(void **state) {
    const uint32_t expected[] = {LAYOUT(HOST_SIZE, HOST_FIELD) sizeof(Affine), FADE_ROWS};
    const ProgramDef def = {.title = "layout", .files = layout_kernels, .main = "tests/animation/layout.cl"};
    Program *program = program_load(*state, &def);
    assert_ok(program);
    uint32_t reported[COUNT_OF(expected)];
    Buffer report = {0};
    buffer_reserve(*state, &report, sizeof reported);
    LAUNCH(program, "report_layout", 1, &report);
    assert_ok(buffer_read(*state, &report, 0, reported, sizeof reported));
    assert_memory_equal(reported, expected, sizeof expected);
    buffer_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_group_size_gives_the_same_right_bits),
        cmocka_unit_test(a_halted_tick_changes_nothing),
        cmocka_unit_test(non_finite_controls_give_finite_poses),
        cmocka_unit_test(shared_structs_are_laid_out_as_on_the_host),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
