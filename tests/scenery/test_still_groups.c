// Snapshots share what is still, and yet always show what the public calls report.
#include "animation/affine.h"
#include "camera/obstacles.h"
#include "session/history.h"
#include "tests/scenery/kit.h"
#include "world/scenery/scenery.h"

enum { MOST = 2000, CAPTURES = 3 };

static keel_vec3 random_place(uint64_t *seed) {
    return (keel_vec3){random_between(seed, -200, 200), random_between(seed, 0, 20), random_between(seed, -200, 200)};
}

static keel_quat random_turn(uint64_t *seed) {
    float half = random_between(seed, 0, 3);
    return (keel_quat){0, sinf(half), 0, cosf(half)};
}

static void add_boxes(keel_world *world, uint64_t *seed, keel_body_type type, uint32_t count) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = keel_box(1, 1, 1);
    def.velocity.x = type == KEEL_STATIC ? 0 : 3;
    for (uint32_t i = 0; i < count; i++) {
        def.position = random_place(seed);
        assert_ok(keel_body_add(world, &def).id);
    }
}

static void edit_at_random(keel_world *world, uint64_t *seed, const char *kit) {
    static keel_body bodies[MOST];
    static keel_prop props[MOST];
    uint32_t body_count = keel_body_list(world, bodies, MOST), prop_count = keel_prop_list(world, props, MOST);
    keel_prop prop = prop_count ? props[random_next(seed) % prop_count] : (keel_prop){0};
    keel_prop_def def = KEEL_PROP_DEFAULTS;
    assert_ok(!prop.id || keel_prop_get_def(world, prop, &def));
    // Half the time it is a body that has a prop.
    keel_body body =
        def.parent.body.id && random_next(seed) % 2 ? def.parent.body : bodies[random_next(seed) % body_count];
    switch (random_next(seed) % 12) {
    case 0:
        add_boxes(world, seed, KEEL_STATIC, random_next(seed) % 20 ? 2 : 150);
        break;
    case 1:
        add_boxes(world, seed, KEEL_KINEMATIC, 1);
        break;
    case 2:
        assert_ok(keel_body_remove(world, body));
        break;
    case 3:
        assert_ok(keel_body_set_pose(world, body, random_place(seed), random_turn(seed)));
        break;
    case 4:
        assert_ok(keel_body_set_type(world, body, random_next(seed) % 2 ? KEEL_STATIC : KEEL_KINEMATIC));
        break;
    case 5:
        assert_ok(keel_body_set_scale(world, body, (keel_vec3){random_between(seed, 1, 3), 1, 1}));
        break;
    case 6:
        assert_ok(keel_body_set_layers(world, body, 1, random_next(seed) % 2));
        break;
    case 7:
        assert_ok(keel_body_set_model(world, body, random_next(seed) % 4 ? kit : NULL));
        break;
    case 8:
        assert_ok(keel_prop_place(world, kit, random_place(seed)).id);
        break;
    case 9:
        assert_ok(!prop.id ||
                  keel_prop_set_pose(world, prop, (keel_vec3){random_between(seed, -3, 3), 1, 2}, random_turn(seed)));
        break;
    case 10:
        def.parent.body = body, def.visible = random_next(seed) % 4 > 0;
        assert_ok(!prop.id || keel_prop_change(world, prop, &def));
        break;
    default:
        assert_ok(!prop.id || random_next(seed) % 2 || keel_prop_remove(world, prop));
    }
}

static void assert_shapes_match(keel_world *world, const Snapshot *snapshot) {
    SlotSet seen = {0};
    uint32_t count = 0;
    for (uint32_t index = 0; index < snapshot_section_count(snapshot); index++) {
        InterpolatedSnapshot section = interpolated_at(snapshot_section(snapshot, index));
        for (uint32_t i = 0; i < section.current->shape_count; i++, count++) {
            const SnapshotShape *shape = &section.current->shapes[i];
            uint32_t body_index = shape->serial & 0xffffff;
            keel_body body = EXPORTED(world, physics_body_id(world->physics, body_index));
            keel_body_def def = KEEL_BODY_DEFAULTS;
            keel_vec3 scale = {0};
            assert_ok(keel_body_get_def(world, body, &def) && keel_body_get_scale(world, body, &scale));
            assert_true(!slot_set_has(&seen, body_index) && slot_set_put(&seen, body_index, true));
            assert_true(shape->body_type == def.type && (index > 0) == (def.type == KEEL_STATIC));
            assert_true(shape->is_ghost == !def.collides_with &&
                        shape->is_covered == !!keel_body_model(world, body).id);
            assert_near(shape->half_size[0], scale.x / 2, 1e-6);
            Pose pose = interpolated_shape_pose(&section, i);
            assert_vector(vec3_load(pose.position), def.position.x, def.position.y, def.position.z);
            assert_vector(vec3_load(snapshot->poses[body_index].position), def.position.x, def.position.y,
                          def.position.z);
            for (int axis = 0; index > 0 && axis < 3; axis++) {
                assert_between(pose.position[axis], snapshot->still[index - 1]->low[axis],
                               snapshot->still[index - 1]->high[axis]);
            }
        }
    }
    assert_int_equal(count, keel_body_list(world, NULL, 0));
    free(seen.items);
}

static void assert_props_match(keel_world *world, const Snapshot *snapshot) {
    static keel_prop props[MOST];
    uint32_t visible_count = 0;
    for (uint32_t i = 0, count = keel_prop_list(world, props, MOST); i < count; i++) {
        keel_prop_def def = KEEL_PROP_DEFAULTS;
        keel_body_state parent = KEEL_BODY_STATE;
        keel_vec3 scale = {1, 1, 1};
        parent.rotation.w = 1;
        assert_ok(keel_prop_get_def(world, props[i], &def) &&
                  (!def.parent.body.id || (keel_body_get(world, def.parent.body, &parent) &&
                                           keel_body_get_scale(world, def.parent.body, &scale))));
        SeenProp seen = find_prop(snapshot, props[i]);
        assert_int_equal(seen.prop != NULL, def.visible);
        vec3s offset = glms_vec3_mul(vec3_from_keel(def.position), vec3_from_keel(scale));
        keel_quat q = parent.rotation;
        vec3s at =
            glms_vec3_add(vec3_from_keel(parent.position), glms_quat_rotatev((versors){{q.x, q.y, q.z, q.w}}, offset));
        if (def.visible) {
            assert_vector(affine_origin(&seen.placed), at.x, at.y, at.z);
        }
        visible_count += def.visible;
    }
    assert_int_equal(count_props(snapshot), visible_count);
    assert_int_equal(snapshot->light_count, visible_count); // the kit has one
}

static void snapshots_follow_random_edits_and_rewinds(void **state) {
    (void)state;
    const char *kit = write_kit("kit.gltf");
    keel_world *world = open_world();
    Capture *captures[CAPTURES] = {capture_create(), capture_create(), capture_create()};
    uint64_t seed = 11, hashes[300];
    History history = {0};
    add_boxes(world, &seed, KEEL_STATIC, 400);
    for (int step = 0; step < (int)COUNT_OF(hashes); step++) {
        uint64_t tick = world_tick_count(world);
        if (tick % 4 == 0 && history_find(&history, tick, tick) != tick) {
            hashes[tick] = hash_of(world);
            assert_ok(history_add(&history, world, "", 1));
        }
        for (uint32_t edits = random_next(&seed) % 2 * (random_next(&seed) % 5); edits > 0; edits--) {
            edit_at_random(world, &seed, kit);
        }
        assert_ok(keel_world_step(world));
        if (step % 23 == 22) {
            tick = history_find(&history, tick - random_next(&seed) % 8, 0);
            assert_ok(history_restore(&history, tick, world, (char[1]){0}, 1));
            assert_int_equal(hash_of(world), hashes[tick]);
        }
        if (random_next(&seed) % 3) {
            const Snapshot *snapshot = take_snapshot(captures[random_next(&seed) % CAPTURES], world);
            assert_shapes_match(world, snapshot);
            assert_props_match(world, snapshot);
        }
    }
    history_free(&history);
    for (int i = 0; i < CAPTURES; i++) {
        capture_destroy(captures[i]);
    }
    keel_world_destroy(world);
}

static void a_rewind_forgets_props_that_no_snapshot_has_seen(void **state) {
    (void)state;
    const char *kit = write_kit("kit.gltf");
    keel_world *world = open_world();
    Capture *capture = capture_create();
    History history = {0};
    keel_prop kept = keel_prop_place(world, kit, (keel_vec3){0});
    for (int tick = 0; tick < 2; tick++) {
        assert_ok(keel_world_step(world) && history_add(&history, world, "", 1));
    }
    take_snapshot(capture, world);
    for (int i = 0; i < 300; i++) {
        assert_ok(keel_body_set_model(world, add_box(world, KEEL_KINEMATIC, (keel_vec3){0}), kit));
    }
    assert_ok(history_restore(&history, 2, world, (char[1]){0}, 1) && world->scenery->keeps_statics);
    const Snapshot *snapshot = take_snapshot(capture, world);
    assert_true(count_props(snapshot) == 1 && find_prop(snapshot, kept).is_still);
    history_free(&history);
    capture_destroy(capture);
    keel_world_destroy(world);
}

static uint32_t count_renewed(const Snapshot *before, const Snapshot *after) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < after->still_count; i++) {
        count += i >= before->still_count || before->still[i] != after->still[i];
    }
    return count;
}

static void a_frame_touches_only_what_moves_or_is_near(void **state) {
    (void)state;
    enum { COUNT = 10000 };
    const char *kit = write_kit("kit.gltf");
    keel_world *world = open_world();
    Capture *captures[] = {capture_create(), capture_create()};
    uint64_t seed = 3;
    keel_body wall = add_box(world, KEEL_STATIC, (keel_vec3){0, 100, 0});
    add_boxes(world, &seed, KEEL_STATIC, COUNT - 1);
    add_boxes(world, &seed, KEEL_KINEMATIC, 2);
    size_t sizes[2];
    free(world_checkpoint(world, true, &sizes[0]));
    keel_prop_def def = KEEL_PROP_DEFAULTS;
    def.model = kit, def.lights = 0;
    for (int i = 0; i < COUNT; i++) {
        def.position = random_place(&seed);
        assert_ok(keel_prop_add(world, &def).id);
    }
    free(world_checkpoint(world, true, &sizes[1]));
    assert_in_range(sizes[1] - sizes[0], 0, 17 * COUNT); // their ids
    const Snapshot *before = take_snapshot(captures[0], world);
    assert_ok(keel_world_step(world));
    const Snapshot *after = take_snapshot(captures[1], world);
    assert_true(after->shape_count == 2 && after->prop_count == 0 && after->still_revision == before->still_revision);
    assert_true(count_renewed(before, after) == 0 && after->still_count == divide_up(2 * COUNT, STILL_GROUP_SIZE));

    History history = {0};
    assert_ok(history_add(&history, world, "", 1) && keel_world_step(world) && history_add(&history, world, "", 1) &&
              keel_world_step(world) && history_restore(&history, 2, world, (char[1]){0}, 1));
    history_free(&history);
    assert_int_equal(count_renewed(before, take_snapshot(captures[1], world)), 0);

    // A static pose that a capture has is not written again, by the host or the device.
    Pose *pose = (Pose *)&after->poses[COUNT / 2];
    pose->reach = -1;
    add_boxes(world, &seed, KEEL_KINEMATIC, 1);
    assert_ok(keel_world_step(world));
    assert_near(take_snapshot(captures[1], world)->poses[COUNT / 2].reach, -1, 0);

    assert_ok(keel_body_set_pose(world, wall, (keel_vec3){5, 100, 0}, (keel_quat){0, 0, 0, 1}));
    after = take_snapshot(captures[1], world);
    assert_true(count_renewed(before, after) == 1 && after->still_revision != before->still_revision);
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < after->still_count; i++) {
        const StillGroup *group = after->still[i];
        near_count += group->low[0] < 60 && group->high[0] > 50 && group->low[2] < 60 && group->high[2] > 50;
    }
    assert_in_range(near_count, 1, 6);

    // The camera still meets a wall that wears a model.
    assert_ok(keel_body_set_model(world, wall, kit));
    InterpolatedSnapshot now = interpolated_at(take_snapshot(captures[0], world));
    Obstacles obstacles = {0};
    vec3s origin = {{0, 100, 0}};
    assert_ok(obstacles_gather(&obstacles, &now, origin, 10));
    assert_near(obstacles_cast(&obstacles, (SphereCast){origin, {{1, 0, 0}}, 10, 0.25F}), 4.25, 1e-3);
    obstacles_free(&obstacles);
    capture_destroy(captures[0]);
    capture_destroy(captures[1]);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(snapshots_follow_random_edits_and_rewinds),
                                       cmocka_unit_test(a_rewind_forgets_props_that_no_snapshot_has_seen),
                                       cmocka_unit_test(a_frame_touches_only_what_moves_or_is_near)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
