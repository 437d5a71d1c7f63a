#include "particle/emitter_row.h"

#include "base/vector.h"

static vec3s scaled(keel_vec3 v, float scale, uint32_t dimensions) {
    return (vec3s){{v.x * scale, v.y * scale, dimensions == 3 ? v.z * scale : 0}};
}

// An eddy turns over in about the time that its acceleration takes to carry a particle across it.
static void set_eddies(EmitterRow *row, const keel_emitter_def *def, double time) {
    double turns = 0.6 * time * sqrt((double)def->turbulence / def->turbulence_size) + (row->seed % 1024) * 0.137;
    row->turbulence = def->turbulence * def->scale;
    row->eddies_per_metre = 1 / (def->turbulence_size * def->scale);
    row->eddy_phases[0] = (float)fmod(turns, 1);
    row->eddy_phases[1] = (float)fmod(turns * 1.618034, 1);
}

EmitterRow emitter_row(const keel_emitter_def *def, keel_vec3 gravity, uint32_t dimensions, uint32_t seed,
                       double time) {
    float scale = def->scale;
    EmitterRow row = {.seed = seed,
                      .rotation = {0, 0, 0, 1},
                      .radius = def->radius * scale,
                      .spread = def->spread,
                      .spread_cosine = cosf(def->spread),
                      .lifetime = {def->lifetime[0], def->lifetime[1]},
                      .speed = {def->speed[0] * scale, def->speed[1] * scale},
                      .inherit_velocity = def->inherit_velocity,
                      .follow = def->follow,
                      .drag = def->drag,
                      .taper = def->taper,
                      .collides_with = def->collides_with,
                      .restitution = def->restitution,
                      .friction = def->friction};
    vec3s own = scaled(def->acceleration, scale, dimensions);
    // A bone has three axes in a world of two dimensions too, so the kernel flattens these two.
    vec3_store(row.position, vec3_from_keel(def->position));
    vec3_store(row.direction, vec3_from_keel(def->direction));
    vec3_store(row.box, scaled(def->box, scale, dimensions));
    vec3_store(row.velocity, scaled(def->velocity, 1, dimensions));
    vec3_store(row.acceleration, glms_vec3_add(own, scaled(gravity, def->gravity_scale, dimensions)));
    vec3_store(row.wind, scaled(def->wind, 1, dimensions));
    vec3_store(row.taper_axis, glms_vec3_normalize(own));
    set_eddies(&row, def, time);
    return row;
}
