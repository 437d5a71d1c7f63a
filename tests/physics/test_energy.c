// Energy and stiffness at default settings: slender bodies, pendulums, springs, loaded chains and stacks.
#include "base/vector.h"
#include "physics/physics_internal.h"
#include "tests/physics/fixture_2d_3d.h"

enum { MAX_BOXES = 64 };

// Boxes and the joints between them, with what is needed to sum their energy and measure their joints' gaps.
typedef struct Assembly {
    keel_world *world;
    bool is_flat;
    float tick_rate;
    int count, joint_count;
    keel_body bodies[MAX_BOXES];
    vec3s sizes[MAX_BOXES];
    float masses[MAX_BOXES];
    struct {
        int sides[2]; // -1 is the world
        vec3s anchors[2];
    } joints[MAX_BOXES];
} Assembly;

static Assembly open_assembly(void **state, float tick_rate) {
    keel_world_def def = fixture_def(dimensions_of(state));
    def.sleep = 0;
    def.tick_rate = tick_rate;
    return (Assembly){fixture_open(def), .is_flat = def.dimensions == 2, .tick_rate = tick_rate};
}

static versors rotation_of(keel_body_state state) {
    return (versors){{state.rotation.x, state.rotation.y, state.rotation.z, state.rotation.w}};
}

static keel_body_def box_def(const Assembly *assembly, vec3s size, float mass, vec3s position, versors rotation) {
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(size.x, size.y, size.z), 0, 0);
    def.position = keel_vec3_load(position.raw);
    def.rotation = (keel_quat){rotation.x, rotation.y, rotation.z, rotation.w};
    def.density = mass / (size.x * size.y * (assembly->is_flat ? 1 : size.z));
    return def;
}

static int add_box(Assembly *assembly, vec3s size, float mass, keel_body_def def) {
    assembly->bodies[assembly->count] = must_add(assembly->world, def);
    assembly->sizes[assembly->count] = size, assembly->masses[assembly->count] = mass;
    return assembly->count++;
}

static void join(Assembly *assembly, keel_joint_type type, int a, int b, vec3s anchor) {
    keel_joint_def def = joint_of(type, a < 0 ? the_world : assembly->bodies[a], assembly->bodies[b], 0, 0);
    def.anchor = keel_vec3_load(anchor.raw);
    must_join(assembly->world, def);
    for (int side = 0; side < 2; side++) {
        int body = assembly->joints[assembly->joint_count].sides[side] = side ? b : a;
        vec3s local = anchor;
        if (body >= 0) {
            keel_body_state at = fixture_state(assembly->world, assembly->bodies[body]);
            local = glms_quat_rotatev(glms_quat_conjugate(rotation_of(at)),
                                      glms_vec3_sub(anchor, vec3_from_keel(at.position)));
        }
        assembly->joints[assembly->joint_count].anchors[side] = local;
    }
    assembly->joint_count++;
}

static float total_gap(const Assembly *assembly) {
    float sum = 0;
    for (int i = 0; i < assembly->joint_count; i++) {
        vec3s ends[2];
        for (int side = 0; side < 2; side++) {
            ends[side] = assembly->joints[i].anchors[side];
            if (assembly->joints[i].sides[side] >= 0) {
                keel_body_state at = fixture_state(assembly->world, assembly->bodies[assembly->joints[i].sides[side]]);
                ends[side] = glms_vec3_add(vec3_from_keel(at.position), glms_quat_rotatev(rotation_of(at), ends[side]));
            }
        }
        sum += glms_vec3_distance(ends[0], ends[1]);
    }
    return sum;
}

// Kinetic, plus potential above y = 0.
static double energy_of(const Assembly *assembly) {
    double sum = 0;
    for (int i = 0; i < assembly->count; i++) {
        keel_body_state at = fixture_state(assembly->world, assembly->bodies[i]);
        vec3s w = glms_quat_rotatev(glms_quat_conjugate(rotation_of(at)), vec3_from_keel(at.angular_velocity));
        vec3s s = glms_vec3_mul(assembly->sizes[i], assembly->sizes[i]);
        double spin = (w.x * w.x * (s.y + s.z) + w.y * w.y * (s.x + s.z) + w.z * w.z * (s.x + s.y)) / 12;
        sum += assembly->masses[i] * (10 * at.position.y + 0.5 * (pow(length_of(at.velocity), 2) + spin));
    }
    return sum;
}

static float log_between(uint64_t *seed, float low, float high) {
    return low * powf(high / low, random_between(seed, 0, 1));
}

static versors random_rotation(const Assembly *assembly, uint64_t *seed) {
    float flat = assembly->is_flat ? 0 : 1;
    return glms_quat_normalize((versors){{flat * random_between(seed, -1, 1), flat * random_between(seed, -1, 1),
                                          random_between(seed, -1, 1), random_between(seed, -1, 1)}});
}

static float rate_for(int trial) {
    return (float[]){60, 60, 30, 120, 60, 144}[trial % 6];
}

static void a_dropped_rod_or_plate_gains_no_energy_and_settles(void **state) {
    for (int trial = 0; trial < 36; trial++) {
        uint64_t seed = 100 + (uint64_t)trial;
        Assembly assembly = open_assembly(state, rate_for(trial));
        must_add(assembly.world, body_at(KEEL_STATIC, keel_box(2000, 2, 2000), 0, -1));
        float length = trial ? log_between(&seed, 0.05F, 100) : 2;
        float width = trial ? fmaxf(length / log_between(&seed, 2, 300), 0.005F) : 0.02F;
        vec3s size = {{width, length, trial % 3 == 2 ? 0.6F * length : width}};
        add_box(&assembly, size, 1,
                box_def(&assembly, size, 1, (vec3s){{0, length, 0}}, random_rotation(&assembly, &seed)));
        double start = energy_of(&assembly);
        for (int tick = 0; tick < (int)(assembly.tick_rate * (3 + 2 * sqrtf(length))); tick++) {
            fixture_step(assembly.world, 1);
            if (energy_of(&assembly) > 1.05 * start) {
                fail_msg("trial %d, %g by %g, has %g of its energy", trial, length, width,
                         energy_of(&assembly) / start);
            }
        }
        keel_body_state end = fixture_state(assembly.world, assembly.bodies[0]);
        // It lies on a face, which for a stubby one may be an end.
        float error = 1;
        for (int axis = 0; axis < 3; axis++) {
            error = fminf(error, fabsf(end.position.y / size.raw[axis] - 0.5F));
        }
        assert_near(error, 0, 0.05);
        keel_world_destroy(assembly.world);
    }
}

static void a_pendulum_keeps_its_energy(void **state) {
    for (int trial = 0; trial < 12; trial++) {
        uint64_t seed = 200 + (uint64_t)trial;
        Assembly assembly = open_assembly(state, rate_for(trial));
        float length = log_between(&seed, 0.3F, 10), angle = random_between(&seed, 0.5F, 1.5F);
        // A small bob on a long arm, or a stick that hangs by its end.
        vec3s size = trial % 2 ? (vec3s){{0.02F, 2 * length, 0.02F}} : glms_vec3_broadcast(0.1F * length);
        keel_body_def def = box_def(&assembly, size, 2, (vec3s){{length * sinf(angle), length * (1 - cosf(angle)), 0}},
                                    glms_quat(angle, 0, 0, 1));
        keel_joint_type type = trial % 4 < 2 ? KEEL_HINGE : KEEL_BALL;
        if (type == KEEL_BALL && !assembly.is_flat) {
            def.velocity.z = 0.6F * length;
            def.angular_velocity = (keel_vec3){-0.6F * cosf(angle), -0.6F * sinf(angle), 0};
        }
        join(&assembly, type, -1, add_box(&assembly, size, 2, def), (vec3s){{0, length, 0}});
        double start = energy_of(&assembly);
        for (int tick = 0; tick < (int)(30 * assembly.tick_rate); tick += 5) {
            fixture_step(assembly.world, 5);
            if (!(energy_of(&assembly) > 0.9 * start && energy_of(&assembly) < 1.02 * start &&
                  total_gap(&assembly) < 0.01F)) {
                fail_msg("trial %d, tick %d: %g of its energy, gap %g", trial, tick, energy_of(&assembly) / start,
                         total_gap(&assembly));
            }
        }
        keel_world_destroy(assembly.world);
    }
}

static void a_spring_has_the_damping_that_it_is_given(void **state) {
    static const float springs[][2] = {{2, 0}, {0.5F, 0}, {9, 0}, {25, 0}, {2, 0.02F}, {3, 0.1F}};
    for (size_t i = 0; i < COUNT_OF(springs); i++) {
        float hertz = springs[i][0], damping = springs[i][1], omega = 2 * (float)M_PI * hertz;
        keel_world *world = open_awake(state, 0);
        keel_body body = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.1F), 2.03F, 0));
        keel_joint_def def = joint_of(KEEL_DISTANCE, the_world, body, 0, 0);
        def.anchor_b.x = 2.03F, def.length = 2, def.spring_hertz = hertz, def.spring_damping = damping;
        must_join(world, def);
        float swings[2];
        for (int when = 0; when < 2; when++) {
            fixture_step(world, when ? (uint32_t)lroundf(300 / hertz) : 1);
            keel_body_state at = fixture_state(world, body);
            swings[when] = hypotf(at.position.x - 2, at.velocity.x / omega);
        }
        assert_near(swings[1] / swings[0] / expf(-10 * (float)M_PI * damping), 1, 0.1);
        keel_world_destroy(world);
    }
}

// A chain, or a tree, of thin links that hangs from the world and starts straight. Its last link may be the load.
static float hang_links(Assembly *assembly, int trial, uint64_t *seed) {
    static const keel_joint_type types[] = {KEEL_BALL, KEEL_HINGE, KEEL_BALL, KEEL_WELD};
    int count = trial ? 3 + (int)random_between(seed, 0, 12) : 17;
    float length = trial ? log_between(seed, 0.05F, 3) : 0.25F,
          angle = trial ? random_between(seed, 0.3F, 1.4F) : 0.785F;
    float width = length / (trial ? log_between(seed, 2, 50) : 5), load = trial ? log_between(seed, 1, 1000) : 200;
    vec3s ends[MAX_BOXES], along = {{sinf(angle), -cosf(angle), 0}}, top = {{0, (float)count * length, 0}};
    for (int i = 0; i < count; i++) {
        int parent = trial % 3 == 2 && i > 1 && random_between(seed, 0, 1) < 0.3F ? i - 2 : i - 1;
        vec3s start = parent < 0 ? top : ends[parent], size = {{i == count - 1 ? length : width, length, width}};
        float mass = i == count - 1 ? load : 1;
        ends[i] = glms_vec3_muladds(along, length, start);
        keel_body_def def =
            box_def(assembly, size, mass, glms_vec3_lerp(start, ends[i], 0.5F), glms_quat(angle, 0, 0, 1));
        def.collides_with = 0;
        def.velocity.z = trial % 2 && !assembly->is_flat ? 0.1F * length * (float)i : 0;
        join(assembly, trial % 5 == 4 && i ? types[(size_t)random_between(seed, 0, 3.99F)] : KEEL_BALL, parent,
             add_box(assembly, size, mass, def), start);
    }
    return top.y;
}

static void loaded_links_stay_joined_and_gain_no_energy(void **state) {
    int failures = 0;
    for (int trial = 0; trial < 20; trial++) {
        uint64_t seed = 300 + (uint64_t)trial;
        Assembly assembly = open_assembly(state, rate_for(trial));
        float length = hang_links(&assembly, trial, &seed), stretch = 0;
        double start = energy_of(&assembly), most = 0;
        for (int tick = 0; tick < (int)(4 * assembly.tick_rate); tick++) {
            fixture_step(assembly.world, 1);
            stretch = fmaxf(stretch, total_gap(&assembly) / length), most = fmax(most, energy_of(&assembly));
        }
        if (!(stretch < 0.03F && most < 1.05 * start)) {
            failures++;
            print_error("trial %d: %d links, %g m, load %g: stretch %g, energy %g\n", trial, assembly.count, length,
                        assembly.masses[assembly.count - 1], stretch, most / start);
        }
        keel_world_destroy(assembly.world);
    }
    assert_int_equal(failures, 0);
}

// Returns how far the top of the stack is from where it started, at worst, in the last second.
static float stack_drift(void **state, int trial, int count, vec3s size, float top_mass) {
    Assembly assembly = open_assembly(state, rate_for(trial));
    must_add(assembly.world, body_at(KEEL_STATIC, keel_box(2000, 2, 2000), 0, -1));
    vec3s top = {0};
    for (int i = 0; i < count; i++) {
        float mass = i == count - 1 ? top_mass : 1;
        top = (vec3s){{(i % 2 ? 0.01F : -0.01F) * size.x, ((float)i + 0.5F) * size.y, 0}};
        add_box(&assembly, size, mass, box_def(&assembly, size, mass, top, glms_quat_identity()));
    }
    fixture_step(assembly.world, (uint32_t)(9 * assembly.tick_rate));
    float drift = 0;
    for (int tick = 0; tick < (int)assembly.tick_rate; tick++) {
        fixture_step(assembly.world, 1);
        drift =
            fmaxf(drift, glms_vec3_distance(
                             top, vec3_from_keel(fixture_state(assembly.world, assembly.bodies[count - 1]).position)));
    }
    keel_world_destroy(assembly.world);
    return drift;
}

static void stacks_stand_at_any_size_and_mass_ratio(void **state) {
    static const struct {
        int count;
        float width, height, top_mass, allowed; // the last is a fraction of the stack's height
    } stacks[] = {{25, 1, 1, 1, 0.005F},        {10, 0.05F, 0.05F, 1, 0.01F},  {10, 0.005F, 0.005F, 1, 0.02F},
                  {40, 0.3F, 0.3F, 1, 0.01F},   {10, 100, 100, 1, 0.005F},     {20, 1, 0.005F, 1, 0.05F},
                  {2, 1, 1, 1000, 0.015F},      {2, 0.1F, 0.1F, 1000, 0.015F}, {2, 0.02F, 0.02F, 1000, 0.015F},
                  {5, 0.5F, 0.5F, 300, 0.015F}, {2, 1.5F, 0.005F, 100, 0.05F}, {30, 0.06F, 0.02F, 1, 0.02F}};
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(stacks); i++) {
        vec3s size = {{stacks[i].width, stacks[i].height, stacks[i].width}};
        float drift =
            stack_drift(state, (int)i, stacks[i].count, size, stacks[i].top_mass) / (size.y * (float)stacks[i].count);
        if (!(drift < stacks[i].allowed)) {
            failures++;
            print_error("stack %zu drifts by %g of its height\n", i, drift);
        }
    }
    assert_int_equal(failures, 0);
}

static void a_toy_tower_stands(void **state) {
    (void)state;
    Assembly assembly = open_assembly(&(void *){&(uint32_t){3}}, 60);
    fixture_floor(assembly.world, KEEL_STATIC);
    vec3s starts[54];
    for (int i = 0; i < 54; i++) {
        int layer = i / 3;
        float across = 0.025F * (float)(i % 3 - 1);
        vec3s size = {{0.024F, 0.015F, 0.075F}};
        starts[i] = (vec3s){{layer % 2 ? 0 : across, 0.015F * ((float)layer + 0.5F), layer % 2 ? across : 0}};
        add_box(&assembly, size, 0.016F,
                box_def(&assembly, size, 0.016F, starts[i], glms_quat((float)(layer % 2) * 90 * DEGREES, 0, 1, 0)));
    }
    for (int second = 0; second < 15; second++) {
        fixture_step(assembly.world, 60);
        for (int i = 0; i < 54; i++) {
            assert_near(glms_vec3_distance(starts[i],
                                           vec3_from_keel(fixture_state(assembly.world, assembly.bodies[i]).position)),
                        0, 0.008);
        }
    }
    keel_world_destroy(assembly.world);
}

// Stiffer contacts would not make it fit, so more substeps would be wasted.
static void a_wedged_crate_stays_at_the_lowest_level(void **state) {
    keel_world *world = open_awake(state, 10);
    must_add(world, body_at(KEEL_STATIC, keel_box(1, 4, 4), -0.97F, 0));
    must_add(world, body_at(KEEL_STATIC, keel_box(1, 4, 4), 0.97F, 0));
    fixture_cube(world, 0, 0);
    for (int tick = 0; tick < 60; tick++) {
        fixture_step(world, 1);
        assert_int_equal(world->physics->last.levels.raised, 0);
    }
    keel_world_destroy(world);
}

static void a_stack_is_stiff_again_after_an_overload(void **state) {
    keel_world *world = open_awake(state, 10);
    fixture_floor(world, KEEL_STATIC);
    fixture_cube(world, 0, 0.5F);
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), 0, 1.5F);
    def.density *= 500;
    keel_body heavy = must_add(world, def);
    for (int tick = 0; tick < 300; tick++) {
        float force = tick >= 30 && tick < 60 ? -def.density * 300 : 0;
        assert_ok(keel_body_apply_force(world, heavy, (keel_vec3){0, force, 0}, NULL, (keel_vec3){0}));
        fixture_step(world, 1);
    }
    assert_near(fixture_state(world, heavy).position.y, 1.5, 0.03);
    keel_world_destroy(world);
}

// Bodies of every type start deep inside each other, and more are added and thrown.
static void a_jammed_heap_does_not_explode(void **state) {
    for (uint64_t seed = 1; seed <= 8; seed++) {
        Churn churn = churn_begin(fixture_open(fixture_def(dimensions_of(state))), 65, seed);
        fixture_tray(churn.world, 40);
        float fastest = 0;
        for (int tick = 0; tick < 40; tick++) {
            churn_edit(&churn);
            fixture_step(churn.world, 1);
            for (uint32_t i = 0; i < churn.count; i++) {
                fastest = fmaxf(fastest, length_of(fixture_state(churn.world, churn.bodies[i]).velocity));
            }
        }
        // Kinematic bodies crush some against static ones, which fires them out at many times their 10 m/s.
        assert_between(fastest, 0, 300);
        churn_end(&churn);
    }
}

// Only the strained island takes more substeps, so a body elsewhere moves as it does alone.
static void one_island_does_not_change_another(void **state) {
    keel_vec3 ends[2];
    for (int has_load = 0; has_load < 2; has_load++) {
        keel_world *world = open_awake(state, 10);
        fixture_floor(world, KEEL_STATIC);
        keel_body_def heavy = body_at(KEEL_DYNAMIC, keel_box(1, 1, 1), 9, 1.5F);
        heavy.density *= has_load ? 1000 : 1;
        fixture_cube(world, 9, 0.5F);
        keel_body dropped = fixture_cube(world, 0, 6);
        must_add(world, heavy);
        fixture_step(world, 90);
        assert_int_equal(world->physics->last.levels.raised != 0, has_load);
        ends[has_load] = fixture_state(world, dropped).position;
        keel_world_destroy(world);
    }
    assert_near(ends[0].x, ends[1].x, 0);
    assert_near(ends[0].y, ends[1].y, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_dropped_rod_or_plate_gains_no_energy_and_settles),
        IN_BOTH(a_pendulum_keeps_its_energy),
        IN_BOTH(a_spring_has_the_damping_that_it_is_given),
        IN_BOTH(loaded_links_stay_joined_and_gain_no_energy),
        IN_BOTH(stacks_stand_at_any_size_and_mass_ratio),
        cmocka_unit_test(a_toy_tower_stands),
        IN_BOTH(a_wedged_crate_stays_at_the_lowest_level),
        IN_BOTH(a_stack_is_stiff_again_after_an_overload),
        IN_BOTH(a_jammed_heap_does_not_explode),
        IN_BOTH(one_island_does_not_change_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
