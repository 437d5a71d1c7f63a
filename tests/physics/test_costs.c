// What a call or a tick costs follows what changed, and the short cuts that make it so give the full way's results.
#include "physics/physics_internal.h"
#include "tests/physics/fixture_2d_3d.h"
#include "tests/physics/validate.h"

static const keel_vec3 none = {0};

static uint64_t reads_of(const keel_world *world) {
    return device_counters(world->device).blocking_reads;
}

static keel_vec3 random_vector(uint64_t *seed) {
    return (keel_vec3){random_between(seed, -5, 5), random_between(seed, -5, 5), random_between(seed, -5, 5)};
}

static void get_then_change_reads_once(void **state) {
    enum { COUNT = 40 };
    keel_world *world = open_awake(state, 0);
    keel_body bodies[COUNT];
    keel_joint joints[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bodies[i] = fixture_cube(world, 3 * (float)i, 0);
        joints[i] = must_join(world, joint_of(KEEL_HINGE, the_world, bodies[i], 3 * (float)i, 0));
    }
    for (int kind = 0; kind < 5; kind++) {
        fixture_step(world, 1);
        uint64_t before = reads_of(world);
        for (int i = 0; i < COUNT; i++) {
            keel_body_state now = fixture_state(world, bodies[i]);
            keel_joint_def def = KEEL_JOINT_DEFAULTS;
            assert_ok(kind == 0   ? keel_body_apply_force(world, bodies[i], now.position, NULL, none)
                      : kind == 1 ? keel_body_apply_impulse(world, bodies[i], now.position, NULL, none)
                      : kind == 2 ? keel_body_set_velocity(world, bodies[i], none, now.angular_velocity)
                      : kind == 3 ? keel_body_set_pose(world, bodies[i], now.position, now.rotation)
                                  : keel_joint_get(world, joints[i], &KEEL_JOINT_STATE) &&
                                        keel_joint_get_def(world, joints[i], &def) &&
                                        keel_joint_set_motor(world, joints[i], 1, 10));
        }
        assert_int_equal(reads_of(world) - before, kind == 4 ? 2 : 1);
        assert_ok(keel_body_get_many(world, COUNT, bodies, NULL, NULL, NULL, NULL));
        assert_int_equal(reads_of(world) - before, kind == 4 || kind == 1 ? 2 : 1);
    }
    keel_world_destroy(world);
}

static void change_at_random(keel_world *world, keel_body *body, uint64_t *seed) {
    keel_vec3 a = random_vector(seed), b = random_vector(seed);
    bool is_static = physics_body_type(world->physics, (uint32_t)body->id) == KEEL_STATIC;
    keel_body_def def = fixture_random_def(world, 0.5F, 20, seed);
    switch (random_next(seed) % 9) {
    case 0:
        assert_ok(keel_body_apply_force(world, *body, a, &b, b));
        break;
    case 1:
        assert_ok(keel_body_apply_impulse(world, *body, a, &b, b));
        break;
    case 2:
        assert_ok(is_static || keel_body_set_velocity(world, *body, a, b));
        break;
    case 3:
        assert_ok(keel_body_set_pose(world, *body, def.position, def.rotation));
        break;
    case 4:
        assert_ok(keel_body_set_locks(world, *body, random_next(seed) % 64));
        break;
    case 5:
        assert_ok(keel_body_set_type(world, *body, (keel_body_type)(random_next(seed) % 3)));
        break;
    case 6:
        assert_ok(keel_body_set_scale(world, *body, (keel_vec3){1 + a.x / 10, 1, 1}));
        break;
    case 7:
        assert_ok(keel_body_set_centre_of_mass(world, *body, &(keel_vec3){a.x / 50, a.y / 50, 0}));
        break;
    default:
        assert_ok(keel_body_remove(world, *body));
        *body = must_add(world, def);
    }
}

static void a_get_gives_what_the_device_will_hold(void **state) {
    enum { COUNT = 12 };
    keel_world *world = open_awake(state, 1);
    uint64_t seed = 5;
    keel_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bodies[i] = must_add(world, fixture_random_def(world, 0.5F, 20, &seed));
    }
    for (int round = 0; round < 150; round++) {
        fixture_step(world, round % 3 == 0);
        for (uint32_t changes = random_next(&seed) % 6; changes > 0; changes--) {
            fixture_state(world, bodies[random_next(&seed) % COUNT]);
            change_at_random(world, &bodies[random_next(&seed) % COUNT], &seed);
        }
        keel_body_state got[COUNT];
        for (int i = 0; i < COUNT; i++) {
            got[i] = fixture_state(world, bodies[i]);
        }
        Inspection copy = inspect(world);
        for (int i = 0; i < COUNT; i++) {
            uint32_t at = (uint32_t)bodies[i].id;
            keel_body_state held =
                physics_body_state(world->physics, at, &copy.poses[at], &copy.motions[at], copy.graph[at].activity);
            float numbers[2][13];
            memcpy(numbers[0], &got[i].position, sizeof numbers[0]);
            memcpy(numbers[1], &held.position, sizeof numbers[1]);
            for (size_t k = 0; k < COUNT_OF(numbers[0]); k++) {
                assert_near(numbers[0][k], numbers[1][k], 0);
            }
        }
        inspection_free(&copy);
    }
    keel_world_destroy(world);
}

static keel_body_def random_tile(keel_body_type type, uint32_t columns, uint64_t *seed) {
    float width = random_next(seed) % 50 ? 1 : 45;
    return body_at(type, keel_box(width, 1, 1), (float)(random_next(seed) % columns), (float)(random_next(seed) % 3));
}

// The trees are large enough to be refitted by paths, and the moving one to be searched in parts.
static void static_edits_keep_the_trees_and_pairs_right(void **state) {
    enum { STATICS = 100, FLOATERS = 520 };
    keel_world_def def = fixture_def(dimensions_of(state));
    def.gravity.y = 0;
    keel_world *world = fixture_open(def);
    uint64_t seed = 3;
    keel_body statics[STATICS];
    for (int i = 0; i < STATICS; i++) {
        statics[i] = must_add(world, body_at(KEEL_STATIC, keel_box(1, 1, 1), 3 * (float)i, -9));
    }
    for (int i = 0; i < FLOATERS; i++) {
        fixture_cube(world, 2 * (float)i, 0);
    }
    fixture_step(world, 48);
    Coverage coverage = {0};
    for (int tick = 0; tick < 24; tick++) {
        for (int edit = 0; edit < 1 + tick % 3; edit++) {
            keel_body *body = &statics[random_next(&seed) % STATICS];
            keel_body_def tile = random_tile(KEEL_STATIC, 2 * FLOATERS, &seed);
            tile.position.y = tile.position.y > 0 ? 0.99F : -0.99F;
            if (random_next(&seed) % 2) {
                assert_ok(keel_body_set_pose(world, *body, tile.position, tile.rotation));
            } else {
                assert_ok(keel_body_remove(world, *body));
                *body = must_add(world, tile);
            }
            assert_ok(world_apply_edits(world));
        }
        if (tick == 12) {
            size_t size;
            void *save = keel_world_save(world, &size);
            assert_ok(save && keel_world_restore(world, save, size));
            free(save);
        }
        validate_ticks(world, 1, &coverage);
        assert_false(world->physics->last.query_all);
    }
    assert_true(coverage.found > 30 && coverage.woken > 10);
    keel_world_destroy(world);
}

static uint32_t internal_faces(const keel_world *world, keel_body body) {
    return shape_at(world->physics, first_shape_of(world->physics, (uint32_t)body.id))->internal;
}

static void edited_boxes_have_the_internal_faces_of_loaded_ones(void **state) {
    enum { COUNT = 120, COLUMNS = 50 };
    keel_world *world = open_awake(state, 0);
    uint64_t seed = 9;
    keel_body bodies[COUNT];
    keel_body_def defs[COUNT];
    for (int edit = 0; edit < 5 * COUNT; edit++) {
        uint32_t i = edit < COUNT ? (uint32_t)edit : random_next(&seed) % COUNT;
        keel_body_def tile = random_tile(KEEL_STATIC, COLUMNS, &seed);
        if (edit >= COUNT && edit % 2) {
            defs[i].position = tile.position;
            assert_ok(keel_body_set_pose(world, bodies[i], tile.position, tile.rotation));
        } else {
            assert_ok(edit < COUNT || keel_body_remove(world, bodies[i]));
            bodies[i] = must_add(world, defs[i] = tile);
        }
        fixture_step(world, edit % 7 == 0);
        if (edit == 4 * COUNT) {
            size_t size;
            void *save = keel_world_save(world, &size);
            assert_ok(save && keel_world_restore(world, save, size));
            free(save);
        }
    }
    keel_world *loaded = open_awake(state, 0);
    keel_body copies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        copies[i] = must_add(loaded, defs[i]);
    }
    assert_ok(world_apply_edits(world) && world_apply_edits(loaded));
    uint32_t covered = 0;
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(internal_faces(world, bodies[i]), internal_faces(loaded, copies[i]));
        covered += internal_faces(world, bodies[i]) != 0;
    }
    assert_true(covered > COUNT / 2);
    keel_world_destroy(world);
    keel_world_destroy(loaded);
}

static void static_bodies_add_nothing_to_a_tick(void **state) {
    DeviceCounters spent[2];
    for (int large = 0; large < 2; large++) {
        keel_world *world = open_awake(state, 10);
        keel_body first = fixture_cube(world, 0, 1);
        for (int i = 0; i < (large ? 4000 : 400); i++) {
            must_add(world, body_at(KEEL_STATIC, keel_box(1, 1, 1), (float)i, 0));
        }
        fixture_step(world, 2);
        DeviceCounters before = device_counters(world->device);
        for (int tick = 1; tick < 10; tick++) {
            fixture_cube(world, 2 * (float)tick, 1);
            fixture_step(world, 1);
            assert_near(fixture_state(world, first).position.y, 1, 0.01);
        }
        DeviceCounters after = device_counters(world->device);
        spent[large] = (DeviceCounters){.launches = after.launches - before.launches,
                                        .bytes_sent = after.bytes_sent - before.bytes_sent,
                                        .bytes_read = after.bytes_read - before.bytes_read};
        assert_int_equal(world->physics->last.body_count, 11);
        assert_true(world->physics->pair_capacity < 400);
        keel_world_destroy(world);
    }
    assert_memory_equal(&spent[0], &spent[1], sizeof spent[0]);
}

// Such rows take no memory on a CPU. To show that they are left alone, they are first filled with a mark.
static void a_new_static_body_touches_only_its_pose(void **state) {
    keel_world *world = open_awake(state, 10);
    Physics *physics = world->physics;
    keel_body used = fixture_cube(world, 0, 5);
    fixture_step(world, 2);
    assert_ok(keel_body_remove(world, used));
    fixture_step(world, 2);
    keel_body bodies[2];
    for (int i = 0; i < 2; i++) {
        bodies[i] = must_add(world, body_at(KEEL_STATIC, keel_box(1, 1, 1), 3, 0));
    }
    assert_int_equal((uint32_t)bodies[0].id, (uint32_t)used.id);
    storage_fit_bodies(physics);
    const Buffer *tables[] = {&physics->body.motions, &physics->body.strains};
    const size_t sizes[] = {sizeof(Motion), sizeof(BodyStrain)};
    for (int table = 0; table < 2; table++) {
        buffer_fill(world->device, tables[table], sizes[table], 7, 2 * sizes[table]);
    }
    assert_ok(world_apply_edits(world));
    for (uint32_t i = 0; i < 2; i++) {
        for (int table = 0; table < 2; table++) {
            uint32_t word = 1;
            assert_ok(buffer_read(world->device, tables[table], (1 + i) * sizes[table], &word, sizeof word));
            assert_int_equal(word, i ? 7 : 0);
        }
        Pose pose;
        assert_ok(buffer_read(world->device, &physics->body.poses, (1 + i) * sizeof pose, &pose, sizeof pose));
        assert_near(pose.position[0], 3, 0);
    }
    keel_world_destroy(world);
}

// Loose cubes on a floor, and a hub with more joints than there are colours, so that some overflow.
static void joints_reserve_nothing_for_contacts(void **state) {
    enum { CUBES = 4000, SPOKES = MAX_COLOURS + 6 };
    keel_world *world = open_awake(state, 10);
    must_add(world, body_at(KEEL_STATIC, keel_box(4 * CUBES + 2, 1, 2), 0, -0.5F));
    for (uint32_t i = 0; i < CUBES; i++) {
        fixture_cube(world, 2 * (float)i, 0.5F);
    }
    keel_body hub = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(1), 0, 9)), spokes[SPOKES];
    must_join(world, joint_of(KEEL_HINGE, the_world, hub, 0, 9));
    fixture_step(world, 1);
    // A CPU has an arena for each core.
    const PairBuffers *pair = &world->physics->pair;
    uint32_t arenas = device_is_cpu_shaped(world->device) ? device_info(world->device)->compute_units : 1;
    assert_in_range(pair->joint_constraints.size / arenas, 1, pair->constraints.size / 50);

    for (int i = 0; i < SPOKES; i++) {
        float x = 0.3F * ((float)i - 0.5F * (SPOKES - 1));
        spokes[i] = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.1F), x, 7));
        must_join(world, joint_of(KEEL_HINGE, hub, spokes[i], x, 7));
    }
    fixture_step(world, 10);
    assert_true(world->physics->last.overflow_joint_count > 0);
    for (int i = 0; i < SPOKES; i++) {
        assert_near(fixture_state(world, spokes[i]).position.y, 7, 0.01);
    }
    keel_world_destroy(world);
}

static void changes_far_apart_send_only_what_is_near_them(void **state) {
    enum { COUNT = 4000, CHANGED = 12 };
    keel_world *world = open_awake(state, 0);
    keel_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bodies[i] = must_add(world, body_at(KEEL_STATIC, keel_sphere(1), 3 * (float)i, 0));
    }
    fixture_step(world, 1);
    uint64_t before = device_counters(world->device).bytes_sent;
    for (int i = 0; i < CHANGED; i++) {
        assert_ok(keel_body_set_friction(world, bodies[COUNT - 1 - 2 * i], 0.1F) &&
                  keel_body_set_friction(world, bodies[i], 0.2F));
    }
    Inspection copy = inspect(world);
    assert_true(device_counters(world->device).bytes_sent - before < COUNT * sizeof(Shape) / 20);
    assert_memory_equal(copy.shapes, shape_at(world->physics, 0), (COUNT + 1) * sizeof(Shape));
    inspection_free(&copy);
    keel_world_destroy(world);
}

static void a_heap_at_one_spot_is_refused_before_it_takes_memory(void **state) {
    enum { COUNT = 3000 };
    keel_world *world = open_awake(state, 10);
    keel_body bodies[COUNT];
    for (int i = 0; i < COUNT; i++) {
        bodies[i] = fixture_cube(world, 0, 0);
    }
    uint64_t hash = fixture_hash(world);
    assert_false(keel_world_step(world));
    assert_contains(keel_last_error(), "overlap at one spot");
    assert_int_equal(fixture_hash(world), hash);
    assert_true(world->physics->pair_capacity < 3 * COUNT);

    // They may all meet one platform at once.
    for (int i = 0; i < COUNT; i++) {
        assert_ok(keel_body_set_pose(world, bodies[i], (keel_vec3){2 * (float)i, 0, 0}, about_z(0)));
    }
    assert_ok(keel_body_set_shape(world, bodies[0], keel_box(4 * COUNT + 2, 1, 1)));
    assert_ok(keel_body_set_pose(world, bodies[0], (keel_vec3){0, -1, 0}, about_z(0)));
    fixture_step(world, 1);
    assert_int_equal(world->physics->last.found_count, COUNT - 1);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(get_then_change_reads_once),
                                       IN_BOTH(a_get_gives_what_the_device_will_hold),
                                       IN_BOTH(static_edits_keep_the_trees_and_pairs_right),
                                       IN_BOTH(edited_boxes_have_the_internal_faces_of_loaded_ones),
                                       IN_BOTH(static_bodies_add_nothing_to_a_tick),
                                       IN_BOTH(a_new_static_body_touches_only_its_pose),
                                       IN_BOTH(joints_reserve_nothing_for_contacts),
                                       IN_BOTH(changes_far_apart_send_only_what_is_near_them),
                                       IN_BOTH(a_heap_at_one_spot_is_refused_before_it_takes_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
