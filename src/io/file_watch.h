// Notices when files are saved, replaced, removed or made.
#pragma once

#include "io/path_list.h"

// Starts zeroed.
typedef struct FileWatch {
    PathList files;       // add to it while reading them
    uint32_t stamped;     // how many of them the stamps cover
    uint64_t taken, seen; // stamps: from when the files were last read, and from the last look
    double next_look;
} FileWatch;

// Cheap enough for every frame. It waits for a change to settle, so that a file is not read half written.
bool file_watch_changed(FileWatch *watch);
// Call it just before reading the files again, so that a save during the reading is not missed. It gives whether they
// have changed since the last time, settled or not.
bool file_watch_take(FileWatch *watch);
// Call it after reading them, well or badly, to take in those that were added.
void file_watch_adopt(FileWatch *watch);
void file_watch_free(FileWatch *watch);
