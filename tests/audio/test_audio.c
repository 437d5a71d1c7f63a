// Checks the mixed output, through OpenAL Soft's driver that writes a WAV file.
#include "audio/audio.h"
#include "base/memory.h"
#include "io/file.h"
#include "platform/platform.h"
#include "tests/base/warnings.h"
#include "tests/support/testing.h"

#include <math.h>
#include <sys/stat.h>

enum { RATE = 44100, TONE_SAMPLES = RATE / 10, FRAME_BYTES = 4, HEADER_BYTES = 128 };

static const char *recording;

typedef struct Loudness {
    double left, right;
} Loudness;

static Audio *open_with_tone(void) {
    float tone[TONE_SAMPLES];
    for (int i = 0; i < TONE_SAMPLES; i++) {
        tone[i] = 0.4f * sinf(0.1f * (float)i);
    }
    Audio *audio = audio_create();
    assert_ok(audio && audio_add(audio, "tone", tone, TONE_SAMPLES, RATE));
    return audio;
}

static off_t bytes_recorded(void) {
    struct stat facts;
    assert_int_equal(stat(recording, &facts), 0);
    return facts.st_size;
}

// The listener is at x = 10 and faces +z, so its left is +x.
static Loudness hear(keel_vec3 point) {
    Audio *audio = open_with_tone();
    audio_listen(audio, (keel_vec3){10, 0, 0}, (keel_vec3){0, 0, 1}, (keel_vec3){0, 1, 0});
    audio_play(audio, "tone", &point, 1, 1);
    for (off_t end = bytes_recorded() + (off_t)3 * TONE_SAMPLES * FRAME_BYTES; bytes_recorded() < end;) {
        platform_sleep(0.02);
    }
    audio_destroy(audio);
    size_t size = 0;
    char *bytes = file_read(recording, &size);
    assert_ok(bytes);
    Loudness energy = {0};
    for (size_t at = HEADER_BYTES; at + FRAME_BYTES <= size; at += FRAME_BYTES) {
        int16_t frame[2];
        memcpy(frame, bytes + at, sizeof frame);
        energy.left += frame[0] * frame[0];
        energy.right += frame[1] * frame[1];
    }
    free(bytes);
    return (Loudness){sqrt(energy.left), sqrt(energy.right)};
}

static void a_sound_comes_from_its_side(void **state) {
    (void)state;
    Loudness from_left = hear((keel_vec3){13, 0, 0}), from_right = hear((keel_vec3){7, 0, 0});
    assert_true(from_left.left > 3 * from_left.right && from_right.right > 3 * from_right.left);
}

static void it_is_half_as_loud_at_eight_metres_as_within_four(void **state) {
    (void)state;
    Loudness close = hear((keel_vec3){10, 0, 2}), distant = hear((keel_vec3){10, 0, 8});
    assert_near(close.left / close.right, 1, 0.02);
    assert_near(distant.left / close.left, 0.5, 0.03);
}

static void an_unknown_name_is_warned_of_once(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    Audio *audio = open_with_tone();
    audio_play(audio, "tome", NULL, 1, 1);
    audio_play(audio, "tome", NULL, 1, 1);
    audio_destroy(audio);
    assert_int_equal(warnings->count, 1);
    assert_contains(warnings->text, "\"tome\"");
}

static void a_device_that_cannot_be_opened_is_silence(void **state) {
    (void)state;
    const Warnings *warnings = warnings_collect();
    remove(recording);
    assert_int_equal(mkdir(recording, 0700), 0);
    Audio *audio = open_with_tone();
    audio_play(audio, "tone", &(keel_vec3){1, 0, 0}, 1, 1);
    audio_destroy(audio);
    assert_int_equal(remove(recording), 0);
    assert_string_equal(warnings->text, "");
}

static int choose_driver(void **state) {
    (void)state;
    recording = scratch_path("heard.wav");
    char *settings = text_format("channels = stereo\nsample-type = int16\nfrequency = %d\nstereo-encoding = panpot\n"
                                 "[wave]\nfile = %s\n",
                                 RATE, recording);
    setenv("ALSOFT_CONF", scratch_file("alsoft.conf", settings), 1);
    free(settings);
    return setenv("ALSOFT_DRIVERS", "wave", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_comes_from_its_side),
        cmocka_unit_test(it_is_half_as_loud_at_eight_metres_as_within_four),
        cmocka_unit_test(an_unknown_name_is_warned_of_once),
        cmocka_unit_test(a_device_that_cannot_be_opened_is_silence),
    };
    return cmocka_run_group_tests(tests, choose_driver, NULL);
}
