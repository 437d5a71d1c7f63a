// A soak test: an hour of random play, or the minutes given as an argument. Bodies, joints, characters and NPCs are
// added and removed, terrain, hulls and clips are streamed, and the world is saved and restored. Their numbers are
// bounded, so memory must be too.
#include "base/memory.h"
#include "io/file.h"
#include "keel/keel.h"
#include "tests/support/testing.h"

#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

enum {
    BODIES = 40,
    CHARACTERS = 3,
    NPCS = 4,
    CHUNKS = 9,
    TICKS_A_MINUTE = 3600,
    TICKS_A_SAVE = 600,
    ALLOWED_GROWTH = 256 << 10
};

static double minutes = 60;

// The ids in play. It is plain data, and is rewound with the world.
typedef struct LiveIds {
    keel_body bodies[BODIES], chunks[CHUNKS];
    keel_figure figure;
    keel_character characters[CHARACTERS];
    keel_npc npcs[NPCS];
} LiveIds;

typedef struct Play {
    keel_world *world;
    uint64_t seed;
    LiveIds ids, saved_cast;
    void *save;
    size_t save_size;
} Play;

static uint32_t random_below(Play *play, uint32_t sides) {
    return random_next(&play->seed) % sides;
}

static keel_vec3 random_position(Play *play, float height) {
    float x = random_between(&play->seed, -5, 5);
    return (keel_vec3){x, height, random_between(&play->seed, -5, 5)};
}

static keel_shape dumbbell(keel_world *world) {
    keel_part parts[2] = {KEEL_PART_DEFAULTS, KEEL_PART_DEFAULTS};
    parts[0].shape = parts[1].shape = keel_sphere(0.25f);
    parts[1].position.x = 0.5f;
    return keel_compound(world, parts, COUNT_OF(parts));
}

static keel_shape rock(Play *play) {
    keel_vec3 points[12];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        keel_vec3 point = random_position(play, random_between(&play->seed, -5, 5));
        points[i] = (keel_vec3){point.x / 10, point.y / 10, point.z / 10};
    }
    return keel_hull(play->world, points, COUNT_OF(points));
}

// The chunks make a square of three by three, which just shows through the floor.
static void replace_chunk(Play *play) {
    uint32_t index = random_below(play, CHUNKS), row = index / 3;
    keel_body *chunk = &play->ids.chunks[index];
    assert_ok(!chunk->id || keel_body_remove(play->world, *chunk));
    float heights[9 * 9];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = random_between(&play->seed, 0.4f, 0.6f);
    }
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.type = KEEL_STATIC;
    def.shape = keel_height_field(play->world, heights, 9, 9, 1, 1);
    def.position = (keel_vec3){8 * (float)(index % 3) - 8, 0, 8 * (float)row - 8};
    *chunk = keel_body_add(play->world, &def);
    assert_ok(chunk->id);
}

static void play_clip(Play *play) {
    keel_figure *figure = &play->ids.figure;
    *figure = figure->id ? *figure : keel_figure_add(play->world, &KEEL_FIGURE_DEFAULTS);
    keel_clip clip = KEEL_CLIP_DEFAULTS;
    clip.name = "idle";
    clip.start = random_between(&play->seed, 0, 0.5f);
    assert_ok(keel_figure_play(play->world, *figure, 0, &clip));
}

static void replace_body(Play *play) {
    keel_body *body = &play->ids.bodies[random_below(play, BODIES)],
              other = play->ids.bodies[random_below(play, BODIES)];
    bool is_joined = other.id && other.id != body->id && random_below(play, 4) == 0;
    assert_ok(!body->id || keel_body_remove(play->world, *body));
    char name[32];
    snprintf(name, sizeof name, "body %u", random_next(&play->seed));
    float size = random_between(&play->seed, 0.3f, 1);
    keel_body_def def = KEEL_BODY_DEFAULTS;
    def.name = name;
    def.shape = random_below(play, 2) ? keel_box(size, 0.5f, size) : keel_sphere(size / 2);
    def.shape = random_below(play, 4) ? def.shape : dumbbell(play->world);
    def.shape = random_below(play, 2) ? def.shape : rock(play);
    def.position = random_position(play, 3);
    def.density = 50;
    def.events = 1;
    *body = keel_body_add(play->world, &def);
    assert_ok(body->id);
    keel_joint_def joint = KEEL_JOINT_DEFAULTS;
    joint.type = KEEL_BALL;
    joint.name = name;
    joint.body_a = *body;
    joint.body_b = other;
    joint.anchor = def.position;
    joint.break_force = 2000;
    assert_ok(!is_joined || keel_joint_add(play->world, &joint).id);
}

static void update_character(Play *play) {
    uint32_t index = random_below(play, CHARACTERS);
    keel_character *character = &play->ids.characters[index];
    if (!character->id || random_below(play, 8) == 0) {
        assert_ok(!character->id || keel_character_remove(play->world, *character));
        keel_character_def def = KEEL_CHARACTER_DEFAULTS;
        def.player = index == 0;
        def.position = random_position(play, 1);
        *character = keel_character_add(play->world, &def);
    }
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move = random_position(play, 0);
    input.gait = (keel_gait)random_below(play, 3);
    input.jump = random_below(play, 4) == 0;
    input.crouch = random_below(play, 8) == 0;
    input.action = random_below(play, 2) ? "punch" : NULL;
    assert_ok(keel_character_set_input(play->world, *character, &input));
}

// Dead NPCs are removed by the engine.
static void update_npc(Play *play) {
    keel_npc *npc = &play->ids.npcs[random_below(play, NPCS)];
    if (keel_npc_get(play->world, *npc, &KEEL_NPC_STATE)) {
        assert_ok(random_below(play, 4) ? keel_npc_hurt(play->world, *npc, 12) : keel_npc_remove(play->world, *npc));
        return;
    }
    keel_npc_def def = KEEL_NPC_DEFAULTS;
    def.type = random_below(play, 2) ? "fox" : "frog";
    def.motion = random_below(play, 2) ? KEEL_NPC_MOVER : KEEL_NPC_BODY;
    def.position = random_position(play, 1);
    *npc = keel_npc_add(play->world, &def);
    assert_ok(npc->id);
}

static void save_or_restore(Play *play) {
    if (play->save) {
        assert_ok(keel_world_restore(play->world, play->save, play->save_size));
        play->ids = play->saved_cast;
        free(play->save);
        play->save = NULL;
    } else {
        play->save = keel_world_save(play->world, &play->save_size);
        play->saved_cast = play->ids;
        assert_ok(play->save);
    }
}

typedef struct Usage {
    size_t heap, resident; // bytes; the second also covers what bypasses malloc
} Usage;

// Gives the peak, as sampled once a simulated second.
static Usage play_for(Play *play, double share, bool restores) {
    static void (*const deeds[])(Play *) = {replace_body, replace_body,  update_character,
                                            update_npc,   replace_chunk, play_clip};
    Usage peak = {0};
    for (uint32_t tick = 1; tick <= share * minutes * TICKS_A_MINUTE; tick++) {
        if (random_below(play, 4) == 0) {
            deeds[random_below(play, COUNT_OF(deeds))](play);
        }
        if (tick % TICKS_A_SAVE == 0 || tick % TICKS_A_SAVE == TICKS_A_SAVE - 30) {
            save_or_restore(play);
            if (!restores) {
                free(play->save);
                play->save = NULL;
            }
        }
        assert_ok(keel_world_step(play->world));
        if (tick % 60 == 0) {
            struct mallinfo2 heap = mallinfo2();
            char *pages = file_read("/proc/self/statm", NULL), *second = NULL;
            assert_ok(pages && strtoul(pages, &second, 10));
            peak.heap = MAX(peak.heap, heap.uordblks + heap.hblkhd);
            peak.resident = MAX(peak.resident, strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE));
            free(pages);
        }
    }
    return peak;
}

static void memory_does_not_grow(void **state) {
    (void)state;
    Play play = {.world = keel_world_create(&KEEL_WORLD_DEFAULTS), .seed = 1};
    keel_body_def floor = KEEL_BODY_DEFAULTS;
    floor.type = KEEL_STATIC;
    floor.shape = keel_box(400, 1, 400);
    assert_ok(play.world && keel_body_add(play.world, &floor).id &&
              keel_npc_types_load(play.world, KEEL_SOURCE_DIR "/assets/configs/npcs.json"));
    // A restore rebuilds everything, which would hide growth within one world, so the second half has no restores.
    Usage early = play_for(&play, 1 / 6.0, true), restored = play_for(&play, 1 / 3.0, true);
    Usage late = play_for(&play, 1 / 2.0, false);
    print_message("peak heap: %zu, %zu, %zu KiB; resident: %zu, %zu, %zu KiB\n", early.heap >> 10, restored.heap >> 10,
                  late.heap >> 10, early.resident >> 10, restored.resident >> 10, late.resident >> 10);
    // A brief run has not filled its tables yet. It is for the sanitizers, which find leaks at its end.
    if (minutes >= 10) {
        assert_in_range(MAX(restored.heap, late.heap), 0, early.heap + ALLOWED_GROWTH);
        assert_in_range(MAX(restored.resident, late.resident), 0, early.resident + early.resident / 20);
    }
    free(play.save);
    keel_world_destroy(play.world);
}

int main(int argc, char **argv) {
    minutes = argc > 1 ? strtod(argv[1], NULL) : minutes;
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_does_not_grow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
