// Keeps clips that were computed for a model in the cache folder. Failures are ignored: they only cost time.
#pragma once

#include "asset/model/model.h"

// Fills the channels and durations of empty clips. False if there is no sound entry with that many for such a model.
bool clip_cache_read(uint64_t key, const Model *model, ModelClip *clips, uint32_t count);
void clip_cache_write(uint64_t key, const Model *model, const ModelClip *clips, uint32_t count);
