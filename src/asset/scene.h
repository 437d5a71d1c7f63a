// A scene file as plain data, checked and ready to be added to a world.
#pragma once

#include "keel/keel.h"

// The whole state of the controls from a moment on.
typedef struct SceneInput {
    double at; // seconds
    keel_input input;
} SceneInput;

typedef struct SceneCharacter {
    keel_character_def def; // `model` is a shipped name, or a path that works from the current folder
    uint32_t input_count;
    SceneInput *inputs; // in order of time, and of the file where times are equal
} SceneCharacter;

typedef struct Scene {
    char *path;
    uint32_t dimensions;
    keel_vec3 gravity;
    float tick_rate;
    bool sleep;
    uint32_t body_count, character_count;
    keel_body_def *bodies;
    SceneCharacter *characters;
} Scene;

// Errors name the file, the place and the cause.
Scene *scene_load(const char *path);
void scene_free(Scene *scene);
