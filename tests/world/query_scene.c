// Helpers for the query tests.
#include "tests/world/query_scene.h"

keel_world *new_world(uint32_t dimensions) {
    keel_world_def def = KEEL_WORLD_DEFAULTS;
    def.dimensions = dimensions;
    keel_world *world = keel_world_create(&def);
    assert_ok(world);
    return world;
}

keel_body add_body(keel_world *world, keel_body_type type, keel_shape shape, keel_vec3 position) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = type;
    def.shape = shape;
    def.position = position;
    keel_body body = keel_body_add(world, &def);
    assert_ok(body.id);
    return body;
}

keel_query_def ray_query(keel_vec3 origin, keel_vec3 translation) {
    keel_query_def def = KEEL_QUERY_DEFAULTS;
    def.origin = origin;
    def.translation = translation;
    return def;
}

keel_query_def cast_query(keel_shape shape, keel_vec3 origin, keel_vec3 translation) {
    keel_query_def def = ray_query(origin, translation);
    def.kind = KEEL_CAST;
    def.shape = shape;
    return def;
}

keel_query_def overlap_query(keel_shape shape, keel_vec3 origin) {
    keel_query_def def = cast_query(shape, origin, AT(0, 0, 0));
    def.kind = KEEL_OVERLAP;
    return def;
}

keel_ticket ask(keel_world *world, keel_query_def def) {
    keel_ticket ticket = keel_query_ask(world, &def);
    assert_ok(ticket.id);
    return ticket;
}

keel_hit first_hit(const keel_world *world, keel_ticket ticket) {
    keel_hit hit = KEEL_HIT;
    assert_ok(keel_query_answer(world, ticket, &hit, 1, NULL));
    return hit;
}

keel_hit first_hit_now(keel_world *world, keel_query_def def) {
    keel_hit hit = KEEL_HIT;
    assert_ok(keel_query_now(world, &def, &hit, 1, NULL));
    return hit;
}

uint64_t read_count(const keel_world *world) {
    return device_counters(world_device(world)).blocking_reads;
}
