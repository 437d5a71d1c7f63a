// Morph weights that the program has set. A hold overrides the clips until it is released, and eases in and out.
#pragma once

#include "animation/instance/skeleton_system.h"
#include "animation/morphs.h"

// Part of the save format: add fields only at the end.
typedef struct MorphHold {
    HeldMorph from, to;
    float left, time; // seconds
} MorphHold;

// Eases every morph of this name to a share of 1 and a weight, or to all zeros to release it.
bool morph_holds_set(SkeletonSystem *system, uint32_t instance, const char *name, HeldMorph to, float blend_time);
// The weight of the first morph of this name. It reads the device, unless the weight is known without.
bool morph_holds_get(const SkeletonSystem *system, uint32_t instance, const char *name, float *weight);

// Queues the holds as they will be at the end of the coming tick, if they are changing.
bool morph_holds_upload(SkeletonSystem *system);
void morph_holds_advance(SkeletonSystem *system);

// Holds are saved by their morphs' names, and those that a model no longer has are dropped.
void morph_holds_save(const SkeletonSystem *system, ByteWriter *writer);
bool morph_holds_load(SkeletonSystem *system, ByteReader *reader);
// Writes the weights of the posed instances, for a hash.
void morph_weights_put(const SkeletonSystem *system, ByteWriter *writer);
