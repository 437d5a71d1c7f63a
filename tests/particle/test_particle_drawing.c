// The pixels that particles give, from snapshots made by hand.
#include "render/view.h"
#include "tests/render/render_fixture.h"

enum { MOST = 4 };

static SnapshotEmitter emitters[MOST];
static Particle particles[MOST];

// A glowing disc a metre wide, half way through its life, with an emitter of its own.
static keel_emitter_def *add_particle(RenderFixture *fixture, keel_vec3 at, uint32_t color) {
    SnapshotParticles *all = &fixture->scene.snapshot.particles;
    uint32_t index = all->count;
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    def.shape = KEEL_PARTICLE_DISC, def.glow = def.sizes[0] = 1, def.color_count = 1, def.colors[0] = color;
    emitters[index] = (SnapshotEmitter){def, index, 1, NULL};
    particles[index] = (Particle){{at.x, at.y, at.z}, 0.5F, .traits = index + 1};
    *all = (SnapshotParticles){index + 1, index + 1, emitters, particles};
    return &emitters[index].def;
}

static RenderFixture *before_a_dark_wall(void **state) {
    RenderFixture *fixture = fixture_reset(state);
    fake_add_shape(&fixture->scene, cube(30, 0x080808ff), (keel_vec3){0, 0, -20});
    return fixture;
}

static void the_nearest_is_on_top_and_solids_hide_them(void **state) {
    for (int order = -1; order <= 1; order += 2) {
        RenderFixture *fixture = before_a_dark_wall(state);
        add_particle(fixture, (keel_vec3){0, 0, (float)order}, RED);
        add_particle(fixture, (keel_vec3){0, 0, (float)-order}, GREEN);
        add_particle(fixture, (keel_vec3){3, 0, -2}, RED);
        fake_add_shape(&fixture->scene, cube(2, GREEN), (keel_vec3){2.5F, 0, 0});
        fixture_draw_scene(fixture);
        assert_true((order > 0 ? is_red : is_green)(fixture_pixel(fixture, 0, 0, 0)));
        assert_true(is_green(fixture_pixel(fixture, 3, 0, -2)));
        assert_between(fixture_brightness(fixture, 0, 0.6F, 1), 0, 150);
    }
}

static void an_additive_one_hides_nothing_and_a_clear_one_lets_half_through(void **state) {
    RenderFixture *fixture = before_a_dark_wall(state);
    add_particle(fixture, (keel_vec3){0, 0, 0}, RED);
    fixture_draw_scene(fixture);
    int red = fixture_pixel(fixture, 0, 0, 0)[0];
    keel_emitter_def *front = add_particle(fixture, (keel_vec3){0, 0, 1}, GREEN);
    fixture_draw_scene(fixture);
    int covered = fixture_pixel(fixture, 0, 0, 0)[0];
    front->colors[0] = 0x00ff0080;
    fixture_draw_scene(fixture);
    assert_near(fixture_pixel(fixture, 0, 0, 0)[0], (red + covered) / 2.0, 3);
    front->additive = 1;
    fixture_draw_scene(fixture);
    assert_between(fixture_pixel(fixture, 0, 0, 0)[0], red, 255);
    assert_between(fixture_pixel(fixture, 0, 0, 0)[1], 90, 255);
}

static void a_streak_trails_its_particle_which_moves_between_ticks(void **state) {
    RenderFixture *fixture = before_a_dark_wall(state);
    keel_emitter_def *def = add_particle(fixture, (keel_vec3){2, 0, 0}, RED);
    def->sizes[0] = 0.4F, def->stretch = 0.25F;
    particles[0].velocity[0] = particles[0].velocity[1] = 8;
    fixture_draw_scene(fixture);
    assert_true(is_red(fixture_pixel(fixture, 0.5F, -1.5F, 0)));
    assert_false(is_red(fixture_pixel(fixture, 2.5F, 0.5F, 0)) || is_red(fixture_pixel(fixture, 0.5F, 0, 0)));

    def->stretch = 0;
    Snapshot previous = fixture->scene.snapshot;
    previous.particles.particles = &(Particle){{-2, 0, 0}, 0.6F, .traits = particles[0].traits};
    fixture_draw(fixture, (InterpolatedSnapshot){&previous, &fixture->scene.snapshot, 0.25F}, NULL);
    assert_true(is_red(fixture_pixel(fixture, -1, 0, 0)) && !is_red(fixture_pixel(fixture, 2, 0, 0)));
}

static void a_picture_is_upright_and_plays_its_frames(void **state) {
    // Two frames side by side. The first is red above green, and the second green above red.
    uint8_t rgba[32][64][4] = {0};
    for (int y = 0; y < 32; y++) {
        for (int x = 0; x < 64; x++) {
            rgba[y][x][(y < 16) != (x < 32)] = rgba[y][x][3] = 255;
        }
    }
    RenderFixture *fixture = before_a_dark_wall(state);
    keel_emitter_def *def = add_particle(fixture, (keel_vec3){0, 0, 0}, 0xffffffff);
    def->sizes[0] = 2, def->frames[0] = 2;
    emitters[0].picture = &(ParticlePicture){.pixels = {&rgba[0][0][0], 64, 32}, .key = 1};
    for (int frame = 0; frame < 2; frame++) {
        particles[0].life = frame ? 0.3F : 0.7F;
        fixture_draw_scene(fixture);
        assert_true(is_red(fixture_pixel(fixture, 0, frame ? -0.5F : 0.5F, 0)));
        assert_true(is_green(fixture_pixel(fixture, 0, frame ? 0.5F : -0.5F, 0)));
    }
}

static void smoke_is_darker_in_a_shadow(void **state) {
    RenderFixture *fixture = before_a_dark_wall(state);
    fixture->scene.snapshot.shape_count = 0;
    add_particle(fixture, (keel_vec3){0, 0, 0}, 0xa0a0a0ff)->glow = 0;
    fixture_draw_scene(fixture);
    int sunlit = fixture_brightness(fixture, 0, 0, 0);
    vec3s sun = glms_vec3_scale(view_sun_direction(), 5);
    fake_add_shape(&fixture->scene, cube(3, GREEN), (keel_vec3){sun.x, sun.y, sun.z});
    fixture_draw_scene(fixture);
    assert_between(fixture_brightness(fixture, 0, 0, 0), 60, 0.85 * sunlit);
}

static void a_chip_is_a_solid_that_lies_flat_once_it_has_settled(void **state) {
    RenderFixture *fixture = before_a_dark_wall(state);
    keel_emitter_def *def = add_particle(fixture, (keel_vec3){0, 0, 0}, RED);
    def->shape = KEEL_PARTICLE_CHIP, def->sizes[0] = 2, def->tilt = 3, def->spin = 20;
    for (uint32_t settled = 0; settled <= FULLY_SETTLED; settled += FULLY_SETTLED) {
        int upright = 0;
        for (uint32_t traits = 1; traits <= 6; traits++) {
            particles[0].traits = traits | settled << SETTLED_SHIFT;
            fixture_draw_scene(fixture);
            assert_true(is_red(fixture_pixel(fixture, 0, 0.25F, 0)));
            upright += is_red(fixture_pixel(fixture, 0, -0.15F, 0));
        }
        assert_in_range(upright, settled ? 0 : 3, settled ? 0 : 6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_is_on_top_and_solids_hide_them),
        cmocka_unit_test(an_additive_one_hides_nothing_and_a_clear_one_lets_half_through),
        cmocka_unit_test(a_streak_trails_its_particle_which_moves_between_ticks),
        cmocka_unit_test(a_picture_is_upright_and_plays_its_frames),
        cmocka_unit_test(smoke_is_darker_in_a_shadow),
        cmocka_unit_test(a_chip_is_a_solid_that_lies_flat_once_it_has_settled),
    };
    return cmocka_run_group_tests(tests, fixture_open, fixture_close);
}
