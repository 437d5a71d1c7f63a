// The scenes that the physics tests share.
#include "tests/physics/fixture.h"

#include "physics/physics_internal.h"

#include <math.h>

keel_world_def fixture_def(uint32_t dimensions) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    return def;
}

keel_world *fixture_open(keel_world_def def) {
    keel_world *world = keel_world_create(&def);
    assert_ok(world);
    return world;
}

void fixture_step(keel_world *world, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        assert_ok(keel_world_step(world));
    }
}

uint64_t fixture_hash(keel_world *world) {
    uint64_t hash = 0;
    assert_ok(keel_world_hash(world, &hash));
    return hash;
}

keel_body_state fixture_state(keel_world *world, keel_body body) {
    keel_body_state state = KEEL_BODY_STATE;
    assert_ok(keel_body_get(world, body, &state));
    return state;
}

static bool is_flat(const keel_world *world) {
    return physics_view(world->physics).dimensions == 2;
}

static keel_body add_checked(keel_world *world, keel_body_def def) {
    keel_body body = keel_body_add(world, &def);
    assert_ok(body.id);
    return body;
}

keel_body fixture_add(keel_world *world, keel_body_type type, keel_shape shape, keel_vec3 position) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = shape;
    def.position = position;
    return add_checked(world, def);
}

keel_body fixture_cube(keel_world *world, float x, float y) {
    return fixture_add(world, KEEL_DYNAMIC, keel_box(1, 1, 1), (keel_vec3){x, y, 0});
}

keel_body fixture_floor(keel_world *world, keel_body_type type) {
    return fixture_add(world, type, keel_box(200, 1, 200), (keel_vec3){0, -0.5F, 0});
}

static keel_vec3 random_vector(const keel_world *world, float limit, uint64_t *seed) {
    float x = random_between(seed, -limit, limit), y = random_between(seed, -limit, limit);
    return (keel_vec3){x, y, is_flat(world) ? 0 : random_between(seed, -limit, limit)};
}

static keel_vec3 random_spin(const keel_world *world, float limit, uint64_t *seed) {
    keel_vec3 spin = random_vector(world, limit, seed);
    return is_flat(world) ? (keel_vec3){0, 0, spin.x} : spin;
}

keel_body_def fixture_random_def(const keel_world *world, float size, float extent, uint64_t *seed) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    keel_vec3 variation = random_vector(world, 0.3F * size, seed), axis = random_spin(world, 1, seed);
    const keel_shape shapes[] = {keel_box(size + variation.x, size + variation.y, size + variation.z),
                                 keel_sphere((size + variation.x) / 2), keel_capsule(size / 4, size + variation.x)};
    def.shape = shapes[random_next(seed) % COUNT_OF(shapes)];
    def.position = random_vector(world, extent / 2, seed);
    def.position.y += extent / 2;
    def.rotation = (keel_quat){axis.x, axis.y, axis.z, 0.5F};
    def.velocity = random_vector(world, 6 * size, seed);
    def.angular_velocity = random_spin(world, 4, seed);
    return def;
}

keel_body *fixture_pile(keel_world *world, uint32_t count, bool mixed) {
    uint32_t across = (uint32_t)ceilf(is_flat(world) ? sqrtf((float)count) : 1.3F * cbrtf((float)count));
    uint32_t deep = is_flat(world) ? 1 : across;
    float pitch = 0.8F, width = pitch * (float)across, tall = 4 * width;
    fixture_floor(world, KEEL_STATIC);
    for (int side = -1; side <= 1; side += 2) {
        float out = (float)side * (width / 2 + 0.6F);
        fixture_add(world, KEEL_STATIC, keel_box(1, tall, width + 2), (keel_vec3){out, tall / 2, 0});
        if (!is_flat(world)) {
            fixture_add(world, KEEL_STATIC, keel_box(width + 2, tall, 1), (keel_vec3){0, tall / 2, out});
        }
    }
    keel_body *bodies = NEW(keel_body, count);
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        keel_body_def def = fixture_random_def(world, 0.4F, 0, &seed);
        uint32_t column = i % across, row = i / across % deep, layer = i / across / deep;
        def.shape = mixed ? def.shape : keel_box(0.45F, 0.45F, 0.45F);
        def.position = (keel_vec3){pitch * ((float)column - (float)(across - 1) / 2), pitch * (float)(layer + 1),
                                   pitch * ((float)row - (float)(deep - 1) / 2)};
        bodies[i] = add_checked(world, def);
    }
    return bodies;
}

keel_body fixture_tray(keel_world *world, uint32_t cubes) {
    float length = 0.4F * (float)cubes;
    keel_body tray = fixture_add(world, KEEL_DYNAMIC, keel_box(length, 0.2F, 1), (keel_vec3){0, 0.1F, 0});
    for (uint32_t i = 0; i < cubes; i++) {
        float x = 0.4F * ((float)i + 0.5F) - length / 2;
        fixture_add(world, KEEL_DYNAMIC, keel_box(0.2F, 0.2F, 0.2F), (keel_vec3){x, 0.3F, 0});
    }
    return tray;
}

static keel_body add_to_churn(Churn *churn, uint32_t index) {
    keel_body_def def = fixture_random_def(churn->world, 0.5F, churn->extent, &churn->seed);
    def.type = index % 8 == 3 ? KEEL_STATIC : index % 16 == 5 ? KEEL_KINEMATIC : KEEL_DYNAMIC;
    def.restitution = index % 7 == 2 ? 0.5F : 0;
    return add_checked(churn->world, def);
}

Churn churn_begin(keel_world *world, uint32_t count, uint64_t seed) {
    float extent = 0.7F * (is_flat(world) ? sqrtf((float)count) : cbrtf((float)count));
    Churn churn = {world, NEW(keel_body, count), count, extent, seed};
    for (uint32_t i = 0; i < count; i++) {
        churn.bodies[i] = i == 3 ? fixture_floor(world, KEEL_STATIC) : add_to_churn(&churn, i);
    }
    return churn;
}

void churn_edit(Churn *churn) {
    // Some ticks have no edits, because an edit makes the next tick check every pair, which could hide a fault.
    uint32_t changes = random_next(&churn->seed) % 2 ? divide_up(churn->count, 12) : 0;
    for (uint32_t i = 0; i < changes; i++) {
        uint32_t index = random_next(&churn->seed) % churn->count;
        assert_ok(keel_body_remove(churn->world, churn->bodies[index]));
        churn->bodies[index] = add_to_churn(churn, index);
        keel_body thrown = churn->bodies[random_next(&churn->seed) % churn->count / 2 * 2];
        keel_vec3 velocity = random_vector(churn->world, 10, &churn->seed);
        assert_ok(keel_body_set_velocity(churn->world, thrown, velocity, (keel_vec3){0, 0, 2}));
    }
}

void churn_end(Churn *churn) {
    free(churn->bodies);
    keel_world_destroy(churn->world);
}

void fixture_choose_solver(keel_world *world, bool launch_each_step) {
    Physics *physics = world->physics;
    physics->last.awake_count = physics->last.overflow_count = 0;
    memset(physics->last.colours, 0, sizeof physics->last.colours);
    physics->added_count = launch_each_step ? MAX(600 * physics->lanes, 4200) : 0;
}
