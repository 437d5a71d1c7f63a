// The shortest run that gives every kernel real work, so that Oclgrind can check them all for data races.
#include "tests/physics/fixture_2d_3d.h"
#include "tests/physics/validate.h"

// A body sleeps only after half a second at rest, and only on some ticks, which would take Oclgrind too long.
static void skip_to_sleep(keel_world *world) {
    Physics *physics = world->physics;
    Inspection copy = inspect(world);
    for (uint32_t body = 1; body < copy.body_end; body++) {
        copy.motions[body].rest_time = 0.5F;
        Rest settled = {.age = 0.5F, .extent = 0.01F};
        buffer_upload(physics->device, &physics->body.rests, body * sizeof settled, &settled, sizeof settled);
    }
    buffer_upload(physics->device, &physics->body.motions, 0, copy.motions, copy.body_end * sizeof(Motion));
    physics->last.any_can_sleep = true;
    physics->tick_count = 0;
    inspection_free(&copy);
}

static keel_body add_thrown_bodies(keel_world *world) {
    const keel_shape shapes[] = {keel_sphere(0.2F), keel_capsule(0.1F, 0.4F), keel_box(0.3F, 0.4F, 0.5F)};
    keel_body last = {0};
    for (uint32_t i = 0; i < 6; i++) {
        keel_body_def def = KEEL_BODY_DEFAULTS;
        def.type = i == 5 ? KEEL_KINEMATIC : KEEL_DYNAMIC;
        def.shape = shapes[i / 2];
        def.position = (keel_vec3){10 + 0.2F * (float)i, 0.21F, 0};
        def.velocity = (keel_vec3){0, -4, 0};
        def.angular_velocity = (keel_vec3){0, 0, (float)i};
        def.restitution = 0.8F;
        last = keel_body_add(world, &def);
    }
    return last;
}

static void every_kernel_has_work(void **state) {
    (void)state;
    keel_world_def def = fixture_def(3);
    def.tick_rate = 120;
    def.contact_capacity = 8;
    keel_world *world = fixture_open(def);
    fixture_floor(world, KEEL_STATIC);
    keel_body tray = fixture_tray(world, 17), pusher = add_thrown_bodies(world);
    keel_body base = fixture_cube(world, -10, 0.5F);
    fixture_cube(world, -10, 1.5F);
    Coverage coverage = {0};
    validate_ticks(world, 2, &coverage);
    skip_to_sleep(world);
    validate_ticks(world, 2, &coverage);

    assert_ok(keel_body_remove(world, base) && keel_body_remove(world, pusher));
    // Any faster would be a heavy impact on the cubes, whose substeps would take Oclgrind minutes.
    assert_ok(keel_body_set_velocity(world, tray, (keel_vec3){0, 0.9F, 0}, (keel_vec3){0}));
    fixture_choose_solver(world, true);
    validate_ticks(world, 1, &coverage);
    fixture_cube(world, -10, 2.4F);
    validate_ticks(world, 1, &coverage);
    world->physics->disorder.cost = UINT32_MAX;
    fixture_step(world, 1);
    assert_true(coverage.found && coverage.removed && coverage.placed && coverage.spilled);
    assert_true(coverage.slept && coverage.woken);
    keel_world_destroy(world);
}

static void joints_events_and_water_have_work(void **state) {
    keel_world *world = open_awake(state, 10);
    keel_body_def pool = body_at(KEEL_STATIC, keel_box(4, 2, 4), 0, 0);
    pool.water_density = 1000;
    must_add(world, pool);
    must_add(world, body_at(KEEL_STATIC, keel_box(9, 1, 9), 0, -0.5F));
    keel_body last = the_world;
    for (int type = 0; type < 4; type++) {
        keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(0.5F, 0.5F, 0.5F), 0.5F * (float)type, 0.25F);
        def.events = 1;
        def.velocity.y = -2;
        keel_body link = must_add(world, def);
        keel_joint_def joint = joint_of(type % 2 ? KEEL_HINGE : KEEL_WELD, last, link, def.position.x - 0.25F, 0.25F);
        joint.break_force = type ? 1e9F : 1;
        must_join(world, joint);
        last = link;
    }
    fixture_choose_solver(world, true);
    assert_int_equal(count_events(world, 1, KEEL_EVENT_BREAK, NULL), 1);
    assert_true(keel_event_count(world) > 8);
    world->physics->disorder.cost = UINT32_MAX;
    fixture_step(world, 2);
    keel_world_destroy(world);
}

// Any argument chooses the second set, which takes Oclgrind longer.
int main(int count, char **arguments) {
    (void)arguments;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kernel_has_work)};
    const struct CMUnitTest more[] = {IN_BOTH(joints_events_and_water_have_work)};
    return count > 1 ? cmocka_run_group_tests(more, NULL, NULL) : cmocka_run_group_tests(tests, NULL, NULL);
}
