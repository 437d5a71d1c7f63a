// Bodies that are driven into a character by others, against the conservation of momentum.
#include "tests/character/fixture.h"

enum { MAX_CRATES = 3, CHARACTER_MASS = 80 };

// A block that slides without friction at a row of crates, with a character at the far end.
typedef struct Row {
    float rate, angle, speed, gap, block_mass, crate_mass;
    uint32_t crate_count;
    keel_body block, crates[MAX_CRATES];
} Row;

static float along(const Row *row, keel_vec3 v) {
    return v.x * cosf(row->angle) + v.z * sinf(row->angle);
}

static keel_body_def cube_in_row(const Row *row, keel_body_type type, float distance, float size) {
    keel_body_def def = body_at(type, keel_box(size, size, size), distance * cosf(row->angle), size / 2);
    def.position.z = distance * sinf(row->angle);
    def.rotation = (keel_quat){0, -sinf(row->angle / 2), 0, cosf(row->angle / 2)};
    def.friction = 0;
    return def;
}

static Row random_row(void **state, uint64_t *seed) {
    static const float rates[] = {30, 60, 120}, gaps[] = {0, 0.01F, 0.05F, 0.3F};
    Row row = {.rate = rates[random_next(seed) % COUNT_OF(rates)]};
    row.angle = dimensions_of(state) == 3 ? random_between(seed, 0, 360) * DEGREES : 0;
    row.speed = random_between(seed, 2, 8);
    row.gap = gaps[random_next(seed) % COUNT_OF(gaps)];
    row.block_mass = random_between(seed, 200, 1500);
    row.crate_mass = random_between(seed, 10, 100);
    row.crate_count = 1 + random_next(seed) % MAX_CRATES;
    return row;
}

// The character has no model, which would take longer to bake than a trial takes to run.
static Fixture bare_fixture(void **state, float rate) {
    keel_world_def def = fixture_def(dimensions_of(state));
    def.tick_rate = rate;
    keel_world *world = fixture_open(def);
    fixture_floor(world, KEEL_STATIC);
    keel_character_def character = KEEL_CHARACTER_DEFAULTS;
    character.model = NULL;
    return (Fixture){world, keel_character_add(world, &character), rate};
}

static Fixture build_row(void **state, Row *row) {
    Fixture fixture = bare_fixture(state, row->rate);
    for (uint32_t i = 0; i < row->crate_count; i++) {
        keel_body_def crate = cube_in_row(row, KEEL_DYNAMIC, -0.8F - row->gap - (float)i, 1);
        crate.mass = row->crate_mass;
        row->crates[i] = must_add(fixture.world, crate);
    }
    keel_body_def block = cube_in_row(row, KEEL_DYNAMIC, -1.5F - row->gap - (float)row->crate_count, 1);
    block.mass = row->block_mass;
    block.velocity = (keel_vec3){row->speed * cosf(row->angle), 0, row->speed * sinf(row->angle)};
    row->block = must_add(fixture.world, block);
    return fixture;
}

static void a_block_shares_its_momentum_with_crates_and_the_character(void **state) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        Row row = random_row(state, &seed);
        Fixture fixture = build_row(state, &row);
        // The character must not brake, or the ground would take some of the momentum.
        SET_CONTROLLER(&fixture, stop_time, 100);
        keel_character_state end = run_for(&fixture, (1 + row.gap) / row.speed + 0.25F);
        float crates = row.crate_mass * (float)row.crate_count;
        float shared = row.block_mass * row.speed / (row.block_mass + crates + CHARACTER_MASS);
        float of_block = along(&row, fixture_state(fixture.world, row.block).velocity);
        float momentum = row.block_mass * of_block + CHARACTER_MASS * along(&row, end.velocity);
        for (uint32_t i = 0; i < row.crate_count; i++) {
            momentum += row.crate_mass * along(&row, fixture_state(fixture.world, row.crates[i]).velocity);
        }
        assert_near(momentum / (row.block_mass * row.speed), 1, 0.05);
        // Soft contacts are a little elastic, so the character can leave faster than the block.
        assert_near(of_block / shared, 1, 0.1);
        assert_between(along(&row, end.velocity) / shared, 0.9, 1.2);
        keel_world_destroy(fixture.world);
    }
}

static void a_wall_behind_the_character_stops_the_block(void **state) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 20; trial++) {
        Row row = random_row(state, &seed);
        Fixture fixture = build_row(state, &row);
        float room = trial % 2 ? random_between(&seed, 0, 0.3F) : 0;
        must_add(fixture.world, cube_in_row(&row, KEEL_STATIC, 0.3F + room + 2, 4));
        for (int tick = 0; tick < (int)(1.5F * row.rate); tick++) {
            keel_character_state now = run_for(&fixture, 0);
            float front = along(&row, fixture_state(fixture.world, row.crates[0]).position) + 0.5F;
            assert_between(along(&row, now.position), front + 0.3F - row.speed / row.rate, room + 0.002);
            assert_near(now.position.y, 0, 1e-3);
        }
        assert_between(along(&row, fixture_state(fixture.world, row.block).velocity), -0.3 * row.speed, 0.05);
        keel_world_destroy(fixture.world);
    }
}

// The character's state after a crate has been pressed against it for two seconds, ever harder for the first.
static keel_character_state pressed_by(void **state, float force) {
    Fixture fixture = bare_fixture(state, 60);
    keel_body_def def = cube_in_row(&(Row){0}, KEEL_DYNAMIC, -0.8F, 1);
    def.mass = 400;
    keel_body crate = must_add(fixture.world, def);
    keel_character_state end = {0};
    for (int tick = 0; tick < 120; tick++) {
        keel_vec3 push = {force * fminf((float)tick / 60, 1), 0, 0};
        assert_ok(keel_body_apply_force(fixture.world, crate, push, NULL, (keel_vec3){0}));
        end = run_for(&fixture, 0);
    }
    keel_world_destroy(fixture.world);
    return end;
}

static void it_comes_to_rest_under_a_force_that_its_feet_can_hold(void **state) {
    keel_character_state held = pressed_by(state, 20 * CHARACTER_MASS);
    assert_near(held.velocity.x, 0, 1e-4);
    assert_between(held.position.x, 0, 0.05);
    assert_between(pressed_by(state, 50 * CHARACTER_MASS).position.x, 0.5, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_BOTH(a_block_shares_its_momentum_with_crates_and_the_character),
        IN_BOTH(a_wall_behind_the_character_stops_the_block),
        IN_BOTH(it_comes_to_rest_under_a_force_that_its_feet_can_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
