// The "controller" object of character and scene files, and the rules for a keel_controller.
#pragma once

#include "io/json.h"
#include "keel/controller.h"

// Reads the keys that are present over an existing keel_controller, and checks the result. Collision layers are not
// read here, because only a scene knows their names.
JsonReader controller_read;
// The fields that a "controller" object sets, as a mask with a bit for each 32-bit word of the struct.
uint64_t controller_keys(const JsonValue *value);
// Copies the fields in that mask from `over` to `base`.
void controller_overlay(keel_controller *base, const keel_controller *over, uint64_t keys);
// Errors start with the field's name.
bool controller_check(const keel_controller *controller);
