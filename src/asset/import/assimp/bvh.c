// Repairs the spellings of a BVH capture that Assimp refuses, and checks the counts that it takes on trust.
#include "asset/import/assimp/assimp_internal.h"

#include <string.h>

static const char SPACE[] = " \t\r\n", LINE_END[] = "\r\n";

// The length of the keyword and the blanks after it, or 0 if the text starts otherwise.
static size_t match_keyword(const char *text, const char *keyword) {
    size_t length = strlen(keyword), blanks = strncmp(text, keyword, length) == 0 ? strspn(text + length, " \t") : 0;
    return blanks ? length + blanks : 0;
}

// A name such as "Bip01 L Thigh" runs to the end of its line, or to a brace.
static void join_words(char *name) {
    size_t length = strcspn(name, "{\r\n");
    while (length > 0 && strchr(SPACE, name[length - 1])) {
        length--;
    }
    for (size_t i = 0; i < length; i++) {
        if (strchr(SPACE, name[i])) {
            name[i] = '_';
        }
    }
}

void bvh_repair(char *text) {
    for (char *line = text; *line; line += strcspn(line, LINE_END)) {
        line += strspn(line, SPACE);
        size_t name = match_keyword(line, "ROOT") + match_keyword(line, "JOINT"), site = match_keyword(line, "End");
        if (name) {
            join_words(line + name);
        } else if (site && line[site] == 's') {
            line[site] = 'S';
        }
    }
}

static const char *next_word(const char *word) {
    word += strcspn(word, SPACE);
    return word + strspn(word, SPACE);
}

static bool is_word(const char *word, const char *keyword) {
    return strcspn(word, SPACE) == strlen(keyword) && strncmp(word, keyword, strlen(keyword)) == 0;
}

static size_t count_words(const char *word, size_t size) {
    size_t count = 0;
    for (const char *end = word + size; word < end; word = next_word(word)) {
        count++;
    }
    return count;
}

bool bvh_check_motion(Import *import, const char *text, double frames_per_second) {
    size_t channels = 0, frames = 0;
    const char *word = text;
    for (; *word && !is_word(word, "Time:"); word = next_word(word)) {
        channels += is_word(word, "CHANNELS") ? strtoul(next_word(word), NULL, 10) : 0;
        frames = is_word(word, "Frames:") ? strtoul(next_word(word), NULL, 10) : frames;
    }
    if (frames == 0 || channels == 0) {
        return FAIL("it has no motion: %s", frames ? "its joints have no channels" : "\"Frames:\" is 0");
    }
    if (frames > 1 && !(isfinite(frames_per_second) && frames_per_second > 0)) {
        return FAIL("its \"Frame Time:\" must be more than 0 seconds");
    }
    const char *first = next_word(next_word(word));
    size_t width = count_words(first, strcspn(first, LINE_END)), total = count_words(first, strlen(first));
    if (total != frames * channels && width != channels) {
        return FAIL("its first frame has %zu values, but its joints have %zu channels", width, channels);
    }
    // Some exporters count one frame too few, which is not worth a warning.
    return total <= (frames + 1) * channels ||
           IMPORT_WARN(import, "it has %zu frames, but \"Frames:\" is %zu, so the rest are left out", total / channels,
                       frames);
}
