// The sample models under $KEEL_SAMPLES, and the poses that other programs computed for them.
#pragma once

#include "asset/model/model.h"

// Fills one model-space matrix per node. A clip of -1 is the rest pose, and clips do not loop.
typedef void PoseFunction(void *user, const Model *model, int32_t clip, float time, Affine *worlds);

bool samples_available(void);
// Takes a path within the samples, and fails the test if the model does not load.
Model *sample_load(const char *name);

// Calls `visit` with the path, within the samples, of each model that has a poses file. Gives their number.
uint32_t samples_for_each(void (*visit)(const char *name, void *user), void *user);
// Compares clips, joints and bounds with the model's poses file. Prints each mismatch, and gives their number.
uint32_t sample_mismatches(const char *name, const Model *model, PoseFunction *pose, void *user);
