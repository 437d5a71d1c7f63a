// Queries against closed-form answers, their filters, and their errors.
#include "tests/world/query_scene.h"

#include <math.h>

static const double exact = 1e-4; // m

static int make_world(void **state) {
    *state = new_world(3);
    return 0;
}

static int end_world(void **state) {
    keel_world_destroy(*state);
    return 0;
}

static void a_ray_hits_the_nearest_body_within_its_length(void **state) {
    assert_int_equal(first_hit_now(*state, ray_query(AT(0, 0, 0), AT(20, 0, 0))).body.id, 0);
    add_body(*state, KEEL_STATIC, keel_box(2, 2, 2), AT(10, 0, 0));
    keel_body ball = add_body(*state, KEEL_DYNAMIC, keel_sphere(1), AT(5, 0, 0));
    keel_hit hit = first_hit_now(*state, ray_query(AT(0, 0.6F, 0), AT(20, 0, 0)));
    assert_int_equal(hit.body.id, ball.id);
    assert_near(hit.fraction * 20, 4.2, exact);
    assert_vector(hit.point, 4.2, 0.6, 0, exact);
    assert_vector(hit.normal, -0.8, 0.6, 0, 1e-4);
    assert_false(hit.started_inside);
    assert_int_equal(first_hit_now(*state, ray_query(AT(0, 0, 0), AT(3.9999F, 0, 0))).body.id, 0);
    assert_near(first_hit_now(*state, ray_query(AT(0, 0, 0), AT(4, 0, 0))).fraction, 1, 1e-6);
}

static void rays_of_a_kilometre_stay_exact(void **state) {
    const keel_vec3 centre = {1.3F, -0.7F, 2.1F};
    keel_body pebble = add_body(*state, KEEL_STATIC, keel_sphere(0.05F), centre);
    uint64_t seed = 1;
    for (int i = 0; i < 50; i++) {
        keel_vec3 from = {random_between(&seed, 500, 570), random_between(&seed, -570, -500), 570};
        keel_vec3 by = {(1.32F - from.x) * 1.01F, (-0.68F - from.y) * 1.01F, (2.1F - from.z) * 1.01F};
        double o[3] = {(double)from.x - centre.x, (double)from.y - centre.y, (double)from.z - centre.z};
        double length = sqrt((double)by.x * by.x + (double)by.y * by.y + (double)by.z * by.z);
        double along = -(o[0] * by.x + o[1] * by.y + o[2] * by.z) / length;
        double t = (along - sqrt(0.0025 - (o[0] * o[0] + o[1] * o[1] + o[2] * o[2] - along * along))) / length;
        keel_hit hit = first_hit_now(*state, ray_query(from, by));
        assert_int_equal(hit.body.id, pebble.id);
        assert_near(hit.fraction * length, t * length, exact);
        assert_vector(hit.point, from.x + t * by.x, from.y + t * by.y, from.z + t * by.z, exact);
    }
}

static void grazing_rays_hit_or_miss_by_a_tenth_of_a_millimetre(void **state) {
    add_body(*state, KEEL_STATIC, keel_sphere(1), AT(0, 5, 0));
    assert_int_equal(first_hit_now(*state, ray_query(AT(-10, 6.0001F, 0), AT(20, 0, 0))).body.id, 0);
    double height = (double)5.9999F - 5;
    assert_near(first_hit_now(*state, ray_query(AT(-10, 5.9999F, 0), AT(20, 0, 0))).point.x, -sqrt(1 - height * height),
                exact);

    add_body(*state, KEEL_STATIC, keel_box(200, 1, 200), AT(0, -0.5F, 0));
    assert_int_equal(first_hit_now(*state, ray_query(AT(-500, 1e-4F, 0), AT(1000, 0, 0))).body.id, 0);
    keel_hit hit = first_hit_now(*state, ray_query(AT(-50, 0.125F, 0), AT(100, -0.25F, 0)));
    assert_vector(hit.point, 0, 0, 0, exact);
    assert_vector(hit.normal, 0, 1, 0, 1e-6);
}

static void a_start_inside_hits_at_once_and_a_start_on_a_surface_may_leave(void **state) {
    keel_body box = add_body(*state, KEEL_STATIC, keel_box(2, 2, 2), AT(0, 0, 0));
    const keel_query_def inside[] = {ray_query(AT(0, 0.8F, 0), AT(5, 0, 0)), ray_query(AT(0, 0.8F, 0), AT(0, 0, 0)),
                                     cast_query(keel_sphere(0.5F), AT(0, 1.3F, 0), AT(0, 5, 0))};
    for (int i = 0; i < 3; i++) {
        keel_hit hit = first_hit_now(*state, inside[i]);
        assert_true(hit.body.id == box.id && hit.started_inside && hit.fraction == 0);
        assert_vector(hit.point, 0, 1, 0, exact);
        assert_vector(hit.normal, 0, 1, 0, 1e-6);
    }
    assert_int_equal(first_hit_now(*state, ray_query(AT(0, 1, 0), AT(1, 1, 0))).body.id, 0);
    assert_int_equal(first_hit_now(*state, cast_query(keel_box(1, 1, 1), AT(0, 1.5F, 0), AT(3, 0, 0))).body.id, 0);
    keel_hit hit = first_hit_now(*state, ray_query(AT(0, 1, 0), AT(1, -1, 0)));
    assert_true(hit.body.id == box.id && !hit.started_inside && hit.fraction == 0);
}

static void rotated_shapes_land_on_their_lowest_points(void **state) {
    add_body(*state, KEEL_STATIC, keel_box(20, 1, 20), AT(0, -0.5F, 0));
    const struct {
        keel_shape shape;
        double x, depth;
    } cases[] = {{keel_sphere(0.5F), 0, 0.5},
                 {keel_box(1, 1, 1), 0, M_SQRT1_2},
                 {keel_capsule(0.5F, 3), M_SQRT1_2, M_SQRT1_2 + 0.5}};
    for (int i = 0; i < 3; i++) {
        keel_query_def def = cast_query(cases[i].shape, AT(0, 5, 2), AT(0, -10, 0));
        def.rotation = (keel_quat){0, 0, (float)sin(M_PI / 8), (float)cos(M_PI / 8)};
        keel_hit hit = first_hit_now(*state, def);
        assert_near(hit.fraction * 10, 5 - cases[i].depth, exact);
        assert_vector(hit.point, cases[i].x, 0, 2, exact);
        assert_vector(hit.normal, 0, 1, 0, 1e-5);
    }
}

static void a_capsule_touches_the_edge_that_it_hangs_over(void **state) {
    add_body(*state, KEEL_STATIC, keel_box(2, 2, 2), AT(0, -1, 0));
    keel_query_def def = cast_query(keel_capsule(0.5F, 3), AT(1, 5, 0), AT(0, -10, 0));
    const double tilt = 0.04, half_turn = (M_PI_2 - tilt) / 2;
    def.rotation = (keel_quat){0, 0, (float)sin(half_turn), (float)cos(half_turn)};
    keel_hit hit = first_hit_now(*state, def);
    assert_near(hit.fraction * 10, 5 - 0.5 / cos(tilt), exact);
    assert_vector(hit.point, 1, 0, 0, exact);

    hit = first_hit_now(*state, cast_query(keel_capsule(0.5F, 3), AT(1.01F, 5, 0), AT(0, -10, 0)));
    assert_vector(hit.point, 1, 0, 0, exact);
}

static void a_tie_goes_to_the_first_body_whichever_tree_holds_it(void **state) {
    for (int i = 0; i < 2; i++) {
        keel_vec3 place = {0, 0, 10 * (float)i};
        keel_body first = add_body(*state, i ? KEEL_STATIC : KEEL_KINEMATIC, keel_box(1, 1, 1), place);
        for (int twin = 0; twin < 20; twin++) {
            add_body(*state, twin % 2 ? KEEL_STATIC : KEEL_KINEMATIC, keel_box(1, 1, 1), place);
        }
        assert_int_equal(first_hit_now(*state, ray_query(AT(-5, 0, place.z), AT(10, 0, 0))).body.id, first.id);
    }
}

static void filters_choose_what_is_seen(void **state) {
    keel_character_def character = KEEL_CHARACTER_DEFAULTS;
    character.position = AT(1, -1, 0);
    assert_ok(keel_character_add(*state, &character).id);
    keel_body bodies[3];
    for (uint32_t i = 0; i < 3; i++) {
        keel_body_def def = KEEL_BODY_DEFAULTS;
        def.shape = keel_sphere(0.5F);
        def.position.x = 3 + 2 * (float)i;
        def.sensor = i == 0;
        def.layers = 1U << i;
        bodies[i] = keel_body_add(*state, &def);
    }
    const keel_query_def kinds[] = {ray_query(AT(0, 0, 0), AT(10, 0, 0)), overlap_query(keel_sphere(20), AT(0, 0, 0))};
    for (int i = 0; i < 2; i++) {
        keel_query_def def = kinds[i];
        assert_int_equal(first_hit_now(*state, def).body.id, bodies[1].id);
        def.ignore = bodies[1];
        assert_int_equal(first_hit_now(*state, def).body.id, bodies[2].id);
        def.sensors = 1;
        assert_int_equal(first_hit_now(*state, def).body.id, bodies[0].id);
        def.layers = 4;
        assert_int_equal(first_hit_now(*state, def).body.id, bodies[2].id);
        def.layers = 0;
        assert_int_equal(first_hit_now(*state, def).body.id, 0);
    }
}

static keel_character add_bare_character(keel_world *world, float x) {
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.model = NULL;
    def.position = AT(x, -1, 0);
    keel_character character = keel_character_add(world, &def);
    assert_ok(character.id);
    return character;
}

static void characters_are_seen_when_asked_for(void **state) {
    keel_character shooter = add_bare_character(*state, 0), target = add_bare_character(*state, 4);
    keel_body wall = add_body(*state, KEEL_STATIC, keel_box(2, 2, 2), AT(9, 0, 0));
    keel_query_def shot = ray_query(AT(0, 0, 0), AT(10, 0, 0));
    shot.characters = 1;
    assert_int_equal(first_hit_now(*state, shot).character.id, shooter.id);
    shot.ignore_character = shooter;
    keel_ticket ticket = ask(*state, shot);
    assert_ok(keel_world_step(*state));
    keel_hit hit = first_hit(*state, ticket), hits[4] = {KEEL_HIT};
    assert_true(hit.character.id == target.id && !hit.body.id);
    assert_vector(hit.point, 3.7, 0, 0, exact);
    assert_vector(hit.normal, -1, 0, 0, exact);

    keel_query_def blast = overlap_query(keel_sphere(20), AT(0, 0, 0));
    blast.characters = 1;
    uint32_t count;
    assert_ok(keel_query_now(*state, &blast, hits, 4, &count));
    assert_int_equal(count, 3);
    assert_true(hits[0].character.id == shooter.id && hits[1].character.id == target.id && hits[2].body.id == wall.id);

    keel_controller ghost = KEEL_CONTROLLER_DEFAULTS;
    ghost.no_clip = 1;
    assert_ok(keel_character_set_controller(*state, target, &ghost));
    assert_int_equal(first_hit_now(*state, shot).body.id, wall.id);
    assert_ok(keel_character_remove(*state, shooter));
    assert_false(keel_query_now(*state, &shot, &hit, 1, NULL));
    assert_contains(keel_last_error(), "ignore_character");
}

static void assert_refused(keel_world *world, keel_query_def def, const char *message) {
    assert_int_equal(keel_query_ask(world, &def).id, 0);
    assert_contains(keel_last_error(), message);
    assert_false(keel_query_now(world, &def, NULL, 0, NULL));
    assert_contains(keel_last_error(), message);
}

static void bad_definitions_are_refused(void **state) {
    const keel_vec3 zero = {0};
    assert_refused(*state, ray_query(AT(NAN, 0, 0), zero), "query: origin: must be from");
    assert_refused(*state, ray_query(zero, AT(0, INFINITY, 0)), "translation: must be from");
    assert_refused(*state, cast_query((keel_shape){0}, zero, zero), "shape: a cast or an overlap takes");
    assert_refused(*state, overlap_query(keel_sphere(-1), zero), "a sphere's radius");
    assert_refused(*state, (keel_query_def){0}, "keel_query_def.size is 0");
    keel_query_def def = cast_query(keel_sphere(1), zero, AT(1, 0, 0));
    def.kind = KEEL_RAY;
    assert_refused(*state, def, "a ray has none");
    def.kind = KEEL_OVERLAP;
    assert_refused(*state, def, "an overlap does not move");
    def.kind = (keel_query_kind)7;
    assert_refused(*state, def, "kind: must be");
    def.kind = KEEL_CAST;
    def.ignore = add_body(*state, KEEL_STATIC, keel_sphere(1), zero);
    assert_ok(keel_body_remove(*state, def.ignore));
    assert_refused(*state, def, "ignore: body");
    def.rotation.w = 0;
    assert_refused(*state, def, "rotation");
    assert_int_equal(keel_query_ask(*state, NULL).id, 0);
    assert_contains(keel_last_error(), "NULL");
}

static void hits_are_written_at_the_callers_size(void **state) {
    keel_body bodies[3];
    for (int i = 0; i < 3; i++) {
        bodies[i] = add_body(*state, KEEL_STATIC, keel_sphere(1), AT((float)i, 0, 0));
    }
    struct {
        uint32_t size, piece;
        keel_body body;
    } older[3] = {{.size = sizeof *older}};
    keel_query_def def = overlap_query(keel_sphere(5), AT(0, 0, 0));
    uint32_t count = 0;
    assert_ok(keel_query_now(*state, &def, (keel_hit *)older, 2, &count));
    assert_int_equal(count, 3);
    assert_true(older[0].body.id == bodies[0].id && older[1].body.id == bodies[1].id && older[2].size == 0);
    assert_false(keel_query_now(*state, &def, &(keel_hit){0}, 1, NULL));
    assert_contains(keel_last_error(), "keel_hit.size is 0");
    assert_false(keel_query_now(*state, &def, NULL, 1, NULL));
    assert_contains(keel_last_error(), "keel_hit is NULL");
}

#define WORLD_TEST(test) cmocka_unit_test_setup_teardown(test, make_world, end_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_ray_hits_the_nearest_body_within_its_length),
        WORLD_TEST(rays_of_a_kilometre_stay_exact),
        WORLD_TEST(grazing_rays_hit_or_miss_by_a_tenth_of_a_millimetre),
        WORLD_TEST(a_start_inside_hits_at_once_and_a_start_on_a_surface_may_leave),
        WORLD_TEST(rotated_shapes_land_on_their_lowest_points),
        WORLD_TEST(a_capsule_touches_the_edge_that_it_hangs_over),
        WORLD_TEST(a_tie_goes_to_the_first_body_whichever_tree_holds_it),
        WORLD_TEST(filters_choose_what_is_seen),
        WORLD_TEST(characters_are_seen_when_asked_for),
        WORLD_TEST(bad_definitions_are_refused),
        WORLD_TEST(hits_are_written_at_the_callers_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
