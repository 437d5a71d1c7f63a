// A character's joints and events, through the public API.
#pragma once

#include "base/vector.h"
#include "tests/character/course.h"

#include <stdio.h>
#include <string.h>

enum { MOST_JOINTS = 128 };

typedef struct Joints {
    uint32_t count;
    keel_matrix matrices[MOST_JOINTS];
} Joints;

static inline void read_joints(keel_world *world, keel_figure figure, Joints *joints) {
    joints->count = keel_figure_joint_count(world, figure);
    assert_between(joints->count, 1, MOST_JOINTS);
    assert_ok(keel_figure_joints(world, figure, 0, joints->count, joints->matrices));
}

static inline vec3s origin_of(const keel_matrix *matrix) {
    return (vec3s){{matrix->rows[0][3], matrix->rows[1][3], matrix->rows[2][3]}};
}

static inline vec3s joint_at(const Course *course, const char *name) {
    keel_figure figure = keel_character_figure(course->world, course->hero);
    uint32_t joint = 0;
    keel_matrix matrix = {0};
    assert_ok(keel_figure_joint_find(course->world, figure, name, &joint) &&
              keel_figure_joints(course->world, figure, joint, 1, &matrix));
    return origin_of(&matrix);
}

// It faces +x, on a floor.
static inline keel_character add_actor(keel_world *world, const char *model, float x, bool has_hulls) {
    keel_controller controller = KEEL_CONTROLLER_DEFAULTS;
    controller.hulls = has_hulls;
    keel_character character =
        keel_character_add(world, &(keel_character_def){sizeof(keel_character_def), .model = model, .position.x = x,
                                                        .heading = 90 * DEGREES, .controller = &controller});
    assert_ok(character.id);
    return character;
}

static inline Course stage_actor(void **state, float rate, const char *model, bool has_hulls) {
    keel_world_def def = scenery_def(dimensions_of(state));
    def.tick_rate = rate;
    keel_world *world = scenery_open(def);
    scenery_floor(world, KEEL_STATIC);
    return (Course){world, add_actor(world, model, 0, has_hulls), rate};
}

// A character file for the hero, with these members besides its model.
static inline const char *hero_with(const char *members) {
    char text[1024];
    snprintf(text, sizeof text, "{\"model\": \"" KEEL_SOURCE_DIR "/assets/characters/hero.glb\", %s}", members);
    return scratch_file("hero.json", text);
}

// How many of the last tick's events have this type and name. The last of them is kept.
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

// A restore into a new world then gives the same bits as the old one, joints included.
static inline void assert_resumes(keel_world *world, keel_figure figure, void (*go_on)(keel_world *)) {
    size_t size = 0;
    void *bytes = keel_world_save(world, &size);
    keel_world *worlds[] = {world, scenery_open(scenery_def(3))};
    assert_ok(bytes && keel_world_restore(worlds[1], bytes, size));
    free(bytes);
    static Joints joints[2];
    for (int tick = 0; tick < 12; tick++) {
        for (int i = 0; i < 2; i++) {
            if (tick == 0 && go_on) {
                go_on(worlds[i]);
            }
            scenery_step(worlds[i], 1);
            read_joints(worlds[i], figure, &joints[i]);
        }
        assert_memory_equal(joints[0].matrices, joints[1].matrices, joints->count * sizeof(keel_matrix));
    }
    assert_true(scenery_hash(world) == scenery_hash(worlds[1]));
    keel_world_destroy(worlds[1]);
}
