// Named sounds, played at points round a listener through OpenAL. With no device every call does nothing.
#pragma once

#include "keel/base.h"

typedef struct Speakers Speakers;

// The device is opened when the first sound is added.
Speakers *speakers_create(void);
// It may be NULL.
void speakers_destroy(Speakers *speakers);

// Mono, from -1 to 1. A later sound takes the name from an earlier.
bool speakers_add(Speakers *speakers, const char *name, const float *samples, uint32_t count, uint32_t rate);
// The directions are of length 1.
void speakers_listen(Speakers *speakers, keel_vec3 position, keel_vec3 ahead, keel_vec3 up);
// A NULL point is the listener's own. An unknown name is warned of once. The oldest voice gives way if all are busy.
void speakers_play(Speakers *speakers, const char *name, const keel_vec3 *point, float gain, float pitch);
