// The "controller" object of character and scene files, and the rules for a keel_controller.
#pragma once

#include "io/json.h"
#include "keel/controller.h"

// Overlays the keys that are given on a keel_controller, and checks the result. Layers are a scene's to name.
JsonReader controller_read;
// Which fields a "controller" object gives, as a bit for each word of the struct.
uint64_t controller_keys(const JsonValue *value);
// Copies those fields.
void controller_overlay(keel_controller *base, const keel_controller *over, uint64_t keys);
// Errors start with the field's name.
bool controller_check(const keel_controller *controller);
