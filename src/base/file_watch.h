// Notices when files are saved, replaced, removed or made.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Starts zeroed.
typedef struct FileWatch {
    uint64_t taken, seen; // stamps of the files: when they were last read, and at the last look
    double next_look;
} FileWatch;

// Call it when the files have been read, whether or not they were good.
void file_watch_start(FileWatch *watch, char *const *paths, uint32_t count);
// Cheap enough for every frame. It waits for a change to settle, so that a file is not read half written.
bool file_watch_changed(FileWatch *watch, char *const *paths, uint32_t count);
