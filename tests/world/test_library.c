// What a program needs to use Keel as a library: user data, names, listings, getters, arrays and debug lines.
#include "base/vector.h"
#include "tests/physics/fixture_2d_3d.h"

static void save_and_restore(keel_world *world) {
    size_t size;
    void *save = keel_world_save(world, &size);
    assert_ok(save && keel_world_restore(world, save, size));
    free(save);
}

static void bodies_and_characters_can_be_listed_named_and_tagged(void **state) {
    keel_world *world = open_awake(state, 7);
    keel_body_def def = body_at(KEEL_STATIC, keel_box(1, 1, 1), 0, 0);
    def.name = "rock", def.user_data = UINT64_MAX;
    keel_body rock = must_add(world, def), gone = fixture_cube(world, 3, 0), plain = fixture_cube(world, 6, 0);
    keel_character_def character = KEEL_CHARACTER_DEFAULTS;
    character.model = NULL, character.position.y = 5;
    keel_character left = keel_character_add(world, &character);
    character.name = "guard", character.user_data = 41;
    keel_character guard = keel_character_add(world, &character);
    assert_ok(keel_body_remove(world, gone) && keel_character_remove(world, left));
    assert_ok(keel_character_set_parent(world, guard, rock) &&
              keel_character_set_scale(world, guard, 2, (keel_vec3){1, 0.5F, 1}));
    assert_ok(keel_character_set_input(world, guard, &(keel_input){sizeof(keel_input), .gait = KEEL_RUN}));
    assert_int_equal(keel_character_user_data(world, guard), 41);
    uint64_t hash = fixture_hash(world);
    assert_ok(keel_body_set_user_data(world, plain, 7) && keel_character_set_user_data(world, guard, 42));
    assert_int_equal(fixture_hash(world), hash);
    assert_ok(keel_body_set_type(world, rock, KEEL_KINEMATIC));
    save_and_restore(world);

    keel_body bodies[2] = {0};
    assert_int_equal(keel_body_list(world, bodies, 1), 2);
    assert_true(bodies[0].id == rock.id && bodies[1].id == 0);
    assert_true(keel_body_list(world, bodies, 2) == 2 && bodies[1].id == plain.id);
    assert_true(keel_body_exists(world, rock) && !keel_body_exists(world, gone) && !keel_body_name(world, gone));
    assert_string_equal(keel_body_name(world, rock), "rock");
    assert_string_equal(keel_body_name(world, plain), "");
    assert_true(keel_body_user_data(world, rock) == UINT64_MAX && keel_body_user_data(world, plain) == 7);

    keel_character listed;
    keel_input input = KEEL_INPUT_DEFAULTS;
    keel_vec3 scale;
    keel_body parent;
    assert_true(keel_character_list(world, &listed, 1) == 1 && listed.id == guard.id);
    assert_true(keel_character_exists(world, guard) && !keel_character_exists(world, left));
    assert_string_equal(keel_character_name(world, guard), "guard");
    assert_int_equal(keel_character_user_data(world, guard), 42);
    assert_true(keel_character_get_input(world, guard, &input) && input.gait == KEEL_RUN);
    assert_true(keel_character_get_scale(world, guard, &scale) && scale.x == 2 && scale.y == 1);
    assert_true(keel_character_get_parent(world, guard, &parent) && parent.id == rock.id);
    keel_world_def settings = KEEL_WORLD_DEFAULTS;
    assert_true(keel_world_get_def(world, &settings) && settings.gravity.y == -7 &&
                settings.dimensions == dimensions_of(state));
    keel_world_destroy(world);
}

static void a_definition_reads_back_as_it_was_set(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body_def want = body_at(KEEL_DYNAMIC, keel_sphere(1), 1, 2), got = KEEL_BODY_DEFAULTS;
    want.color = 0x102030ff;
    keel_body body = must_add(world, want);
    assert_ok(keel_body_set_friction(world, body, want.friction = 0.1F) &&
              keel_body_set_restitution(world, body, want.restitution = 0.2F) &&
              keel_body_set_rolling_resistance(world, body, want.rolling_resistance = 0.3F) &&
              keel_body_set_surface_velocity(world, body, want.surface_velocity = (keel_vec3){1, 2, 0}) &&
              keel_body_set_damping(world, body, want.linear_damping = 3, want.angular_damping = 4) &&
              keel_body_set_gravity_scale(world, body, want.gravity_scale = 5) &&
              keel_body_set_locks(world, body, want.locks = KEEL_LOCK_X) &&
              keel_body_set_group(world, body, want.group = 6) &&
              keel_body_set_layers(world, body, want.layers = 7, want.collides_with = 8) &&
              keel_body_set_density(world, body, want.density = 9) && keel_body_set_mass(world, body, want.mass = 10) &&
              keel_body_set_inertia(world, body, want.inertia = (keel_vec3){1, 2, 3}, want.inertia_rotation) &&
              keel_body_set_shape(world, body, want.shape = keel_box(1, 2, 3)));
    save_and_restore(world);
    assert_ok(keel_body_get_def(world, body, &got));
    assert_memory_equal(&got, &want, sizeof want);
    keel_world_destroy(world);
}

static void arrays_do_what_single_calls_do(void **state) {
    enum { COUNT = 40 };
    keel_world *many = open_awake(state, 10), *single = open_awake(state, 10);
    keel_body ids[COUNT], twins[COUNT];
    keel_vec3 positions[COUNT], velocities[COUNT], spins[COUNT];
    keel_quat rotations[COUNT];
    uint64_t seed = 2;
    for (int i = 0; i < COUNT; i++) {
        keel_body_def def = fixture_random_def(many, 1, 30, &seed);
        ids[i] = fixture_cube(many, 0, 0);
        positions[i] = def.position, rotations[i] = def.rotation;
        velocities[i] = def.velocity, spins[i] = def.angular_velocity;
        keel_body body = twins[i] = fixture_cube(single, 0, 0);
        assert_ok(keel_body_set_pose(single, body, def.position, def.rotation) &&
                  keel_body_set_velocity(single, body, def.velocity, def.angular_velocity) &&
                  keel_body_apply_force(single, body, def.position, NULL, def.angular_velocity));
    }
    assert_ok(keel_body_set_pose_many(many, COUNT, ids, positions, rotations) &&
              keel_body_set_velocity_many(many, COUNT, ids, velocities, spins) &&
              keel_body_apply_force_many(many, COUNT, ids, positions, spins));
    fixture_step(many, 3);
    fixture_step(single, 3);
    assert_ok(keel_body_get_many(many, COUNT, ids, positions, rotations, velocities, spins));
    for (int i = 0; i < COUNT; i++) {
        keel_body_state want = fixture_state(single, twins[i]);
        keel_body_state got = {sizeof got, positions[i], rotations[i], velocities[i], spins[i], 0};
        assert_memory_equal(&got, &want, sizeof want);
    }
    keel_world_destroy(many);
    keel_world_destroy(single);
}

typedef struct Drawing {
    uint32_t kinds, count;
    float length;
    vec3s low, high;
} Drawing;

static void measure(const keel_vec3 *from, const keel_vec3 *to, keel_debug_kind kind, uint32_t color, void *user) {
    Drawing *drawing = user;
    vec3s a = vec3_from_keel(*from), b = vec3_from_keel(*to);
    assert_int_equal(color & 0xff, 0xff);
    drawing->kinds |= kind;
    drawing->count++;
    drawing->length += glms_vec3_distance(a, b);
    drawing->low = glms_vec3_minv(drawing->low, glms_vec3_minv(a, b));
    drawing->high = glms_vec3_maxv(drawing->high, glms_vec3_maxv(a, b));
}

static Drawing drawing_of(keel_world *world, uint32_t kinds) {
    Drawing drawing = {.low = glms_vec3_broadcast(INFINITY), .high = glms_vec3_broadcast(-INFINITY)};
    assert_ok(keel_debug_lines(world, kinds, measure, &drawing));
    return drawing;
}

static void debug_lines_trace_shapes_contacts_and_joints(void **state) {
    bool is_3d = dimensions_of(state) == 3;
    keel_world *world = open_awake(state, 10);
    assert_int_equal(drawing_of(world, KEEL_DEBUG_ALL).count, 0);
    keel_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = (keel_vec3){i & 1 ? 2 : -2, i & 2 ? 0 : -1, i & 4 ? 1 : -1};
    }
    must_add(world, body_at(KEEL_KINEMATIC, keel_hull(world, corners, 8), 0, 0));
    keel_shape mesh = is_3d ? keel_mesh(world, corners, 8, (uint32_t[]){0, 1, 3}, 1)
                            : keel_chain(world, (keel_vec3[]){corners[0], corners[1], corners[3]}, 3, true);
    must_add(world, body_at(KEEL_STATIC, mesh, 20, 0));
    keel_body ball = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.5F), 1, 0.5F));
    must_join(world, joint_of(KEEL_WELD, the_world, ball, 1, 3));
    assert_int_equal(drawing_of(world, KEEL_DEBUG_ALL).kinds & KEEL_DEBUG_AWAKE, KEEL_DEBUG_AWAKE);
    fixture_step(world, 2);

    Drawing hull = drawing_of(world, KEEL_DEBUG_KINEMATIC), round = drawing_of(world, KEEL_DEBUG_AWAKE);
    assert_int_equal(hull.count, is_3d ? 12 : 4);
    assert_near(hull.length, is_3d ? 28 : 10, 1e-4);
    assert_near(drawing_of(world, KEEL_DEBUG_STATIC).length, 5 + sqrt(17), 1e-4);
    assert_near(round.high.x, 1.5, 1e-3);
    assert_near(round.low.y, 0, 1e-3);
    assert_near(round.high.z, is_3d ? 0.5 : 0, 1e-3);
    Drawing contact = drawing_of(world, KEEL_DEBUG_CONTACT);
    assert_int_equal(contact.count, dimensions_of(state) + 1);
    assert_near((contact.low.x + contact.high.x) / 2, 1, 1e-3);
    assert_near(drawing_of(world, KEEL_DEBUG_JOINT).high.y, 3.02, 1e-3);
    assert_int_equal(drawing_of(world, KEEL_DEBUG_ALL).kinds, KEEL_DEBUG_STATIC | KEEL_DEBUG_KINEMATIC |
                                                                  KEEL_DEBUG_AWAKE | KEEL_DEBUG_CONTACT |
                                                                  KEEL_DEBUG_JOINT);
    assert_false(keel_debug_lines(world, KEEL_DEBUG_ALL, NULL, NULL));
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(bodies_and_characters_can_be_listed_named_and_tagged),
        IN_BOTH(a_definition_reads_back_as_it_was_set),
        IN_BOTH(arrays_do_what_single_calls_do),
        IN_BOTH(debug_lines_trace_shapes_contacts_and_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
