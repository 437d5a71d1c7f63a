// Polls files, to notice when they are saved, replaced, removed or made.
#pragma once

#include "base/text_list.h"

// Starts zeroed.
typedef struct FileWatch {
    TextList files;       // add to it while reading them
    uint32_t stamped;     // how many of the files the stamps cover
    uint64_t taken, seen; // sums of the files' stamps: when they were last read, and at the last poll
    double next_poll;
} FileWatch;

// Cheap enough for every frame. It waits for a change to settle, so that a file is not read half written.
bool file_watch_changed(FileWatch *watch);
// Call it just before reading the files again, so that a save during the reading is not missed. Returns whether they
// have changed since the last call, settled or not.
bool file_watch_take(FileWatch *watch);
// Call it after reading them, even if that failed, to start watching the files that were added.
void file_watch_adopt(FileWatch *watch);
void file_watch_free(FileWatch *watch);
