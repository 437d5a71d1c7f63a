// Emitters' clocks, saves, costs and errors.
#include "def/emitter_def.h"
#include "particle/emission.h"
#include "tests/particle/fixture.h"
#include "world/capture.h"

static uint64_t hash_of(keel_world *world) {
    uint64_t hash = 0;
    assert_ok(keel_world_hash(world, &hash));
    return hash;
}

static void delay_duration_and_bursts_give_exact_counts(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_emitter_def def = burst_def(7);
    def.delay = 0.1F, def.duration = 1, def.burst_interval = 0.25F, def.rate = 30, def.one_shot = 1;
    def.lifetime[0] = def.lifetime[1] = 1.5F;
    keel_emitter emitter = add_emitter(world, def);
    static const struct {
        int ticks;
        uint32_t count;
    } stages[] = {{6, 0}, {1, 7}, {14, 7 + 7}, {1, 14 + 8}, {60, 28 + 30}};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        step(world, stages[i].ticks);
        assert_int_equal(read_particles(world, emitter)->count, stages[i].count);
    }
    step(world, 95);
    assert_false(keel_emitter_exists(world, emitter));
    keel_world_destroy(world);
}

// A plain model of the particles' lives: the window must hold all that are alive, however the settings change.
static void the_window_holds_every_live_particle(void **state) {
    (void)state;
    enum { TICKS = 400 };
    for (uint64_t trial = 1; trial <= 100; trial++) {
        uint64_t seed = trial;
        Emission emission = {0};
        keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
        float lives[TICKS];
        uint32_t counts[TICKS];
        for (int tick = 0; tick < TICKS; tick++) {
            if (random_next(&seed) % 40 == 0) {
                def.lifetime[1] = powf(10, random_between(&seed, -2, 0.5F));
                def.rate = random_between(&seed, 0, 500);
                emission.asked = random_next(&seed) % 100;
            }
            lives[tick] = 1, counts[tick] = emission_advance(&emission, &def, DT).count;
            uint64_t alive = 0;
            for (int born = 0; born <= tick; born++) {
                lives[born] -= born < tick ? DT / def.lifetime[1] : 0;
                alive += lives[born] > 0 ? counts[born] : 0;
            }
            assert_true(emission_window(&emission) >= alive);
        }
    }
}

static void a_ring_that_grows_keeps_its_particles_in_order(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    def.rate = 60;
    keel_emitter emitter = add_emitter(world, def);
    add_emitter(world, def);
    step(world, 100);
    assert_ok(keel_emitter_burst(world, emitter, 500) && keel_emitter_get_def(world, emitter, &def));
    def.rate = 1200;
    assert_ok(keel_emitter_change(world, emitter, &def));
    step(world, 30);
    const Particles *read = read_particles(world, emitter);
    assert_in_range(read->count, 29 + 500 + 600, 31 + 500 + 600);
    for (uint32_t i = 0; i < read->count; i++) {
        assert_near(distance_to(read->positions[i], (keel_vec3){0}), read->ages[i], 1e-4);
        assert_true(i == 0 || read->ages[i] < read->ages[i - 1] + DT);
    }
    keel_world_destroy(world);
}

static void edit_at_random(keel_world *world, keel_body body, uint64_t *seed) {
    keel_emitter list[64];
    uint32_t count = keel_emitter_list(world, list, COUNT_OF(list)), choice = random_next(seed) % 12;
    keel_emitter chosen = count ? list[random_next(seed) % MIN(count, COUNT_OF(list))] : (keel_emitter){0};
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    assert_ok(keel_emitter_preset(&def, random_next(seed) % (KEEL_PRESET_CHIPS + 1)));
    def.position.y = random_between(seed, 0.1F, 2);
    def.prewarm = random_next(seed) % 2, def.one_shot = random_next(seed) % 2;
    def.parent.body.id = random_next(seed) % 2 && keel_body_exists(world, body) ? body.id : 0;
    if (choice < 2) {
        add_emitter(world, def);
    } else if (chosen.id && choice < 6) {
        // A stopped emitter refuses a burst, alike in both worlds.
        (void)(choice == 2   ? keel_emitter_remove(world, chosen)
               : choice == 3 ? keel_emitter_stop(world, chosen)
               : choice == 4 ? keel_emitter_change(world, chosen, &def)
                             : keel_emitter_burst(world, chosen, 100));
    }
}

// A restore lays the pool out afresh, so this also shows that no result depends on the layout.
static void a_restored_world_goes_on_bit_for_bit(void **state) {
    (void)state;
    keel_world *worlds[] = {open_world(3), open_world(3)};
    add_body(worlds[0], body_def(KEEL_STATIC, keel_box(9, 1, 9), (keel_vec3){0, -0.5F, 0}));
    keel_body ball = add_body(worlds[0], body_def(KEEL_DYNAMIC, keel_sphere(0.5F), (keel_vec3){0, 9, 0}));
    uint64_t seeds[] = {5, 5};
    for (int tick = 0; tick < 240; tick++) {
        for (int i = 0; tick == 180 && i < 2; i++) {
            assert_ok(keel_body_remove(worlds[i], ball));
        }
        if (tick % 30 == 0) {
            size_t size = 0;
            void *save = keel_world_save(worlds[0], &size);
            assert_ok(save && keel_world_restore(worlds[1], save, size));
            free(save);
        }
        for (int i = 0; i < 2; i++) {
            edit_at_random(worlds[i], ball, &seeds[i]);
            step(worlds[i], 1);
        }
        assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
    }
    assert_in_range(keel_emitter_list(worlds[0], NULL, 0), 2, 64);
    keel_world_destroy(worlds[0]);
    keel_world_destroy(worlds[1]);
}

static void a_rewind_brings_back_the_particles_and_their_picture(void **state) {
    (void)state;
    keel_level level = KEEL_LEVEL_DEFAULTS;
    level.scene = scratch_file("rewound.json", "{\"emitters\": [{\"preset\": \"smoke\", \"picture\": \"" KEEL_SOURCE_DIR
                                               "/assets/images/npc/frog/frog.png\"}]}");
    level.rewind = 5;
    keel_session *session = keel_session_start(&level);
    assert_ok(session);
    keel_world *world = keel_session_world(session);
    uint64_t hashes[90];
    for (size_t tick = 0; tick < COUNT_OF(hashes); tick++) {
        hashes[tick] = hash_of(world);
        assert_ok(keel_session_step(session));
    }
    assert_ok(keel_session_rewind(session, 1));
    assert_in_range(world_tick_count(world), 1, 40);
    while (world_tick_count(world) < COUNT_OF(hashes)) {
        assert_int_equal(hash_of(world), hashes[world_tick_count(world)]);
        assert_ok(keel_session_step(session));
    }
    Capture *capture = capture_create();
    assert_ok(capture && capture_begin(capture, world));
    const SnapshotParticles *shown = &capture_finish(capture)->particles;
    assert_true(shown->emitter_count == 1 && shown->emitters[0].picture);
    capture_destroy(capture);
    assert_ok(keel_session_end(session));
}

static DeviceCounters cost_of_a_tick(keel_world *world) {
    DeviceCounters before = device_counters(world_device(world));
    step(world, 1);
    DeviceCounters after = device_counters(world_device(world));
    return (DeviceCounters){after.blocking_reads - before.blocking_reads, after.launches - before.launches,
                            after.allocations - before.allocations,       after.bytes_sent - before.bytes_sent,
                            after.bytes_read - before.bytes_read,         after.programs};
}

static void they_cost_two_launches_and_no_read_and_nothing_once_gone(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    step(world, 2);
    DeviceCounters bare = cost_of_a_tick(world), busy = {0};
    keel_emitter_def def = burst_def(1000);
    def.one_shot = 1, def.lifetime[0] = def.lifetime[1] = 0.1F;
    uint64_t allocations = 0;
    for (int tick = 0; tick < 100; tick++) {
        allocations = tick <= 20 ? device_counters(world_device(world)).allocations : allocations;
        add_emitter(world, def);
        busy = cost_of_a_tick(world);
        assert_int_equal(busy.blocking_reads, 1);
    }
    assert_int_equal(device_counters(world_device(world)).allocations, allocations);
    assert_int_equal(busy.programs, bare.programs + 1);
    assert_int_equal(busy.launches, bare.launches + 2);
    assert_int_equal(busy.bytes_read, bare.bytes_read);
    step(world, 10);
    DeviceCounters after = cost_of_a_tick(world);
    assert_int_equal(after.launches, bare.launches);
    assert_int_equal(after.bytes_sent, bare.bytes_sent);
    keel_world_destroy(world);
}

#define ASSERT_REFUSED(change, message)                                                                                \
    do {                                                                                                               \
        keel_emitter_def def = KEEL_EMITTER_DEFAULTS;                                                                  \
        change;                                                                                                        \
        assert_false(keel_emitter_add(world, &def).id || keel_emitter_change(world, emitter, &def));                   \
        assert_contains(keel_last_error(), message);                                                                   \
    } while (0)

static void a_bad_definition_is_refused_by_field_and_changes_nothing(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_emitter emitter = add_emitter(world, KEEL_EMITTER_DEFAULTS);
    uint64_t before = hash_of(world);
    ASSERT_REFUSED(def.rate = NAN, "rate");
    ASSERT_REFUSED(def.rate = 1e8F, "rate: it needs room for 100000000 particles");
    ASSERT_REFUSED(def.lifetime[0] = 2, "lifetime: the least");
    ASSERT_REFUSED(def.direction.y = 0, "direction: must not be zero");
    ASSERT_REFUSED(def.size_count = 9, "size_count");
    ASSERT_REFUSED(def.parent.body.id = 77, "body");
    ASSERT_REFUSED(def.parent.bone = "hand", "bone");
    ASSERT_REFUSED(def.picture = scratch_file("bad.png", "not a picture"), "bad.png");
    assert_false(keel_emitter_burst(world, emitter, UINT32_MAX));
    assert_contains(keel_last_error(), "count: it needs room");
    assert_int_equal(hash_of(world), before);
    keel_world_destroy(world);
}

#define SCENE(emitters)                                                                                                \
    "{\"bodies\": [{\"name\": \"floor\", \"type\": \"static\", \"shape\": {\"box\": [9, 1, 9]}},"                      \
    "{\"shape\": {\"sphere\": 1}, \"position\": [0, 9, 0], \"add_at\": 0.1, \"emitters\": [{\"name\": \"late\"}]}],"   \
    "\"emitters\": [" emitters "]}"

static keel_emitter_def def_of(keel_world *world, const char *name) {
    keel_emitter_def def = KEEL_EMITTER_DEFAULTS;
    assert_ok(keel_emitter_get_def(world, keel_emitter_find(world, name), &def));
    return def;
}

static void a_scene_has_emitters_and_a_save_follows_its_edits(void **state) {
    (void)state;
    const char *path = scratch_file(
        "scene.json",
        SCENE("{\"name\": \"a\", \"spread\": 90, \"preset\": \"fire\", \"body\": \"floor\", \"size\": [1, 2],"
              "\"color\": \"#10203040\", \"lifetime\": 2, \"collides_with\": true, \"picture\": \"no.png\"},"
              "{\"name\": \"b\"}, {\"positions\": [[1, 2, 3], [4, 5, 6]]}"));
    keel_world *world = keel_world_load(path, NULL);
    assert_ok(world);
    keel_emitter_def def = def_of(world, "a");
    assert_true(def.shape == KEEL_PARTICLE_FLAME && def.parent.body.id == keel_body_find(world, "floor").id);
    assert_true(def.size_count == 2 && def.sizes[1] == 2 && def.color_count == 1 && def.colors[0] == 0x10203040);
    assert_true(def.lifetime[0] == 2 && def.collides_with == UINT32_MAX && def.prewarm && !def.picture);
    assert_near(def.spread, M_PI_2, 1e-6);
    assert_int_equal(keel_emitter_list(world, NULL, 0), 4);
    step(world, 10);
    assert_true(keel_body_exists(world, def_of(world, "late").parent.body));
    uint32_t alive = read_particles(world, keel_emitter_find(world, "b"))->count;
    size_t size = 0;
    void *save = keel_world_save(world, &size);
    keel_world_destroy(world);

    world =
        keel_world_load(scratch_file("scene.json", SCENE("{\"name\": \"c\"}, {\"name\": \"b\", \"rate\": 5}")), NULL);
    assert_ok(world && keel_world_restore(world, save, size));
    assert_int_equal(keel_emitter_list(world, NULL, 0), 3);
    assert_true(def_of(world, "b").rate == 5 && def_of(world, "c").rate == 20 && def_of(world, "late").rate == 20);
    assert_int_equal(read_particles(world, keel_emitter_find(world, "b"))->count, alive);
    free(save);
    keel_world_destroy(world);

    assert_null(keel_world_load(scratch_file("bad.json", SCENE("{\"preset\": \"fire\", \"drag\": -1}")), NULL));
    assert_contains(keel_last_error(), "bad.json:1: emitters[0].drag: ");
    assert_null(keel_world_load(scratch_file("bad.json", SCENE("{\"preset\": \"fier\"}")), NULL));
    assert_contains(keel_last_error(), "emitters[0].preset: ");
}

static void a_burst_that_would_crowd_out_the_steady_births_is_refused(void **state) {
    (void)state;
    keel_world *world = open_world(3);
    keel_emitter emitter = add_emitter(world, KEEL_EMITTER_DEFAULTS);
    assert_false(keel_emitter_burst(world, emitter, MAX_PARTICLES));
    assert_contains(keel_last_error(), "count: it needs room");
    keel_world_destroy(world);
}

// Padding at the end would be saved and hashed, and would hide a later field from the struct's size.
_Static_assert(offsetof(keel_emitter_def, reserved) + sizeof(uint32_t) == sizeof(keel_emitter_def), "it has padding");

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(delay_duration_and_bursts_give_exact_counts),
        cmocka_unit_test(the_window_holds_every_live_particle),
        cmocka_unit_test(a_ring_that_grows_keeps_its_particles_in_order),
        cmocka_unit_test(a_restored_world_goes_on_bit_for_bit),
        cmocka_unit_test(a_rewind_brings_back_the_particles_and_their_picture),
        cmocka_unit_test(they_cost_two_launches_and_no_read_and_nothing_once_gone),
        cmocka_unit_test(a_scene_has_emitters_and_a_save_follows_its_edits),
        cmocka_unit_test(a_bad_definition_is_refused_by_field_and_changes_nothing),
        cmocka_unit_test(a_burst_that_would_crowd_out_the_steady_births_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
