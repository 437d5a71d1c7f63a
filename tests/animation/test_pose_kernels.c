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
        slot->clips[i].index = random_next(seed) % 3 ? random_next(seed) % PUPPET_CLIPS : NO_INDEX;
        slot->clips[i].time = random_between(seed, 0, PUPPET_DURATION);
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

static void improvise(PoseControl *control, Placement *placement, bool first, uint64_t *seed) {
    for (LayerSlot *slot = control->slots; slot < control->slots + LAYER_COUNT; slot++) {
        if (first || random_next(seed) % 12 == 0) {
            start_slot(slot, seed);
        }
        for (int i = 0; i < 2; i++) {
            float time = slot->clips[i].time + slot->clips[i].rate * DT;
            slot->clips[i].time = slot->flags & SLOT_LOOPS ? fmodf(time, PUPPET_DURATION) : time;
        }
    }
    for (int i = 0; i < 3; i++) {
        placement->position[i] = random_between(seed, -2, 2);
    }
    placement->scale = random_between(seed, 0.5f, 1);
    memcpy(placement->rotation, rotation_from_vector(vec3_load(placement->position)).raw, sizeof placement->rotation);
}

// Returns a hash of every tick's joints. Skeletons of one node, a lane group and a bit more take turns.
static uint64_t check_crowd(Device *device, uint32_t count) {
    Puppet *puppets[] = {puppet_create(under_oclgrind() ? 9 : 19, 1), puppet_create(1, 2), puppet_create(8, 3)};
    Stage stage = stage_open(device);
    for (uint32_t i = 0; i < COUNT_OF(puppets); i++) {
        assert_int_equal(animator_add_skeleton(stage.animator, &puppets[i]->def), i);
    }
    for (uint32_t i = 0; i < count; i++) {
        stage_add(&stage, i % 3);
    }
    Reference *references = NEW(Reference, count);
    uint64_t seed = count + 1, hash = HASH_START;
    for (int tick = 0; tick < (under_oclgrind() ? 2 : count > 100 ? 5 : 30); tick++) {
        for (uint32_t i = 0; i < count; i++) {
            improvise(&stage.controls.items[i], &stage.placements.items[i], tick == 0, &seed);
        }
        stage_tick(&stage, DT);
        for (uint32_t i = 0; i < count; i++) {
            Affine expected[PUPPET_MAX_NODES];
            const Puppet *puppet = puppets[i % 3];
            reference_tick(&references[i], puppet, &stage.controls.items[i], &stage.placements.items[i], DT, expected);
            assert_near(joints_difference(stage_joints(&stage, i), expected, puppet->model.node_count), 0, 5e-4);
        }
        hash = hash_bytes(hash, stage.joints.items, stage.joints.count * sizeof(Affine));
    }
    free(references);
    stage_close(&stage);
    for (uint32_t i = 0; i < COUNT_OF(puppets); i++) {
        free(puppets[i]);
    }
    return hash;
}

// The reference has no look-at, so this checks the closed form: a head at rest ends up facing its target.
static uint64_t check_aim(Device *device, uint32_t count) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 1);
    Stage stage = stage_open(device);
    uint32_t skeleton = animator_add_skeleton(stage.animator, &puppet->def);
    for (uint32_t i = 0; i < count; i++) {
        stage_add(&stage, skeleton);
        stage.controls.items[i].slots[LAYER_COUNT - 1].flags = SLOT_AIMS;
        vec3_store(stage.controls.items[i].look_target,
                   (vec3s){{1000 * sinf((float)i), 1000 * cosf(3 * (float)i), 1000}});
    }
    stage_tick(&stage, 1);
    for (uint32_t i = 0; i < count; i++) {
        const Affine *head = &stage_joints(&stage, i)[HEAD];
        vec3s way = glms_vec3_sub(vec3_load(stage.controls.items[i].look_target), joint_position(head));
        for (int axis = 0; axis < 3; axis++) {
            assert_near(head->rows[axis][2], glms_vec3_normalize(way).raw[axis], 1e-4);
        }
    }
    uint64_t hash = hash_bytes(HASH_START, stage.joints.items, stage.joints.count * sizeof(Affine));
    stage_close(&stage);
    free(puppet);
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

// Nor does the state move on: the repeated tick gives the bits of a twin that never halted.
static void a_halted_tick_changes_nothing(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 4);
    Stage halting = stage_open(*state), twin = stage_open(*state);
    stage_add(&halting, animator_add_skeleton(halting.animator, &puppet->def));
    stage_add(&twin, animator_add_skeleton(twin.animator, &puppet->def));
    uint64_t seed = 5;
    for (int tick = 0; tick < (under_oclgrind() ? 4 : 60); tick++) {
        improvise(twin.controls.items, twin.placements.items, tick < 2, &seed);
        twin.controls.items->slots[LAYER_COUNT - 1].flags |= SLOT_AIMS;
        *halting.controls.items = *twin.controls.items;
        *halting.placements.items = *twin.placements.items;
        buffer_fill(*state, &halting.halt, 0, 2, sizeof(uint32_t));
        stage_tick(&halting, DT);
        assert_memory_equal(halting.joints.items, twin.joints.items, PUPPET_BONES * sizeof(Affine));
        buffer_fill(*state, &halting.halt, 0, 0, sizeof(uint32_t));
        stage_tick(&halting, DT);
        stage_tick(&twin, DT);
        assert_memory_equal(halting.joints.items, twin.joints.items, PUPPET_BONES * sizeof(Affine));
    }
    stage_close(&halting);
    stage_close(&twin);
    free(puppet);
}

static void wild_controls_give_finite_poses(void **state) {
    Puppet *puppet = puppet_create(PUPPET_BONES, 6);
    Stage stage = stage_open(*state);
    stage_add(&stage, animator_add_skeleton(stage.animator, &puppet->def));
    const float wild[] = {0.5f, NAN, INFINITY, -INFINITY, -3, 0, 0.5f};
    for (uint32_t i = 0; i < COUNT_OF(wild); i++) {
        float value = wild[i];
        SlotClip clip = {i % PUPPET_CLIPS, value, value}, missing = {PUPPET_CLIPS + i, value, value};
        *stage.controls.items = (PoseControl){.slots = {{{clip, missing}, value, 1, value, SLOT_LOOPS, i},
                                                        {{clip, clip}, value, value, 0.3f, 0, i},
                                                        {{missing, clip}, value, 1, value, 0, i},
                                                        {{missing, missing}, value, 1, value, SLOT_AIMS, i}},
                                              .look_target = {value, value, value}};
        stage_tick(&stage, DT);
        assert_between(joints_difference(stage.joints.items, (Affine[PUPPET_BONES]){0}, PUPPET_BONES), 0.5, 3);
    }
    stage_close(&stage);
    free(puppet);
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
        cmocka_unit_test(wild_controls_give_finite_poses),
        cmocka_unit_test(shared_structs_are_laid_out_as_on_the_host),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
