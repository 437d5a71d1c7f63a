#include "audio/audio.h"

#include "base/memory.h"
#include "platform/platform.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <math.h>
#include <string.h>

enum { VOICE_COUNT = 32, MIN_RATE = 1000, MAX_RATE = 384000, MAX_SAMPLES = 1 << 28 };
static const float REFERENCE_DISTANCE = 4; // m; beyond it, the gain falls with the distance

typedef struct Clip {
    char *name;
    ALuint buffer; // 0 with no device, and for an unknown name that has been warned about
} Clip;

struct Audio {
    bool has_tried_device;
    ALCdevice *device;
    ALCcontext *context; // NULL if there is no device
    ALuint voices[VOICE_COUNT];
    uint32_t next_voice;
    ARRAY(Clip) clips;
};

Audio *audio_create(void) {
    return NEW(Audio, 1);
}

// Where there is no sound card, OpenAL and the libraries under it would each say so on standard error. This runs at
// load time because the environment can be changed only before there are threads.
__attribute__((constructor)) static void quieten_openal(void) {
    platform_default_variable("ALSOFT_LOGLEVEL", "0");
    if (!platform_is_special_file("/dev/snd")) {
        platform_default_variable("ALSOFT_DRIVERS", "-alsa,-jack,-port,-sndio,");
    }
}

static void open_device(Audio *audio) {
    audio->has_tried_device = true;
    audio->device = alcOpenDevice(NULL);
    audio->context = audio->device ? alcCreateContext(audio->device, NULL) : NULL;
    if (audio->context) {
        alcMakeContextCurrent(audio->context);
        alGenSources(VOICE_COUNT, audio->voices);
    }
}

void audio_destroy(Audio *audio) {
    if (!audio) {
        return;
    }
    if (audio->context) {
        alDeleteSources(VOICE_COUNT, audio->voices);
        for (uint32_t i = 0; i < audio->clips.count; i++) {
            alDeleteBuffers(1, &audio->clips.items[i].buffer);
        }
        alcMakeContextCurrent(NULL);
        alcDestroyContext(audio->context);
    }
    for (uint32_t i = 0; i < audio->clips.count; i++) {
        free(audio->clips.items[i].name);
    }
    if (audio->device) {
        alcCloseDevice(audio->device);
    }
    free(audio->clips.items);
    free(audio);
}

static Clip *add_clip(Audio *audio, const char *name) {
    char *copy = text_copy(name);
    if (!copy || !ARRAY_PUSH(audio->clips, (Clip){copy, 0})) {
        free(copy);
        return NULL;
    }
    return &audio->clips.items[audio->clips.count - 1];
}

bool audio_add(Audio *audio, const char *name, const float *samples, uint32_t count, uint32_t rate) {
    if (!samples || !count || count > MAX_SAMPLES || rate < MIN_RATE || rate > MAX_RATE) {
        return FAIL("sound \"%s\": it must have from 1 to %d samples, at %d to %d a second", name, MAX_SAMPLES,
                    MIN_RATE, MAX_RATE);
    }
    if (!audio->has_tried_device) {
        open_device(audio);
    }
    int16_t *pcm = NEW(int16_t, count);
    Clip *clip = pcm ? add_clip(audio, name) : NULL;
    if (clip && audio->context) {
        for (uint32_t i = 0; i < count; i++) {
            pcm[i] = (int16_t)(isnan(samples[i]) ? 0 : lroundf(INT16_MAX * fminf(fmaxf(samples[i], -1), 1)));
        }
        alGenBuffers(1, &clip->buffer);
        alBufferData(clip->buffer, AL_FORMAT_MONO16, pcm, (ALsizei)(count * sizeof *pcm), (ALsizei)rate);
    }
    free(pcm);
    return clip != NULL;
}

void audio_listen(Audio *audio, keel_vec3 position, keel_vec3 ahead, keel_vec3 up) {
    if (audio->context) {
        alListener3f(AL_POSITION, position.x, position.y, position.z);
        alListenerfv(AL_ORIENTATION, (const float[]){ahead.x, ahead.y, ahead.z, up.x, up.y, up.z});
    }
}

static ALuint find_buffer(Audio *audio, const char *name) {
    for (uint32_t i = audio->clips.count; i-- > 0;) {
        if (strcmp(audio->clips.items[i].name, name) == 0) {
            return audio->clips.items[i].buffer;
        }
    }
    log_warning("the sound \"%s\" is not played: the window was given none of that name", name);
    add_clip(audio, name);
    return 0;
}

static ALuint take_voice(Audio *audio) {
    ALint state = AL_PLAYING;
    ALuint voice = 0;
    // Round robin. If all voices are busy it comes back to the first, which was started longest ago.
    for (int tries = 0; tries <= VOICE_COUNT && state == AL_PLAYING; tries++) {
        voice = audio->voices[audio->next_voice++ % VOICE_COUNT];
        alGetSourcei(voice, AL_SOURCE_STATE, &state);
    }
    alSourceStop(voice);
    return voice;
}

void audio_play(Audio *audio, const char *name, const keel_vec3 *point, float gain, float pitch) {
    ALuint buffer = find_buffer(audio, name);
    if (!buffer) {
        return;
    }
    ALuint voice = take_voice(audio);
    keel_vec3 at = point ? *point : (keel_vec3){0};
    alSourcei(voice, AL_BUFFER, (ALint)buffer);
    alSourcei(voice, AL_SOURCE_RELATIVE, point ? AL_FALSE : AL_TRUE);
    alSource3f(voice, AL_POSITION, at.x, at.y, at.z);
    alSourcef(voice, AL_REFERENCE_DISTANCE, REFERENCE_DISTANCE);
    alSourcef(voice, AL_GAIN, gain);
    alSourcef(voice, AL_PITCH, pitch);
    alSourcePlay(voice);
}
