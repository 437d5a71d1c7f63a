// Erin Catto's soft step, with Keel's additions, written for clarity and not for speed.
#include "tests/physics/soft_step.h"

#include <math.h>

static const double max_push_speed = 3, impact_speed = 0.15, notable_slide = 0.004;

// a + b * s
static Vec3d add(Vec3d a, Vec3d b, double s) {
    return (Vec3d){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

static Vec3d scaled(Vec3d a, double s) {
    return add((Vec3d){0}, a, s);
}

static double dot(Vec3d a, Vec3d b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vec3d cross(Vec3d a, Vec3d b) {
    return (Vec3d){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double vec3d_distance(Vec3d a, Vec3d b) {
    return sqrt(dot(add(a, b, -1), add(a, b, -1)));
}

// Rotates by the quaternion, or by its inverse if the direction is -1.
static Vec3d rotate(const float rotation[4], Vec3d v, double direction) {
    Vec3d axis = scaled(vec3d_of(rotation), direction), twice = scaled(cross(axis, v), 2);
    return add(add(v, twice, rotation[3]), cross(axis, twice), 1);
}

Vec3d angular_momentum(const float rotation[4], Vec3d inertia, Vec3d spin) {
    Vec3d local = rotate(rotation, spin, -1);
    return rotate(rotation, (Vec3d){local.x * inertia.x, local.y * inertia.y, local.z * inertia.z}, 1);
}

ReferenceBody reference_body(Vec3d size, double radius, double density) {
    double mass = density * (size.x * size.y * size.z + 4 * M_PI / 3 * radius * radius * radius);
    double round = 0.4 * radius * radius, x = size.x * size.x / 12, y = size.y * size.y / 12, z = size.z * size.z / 12;
    return (ReferenceBody){.mass = mass, .inertia = scaled((Vec3d){round + y + z, round + x + z, round + x + y}, mass)};
}

static void apply_to_body(ReferenceBody *body, Vec3d arm, Vec3d impulse, Vec3d twist) {
    if (body->mass > 0) {
        Vec3d inverse = {1 / body->inertia.x, 1 / body->inertia.y, 1 / body->inertia.z};
        body->velocity = add(body->velocity, impulse, 1 / body->mass);
        body->spin = add(body->spin, angular_momentum(body->rotation, inverse, add(cross(arm, impulse), twist, 1)), 1);
    }
}

typedef struct ReferenceContact {
    ReferenceBody *a, *b;
    Vec3d between;                                                    // from a's centre to b's, as the tick begins
    Vec3d offset, normal, middle, friction_impulse, arms[MAX_POINTS]; // arms are from b's centre
    double friction, spread, twist_impulse, separations[MAX_POINTS], impulses[MAX_POINTS];
    uint32_t count;
    bool spilled;
} ReferenceContact;

static void apply_impulse(const ReferenceContact *c, Vec3d arm, Vec3d impulse, Vec3d twist) {
    apply_to_body(c->a, add(arm, c->offset, 1), scaled(impulse, -1), scaled(twist, -1));
    apply_to_body(c->b, arm, impulse, twist);
}

static Vec3d relative_velocity(const ReferenceContact *c, Vec3d arm) {
    Vec3d of_a = add(c->a->velocity, cross(c->a->spin, add(arm, c->offset, 1)), 1);
    return add(add(c->b->velocity, cross(c->b->spin, arm), 1), of_a, -1);
}

static Vec3d relative_move(const ReferenceContact *c, Vec3d arm) {
    Vec3d of_a = add(c->a->moved, cross(c->a->rotated, add(arm, c->offset, 1)), 1);
    return add(add(c->b->moved, cross(c->b->rotated, arm), 1), of_a, -1);
}

// The velocity change from an impulse, measured on copies of the two bodies at rest. Effective masses come from this.
static Vec3d response(ReferenceContact c, Vec3d arm, Vec3d impulse, bool is_twist) {
    ReferenceBody a = *c.a, b = *c.b;
    a.velocity = a.spin = b.velocity = b.spin = (Vec3d){0};
    c.a = &a, c.b = &b;
    apply_impulse(&c, arm, is_twist ? (Vec3d){0} : impulse, is_twist ? impulse : (Vec3d){0});
    return is_twist ? add(b.spin, a.spin, -1) : relative_velocity(&c, arm);
}

static double lightest_sliding_mass(const ReferenceContact *c) {
    Vec3d u = cross(c->normal, fabs(c->normal.y) < 0.5 ? (Vec3d){0, 1, 0} : (Vec3d){1, 0, 0});
    u = scaled(u, 1 / sqrt(dot(u, u)));
    Vec3d v = cross(c->normal, u), from_u = response(*c, c->middle, u, false);
    double uu = dot(from_u, u), uv = dot(from_u, v), vv = dot(response(*c, c->middle, v, false), v);
    return 2 / (uu + vv + hypot(uu - vv, 2 * uv));
}

static void solve_friction(ReferenceContact *c, double normal_sum) {
    Vec3d slip = relative_velocity(c, c->middle), n = c->normal;
    Vec3d impulse = add(c->friction_impulse, add(slip, n, -dot(slip, n)), -lightest_sliding_mass(c));
    double limit = c->friction * normal_sum, size = sqrt(dot(impulse, impulse));
    impulse = scaled(impulse, size > limit ? limit / size : 1);
    double twist = c->twist_impulse - dot(add(c->b->spin, c->a->spin, -1), n) / dot(response(*c, n, n, true), n);
    twist = fmin(fmax(twist, -limit * c->spread), limit * c->spread);
    apply_impulse(c, c->middle, add(impulse, c->friction_impulse, -1), scaled(n, twist - c->twist_impulse));
    c->friction_impulse = impulse, c->twist_impulse = twist;
}

typedef enum Sweep { SOFT, RELAX, LAST_RELAX } Sweep;

static double normal_impulse(const ReferenceContact *c) {
    return c->impulses[0] + c->impulses[1] + c->impulses[2] + c->impulses[3];
}

static void solve_points(ReferenceContact *c, const Tick *tick, Sweep kind, bool is_untouched) {
    Softness soft = kind != SOFT ? (Softness){0, 1} : c->a->mass > 0 ? tick->contact : tick->static_contact;
    for (uint32_t i = 0; i < c->count; i++) {
        double gap = c->separations[i] + dot(relative_move(c, c->arms[i]), c->normal);
        double bias = gap > 0 ? gap / tick->substep : fmax(gap * soft.bias_rate, -max_push_speed);
        double mass = 1 / dot(response(*c, c->arms[i], c->normal, false), c->normal);
        double rigid = c->impulses[i] - mass * (dot(relative_velocity(c, c->arms[i]), c->normal) + bias);
        double impulse = is_untouched && gap > 0 ? 0 : fmax(gap > 0 ? rigid : rigid * soft.mass_scale, 0);
        apply_impulse(c, c->arms[i], scaled(c->normal, impulse - c->impulses[i]), (Vec3d){0});
        c->impulses[i] = impulse;
    }
}

static void solve(ReferenceContact *c, const Tick *tick, Sweep kind) {
    double before = normal_impulse(c), mobility = (c->a->mass > 0 ? 1 / c->a->mass : 0) + 1 / c->b->mass;
    bool is_untouched = kind == LAST_RELAX && before == 0;
    solve_points(c, tick, kind, is_untouched);
    double change = fabs(normal_impulse(c) - before);
    bool is_impact = c->count > 1 && change * mobility > impact_speed;
    for (int pass = 0; is_impact && pass < 4; pass++) {
        solve_points(c, tick, kind, is_untouched);
    }
    solve_friction(c, normal_impulse(c));
}

// Rotates two bodies as one, with the angular velocity that has this angular momentum. Solved by Cramer's rule.
static void rotate_together(ReferenceBody *a, ReferenceBody *b, Vec3d between, Vec3d momentum) {
    double reduced = a->mass * b->mass / (a->mass + b->mass);
    Vec3d m[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3; i++) {
        Vec3d own =
            add(angular_momentum(a->rotation, a->inertia, m[i]), angular_momentum(b->rotation, b->inertia, m[i]), 1);
        m[i] = add(own, cross(between, cross(m[i], between)), reduced);
    }
    Vec3d spin = {dot(momentum, cross(m[1], m[2])), dot(momentum, cross(m[2], m[0])), dot(momentum, cross(m[0], m[1]))};
    spin = scaled(spin, 1 / dot(m[0], cross(m[1], m[2])));
    a->spin = add(a->spin, spin, 1), b->spin = add(b->spin, spin, 1);
    a->velocity = add(a->velocity, cross(spin, between), -reduced / a->mass);
    b->velocity = add(b->velocity, cross(spin, between), reduced / b->mass);
}

// A relax sweep also cancels the torque that the substep's impulses made by acting on out-of-date lever arms.
static void solve_keeping_momentum(ReferenceContact *c, const Tick *tick, Sweep kind) {
    Vec3d travel = add(c->b->moved, c->a->moved, -1), between = add(c->between, travel, 1);
    Vec3d slid = add(between, c->offset, -1),
          last_step = scaled(add(c->b->velocity, c->a->velocity, -1), tick->substep);
    Vec3d soft = add(c->friction_impulse, c->normal, normal_impulse(c));
    solve(c, tick, kind);
    Vec3d rigid = add(add(c->friction_impulse, c->normal, normal_impulse(c)), soft, -1);
    if (kind != SOFT && c->a->mass > 0 && dot(travel, travel) > pow(notable_slide, 2) * dot(c->offset, c->offset)) {
        rotate_together(c->a, c->b, between, add(cross(soft, add(slid, last_step, -1)), cross(rigid, slid), 1));
    }
}

static ReferenceBody split_mass(ReferenceBody body) {
    body.mass /= body.spills;
    body.inertia = scaled(body.inertia, 1.0 / body.spills);
    return body;
}

static void merge_share(ReferenceBody *body, const ReferenceBody *start, const ReferenceBody *share) {
    body->velocity = add(body->velocity, add(share->velocity, start->velocity, -1), 1.0 / body->spills);
    body->spin = add(body->spin, add(share->spin, start->spin, -1), 1.0 / body->spills);
}

// Contacts with no colour come last, as a Jacobi iteration with mass splitting: all start from the same velocities,
// each with a share of its bodies' mass.
static void sweep(ReferenceBody *bodies, ReferenceContact *c, const ReferenceContact *end, const Inspection *copy,
                  Sweep kind) {
    for (; c < end && !c->spilled; c++) {
        solve_keeping_momentum(c, &copy->tick, kind);
    }
    ReferenceBody *start = memcpy(NEW(ReferenceBody, copy->body_end), bodies, copy->body_end * sizeof *bodies);
    for (; c < end; c++) {
        ReferenceBody *a = c->a, *b = c->b, shares[] = {split_mass(start[a - bodies]), split_mass(start[b - bodies])};
        c->a = &shares[0], c->b = &shares[1];
        solve(c, &copy->tick, kind);
        c->a = a, c->b = b;
        merge_share(a, &start[a - bodies], &shares[0]);
        merge_share(b, &start[b - bodies], &shares[1]);
    }
    free(start);
}

static void warm_start(const ReferenceContact *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        apply_impulse(c, c->arms[i], scaled(c->normal, c->impulses[i]), (Vec3d){0});
    }
    apply_impulse(c, c->middle, c->friction_impulse, scaled(c->normal, c->twist_impulse));
}

// An overlap counts as no deeper than one that would push at the greatest speed for the whole tick.
static void limit_depth(ReferenceContact *c, const Tick *tick) {
    double excess = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        excess = fmax(excess, -c->separations[i] - max_push_speed * (1 / tick->contact.bias_rate + tick->duration));
    }
    for (uint32_t i = 0; i < c->count; i++) {
        c->separations[i] += excess;
    }
}

static ReferenceContact contact_of(ReferenceBody *bodies, const Pose *poses, const Pair *pair,
                                   const Manifold *manifold) {
    const float *frame = poses[pair->body_a].rotation;
    Vec3d offset = add(vec3d_of(poses[pair->body_b].position), vec3d_of(poses[pair->body_a].position), -1);
    ReferenceContact c = {.a = &bodies[pair->body_a],
                          .b = &bodies[pair->body_b],
                          .between = offset,
                          .offset = add(offset, rotate(frame, vec3d_of(manifold->shift), 1), 1),
                          .normal = rotate(frame, vec3d_of(manifold->normal), 1),
                          .friction = manifold->friction,
                          .count = pair->point_count,
                          .spilled = !pair->colour};
    c.a->spills += c.spilled, c.b->spills += c.spilled;
    double weights = 0, squares = 0;
    for (uint32_t i = 0; i < c.count; i++) {
        c.arms[i] = rotate(frame, vec3d_of(manifold->points[i]), 1);
        c.separations[i] = manifold->points[i][POINT_SEPARATION];
        double weight = 1 / (1 + pow(fmax(c.separations[i], 0) / 0.002, 2));
        c.middle = add(c.middle, c.arms[i], weight);
        weights += weight, squares += weight * dot(c.arms[i], c.arms[i]);
    }
    c.middle = scaled(c.middle, 1 / weights);
    c.spread = sqrt(fmax(squares / weights - dot(c.middle, c.middle), 0));
    return c;
}

void soft_step(ReferenceBody *bodies, const Inspection *before, const Inspection *after) {
    const Tick *tick = &after->tick;
    ReferenceContact *contacts = NEW(ReferenceContact, after->pair_end), *end = contacts;
    for (uint32_t colour = 1; colour <= MAX_COLOURS + 1; colour++) {
        for (uint32_t slot = 1; slot < after->pair_end; slot++) {
            if (after->pairs[slot].point_count && after->pairs[slot].colour == colour % (MAX_COLOURS + 1)) {
                Manifold manifold = manifold_at(after->manifolds, after->physics->dimensions, slot);
                *end = contact_of(bodies, before->poses, &after->pairs[slot], &manifold);
                limit_depth(end++, tick);
            }
        }
    }
    for (uint32_t substep = 0; substep < after->physics->substeps; substep++) {
        for (ReferenceBody *body = bodies; body < bodies + after->body_end; body++) {
            body->velocity = add(body->velocity, vec3d_of(tick->gravity), body->mass > 0 ? tick->substep : 0);
        }
        for (ReferenceContact *c = contacts; c < end; c++) {
            warm_start(c);
        }
        sweep(bodies, contacts, end, after, SOFT);
        for (ReferenceBody *body = bodies; body < bodies + after->body_end; body++) {
            body->moved = add(body->moved, body->velocity, tick->substep);
            body->rotated = add(body->rotated, body->spin, tick->substep);
        }
        sweep(bodies, contacts, end, after, substep == 3 ? LAST_RELAX : RELAX);
    }
    free(contacts);
}
