// The turns that the program gives to bones. Each eases towards its latest setting without a jump in velocity.
#pragma once

#include "animation/instance/skeleton_system.h"

// The first two check their settings.
bool bone_turns_set(SkeletonSystem *system, uint32_t instance, uint32_t node, const keel_turn *turn);
bool bone_turns_release(SkeletonSystem *system, uint32_t instance, uint32_t node, float blend_time);
keel_turn bone_turns_get(const SkeletonSystem *system, uint32_t instance, uint32_t node);

// Queues the turns as they will be at the end of the coming tick.
bool bone_turns_upload(SkeletonSystem *system);
void bone_turns_advance(SkeletonSystem *system);

// Turns are saved by their bones' names, and those that a model no longer has are dropped.
void bone_turns_save(const SkeletonSystem *system, ByteWriter *writer);
bool bone_turns_load(SkeletonSystem *system, ByteReader *reader);
