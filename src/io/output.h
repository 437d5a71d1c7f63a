// The one way that commands and library calls write users' files. It refuses to replace an input or someone's work, and
// it replaces a set of files whole or not at all, and synced. Errors name the path.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// An output replaces a file of its own kind, or an empty one, and no other.
typedef enum OutputKind {
    OUTPUT_SAVE,
    OUTPUT_RECORDING,
    OUTPUT_TRACE,
    OUTPUT_PICTURE,
    OUTPUT_CHECKED // the caller has compared the old file with its checksum, and asked output_allow_edited
} OutputKind;

typedef struct Output {
    const char *path; // NULL passes every check
    OutputKind kind;
} Output;

// Finds out before a long run that its results would be refused, or could not be written. It changes nothing.
bool output_check(const Output *outputs, size_t count);
// Only whether the file that is there may be replaced.
bool output_check_kind(const char *path, OutputKind kind);
// For a file that holds someone's work: true only if replacing is forced. `reason` completes "it ...".
bool output_allow_edited(const char *path, const char *reason);
// Lets this process replace people's work, as --force does. Inputs stay safe.
void output_set_forced(bool is_forced);

// Between these two calls, all that this thread writes is one set, and no path changes. They do not nest.
void output_begin(void);
// Commits the set if `keeps`, and otherwise drops it and returns false.
bool output_end(bool keeps);

bool output_write(const char *path, OutputKind kind, const void *data, size_t size);
// For a file that is too long to hold in memory. It must be part of a set, and output_end closes it.
FILE *output_open(const char *path, OutputKind kind);
// Makes the folders that a path goes through. If they are for a set that is then dropped, they are removed again.
bool output_make_folders(const char *path);
