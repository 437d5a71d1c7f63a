// Helpers that read a character's bones and events through the public API.
#pragma once

#include "base/vector.h"
#include "tests/character/fixture.h"

#include <stdio.h>
#include <string.h>

enum { MAX_BONES = 128 };

typedef struct Bones {
    uint32_t count;
    keel_matrix matrices[MAX_BONES];
} Bones;

static inline void read_bones(keel_world *world, keel_figure figure, Bones *bones) {
    bones->count = keel_figure_joint_count(world, figure);
    assert_between(bones->count, 1, MAX_BONES);
    assert_ok(keel_figure_joints(world, figure, 0, bones->count, bones->matrices));
}

static inline vec3s origin_of(const keel_matrix *matrix) {
    return (vec3s){{matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]}};
}

static inline vec3s named_bone_position(const Fixture *fixture, const char *name) {
    keel_figure figure = keel_character_figure(fixture->world, fixture->hero);
    uint32_t bone = 0;
    keel_matrix matrix = {0};
    assert_ok(keel_figure_joint_find(fixture->world, figure, name, &bone) &&
              keel_figure_joints(fixture->world, figure, bone, 1, &matrix));
    return origin_of(&matrix);
}

// The character faces +x, at y = 0.
static inline keel_character add_animated_character(keel_world *world, const char *model, float x, bool has_hulls) {
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    controller.hulls = has_hulls;
    keel_character character =
        keel_character_add(world, &(keel_character_def){sizeof(keel_character_def), .model = model, .position.x = x,
                                                        .heading = 90 * DEGREES, .controller = &controller});
    assert_ok(character.id);
    return character;
}

static inline Fixture animated_fixture_open(void **state, float rate, const char *model, bool has_hulls) {
    keel_world_def def = fixture_def(dimensions_of(state));
    def.tick_rate = rate;
    keel_world *world = fixture_open(def);
    fixture_floor(world, KEEL_STATIC);
    return (Fixture){world, add_animated_character(world, model, 0, has_hulls), rate};
}

// Writes a character file for the hero's model, with these extra JSON members.
static inline const char *hero_with(const char *members) {
    char text[1024];
    snprintf(text, sizeof text, "{\"model\": \"" KEEL_SOURCE_DIR "/assets/characters/hero.glb\", %s}", members);
    return scratch_file("hero.json", text);
}

// Counts the last tick's events of this type and name, and copies the last of them.
static inline uint32_t events_named(const keel_world *world, keel_event_type type, const char *name, keel_event *last) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < keel_event_count(world); i++) {
        keel_event event = KEEL_EVENT;
        assert_ok(keel_event_get(world, i, &event));
        if (event.type == type && strcmp(event.name, name) == 0) {
            *last = event;
            count++;
        }
    }
    return count;
}

// Restores a save into a new world, and checks that both worlds continue bit for bit, bones included.
static inline void assert_resumes(keel_world *world, keel_figure figure, void (*after_restore)(keel_world *)) {
    size_t size = 0;
    void *bytes = keel_world_save(world, &size);
    keel_world *worlds[] = {world, fixture_open(fixture_def(3))};
    assert_ok(bytes && keel_world_restore(worlds[1], bytes, size));
    free(bytes);
    static Bones bones[2];
    for (int tick = 0; tick < 12; tick++) {
        for (int i = 0; i < 2; i++) {
            if (tick == 0 && after_restore) {
                after_restore(worlds[i]);
            }
            fixture_step(worlds[i], 1);
            read_bones(worlds[i], figure, &bones[i]);
        }
        assert_memory_equal(bones[0].matrices, bones[1].matrices, bones->count * sizeof(keel_matrix));
    }
    assert_true(fixture_hash(world) == fixture_hash(worlds[1]));
    keel_world_destroy(worlds[1]);
}
