// Named sounds, played at points round a listener through OpenAL. With no device every call does nothing.
#pragma once

#include "keel/base.h"

typedef struct Audio Audio;

// The device is opened when the first sound is added.
Audio *audio_create(void);
// It may be NULL.
void audio_destroy(Audio *speakers);

// Mono, from -1 to 1. A later sound takes the name from an earlier.
bool audio_add(Audio *speakers, const char *name, const float *samples, uint32_t count, uint32_t rate);
// The directions are of length 1.
void audio_listen(Audio *speakers, keel_vec3 position, keel_vec3 ahead, keel_vec3 up);
// A NULL point is the listener's own. An unknown name is warned of once. The oldest voice gives way if all are busy.
void audio_play(Audio *speakers, const char *name, const keel_vec3 *point, float gain, float pitch);
