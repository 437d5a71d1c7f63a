// Saves whose words are changed at random, with the checksum and the shapes' hashes repaired. Each must be refused and
// change nothing, or else play on. Usage: test_save_mutations [TRIALS [FIRST_SEED [TEST_PATTERN]]].
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): memmem needs it
#include "base/hash.h"
#include "io/file.h"
#include "physics/shape/geometry.h"
#include "tests/physics/fixture_2d_3d.h"
#include "world/capture.h"
#include "world/save/format.h"

#include <float.h>
#include <signal.h>
#include <unistd.h>

static uint32_t trial_count = 20, first_seed = 1;
static int dropped_caches;
static char last_warning[512], running_trial[64];

static void note_warning(keel_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    if (strstr(message, "cache cannot be used")) {
        dropped_caches++;
        snprintf(last_warning, sizeof last_warning, "%s", message);
    }
}

// A kernel crashes on a thread of the driver's, which cmocka cannot recover from.
static void name_trial_and_exit(int signal_number) {
    _exit(write(STDERR_FILENO, running_trial, strlen(running_trial)) < 0 ? 1 : 128 + signal_number);
}

static void add_fine_terrain(keel_world *world, float x) {
    enum { SIDE = 7 };
    float heights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        heights[i] = 0.02F * (float)(i % 3);
    }
    must_add(world, body_at(KEEL_STATIC, keel_height_field(world, heights, SIDE, SIDE, 0.3F, 0.3F), x, 1));
    must_add(world, body_at(KEEL_DYNAMIC, keel_box(1, 0.4F, 1), x, 1.3F));
}

// It has spring bones, a weapon and an own state.
static keel_character add_fighter(keel_world *world) {
    static const char *path;
    path = path ? path
                : scratch_file(
                      "fighter.json",
                      "{\"model\": \"" KEEL_SOURCE_DIR
                      "/assets/characters/hero.glb\", \"idle_states\": {\"guard\": \"aim\"},"
                      "\"actions\": {\"jab\": {\"strikes\": true, \"combo\": \"slash\", \"lock\": {\"speed\": 0.5}},"
                      "\"slash\": {\"strikes\": \"sword\"}},"
                      "\"attachments\": [{\"name\": \"sword\", \"model\": \"" KEEL_SOURCE_DIR
                      "/tests/scenery/stick.gltf\"}],"
                      "\"springs\": [{\"bones\": \"shoulder_l\"}], \"spring_colliders\": [{\"bone\": \"hips\", "
                      "\"radius\": 0.2}]}");
    keel_character_def def = KEEL_CHARACTER_DEFAULTS;
    def.model = path, def.position = (keel_vec3){-24, 0, 0};
    keel_character fighter = keel_character_add(world, &def);
    assert_ok(fighter.id && keel_character_set_own_state(world, fighter, KEEL_LAYER_IDLE, "guard"));
    return fighter;
}

// Leaves it strafing, aiming and reacting, with the next blow of a combo buffered.
static void start_fighting(keel_world *world, keel_character fighter) {
    keel_input input = {sizeof input, .move.x = 1, .face.x = -1, .aiming = 1, .aim_at = {-30, 2, 0}};
    for (int tick = 0; tick < 4; tick++) {
        input.action = tick % 2 ? NULL : "jab";
        assert_ok(keel_character_set_input(world, fighter, &input) &&
                  (tick != 1 || keel_character_react(world, fighter, NULL)));
        fixture_step(world, 1);
    }
    keel_character_state state = {.size = sizeof state};
    assert_ok(keel_character_get(world, fighter, &state));
    assert_string_equal(state.layers[KEEL_LAYER_ACTION], "jab");
    assert_non_null(state.reaction);
}

// The release's scene lacks figures, attachments, scenery and particles. This adds those, touching hulls, and edits
// that are still pending.
static keel_world *open_world(uint32_t dimensions) {
    keel_world *world = keel_world_load(dimensions == 3 ? "scene3d.json" : "scene2d.json", NULL);
    assert_ok(world);
    const keel_vec3 corners[] = {{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}, {-1, 0.3F, -1}, {1, 0.3F, -1}, {0, 0.3F, 1}};
    keel_body slabs[5];
    for (int i = 0; i < 5; i++) {
        keel_body_def slab = body_at(KEEL_DYNAMIC, keel_hull(world, corners, 6), -34, 0.3F * (float)i);
        slab.events = i % 2;
        slabs[i] = must_add(world, slab);
    }
    if (dimensions == 3) {
        add_fine_terrain(world, -38);
    }
    keel_figure_def figure = KEEL_FIGURE_DEFAULTS;
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    figure.model = "dummy.json", clip.name = "0", clip.end = 0.2F;
    assert_ok(keel_figure_play(world, keel_figure_add(world, &figure), KEEL_LAYER_ACTION, &clip));
    keel_prop_def prop = KEEL_PROP_DEFAULTS;
    keel_light_def light = KEEL_LIGHT_DEFAULTS;
    prop.name = light.name = "lamp", prop.model = "dummy.glb", prop.parent.body = slabs[0];
    light.parent.figure = keel_figure_add(world, &figure);
    assert_ok(keel_prop_add(world, &prop).id && keel_prop_place(world, prop.model, corners[0]).id &&
              keel_light_add(world, &light).id && keel_world_set_sky(world, &KEEL_SKY_DEFAULTS) &&
              keel_world_look_at(world, corners[0], corners[1]));
    figure.model = KEEL_SOURCE_DIR "/tests/animation/face.json";
    keel_emitter_def sparks = KEEL_EMITTER_DEFAULTS;
    assert_ok(keel_emitter_preset(&sparks, KEEL_PRESET_SPARKS));
    sparks.rate = 10, sparks.parent = (keel_parent){.figure = keel_figure_add(world, &figure), .bone = "face"};
    assert_ok(keel_emitter_add(world, &sparks).id && keel_figure_set_morph(world, sparks.parent.figure, "smile", 1, 2));
    keel_character_def walker = KEEL_CHARACTER_DEFAULTS;
    walker.position = (keel_vec3){-20, 5, 0};
    keel_character powered = keel_character_add(world, &walker);
    assert_ok(keel_figure_turn_bone(world, sparks.parent.figure, "face", &KEEL_TURN_DEFAULTS) &&
              keel_character_power_ragdoll(world, powered, "head", &KEEL_RAGDOLL_POWER_DEFAULTS));
    keel_figure holder = keel_figure_add(world, &KEEL_FIGURE_DEFAULTS);
    keel_attachment_def held = KEEL_ATTACHMENT_DEFAULTS, worn = held;
    held.name = "load", held.body = must_add(world, body_at(KEEL_DYNAMIC, keel_sphere(0.1F), -44, 1)),
    held.two_handed = 1;
    worn.name = "hat", worn.model = "dummy.glb", worn.bone = "head";
    assert_ok(keel_attachment_add(world, holder, &held).id && keel_attachment_add(world, holder, &worn).id);
    keel_character fighter = add_fighter(world);
    fixture_step(world, 66);
    start_fighting(world, fighter);
    assert_ok(
        keel_body_remove(world, slabs[3]) && keel_body_remove(world, keel_body_find(world, "gate")) &&
        keel_joint_remove(world, keel_joint_find(world, "spring")) &&
        keel_body_move_to(world, keel_body_find(world, "lift"), (keel_vec3){-6, 3, 0}, (keel_quat){0, 0, 0, 1}, 1));
    return world;
}

static uint32_t word_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static uint32_t changed_word(uint32_t word, uint64_t *seed) {
    static const float reals[] = {NAN, INFINITY, -INFINITY, FLT_MAX, 1e30F, -1e18F, 1e9F, 1e5F, 1e-30F, 1, -1};
    static const uint32_t integers[] = {0, 0, UINT32_MAX, INT32_MAX, 1U << 31, 1U << 24, 65536, 255};
    uint32_t pick = random_next(seed);
    switch (random_next(seed) % 6) {
    case 0:
        return word_at((const char *)&reals[pick % COUNT_OF(reals)]);
    case 1:
        return integers[pick % COUNT_OF(integers)];
    case 2:
        return word ^ 1U << pick % 32;
    case 3:
        return pick % 2 ? word + 1 : word - 1;
    default:
        return pick % (pick >> 31 ? 8 : 100);
    }
}

// Texts leave words unaligned, so it looks for a place where one seems to start: an index or a count, or else a float.
static size_t pick_place(ByteReader part, uint64_t *seed) {
    uint32_t wanted = random_next(seed) % 4;
    size_t place = 0;
    for (int attempt = 0; attempt < 200; attempt++) {
        place = random_next(seed) % (part.left - 3);
        uint32_t word = word_at(part.at + place), exponent = word >> 23 & 255;
        if (wanted == 0 || (wanted == 1 ? exponent > 115 && exponent < 135 : word % 256 && word < 1 << 12)) {
            break;
        }
    }
    return place;
}

static void replace_all(char *bytes, size_t size, uint64_t old, uint64_t new) {
    for (char *at = bytes; old != new && (at = memmem(at, size - (size_t)(at - bytes), &old, sizeof old)); at++) {
        memcpy(at, &new, sizeof new);
    }
}

// A geometry's hash precedes it, and is how bodies and compounds name it.
static void repair_shape_hashes(char *bytes, size_t size, const char *shapes) {
    ByteReader reader = {shapes, size - (size_t)(shapes - bytes), false};
    uint32_t store_header[4];
    BYTES_GET(&reader, store_header);
    for (uint32_t i = 0; i < store_header[3]; i++) {
        uint64_t hash;
        GeometryHeader header;
        BYTES_GET(&reader, hash);
        ByteReader block = reader;
        BYTES_GET(&block, header);
        if (block.failed || geometry_size(&header) > reader.left) {
            return;
        }
        replace_all(bytes, size, hash, hash_bytes(HASH_START, reader.at, geometry_size(&header)));
        reader.at += geometry_size(&header), reader.left -= geometry_size(&header);
    }
}

static void repair_checksum(char *bytes, size_t size) {
    uint64_t sum = hash_checksum(bytes, size - sizeof sum);
    memcpy(bytes + size - sizeof sum, &sum, sizeof sum);
}

typedef struct Sample {
    char *bytes;
    size_t size;
    ARRAY(ByteReader) parts; // a part that is listed twice is picked twice as often
    const char *shapes;
} Sample;

static void add_part(Sample *sample, ByteReader part, int weight) {
    for (; part.left >= sizeof(uint32_t) && weight > 0; weight--) {
        assert_ok(ARRAY_PUSH(sample->parts, part));
    }
}

static void find_parts(Sample *sample) {
    ByteReader reader = {sample->bytes, sample->size, false};
    uint32_t format = 0;
    Chunk chunks[MAX_SYSTEMS] = {0};
    assert_ok(container_open(&save_container, &reader, &format));
    const uint32_t header[] = {format, sizeof(StoredPart)};
    sample->shapes = memmem(sample->bytes, sample->size, header, sizeof header);
    assert_non_null(sample->shapes);
    add_part(sample, (ByteReader){sample->shapes, word_at(sample->shapes - sizeof(uint32_t)), false}, 3);
    if (format == 1) {
        add_part(sample, reader, 12);
        return;
    }
    assert_ok(save_find_chunks(reader, world_systems, world_system_count, chunks));
    for (uint32_t i = 0; i < world_system_count; i++) {
        bool is_physics = strcmp(world_systems[i]->tag, "PHYS") == 0;
        add_part(sample, chunks[i].state, is_physics ? 3 : 1);
        add_part(sample, chunks[i].cache, is_physics ? 12 : 3);
    }
}

static char *mutate(const Sample *sample, uint64_t *seed) {
    char *bytes = NEW(char, sample->size);
    memcpy(bytes, sample->bytes, sample->size);
    ByteReader part = sample->parts.items[random_next(seed) % sample->parts.count];
    for (uint32_t count = 1 + random_next(seed) % 4; count > 0; count--) {
        char *at = bytes + (part.at - sample->bytes) + pick_place(part, seed);
        uint32_t word = changed_word(word_at(at), seed);
        memcpy(at, &word, sizeof word);
    }
    repair_shape_hashes(bytes, sample->size, bytes + (sample->shapes - sample->bytes));
    repair_checksum(bytes, sample->size);
    return bytes;
}

// A forged world may fail a call, with an error.
static void play_on(keel_world *world, Capture *capture, uint64_t *seed) {
    keel_body bodies[256];
    keel_character characters[16];
    uint64_t hash;
    for (int tick = 0; tick < 4 && keel_world_hash(world, &hash) && keel_world_step(world); tick++) {
        uint32_t body_count = MIN(keel_body_list(world, bodies, COUNT_OF(bodies)), COUNT_OF(bodies));
        uint32_t character_count = MIN(keel_character_list(world, characters, 16), 16);
        if (tick == 1 && body_count && character_count) {
            keel_body_def def = KEEL_BODY_DEFAULTS;
            def.shape = keel_box(80, 1, 1), def.position.y = 1;
            keel_body_add(world, &def);
            keel_body_remove(world, bodies[random_next(seed) % body_count]);
            keel_body_set_scale(world, bodies[random_next(seed) % body_count], (keel_vec3){2, 1, 1});
            keel_character_set_ragdoll(world, characters[random_next(seed) % character_count], random_next(seed) % 2);
        }
    }
    if (capture_begin(capture, world)) {
        capture_finish(capture);
    }
}

static void try_mutations(keel_world *world, Sample sample, const char *name) {
    find_parts(&sample);
    Capture *capture = capture_create();
    capture_set_debug(capture, true);
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGALRM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal(signals[i], name_trial_and_exit);
    }
    uint32_t refused = 0;
    dropped_caches = 0;
    for (uint32_t trial = first_seed; trial < first_seed + trial_count; trial++) {
        snprintf(running_trial, sizeof running_trial, "%s: seed %u crashed or hung\n", name, trial);
        alarm(240); // long enough to compile a program
        uint64_t seed = trial, before = 0, after = 0;
        char *bytes = mutate(&sample, &seed);
        bool has_hash = keel_world_hash(world, &before);
        if (keel_world_restore(world, bytes, sample.size)) {
            play_on(world, capture, &seed);
        } else {
            refused++;
            assert_true(keel_last_error()[0]);
            assert_true(keel_world_hash(world, &after) == has_hash && after == before);
        }
        free(bytes);
    }
    alarm(0);
    print_message("%s: %u refused, %d without their caches, of %u\n", name, refused, dropped_caches, trial_count);
    assert_true(trial_count < 20 || (refused > 0 && refused < trial_count));
    assert_ok(keel_world_restore(world, sample.bytes, sample.size) && keel_world_step(world));
    capture_destroy(capture);
    free(sample.parts.items);
    free(sample.bytes);
    keel_world_destroy(world);
}

static void a_changed_save_is_refused_or_plays_on(void **state) {
    keel_world *world = open_world(dimensions_of(state));
    Sample sample = {0};
    assert_ok((sample.bytes = keel_world_save(world, &sample.size)));
    try_mutations(world, sample, dimensions_of(state) == 3 ? "format 2 in 3D" : "format 2 in 2D");
}

static void a_changed_save_of_format_1_is_refused_or_plays_on(void **state) {
    const char *path = dimensions_of(state) == 3 ? "world3d.keelsave" : "world2d.keelsave";
    Sample sample = {0};
    assert_ok((sample.bytes = file_read(path, &sample.size)));
    try_mutations(fixture_open(fixture_def(dimensions_of(state))), sample, path);
}

// Its AABB reaches the empty children of the BVHs, which no search may enter.
static void a_cached_shape_may_be_endless(void **state) {
    keel_world *world = fixture_open(fixture_def(dimensions_of(state)));
    const float half = 0.371F, endless[] = {1e32F, 1e32F, 1e32F};
    if (dimensions_of(state) == 3) {
        add_fine_terrain(world, 0);
    }
    keel_body_def def = body_at(KEEL_DYNAMIC, keel_box(2 * half, 2 * half, 2 * half), 5, 5);
    keel_body box = must_add(world, def);
    fixture_cube(world, -5, 5);
    fixture_step(world, 2);
    size_t size = 0;
    char *bytes = keel_world_save(world, &size);
    const uint32_t bits = word_at((const char *)&half), row[] = {bits, bits};
    // The state has the whole size, and only the cache has the half.
    char *at = bytes ? memmem(bytes, size, row, sizeof row) : NULL;
    if (!at) {
        fail_msg("the box is not in the save");
        return;
    }
    memcpy(at, endless, sizeof endless);
    repair_checksum(bytes, size);
    assert_ok(keel_world_restore(world, bytes, size) && keel_body_set_pose(world, box, def.position, def.rotation));
    fixture_step(world, 4);
    free(bytes);
    keel_world_destroy(world);
}

static void assert_cache_is_kept(keel_world *world, keel_world *other) {
    size_t size = 0;
    void *save = keel_world_save(world, &size);
    dropped_caches = 0;
    assert_ok(save && keel_world_restore(other, save, size));
    if (dropped_caches) {
        fail_msg("tick %llu: %s", (unsigned long long)world_tick_count(world), last_warning);
    }
    fixture_step(world, 1), fixture_step(other, 1);
    assert_int_equal(fixture_hash(world), fixture_hash(other));
    free(save);
}

static void the_checks_pass_every_sound_save(void **state) {
    uint32_t dimensions = dimensions_of(state);
    keel_world *world = open_world(dimensions), *other = fixture_open(fixture_def(dimensions));
    Churn churn = churn_begin(world, 60, first_seed);
    uint64_t seed = first_seed;
    for (uint32_t round = 0; round < MIN(trial_count / 4, 300); round++) {
        churn_edit(&churn);
        // A body may not accept a change, and may be a limb or have joints.
        keel_body bodies[512];
        uint32_t count = MIN(keel_body_list(world, bodies, COUNT_OF(bodies)), COUNT_OF(bodies));
        keel_body_set_type(world, bodies[1 + random_next(&seed) % (count - 1)],
                           round % 3 ? KEEL_DYNAMIC : KEEL_KINEMATIC);
        assert_ok(keel_body_set_type(world, keel_body_find(world, "link"), (keel_body_type)(round % 3)));
        keel_body_set_scale(world, bodies[1 + random_next(&seed) % (count - 1)], (keel_vec3){1.2F, 0.9F, 1});
        keel_body_set_layers(world, bodies[1 + random_next(&seed) % (count - 1)], 1 + round % 3, KEEL_ALL_LAYERS);
        assert_ok(keel_character_set_ragdoll(world, keel_character_find(world, "player"), round % 5 == 1));
        size_t size = 0;
        void *save = keel_world_save(world, &size);
        dropped_caches = 0;
        assert_ok(save && keel_world_restore(other, save, size));
        assert_string_equal(dropped_caches ? last_warning : "", "");
        free(save);
        fixture_step(world, 1 + round % 3);
        assert_cache_is_kept(world, other);
    }
    churn_end(&churn);
    keel_world_destroy(other);
}

int main(int argc, char **argv) {
    trial_count = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : trial_count;
    first_seed = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : first_seed;
    // The release's saves name their files by relative paths.
    if (chdir(KEEL_SOURCE_DIR "/tests/release/data") != 0) {
        return 1;
    }
    keel_set_log(note_warning, NULL);
    cmocka_set_test_filter(argc > 3 ? argv[3] : NULL);
    const struct CMUnitTest tests[] = {
        IN_BOTH(the_checks_pass_every_sound_save),
        IN_BOTH(a_cached_shape_may_be_endless),
        IN_BOTH(a_changed_save_is_refused_or_plays_on),
        IN_BOTH(a_changed_save_of_format_1_is_refused_or_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
