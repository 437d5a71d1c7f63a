// Repairs an MTL file for Assimp, which tells statements apart by their first letters, so that one that it does not
// know, such as Blender's "aniso", can fail the whole model. It also drops most of a map's options.
#include "asset/import/assimp/assimp_internal.h"
#include "base/ascii.h"

#include <math.h>

// Put before a map's options, it makes Assimp pass them on as a part of the file's name.
static const char OPTIONS_MARK = '|';
static const char BLANKS[] = " \t";

typedef enum Argument { NAME, NUMBERS, MAP } Argument;

typedef struct Statement {
    const char *keyword;
    Argument argument;
    const char *spelling; // the one that Assimp knows, if that differs
} Statement;

static const Statement statements[] = {
    {"newmtl", NAME, NULL},         {"Kd", NUMBERS, NULL},   {"Ks", NUMBERS, NULL},
    {"Ke", NUMBERS, NULL},          {"Ns", NUMBERS, NULL},   {"d", NUMBERS, NULL},
    {"Tr", NUMBERS, NULL},          {"Pr", NUMBERS, NULL},   {"Pm", NUMBERS, NULL},
    {"map_Kd", MAP, NULL},          {"map_Ke", MAP, NULL},   {"map_d", MAP, NULL},
    {"map_Pr", MAP, NULL},          {"map_Pm", MAP, NULL},   {"norm", MAP, NULL},
    {"map_Kn", MAP, "norm"},        {"map_bump", MAP, NULL}, {"bump", MAP, "map_bump"},
    {"map_emissive", MAP, "map_Ke"}};
// Blender writes its roughness and metalness maps as these.
static const Statement blender_statements[] = {
    {"map_Ns", MAP, "map_Pr"}, {"map_refl", MAP, "map_Pm"}, {"refl", MAP, "map_Pm"}};

static const Statement *find_statement(const char *keyword, const Statement *known, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(keyword, known[i].keyword) == 0) {
            return &known[i];
        }
    }
    return NULL;
}

static bool starts_with_number(const char *text) {
    text += *text == '-' || *text == '+';
    text += *text == '.';
    return *text >= '0' && *text <= '9';
}

static void copy_line(char *line, bool is_from_blender, ByteWriter *out) {
    for (size_t length = strlen(line); length > 0 && strchr(BLANKS, line[length - 1]); length--) {
        line[length - 1] = '\0';
    }
    line += strspn(line, BLANKS);
    const char *keyword = strsep(&line, BLANKS), *rest = line ? line + strspn(line, BLANKS) : "";
    const Statement *statement = find_statement(keyword, statements, COUNT_OF(statements));
    if (!statement && is_from_blender) {
        statement = find_statement(keyword, blender_statements, COUNT_OF(blender_statements));
    }
    if (statement && (statement->argument != NUMBERS || starts_with_number(rest))) {
        keyword = statement->spelling ? statement->spelling : statement->keyword;
        bytes_put(out, keyword, strlen(keyword));
        bytes_put(out, (const char[]){' ', OPTIONS_MARK}, statement->argument == MAP ? 2 : 1);
        bytes_put(out, rest, strlen(rest));
        bytes_put(out, "\n", 1);
    }
}

bool mtl_repair(char *text, bool is_from_blender, ByteWriter *out) {
    for (char *at = text; (at = strchr(at, '\\')); at++) { // a backslash at the end of a line continues it
        size_t length = starts_with(at, "\\\r\n") ? 3 : starts_with(at, "\\\n") ? 2 : 0;
        memset(at, ' ', length);
    }
    bytes_put(out, "\n", 1); // Assimp takes an empty file for a missing one
    text += starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    while (text) {
        copy_line(strsep(&text, "\r\n"), is_from_blender, out);
    }
    return !out->failed;
}

static const char *next_word(const char *text) {
    text += strcspn(text, BLANKS);
    return text + strspn(text, BLANKS);
}

// A file's name may itself start with a digit.
static bool read_number(const char **text, float *number) {
    char *end = NULL;
    float value = strtof(*text, &end);
    bool is_number = end != *text && strspn(end, BLANKS) > 0 && isfinite(value);
    *number = is_number ? value : *number;
    *text = is_number ? next_word(*text) : *text;
    return is_number;
}

const char *mtl_read_options(const char *text, MapOptions *options) {
    text += *text == OPTIONS_MARK;
    while (*text == '-' && *next_word(text)) {
        const char *option = text;
        size_t length = strcspn(option, BLANKS);
        float numbers[3] = {0, length == 2 && option[1] == 's' ? 1.0F : 0.0F};
        int count = 0;
        for (text = next_word(text); count < 3 && read_number(&text, &numbers[count]);) {
            count++;
        }
        if (count == 0 && *next_word(text)) { // a word, such as "on"
            options->is_clamped |= starts_with(option, "-clamp") && starts_with(text, "on");
            text = next_word(text);
        } else if (length == 2 && (option[1] == 's' || option[1] == 'o')) {
            memcpy(option[1] == 's' ? options->scale : options->offset, numbers, sizeof options->scale);
        } else if (starts_with(option, "-bm")) {
            options->bump = numbers[0];
        }
    }
    return text;
}
