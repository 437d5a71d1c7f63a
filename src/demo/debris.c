#include "demo/debris.h"

static const float shrinking_time = 0.45f; // s

bool debris_start(keel_world *world) {
    keel_filter filter = KEEL_FILTER_DEFAULTS;
    filter.layers = DEBRIS_LAYER;
    filter.no_collision = 1;
    return keel_filter_set(world, &filter);
}

static bool remove_piece(Debris *debris, keel_world *world, uint32_t index) {
    keel_body body = debris->bodies[index];
    debris->bodies[index] = (keel_body){0};
    return !body.id || keel_body_remove(world, body);
}

bool debris_tick(Debris *debris, keel_world *world) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < MAX_DEBRIS; i++) {
        float scale = (debris->ends_at[i] - (float)keel_world_time(world)) / shrinking_time;
        if (debris->bodies[i].id && scale < 1) {
            ok = scale < 0.08f ? remove_piece(debris, world, i)
                               : keel_body_set_scale(world, debris->bodies[i], (keel_vec3){scale, scale, scale});
        }
    }
    return ok;
}

static keel_vec3 scatter(Play *play, float reach) {
    float y = random_range(play, -1, 1), turn = random_range(play, 0, 6.2831853f), level = sqrtf(1 - y * y);
    return along((keel_vec3){0}, (keel_vec3){level * sinf(turn), y, level * cosf(turn)},
                 reach * random_range(play, 0.6f, 1));
}

static bool add_piece(Debris *debris, keel_world *world, keel_body_def def, float seconds) {
    uint32_t index = debris->next++ % MAX_DEBRIS;
    def.layers = DEBRIS_LAYER;
    debris->ends_at[index] = (float)keel_world_time(world) + seconds;
    return remove_piece(debris, world, index) && (debris->bodies[index] = keel_body_add(world, &def)).id;
}

bool debris_burst(Debris *debris, keel_world *world, Play *play, Burst burst) {
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.shape = keel_box(burst.size, burst.size, burst.size);
    def.color = burst.color;
    def.look = KEEL_LOOK_GLOW;
    def.gravity_scale = burst.gravity_scale;
    def.linear_damping = 1;
    def.collides_with = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < burst.count; i++) {
        keel_vec3 outwards = scatter(play, burst.spread);
        def.position = along(burst.point, outwards, 0.05f);
        def.velocity = along(burst.velocity, outwards, 1);
        def.angular_velocity = scatter(play, 9);
        ok = add_piece(debris, world, def, burst.seconds * random_range(play, 0.7f, 1));
    }
    return ok;
}

static keel_vec3 cross(keel_vec3 a, keel_vec3 b) {
    return (keel_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static keel_vec3 rotated(keel_quat rotation, keel_vec3 v) {
    keel_vec3 axis = {rotation.x, rotation.y, rotation.z};
    return along(v, cross(axis, along(cross(axis, v), v, rotation.w)), 2);
}

bool debris_from_crate(Debris *debris, keel_world *world, Play *play, keel_body crate, float side, keel_vec3 blow) {
    static const float thickness = 0.05f;
    static const keel_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    keel_body_state state = KEEL_BODY_STATE;
    bool ok = keel_body_get(world, crate, &state) && keel_body_remove(world, crate);
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.rotation = state.rotation;
    def.density = 150;
    def.collides_with = ~(uint32_t)DEBRIS_LAYER;
    for (int face = 0; ok && face < 6; face++) {
        keel_vec3 axis = axes[face / 2], size = along((keel_vec3){side, side, side}, axis, thickness - side);
        keel_vec3 outwards = rotated(state.rotation, along((keel_vec3){0}, axis, face % 2 ? -1 : 1));
        def.shape = keel_box(size.x, size.y, size.z);
        def.position = along(state.position, outwards, (side - thickness) / 2);
        def.velocity = along(along(blow, outwards, 3), scatter(play, 1.5f), 1);
        def.angular_velocity = scatter(play, 11);
        ok = add_piece(debris, world, def, random_range(play, 2.5f, 4));
    }
    return ok;
}
