// Laws that any passive scene obeys, tried on random shapes, sizes, mass ratios, joint graphs and rates. The argument,
// if any, is the number of trials of each law.
#include "base/vector.h"

#include "tests/physics/trials.h"

enum { TRIAL_BODIES = 12, TRIAL_JOINTS = 16, GRAVITY = 10 };

static int trial_count = 24;

typedef struct Trial {
    keel_world *world;
    uint64_t seed;
    int number, body_count, joint_count;
    bool is_flat;
    float size;          // of the largest body
    double least_energy; // what its energy is counted from
    keel_body bodies[TRIAL_BODIES];
    keel_joint joints[TRIAL_JOINTS];
} Trial;

static Trial open_trial(void **state, int number, uint64_t law, float gravity) {
    Trial trial = {.seed = 1000000 * law + (uint64_t)number, .number = number, .is_flat = dimensions_of(state) == 2};
    keel_world_def def = fixture_def(dimensions_of(state));
    def.sleep = 0;
    def.gravity.y = -gravity;
    def.tick_rate = number % 2 ? roundf(random_scale(&trial.seed, 30, 240)) : def.tick_rate;
    def.solver_rate = number % 3 == 1 ? roundf(random_scale(&trial.seed, 120, 960)) : def.solver_rate;
    trial.world = fixture_open(def);
    trial.size = random_scale(&trial.seed, 0.02F, 100);
    return trial;
}

static vec3s random_direction(Trial *trial) {
    vec3s v = {{random_between(&trial->seed, -1, 1), random_between(&trial->seed, -1, 1),
                trial->is_flat ? 0 : random_between(&trial->seed, -1, 1)}};
    return glms_vec3_normalize(v);
}

static keel_quat random_rotation(Trial *trial) {
    vec3s axis = trial->is_flat ? GLMS_ZUP : random_direction(trial);
    versors q = glms_quatv(random_between(&trial->seed, -3.14F, 3.14F), axis);
    return (keel_quat){q.x, q.y, q.z, q.w};
}

// Any convex shape that fits in a ball `length` across, and is at least 5 mm thick.
static keel_shape random_shape(Trial *trial, float length, float max_aspect) {
    float thin = fmaxf(length / random_scale(&trial->seed, 2, max_aspect), fminf(0.005F, length / 2));
    float other = random_next(&trial->seed) % 2 ? thin : 0.5F * length;
    keel_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        float taper = i & 2 ? 0.25F : 0.5F;
        corners[i] = (keel_vec3){(i & 1 ? thin : -thin) / 2, (i & 2 ? 0.4F : -0.4F) * length,
                                 trial->is_flat ? 0 : (i & 4 ? other : -other) * taper};
    }
    switch (random_next(&trial->seed) % 6) {
    case 0:
        return keel_sphere(length / 2);
    case 1:
        return keel_capsule(thin / 2, length);
    case 2:
        return other == thin ? keel_cylinder(thin / 2, 0.8F * length) : keel_cylinder(0.4F * length, thin);
    case 3:
        return keel_hull(trial->world, corners, 8);
    default:
        return keel_box(thin, 0.7F * length, other);
    }
}

static keel_body_def random_body(Trial *trial, vec3s position, float max_aspect, float max_mass) {
    float length = fmaxf(trial->size * random_scale(&trial->seed, 0.2F, 1), 0.005F);
    keel_body_def def = body_at(KEEL_DYNAMIC, random_shape(trial, length, max_aspect), 0, 0);
    def.position = keel_vec3_load(position.raw);
    def.rotation = random_rotation(trial);
    def.mass = random_scale(&trial->seed, 1, max_mass);
    return def;
}

static keel_body add_body(Trial *trial, keel_body_def def) {
    return trial->bodies[trial->body_count++] = must_add(trial->world, def);
}

static versors versors_of(keel_quat q) {
    return (versors){{q.x, q.y, q.z, q.w}};
}

typedef struct Centre {
    vec3s position;
    double mass, kinetic;
} Centre;

static Centre centre_of(const Trial *trial, int i) {
    keel_mass mass = KEEL_MASS;
    assert_ok(keel_body_get_mass(trial->world, trial->bodies[i], &mass));
    keel_body_state at = fixture_state(trial->world, trial->bodies[i]);
    vec3s arm = glms_quat_rotatev(versors_of(at.rotation), vec3_from_keel(mass.centre_of_mass));
    versors principal = glms_quat_mul(versors_of(at.rotation), versors_of(mass.inertia_rotation));
    vec3s spin = glms_quat_rotatev(glms_quat_conjugate(principal), vec3_from_keel(at.angular_velocity));
    double twice = mass.mass * pow(length_of(at.velocity), 2) +
                   glms_vec3_dot(glms_vec3_mul(spin, spin), vec3_from_keel(mass.inertia));
    return (Centre){glms_vec3_add(vec3_from_keel(at.position), arm), mass.mass, twice / 2};
}

// Kinetic, plus potential.
static double energy_of(const Trial *trial) {
    double sum = -trial->least_energy;
    for (int i = 0; i < trial->body_count; i++) {
        Centre centre = centre_of(trial, i);
        sum += centre.kinetic - centre.mass * trial->world->def.gravity.y * centre.position.y;
    }
    return sum;
}

// A closed room from -half to half across, and from 0 to twice that up: thin boxes, or one mesh or chain.
static void add_room(Trial *trial, float half, float friction) {
    keel_body_def def = body_at(KEEL_STATIC, keel_sphere(1), 0, half);
    def.friction = friction;
    if (trial->number % 4 >= 2) {
        static const uint32_t inward[] = {0, 1, 3, 0, 3, 2, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5,
                                          2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 7, 3, 1, 5, 7};
        keel_vec3 corners[8], loop[] = {{-half, -half, 0}, {half, -half, 0}, {half, half, 0}, {-half, half, 0}};
        for (int i = 0; i < 8; i++) {
            corners[i] = (keel_vec3){i & 1 ? half : -half, i & 2 ? half : -half, i & 4 ? half : -half};
        }
        def.shape =
            trial->is_flat ? keel_chain(trial->world, loop, 4, true) : keel_mesh(trial->world, corners, 8, inward, 12);
        must_add(trial->world, def);
        return;
    }
    for (int wall = 0; wall < (trial->is_flat ? 4 : 6); wall++) {
        vec3s size = glms_vec3_broadcast(2.2F * half), at = {{0, half, 0}};
        size.raw[wall / 2] = 0.02F * half;
        at.raw[wall / 2] += (wall % 2 ? 1.01F : -1.01F) * half;
        def.shape = keel_box(size.x, size.y, size.z), def.position = keel_vec3_load(at.raw);
        must_add(trial->world, def);
    }
}

// The middle of a cell of the room, which is three cells across.
static vec3s cell_at(const Trial *trial, int index) {
    int cell = index * (trial->is_flat ? 4 : 10) % (trial->is_flat ? 9 : 27);
    int column = cell % 3, row = cell / 3 % 3, depth = trial->is_flat ? 1 : cell / 9;
    return glms_vec3_scale((vec3s){{(float)column - 1, (float)row + 0.5F, (float)depth - 1}}, 1.1F * trial->size);
}

typedef struct Extremes {
    double least, most; // energy, as fractions of the first
    float outside;      // the furthest that a centre is from the middle of the room, as a fraction of its half width
    float gap;          // the joints' mean error, as a fraction of the size
    float travel;       // the furthest that a body goes in a tick, likewise
    float turn;         // the most radians that one turns in a tick
} Extremes;

static float joint_error(const Trial *trial, keel_joint joint) {
    keel_joint_def def = KEEL_JOINT_DEFAULTS;
    keel_joint_state now = KEEL_JOINT_STATE;
    assert_ok(keel_joint_get_def(trial->world, joint, &def) && keel_joint_get(trial->world, joint, &now));
    float apart = glms_vec3_distance(vec3_from_keel(now.anchor_a), vec3_from_keel(now.anchor_b));
    if (def.type == KEEL_DISTANCE) {
        return def.upper < KEEL_NO_LIMIT ? fmaxf(apart - def.upper, 0) : fabsf(apart - def.length);
    }
    bool slides = def.type == KEEL_SLIDER || def.type == KEEL_JOINT_WHEEL;
    float travel = slides ? now.position : 0, excess = slides ? fmaxf(fabsf(travel) - def.upper, 0) : 0;
    return excess + sqrtf(fmaxf(apart * apart - travel * travel, 0));
}

static Extremes run(Trial *trial, float seconds) {
    double start = energy_of(trial), weight = 0;
    for (int i = 0; i < trial->body_count; i++) {
        weight += centre_of(trial, i).mass * GRAVITY;
    }
    Extremes seen = {.least = 1, .most = 1};
    float half = 1.65F * trial->size, rate = trial->world->def.tick_rate;
    for (int tick = 0; tick < (int)(seconds * rate); tick++) {
        fixture_step(trial->world, 1);
        for (int i = 0; i < trial->body_count; i++) {
            vec3s from_middle = glms_vec3_sub(centre_of(trial, i).position, (vec3s){{0, half, 0}});
            keel_body_state at = fixture_state(trial->world, trial->bodies[i]);
            seen.outside = fmaxf(seen.outside, glms_vec3_max(glms_vec3_abs(from_middle)) / half);
            seen.travel = fmaxf(seen.travel, length_of(at.velocity) / (rate * trial->size));
            seen.turn = fmaxf(seen.turn, length_of(at.angular_velocity) / rate);
        }
        float gaps = 0;
        for (int i = 0; i < trial->joint_count; i++) {
            gaps += joint_error(trial, trial->joints[i]);
        }
        seen.gap = fmaxf(seen.gap, gaps / (trial->size * (float)MAX(trial->joint_count, 1)));
        double energy = energy_of(trial);
        seen.most = isnan(energy) ? INFINITY : fmax(seen.most, energy / start);
        // What has sagged into the joints' gaps is stored there, and not lost.
        seen.least = fmin(seen.least, (energy + weight * gaps) / start);
    }
    return seen;
}

// Closes the trial, and returns 1 if it failed.
static int judge(Trial *trial, Extremes seen, bool holds) {
    if (!holds) {
        print_error(
            "trial %d (%d bodies of %.3g m; %g and %g Hz): energy %.4g to %.4g, turn %.3g, outside %.3g, gap %.3g\n",
            trial->number, trial->body_count, trial->size, trial->world->def.tick_rate, trial->world->def.solver_rate,
            seen.least, seen.most, seen.turn, seen.outside, seen.gap);
    }
    keel_world_destroy(trial->world);
    return !holds;
}

// Long enough to cross the room several times.
static float seconds_for(const Trial *trial) {
    return fminf(0.5F + 3 * sqrtf(trial->size), 6);
}

static void thrown_bodies_gain_no_energy_and_stay_in_their_room(void **state) {
    int failures = 0;
    for (int number = 0; number < trial_count; number++) {
        Trial trial = open_trial(state, number, 1, GRAVITY);
        add_room(&trial, 1.65F * trial.size, 0.6F);
        for (int i = 0, count = 2 + (int)(random_next(&trial.seed) % 7); i < count; i++) {
            keel_body_def def = random_body(&trial, cell_at(&trial, i), 300, 1000);
            float speed = random_between(&trial.seed, 0, 2) * sqrtf(GRAVITY * trial.size);
            def.velocity = keel_vec3_load(glms_vec3_scale(random_direction(&trial), speed).raw);
            def.friction = random_between(&trial.seed, 0, 1);
            def.restitution = number % 5 < 2 ? random_between(&trial.seed, 0, 0.9F) : 0;
            add_body(&trial, def);
        }
        Extremes seen = run(&trial, seconds_for(&trial));
        failures += judge(&trial, seen, seen.most < 1.05 && seen.outside < 1);
    }
    assert_int_equal(failures, 0);
}

static void a_tumbling_body_keeps_its_energy(void **state) {
    int failures = 0;
    for (int number = 0; number < trial_count; number++) {
        Trial trial = open_trial(state, number, 5, 0);
        keel_body_def def = random_body(&trial, cell_at(&trial, 0), 300, 1000);
        float rate = trial.world->def.tick_rate, spin = random_scale(&trial.seed, 0.02F, 1) * rate;
        def.angular_velocity = keel_vec3_load(glms_vec3_scale(random_direction(&trial), spin).raw);
        add_body(&trial, def);
        Extremes seen = run(&trial, 60 / rate);
        failures += judge(&trial, seen, seen.least > 0.995 && seen.most < 1.005);
    }
    assert_int_equal(failures, 0);
}

static void elastic_frictionless_bodies_keep_their_energy(void **state) {
    int failures = 0;
    for (int number = 0; number < trial_count; number++) {
        Trial trial = open_trial(state, number, 2, 0);
        add_room(&trial, 1.65F * trial.size, 0);
        float speed = fmaxf(2 * trial.size, 1);
        for (int i = 0, count = 1 + (int)(random_next(&trial.seed) % 4); i < count; i++) {
            keel_body_def def = random_body(&trial, cell_at(&trial, i), 300, 1000);
            def.velocity = keel_vec3_load(glms_vec3_scale(random_direction(&trial), speed).raw);
            def.friction = 0, def.restitution = 1;
            add_body(&trial, def);
        }
        Extremes seen = run(&trial, 8 * trial.size / speed);
        // Contacts are found once a tick, so a body that turns far in one can lose energy at a corner that was not
        // foreseen.
        failures += judge(&trial, seen, (seen.least > 0.9 || seen.turn > 1) && seen.most < 1.02 && seen.outside < 1);
    }
    assert_int_equal(failures, 0);
}

// Each body hangs from an earlier one or from the world, by a joint of any type. Rods then close some loops.
static void add_linkage(Trial *trial) {
    static const keel_joint_type types[] = {KEEL_BALL,     KEEL_HINGE,  KEEL_WELD,
                                            KEEL_DISTANCE, KEEL_SLIDER, KEEL_JOINT_WHEEL};
    int count = 1 + (int)(random_next(&trial->seed) % 8);
    vec3s places[TRIAL_BODIES], top = {{0, 2.0F * (float)count * trial->size, 0}};
    for (int i = 0; i < count; i++) {
        int parent = i - 1 - (i > 0 && random_next(&trial->seed) % 4 == 0);
        vec3s from = parent < 0 ? top : places[parent];
        places[i] = glms_vec3_muladds(random_direction(trial), trial->size, from);
        keel_body_def body = random_body(trial, places[i], 300, 1000);
        body.collides_with = 0;
        keel_joint_type type = types[random_next(&trial->seed) % COUNT_OF(types)];
        keel_joint_def def =
            joint_of(type, parent < 0 ? the_world : trial->bodies[parent], add_body(trial, body), 0, 0);
        def.anchor = keel_vec3_load(glms_vec3_lerp(from, places[i], type == KEEL_DISTANCE ? 0.05F : 0.5F).raw);
        if (type == KEEL_DISTANCE) {
            def.anchor_b = keel_vec3_load(glms_vec3_lerp(from, places[i], 0.95F).raw);
            def.length = 0.9F * trial->size;
            def.upper = random_next(&trial->seed) % 2 ? def.length : def.upper;
        } else if (type == KEEL_SLIDER || type == KEEL_JOINT_WHEEL) {
            def.axis = keel_vec3_load(random_direction(trial).raw);
            def.upper = 0.3F * trial->size, def.lower = -def.upper;
        } else if (type != KEEL_WELD) {
            def.axis = trial->is_flat ? def.axis : keel_vec3_load(random_direction(trial).raw);
            def.upper = random_next(&trial->seed) % 2 ? 0.7F : def.upper, def.lower = -def.upper;
        }
        trial->joints[trial->joint_count++] = must_join(trial->world, def);
        float span = i > 2 ? glms_vec3_distance(places[i - 3], places[i]) : 0;
        if (span > trial->size / 2 && random_next(&trial->seed) % 4 == 0) {
            def = joint_of(KEEL_DISTANCE, trial->bodies[i - 3], trial->bodies[i], 0, 0);
            def.anchor = keel_vec3_load(places[i - 3].raw), def.anchor_b = body.position, def.length = span;
            trial->joints[trial->joint_count++] = must_join(trial->world, def);
        }
    }
}

static void a_linkage_stays_joined_and_gains_no_energy(void **state) {
    int failures = 0;
    for (int number = 0; number < trial_count; number++) {
        Trial trial = open_trial(state, number, 3, GRAVITY);
        add_linkage(&trial);
        Extremes seen = run(&trial, seconds_for(&trial));
        // Substeps follow a load by a tick, so a joint that snaps taut may open by part of what its body travels in
        // one.
        failures += judge(&trial, seen, seen.most < 1.05 && seen.gap < 0.03F + 0.25F * seen.travel);
    }
    assert_int_equal(failures, 0);
}

// A chain that starts straight, up to 40 degrees from hanging. Energy counts from where it would hang. A wider swing
// would crack its light links like a whip, which turns energy into vibrations that no solver keeps.
static void a_swinging_chain_keeps_its_energy(void **state) {
    static const keel_joint_type types[] = {KEEL_BALL, KEEL_HINGE, KEEL_WELD, KEEL_DISTANCE};
    int failures = 0;
    for (int number = 0; number < trial_count; number++) {
        Trial trial = open_trial(state, number, 4, GRAVITY);
        float angle = random_between(&trial.seed, 0.3F, 0.7F);
        vec3s step = {{trial.size * sinf(angle), -trial.size * cosf(angle), 0}};
        for (int i = 0, count = 1 + (int)(random_next(&trial.seed) % 8); i < count; i++) {
            keel_body_def body = random_body(&trial, glms_vec3_scale(step, (float)i + 1), 300, 1000);
            body.collides_with = 0;
            keel_joint_type type = types[random_next(&trial.seed) % (i ? 4 : 2)];
            keel_joint_def def = joint_of(type, i ? trial.bodies[i - 1] : the_world, add_body(&trial, body), 0, 0);
            def.anchor = keel_vec3_load(glms_vec3_scale(step, i ? (float)i + 0.25F : 0).raw);
            def.anchor_b = keel_vec3_load(glms_vec3_scale(step, (float)i + 0.75F).raw);
            def.length = trial.size / 2;
            trial.joints[trial.joint_count++] = must_join(trial.world, def);
            trial.least_energy -= body.mass * GRAVITY * trial.size * (float)(i + 1);
        }
        Extremes seen = run(&trial, seconds_for(&trial));
        failures += judge(&trial, seen, seen.least > 0.9 && seen.most < 1.05 && seen.gap < 0.03F);
    }
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv) {
    trial_count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : trial_count;
    const struct CMUnitTest tests[] = {
        IN_BOTH(thrown_bodies_gain_no_energy_and_stay_in_their_room),
        IN_BOTH(a_tumbling_body_keeps_its_energy),
        IN_BOTH(elastic_frictionless_bodies_keep_their_energy),
        IN_BOTH(a_linkage_stays_joined_and_gains_no_energy),
        IN_BOTH(a_swinging_chain_keeps_its_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
