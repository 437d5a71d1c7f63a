#include "audio/audio.h"

#include "base/memory.h"
#include "platform/platform.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <math.h>
#include <string.h>

enum { VOICE_COUNT = 32, LOWEST_RATE = 1000, HIGHEST_RATE = 384000, MOST_SAMPLES = 1 << 28 };
static const float full_gain_distance = 4; // m; further off, the gain falls with the distance

typedef struct Clip {
    char *name;
    ALuint buffer; // 0 with no device, and for a name that was only warned of
} Clip;

struct Audio {
    bool has_tried_device;
    ALCdevice *device;
    ALCcontext *context; // NULL is silence
    ALuint voices[VOICE_COUNT];
    uint32_t next_voice;
    ARRAY(Clip) clips;
};

Audio *audio_create(void) {
    return NEW(Audio, 1);
}

static void open_device(Audio *speakers) {
    speakers->has_tried_device = true;
    // Where there is no sound card, OpenAL and the libraries under it would each say so on standard error.
    platform_default_variable("ALSOFT_LOGLEVEL", "0");
    if (!platform_is_special_file("/dev/snd")) {
        platform_default_variable("ALSOFT_DRIVERS", "-alsa,-jack,-port,-sndio,");
    }
    speakers->device = alcOpenDevice(NULL);
    speakers->context = speakers->device ? alcCreateContext(speakers->device, NULL) : NULL;
    if (speakers->context) {
        alcMakeContextCurrent(speakers->context);
        alGenSources(VOICE_COUNT, speakers->voices);
    }
}

void audio_destroy(Audio *speakers) {
    if (!speakers) {
        return;
    }
    if (speakers->context) {
        alDeleteSources(VOICE_COUNT, speakers->voices);
    }
    for (uint32_t i = 0; i < speakers->clips.count; i++) {
        if (speakers->clips.items[i].buffer) {
            alDeleteBuffers(1, &speakers->clips.items[i].buffer);
        }
        free(speakers->clips.items[i].name);
    }
    if (speakers->context) {
        alcMakeContextCurrent(NULL);
        alcDestroyContext(speakers->context);
    }
    if (speakers->device) {
        alcCloseDevice(speakers->device);
    }
    free(speakers->clips.items);
    free(speakers);
}

static Clip *add_clip(Audio *speakers, const char *name) {
    char *copy = text_copy(name);
    if (!copy || !ARRAY_PUSH(speakers->clips, (Clip){copy, 0})) {
        free(copy);
        return NULL;
    }
    return &speakers->clips.items[speakers->clips.count - 1];
}

bool audio_add(Audio *speakers, const char *name, const float *samples, uint32_t count, uint32_t rate) {
    if (!samples || !count || count > MOST_SAMPLES || rate < LOWEST_RATE || rate > HIGHEST_RATE) {
        return FAIL("sound \"%s\": it must have from 1 to %d samples, at %d to %d a second", name, MOST_SAMPLES,
                    LOWEST_RATE, HIGHEST_RATE);
    }
    if (!speakers->has_tried_device) {
        open_device(speakers);
    }
    int16_t *levels = NEW(int16_t, count);
    Clip *clip = levels ? add_clip(speakers, name) : NULL;
    if (clip && speakers->context) {
        for (uint32_t i = 0; i < count; i++) {
            levels[i] = (int16_t)(isnan(samples[i]) ? 0 : lroundf(INT16_MAX * fminf(fmaxf(samples[i], -1), 1)));
        }
        alGenBuffers(1, &clip->buffer);
        alBufferData(clip->buffer, AL_FORMAT_MONO16, levels, (ALsizei)(count * sizeof *levels), (ALsizei)rate);
    }
    free(levels);
    return clip != NULL;
}

void audio_listen(Audio *speakers, keel_vec3 position, keel_vec3 ahead, keel_vec3 up) {
    if (speakers->context) {
        alListener3f(AL_POSITION, position.x, position.y, position.z);
        alListenerfv(AL_ORIENTATION, (const float[]){ahead.x, ahead.y, ahead.z, up.x, up.y, up.z});
    }
}

static ALuint find_buffer(Audio *speakers, const char *name) {
    for (uint32_t i = speakers->clips.count; i-- > 0;) {
        if (strcmp(speakers->clips.items[i].name, name) == 0) {
            return speakers->clips.items[i].buffer;
        }
    }
    log_warning("the sound \"%s\" is not played: the window was given none of that name", name);
    add_clip(speakers, name);
    return 0;
}

static ALuint take_voice(Audio *speakers) {
    ALint state = AL_PLAYING;
    ALuint voice = 0;
    // If all are busy it comes round to the first again, which was started longest ago.
    for (int tries = 0; tries <= VOICE_COUNT && state == AL_PLAYING; tries++) {
        voice = speakers->voices[speakers->next_voice++ % VOICE_COUNT];
        alGetSourcei(voice, AL_SOURCE_STATE, &state);
    }
    alSourceStop(voice);
    return voice;
}

void audio_play(Audio *speakers, const char *name, const keel_vec3 *point, float gain, float pitch) {
    ALuint buffer = find_buffer(speakers, name);
    if (!buffer) {
        return;
    }
    ALuint voice = take_voice(speakers);
    keel_vec3 at = point ? *point : (keel_vec3){0};
    alSourcei(voice, AL_BUFFER, (ALint)buffer);
    alSourcei(voice, AL_SOURCE_RELATIVE, point ? AL_FALSE : AL_TRUE);
    alSource3f(voice, AL_POSITION, at.x, at.y, at.z);
    alSourcef(voice, AL_REFERENCE_DISTANCE, full_gain_distance);
    alSourcef(voice, AL_GAIN, gain);
    alSourcef(voice, AL_PITCH, pitch);
    alSourcePlay(voice);
}
