// The solver and integration, against a reference implementation and against closed forms.
#include "base/vector.h"
#include "tests/physics/soft_step.h"

static Vec3d from_keel(keel_vec3 v) {
    return (Vec3d){v.x, v.y, v.z};
}

static ReferenceBody add_reference_body(keel_world *world, keel_body_type type, float x, bool is_plank,
                                        uint64_t *seed) {
    keel_body_def def = fixture_random_def(world, 0.3F, 0.5F, seed);
    bool is_round = random_next(seed) % 3 == 0 && !is_plank;
    Vec3d size = {is_plank ? 12 : 0.3, random_between(seed, 0.2F, 0.4F), random_between(seed, 0.2F, 0.4F)};
    def.type = type;
    def.shape = is_round ? keel_sphere(0.15F) : keel_box((float)size.x, (float)size.y, (float)size.z);
    def.position.x += x;
    def.rotation = is_plank ? KEEL_BODY_DEFAULTS.rotation : def.rotation;
    def.density = random_between(seed, 200, 2000);
    def.friction = random_between(seed, 0, 1);
    assert_ok(keel_body_add(world, &def).id);
    ReferenceBody body = reference_body(is_round ? (Vec3d){0} : size, is_round ? 0.15 : 0, def.density);
    body.mass = type == KEEL_DYNAMIC ? body.mass : 0;
    body.velocity = from_keel(def.velocity);
    body.spin = from_keel(def.angular_velocity);
    return body;
}

static void cut_short(ReferenceBody *body, double share) {
    body->moved = (Vec3d){body->moved.x * share, body->moved.y * share, body->moved.z * share};
    body->rotated = (Vec3d){body->rotated.x * share, body->rotated.y * share, body->rotated.z * share};
}

// Mirrors CCD: after the solver, a ball of half the body's thickness is kept out of the floor. A body that began on the
// floor slides along it, and any other stops where it arrives.
static void stop_at_the_floor(ReferenceBody *body, const Pose *start, const Shape *shape) {
    double radius = shape->core_radius / 2, tolerance = radius / 5, room = start->position[1] - radius;
    if (body->mass == 0 || room <= -0.99 * radius || room + body->moved.y >= fmin(room, -tolerance)) {
        return;
    }
    if (room < radius + tolerance) {
        body->moved.y = fmin(room, -tolerance) + tolerance / 10 - room;
        return;
    }
    cut_short(body, room / -body->moved.y);
}

// CCD holds back a body that is thrown into another. It must still lie on the reference's path, with its velocity.
static void hold_back(ReferenceBody *body, const Pose *start, const Pose *end) {
    double share =
        vec3d_distance(vec3d_of(end->position), vec3d_of(start->position)) / vec3d_distance(body->moved, (Vec3d){0});
    assert_between(share, 0, 1);
    cut_short(body, share);
}

static double worse(double a, double b) {
    return isnan(a) || a > b ? a : b;
}

// The largest difference from the reference, as a multiple of what rounding explains.
static double compare_body(const ReferenceBody *reference, const Pose *start, const Pose *end, const Motion *motion) {
    vec3s moved = glms_vec3_sub(vec3_load(end->position), vec3_load(start->position));
    double error = vec3d_distance(vec3d_of(moved.raw), reference->moved) / 2e-5;
    error = worse(error, vec3d_distance(vec3d_of(motion->velocity), reference->velocity) / 5e-4);
    if (reference->mass > 0) {
        // Gyroscopic motion is applied after the solver, which changes the angular velocity but not the angular
        // momentum.
        Vec3d actual = angular_momentum(end->rotation, reference->inertia, vec3d_of(motion->angular_velocity));
        Vec3d expected = angular_momentum(start->rotation, reference->inertia, reference->spin);
        error = worse(error, vec3d_distance(actual, expected) / (5e-3 * reference->inertia.y));
    }
    if (reference->mass == 0 || reference->inertia.x == reference->inertia.y) {
        vec3s angle = {{(float)reference->rotated.x, (float)reference->rotated.y, (float)reference->rotated.z}};
        versors expected = glms_quat_mul(glms_quatv(glms_vec3_norm(angle), angle), quat_load(start->rotation));
        for (int i = 0; i < 4; i++) {
            error = worse(error, fabsf(end->rotation[i] - expected.raw[i]) / 1e-4);
        }
    }
    return error;
}

// Clusters of four that overlap each other and the floor, every third with a kinematic body. A plank through them
// has more contacts than there are colours.
static void a_tick_matches_the_reference_soft_step(void **state) {
    (void)state;
    const uint32_t counts[] = {1, 63, 64, 65, 1009};
    uint32_t outliers = 0, held = 0;
    for (size_t run = 0; run < 2 * COUNT_OF(counts); run++) {
        keel_world *world = fixture_open(fixture_def(3));
        uint32_t count = counts[run / 2];
        uint64_t seed = run;
        ReferenceBody *bodies = NEW(ReferenceBody, count + 2);
        fixture_floor(world, KEEL_STATIC);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t cluster = i / 4;
            float x = 0.375F * (cluster % 2 ? (float)cluster : -1 - (float)cluster);
            bodies[i + 2] = add_reference_body(world, i % 12 == 7 ? KEEL_KINEMATIC : KEEL_DYNAMIC, x, i == 1, &seed);
        }
        Inspection before = inspect(world);
        fixture_choose_solver(world, run % 2);
        // The reference has only substep level 0, so nothing may be foreseen.
        world->physics->next.levels.has_additions = false, world->physics->next.levels.min_inverse_mass = 0;
        fixture_step(world, 1);
        Inspection after = inspect(world);
        assert_true(after.tick.colours[0].count >= count / 4);
        assert_int_equal(after.tick.overflow_count > 0, count > 1);
        for (uint32_t body = 1; body < count + 2; body++) {
            memcpy(bodies[body].rotation, before.poses[body].rotation, sizeof bodies->rotation);
        }
        soft_step(bodies, &before, &after);
        for (uint32_t body = 2; body < count + 2; body++) {
            stop_at_the_floor(&bodies[body], &before.poses[body], &before.shapes[body]);
            double error = compare_body(&bodies[body], &before.poses[body], &after.poses[body], &after.motions[body]);
            if (error > 100) {
                hold_back(&bodies[body], &before.poses[body], &after.poses[body]);
                error = compare_body(&bodies[body], &before.poses[body], &after.poses[body], &after.motions[body]);
                held++;
            }
            assert_between(error, 0, 100);
            outliers += error > 1;
        }
        inspection_free(&before);
        inspection_free(&after);
        free(bodies);
        keel_world_destroy(world);
    }
    // Out of 2,404 bodies. A point that has just closed its gap is soft or rigid by the sign of a rounding error.
    assert_in_range(outliers, 0, 24);
    assert_in_range(held, 0, 8);
}

static void both_solvers_give_the_same_bits(void **state) {
    (void)state;
    uint64_t hashes[2], launches[2];
    bool is_cpu_shaped = false;
    for (int each_step = 0; each_step < 2; each_step++) {
        Churn churn = churn_begin(fixture_open(fixture_def(3)), 65, 1);
        fixture_tray(churn.world, 40);
        launches[each_step] = device_counters(churn.world->device).launches;
        for (int tick = 0; tick < 40; tick++) {
            churn_edit(&churn);
            fixture_choose_solver(churn.world, each_step);
            fixture_step(churn.world, 1);
        }
        launches[each_step] = device_counters(churn.world->device).launches - launches[each_step];
        is_cpu_shaped = device_is_cpu_shaped(churn.world->device);
        hashes[each_step] = fixture_hash(churn.world);
        churn_end(&churn);
    }
    // A CPU spreads the solver over its cores within one launch.
    assert_int_equal(launches[1] > launches[0] + 40 * 50, !is_cpu_shaped);
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_free_body_follows_its_parabola(void **state) {
    (void)state;
    const float rates[] = {30, 60, 100, 1000};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        keel_world_def def = fixture_def(3);
        def.tick_rate = rates[i];
        def.gravity = (keel_vec3){2, -10, 0};
        keel_world *world = fixture_open(def);
        keel_body body = fixture_cube(world, 0, 0);
        assert_ok(keel_body_set_velocity(world, body, (keel_vec3){1, 3, 0}, (keel_vec3){0, 0, 2}));
        fixture_step(world, (uint32_t)rates[i]);
        // Symplectic Euler is ahead of the parabola by half a substep of velocity.
        double fall = 0.5 * (1 + world->physics->next.substep);
        keel_body_state end = fixture_state(world, body);
        assert_near(vec3d_distance(from_keel(end.velocity), (Vec3d){3, -7, 0}), 0, 1e-3);
        assert_near(vec3d_distance(from_keel(end.position), (Vec3d){1 + 2 * fall, 3 - 10 * fall, 0}), 0, 1e-3);
        assert_near(2 * atan2f(end.rotation.z, end.rotation.w), 2, 1e-3);
        keel_world_destroy(world);
    }
}

// The force with which the contacts under a body hold it up, in newtons.
static double force_under(keel_world *world, keel_body body) {
    Inspection copy = inspect(world);
    uint32_t index = (uint32_t)body.id;
    double impulse = 0;
    for (uint32_t slot = 1; slot < copy.pair_end; slot++) {
        const Pair *pair = &copy.pairs[slot];
        uint32_t other = pair->body_a == index ? pair->body_b : pair->body_b == index ? pair->body_a : index;
        for (uint32_t i = 0; i < pair->point_count && copy.poses[other].position[1] < copy.poses[index].position[1];
             i++) {
            impulse += manifold_at(copy.manifolds, copy.physics->dimensions, slot).impulses[i];
        }
    }
    inspection_free(&copy);
    return impulse / copy.tick.substep;
}

static void resting_contacts_carry_the_weight_above_them(void **state) {
    (void)state;
    keel_world_def def = fixture_def(3);
    def.sleep = 0;
    keel_world *world = fixture_open(def);
    fixture_floor(world, KEEL_STATIC);
    keel_body cubes[] = {fixture_cube(world, 20, 0.5F), fixture_cube(world, 20, 1.5F), fixture_cube(world, 20, 2.5F)};
    keel_body ball = fixture_add(world, KEEL_DYNAMIC, keel_sphere(0.5F), (keel_vec3){25, 0.5F, 0});
    keel_body capsule = fixture_add(world, KEEL_DYNAMIC, keel_capsule(0.5F, 2), (keel_vec3){30, 1, 0});
    keel_body tray = fixture_tray(world, 40);
    fixture_step(world, 120);
    for (int i = 0; i < 3; i++) {
        assert_near(force_under(world, cubes[i]) / 1e4, 3 - i, 0.01);
    }
    assert_near(force_under(world, ball) / 1e4, M_PI / 6, 0.001);
    assert_near(force_under(world, capsule) / 1e4, M_PI / 6 + M_PI / 4, 0.001);
    // Part of the tray's load comes through constraints that have no colour.
    assert_true(world->physics->last.overflow_count > 10);
    assert_near(force_under(world, tray) / 1e4, 16 * 0.2 + 40 * 0.008, 0.01);
    keel_world_destroy(world);
}

static void a_tumbling_box_keeps_its_momentum_and_energy(void **state) {
    (void)state;
    keel_world_def def = fixture_def(3);
    def.gravity.y = 0;
    keel_world *world = fixture_open(def);
    keel_body box = fixture_add(world, KEEL_DYNAMIC, keel_box(0.2F, 1, 2), (keel_vec3){0});
    keel_vec3 spin = {0.05F, 6, 0.05F};
    assert_ok(keel_body_set_velocity(world, box, (keel_vec3){0}, spin));
    Vec3d inertia = reference_body((Vec3d){0.2, 1, 2}, 0, 1).inertia;
    Vec3d first = angular_momentum((float[]){0, 0, 0, 1}, inertia, from_keel(spin));
    double min_up = 1;
    for (int tick = 0; tick < 600; tick++) {
        fixture_step(world, 1);
        keel_body_state now = fixture_state(world, box);
        keel_quat q = now.rotation;
        Vec3d w = from_keel(now.angular_velocity),
              momentum = angular_momentum((float[]){q.x, q.y, q.z, q.w}, inertia, w);
        assert_near(vec3d_distance(momentum, first) / first.y, 0, 1e-3);
        assert_near((momentum.x * w.x + momentum.y * w.y + momentum.z * w.z) / (first.y * spin.y), 1, 0.01);
        min_up = fmin(min_up, 1 - 2 * (q.x * q.x + q.z * q.z));
    }
    // A spin about the intermediate axis is unstable, so the box flips over.
    assert_between(min_up, -1.001, -0.99);
    keel_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_matches_the_reference_soft_step),
        cmocka_unit_test(both_solvers_give_the_same_bits),
        cmocka_unit_test(a_free_body_follows_its_parabola),
        cmocka_unit_test(resting_contacts_carry_the_weight_above_them),
        cmocka_unit_test(a_tumbling_box_keeps_its_momentum_and_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
