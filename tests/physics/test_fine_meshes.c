// Bodies on meshes whose triangles are much smaller than they are, which the mid-phase collides and reduces.
#include "kernels/physics/collision/mesh_cells.h"
#include "tests/physics/inspection.h"
#include "tests/physics/shape_fixture.h"

typedef float Height(float x, float z);

static float level(float x, float z) {
    (void)x, (void)z;
    return 0;
}

static float bumpy(float x, float z) {
    return 0.03F * (x * x + z * z) + 0.08F * sinf(5 * x) * cosf(4 * z) + 0.01F * sinf(37 * x + 23 * z);
}

static float wavy(float x, float z) {
    return 0.3F * sinf(0.7F * x) * cosf(0.4F * z);
}

// Two ridges, 1 m apart, on ground that is near enough for speculative contacts.
static float ridges(float x, float z) {
    (void)z;
    return fabsf(fabsf(x) - 0.5F) < 0.01F ? 0 : -0.012F;
}

static keel_body_def terrain(keel_world *world, Height *height, int columns, int rows, float spacing) {
    float *heights = NEW(float, (size_t)(columns + 1) * (rows + 1));
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            heights[row * (columns + 1) + column] =
                height(spacing * (float)(2 * column - columns) / 2, spacing * (float)(2 * row - rows) / 2);
        }
    }
    keel_shape shape = keel_height_field(world, heights, columns + 1, rows + 1, spacing, spacing);
    free(heights);
    return body_at(shape, KEEL_STATIC, 0, 0, 0);
}

static uint32_t manifold_count(keel_world *world) {
    Inspection copy = inspect(world);
    uint32_t count = 0;
    for (uint32_t slot = 1; slot < copy.pair_end; slot++) {
        count += copy.pairs[slot].point_count > 0;
    }
    inspection_free(&copy);
    return count;
}

static float length_of(keel_vec3 v) {
    return glms_vec3_norm(vec3_from_keel(v));
}

// Each is 1 m tall.
static keel_body_def shape_on_the_floor(keel_world *world, int kind, float x) {
    keel_shape shapes[] = {
        keel_box(1.5F, 1, 0.8F), box_hull(world, (keel_vec3){-1, -0.5F, -0.2F}, (keel_vec3){1, 0.5F, 0.2F}),
        keel_cylinder(0.6F, 1),  keel_cylinder(0.5F, 1),
        keel_capsule(0.5F, 2),   keel_sphere(0.5F)};
    keel_body_def def = body_at(shapes[kind], KEEL_DYNAMIC, x, 0.5F, 0.013F);
    def.rotation = kind < 3 ? axis_angle(0.4F, 0, 1, 0) : axis_angle(GLM_PI_2f, 1, 0, 0);
    return def;
}

static void shapes_slide_and_roll_over_hundreds_of_triangles_on_few_manifolds(void **state) {
    (void)state;
    for (int kind = 0; kind < 6; kind++) {
        keel_world *world = open_world(3);
        add_body(world, terrain(world, level, 100, 30, 0.08F));
        keel_body_def def = shape_on_the_floor(world, kind, -2.5F);
        def.velocity.x = 8, def.friction = kind < 3 ? 0 : 0.6F, def.angular_velocity.z = kind < 3 ? 0 : -16;
        keel_body body = add_body(world, def);
        for (int tick = 0; tick < 36; tick++) {
            run_ticks(world, 1);
            keel_body_state now = state_of(world, body);
            assert_near(now.position.y, 0.5, 1e-3);
            assert_near(now.velocity.x, 8, 0.02);
            assert_near(length_of(now.angular_velocity), -def.angular_velocity.z, 0.05);
            assert_in_range(manifold_count(world), 1, 3);
        }
        keel_world_destroy(world);
    }
}

// The reduced manifold must reach the corners, or a weight there would tip the slab into the floor.
static void a_slab_bears_a_weight_on_any_corner(void **state) {
    (void)state;
    for (int corner = 0; corner < 4; corner++) {
        keel_world *world = open_world(3);
        add_body(world, terrain(world, level, 40, 40, 0.07F));
        keel_body_def def = body_at(keel_box(2, 0.1F, 1), KEEL_DYNAMIC, 0, 0.05F, 0);
        def.rotation = axis_angle(0.3F, 0, 1, 0);
        def.has_centre_of_mass = 1,
        def.centre_of_mass = (keel_vec3){corner & 1 ? 0.9F : -0.9F, 0, corner & 2 ? 0.45F : -0.45F};
        keel_body slab = add_body(world, def);
        for (int tick = 0; tick < 20; tick++) {
            run_ticks(world, 1);
            assert_near(length_of(state_of(world, slab).angular_velocity), 0, 0.01);
            assert_near(state_of(world, slab).position.y, 0.05, 5e-4);
        }
        keel_world_destroy(world);
    }
}

static void a_plank_rests_on_two_ridges(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    add_body(world, terrain(world, ridges, 40, 10, 0.1F));
    keel_body plank = add_body(world, body_at(keel_box(3, 0.1F, 0.4F), KEEL_DYNAMIC, 0.2F, 0.06F, 0));
    run_ticks(world, 120);
    keel_body_state rest = state_of(world, plank);
    assert_true(rest.asleep);
    assert_near(rest.position.y, 0.05, 5e-4);
    assert_near(rest.rotation.z, 0, 3e-4);
    keel_world_destroy(world);
}

// How far a point is inside a box, or less than 0.
static float depth_in_box(keel_body_state box, vec3s half_size, vec3s point) {
    versors turn = {{-box.rotation.x, -box.rotation.y, -box.rotation.z, box.rotation.w}};
    point = glms_quat_rotatev(turn, glms_vec3_sub(point, vec3_from_keel(box.position)));
    return glms_vec3_min(glms_vec3_sub(half_size, glms_vec3_abs(point)));
}

static void thrown_boxes_sleep_on_rough_ground_and_none_of_it_is_inside_them(void **state) {
    (void)state;
    enum { BOXES = 25, CELLS = 100 };
    keel_world *world = fixture_open(fixture_def(3));
    add_body(world, terrain(world, bumpy, CELLS, CELLS, 0.1F));
    uint64_t seed = 5;
    keel_body boxes[BOXES];
    vec3s half_sizes[BOXES];
    for (int i = 0; i < BOXES; i++) {
        vec3s half = half_sizes[i] = (vec3s){
            {random_between(&seed, 0.2F, 0.6F), random_between(&seed, 0.05F, 0.3F), random_between(&seed, 0.2F, 0.4F)}};
        int row = i / 5;
        keel_body_def def = body_at(keel_box(2 * half.x, 2 * half.y, 2 * half.z), KEEL_DYNAMIC,
                                    1.5F * (float)(i % 5 - 2), 2, 1.5F * (float)(row - 2));
        def.rotation = axis_angle(random_between(&seed, 0, 6), 1, random_between(&seed, -1, 1), 0.5F);
        def.velocity.y = random_between(&seed, -20, 0);
        boxes[i] = add_body(world, def);
    }
    run_ticks(world, 480);
    for (int i = 0; i < BOXES; i++) {
        keel_body_state rest = state_of(world, boxes[i]);
        float deepest = -1;
        for (int vertex = 0; vertex < (CELLS + 1) * (CELLS + 1); vertex++) {
            int row = vertex / (CELLS + 1);
            float x = 0.1F * (float)(vertex % (CELLS + 1)) - 5, z = 0.1F * (float)row - 5;
            deepest = fmaxf(deepest, depth_in_box(rest, half_sizes[i], (vec3s){{x, bumpy(x, z), z}}));
        }
        assert_true(rest.asleep);
        assert_between(deepest, -0.05, 0.002);
    }
    keel_world_destroy(world);
}

// The height of a height field of `wavy` whose vertices are at multiples of the spacing.
static float wavy_mesh(float x, float z, float spacing) {
    float low_x = spacing * floorf(x / spacing), low_z = spacing * floorf(z / spacing);
    float u = (x - low_x) / spacing, v = (z - low_z) / spacing, far = u + v > 1 ? spacing : 0;
    float corner = wavy(low_x + far, low_z + far), along_x = wavy(low_x + spacing - far, low_z + far),
          along_z = wavy(low_x + far, low_z + spacing - far);
    u = far > 0 ? 1 - u : u, v = far > 0 ? 1 - v : v;
    return corner + (along_x - corner) * u + (along_z - corner) * v;
}

// The least height over that mesh of a grid of points on a box's lower face.
static float clearance_of(keel_body_state box, vec3s half_size, float spacing) {
    versors turn = {{box.rotation.x, box.rotation.y, box.rotation.z, box.rotation.w}};
    float least = INFINITY;
    for (int row = -20; row <= 20; row++) {
        for (int column = -20; column <= 20; column++) {
            vec3s point = glms_vec3_mul(half_size, (vec3s){{(float)column / 20, -1, (float)row / 20}});
            point = glms_vec3_add(glms_quat_rotatev(turn, point), vec3_from_keel(box.position));
            least = fminf(least, point.y - wavy_mesh(point.x, point.z, spacing));
        }
    }
    return least;
}

// Over hills it rides on the mesh's vertices and edges, and in hollows on its own corners. A wrong normal would brake
// it, and a missed point would let it sink.
static void boxes_glide_over_smooth_ground(void **state) {
    (void)state;
    uint64_t seed = 11;
    for (int trial = 0; trial < 8; trial++) {
        float spacing = trial % 2 ? 0.125F : 0.25F;
        keel_world *world = open_world(3);
        add_body(world, terrain(world, wavy, (int)(14 / spacing), (int)(14 / spacing), spacing));
        vec3s half = {{random_between(&seed, 0.3F, 0.7F), 0.1F, random_between(&seed, 0.2F, 0.5F)}};
        keel_shape shape = trial / 2 % 2 ? keel_box(2 * half.x, 2 * half.y, 2 * half.z)
                                         : box_hull(world, (keel_vec3){-half.x, -half.y, -half.z},
                                                    (keel_vec3){half.x, half.y, half.z});
        keel_body_def def = body_at(shape, KEEL_DYNAMIC, 2.24F, 0.4F, 0);
        def.rotation = axis_angle(random_between(&seed, 0, 6), 0, 1, 0), def.friction = 0;
        def.velocity = (keel_vec3){-1, 0, random_between(&seed, -0.4F, 0.4F)};
        keel_body box = add_body(world, def);
        float gravity = -world->physics->next.gravity[1];
        float energy = gravity * def.position.y + 0.5F * powf(length_of(def.velocity), 2);
        for (int tick = 0; tick < 130; tick++) {
            run_ticks(world, 1);
            keel_body_state now = state_of(world, box);
            // A manifold lasts for 5 mm of drift, and each new facet is a small inelastic impact.
            assert_between(clearance_of(now, half, spacing), -0.005, 0.005);
            assert_between(gravity * now.position.y + 0.5F * powf(length_of(now.velocity), 2), 0.9 * energy,
                           1.005 * energy);
        }
        assert_between(state_of(world, box).position.x, -6, -1.5);
        keel_world_destroy(world);
    }
}

// Every triangle round the tip is smooth, and none has the normal that the tip needs.
static void a_box_balances_on_the_tip_of_a_shallow_cone(void **state) {
    (void)state;
    enum { SPOKES = 24 };
    keel_vec3 points[1 + 2 * SPOKES] = {{0}};
    uint32_t triangles[SPOKES][3][3];
    for (uint32_t i = 0; i < SPOKES; i++) {
        float angle = 2 * GLM_PIf * (float)i / SPOKES;
        points[1 + i] = (keel_vec3){0.3F * cosf(angle), -0.09F, 0.3F * sinf(angle)};
        points[1 + SPOKES + i] = (keel_vec3){0.6F * cosf(angle), -0.18F, 0.6F * sinf(angle)};
        uint32_t own = 1 + i, next = 1 + (i + 1) % SPOKES;
        memcpy(triangles[i], (uint32_t[]){own, own + SPOKES, next, next, own + SPOKES, next + SPOKES, 0, own, next},
               sizeof triangles[i]);
    }
    keel_world *world = open_world(3);
    add_body(world,
             body_at(keel_mesh(world, points, COUNT_OF(points), triangles[0][0], 3 * SPOKES), KEEL_STATIC, 0, 0, 0));
    keel_body_def def = body_at(keel_box(1, 0.2F, 1), KEEL_DYNAMIC, 0, 0.1F, 0);
    def.friction = 0;
    keel_body box = add_body(world, def);
    run_ticks(world, 20);
    assert_near(state_of(world, box).position.y, 0.1, 1e-3);
    assert_near(length_of(state_of(world, box).velocity), 0, 2e-3);
    keel_world_destroy(world);
}

static void a_large_slab_shares_its_triangles_among_work_items(void **state) {
    (void)state;
    enum { TRIANGLES_UNDER = 2 * 100 * 100, MOST_FOR_ONE = 128 };
    uint64_t hashes[2];
    for (int restores = 0; restores < 2; restores++) {
        keel_world *world = open_world(3);
        add_body(world, terrain(world, level, 150, 150, 0.05F));
        keel_body_def def = body_at(keel_box(5, 0.2F, 5), KEEL_DYNAMIC, 0, 0.1F, 0);
        def.rotation = axis_angle(0.3F, 0, 1, 0), def.friction = 0, def.velocity.x = 1;
        def.has_centre_of_mass = 1, def.centre_of_mass = (keel_vec3){2.3F, 0, -2.3F};
        keel_body slab = add_body(world, def);
        for (int tick = 0; tick < 6; tick++) {
            uint64_t reads = device_counters(world->device).blocking_reads;
            run_ticks(world, 1);
            assert_true(restores || tick < 3 || device_counters(world->device).blocking_reads == reads + 1);
            uint32_t splits = 0;
            for (int split_level = 0; split_level < SPLIT_LEVELS; split_level++) {
                splits += world->physics->last.split_counts[split_level];
            }
            assert_in_range(splits * CELLS_PER_SPLIT, TRIANGLES_UNDER / MOST_FOR_ONE, TRIANGLES_UNDER / 2);
            assert_near(state_of(world, slab).position.y, 0.1, 1e-3);
            assert_near(state_of(world, slab).velocity.x, 1, 1e-3);
            assert_int_equal(manifold_count(world), 1);
            if (restores && tick == 2) { // the next tick halts again for the memory of its cells
                size_t size;
                void *bytes = keel_world_save(world, &size);
                assert_ok(bytes && keel_world_restore(world, bytes, size));
                free(bytes);
            }
        }
        hashes[restores] = fixture_hash(world);
        keel_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static float gravel(float x, float z) {
    return 0.03F * sinf(917 * x * x + 1313 * z * z + 71 * x * z + 29 * x);
}

// Nearly every triangle under it is too rough for SIMD lanes, and is near enough for a contact.
static void a_large_slab_comes_to_rest_on_gravel(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    add_body(world, terrain(world, gravel, 110, 110, 0.05F));
    keel_body_def def = body_at(keel_box(4, 0.3F, 4), KEEL_DYNAMIC, 0.013F, 0.28F, 0.021F);
    def.rotation = axis_angle(0.3F, 0, 1, 0);
    keel_body slab = add_body(world, def);
    uint32_t searches = 0;
    for (int tick = 0; tick < 90; tick++) {
        run_ticks(world, 1);
        searches += world->physics->last.stale_group_count;
    }
    assert_true(state_of(world, slab).asleep);
    assert_near(state_of(world, slab).position.y, 0.18, 1.5e-3);
    assert_in_range(searches, 1, 20);
    keel_world_destroy(world);
}

static void fast_shapes_stop_on_either_side(void **state) {
    (void)state;
    for (int trial = 0; trial < 12; trial++) {
        keel_world *world = open_world(3);
        add_body(world, terrain(world, wavy, 40, 40, 0.15F));
        float side = trial % 2 ? 1 : -1;
        keel_body_def def = shape_on_the_floor(world, trial / 2, 0);
        def.position.y = 7.3F * side, def.velocity.y = -150 * side;
        keel_body body = add_body(world, def);
        for (int tick = 0; tick < 4; tick++) {
            run_ticks(world, 1);
            assert_between(state_of(world, body).position.y * side, 0.25, 8);
        }
        keel_world_destroy(world);
    }
}

// A long compound has more contacts than colours, and its tip lands far faster than its centre.
static void felled_trunks_gain_no_energy(void **state) {
    (void)state;
    enum { TRUNKS = 8, PARTS = 12 };
    keel_world *world = open_world(3);
    add_body(world, terrain(world, wavy, 120, 70, 0.3F));
    keel_part parts[PARTS];
    for (int i = 0; i < PARTS; i++) {
        float width = 1 - 0.05F * (float)i;
        parts[i] = part_at(keel_box(width, 2, width), 0, (float)(2 * i - PARTS + 1), 0);
    }
    keel_shape shape = keel_compound(world, parts, PARTS);
    keel_body trunks[TRUNKS];
    for (int i = 0; i < TRUNKS; i++) {
        keel_body_def def = body_at(shape, KEEL_DYNAMIC, 0.4F * (float)i, 2.6F, 2.1F * (float)i - 7);
        def.rotation = axis_angle(1.45F, 0, 0, 1), def.velocity.y = -8 - (float)i, def.angular_velocity.z = 1;
        trunks[i] = add_body(world, def);
    }
    for (int tick = 0; tick < 40; tick++) {
        run_ticks(world, 1);
        for (int i = 0; i < TRUNKS; i++) {
            keel_body_state now = state_of(world, trunks[i]);
            assert_between(now.velocity.y, -30, 8 + i);
            assert_between(now.position.y, -0.1, 6);
        }
    }
    keel_world_destroy(world);
}

// Steps the world, and returns its begin events less its end events.
static int touches_gained(keel_world *world, int ticks) {
    int sum = 0;
    for (int tick = 0; tick < ticks; tick++) {
        run_ticks(world, 1);
        for (uint32_t i = 0; i < keel_event_count(world); i++) {
            keel_event event = KEEL_EVENT;
            assert_ok(keel_event_get(world, i, &event));
            sum += (event.type == KEEL_EVENT_BEGIN) - (event.type == KEEL_EVENT_END);
        }
    }
    return sum;
}

static void a_sleeping_box_follows_edits_to_itself_and_the_mesh(void **state) {
    (void)state;
    keel_world *world = fixture_open(fixture_def(3));
    keel_body_def floor = terrain(world, level, 12, 12, 0.25F),
                  def = body_at(keel_box(1, 1, 1), KEEL_DYNAMIC, 0, 0.5F, 0);
    def.events = 1;
    keel_body ground = add_body(world, floor), box = add_body(world, def);
    keel_quat upright = {0, 0, 0, 1};
    float height = 0.5F;
    assert_int_equal(touches_gained(world, 60), 1);
    for (int edit = 0; edit < 7; edit++) {
        assert_true(state_of(world, box).asleep);
        if (edit < 2) { // the floor rises a little, and then drops away
            height += edit ? -0.3F : 0.02F;
            assert_ok(keel_body_set_pose(world, ground, (keel_vec3){0, height - 0.5F, 0}, upright));
        } else if (edit == 2) { // a second floor takes the load
            floor.position.y = height - 0.47F, height += 0.03F;
            keel_body old = ground;
            ground = add_body(world, floor);
            assert_int_equal(touches_gained(world, 90), 0);
            assert_ok(keel_body_remove(world, old));
        } else if (edit == 3) {
            assert_ok(keel_body_set_layers(world, ground, 2, KEEL_ALL_LAYERS));
        } else if (edit == 4) {
            assert_ok(keel_body_set_layers(world, box, 4, 2));
        } else { // it shrinks until the triangles are not fine, and grows again
            float scale = edit == 5 ? 0.1F : 1;
            height += edit == 5 ? -0.45F : 0.45F;
            assert_ok(keel_body_set_scale(world, box, (keel_vec3){scale, scale, scale}));
            assert_ok(keel_body_set_pose(world, box, (keel_vec3){0, height, 0}, upright));
        }
        assert_int_equal(touches_gained(world, 90), 0);
        assert_near(state_of(world, box).position.y, height, 1e-3);
    }
    assert_ok(keel_body_remove(world, ground));
    assert_int_equal(touches_gained(world, 10), -1);
    assert_between(state_of(world, box).velocity.y, -2, -1.4);
    assert_int_equal(world->physics->next.pair_end - 1, world->physics->next.free_count);
    keel_world_destroy(world);
}

// With `disturbs`, the tables start small, the pairs are sorted, and a restore rebuilds the BVHs.
static uint64_t simulate(int ticks, bool disturbs) {
    keel_world_def world_def = fixture_def(3);
    world_def.contact_capacity = disturbs ? 3 : 4000;
    keel_world *world = fixture_open(world_def);
    keel_body_def floor = terrain(world, level, 10, 10, 0.1F);
    keel_body bodies[4];
    for (int tick = 0; tick < ticks; tick++) {
        if (tick < 2) { // the second floor's leaves are added out of order
            floor.position = (keel_vec3){0.3F * (float)tick, 0, 0},
            floor.rotation = axis_angle(0.02F * (float)tick, 1, 0, 0);
            floor.shape = tick ? terrain(world, level, 3, 3, 0.1F).shape : floor.shape;
            add_body(world, floor);
        }
        if (tick >= 4) {
            assert_ok(keel_body_remove(world, bodies[tick % 4]));
        }
        keel_body_def def =
            body_at(tick % 2 ? keel_box(0.9F, 0.1F, 0.7F) : keel_capsule(0.05F, 0.5F), KEEL_DYNAMIC, 0, 0.06F, 0);
        def.rotation = tick % 2 ? axis_angle((float)tick, 0, 1, 0) : axis_angle(1.55F, 1, 0, 0);
        def.group = 1, def.events = 1, def.velocity = (keel_vec3){1, -1, 0};
        bodies[tick % 4] = add_body(world, def);
        world->physics->disorder.cost = disturbs && tick % 3 == 0 ? UINT32_MAX : 0;
        run_ticks(world, 1);
        if (disturbs && tick % 5 == 2) {
            size_t size;
            void *bytes = keel_world_save(world, &size);
            assert_ok(bytes && keel_world_restore(world, bytes, size));
            free(bytes);
        }
    }
    assert_in_range(manifold_count(world), 3, 4 * GROUP_SLOTS + 8);
    uint64_t hash = fixture_hash(world);
    keel_world_destroy(world);
    return hash;
}

static void capacity_sorting_and_restoring_change_nothing(void **state) {
    (void)state;
    assert_int_equal(simulate(20, true), simulate(20, false));
}

// Short enough for Oclgrind's race check.
static void groups_are_made_refreshed_and_removed(void **state) {
    (void)state;
    simulate(5, false);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_slide_and_roll_over_hundreds_of_triangles_on_few_manifolds),
        cmocka_unit_test(a_slab_bears_a_weight_on_any_corner),
        cmocka_unit_test(a_plank_rests_on_two_ridges),
        cmocka_unit_test(thrown_boxes_sleep_on_rough_ground_and_none_of_it_is_inside_them),
        cmocka_unit_test(boxes_glide_over_smooth_ground),
        cmocka_unit_test(a_box_balances_on_the_tip_of_a_shallow_cone),
        cmocka_unit_test(a_large_slab_shares_its_triangles_among_work_items),
        cmocka_unit_test(a_large_slab_comes_to_rest_on_gravel),
        cmocka_unit_test(fast_shapes_stop_on_either_side),
        cmocka_unit_test(felled_trunks_gain_no_energy),
        cmocka_unit_test(a_sleeping_box_follows_edits_to_itself_and_the_mesh),
        cmocka_unit_test(capacity_sorting_and_restoring_change_nothing),
        cmocka_unit_test(groups_are_made_refreshed_and_removed),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
