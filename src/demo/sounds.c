// The demo's sounds, synthesised from a few decaying tones and filtered noise.
#include "demo/rules.h"

#include <stdlib.h>

enum { RATE = 22050 };
static const float TWO_PI = 6.2831853f;

// Times are in seconds, and pitches in hertz.
typedef struct Tone {
    float gain, pitch, decay;
    float glide; // the fraction by which its pitch rises as it decays
    float delay;
} Tone;

typedef struct Noise {
    float gain, low, high, attack, decay;
    float grain; // how often it crackles instead of hissing, from 0 to 1
} Noise;

typedef struct SoundDef {
    const char *name;
    float length;
    Noise noise;
    Tone tones[5];
} SoundDef;

static const SoundDef sound_defs[] = {
    {"step", 0.16f, {0.55f, 200, 1400, 0.004f, 0.028f, 0.3f}, {{0.4f, 105, 0.025f, -0.3f, 0}}},
    {"land", 0.3f, {0.6f, 100, 900, 0.003f, 0.055f, 0.2f}, {{0.65f, 90, 0.06f, -0.45f, 0}}},
    {"swing", 0.3f, {0.7f, 500, 1600, 0.06f, 0.05f, 0}, {{.gain = 0}}},
    {"blow", 0.3f, {0.7f, 300, 3200, 0.001f, 0.02f, 0}, {{0.7f, 170, 0.06f, -0.6f, 0}}},
    {"knock", 0.25f, {0.35f, 600, 3000, 0.001f, 0.012f, 0}, {{0.4f, 230, 0.04f, 0, 0}, {0.22f, 590, 0.025f, 0, 0}}},
    {"crash", 1.1f, {0.9f, 60, 800, 0.004f, 0.22f, 0.75f}, {{0.55f, 62, 0.18f, -0.4f, 0}}},
    {"splinter",
     0.55f,
     {0.9f, 700, 4500, 0.001f, 0.09f, 0.9f},
     {{0.3f, 310, 0.04f, 0, 0}, {0.2f, 470, 0.03f, 0, 0.06f}}},
    {"splash",
     1.1f,
     {0.75f, 350, 3800, 0.025f, 0.2f, 0.35f},
     {{0.3f, 150, 0.07f, 1.2f, 0}, {0.1f, 520, 0.04f, 1, 0.2f}}},
    {"ripple", 0.5f, {0.4f, 500, 2600, 0.05f, 0.09f, 0.4f}, {{0.08f, 480, 0.04f, 1, 0.07f}}},
    {"hurt", 0.35f, {0.3f, 200, 1500, 0.002f, 0.04f, 0}, {{0.4f, 330, 0.09f, -0.5f, 0}, {0.3f, 349, 0.09f, -0.5f, 0}}},
    {"gem",
     0.8f,
     {.gain = 0},
     {{0.3f, 1319, 0.07f, 0, 0}, {0.3f, 1976, 0.16f, 0, 0.07f}, {0.08f, 3952, 0.1f, 0, 0.07f}}},
    {"gong",
     2.4f,
     {0.2f, 800, 4000, 0.001f, 0.02f, 0},
     {{0.35f, 196, 0.55f, 0, 0}, {0.22f, 467, 0.4f, 0, 0}, {0.15f, 741, 0.3f, 0, 0}, {0.1f, 1190, 0.2f, 0, 0}}},
    {"fanfare",
     2.6f,
     {.gain = 0},
     {{0.2f, 523, 0.5f, 0, 0},
      {0.2f, 659, 0.5f, 0, 0.14f},
      {0.2f, 784, 0.5f, 0, 0.28f},
      {0.25f, 1047, 0.5f, 0, 0.48f},
      {0.2f, 262, 0.5f, 0, 0.48f}}},
};

static void add_tone(float *samples, uint32_t count, const Tone *tone) {
    float phase = 0;
    for (uint32_t first = (uint32_t)(tone->delay * RATE), i = first; tone->gain > 0 && i < count; i++) {
        float time = (float)(i - first) / RATE, level = expf(-time / tone->decay);
        phase = fmodf(phase + tone->pitch * (1 + tone->glide * (1 - level)) / RATE, 1);
        samples[i] += tone->gain * level * fminf(time / 0.002f, 1) * sinf(TWO_PI * phase);
    }
}

static void add_noise(float *samples, uint32_t count, const Noise *noise) {
    Play random_state = {.random_state = count};
    float high_rate = -expm1f(-TWO_PI * noise->high / RATE), low_rate = -expm1f(-TWO_PI * noise->low / RATE);
    float once = 0, twice = 0, rumble = 0, swell = 1;
    for (uint32_t i = 0; noise->gain > 0 && i < count; i++) {
        float time = (float)i / RATE;
        swell = i % 128                                            ? swell
                : random_range(&random_state, 0, 1) < noise->grain ? random_range(&random_state, 0, 1.4f)
                                                                   : 1;
        once += high_rate * (swell * random_range(&random_state, -1, 1) / sqrtf(high_rate) - once);
        twice += high_rate * (once - twice);
        rumble += low_rate * (twice - rumble);
        float level = time < noise->attack ? time / noise->attack : expf((noise->attack - time) / noise->decay);
        samples[i] += noise->gain * level * (twice - rumble);
    }
}

void sounds_add(keel_window *window) {
    for (const SoundDef *def = sound_defs; def < sound_defs + LENGTH_OF(sound_defs); def++) {
        uint32_t count = (uint32_t)(def->length * RATE);
        float *samples = calloc(count, sizeof *samples);
        if (!samples) {
            return;
        }
        add_noise(samples, count, &def->noise);
        for (size_t i = 0; i < LENGTH_OF(def->tones); i++) {
            add_tone(samples, count, &def->tones[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            samples[i] = tanhf(samples[i]) * fminf(10 * (float)(count - i) / (float)count, 1);
        }
        keel_window_add_sound(window, def->name, samples, count, RATE);
        free(samples);
    }
}
