#include "cli/arguments.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "platform/platform.h"
#include "session/recording.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

// The first is the default.
static const Command commands[] = {
    {"play", command_play, "SCENE",
     .options = {"--character", "--ticks", "--screenshot", "--debug", "--controls", "--record", "--force"},
     .summary = "Play a scene or a recording in a window; with neither, the demo. This is the default command"},
    {"sim", command_sim, "SCENE", .needs_operand = true,
     .options = {"--ticks", "--trace", "--every", "--joints", "--profile", "--screenshot", "--character", "--save",
                 "--restore", "--debug", "--force"},
     .needed_options = 1,
     .summary = "Run a scene unpaced, with no window, and print a summary as JSON. A recording needs no --ticks"},
    {"pose", command_pose, "MODEL", .needs_operand = true, .options = {"--clip", "--time"},
     .summary = "Print a model's joints and bounds at one moment of a clip, as JSON"},
    {"import", command_import, "MODEL", .needs_operand = true, .options = {"--out", "--force"},
     .summary = "Write a character file for a model, and say what was guessed"},
    {"inspect", command_inspect, "FILE", .needs_operand = true, .options = {"--json"},
     .summary = "Describe and check a model, character, scene, atlas or NPC file"},
    {"view", command_view, "FILE", .needs_operand = true,
     .options = {"--clip", "--action", "--time", "--strip", "--screenshot", "--force"},
     .summary = "Show a model or a character with its clips, or an atlas with its animations"},
    {"pack", command_pack, "DIR", "OUT.atlas", .needs_operand = true,
     .options = {"--mirror", "--faces", "--grid", "--force"},
     .summary = "Pack a folder of frames, or a sprite sheet, into a libGDX atlas"},
    {"unpack", command_unpack, "ATLAS", "DIR", .needs_operand = true, .options = {"--premultiplied", "--force"},
     .summary = "Write each region of an atlas as a picture, upright and untrimmed"},
    {"tour", command_tour, "DIR", .needs_operand = true, .options = {"--character", "--record", "--force"},
     .summary = "Play a scripted tour of the demo off screen, and write pictures of it"},
    {"devices", command_devices, .summary = "List the OpenCL devices, and mark the one that would be used"},
};

typedef bool ValueReader(const char *text, void *out);

static bool read_text(const char *text, void *out) {
    *(const char **)out = text;
    return true;
}

static bool read_count(const char *text, void *out) {
    char *end;
    unsigned long long count = strtoull(text, &end, 10);
    *(uint64_t *)out = count;
    return (isdigit((unsigned char)text[0]) && !*end && count < NOT_GIVEN) ||
           FAIL("must be a whole number, 0 or more, not \"%s\"", text);
}

static bool read_interval(const char *text, void *out) {
    return (read_count(text, out) && *(uint64_t *)out > 0) ||
           FAIL("must be a whole number, 1 or more, not \"%s\"", text);
}

static bool read_seconds(const char *text, void *out) {
    char *end;
    float seconds = strtof(text, &end);
    *(float *)out = seconds;
    return (!*end && isfinite(seconds)) || FAIL("must be a number of seconds, not \"%s\"", text);
}

static bool read_side(const char *text, void *is_left) {
    *(bool *)is_left = strcmp(text, "left") == 0;
    return *(bool *)is_left || strcmp(text, "right") == 0 || FAIL("must be left or right, not \"%s\"", text);
}

// "32" is "32x32".
static bool read_grid(const char *text, void *out) {
    char *end;
    long width = strtol(text, &end, 10), height = *end && strchr("xX,", *end) ? strtol(end + 1, &end, 10) : width;
    memcpy(out, (int[]){(int)width, (int)height}, sizeof(int[2]));
    return (!*end && MIN(width, height) >= 1 && MAX(width, height) <= MAX_IMAGE_SIDE) ||
           FAIL("must be a frame's size in pixels, such as 32x48, not \"%s\"", text);
}

typedef struct Option {
    const char *name;
    const char *value; // as help shows it; NULL for a flag, which sets a bool
    ValueReader *read;
    size_t offset;
    const char *help;
    const char *needs; // another option, without which this one would do nothing
    bool is_common;
} Option;

#define INTO(member) offsetof(Arguments, member)

static const Option options[] = {
    {"--character", "FILE", read_text, INTO(character),
     .help = "Use this character file or rigged model for the player"},
    {"--ticks", "N", read_count, INTO(ticks), .help = "Stop after N ticks"},
    {"--screenshot", "PNG", read_text, INTO(screenshot), .help = "Save a picture of the last frame"},
    {"--debug", .offset = INTO(debug), .help = "Draw outlines, contacts and joints over the picture"},
    {"--trace", "FILE", read_text, INTO(trace), .help = "Write named bodies and characters, a line of JSON a tick"},
    {"--every", "K", read_interval, INTO(every), .help = "Trace only every K-th tick", .needs = "--trace"},
    {"--joints", .offset = INTO(joints), .help = "Trace each character's joints too", .needs = "--trace"},
    {"--profile", .offset = INTO(profile), .help = "Time each stage of the tick, which slows it"},
    {"--save", "FILE", read_text, INTO(save), .help = "Save the whole world after the last tick"},
    {"--restore", "FILE", read_text, INTO(restore), .help = "Go on from a save of this scene, for N more ticks"},
    {"--record", "FILE", read_text, INTO(record), .help = "Record the last level played, for play or sim to replay"},
    {"--clip", "NAME|INDEX", read_text, INTO(clip), .help = "The clip; view also takes a state or an action"},
    {"--action", "NAME", read_text, INTO(action), .help = "Lay this action or clip over it, on the action layer"},
    {"--time", "T", read_seconds, INTO(time), .help = "Seconds into the clip, which does not loop"},
    {"--strip", "PNG", read_text, INTO(strip),
     .help = "Write a strip of frames, with no window; with no --clip, of every state"},
    {"--out", "FILE", read_text, INTO(out), .help = "Where to write; by default beside the model"},
    {"--json", .offset = INTO(json), .help = "Print JSON"},
    {"--mirror", .offset = INTO(mirror), .help = "Make a left and a right version of each animation"},
    {"--faces", "left|right", read_side, INTO(faces_left), .help = "Which way the art faces; by default right",
     .needs = "--mirror"},
    {"--grid", "WxH", read_grid, INTO(grid), .help = "Cut each picture into frames of this many pixels"},
    {"--premultiplied", .offset = INTO(premultiplied),
     .help = "The pages have premultiplied alpha, though the atlas does not say so"},
    {"--controls", "FILE", read_text, INTO(controls), .help = "Take keys and gamepad buttons from this input map"},
    {"--force", .offset = INTO(force), .help = "Replace files that were edited or made elsewhere, but never an input"},
    {"--device", "CHOICE", read_text, INTO(device), .is_common = true,
     .help = "The OpenCL device: an index, \"gpu\", \"cpu\" or part of a name"},
    {"--help", .offset = INTO(help), .help = "Print this help", .is_common = true},
    {"--version", .offset = INTO(version), .help = "Print the version", .is_common = true},
};

typedef struct Parser {
    Arguments *arguments;
    char *const *next, *const *end;
    bool given[COUNT_OF(options)];
} Parser;

// The name ends at an equals sign, if it has one.
static const Option *find_option(const char *word) {
    size_t length = strcspn(word, "=");
    for (const Option *option = options; option < options + COUNT_OF(options); option++) {
        if (strncmp(option->name, word, length) == 0 && !option->name[length]) {
            return option;
        }
    }
    return NULL;
}

static bool takes_option(const Command *command, const Option *option) {
    for (int i = 0; i < MAX_COMMAND_OPTIONS && command->options[i]; i++) {
        if (strcmp(command->options[i], option->name) == 0) {
            return true;
        }
    }
    return option->is_common;
}

static bool parse_option(Parser *parser, const char *word) {
    const Option *option = find_option(strcmp(word, "-h") == 0 ? "--help" : word);
    if (!option) {
        Suggestion suggestion = {.given = word};
        for (size_t i = 0; i < COUNT_OF(options); i++) {
            suggest_offer(&suggestion, options[i].name);
        }
        return FAIL("there is no option %s; the nearest is %s", word, suggestion.nearest);
    }
    parser->given[option - options] = true;
    void *out = (char *)parser->arguments + option->offset;
    const char *equals = strchr(word, '=');
    if (!option->value) {
        *(bool *)out = true;
        return !equals || FAIL("%s takes no value", option->name);
    }
    bool has_next = parser->next < parser->end && strncmp(*parser->next, "--", 2) != 0;
    const char *text = equals ? equals + 1 : has_next ? *parser->next++ : "";
    return (text[0] || FAIL("%s needs a value: %s %s", option->name, option->name, option->value)) &&
           (option->read(text, out) || FAIL_IN("%s", option->name));
}

static bool parse_command(Arguments *arguments, const char *word) {
    Suggestion suggestion = {.given = word};
    for (const Command *command = commands; command < commands + COUNT_OF(commands); command++) {
        if (strcmp(command->name, word) == 0) {
            arguments->command = command;
            return true;
        }
        suggest_offer(&suggestion, command->name);
    }
    return platform_is_file(word) ? FAIL("%s is a file, not a command; to play it: keel play %s", word, word)
                                  : FAIL("there is no command \"%s\"; the nearest is %s", word, suggestion.nearest);
}

static bool parse_operand(Arguments *arguments, const char *word) {
    const Command *command = arguments->command;
    bool is_second = arguments->operand != NULL;
    const char *name = is_second ? command->second_operand : command->operand;
    if (!name || arguments->second_operand) {
        return FAIL("%s does not expect \"%s\"", command->name, word);
    }
    *(is_second ? &arguments->second_operand : &arguments->operand) = word;
    return word[0] || FAIL("%s was given an empty %s", command->name, name);
}

static bool was_given(const Parser *parser, const char *name) {
    return parser->given[find_option(name) - options];
}

static bool check_usage(const Parser *parser, const Command *command) {
    for (const Option *option = options; option < options + COUNT_OF(options); option++) {
        if (parser->given[option - options] && !takes_option(command, option)) {
            return FAIL("%s does not take %s", command->name, option->name);
        }
        if (parser->given[option - options] && option->needs && !was_given(parser, option->needs)) {
            log_warning("%s does nothing without %s", option->name, option->needs);
        }
    }
    if (command->needs_operand && !parser->arguments->operand) {
        return FAIL("%s needs a %s", command->name, command->operand);
    }
    if (command->second_operand && !parser->arguments->second_operand) {
        return FAIL("%s needs %s after its %s", command->name, command->second_operand, command->operand);
    }
    bool is_replay = command->run == command_sim && recording_is_file(parser->arguments->operand);
    for (int i = 0; i < command->needed_options && !is_replay; i++) {
        if (!was_given(parser, command->options[i])) {
            return FAIL("%s needs %s", command->name, command->options[i]);
        }
    }
    return true;
}

bool arguments_parse(int count, char *const *words, Arguments *arguments) {
    *arguments = (Arguments){.ticks = NOT_GIVEN, .every = 1, .time = NAN};
    Parser parser = {arguments, words, .end = words + count};
    for (bool options_ended = false; parser.next < parser.end;) {
        const char *word = *parser.next++;
        bool is_option = !options_ended && word[0] == '-' && word[1];
        if (is_option && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!(is_option            ? parse_option(&parser, word)
                     : arguments->command ? parse_operand(arguments, word)
                                          : parse_command(arguments, word))) {
            return false;
        }
    }
    if (arguments->help || arguments->version) {
        return true;
    }
    arguments->command = arguments->command ? arguments->command : commands;
    return check_usage(&parser, arguments->command);
}

static void print_usage(FILE *out, const Command *command) {
    fprintf(out, "  keel %s", command->name);
    if (command->operand) {
        fprintf(out, command->needs_operand ? " %s" : " [%s]", command->operand);
    }
    if (command->second_operand) {
        fprintf(out, " %s", command->second_operand);
    }
    for (int i = 0; i < MAX_COMMAND_OPTIONS && command->options[i]; i++) {
        const Option *option = find_option(command->options[i]);
        fprintf(out, i < command->needed_options ? " %s%s%s" : " [%s%s%s]", option->name, option->value ? " " : "",
                option->value ? option->value : "");
    }
    fprintf(out, "\n      %s\n", command->summary);
}

void arguments_print_help(FILE *out, const Command *command) {
    enum { HELP_COLUMN = 22 };
    fputs("Usage:\n", out);
    for (const Command *each = commands; each < commands + COUNT_OF(commands); each++) {
        if (!command || each == command) {
            print_usage(out, each);
        }
    }
    fputs("\nOptions:\n", out);
    for (const Option *option = options; option < options + COUNT_OF(options); option++) {
        if (!command || takes_option(command, option)) {
            int width = fprintf(out, "  %s %s", option->name, option->value ? option->value : "");
            fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help);
        }
    }
}
