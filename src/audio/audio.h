// Named sounds, played in 3D through OpenAL. With no audio device, every call does nothing.
#pragma once

#include "keel/base.h"

typedef struct Audio Audio;

// The device is opened when the first sound is added.
Audio *audio_create(void);
// Accepts NULL.
void audio_destroy(Audio *audio);

// Mono samples from -1 to 1. A later sound replaces an earlier one of the same name.
bool audio_add(Audio *audio, const char *name, const float *samples, uint32_t count, uint32_t rate);
// Places the listener. The directions are unit vectors.
void audio_listen(Audio *audio, keel_vec3 position, keel_vec3 ahead, keel_vec3 up);
// A NULL point plays at the listener. An unknown name warns once. If all voices are busy, the oldest is stolen.
void audio_play(Audio *audio, const char *name, const keel_vec3 *point, float gain, float pitch);
