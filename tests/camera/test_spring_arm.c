// Camera collision: closed forms, and random scenes checked against plain distance formulas.
#include "base/memory.h"
#include "camera/obstacles.h"
#include "camera/spring_arm.h"
#include "render/view.h"
#include "tests/render/fake_snapshot.h"
#include "tests/support/testing.h"

static const double PROBE_RADIUS = 0.11 * 1.8, CHEST = 1.35, ARM = 5.4, PITCH = 0.26;
static const float FRAME = 1.f / 60;

static float cube_corners[8][3] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                   {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static uint32_t cube_faces[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                  2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
static const Surface CUBE_SURFACE = {8, 36, cube_corners, cube_faces};

// The player stands at the origin and faces +z.
typedef struct Fixture {
    FakeSnapshot scene;
    SpringArm spring_arm;
    Camera camera;
    bool shows_player;
} Fixture;

static int open_fixture(void **state) {
    static const Model model = {0};
    Fixture *fixture = *state = NEW(Fixture, 1);
    fake_snapshot_init(&fixture->scene);
    fake_add_floor(&fixture->scene);
    fake_add_player(&fixture->scene, &model, (keel_vec3){0});
    fixture->camera = camera_start(&fixture->scene.snapshot);
    return 0;
}

static int close_fixture(void **state) {
    spring_arm_free(&((Fixture *)*state)->spring_arm);
    free(*state);
    return 0;
}

static keel_vec3 step_camera(Fixture *fixture, const Controls *controls, float seconds) {
    InterpolatedSnapshot interpolated = interpolated_at(&fixture->scene.snapshot);
    fixture->camera = camera_step(fixture->camera, &interpolated, controls, seconds);
    assert_ok(spring_arm_step(&fixture->spring_arm, &fixture->camera, &interpolated, seconds));
    fixture->shows_player = snapshot_player(interpolated.current)->model != NULL;
    return camera_eye(&fixture->camera);
}

static SnapshotShape block(float x, float y, float z) {
    return (SnapshotShape){.kind = DRAW_BOX, .body_type = KEEL_STATIC, .half_size = {x, y, z}};
}

static SnapshotShape triangle_cube(SnapshotShapeKind kind) {
    SnapshotShape shape = block(1, 1, 1);
    shape.kind = kind;
    shape.surface = &CUBE_SURFACE;
    return shape;
}

static void stops_a_probe_radius_short_of_every_kind_of_shape(void **state) {
    Fixture *fixture = *state;
    const SnapshotShape shapes[] = {
        block(1, 1, 1),
        triangle_cube(DRAW_HULL),
        triangle_cube(DRAW_MESH),
        {.kind = DRAW_SPHERE, .body_type = KEEL_KINEMATIC, .radius = 1},
        {.kind = DRAW_CAPSULE, .body_type = KEEL_STATIC, .half_size = {0, 3, 0}, .radius = 1},
        {.kind = DRAW_CYLINDER, .body_type = KEEL_STATIC, .half_size = {1, 3, 1}},
        // Turned, so that the corner of its box would be in the way.
        {.kind = DRAW_CYLINDER,
         .body_type = KEEL_STATIC,
         .half_size = {1, 3, 1},
         .has_offset = true,
         .offset = {{0}, 0, {0, 0.38268343f, 0, 0.92387953f}}},
        {.kind = DRAW_SPHERE,
         .body_type = KEEL_STATIC,
         .radius = 0.5f,
         .has_offset = true,
         .offset = {{0, 0, 0.5f}, 0, {0, 0, 0, 1}}}};
    fake_add_shape(&fixture->scene, shapes[0], (keel_vec3){0, (float)CHEST, -4});
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        fixture->scene.shapes[1] = shapes[i];
        fixture->scene.shapes[1].body = 1;
        fixture->camera = camera_start(&fixture->scene.snapshot);
        fixture->camera.pitch = 0;
        assert_near(step_camera(fixture, NULL, FRAME).z, -3 + PROBE_RADIUS, 1e-3);
    }
}

static void passes_through_sensors_water_and_dynamic_bodies(void **state) {
    Fixture *fixture = *state;
    for (SnapshotRole role = ROLE_SOLID; role <= ROLE_CHARACTER; role++) {
        SnapshotShape wall = block(9, 9, 0.5f);
        wall.role = role;
        wall.body_type = role == ROLE_SOLID ? KEEL_DYNAMIC : KEEL_STATIC;
        fake_add_shape(&fixture->scene, wall, (keel_vec3){0, 0, -2});
    }
    assert_near(step_camera(fixture, NULL, FRAME).z, -ARM * cos(PITCH), 1e-4);
}

static void comes_in_at_once_and_eases_out_alike_at_any_frame_rate(void **state) {
    Fixture *fixture = *state;
    Pose *wall = fake_add_shape(&fixture->scene, block(9, 9, 0.5f), (keel_vec3){0, 0, -50});
    for (int frames = 3; frames < 400; frames *= 5) {
        step_camera(fixture, NULL, 9);
        wall->position[2] = -2.5f;
        assert_near(step_camera(fixture, NULL, FRAME).z, -2 + PROBE_RADIUS, 1e-3);
        wall->position[2] = -50;
        for (int i = 0; i < frames; i++) {
            step_camera(fixture, NULL, 0.75f / (float)frames);
        }
        assert_near(fixture->camera.arm.length, ARM - (ARM - (2 - PROBE_RADIUS) / cos(PITCH)) * exp(-3.5 * 0.5), 1e-3);
    }
}

static void hides_a_player_whose_back_is_to_the_wall(void **state) {
    Fixture *fixture = *state;
    fake_add_shape(&fixture->scene, block(9, 9, 0.5f), (keel_vec3){0, 0, -0.81f});
    assert_near(step_camera(fixture, NULL, FRAME).z, -0.31 + PROBE_RADIUS, 1e-3);
    assert_false(fixture->shows_player);
    assert_non_null(fixture->scene.character.model);
    fixture->scene.character.state.position.z = 1;
    step_camera(fixture, NULL, 2);
    assert_true(fixture->shows_player);
}

static void lowers_its_pitch_smoothly_to_enter_a_low_tunnel(void **state) {
    Fixture *fixture = *state;
    fake_add_shape(&fixture->scene, block(2, 1, 10), (keel_vec3){0, 2.3f, 12}); // its roof is 1.3 m up, from z = 2
    fixture->scene.character.state.height = 1.15f;
    keel_vec3 eye = step_camera(fixture, NULL, FRAME);
    for (int frame = 0; frame < 600; frame++) {
        fixture->scene.character.state.position.z += 1.5f * FRAME;
        keel_vec3 next = step_camera(fixture, NULL, FRAME);
        assert_between(glms_vec3_distance(vec3_from_keel(eye), vec3_from_keel(next)), 0, 0.15);
        eye = next;
    }
    assert_between(eye.y, 0.8, 1.3 - PROBE_RADIUS + 1e-3);
    assert_near(fixture->camera.arm.length, ARM, 0.02);
}

static void slides_in_along_the_floor_when_it_looks_up(void **state) {
    Fixture *fixture = *state;
    fixture->camera.pitch = -0.8f;
    keel_vec3 eye = step_camera(fixture, NULL, FRAME);
    assert_near(eye.y, PROBE_RADIUS, 1e-3);
    assert_near(eye.z, -(CHEST - PROBE_RADIUS) / tan(0.8), 1e-3);
}

// A rippled sheet of 80,000 triangles, whose ridges rise at a known slope.
static void finds_the_few_triangles_of_a_large_mesh_that_matter(void **state) {
    enum { SIDE = 201 };
    Fixture *fixture = *state;
    static float points[SIDE * SIDE][3];
    static uint32_t indices[6 * SIDE * SIDE];
    Surface sheet = {SIDE * SIDE, 0, points, indices};
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t row = i / SIDE, column = i % SIDE, quad[] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
        vec3_store(points[i], (vec3s){{(float)column - 100, column % 2 ? -1 : 0.01f * (float)row, (float)row - 100}});
        for (int corner = 0; corner < 6 && row < SIDE - 1 && column < SIDE - 1; corner++) {
            indices[sheet.index_count++] = i + quad[corner];
        }
    }
    SnapshotShape shape = block(100, 2, 100);
    shape.surface = &sheet;
    fake_add_shape(&fixture->scene, shape, (keel_vec3){0, 10, 0});
    InterpolatedSnapshot interpolated = interpolated_at(&fixture->scene.snapshot);
    Obstacles obstacles = {0};
    assert_ok(obstacles_gather(&obstacles, &interpolated, glms_vec3_zero(), 200));
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        vec3s above = {{2 * roundf(random_between(&seed, -50, 50)), 20, random_between(&seed, -99, 99)}};
        double ridge = 10 + 0.01 * (above.z + 100);
        assert_near(obstacles_cast(&obstacles, (SphereCast){above, {{0, -1, 0}}, 30, 0.2f}), 20 - ridge - 0.2, 1e-3);
        assert_near(obstacles_distance(&obstacles, (vec3s){{above.x, (float)ridge + 0.3f, above.z}}, 1), 0.3, 1e-3);
    }
    obstacles_free(&obstacles);
}

// Every shape in these scenes is a rounded box, whether or not the camera sees it as triangles.
static double least_distance(const FakeSnapshot *scene, vec3s point) {
    double least = INFINITY;
    for (uint32_t i = 0; i < scene->snapshot.shape_count; i++) {
        mat3s axes = glms_quat_mat3(quat_load(scene->poses[i].rotation));
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            double along = glms_vec3_dot(axes.col[axis], glms_vec3_sub(point, vec3_load(scene->poses[i].position)));
            double outside = fmax(fabs(along) - scene->shapes[i].half_size[axis], 0);
            squared += outside * outside;
        }
        least = fmin(least, sqrt(squared) - scene->shapes[i].radius);
    }
    return least;
}

static vec3s random_vector(uint64_t *seed, float size) {
    float x = random_between(seed, -size, size), y = random_between(seed, -size, size);
    return (vec3s){{x, y, random_between(seed, -size, size)}};
}

static void scatter(FakeSnapshot *scene, uint64_t *seed) {
    scene->snapshot.shape_count = scene->snapshot.pose_count = 1;
    for (int i = 0; i < 40; i++) {
        vec3s half = glms_vec3_abs(random_vector(seed, 2)), at = random_vector(seed, 7), axis = random_vector(seed, 1);
        SnapshotShape shape = i % 3 ? block(half.x + 0.01f, half.y + 0.01f, half.z + 0.01f) : triangle_cube(DRAW_MESH);
        shape.radius = i % 3 == 1 ? 0.2f : 0;
        Pose *pose = fake_add_shape(scene, shape, (keel_vec3){at.x, fabsf(at.y), at.z});
        glm_vec4_ucopy(glms_quatv(random_between(seed, 0, 6), axis).raw, pose->rotation);
    }
}

static void check_near_plane_and_arm(const Fixture *fixture, uint64_t *seed) {
    CanvasSize size = {(int)random_between(seed, 300, 3500), 900, 1};
    FrameUniforms frame = view_make(&fixture->camera, size, 0).uniforms;
    vec3s eye = glms_vec3(frame.eye);
    float to_corner =
        frame.near * glms_vec4_norm(glms_vec4_add(frame.ray_ahead, glms_vec4_add(frame.ray_right, frame.ray_up)));
    assert_between(least_distance(&fixture->scene, eye), to_corner - 1e-3, INFINITY);
    for (int i = 0; i < 8; i++) {
        vec3s on_arm = glms_vec3_lerp(vec3_from_keel(fixture->camera.focus), eye, (float)i / 8);
        assert_between(least_distance(&fixture->scene, on_arm), 0.05, INFINITY);
    }
}

static void in_random_clutter_nothing_cuts_the_near_plane_or_hides_the_focus(void **state) {
    Fixture *fixture = *state;
    keel_character_state *player = &fixture->scene.character.state;
    uint64_t seed = 2;
    int retracted = 0, frames = 0;
    for (int trial = 0; trial < 30; trial++) {
        scatter(&fixture->scene, &seed);
        bool is_placed = false;
        for (int frame = 0; frame < 400; frame++) {
            vec3s feet = is_placed ? glms_vec3_add(vec3_from_keel(player->position), random_vector(&seed, 0.1f))
                                   : random_vector(&seed, 5);
            if (feet.y < 0 ||
                least_distance(&fixture->scene, (vec3s){{feet.x, feet.y + (float)CHEST, feet.z}}) < 0.15) {
                continue;
            }
            player->position = keel_vec3_load(feet.raw);
            player->teleports += !is_placed;
            is_placed = true;
            vec3s mouse = random_vector(&seed, 60);
            step_camera(fixture, &(Controls){.drag = {mouse.x, mouse.y}, .zoom = mouse.z / 60 - 0.3f},
                        random_between(&seed, 0.002f, 0.1f));
            check_near_plane_and_arm(fixture, &seed);
            retracted += fixture->camera.arm.is_retracted;
            frames++;
        }
    }
    assert_between(retracted, 5000, frames);
}

#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, open_fixture, close_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(stops_a_probe_radius_short_of_every_kind_of_shape),
        FIXTURE_TEST(passes_through_sensors_water_and_dynamic_bodies),
        FIXTURE_TEST(comes_in_at_once_and_eases_out_alike_at_any_frame_rate),
        FIXTURE_TEST(hides_a_player_whose_back_is_to_the_wall),
        FIXTURE_TEST(lowers_its_pitch_smoothly_to_enter_a_low_tunnel),
        FIXTURE_TEST(slides_in_along_the_floor_when_it_looks_up),
        FIXTURE_TEST(finds_the_few_triangles_of_a_large_mesh_that_matter),
        FIXTURE_TEST(in_random_clutter_nothing_cuts_the_near_plane_or_hides_the_focus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
