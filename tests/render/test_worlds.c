// From a real world, through a capture, to pixels: compounds, joints and the debug view.
#include "base/memory.h"
#include "render/debug_view.h"
#include "tests/render/studio.h"
#include "world/capture.h"
#include "world/world.h"

typedef struct Shoot {
    Studio *studio;
    keel_world *world;
    Capture *capture;
} Shoot;

static Shoot shoot_start(void **state, uint32_t dimensions) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    Shoot shoot = {studio_reset(state), keel_world_create(&def), capture_create()};
    assert_ok(shoot.world && shoot.capture);
    return shoot;
}

static void shoot_end(const Shoot *shoot) {
    capture_destroy(shoot->capture);
    keel_world_destroy(shoot->world);
}

static const Snapshot *draw_after(const Shoot *shoot, int ticks, bool debug) {
    capture_set_debug(shoot->capture, debug);
    for (int i = 0; i < ticks; i++) {
        assert_ok(keel_world_step(shoot->world) && capture_begin(shoot->capture, shoot->world));
    }
    const Snapshot *snapshot = capture_finish(shoot->capture);
    studio_draw(shoot->studio, interpolated_at(snapshot), NULL);
    return snapshot;
}

static keel_body_def body_at(keel_body_type type, keel_shape shape, float x, float y) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = shape;
    def.position = (keel_vec3){x, y, 0};
    def.color = RED;
    return def;
}

static keel_body add(const Shoot *shoot, keel_body_def def) {
    keel_body body = keel_body_add(shoot->world, &def);
    assert_ok(body.id);
    return body;
}

// Whether a pixel at the point, or next to it, has that mark's colour. A thin line may cover only most of a pixel.
static bool is_marked(const Shoot *shoot, DebugKind kind, float x, float y, float z) {
    uint32_t color = DEBUG_LEGEND[kind].color;
    const uint8_t *middle = studio_pixel(shoot->studio, x, y, z);
    for (int i = 0; i < 9; i++) {
        const uint8_t *pixel = middle + 3 * ((i / 3 - 1) * WIDTH + i % 3 - 1);
        if (abs(pixel[0] - (int)(color >> 24)) + abs(pixel[1] - (int)(color >> 16 & 255)) +
                abs(pixel[2] - (int)(color >> 8 & 255)) <
            40) {
            return true;
        }
    }
    return false;
}

static void a_lopsided_compound_is_drawn_where_it_was_put(void **state) {
    Shoot shoot = shoot_start(state, 3);
    const keel_vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, -1}};
    keel_part parts[] = {KEEL_PART_DEFAULTS, KEEL_PART_DEFAULTS};
    parts[0].shape = keel_hull(shoot.world, corners, COUNT_OF(corners));
    parts[1].shape = keel_box(2, 0.4f, 0.1f);
    parts[1].position = (keel_vec3){-3, -2, 0};
    add(&shoot, body_at(KEEL_DYNAMIC, keel_compound(shoot.world, parts, COUNT_OF(parts)), 1, 0));
    const Snapshot *snapshot = draw_after(&shoot, 1, false);
    // The snapshot needs nothing of the world's physics, which a restored save would replace.
    keel_world_destroy(shoot.world);
    renderer_forget_models(shoot.studio->renderer);
    studio_draw(shoot.studio, interpolated_at(snapshot), NULL);
    assert_true(is_red(studio_pixel(shoot.studio, 1.2f, 1.5f, 0)) && is_red(studio_pixel(shoot.studio, 2.5f, 0.2f, 0)));
    assert_true(is_red(studio_pixel(shoot.studio, -2.8f, -2, 0)) && is_red(studio_pixel(shoot.studio, -1.2f, -2, 0)));
    assert_false(is_red(studio_pixel(shoot.studio, 2.2f, 1.2f, 0)) || is_red(studio_pixel(shoot.studio, -2, -1.6f, 0)));
    capture_destroy(shoot.capture);
}

static void a_restored_save_shows_its_own_geometry(void **state) {
    void *saves[2];
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        Shoot shoot = shoot_start(state, 3);
        const keel_vec3 corners[] = {{0, -2, 0}, {0, 2, 0}, {i ? 3 : -3, 0, 0}, {0, 0, -1}};
        add(&shoot, body_at(KEEL_STATIC, keel_hull(shoot.world, corners, COUNT_OF(corners)), 0, 0));
        saves[i] = keel_world_save(shoot.world, &sizes[i]);
        assert_ok(saves[i]);
        shoot_end(&shoot);
    }
    Shoot shoot = shoot_start(state, 3);
    for (int i = 0; i < 4; i++) {
        assert_ok(keel_world_restore(shoot.world, saves[i % 2], sizes[i % 2]));
        draw_after(&shoot, 1, false);
        assert_int_equal(is_red(studio_pixel(shoot.studio, 1.5f, 0.3f, 0)), i % 2);
        assert_int_equal(is_red(studio_pixel(shoot.studio, -1.5f, 0.3f, 0)), 1 - i % 2);
    }
    shoot_end(&shoot);
    free(saves[0]);
    free(saves[1]);
}

static void the_debug_view_shows_states_and_contacts(void **state) {
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        Shoot shoot = shoot_start(state, dimensions);
        float front = dimensions == 2 ? SLAB_FRONT : 0.5f;
        keel_body_def floor = body_at(KEEL_STATIC, keel_box(1, 8, 1), 0, -1.5f);
        floor.rotation = (keel_quat){0, 0, (float)M_SQRT1_2, (float)M_SQRT1_2}; // so that a normal must be turned
        floor.color = 0;
        add(&shoot, floor);
        add(&shoot, body_at(KEEL_DYNAMIC, keel_box(2, 2, 1), 1, 0));
        add(&shoot, body_at(KEEL_KINEMATIC, keel_box(1, 1, 1), 4, 2));
        keel_body_def sensor = body_at(KEEL_STATIC, keel_box(1, 1, 1), -3, 2);
        sensor.sensor = 1;
        add(&shoot, sensor);

        assert_false(draw_after(&shoot, 2, false)->debug.pairs);
        assert_false(is_red(studio_pixel(shoot.studio, -3, 2, 0)) || is_marked(&shoot, DEBUG_AWAKE, 1, 1, front));
        draw_after(&shoot, 2, true);
        assert_true(is_marked(&shoot, DEBUG_AWAKE, 1, 1, front) && !is_marked(&shoot, DEBUG_AWAKE, 1, 0.5f, front));
        assert_true(is_marked(&shoot, DEBUG_STATIC, -2, -2, front));
        assert_true(is_marked(&shoot, DEBUG_KINEMATIC, 4, 2.5f, front));
        assert_true(is_marked(&shoot, DEBUG_SENSOR, -3, 2.5f, front));
        assert_true(is_marked(&shoot, DEBUG_CONTACT, 0, -1, front) && is_marked(&shoot, DEBUG_CONTACT, 2, -1, front));
        assert_true(is_marked(&shoot, DEBUG_CONTACT, 0, -0.82f, front) &&
                    !is_marked(&shoot, DEBUG_CONTACT, 0, -1.25f, front));
        assert_false(is_marked(&shoot, DEBUG_CONTACT, 1, -1, front));
        draw_after(&shoot, 90, true);
        assert_true(is_marked(&shoot, DEBUG_ASLEEP, 1, 1, front));
        assert_int_equal(world_reads_per_tick(shoot.world), 1);
        shoot_end(&shoot);
    }
}

static void a_pendulum_hangs_from_something_until_its_joint_goes(void **state) {
    for (keel_joint_type type = KEEL_DISTANCE; type <= KEEL_HINGE; type++) {
        Shoot shoot = shoot_start(state, 3);
        shoot.studio->camera.distance = 4;
        keel_joint_def def = KEEL_JOINT_DEFAULTS;
        def.type = type;
        def.body_b = add(&shoot, body_at(KEEL_DYNAMIC, keel_sphere(0.2f), 1, -1));
        def.anchor = (keel_vec3){1, 1, 0};
        def.anchor_b = (keel_vec3){1, -1, 0};
        keel_joint joint = keel_joint_add(shoot.world, &def);
        assert_ok(joint.id);
        draw_after(&shoot, 2, false);
        assert_true(studio_brightness(shoot.studio, 1, 0, 0) < studio_brightness(shoot.studio, 1.2f, 0, 0) - 150);
        draw_after(&shoot, 1, true);
        assert_true(is_marked(&shoot, DEBUG_JOINT, 1, 1, 0));
        assert_false(is_marked(&shoot, DEBUG_CONTACT, 1, -1, 0));
        assert_ok(keel_joint_remove(shoot.world, joint));
        assert_int_equal(draw_after(&shoot, 1, false)->link_count, 0);
        assert_near(studio_brightness(shoot.studio, 1, 0, 0), studio_brightness(shoot.studio, 1.2f, 0, 0), 6);
        shoot_end(&shoot);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lopsided_compound_is_drawn_where_it_was_put),
        cmocka_unit_test(a_restored_save_shows_its_own_geometry),
        cmocka_unit_test(the_debug_view_shows_states_and_contacts),
        cmocka_unit_test(a_pendulum_hangs_from_something_until_its_joint_goes),
    };
    return cmocka_run_group_tests(tests, studio_open, studio_close);
}
