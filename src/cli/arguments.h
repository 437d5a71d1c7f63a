// The command line as plain data, and the tables that describe it.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// A count that the command line left out.
#define NOT_GIVEN UINT64_MAX

// Text that was left out is NULL.
typedef struct Arguments {
    const struct Command *command; // NULL only if `help` or `version` is set
    const char *operand;           // the scene, model or folder
    const char *second_operand;
    const char *character, *clip, *action, *device, *screenshot, *trace, *save, *restore, *strip, *out, *controls,
        *record;
    uint64_t ticks, every;
    int grid[2]; // 0 if it was left out
    float time;  // NaN if it was left out
    bool debug, joints, profile, json, mirror, faces_left, premultiplied, force, help, version;
} Arguments;

// False, with the last error set, on bad input.
typedef bool CommandFunction(const Arguments *arguments);
CommandFunction command_play, command_sim, command_pose, command_tour, command_devices;
CommandFunction command_import, command_inspect, command_view, command_pack, command_unpack;

enum { MAX_COMMAND_OPTIONS = 12 };

typedef struct Command {
    const char *name;
    CommandFunction *run;
    const char *operand;                      // as help shows it, or NULL if it takes none
    const char *second_operand;               // never optional
    const char *options[MAX_COMMAND_OPTIONS]; // besides those that every command takes
    int needed_options;                       // this many of the first must be given
    bool needs_operand;
    const char *summary;
} Command;

// False, with the last error set, on bad usage. The result points into `words`, which leave out the program's name.
bool arguments_parse(int count, char *const *words, Arguments *arguments);
// For one command, or for all if it is NULL.
void arguments_print_help(FILE *out, const Command *command);
