// The weights of instances' morph targets, which the animator blends through the layers as it does their bones.
#pragma once

#include "animation/animator.h"
#include "kernels/animation/held_morph.h"

// Floats: for each instance, one for each of its model's morphs, in the model's order. The pointer never changes.
const Buffer *animator_morph_weights(const Animator *animator);
uint32_t animator_first_morph(const Animator *animator, uint32_t instance);
// One past the last weight of any instance.
uint32_t animator_morph_end(const Animator *animator);
// Queues a write of one item for each weight. The array must not change until the next blocking read.
void animator_write_morph_holds(Animator *animator, const HeldMorph *holds);
