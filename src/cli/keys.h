// Turns the controls into a character's input.
#pragma once

#include "render/camera.h"

#include <string.h>

static inline keel_input keys_to_input(const Controls *controls, const Camera *camera) {
    keel_input input = KEEL_INPUT_DEFAULTS;
    input.move = camera_move(camera, controls);
    input.gait = controls->gait;
    input.jump = controls->jump;
    input.action = controls->action;
    input.crouch = controls->crouch;
    input.looking = controls->look;
    input.look_at = controls->look ? camera_look_point(camera) : (keel_vec3){0};
    return input;
}

static inline bool keys_same_vector(keel_vec3 a, keel_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool keys_same_input(const keel_input *a, const keel_input *b) {
    bool same_action = a->action && b->action ? strcmp(a->action, b->action) == 0 : a->action == b->action;
    return keys_same_vector(a->move, b->move) && a->gait == b->gait && a->jump == b->jump && same_action &&
           a->crouch == b->crouch && a->looking == b->looking && keys_same_vector(a->look_at, b->look_at);
}
