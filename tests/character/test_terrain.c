// Random input on random terrain, against distances worked out in plain arithmetic.
#include "tests/character/fixture.h"

#include "base/vector.h"

enum { SIDE = 25, BOXES = 60, CHARACTER_COUNT = 12, TICKS = 900 };
static const float spacing = 1, half_width = (SIDE - 1) / 2.0F;

typedef struct Terrain {
    keel_world *world;
    bool is_flat;
    uint64_t seed;
    keel_vec3 points[SIDE][SIDE]; // by z and x; two dimensions use the middle row
    keel_body_def boxes[BOXES];
    uint32_t box_count;
} Terrain;

// Rough ground, much of it too steep to stand on, in a bowl.
static void add_ground(Terrain *terrain, float roughness) {
    uint32_t indices[(SIDE - 1) * (SIDE - 1) * 6], count = 0;
    for (uint32_t z = 0; z < SIDE; z++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            bool is_rim = x % (SIDE - 1) == 0 || z % (SIDE - 1) == 0;
            terrain->points[z][x] =
                (keel_vec3){(float)x * spacing - half_width, is_rim ? 12 : random_between(&terrain->seed, 0, roughness),
                            (float)z * spacing - half_width};
            const uint32_t first = z * SIDE + x, corners[] = {0, 1, SIDE, SIDE + 1, SIDE, 1};
            for (size_t i = 0; i < COUNT_OF(corners) && x + 1 < SIDE && z + 1 < SIDE; i++) {
                indices[count++] = first + corners[i];
            }
        }
    }
    keel_shape shape = terrain->is_flat
                           ? keel_chain(terrain->world, terrain->points[SIDE / 2], SIDE, false)
                           : keel_mesh(terrain->world, terrain->points[0], SIDE * SIDE, indices, count / 3);
    must_add(terrain->world, body_at(KEEL_STATIC, shape, 0, 0));
}

static void add_boxes(Terrain *terrain) {
    uint64_t *seed = &terrain->seed;
    terrain->box_count = terrain->is_flat ? BOXES / 10 : BOXES;
    for (uint32_t i = 0; i < terrain->box_count; i++) {
        keel_body_def *box = &terrain->boxes[i];
        keel_shape shape = keel_box(random_between(seed, 0.1F, 2), random_between(seed, 0.1F, 1), 2);
        *box = body_at(KEEL_STATIC, shape, random_between(seed, -9, 9), random_between(seed, 0, 1));
        box->position.z = terrain->is_flat ? 0 : random_between(seed, -9, 9);
        box->rotation = about_z(i % 3 ? random_between(seed, -1, 1) : 0);
        must_add(terrain->world, *box);
    }
}

static float ground_height(const Terrain *terrain, float x, float z) {
    float across = (x + half_width) / spacing, along = (z + half_width) / spacing;
    int column = (int)across, row = (int)along;
    assert_true(across > 0 && along > 0 && column < SIDE - 1 && row < SIDE - 1);
    float u = across - (float)column, v = along - (float)row;
    const keel_vec3 *near = &terrain->points[row][column], *far = &terrain->points[row + 1][column];
    return u + v <= 1 ? near[0].y + u * (near[1].y - near[0].y) + v * (far[0].y - near[0].y)
                      : far[1].y + (1 - u) * (far[0].y - far[1].y) + (1 - v) * (near[1].y - far[1].y);
}

static float distance_to_box(vec3s point, const keel_body_def *box) {
    vec3s inside =
        glms_vec3_rotate(glms_vec3_sub(point, vec3_from_keel(box->position)), -angle_about_z(box->rotation), GLMS_ZUP);
    vec3s beyond = glms_vec3_sub(glms_vec3_abs(inside), glms_vec3_scale(vec3_load(box->shape.size), 0.5F));
    return glms_vec3_norm(glms_vec3_maxv(beyond, GLMS_VEC3_ZERO));
}

static void check_clear(const Terrain *terrain, const keel_character_state *character) {
    const float radius = 0.295F;
    vec3s feet = vec3_from_keel(character->position);
    // Points on the capsule's lower end.
    for (int ring = 0; ring <= 6; ring++) {
        for (int turn = 0; turn < 12; turn += terrain->is_flat ? 6 : 1) {
            float out = radius * sinf((float)ring * 15 * DEGREES), angle = (float)turn * 30 * DEGREES;
            float ground =
                ground_height(terrain, feet.x + out * cosf(angle), terrain->is_flat ? 0 : feet.z + out * sinf(angle));
            assert_between(feet.y + 0.3F - radius * cosf((float)ring * 15 * DEGREES) - ground, 0, 8);
        }
    }
    for (uint32_t i = 0; i < terrain->box_count; i++) {
        for (int level = 0; level <= 6; level++) {
            vec3s on_axis = {{feet.x, feet.y + 0.3F + (character->height - 0.6F) * (float)level / 6, feet.z}};
            assert_between(distance_to_box(on_axis, &terrain->boxes[i]), radius, 200);
        }
    }
}

static void steer_at_random(Terrain *terrain, const Fixture *character) {
    uint64_t *seed = &terrain->seed;
    set_input(character, (keel_input){.move = {random_between(seed, -1, 1), 0, random_between(seed, -1, 1)},
                                      .gait = random_next(seed) % 3,
                                      .jump = random_next(seed) % 3 == 0,
                                      .crouch = random_next(seed) % 6 == 0});
}

// Wherever it has got to, some direction must take it away, with jumps and crouches.
static void check_free(const Fixture *characters) {
    keel_vec3 starts[CHARACTER_COUNT];
    float furthest[CHARACTER_COUNT] = {0};
    for (int i = 0; i < CHARACTER_COUNT; i++) {
        starts[i] = get_character_state(characters[i].world, characters[i].hero).position;
    }
    for (int beat = 0; beat < 48; beat++) {
        float angle = floorf((float)beat / 6) * 135 * DEGREES;
        for (int i = 0; i < CHARACTER_COUNT; i++) {
            keel_vec3 now = get_character_state(characters[i].world, characters[i].hero).position;
            furthest[i] = fmaxf(furthest[i], hypotf(now.x - starts[i].x, now.z - starts[i].z));
            set_input(
                &characters[i],
                (keel_input){.move = {cosf(angle), 0, sinf(angle)}, .jump = beat % 3 != 0, .crouch = beat % 6 == 0});
        }
        run_for(characters, 0.25F);
    }
    for (int i = 0; i < CHARACTER_COUNT; i++) {
        assert_between(furthest[i], 1, 40);
    }
}

static void check_terrain(void **state, uint64_t seed) {
    keel_world_def def = fixture_def(dimensions_of(state));
    def.tick_rate = seed % 2 ? 60 : 30;
    Terrain terrain = {.world = fixture_open(def), .is_flat = def.dimensions == 2, .seed = seed};
    add_ground(&terrain, 0.5F + 0.4F * (float)(seed % 4));
    add_boxes(&terrain);
    keel_controller loner = KEEL_CONTROLLER_DEFAULTS;
    loner.character_layers = seed % 3 == 0 && !terrain.is_flat;
    Fixture characters[CHARACTER_COUNT];
    for (int i = 0; i < CHARACTER_COUNT; i++) {
        keel_character_def character = {sizeof character, .position = {1.5F * (float)i - 8, 3, 0},
                                        .controller = &loner};
        characters[i] = (Fixture){terrain.world, keel_character_add(terrain.world, &character), def.tick_rate};
    }
    for (int tick = 0; tick < TICKS; tick++) {
        steer_at_random(&terrain, &characters[tick % CHARACTER_COUNT]);
        fixture_step(terrain.world, 1);
        for (int i = 0; i < CHARACTER_COUNT; i++) {
            keel_character_state now = get_character_state(terrain.world, characters[i].hero);
            check_clear(&terrain, &now);
        }
    }
    check_free(characters);
    keel_world_destroy(terrain.world);
}

static void it_never_penetrates_and_is_never_stuck(void **state) {
    const char *asked = getenv("KEEL_SEEDS");
    for (uint64_t seed = 1; seed <= (asked ? strtoul(asked, NULL, 10) : 4); seed++) {
        check_terrain(state, seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_BOTH(it_never_penetrates_and_is_never_stuck)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
