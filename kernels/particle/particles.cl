// The particle program: places the emitters, and then gives birth to, moves and ages their particles.
//
// Each emitter has a ring in one pool, and the host says how many particles it bears in a tick. So there is no free
// list and no counter, and nothing to read back.
#include "kernels/particle/birth.cl"
#include "kernels/particle/near_shapes.cl"

// An emitter that seems to move faster than this many m/s was teleported, and leaves no trail.
#define FASTEST_EMITTER 100.0f
// A particle further out than this many metres dies, as does one whose position is not a number.
#define FURTHEST_PARTICLE 1e9f

INLINE float3 flattened(float3 v) {
    return (float3)(v.xy, DIMENSIONS == 3 ? v.z : 0);
}

// `bones` holds three rows of a matrix for each bone. A bone's scale moves an emitter, but does not resize it.
KERNEL place_emitters(const global uint *halt, uint count, float dt, const global EmitterRow *emitters,
                      const global Pose *poses, const global float4 *bones, global EmitterFrame *frames) {
    FOR_EACH (i, *halt ? 0 : count) {
        const global EmitterRow *emitter = emitters + i;
        global EmitterFrame *place = frames + i;
        float3 before = LOAD3(place->origin), origin = before;
        Axes axes = axes_of(NO_ROTATION);
        if (emitter->parent_kind == PARENT_BONE) {
            const global float4 *rows = bones + 3 * (size_t)emitter->parent;
            axes = (Axes){normalize_or((float3)(rows[0].x, rows[1].x, rows[2].x), axes.x),
                          normalize_or((float3)(rows[0].y, rows[1].y, rows[2].y), axes.y),
                          normalize_or((float3)(rows[0].z, rows[1].z, rows[2].z), axes.z)};
            float4 point = (float4)(LOAD3(emitter->position), 1);
            origin = (float3)(dot(rows[0], point), dot(rows[1], point), dot(rows[2], point));
        } else if (emitter->parent_kind == PARENT_ATTACHMENT) {
            // Its offset is in metres, along the bone's axes once they are made square.
            const global float4 *rows = bones + 3 * (size_t)emitter->parent;
            Axes bone = {.x = normalize_or((float3)(rows[0].x, rows[1].x, rows[2].x), axes.x)};
            bone.z = normalize_or(cross(bone.x, (float3)(rows[0].y, rows[1].y, rows[2].y)), axes.z);
            bone.y = cross(bone.z, bone.x);
            Axes own = axes_of(LOAD4(emitter->rotation));
            axes = (Axes){axes_mul(bone, own.x), axes_mul(bone, own.y), axes_mul(bone, own.z)};
            origin = (float3)(rows[0].w, rows[1].w, rows[2].w) + axes_mul(bone, LOAD3(emitter->position));
        } else if (emitter->parent_kind != PARENT_LOST) {
            Frame at = frame_mul(frame_of_body(poses, emitter->parent), FRAME_OF(*emitter));
            axes = axes_of(at.rotation);
            origin = at.position;
        }
        origin = all(isfinite(origin)) ? flattened(origin) : before;
        bool has_travelled = !emitter->has_jumped && norm(origin - before) <= FASTEST_EMITTER * dt;
        vstore3(origin, 0, place->origin);
        vstore3(has_travelled ? origin - before : 0, 0, place->moved);
        vstore3(flattened(axes.x) * (0.5f * emitter->box[0]), 0, place->box[0]);
        vstore3(flattened(axes.y) * (0.5f * emitter->box[1]), 0, place->box[1]);
        vstore3(flattened(axes.z) * (0.5f * emitter->box[2]), 0, place->box[2]);

        float3 aim = normalize_or(flattened(axes_mul(axes, LOAD3(emitter->direction))), (float3)(0, 1, 0));
        float3 aside = DIMENSIONS == 2 || fabs(aim.z) < 0.7f ? (float3)(0, 0, 1) : (float3)(1, 0, 0);
        float3 across = normalize_or(cross(aside, aim), 0);
        vstore3(aim, 0, place->aim[0]);
        vstore3(across, 0, place->aim[1]);
        vstore3(flattened(cross(aim, across)), 0, place->aim[2]);
    }
}

// Each component depends only on the other coordinates, so the field has no divergence: it stirs particles without
// gathering them. Two waves of unrelated lengths and speeds hide its period.
INLINE Vec eddies_at(const global EmitterRow *emitter, Vec offset) {
    Vec slow = vec_scale(offset, emitter->eddies_per_metre), fast = vec_scale(slow, 1.73f);
    float a = emitter->eddy_phases[0], b = emitter->eddy_phases[1];
    if (DIMENSIONS == 2) {
        return vec(wave(slow.y - a) + wave(fast.y - b), wave(slow.x + a + 0.3f) + wave(fast.x - b), 0.0f);
    }
    return vec(wave(slow.y - a) + wave(fast.z + b), wave(slow.z + a + 0.3f) + wave(fast.x - b),
               wave(slow.x + a + 0.6f) + wave(fast.y - b));
}

// Exact for a constant acceleration, and stable for any drag, taper and step.
INLINE void move_freely(const global EmitterRow *emitter, const global EmitterFrame *place, ParticleLanes *particles,
                        Real dt) {
    Vec offset = vec_sub(particles->position, SPLAT(place->origin));
    Vec push =
        vec_add_scaled(SPLAT(emitter->acceleration), vec_sub(SPLAT(emitter->wind), particles->velocity), emitter->drag);
    if (emitter->turbulence > 0) {
        push = vec_add_scaled(push, eddies_at(emitter, offset), 0.5f * emitter->turbulence);
    }
    // (1 - exp(-x)) / x, from the first three terms of exp(x).
    Real x = emitter->drag * dt;
    Vec gain = vec_scale(push, dt * (1.0f + 0.5f * x) / (1.0f + x + 0.5f * x * x));
    particles->position = vec_add_scaled(particles->position, vec_add_scaled(particles->velocity, gain, 0.5f), dt);
    particles->velocity = vec_add(particles->velocity, gain);
    if (emitter->taper > 0) {
        Vec axis = any(LOAD3(emitter->taper_axis) != 0) ? SPLAT(emitter->taper_axis) : SPLAT(place->aim[0]);
        Vec aside = vec_add_scaled(offset, axis, -vec_dot(offset, axis));
        particles->position = vec_add_scaled(particles->position, aside, 1.0f / (1.0f + emitter->taper * dt) - 1.0f);
    }
    Real share = to_real(particles->traits & LIFETIME_TRAITS) * (1.0f / LIFETIME_TRAITS);
    particles->life -= dt / (emitter->lifetime[0] + (emitter->lifetime[1] - emitter->lifetime[0]) * share);
}

INLINE ParticleLanes load_particles(const global Particle *pool, Index slots) {
    Fields row = gather(pool, slots);
    return (ParticleLanes){VEC_FIELD(row, Particle, position), VEC_FIELD(row, Particle, velocity),
                           FIELD(row, Particle, life), INDEX_FIELD(row, Particle, traits)};
}

// Returns which lanes are alive. The dead are zeroed, so that equal worlds have equal bytes.
INLINE Mask store_particles(global Particle *pool, Index slots, const ParticleLanes *particles) {
    Vec at = particles->position, velocity = particles->velocity;
    Mask is_alive = (particles->life > 0.0f) & (vec_dot(at, at) < FURTHEST_PARTICLE * FURTHEST_PARTICLE);
    Fields row = {{at.x, at.y, at.z, particles->life, velocity.x, velocity.y, velocity.z, as_real(particles->traits)}};
    UNROLL for (int word = 0; word < 8; word++) {
        row.words[word] = is_alive ? row.words[word] : (Real)0.0f;
    }
    scatter(pool, slots, NO_INDEX, row);
    return is_alive;
}

INLINE void step_group(const Obstacles *world, const global EmitterRow *emitter, const global EmitterFrame *place,
                       global Particle *pool, uint first, float dt) {
    Index slots = first + LANE_NUMBERS, number = slots - emitter->first - emitter->head;
    number += number >= emitter->capacity ? (Index)emitter->capacity : (Index)0;
    Mask is_born = number < emitter->births.count;
    ParticleLanes particles = load_particles(pool, slots);
    if (!any_lane(is_born | (particles.life > 0.0f))) {
        return;
    }
    Vec from = particles.position;
    particles.position = vec_add_scaled(from, SPLAT(place->moved), emitter->follow);
    Reals time = {(Real)dt};
    uint steps = 1;
    if (any_lane(is_born)) {
        ParticleLanes born;
        Real age;
        give_birth(emitter, place, number, dt, &born, &age);
        from = vec_pick(is_born, born.position, from);
        particles = (ParticleLanes){vec_pick(is_born, born.position, particles.position),
                                    vec_pick(is_born, born.velocity, particles.velocity),
                                    is_born ? born.life : particles.life, is_born ? born.traits : particles.traits};
        // An emitter is prewarmed on its first tick, so then no lane has an older particle.
        steps = emitter->births.steps;
        time.all = is_born ? age / (float)steps : time.all;
    }
    for (uint step = 0; step < steps; step++) {
        if (step > 0) {
            particles = load_particles(pool, slots);
            from = particles.position;
        }
        move_freely(emitter, place, &particles, time.all);
        Mask is_alive = store_particles(pool, slots, &particles);
        uint near = emitter->collides_with ? lanes_near_shapes(world->nodes, from, particles.position, is_alive) : 0;
        Reals x = {from.x}, y = {from.y}, z = {from.z};
        for (; near; near &= near - 1) {
            uint lane = lowest_bit(near);
            bounce(world, emitter, pool + first + lane, (float3)(x.lane[lane], y.lane[lane], z.lane[lane]),
                   time.lane[lane]);
        }
    }
}

// `owners` has an emitter's index plus 1, or 0, for each block of the pool.
KERNEL step_particles(const global uint *halt, uint count, float dt, const global uint *owners,
                      const global EmitterRow *emitters, const global EmitterFrame *frames, const global BvhNode *nodes,
                      const global Proxy *proxies, const global Shape *shapes, const global float4 *geometry,
                      const global Pose *poses, const global Motion *motions, global Particle *particles) {
    const Obstacles world = {nodes, proxies, shapes, geometry, poses, motions};
    FOR_EACH (group, *halt ? 0 : count / LANES) {
        uint owner = owners[group * LANES / PARTICLE_BLOCK];
        if (owner) {
            step_group(&world, emitters + owner - 1, frames + owner - 1, particles, group * LANES, dt);
        }
    }
}
