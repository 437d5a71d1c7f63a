// A model and how it is rigged, shared by the characters that wear it.
#pragma once

#include "animation/animator.h"
#include "base/memory.h"
#include "keel/controller.h"

typedef struct Costume {
    char *name;
    Model *model; // NULL for characters that have none
    Rig rig;
    keel_controller controller;
    uint64_t digest; // of all that a saved state of the layers refers to
    uint32_t skeleton;
    uint32_t spare_count, first_spare; // of instances that nobody wears; none comes before the second
} Costume;

// One of the animator's.
typedef struct Instance {
    Costume *costume;
    bool is_worn;
} Instance;

// Starts zeroed but for the device.
typedef struct Wardrobe {
    Device *device;
    Animator *animator; // waits for the first model, so that a world without one never compiles it
    ARRAY(Costume *) costumes;
    ARRAY(Instance) instances;
} Wardrobe;

// Loads it at its first use. A NULL name gives the costume with no model.
Costume *wardrobe_find(Wardrobe *wardrobe, const char *name);
void wardrobe_free(Wardrobe *wardrobe);

// These two return NO_INDEX on failure. A new instance is spare until it is taken.
uint32_t wardrobe_add_instance(Wardrobe *wardrobe, Costume *costume);
// With a `wanted` of NO_INDEX, it takes any spare one, or else a new one.
uint32_t wardrobe_take_instance(Wardrobe *wardrobe, Costume *costume, uint32_t wanted);
void wardrobe_return_instance(Wardrobe *wardrobe, uint32_t instance);

const char *costume_action_name(const Costume *costume, uint32_t action);
